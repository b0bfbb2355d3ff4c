"""The work that a name means, given the authors, venue and year that go with it. Any one of them may be false."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kg_verify.language.statements import Named
from kg_verify.link import candidates, mentions, work_names, work_search
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.work_fit import CLOSE, LONG_NAME, TELLING_WORDS, Fit, Fitter
from kg_verify.link.work_names import NameFit
from kg_verify.link.work_search import WorkSearch
from kg_verify.model import Record
from kg_verify.normalise import titles
from kg_verify.store import keys
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

# Among more works than this, one fits any claim by chance.
_MOST_WORKS = 6
_MOST_FETCHED = 24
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
    # Whether both the named venue and the named year are theirs.
    by_place: bool = False
    # Other works of the name, which fit the cues less well.
    namesakes: tuple[Record, ...] = ()


class _Linking:
    def __init__(self, reader: Reader, named: Named) -> None:
        self._reader, self._named = reader, named
        self._search = WorkSearch(reader, named)
        self._size = len(work_names.words(named.name))
        self._fitter = Fitter(named, self._search)
        self._records: dict[str, Record] = {}
        self._fits: list[Fit] = []

    def _add(self, iris: list[str]) -> None:
        new = [iri for iri in dict.fromkeys(iris) if iri not in self._records][:_MOST_FETCHED]
        if not new:
            return
        self._records |= self._reader.records(new)
        works: dict[tuple[str, ...], dict[str, Record]] = defaultdict(dict)
        for iri, record in self._records.items():
            if not work_names.names_sequel(self._named.name, record.title):
                works[titles.key(record.title), *keys.families(record.people[:1])][iri] = record
        known = {tuple(fit.records): fit for fit in self._fits}
        self._fits = [known.get(tuple(records)) or self._fitter.fit(records) for records in works.values()]

    def _is_led(self, hit: Hit) -> bool:
        """Whether the first of the named authors has its first author's family name."""
        return bool(hit.families) and hit.families[:1] == self._search.families[:1]

    def _add_named(self, hits: list[Hit], least: NameFit) -> None:
        """Of the hits whose titles are like the name, the likest."""
        name = self._named.name
        alike = [
            hit.iri for hit in hits if hit.iri not in self._records and work_names.likeness(name, hit.title) >= least
        ]
        if len(alike) > _MOST_WORKS:
            dated = work_search.dated_titles(self._reader, alike)
            likeness = {iri: work_names.likeness(name, one.title) for iri, one in dated.items()}
            enough = min(max(likeness.values(), default=least), NameFit.HEAD)
            led = {hit.iri for hit in hits if self._is_led(hit)}
            alike = [
                iri
                for iri in dated
                if likeness[iri] >= enough or (iri in led and self._fitter.in_year(dated[iri].year))
            ]
            alike.sort(
                key=lambda iri: (-likeness[iri], not self._fitter.in_year(dated[iri].year), dated[iri].year or 0, iri)
            )
        self._add(alike)

    def _add_bearers(self) -> None:
        """The works that may be called so, whoever wrote them. Thousands of titles may have a short name."""
        hits, start = self._search.with_name, " ".join(work_names.words(self._named.name)) + " "
        if self._size >= TELLING_WORDS:
            self._add_named(hits, NameFit.INSIDE)
            return
        starting = [hit.iri for hit in hits if hit.title.removeprefix("the ").startswith(start.removeprefix("the "))]
        dated = work_search.dated_titles(self._reader, starting)
        bearers = [iri for iri in dated if work_names.likeness(self._named.name, dated[iri].title) >= NameFit.HEAD]
        led = [hit.iri for hit in hits if hit.iri in dated and self._is_led(hit)]
        self._add(sorted(bearers, key=lambda iri: (dated[iri].year or 0, iri)) + led)

    def _is_found(self) -> bool:
        return any(fit.all_agree and fit.likeness > NameFit.INSIDE and fit.leads for fit in self._fits)

    def _add_by_authors(self) -> None:
        named, search = self._named, self._search
        team = search.by_team()
        self._add_named(team, NameFit.PART)
        if self._is_found():
            return
        own = [hit for hit in search.by_first_author() if search.families[0] in hit.families]
        self._add_named(own, NameFit.PART)
        if self._is_found():
            return
        # The title may have nothing of the name.
        led = [hit.iri for hit in team + own if self._is_led(hit)]
        others = [hit.iri for hit in team] + search.by_full_name()
        if not (named.name or led):
            others += [hit.iri for hit in own]
        iris = list(dict.fromkeys(led + others))
        if named.year or len(iris) > _MOST_FETCHED:
            dated = work_search.dated_titles(self._reader, iris)
            alike = [iri for iri, one in dated.items() if work_names.likeness(named.name, one.title)]
            iris = alike + [
                iri for iri in iris if iri in dated and (not named.year or self._fitter.in_year(dated[iri].year))
            ]
        self._add(iris)

    def _is_settled(self) -> bool:
        bearers = [fit for fit in self._fits if fit.likeness >= NameFit.HEAD and self._fitter.is_secure(fit)]
        return any(fit.authors or not fit.strangers or self._size > LONG_NAME for fit in bearers)

    def _gather(self) -> None:
        search = self._search
        self._add([hit.iri for hit in search.by_title()])
        if not self._is_settled():
            self._add_named(search.with_name_and_author(), NameFit.INSIDE)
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
            self._add_named(search.with_long_form(), NameFit.SPELLED)
            self._add(search.by_abstract())
            self._mark_coiner()

    def _may_have_coined(self, fit: Fit) -> bool:
        name = self._named.name
        if fit.likeness >= NameFit.HEAD:
            if work_names.is_coined(name):
                # Some catalogues write "Deberta" for DeBERTa.
                return fit.same_capitals or len(name) >= work_search.UNMISTAKABLE
            return fit.same_capitals or self._size > 1
        if fit.likeness is NameFit.SPELLED:
            return bool(self._search.long_form) and work_names.spells_head(name, fit.record.title)
        # The title only mentions the name, as a sequel's would.
        has_rival = any(one.all_agree and one.leads and (one.likeness or one.authors > 1) for one in self._fits)
        may_be_sequel = has_rival or (self._named.year or fit.first_year) < fit.first_year
        is_theirs = fit.same_capitals and fit.leads and fit.rare_author
        return work_names.is_coined(name) and is_theirs and not may_be_sequel

    def _mark_coiner(self) -> None:
        """A short name is that of the first work to bear it, if the titles that followed took it from that work."""
        bearers = [fit for fit in self._fits if self._may_have_coined(fit)]
        if not bearers or self._size > LONG_NAME:
            return
        first = min(bearers, key=lambda fit: (fit.first_year, -len(fit.records)))
        # Its preprint may have been known the year before, but a mention of the name is no proof that there was one.
        known_from = first.first_year - (first.likeness >= NameFit.SPELLED)
        own_uses = [fit for fit in self._fits if fit.authors and fit.likeness >= NameFit.INSIDE and self._size > 1]
        if all(fit.first_year >= known_from for fit in own_uses):
            first.coined = self._search.was_coined_by(first.record.title, known_from)

    def _bears_name(self, fit: Fit, plausible: list[Fit]) -> bool:
        """A title that only mentions the name is not taken for its bearer, if another work may be."""
        if fit.likeness >= NameFit.HEAD:
            return True
        own = (one for one in self._fits if one.likeness and one.record.people[:1] == fit.record.people[:1])
        if self._size < TELLING_WORDS and any(0 < one.first_year < fit.first_year for one in own):
            return False
        is_mentioned = fit.likeness is NameFit.INSIDE and not work_names.is_coined(self._named.name)
        if fit.coined or (fit.telling and not (is_mentioned and self._size < LONG_NAME)):
            return True
        has_bearer = any(one.coined or (one.telling and one.leads) for one in plausible)
        return fit.likeness > NameFit.PART and fit.leads and not (is_mentioned or has_bearer)

    def _has_rival(self, fit: Fit) -> bool:
        """Whether the first author has another work like the name, which no cue speaks against."""

        def fits_exactly(one: Fit) -> bool:
            return one.all_agree and self._named.year in (None, *(record.year for record in one.records.values()))

        rivals = (one for one in self._fits if one.leads and one.likeness)
        return fit.likeness < NameFit.HEAD and not fits_exactly(fit) and any(map(fits_exactly, rivals))

    def link(self) -> WorkLink:
        self._gather()
        fits = [fit for fit in self._fits if self._fitter.is_plausible(fit)]
        if not fits:
            return WorkLink([])
        if any(fit.telling and fit.leads and fit.authors > 1 for fit in fits):
            fits = [fit for fit in fits if fit.likeness]  # Another paper of the team's may fit a wrong venue.
        best = max(map(self._fitter.points, fits))
        close = [fit for fit in fits if self._fitter.points(fit) >= best - CLOSE]
        if len(close) > _MOST_WORKS and not close[0].rare_author:
            return WorkLink([])
        close = sorted(close, key=lambda fit: (-self._fitter.points(fit), fit.first_year))[:_MOST_WORKS]
        near = Neighbourhood(self._reader)
        near.records.update(self._records)
        iris = [iri for fit in close for iri in fit.records]
        near.fetch(iris)
        works = candidates.clusters(near, iris)
        by_name = all(self._bears_name(fit, fits) for fit in close)
        others = [
            fit for fit in self._fits if fit.records.keys().isdisjoint(iri for work in works for iri in work.records)
        ]
        return WorkLink(
            works,
            secure=all(self._fitter.is_secure(fit) and not self._has_rival(fit) for fit in close),
            by_name=by_name,
            by_author=all(fit.authors for fit in close),
            by_place=all(fit.places > 1 for fit in close),
            namesakes=tuple(fit.record for fit in others if fit.likeness >= NameFit.HEAD)[:_MOST_WORKS],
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
