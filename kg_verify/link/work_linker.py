"""The work that a name means, given the authors, venue and year that go with it. Any one of them may be false."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kg_verify.language.statements import Named
from kg_verify.link import candidates, mentions, work_names, work_search
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.work_names import Likeness
from kg_verify.link.work_search import WorkSearch
from kg_verify.model import Record
from kg_verify.normalise import names, titles, venues
from kg_verify.store import keys
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

# A work's points are those of its title's likeness to the name, and of the cues that agree with it.
_NAME_POINTS = {
    Likeness.NONE: 0,
    Likeness.PART: 2,
    Likeness.INSIDE: 2.5,
    Likeness.START: 3,
    Likeness.SPELLED: 3.5,
    Likeness.HEAD: 6,
    Likeness.TITLE: 6.5,
}
_LONG_TITLE_POINTS = 20
_COINED_POINTS = 5
_TELLING_POINTS = 2.5
_AUTHOR_POINTS = 2
_PLACE_POINTS = 1.5
_ALL_AGREE_POINTS = 2.5
_TOPIC_POINTS = 2
# Works within so many points of the best cannot be told from it.
_CLOSE = 0.75
# Among more works than this, one fits any claim by chance.
_MOST_WORKS = 6
_MOST_FETCHED = 24
# A name of so many words is no other work's by chance.
LONG_NAME = 4
# So many words, or so many initials, are not in one author's title by chance.
_TELLING_WORDS = 3
_TELLING_LETTERS = 4
# What bore a short name so many years before a work is likely something else.
_AGES = 8
_MOST_CACHED = 4096


class WorkLink(NamedTuple):
    # More than one if the cues do not tell them apart.
    works: list[Cluster]
    # Whether they are so surely the ones meant that they can refute a claim.
    secure: bool = False
    # Whether the name was found to be theirs. Otherwise only the cues led to them.
    by_name: bool = False
    # Whether one of the named authors is theirs.
    by_author: bool = False


@dataclass
class _Fit:
    """How one work's records fit the name and the cues. None is for a cue that was not given."""

    records: dict[str, Record]
    likeness: Likeness
    same_capitals: bool
    # How many of the named people are its authors, and how many are not.
    authors: int
    strangers: int
    # Whether the first named is its first author, and whether an agreeing name is too rare to agree by chance.
    leads: bool
    rare_author: bool
    year: bool | None
    venue: bool | None
    # The share of its title's words that the sentence has.
    topic: float
    # Whether the title spells the name out, or starts with it, at a length that does not happen by chance.
    telling: bool
    coined: bool = False

    @property
    def places(self) -> int:
        return bool(self.year) + bool(self.venue)

    @property
    def wrong_cues(self) -> int:
        return (self.year is False) + (self.venue is False) + bool(self.strangers)

    @property
    def all_agree(self) -> bool:
        return not self.wrong_cues and self.authors + self.places > 1

    @property
    def title(self) -> str:
        return next(iter(self.records.values())).title

    @property
    def first_year(self) -> int:
        return min((record.year for record in self.records.values() if record.year), default=0)


