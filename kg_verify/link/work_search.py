"""The records that a work's name and its cues may mean, and what other titles tell about the name."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kg_verify.language.statements import Named
from kg_verify.link import work_names
from kg_verify.normalise import names, titles
from kg_verify.store import keys, queries
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

# How many hits one search asks for, and how many when it has to see all that have a word.
_FEW = 10
_MOST_WITH_NAME = 3000
# A family name with more records than this is common: it fits some work by chance, and its works are not all read.
COMMON_FAMILY = 700
_MOST_WORDS = 4
# So many titles show how a name is used.
_SAMPLE = 40
# A name with fewer letters is coined again and again, and an odd one with this many only once.
_SHORTEST_COINAGE = 4
UNMISTAKABLE = 7
# Within so many years, a name that caught on is in another title.
_SOON = 3
# The share of those titles that may be older than the work that coined it, and that must be on the work's subject.
_OLDER_BY_CHANCE = 0.05
_ON_SUBJECT = 0.15
# A word that is in a greater share of all titles says nothing of a subject.
_GENERAL_WORD = 0.05
# A word goes with a name if its share of the name's titles is so many times its share of all.
_LIFT = 2


class DatedTitle(NamedTuple):
    title: str
    year: int | None


def dated_titles(reader: Reader, iris: Collection[str]) -> dict[str, DatedTitle]:
    """Quicker than whole records."""
    rows = queries.select(reader.store, "titles", record=map(NamedNode, iris)) if iris else ()
    found = {iri: DatedTitle(title, year and int(year)) for iri, title, year in rows}
    live = reader.live.records(iris) if reader.live else {}
    return found | {iri: DatedTitle(record.title, record.year) for iri, record in live.items()}


def people_called(reader: Reader, name: str) -> list[NamedNode]:
    label = NamedNode("http://xmlns.com/foaf/0.1/name")
    rows = queries.select(reader.store, "people-with", property=[label], value=[Literal(names.display(name))])
    return [NamedNode(iri) for [iri] in rows]


class WorkSearch:
    """The searches for one named work, the cheap ones first."""

    def __init__(self, reader: Reader, named: Named) -> None:
        self._reader, self._named = reader, named
        self._words = work_names.telling(named.name)
        self.families = list(dict.fromkeys(keys.families(named.authors)))

    def count(self, word: str) -> int:
        return self._reader.index.frequencies([word])[word]

    def _rarest(self, words: Iterable[str]) -> list[str]:
        return sorted((word for word in set(words) if self.count(word)), key=lambda word: (self.count(word), word))

    def by_title(self) -> list[Hit]:
        return self._reader.with_key(keys.of_title(self._named.name), self.families) if self._words else []

    def with_name_and_author(self) -> list[Hit]:
        families = self.families[:2] if self._words else []
        return [hit for family in families for hit in self._reader.with_words([*self._words, family], 2 * _FEW)]

    @cached_property
    def with_name(self) -> list[Hit]:
        return self._reader.with_words(self._words, _MOST_WITH_NAME)

    @cached_property
    def long_form(self) -> tuple[str, ...]:
        """What the nickname stands for, by the titles that have both."""
        pieces = work_names.parts(self._named.name)
        uses = self._reader.with_words(self._words, _SAMPLE) if pieces else []
        forms = Counter(work_names.spelled_out(pieces, tuple(hit.title.split())) for hit in uses)
        return next((form for form, _ in forms.most_common() if form), ())

    def with_long_form(self) -> list[Hit]:
        return self._reader.with_words(self.long_form, _SAMPLE)

    def by_team(self) -> list[Hit]:
        """With one name left out, since it may be the false one."""
        if len(self.families) < 2:
            return []
        some = self.families[:3]
        teams = [some] + [[one for one in some if one != other] for other in some if len(some) > 2]
        for team in teams:
            if hits := self._reader.with_words(team, 4 * _FEW):
                return hits
        return []

    def by_first_author(self) -> list[Hit]:
        """All the works of a rare name. Of a common one, those with a word that the sentence or the nickname gives."""
        if not self.families:
            return []
        family = self.families[0]
        if self.count(family) <= COMMON_FAMILY:
            return self._reader.with_words([family], COMMON_FAMILY)
        pieces = [piece for piece in work_names.parts(self._named.name) if len(piece) > 2]
        words = self._rarest([*self._words, *pieces, *self.long_form])[:_MOST_WORDS]
        about = self._rarest(work_names.telling(self._named.about))[:_MOST_WORDS]
        return [hit for word in words + about for hit in self._reader.with_words([family, word], _FEW, words + about)]

    def by_full_name(self) -> list[str]:
        """The records of whoever bears the first author's whole name, if the family name is too common to search."""
        if not self.families or self.count(self.families[0]) <= COMMON_FAMILY or " " not in self._named.authors[0]:
            return []
        people = people_called(self._reader, self._named.authors[0])
        rows = queries.select(self._reader.store, "records-of-people", person=people) if people else ()
        return sorted(iri for [iri] in rows)[:COMMON_FAMILY]

    def by_abstract(self) -> list[str]:
        """Records whose abstract may have the name."""
        if not (self._reader.index.has_abstracts and work_names.is_coined(self._named.name)):
            return []
        return self._reader.index.with_abstract_like(self._named.name, _FEW)

    def _is_on_subject(self, title: str, others: list[str]) -> bool:
        general = max(_GENERAL_WORD * len(self._reader.index), _FEW)
        own = [word for word in work_names.words(title) if word not in self._words and self.count(word) < general]
        subject = titles.stems(" ".join(own))
        return sum(bool(subject & titles.stems(other)) for other in others) >= _ON_SUBJECT * len(others)

    @cached_property
    def _words_with_name(self) -> Counter[str]:
        return Counter(word for hit in self.with_name for word in set(hit.title.split()))

    def shared_subject(self, title: str) -> float:
        """How much of the titles with the name is this title's words, of those that are far commoner there."""
        uses, everywhere = len(self.with_name), len(self._reader.index)
        shares = {word: self._words_with_name[word] / uses for word in work_names.telling(title) if uses}
        return sum(share for word, share in shares.items() if share >= _LIFT * self.count(word) / everywhere)

    def was_coined_by(self, title: str, year: int) -> bool:
        """Whether the other titles with the name are from this year on, some of them soon, and are on its subject."""
        name, own = self._named.name, work_names.words(title)
        phrase = f" {' '.join(work_names.words(name))} "
        others = [hit for hit in self.with_name if phrase in f" {hit.title} " and tuple(hit.title.split()) != own]
        # The hits are in the order of their length, so they are sampled evenly.
        step = len(others) // _SAMPLE + 1
        sample = set(dated_titles(self._reader, [hit.iri for hit in others[::step]]).values())
        uses = [use for use in sample if " " in name or work_names.is_written_in(name, use.title)]
        years = [use.year for use in uses if use.year]
        if not years:
            return True
        if sum(other < year for other in years) > _OLDER_BY_CHANCE * len(years) or len(name) < _SHORTEST_COINAGE:
            return False
        if " " in name or (work_names.is_coined(name) and len(name) >= UNMISTAKABLE):
            return True
        if step > 1:
            return self._is_on_subject(title, [hit.title for hit in others])
        if work_names.is_coined(name) and len(uses) < _FEW:
            return min(years) <= year + _SOON
        return min(years) <= year + _SOON and self._is_on_subject(title, [titles.words(use.title) for use in uses])
