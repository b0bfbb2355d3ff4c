"""How well a work fits a name and the cues that go with it, and whether that is enough to accuse on."""

from dataclasses import dataclass

from kg_verify.language.statements import Named
from kg_verify.link import mentions, work_names, work_search
from kg_verify.link.work_names import NameFit
from kg_verify.link.work_search import WorkSearch
from kg_verify.model import Record
from kg_verify.normalise import names, titles, venues

# A work's points are those of its title's likeness to the name, and of the cues that agree with it.
_NAME_POINTS = {
    NameFit.NONE: 0,
    NameFit.PART: 2,
    NameFit.INSIDE: 2.5,
    NameFit.START: 3,
    NameFit.SPELLED: 3.5,
    NameFit.HEAD: 6,
    NameFit.TITLE: 6.5,
}
_LONG_TITLE_POINTS = 20
_COINED_POINTS = 5
_TELLING_POINTS = 2.5
_AUTHOR_POINTS = 2
_PLACE_POINTS = 1.5
_ALL_AGREE_POINTS = 2.5
_TOPIC_POINTS = 2
# Works within so many points of the best cannot be told from it. The very year is worth as much.
CLOSE = 0.75
# A name of so many words is seldom another work's by chance.
LONG_NAME = 4
# So many words, or so many initials, are not in one author's title by chance.
TELLING_WORDS = 3
_TELLING_LETTERS = 4
# What bore a short name so many years before a work is likely something else.
_AGES = 8
# A name that fewer titles have is rare.
_FEW_USES = 24
# A title is on a name's subject if its words are in so many of the titles with the name.
_ON_SUBJECT = 0.06


@dataclass
class Fit:
    """How one work's records fit the name and the cues. None is for a cue that was not given."""

    records: dict[str, Record]
    likeness: NameFit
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
    def record(self) -> Record:
        return next(iter(self.records.values()))

    @property
    def first_year(self) -> int:
        return min((record.year for record in self.records.values() if record.year), default=0)