class _Linking:
    def __init__(self, reader: Reader, named: Named) -> None:
        self._reader, self._named = reader, named
        self._search = WorkSearch(reader, named)
        self._size = len(work_names.words(named.name))
        self._about = titles.stems(titles.words(f"{named.about} {named.name}"))
        self._venue = venues.identify(named.venue) if named.venue else None
        self._records: dict[str, Record] = {}
        self._fits: list[_Fit] = []

    def _likeness(self, record: Record) -> Likeness:
        name = self._named.name
        found = max(work_names.likeness(name, title) for title in (record.title, *record.other_titles))
        if found < Likeness.INSIDE and work_names.is_coined(name) and work_names.is_written_in(name, record.abstract):
            return Likeness.INSIDE
        return found

    def _in_venue(self, record: Record) -> bool:
        assert self._venue
        if self._venue.kind == "Repository" or not record.venue:
            return self._venue.kind == "Repository" and record.type == "preprint"
        return venues.relate(self._venue, venues.identify_venue(record.venue)) is venues.VenueRelation.SAME

    def _in_year(self, year: int | None) -> bool:
        """Without a venue, the year may be that of a preprint."""
        wanted = self._named.year
        return bool(wanted and year) and (year == wanted or (not self._venue and wanted == (year or 0) - 1))

    def _fit(self, records: dict[str, Record]) -> _Fit:
        named, every = self._named, list(records.values())
        people = dict.fromkeys(name for record in every for name in record.people)
        found = [person for person in named.authors if any(mentions.is_listed_as(person, name) for name in people)]
        firsts = [record.people[0] for record in every if record.people]
        stems = titles.stems(titles.words(every[0].title))
        likeness = max(map(self._likeness, every))
        return _Fit(
            records,
            likeness,
            telling=self._is_telling(likeness, every[0].title),
            same_capitals=any(work_names.is_written_in(named.name, record.title) for record in every),
            authors=len(found),
            strangers=len(named.authors) - len(found),
            leads=bool(found) and any(mentions.is_listed_as(named.authors[0], name) for name in firsts),
            rare_author=len(found) > 1 or any(map(self._is_rare, found)),
            year=any(self._in_year(record.year) for record in every) if named.year else None,
            venue=any(map(self._in_venue, every)) if self._venue else None,
            topic=len(stems & self._about) / max(len(stems), 1),
        )

    def _is_telling(self, likeness: Likeness, title: str) -> bool:
        name, pieces = self._named.name, work_names.parts(self._named.name)
        if likeness is not Likeness.SPELLED:
            return likeness >= Likeness.INSIDE and len(work_names.telling(name)) >= _TELLING_WORDS
        is_whole = pieces[-1:] != ("net",) or bool(work_names.spelled_out(pieces, work_names.words(title)))
        if (is_whole and max(len(name), len(pieces)) >= _TELLING_LETTERS) or work_names.spells_head(name, title):
            return True
        long_form = titles.stems(" ".join(self._search.long_form[: None if is_whole else 1]))
        return bool(long_form) and long_form <= titles.stems(titles.words(title))

    def _is_rare(self, person: str) -> bool:
        has_given_name = sum(len(word) > 1 for word in names.parse(person).words) > 1
        return has_given_name or self._search.count(names.family_name(person)) <= work_search.COMMON_FAMILY

    def _points(self, fit: _Fit) -> float:
        points: float = _NAME_POINTS[fit.likeness]
        if fit.likeness >= Likeness.HEAD:
            points += _LONG_TITLE_POINTS * (self._size >= LONG_NAME) + fit.same_capitals
        elif fit.telling:
            points += _TELLING_POINTS
        points += _AUTHOR_POINTS * (fit.authors + fit.leads) - fit.strangers + _PLACE_POINTS * fit.places
        if fit.year and any(record.year == self._named.year for record in fit.records.values()):
            points += _CLOSE
        if fit.all_agree and fit.places and (fit.leads or fit.authors > 1):
            points += _ALL_AGREE_POINTS
        return points + _COINED_POINTS * fit.coined + _TOPIC_POINTS * fit.topic

    def _add(self, iris: list[str]) -> None:
        new = [iri for iri in dict.fromkeys(iris) if iri not in self._records][:_MOST_FETCHED]
        if not new:
            return
        self._records |= self._reader.records(new)
        works: dict[tuple[str, ...], dict[str, Record]] = defaultdict(dict)
        for iri, record in self._records.items():
            works[titles.key(record.title), *keys.families(record.people[:1])][iri] = record
        known = {tuple(fit.records): fit for fit in self._fits}
        self._fits = [known.get(tuple(records)) or self._fit(records) for records in works.values()]

    def _add_named(self, hits: list[Hit], least: Likeness) -> None:
        """Of the hits whose titles are like the name, the likest."""
        name = self._named.name
        alike = [
            hit.iri for hit in hits if hit.iri not in self._records and work_names.likeness(name, hit.title) >= least
        ]
        if len(alike) > _MOST_WORKS:
            dated = work_search.dated_titles(self._reader, alike)
            likeness = {iri: work_names.likeness(name, one.title) for iri, one in dated.items()}
            enough = min(max(likeness.values(), default=least), Likeness.HEAD)
            led = {hit.iri for hit in hits if hit.families[:1] == self._search.families[:1]}
            alike = [iri for iri in dated if likeness[iri] >= enough or (iri in led and self._in_year(dated[iri].year))]
            alike.sort(key=lambda iri: (-likeness[iri], not self._in_year(dated[iri].year), dated[iri].year or 0, iri))
        self._add(alike)

    def _add_bearers(self) -> None:
        """The works that may be called so, whoever wrote them. Thousands of titles may have a short name."""
        hits, start = self._search.with_name, " ".join(work_names.words(self._named.name)) + " "
        if self._size >= _TELLING_WORDS:
            self._add_named(hits, Likeness.INSIDE)
            return
        starting = [hit.iri for hit in hits if hit.title.removeprefix("the ").startswith(start.removeprefix("the "))]
        dated = work_search.dated_titles(self._reader, starting)
        bearers = [iri for iri in dated if work_names.likeness(self._named.name, dated[iri].title) >= Likeness.HEAD]
        self._add(sorted(bearers, key=lambda iri: (dated[iri].year or 0, iri)))

    def _is_found(self) -> bool:
        return any(fit.all_agree and fit.likeness > Likeness.PART and fit.leads for fit in self._fits)

    def _add_by_authors(self) -> None:
        named, search = self._named, self._search
        team = search.by_team()
        self._add_named(team, Likeness.PART)
        if self._is_found():
            return
        own = [hit for hit in search.by_first_author() if search.families[0] in hit.families]
        self._add_named(own, Likeness.PART)
        if self._is_found():
            return
        # The title may have nothing of the name.
        led = [hit.iri for hit in team + own if hit.families[:1] == search.families[:1]]
        others = [hit.iri for hit in team] or search.by_full_name()
        if not (named.name or led):
            others += [hit.iri for hit in own]
        iris = list(dict.fromkeys(led + others))
        if named.year or len(iris) > _MOST_FETCHED:
            dated = work_search.dated_titles(self._reader, iris)
            alike = [iri for iri, one in dated.items() if work_names.likeness(named.name, one.title)]
            iris = alike + [iri for iri in iris if iri in dated and (not named.year or self._in_year(dated[iri].year))]
        self._add(iris)

    def _is_settled(self) -> bool:
        return any(
            fit.likeness >= Likeness.HEAD
            and (fit.leads or fit.rare_author or (fit.places > 1 and not fit.strangers) or self._size > LONG_NAME)
            for fit in self._fits
        )

    def _gather(self) -> None:
        search = self._search
        self._add([hit.iri for hit in search.by_title()])
        if not self._is_settled():
            self._add_named(search.with_name_and_author(), Likeness.INSIDE)
        if not self._is_settled() and search.families:
            self._add_by_authors()
        if (
            self._is_settled()
            or self._is_found()
            or any(fit.telling and fit.leads and fit.rare_author for fit in self._fits)
        ):
            return
        self._add_bearers()
        self._mark_coiner()
        if not any(fit.coined for fit in self._fits):
            self._add_named(search.with_long_form(), Likeness.SPELLED)
            self._add(search.by_abstract())
            self._mark_coiner()

    def _may_have_coined(self, fit: _Fit) -> bool:
        name = self._named.name
        if fit.likeness >= Likeness.HEAD:
            return fit.same_capitals or (self._size > 1 and not work_names.is_coined(name))
        if fit.likeness is Likeness.SPELLED:
            return bool(self._search.long_form) and work_names.spells_head(name, fit.title)
        return work_names.is_coined(name) and fit.same_capitals and fit.leads and fit.rare_author

    def _mark_coiner(self) -> None:
        """A short name is that of the first work to bear it, if the titles that followed took it from that work."""
        bearers = [fit for fit in self._fits if self._may_have_coined(fit)]
        if bearers and self._size <= LONG_NAME:
            first = min(bearers, key=lambda fit: (fit.first_year, -len(fit.records)))
            used = [
                fit.first_year
                for fit in self._fits
                if fit.authors and fit.likeness >= Likeness.INSIDE and self._size > 1
            ]
            is_first = min(used, default=first.first_year) >= first.first_year - 1
            first.coined = is_first and self._search.was_coined_by(first.title, first.first_year)

    def _is_secure(self, fit: _Fit) -> bool:
        """Whether the cues that agree single the work out, so that one that disagrees is the false one."""
        authored, agreeing = fit.leads or fit.rare_author, fit.authors + fit.places
        if not agreeing and self._size < LONG_NAME and (self._named.year or fit.first_year) < fit.first_year - _AGES:
            return False
        if fit.likeness >= Likeness.HEAD:
            if authored or agreeing > 1 or self._size > LONG_NAME:
                return True
            # A work that the graph lacks may have the same name, and would then differ in every cue.
            return fit.coined and (fit.wrong_cues < 2 or fit.places > 0 or (self._size > 2 and not fit.strangers))
        if fit.coined:
            return authored or fit.wrong_cues < 2
        if fit.telling:
            return fit.rare_author or (fit.leads and (agreeing > 1 or self._size > 1)) or fit.places > 1
        if fit.likeness and (self._size > 1 or work_names.is_coined(self._named.name)):
            return fit.leads and agreeing > 1 and (fit.rare_author or self._size > 1)
        # Nothing of the name is in the title, or only one ordinary word.
        enough = 2 if not self._named.name and fit.all_agree else 3 + bool(fit.wrong_cues)
        return fit.leads and fit.rare_author and agreeing >= enough

    def _is_plausible(self, fit: _Fit) -> bool:
        """Whether it may at least support a claim."""
        if self._is_secure(fit) or fit.coined:
            return True
        if fit.likeness >= Likeness.HEAD:
            is_rare = self._size > 2 or (fit.same_capitals and len(self._search.with_name) < _MOST_FETCHED)
            return is_rare and not fit.strangers
        if fit.telling and not fit.strangers and self._size >= LONG_NAME:
            return True
        if fit.likeness and fit.leads and (fit.telling or not fit.wrong_cues):
            return True
        return fit.all_agree and fit.authors > 0 and (fit.rare_author or fit.places > 1 or bool(fit.likeness))

    def link(self) -> WorkLink:
        self._gather()
        fits = [fit for fit in self._fits if self._is_plausible(fit)]
        if not fits:
            return WorkLink([])
        best = max(map(self._points, fits))
        close = [fit for fit in fits if self._points(fit) >= best - _CLOSE]
        if len(close) > _MOST_WORKS and not close[0].rare_author:
            return WorkLink([])
        close = sorted(close, key=lambda fit: (-self._points(fit), fit.first_year))[:_MOST_WORKS]
        near = Neighbourhood(self._reader)
        near.records.update(self._records)
        iris = [iri for fit in close for iri in fit.records]
        near.fetch(iris)
        # A title that only mentions the name is not taken for its bearer, if another work is known to be.
        bearer = any(fit.coined or (fit.telling and fit.leads) for fit in fits)
        by_name = all(
            fit.likeness >= Likeness.HEAD or fit.telling or fit.coined or (fit.likeness and fit.leads and not bearer)
            for fit in close
        )
        return WorkLink(
            candidates.clusters(near, iris),
            secure=all(map(self._is_secure, close)),
            by_name=by_name,
            by_author=all(fit.authors for fit in close),
        )


_LINKS: WeakKeyDictionary[Reader, dict[tuple[Named, str], WorkLink]] = WeakKeyDictionary()


def _link(reader: Reader, named: Named) -> WorkLink:
    if mentions.IDENTIFIER.fullmatch(named.name):
        works = mentions.identified(Neighbourhood(reader), named.name)
        return WorkLink(works, secure=bool(works), by_name=bool(works))
    return _Linking(reader, named).link()


def link(reader: Reader, named: Named) -> WorkLink:
    """The reader of sentences and the solver both ask, so the answer is kept."""
    known = _LINKS.setdefault(reader, {})
    key = named, reader.live.state if reader.live else ""
    if key not in known:
        if len(known) >= _MOST_CACHED:
            known.clear()
        known[key] = _link(reader, named)
    return known[key]
