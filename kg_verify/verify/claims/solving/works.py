"""Statements about the records' works and their authors."""

from collections import defaultdict

from kg_verify.language.statements import Named, Statement, Term, name_of
from kg_verify.link import candidates, mentions, work_linker, work_names, work_people
from kg_verify.link.entity_joins import EntityJoins
from kg_verify.link.identity import Neighbourhood
from kg_verify.link.work_fit import LONG_NAME
from kg_verify.link.work_linker import WorkLink
from kg_verify.model import OTHERS, ClaimPart, Reference
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.resolve.work_versions import show
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.parts import UNDECIDED, leave_open
from kg_verify.verify.claims.solving import work_authors, work_dates, work_listings, work_questions
from kg_verify.verify.claims.solving.work_questions import WorkQuestion
from kg_verify.verify.claims.solving.work_verdicts import ClaimedWork, WorkVerdict
from kg_verify.verify.references import checker

_ANOTHER = "It may be true of another work of this name."
_PLACES = {1: "first", 2: "second", 3: "third", -1: "last"}
_QUERIES = {
    "author": "authors-of-records",
    "author count": "authors-of-records",
    "co-author": "authors-of-records",
    "status": "records",
    "cites": "records",
}
# So many of two people's joint records are tried.
_MOST_JOINT = 3


def _shown(asked: WorkQuestion) -> tuple[str, str]:
    """The relation and the object of its part."""
    if asked.position:
        return f"{_PLACES.get(asked.position, f'no. {asked.position}')} author", asked.text
    if asked.statement.comparison:
        order = {"more": "after", "less": "before"}.get(asked.statement.comparison.order, "in the same year as")
        return f"published {asked.statement.comparison.by} {order}".replace("  ", " "), asked.text
    if asked.relation == "preprint":
        return ("preprint of", asked.text) if asked.value else ("has", "a preprint")
    if asked.relation == "co-author":
        return "wrote a work with", asked.text
    return asked.relation, asked.text or "retracted"


def _part(asked: WorkQuestion, found: WorkVerdict, work: ClaimedWork | None = None) -> ClaimPart:
    negated, verdict = asked.statement.negated, found.verdict
    if negated and verdict in ("supported", "refuted"):
        verdict = "refuted" if verdict == "supported" else "supported"
        for one in found.evidence:
            one.stance = "against" if one.stance == "for" else "for"
    subject = work.title if work and asked.relation != "co-author" else name_of(asked.work)
    relation, value = _shown(asked)
    queries = [work.query(_QUERIES.get(asked.relation, "where-published"))] if work else []
    return ClaimPart(
        f"{subject} {relation} {value}", verdict, UNDECIDED, subject, relation, value, negated,
        None if negated else found.expected, found.reason, [], queries, found.evidence,
    )  # fmt: skip


def _joins(knowledge: GraphKnowledge) -> EntityJoins | None:
    """They lead to the other facts, if there are any."""
    return knowledge.linker.joins if knowledge.store.present else None


def _count(parts: list[ClaimPart], verdict: str) -> int:
    return sum(part.verdict == verdict for part in parts)


def _rests_on_absence(part: ClaimPart) -> bool:
    return part.verdict == ("supported" if part.negated else "refuted")