class Fitter:
    def __init__(self, named: Named, search: WorkSearch) -> None:
        self._named, self._search = named, search
        self._size = len(work_names.words(named.name))
        self._about = titles.stems(titles.words(f"{named.about} {named.name}"))
        self._venue = venues.identify(named.venue) if named.venue else None

    def _likeness(self, record: Record) -> NameFit:
        name = self._named.name
        found = max(work_names.likeness(name, title) for title in (record.title, *record.other_titles))
        if found < NameFit.INSIDE and work_names.is_coined(name) and work_names.is_written_in(name, record.abstract):
            return NameFit.INSIDE
        return found

    def _in_venue(self, record: Record) -> bool:
        assert self._venue
        if self._venue.kind == "Repository" or not record.venue:
            return self._venue.kind == "Repository" and record.type == "preprint"
        return venues.relate(self._venue, venues.identify_venue(record.venue)) is venues.VenueRelation.SAME

    def in_year(self, year: int | None) -> bool:
        """Without a venue, the year may be that of a preprint."""
        wanted = self._named.year
        return bool(wanted and year) and (year == wanted or (not self._venue and wanted == (year or 0) - 1))

    def fit(self, records: dict[str, Record]) -> Fit:
        named, every = self._named, list(records.values())
        people = dict.fromkeys(name for record in every for name in record.people)
        found = [person for person in named.authors if any(mentions.is_listed_as(person, name) for name in people)]
        firsts = [record.people[0] for record in every if record.people]
        stems = titles.stems(titles.words(every[0].title))
        likeness = max(map(self._likeness, every))
        return Fit(
            records,
            likeness,
            telling=self._is_telling(likeness, every[0].title),
            same_capitals=any(work_names.is_written_in(named.name, record.title) for record in every),
            authors=len(found),
            strangers=len(named.authors) - len(found),
            leads=bool(found) and any(mentions.is_listed_as(named.authors[0], name) for name in firsts),
            rare_author=len(found) > 1 or any(map(self._is_rare, found)),
            year=any(self.in_year(record.year) for record in every) if named.year else None,
            venue=any(map(self._in_venue, every)) if self._venue else None,
            topic=len(stems & self._about) / max(len(stems), 1),
        )

    def _is_telling(self, likeness: NameFit, title: str) -> bool:
        name, pieces = self._named.name, work_names.parts(self._named.name)
        if likeness is not NameFit.SPELLED:
            return likeness >= NameFit.INSIDE and len(work_names.telling(name)) >= TELLING_WORDS
        is_whole = pieces[-1:] != ("net",) or bool(work_names.spelled_out(pieces, work_names.words(title)))
        if (is_whole and max(len(name), len(pieces)) >= _TELLING_LETTERS) or work_names.spells_head(name, title):
            return True
        long_form = titles.stems(" ".join(self._search.long_form[: None if is_whole else 1]))
        return bool(long_form) and long_form <= titles.stems(titles.words(title))

    def _is_rare(self, person: str) -> bool:
        has_given_name = sum(len(word) > 1 for word in names.parse(person).words) > 1
        return has_given_name or self._search.count(names.family_name(person)) <= work_search.COMMON_FAMILY

    def points(self, fit: Fit) -> float:
        points: float = _NAME_POINTS[fit.likeness]
        if fit.likeness >= NameFit.HEAD:
            points += _LONG_TITLE_POINTS * (self._size >= LONG_NAME) + fit.same_capitals
        elif fit.telling:
            points += _TELLING_POINTS
        points += _AUTHOR_POINTS * (fit.authors + fit.leads) - fit.strangers + _PLACE_POINTS * fit.places
        if fit.year and any(record.year == self._named.year for record in fit.records.values()):
            points += CLOSE
        if fit.all_agree and fit.places and (fit.leads or fit.authors > 1):
            points += _ALL_AGREE_POINTS
        if self._size and not fit.likeness:
            points += _TOPIC_POINTS * min(1, self._search.shared_subject(fit.record.title))
        return points + _COINED_POINTS * fit.coined + _TOPIC_POINTS * fit.topic

    def _bears_name_securely(self, fit: Fit) -> bool:
        """For a work whose title is the name, or starts with it and a colon."""
        if fit.rare_author or fit.places > 1 or self._size > LONG_NAME:
            return True
        # A common family name is on some namesake by chance: "COOP" is not CoOp.
        is_exact = fit.same_capitals or self._size > 1
        if fit.leads and (is_exact or fit.venue or fit.coined):
            return True
        if fit.places:
            return fit.coined or (self._size > 1 and fit.wrong_cues < 2 and fit.likeness is NameFit.TITLE)
        # A work that the graph lacks may have the same name, and would then differ in every cue.
        return fit.coined and (fit.wrong_cues < 2 or (self._size >= TELLING_WORDS and not fit.strangers))

    def is_secure(self, fit: Fit) -> bool:
        """Whether the cues that agree single the work out, so that one that disagrees is the false one."""
        named, agreeing = self._named, fit.authors + fit.places
        if not agreeing and self._size < LONG_NAME and named.year and named.year < fit.first_year - _AGES:
            return False
        if fit.likeness >= NameFit.HEAD:
            return self._bears_name_securely(fit)
        if fit.likeness is NameFit.INSIDE and not fit.coined and named.year and named.year < fit.first_year - 1:
            return False  # Its authors go on to mention it in other titles.
        if fit.coined:
            return fit.leads or fit.rare_author or fit.wrong_cues < 2
        if fit.likeness is NameFit.SPELLED and not (fit.leads or fit.places) and len(named.name) < _TELLING_LETTERS:
            return False  # Its authors go on to write other papers that spell the name out.
        if fit.telling:
            return fit.rare_author or (fit.leads and (agreeing > 1 or self._size > 1)) or fit.places > 1
        if fit.likeness is NameFit.START and self._size > 1 and fit.leads and fit.rare_author and fit.year is not False:
            return True
        # A title that only mentions a coined name is that of a sequel, as often as not.
        is_coined = work_names.is_coined(named.name)
        is_abbreviated = is_coined and fit.likeness in (NameFit.PART, NameFit.SPELLED) and not fit.same_capitals
        if is_abbreviated or (fit.likeness and self._size > 1 and not is_coined):
            return fit.leads and agreeing > 1 and (fit.rare_author or self._size > 1)
        # The name says little or nothing, so the other cues must do.
        if not (fit.leads and fit.rare_author):
            return False
        if fit.all_agree:
            return agreeing > 2 or not named.name
        # A team writes many papers, so only one of its names can be doubted.
        return fit.authors > 1 and fit.places > 1

    def is_plausible(self, fit: Fit) -> bool:
        """Whether it may at least support a claim."""
        if self.is_secure(fit) or fit.coined:
            return True
        if fit.likeness >= NameFit.HEAD:
            is_rare = self._size > 2 or (fit.same_capitals and len(self._search.with_name) < _FEW_USES)
            return is_rare and not fit.strangers
        if fit.telling and not fit.strangers and self._size >= LONG_NAME:
            return True
        if fit.likeness and self._size == 1 and not (fit.rare_author or fit.places):
            return False  # Among the works of a common family name, some title has any name or initials.
        is_bare_citation = not fit.likeness and self._size and fit.authors + fit.places <= 2
        if is_bare_citation and self._search.shared_subject(fit.record.title) < _ON_SUBJECT:
            return False  # Somebody of that family name wrote something in that year.
        if fit.likeness and fit.leads and (fit.telling or not fit.wrong_cues):
            return True
        return fit.all_agree and fit.authors > 0 and (fit.rare_author or fit.places > 1 or bool(fit.likeness))
