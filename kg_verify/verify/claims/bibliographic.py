"""A sentence about publications, split into what it claims of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from pyoxigraph import NamedNode

from kg_verify.link import candidates, mentions
from kg_verify.link.entity_joins import EntityJoins
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import OTHERS, ClaimPart, Evidence, Reference
from kg_verify.normalise import names
from kg_verify.store import queries
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import publication_words
from kg_verify.verify.claims.parts import UNDECIDED, chance, not_understood, withdraw
from kg_verify.verify.claims.publication_words import Item
from kg_verify.verify.claims.roles import Roles
from kg_verify.verify.claims.work_verdicts import ClaimedWork, WorkVerdict
from kg_verify.verify.references import checker

_MOST_WORKS = 12
_MOST_RECORDS = 200
# A family name with this many works is too common for the graph to hold all that an author and a year may mean.
_COMMON = 300
_WRITING = ("co", "wrote", "writ", "publish", "author", "paper")
_ANOTHER = "It may be true of another work of this name."


def _count(parts: list[ClaimPart], verdict: str) -> int:
    return sum(part.verdict == verdict for part in parts)


def _nearest(items: list[Item], to: Item) -> Item | None:
    return min(items, key=lambda item: abs(item.start - to.start), default=None)


class _Sentence:
    def __init__(self, items: list[Item], near: Neighbourhood, joins: EntityJoins | None) -> None:
        self._joins = joins
        self._roles, self._near, self._reader = Roles(items), near, near.reader
        self._people, self._venues, self._years = map(self._roles.all, ("person", "venue", "year"))

    def _part(self, item: Item, said: tuple[str, str, str], found: WorkVerdict, query: str = "") -> ClaimPart:
        self._roles.used.add(item)
        negated, verdict = self._roles.negated(item), found.verdict
        if negated and verdict != "unknown":
            verdict = "refuted" if verdict == "supported" else "supported"
            for one in found.evidence:
                one.stance = "against" if one.stance == "for" else "for"
        strongest = max((one.weight for one in found.evidence), default=0.8)
        confidence = UNDECIDED if verdict == "unknown" else round(chance(strongest), 3)
        expected, asked = None if negated else found.expected, [query] if query else []
        return ClaimPart(
            item.text, verdict, confidence, *said, negated, expected, found.reason, [], asked, found.evidence
        )

    def _findings(self, work: ClaimedWork, other: ClaimedWork | None) -> Iterator[tuple[Item, str, str, WorkVerdict]]:
        roles, retraction = self._roles, self._roles.cue("retract")
        for person in self._people:
            place = roles.place(person)
            yield (
                person,
                "author" if place == "author" else f"{place} author",
                person.text,
                work.author(person.text, place),
            )
        for venue in self._venues:
            year = _nearest(self._years, venue)
            yield venue, "venue", venue.text, work.venue(venue.text, int(year.text) if year else None)
        # A year after "retracted" is the retraction's.
        for year in (year for year in self._years if not retraction or year.start < retraction.start):
            there = _nearest([venue for venue in self._venues if not roles.negated(venue)], year)
            yield year, "year", year.text, work.year(int(year.text), there.text if there else None)
        if retraction:
            yield retraction, "status", "retracted", work.retracted()
        if (cue := roles.cue("cite")) and other:
            yield cue, "cites", other.title, work.cites(other)
        elif cue := roles.cue("preprint"):
            yield (
                cue,
                "preprint of" if other else "has",
                other.title if other else "a preprint",
                work.preprint_of(other),
            )

    def _of_work(self, work: ClaimedWork, other: ClaimedWork | None = None) -> list[ClaimPart]:
        findings = self._findings(work, other)
        return [self._part(item, (work.title, name, value), found, work.query) for item, name, value, found in findings]

    def _missing(self, mention: Item) -> ClaimPart:
        """It may be a real work misquoted, or absent from a venue that is covered."""
        found = WorkVerdict("unknown", [], reason=f"The graph has no work “{mention.text}”.")
        if mention.by == "title" and not self._roles.all("not"):
            people = [person.text for person in self._people]
            cited = Reference(type="other", title=mention.text, authors=[*people, OTHERS] if people else [])
            cited.venue = self._venues[0].text if self._venues else None
            cited.year = int(self._years[0].text) if self._years else None
            [result] = checker.check([cited], self._reader)
            if wrong := next((f for f in result.findings if f.field == "title" and f.severity != "note"), None):
                found = WorkVerdict("refuted", [], wrong.expected, wrong.message)
        self._roles.used.update(self._roles.items)
        return self._part(mention, (mention.text, "is", "a work"), found)

    def _may_be_absent(self, mention: Item, works: list[ClaimedWork]) -> bool:
        """Whether a short name, or an author and a year, may well mean a work that the graph lacks."""
        if mention.by == "name":
            years = [version.value("year") or 0 for work in works for version in work.versions]
            return len(works) > 1 or mentions.first_use(self._near, mention.text) < min(years, default=0) - 1
        family = names.family_name(mention.text.partition(" ")[0])
        return mention.by == "citation" and (
            len(works) > 1 or self._reader.index.frequencies([family])[family] >= _COMMON
        )

    def _about_works(self, mentioned: list[Item]) -> list[ClaimPart]:
        if absent := [mention for mention in mentioned if not mention.works]:
            return [self._missing(absent[0])]
        # Who wrote which of several works is not told apart.
        if len(mentioned) > 1 + bool(self._roles.cue("cite", "preprint")):
            return []
        self._roles.used.update(mentioned)
        found = (
            [ClaimedWork(cluster, self._reader, self._joins) for cluster in mention.works[:_MOST_WORKS]]
            for mention in mentioned
        )
        choices = [[work for work in works if work.versions] for works in found]
        each = [self._of_work(*works) for works in product(*choices)]
        chosen = max(each, key=lambda parts: _count(parts, "supported"), default=[])
        rivals = [parts for parts in each if _count(parts, "supported") == _count(chosen, "supported")]
        for at, part in enumerate(chosen):
            part.candidates = [work.described for works in choices if len(works) > 1 for work in works]
            part.expected = part.expected if len({parts[at].expected for parts in rivals}) == 1 else None
        unplaced = not _count(chosen, "supported") and self._may_be_absent(mentioned[0], choices[0])
        if unplaced or not all(_count(parts, "refuted") for parts in rivals):
            withdraw(chosen, _ANOTHER)
        # Among a dozen, some work fits by chance.
        for part in chosen if len(choices[0]) == _MOST_WORKS and _count(chosen, "supported") < 2 else ():
            part.verdict, part.confidence, part.reason = "unknown", UNDECIDED, "Too many works have this name."
        return chosen

    def _joint_work(self, people: Sequence[Item], iris: list[str]) -> list[Evidence]:
        """The evidence of one work that has the people, and the sentence's venue and year."""
        venue, year = self._venues[0].text if self._venues else None, int(self._years[0].text) if self._years else None
        records = self._reader.records(iris[:_MOST_RECORDS])
        wanted = sorted(iri for iri, record in records.items() if year in (None, record.year))[: 40 if venue else 3]
        self._near.fetch(wanted)
        for work in (ClaimedWork(cluster, self._reader) for cluster in candidates.clusters(self._near, wanted)):
            checks = [work.author(person.text, "author") for person in people]
            if work.versions and all(check.verdict == "supported" for check in checks):
                checks += [work.venue(venue, None)] if venue else []
                checks += [work.year(year, venue)] if year else []
                if all(check.verdict == "supported" for check in checks):
                    return [check.evidence[0] for check in checks[len(people) - 1 :]]
        return []

    def _about_people(self, people: Sequence[Item]) -> ClaimPart:
        """That they wrote something together, or published somewhere. No graph can show that they did not."""
        iris, whole = mentions.by_people(self._near, [person.text for person in people])
        reason = "The graph has no such work." if whole else "The names are too common to search all their works."
        evidence = self._joint_work(people, iris)
        found = WorkVerdict("supported", evidence) if evidence else WorkVerdict("unknown", [], reason=reason)
        items = (*people, *self._venues, *self._years)
        self._roles.used.update(items)
        said = (
            people[0].text,
            "wrote a work with" if people[1:] else "published in",
            ", ".join(i.text for i in items[1:]),
        )
        query = queries.text("authors", record=map(NamedNode, iris[:20]))
        return self._part(next(filter(self._roles.negated, items), items[0]), said, found, query)

    def parts(self) -> list[ClaimPart]:
        roles, people, placed = self._roles, self._people, len(self._venues) + len(self._years)
        writing = any(item.text.lower().startswith(_WRITING) for item in roles.all("cue"))
        found = []
        if works := roles.works():
            found = self._about_works(works)
        elif (
            writing and people and len(people) + len(self._venues) > 1 and max(len(self._venues), len(self._years)) < 2
        ):
            found = list(map(self._about_people, [people] if placed or len(people) > 3 else combinations(people, 2)))
        if not (found and roles.says_something()):
            return []
        if unread := roles.unread():
            if works and works[0].by == "name" and not _count(found, "supported"):
                return []
            withdraw(found, "Other words of the sentence were not understood.")
        return found + [not_understood(item.text) for item in unread]


class Bibliographic:
    """Reads one answer, in which "it" may be the work of the sentence before."""

    def __init__(self, reader: Reader, joins: EntityJoins | None) -> None:
        """`joins` lead to the facts, if there are any."""
        self._reader, self._joins = reader, joins
        self._topic: Item | None = None

    def parts(self, text: str) -> list[ClaimPart]:
        """Nothing, if the sentence is not about publications."""
        near = Neighbourhood(self._reader)
        items = publication_words.read(text, near)
        pronoun = next((item for item in items if item.text.lower() in ("it", "its", "paper", "work", "article")), None)
        if self._topic and pronoun and not any(item.kind == "work" for item in items):
            items[items.index(pronoun)] = replace(self._topic, start=pronoun.start, end=pronoun.end)
        self._topic = next((item for item in items if item.kind == "work"), None)
        return _Sentence(items, near, self._joins).parts()
