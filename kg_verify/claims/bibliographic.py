"""A sentence about publications, split into what it claims of each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from pyoxigraph import NamedNode

from kg_verify.claims import wording
from kg_verify.claims.general import not_understood
from kg_verify.claims.wording import Item
from kg_verify.claims.works import Finding, Work
from kg_verify.graph import queries
from kg_verify.graph.reader import Reader
from kg_verify.link import candidates, mentions
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import OTHERS, ClaimPart, Reference
from kg_verify.normalise import authors, names
from kg_verify.references import checker

_ROLES = ("first", "second", "third", "last", "sole")
_AUTHORS = {"author", "authors", "authored", "authorship"}
_MOST_WORKS = 12
_MOST_PEOPLE = 200


def _supported(parts: list[ClaimPart]) -> int:
    return sum(part.verdict == "supported" for part in parts)


class _Sentence:
    def __init__(self, text: str, items: list[Item], near: Neighbourhood) -> None:
        self._text, self._items, self._near, self._reader = text, items, near, near.reader
        self._used: set[Item] = set()

    def _all(self, kind: str) -> list[Item]:
        return [item for item in self._items if item.kind == kind]

    def _cue(self, *cues: str) -> Item | None:
        return next((item for item in self._items if item.kind == "cue" and item.cue in cues), None)

    def _negated(self, item: Item) -> bool:
        """A negation holds for what it stands before, up to "but", and for a subject whose verb it negates."""
        for negation in self._all("not"):
            at = self._items.index(negation)
            after = [
                one
                for one in self._items[at + 1 :]
                if one.kind in ("person", "venue", "year", "work")
                or one.cue in ("retract", "cite", "preprint")
                or one.text in ("but", ";")
            ]
            target = after[0] if after and after[0].text not in ("but", ";") else None
            subjects = [one for one in self._items[:at] if one.kind in ("person", "venue", "year")]
            if target is item or (
                item in subjects
                and (not target or target.kind == "work" or (target.kind == "person" and not self._all("work")))
            ):
                self._used.add(negation)
                return True
        return False

    def _part(self, item: Item, subject: str, relation: str, value: str, found: Finding, query: str) -> ClaimPart:
        self._used.add(item)
        negated, verdict = self._negated(item), found.verdict
        if negated and verdict != "unknown":
            verdict = "refuted" if verdict == "supported" else "supported"
            for one in found.evidence:
                one.stance = "against" if one.stance == "for" else "for"
        strongest = max((one.weight for one in found.evidence), default=0.8)
        return ClaimPart(
            item.text, verdict, 0.5 if verdict == "unknown" else round((1 + min(strongest, 0.98)) / 2, 3), subject, relation, value,
            negated, None if negated else found.expected, found.reason, [], [query] if query else [], found.evidence,
        )  # fmt: skip

    def _role(self, person: Item) -> str:
        at, people = self._items.index(person), self._all("person")
        cues = [(i, item) for i, item in enumerate(self._items) if item.kind == "cue" and item.cue in _ROLES]
        for i, cue in cues:
            # "first appeared" and "first author" are different things.
            names_place = (
                cue.cue == "sole"
                or "-" in cue.text
                or any(one.text in _AUTHORS for one in self._items)
                or (self._cue("author") and self._items[i - 1].text in ("listed", "named", "credited"))
            )
            if names_place and person is min(people, key=lambda one: abs(self._items.index(one) - i)):
                self._used.add(cue)
                return cue.cue
        following = [one.kind for one in self._items[at + 1 : at + 2]]
        return (
            "first"
            if following == ["others"] and self._items[at + 1].text.startswith("et") and person is people[0]
            else "author"
        )

    def _of_work(self, work: Work, other: Work | None, mention: Item) -> Iterator[ClaimPart]:
        venues, years = self._all("venue"), self._all("year")

        def part(item: Item, relation: str, value: str, found: Finding) -> ClaimPart:
            return self._part(item, work.title, relation, value, found, work.query)

        for person in self._all("person"):
            role = self._role(person)
            yield part(
                person, "author" if role == "author" else f"{role} author", person.text, work.author(person.text, role)
            )
        for venue in venues:
            year = min(years, key=lambda one: abs(one.start - venue.start), default=None)
            yield part(venue, "venue", venue.text, work.venue(venue.text, int(year.text) if year else None))
        for year in years:
            place = min(venues, key=lambda one: abs(one.start - year.start), default=None)
            retraction = self._cue("retract")
            if not retraction or year.start < retraction.start:
                yield part(
                    year,
                    "year",
                    year.text,
                    work.year(int(year.text), place.text if place and not self._negated(place) else None),
                )
        if cue := self._cue("retract"):
            yield part(cue, "status", "retracted", work.retracted())
        if (cue := self._cue("cite")) and other:
            yield part(cue, "cites", other.title, work.cites(other))
        elif cue := self._cue("preprint"):
            yield part(
                cue, "preprint of" if other else "has", other.title if other else "a preprint", work.preprint_of(other)
            )

    def _ordered(self, works: list[Item]) -> list[Item]:
        """The citing work, or the preprint, first."""
        cue = self._cue("cite") or self._cue("preprint")
        if len(works) < 2 or not cue:
            return works
        if cue.cue == "preprint":
            return sorted(works, key=lambda work: "arxiv" not in work.text.lower())
        after = [item.text for item in self._items[self._items.index(cue) + 1 :]][:1]
        between = works[0].start < cue.start < works[1].start
        passive = (
            between
            and after[:1] in (["by"], ["in"], ["of"], ["list"])
            and self._items[self._items.index(works[0]) + 1].text not in ("'s", "’s")
        )
        later = (
            cue.start > works[1].start
            and any(
                item.text in ("that", "which") or item.cue == "plain"
                for item in self._items
                if works[0].start < item.start < works[1].start
            )
            and any(item.kind == "be" for item in self._items)
        )
        return works[::-1] if passive or later else works

    def _missing(self, mention: Item) -> ClaimPart:
        """A work that is not there under this title may be a real one misquoted, or absent from a venue that is covered."""
        reason = f"The graph has no work “{mention.text}”."
        found = Finding("unknown", [], reason=reason)
        if mention.by == "title" and not self._all("not"):
            people, venues, years = ([item.text for item in self._all(kind)] for kind in ("person", "venue", "year"))
            cited = Reference(type="other", title=mention.text, authors=[*people, OTHERS] if people else [])
            cited.venue, cited.year = venues[0] if venues else None, int(years[0]) if years else None
            [result] = checker.check([cited], self._reader)
            if wrong := next((f for f in result.findings if f.field == "title" and f.severity != "note"), None):
                found = Finding("refuted", [], wrong.expected, wrong.message)
        self._used.update(self._items)
        return self._part(mention, mention.text, "is", "a work", found, "")

    def _about_works(self, mentioned: list[Item]) -> list[ClaimPart]:
        if absent := [mention for mention in mentioned if not mention.works]:
            return [self._missing(absent[0])]
        relating = len(mentioned) == 2 and self._cue("cite", "preprint")
        if len(mentioned) > 1 and not relating:
            # Who wrote which of several works is not told apart.
            return []
        self._used.update(mentioned)
        choices = [
            [w for cluster in m.works[:_MOST_WORKS] if (w := Work(cluster, self._reader)).versions] for m in mentioned
        ]
        each = [list(self._of_work(work, rest[0] if rest else None, mentioned[0])) for work, *rest in product(*choices)]
        chosen = max(each, key=_supported, default=[])
        rivals = [parts for parts in each if _supported(parts) == _supported(chosen)]
        for at, part in enumerate(chosen if len(each) > 1 else ()):
            part.candidates = [
                f"{w.title} ({authors.display((w.versions[0].value('authors') or ())[:1])}, {w.versions[0].value('year')})"
                for works in choices
                if len(works) > 1
                for w in works
            ]
            if part.verdict == "refuted" and not all(
                any(one.verdict == "refuted" for one in parts) for parts in rivals
            ):
                part.verdict, part.confidence, part.reason = (
                    "unknown",
                    0.5,
                    "It may be true of another work of this name.",
                )
            elif part.verdict == "refuted" and len({parts[at].expected for parts in rivals}) > 1:
                part.expected = None
        # The graph need not hold the work that a short name or an author and a year mean.
        if (
            mentioned[0].by in ("name", "citation")
            and not _supported(chosen)
            and (
                len(each) > 1
                or (
                    mentioned[0].by == "citation"
                    and len(self._near.reader.with_words([names.family_name(mentioned[0].text.split()[0])], 300)) == 300
                )
            )
        ):
            for part in (part for part in chosen if part.verdict == "refuted"):
                part.verdict, part.confidence, part.reason = (
                    "unknown",
                    0.5,
                    "It may be true of another work of this name.",
                )
        return chosen

    def _about_people(self, people: list[Item]) -> Iterator[ClaimPart]:
        """That they wrote something together, or that one published at a venue. The graph can never show that they did not."""
        venues, years = self._all("venue"), self._all("year")
        groups = [people] if venues or years or len(people) > 3 else list(combinations(people, 2))
        for group in groups if len(venues) < 2 and len(years) < 2 else ():
            iris, whole = mentions.by_people(self._near, [person.text for person in group])
            records = self._reader.records(iris[:_MOST_PEOPLE])
            wanted = sorted(iri for iri, record in records.items() if not years or int(years[0].text) == record.year)[
                : 40 if venues else 1
            ]
            self._near.fetch(wanted)
            found = Finding(
                "unknown",
                [],
                reason="The graph has no such work."
                if whole
                else "The names are too common to search all their works.",
            )
            for work in (Work(cluster, self._reader) for cluster in candidates.clusters(self._near, wanted)):
                checks = [work.author(person.text, "author") for person in group] if work.versions else []
                checks += [work.venue(venue.text, None) for venue in venues if checks]
                checks += [work.year(int(year.text), venues[0].text if venues else None) for year in years if checks]
                if checks and all(check.verdict == "supported" for check in checks):
                    found = Finding("supported", [check.evidence[0] for check in checks[len(group) - 1 :]])
                    break
            place = " ".join(item.text for item in (*venues, *years))
            others = ", ".join(person.text for person in group[1:])
            relation, value = ("wrote a work with", f"{others} {place}".strip()) if others else ("published in", place)
            query = queries.text("authors", record=map(NamedNode, wanted or iris[:20]))
            negated = next((item for item in (*group, *venues, *years) if self._negated(item)), group[0])
            yield self._part(negated, group[0].text, relation, value, found, query)
            self._used.update((*group, *venues, *years))

    def parts(self) -> list[ClaimPart]:
        works, people = self._ordered(self._all("work")), self._all("person")
        writing = any(
            item.text.lower().startswith(("co", "collab", "wrote", "writ", "publish", "author", "paper"))
            for item in self._all("cue")
        )
        if works:
            found = self._about_works(works)
        elif people and writing and (len(people) > 1 or self._all("venue")):
            found = list(self._about_people(people))
        else:
            return []
        if not self._cue("author", "appear", "together", "cite", "retract", "preprint", "plain") and not self._all(
            "be"
        ):
            return []
        harmless = (
            "author",
            "appear",
            "plain",
            "together",
            *(["first"] if not self._all("person") or not any(item.text in _AUTHORS for item in self._items) else []),
        )
        unread = [
            item
            for item in self._items
            if item not in self._used
            and (
                item.kind in ("word", "unclear", "not", "person", "venue", "year", "work")
                or (item.kind == "cue" and item.cue not in harmless)
            )
        ]
        for part in (part for part in found if part.verdict == "refuted" and unread):
            part.verdict, part.confidence, part.reason = (
                "unknown",
                0.5,
                "Other words of the sentence were not understood.",
            )
        return found + [not_understood(item.text) for item in unread] if found else []


class Bibliographic:
    """Reads one answer, in which "it" may be the work of the sentence before."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._topic: Item | None = None

    def parts(self, text: str) -> list[ClaimPart]:
        """Nothing, if the sentence is not about publications."""
        near = Neighbourhood(self._reader)
        items = wording.read(text, near)
        pronoun = next((item for item in items if item.text.lower() in ("it", "its", "paper", "work", "article")), None)
        if self._topic and pronoun and not any(item.kind == "work" for item in items):
            items[items.index(pronoun)] = replace(self._topic, start=pronoun.start, end=pronoun.end)
        self._topic = next((item for item in items if item.kind == "work"), None)
        return _Sentence(text, items, near).parts()
