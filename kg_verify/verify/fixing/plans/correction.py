"""The one change that corrects all that is wrong with a flagged entry."""

from kg_verify.model import Finding, Result
from kg_verify.normalise import authors, identifiers, titles
from kg_verify.normalise.authors import Alignment
from kg_verify.store.reader import Reader
from kg_verify.verify.fixing.amendments import Amendment, Author, CannotFix
from kg_verify.verify.fixing.plans import author_plan, dating_plan, identifier_plan, place_plan, title_plan
from kg_verify.verify.fixing.plans.grounds import Grounds, versions_of

_WITHIN_VENUE = ("year", *place_plan.LOCATORS)
_CORRECTED = {"title", "authors", "venue", "url", *_WITHIN_VENUE, *identifiers.SCHEMES}
# With less overlap, the authors do not say which work is meant.
_SAME_TEAM = 0.5
# People join and leave a preprint, but hardly this share of them while as many others take their place.
_REPLACED_SHARE = 0.25


def _require_same_work(result: Result, wrong: dict[str, Finding]) -> None:
    """Raises unless the author surely meant this work, so that a correction cannot swap in another."""
    cited, work = result.reference, result.work
    assert work
    sure = bool(cited.title and work.title)
    if "title" in wrong:
        alone = wrong.keys() == {"title"} or wrong["title"].code == "title-misspelt"
        sure = alone and "authors" in result.compared
    if "authors" in wrong and authors.align(cited.authors, work.authors).overlap < _SAME_TEAM:
        sure &= wrong.keys() == {"authors"} and not {"venue", "doi", "arxiv"}.isdisjoint(result.compared)
    if not sure:
        raise CannotFix("So much differs that another work may be meant.")


def _is_misplaced(wrong: dict[str, Finding]) -> bool:
    return "venue" in wrong and wrong["venue"].code != "venue-year"


def _version_doubt(grounds: Grounds, wrong: dict[str, Finding], people: Alignment | None) -> str | None:
    """Why the entry may be right for a version of the work that the graph lacks."""
    if _is_misplaced(wrong):
        others = people and (people.invented or people.renamed)
        return "With other authors in another venue, it may be another work of that title." if others else None
    impossible = "year" in wrong and wrong["year"].code == "year-impossible"
    if not grounds.is_cited_version and wrong.keys() - {"arxiv", "url", *(["year"] if impossible else [])}:
        return "The entry may cite another version of the work than the one that the graph has."
    if wrong.keys().isdisjoint(("title", "authors")):
        return None
    if grounds.pair.provisional:
        return "The source is a list of accepted papers, which may change before they appear."
    if grounds.pair.revised:
        replaced = min(len(people.invented), len(people.dropped)) if people and "title" not in wrong else 0
        if replaced < max(2, _REPLACED_SHARE * len(grounds.cited.authors)):
            return "Another revision of the preprint may have had this title and these authors."
    return None


def _as_reviewed(result: Result, wrong: dict[str, Finding]) -> Amendment:
    """The values that a reviewer gave."""
    change, work = Amendment(), result.work
    assert work
    for field, found in wrong.items():
        if field == "title":
            change.title = found.expected
        elif field == "authors":
            cited = {name: at for at, name in enumerate(result.reference.authors)}
            same = {titles.key(authors.display([name])): at for name, at in cited.items()}
            places = [same.get(titles.key(authors.display([name]))) for name in work.authors]
            change.authors = [Author(at, name) for at, name in zip(places, work.authors, strict=True) if name]
        elif field in identifiers.SCHEMES and found.cited and found.expected:
            identifier_plan.replace(change, field, found.cited, found.expected)
        else:
            change.values[field] = found.expected
    dating_plan.keep_form_of_volume(result.reference, change)
    return change


def is_reviewed(result: Result) -> bool:
    """Whether a reviewer gave the right value of all that is wrong."""
    charged = [found for found in result.findings if found.severity != "note"]
    return bool(charged) and all(found.code == "reviewer" and found.expected for found in charged)


def plan(result: Result, reader: Reader) -> Amendment:
    """Raises `CannotFix` where there is nothing to offer."""
    wrong = {found.field: found for found in reversed(result.findings) if found.severity != "note"}
    if result.verdict == "retracted":
        raise CannotFix("Only you can decide whether to cite a retracted work.")
    if not result.work:
        raise CannotFix("No record of the work was found.")
    reviewed = {field: found for field, found in wrong.items() if found.code == "reviewer" and found.expected}
    if reviewed:
        if not is_reviewed(result):
            raise CannotFix("A reviewer gave the right value for only some of its wrong fields.")
        return _as_reviewed(result, reviewed)
    if unknown := sorted(wrong.keys() - _CORRECTED):
        raise CannotFix(f"There is no correction for what is wrong with its {unknown[0]}.")
    if not result.review:
        _require_same_work(result, wrong)
    grounds, change = Grounds(result.reference, *versions_of(result.work, reader), reader), Amendment()
    if "title" in wrong:
        title_plan.correct(grounds, change)
    people = author_plan.correct(grounds, change) if "authors" in wrong else None
    if _is_misplaced(wrong):
        place_plan.correct_venue(grounds, change)
    elif not wrong.keys().isdisjoint(("venue", *_WITHIN_VENUE)):
        dating_plan.correct(grounds, change, wrong)
        dating_plan.keep_form_of_volume(result.reference, change)
    for field in identifiers.SCHEMES:
        if field in wrong and field not in change.values:
            identifier_plan.correct(grounds, change, wrong[field])
    if "url" in wrong and not change.identifiers:
        identifier_plan.correct_link(grounds, change)
    if doubt := _version_doubt(grounds, wrong, people):
        change.doubts.insert(0, doubt)
    # A reviewer who confirmed the flag has answered the doubts.
    if result.review:
        change.doubts = []
    return change