class _WorkJudge:
    """Judges all that is said of one work together, since it has to be true of one and the same."""

    def __init__(self, reader: Reader, knowledge: GraphKnowledge, work: Term, asked: list[WorkQuestion]) -> None:
        self._reader, self._knowledge, self._asked = reader, knowledge, asked
        self._named = work_questions.with_cues(work, asked)

    def _author(self, work: ClaimedWork, asked: WorkQuestion) -> WorkVerdict:
        kind = asked.value.kind if isinstance(asked.value, Named) else ""
        found = work_authors.person(work, asked.text, asked.position, _joins(self._knowledge))
        if found.verdict == "supported" or kind == "person":
            return found
        if not kind and work_people.is_person(self._reader, asked.text):
            return found
        return work_authors.organisation(work, asked.text)

    def _venue(self, work: ClaimedWork, asked: WorkQuestion) -> WorkVerdict:
        found = work.venue(asked.text, asked.year)
        said_apart = any(one.relation == "year" and one.text == str(asked.year) for one in self._asked)
        if found.verdict != "supported" or not asked.year or said_apart:
            return found
        dated = work.year(asked.year, asked.text)
        return dated._replace(evidence=found.evidence[:1] + dated.evidence) if dated.verdict == "supported" else dated

    def _with_other(self, work: ClaimedWork, asked: WorkQuestion) -> WorkVerdict:
        assert asked.value
        link = work_linker.link(self._reader, work_questions.with_cues(asked.value, []))
        each = []
        for other in (ClaimedWork(cluster, self._reader) for cluster in link.works):
            if asked.statement.comparison:
                each.append(work_dates.order(work, other, asked.statement.comparison))
            else:
                each.append(work.cites(other) if asked.relation == "cites" else work.preprint_of(other))
        if not each:
            return WorkVerdict("unknown", [], reason=f"The graph has no work “{asked.text}”.")
        if len({found.verdict for found in each}) > 1 or (each[0].verdict == "refuted" and not link.secure):
            return WorkVerdict("unknown", [], reason=_ANOTHER)
        return each[0]

    def _verdict(self, work: ClaimedWork, asked: WorkQuestion) -> WorkVerdict:
        match asked.relation:
            case "author":
                return self._author(work, asked)
            case "author count":
                return work_authors.count(work, asked.text)
            case "venue":
                return self._venue(work, asked)
            case "year":
                there = (one.text for one in self._asked if str(one.year) == asked.text and not one.statement.negated)
                return work.year(int(asked.text), next(there, ""))
            case "publisher":
                listed = self._author(work, asked)
                return listed if listed.verdict == "supported" else work.publisher(asked.text)
            case "status":
                return work.retracted()
        return self._with_other(work, asked) if asked.value else work.preprint_of(None)

    def _of_linked(self, link: WorkLink) -> list[ClaimPart]:
        works = [ClaimedWork(cluster, self._reader) for cluster in link.works]
        each = [[_part(asked, self._verdict(work, asked), work) for asked in self._asked] for work in works]
        chosen = max(each, key=lambda parts: (not _count(parts, "refuted"), _count(parts, "supported")))
        meant = [*(work.record for work in works), *(() if link.by_author else link.namesakes)]
        for at, part in enumerate(chosen):
            others = [parts[at] for parts in each]
            if len(meant) > 1:
                part.candidates = [f"{one.title} ({show(one.people[:1])}, {one.year})" for one in meant]
            if len({other.expected for other in others}) > 1:
                part.expected = None
            unsure = not link.secure or (part.negated and any(other.verdict != part.verdict for other in others))
            if unsure and (part.verdict == "refuted" or _rests_on_absence(part)):
                leave_open(part, _ANOTHER)
            elif part.verdict == "supported" and self._named.name and not link.by_name:
                part.reason = f"This work fits the rest of the claim, and is not known to be “{self._named.name}”."
        return chosen

    def _misquoted(self, fewest_words: int) -> WorkVerdict | None:
        """A title that no work has may be a real one with a wrong word, or absent from a venue that is listed whole."""
        named, words = self._named, work_names.words(self._named.name)
        if len(words) < fewest_words or named.about or any(one.statement.negated for one in self._asked):
            return None
        people = [*named.authors, OTHERS] if named.authors else []
        cited = Reference(type="other", title=named.name, authors=people, venue=named.venue or None, year=named.year)
        [result] = checker.check([cited], self._reader)
        for found in result.findings:
            shortened = set(words) <= set(work_names.words(found.expected or ""))
            if found.field == "title" and found.severity != "note" and not shortened:
                return WorkVerdict("refuted", [], found.expected, found.message)
        return None

    def _of_missing(self) -> list[ClaimPart]:
        name = self._named.name
        reason = f"The graph has no work that is surely “{name}”." if name else "The graph has no such work."
        return [_part(asked, WorkVerdict("unknown", [], reason=reason)) for asked in self._asked]

    def _rule_out_by_listing(self, parts: list[ClaimPart]) -> None:
        """Whichever work is meant, it is not in a venue's year that is listed in full without its authors."""
        leading = any(one.position == 1 and not one.statement.negated for one in self._asked)
        for at, asked in enumerate(self._asked):
            is_open = parts[at].verdict == "unknown" and not asked.statement.negated
            if is_open and asked.relation == "venue" and asked.year and self._named.authors:
                found = work_listings.absence(
                    self._reader, self._named.authors, asked.text, asked.year, leading=leading
                )
                parts[at] = _part(asked, *found) if found else parts[at]
                parts[at].subject = self._named.name or parts[at].subject

    def parts(self) -> list[ClaimPart]:
        """Nothing, if the name is left to the other facts."""
        named = self._named
        if named.kind not in ("", "work"):
            return []
        link = work_linker.link(self._reader, named)
        is_long = len(work_names.words(named.name)) >= LONG_NAME
        if not (link.secure and (link.by_author or is_long)) and self._knowledge.linker.known([named.name]):
            return []
        if not (link.works or named.kind):
            return []
        parts = self._of_linked(link) if link.works else self._of_missing()
        # The cues may have led to another work of its authors.
        if not link.by_name and (misquoted := self._misquoted(LONG_NAME + bool(link.works))):
            parts = self._of_missing()
            parts[0] = _part(self._asked[0], misquoted)
            parts[0].relation, parts[0].object = "is", "a work"
        if not (link.secure or _count(parts, "refuted")):
            self._rule_out_by_listing(parts)
        return parts


def _co_authors(asked: WorkQuestion, reader: Reader, knowledge: GraphKnowledge) -> ClaimPart:
    """That two people wrote something together. No graph can show that they did not."""
    people, near = [name_of(asked.work), asked.text], Neighbourhood(reader)
    iris, whole = mentions.by_both(near, *people)
    near.fetch(iris := sorted(iris)[:_MOST_JOINT])
    for work in (ClaimedWork(cluster, reader) for cluster in candidates.clusters(near, iris)):
        each = [work_authors.person(work, person, None, _joins(knowledge)) for person in people]
        if all(found.verdict == "supported" for found in each):
            return _part(asked, each[0], work)
    reason = "The graph has no such work." if whole else "The names are too common to search all their works."
    return _part(asked, WorkVerdict("unknown", [], reason=reason))


def parts(statements: list[Statement], reader: Reader, knowledge: GraphKnowledge) -> dict[int, ClaimPart]:
    """The verdicts on those of the statements that the records alone decide, by their place in the list."""
    found: dict[int, ClaimPart] = {}
    of_work: dict[Term, dict[int, WorkQuestion]] = defaultdict(dict)
    for at, statement in enumerate(statements if len(reader.index) or reader.live else ()):
        asked = work_questions.question(statement)
        if asked and asked.relation == "co-author":
            found[at] = _co_authors(asked, reader, knowledge)
        elif asked:
            of_work[asked.work][at] = asked
    for work, questions in of_work.items():
        judged = _WorkJudge(reader, knowledge, work, list(questions.values())).parts()
        found.update(zip(questions, judged, strict=False))
    return found
