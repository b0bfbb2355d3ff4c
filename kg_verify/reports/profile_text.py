"""What `why` tells of a person and of a venue, for a terminal."""

from collections.abc import Iterator
from textwrap import shorten

from kg_verify.model.profiles import ListedWork, PersonProfile, SameEntity, VenueHolding, VenueProfile
from kg_verify.reports.status_text import ranges
from kg_verify.reports.terminal import count, safe, styled

_MOST_WORKS = 15
_MOST_NAMES = 5
_NAME_WIDTH = 60
# Of so many people the works are listed. The others get a line each.
_MOST_IN_FULL = 3
# In the place of a field, it asks for all of a person's works.
WORKS = "works"
NAME_ONLY = "No source says who this is, so these may be the works of several people with this name."
CUT = "The name has too many records to read them all, so some works are missing."


def work_line(work: ListedWork) -> str:
    sources = ", ".join(dict.fromkeys(source.name for source in work.sources))
    retracted = styled(" retracted", "red") if work.retracted else ""
    details = "; ".join(filter(None, (shorten(work.venue or "", _NAME_WIDTH, placeholder="…"), sources)))
    return f"  {work.year or '':4} {safe(work.title)}{retracted}  {styled(f'({details})', 'dim')}"


def same_line(same: SameEntity) -> str:
    return f"  taken for the entity {safe(same.name)}, by {safe(same.by)}"


def _some(label: str, names: list[str]) -> Iterator[str]:
    shown = "; ".join(shorten(name, _NAME_WIDTH, placeholder="…") for name in names[:_MOST_NAMES])
    more = f"; and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    if names:
        yield f"  {styled(label, 'cyan')} {safe(shown)}{more}"


def _heading(person: PersonProfile) -> str:
    return f"{styled(person.name, 'bold')}, {count(len(person.works), 'work')}  {styled(person.iris[0], 'dim')}"


def _person(person: PersonProfile, *, every_work: bool) -> Iterator[str]:
    yield _heading(person)
    if not person.identified:
        yield f"  {NAME_ONLY}"
    yield from _some("identifiers", person.identifiers)
    yield from _some("also listed as", person.other_names)
    yield from _some("affiliations", person.affiliations)
    yield from _some("co-authors", [f"{name} ({works})" for name, works in person.coauthors])
    yield from map(same_line, person.same_as)
    yield from map(work_line, person.works if every_work else person.works[:_MOST_WORKS])
    if not every_work and len(person.works) > _MOST_WORKS:
        yield f"  … and {len(person.works) - _MOST_WORKS:,} more. Add the word {WORKS} to the command to see all."


def people(found: list[PersonProfile], *, every_work: bool) -> Iterator[list[str]]:
    """A block of lines for each of the first, and one for the rest."""
    shown = len(found) if every_work else _MOST_IN_FULL
    for person in found[:shown]:
        yield list(_person(person, every_work=every_work))
    if rest := found[shown:]:
        yield ["Others of this name, whom `why` finds by their IRIs:", *(f"  {_heading(one)}" for one in rest)]
    if any(person.cut for person in found):
        yield [CUT]


def holding(held: VenueHolding) -> str:
    years = f", {ranges(set(held.years))}" if held.years else ""
    in_full = f"; listed in full: {ranges(set(held.covered))}" if held.covered else ""
    return f"{count(held.records, 'record')}{years}{in_full}"


def venue(found: VenueProfile) -> Iterator[str]:
    yield f"{styled(found.name, 'bold')}  {styled(found.iri, 'dim')}"
    yield from _some("also called", found.other_names)
    yield from _some("ISSN", found.issns)
    yield from (f"  {safe(one.source)}, as of {one.date}: {holding(one)}" for one in found.holdings)
