"""Decides whether a candidate is the work that a citation means, however wrongly it is cited.

The first rule of `RULES` that applies decides. Each has a file of pairs in tests/cases/matching, and the tests fail
if any number below is moved by a step in either direction.
"""

from collections.abc import Callable
from typing import NamedTuple

from kg_verify.model import OTHERS, MatchReason
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references.fields import places
from kg_verify.verify.references.resemblance import Resemblance

# Content words. Few titles of five are given to two works, and no title of eight has a near twin by chance.
DISTINCTIVE_WORDS = 5
LONG_TITLE_WORDS = 8

# Shares of content words that two titles have in common. With one word of five changed, it is 0.8.
NEARLY_THE_TITLE = 0.85
MOST_OF_TITLE = 0.7
HALF_OF_TITLE = 0.5
# Where all else agrees, this much of the title must be left for one author, half of it for two, and so on.
TITLE_PER_TEAM = 0.7

# Shares of names that two lists have in common. With one of three people right, it is 0.33.
HALF_OF_TEAM = 0.5
SOME_OF_TEAM = 0.3
# More people than this add no certainty, and those before "et al." count as no more than a pair.
LARGE_TEAM = 4

# Years between the citation and the work: a slip, a preprint and its publication, and the most that is still one work.
CLOSE_YEARS = 1
VERSION_YEARS = 2
SAME_WORK_YEARS = 3

_PAPERS = {"article", "paper"}


class MatchRule(NamedTuple):
    applies: Callable[[Resemblance], bool]
    name: str
    same_work: bool
    reason: str


def _within(years: int, e: Resemblance) -> bool:
    return (e.years_apart or 0) <= years


def _shared(e: Resemblance) -> float:
    return e.team.overlap or 0


def _distinctive(e: Resemblance) -> bool:
    return e.title.words >= DISTINCTIVE_WORDS


def _whole_title(e: Resemblance) -> bool:
    return e.title.likeness in (Likeness.SAME, Likeness.MISSPELT)


def _same_outlet(e: Resemblance) -> bool:
    return e.venue is VenueRelation.SAME and not e.case.preprint and _within(CLOSE_YEARS, e)


def _elsewhere(e: Resemblance) -> bool:
    return e.venue is VenueRelation.DIFFERENT and not e.case.preprint


# Cited without a title, or known only from a notice.


def _no_title(e: Resemblance) -> bool:
    return e.title.likeness is None


def _identifier(e: Resemblance) -> bool:
    if _no_title(e):
        return e.identified and e.team.overlap != 0
    return e.identified and (e.title.overlap >= HALF_OF_TITLE or _shared(e) >= HALF_OF_TEAM)


def _place(e: Resemblance) -> bool:
    return _no_title(e) and e.placed and bool(e.team.overlap) and e.venue is not VenueRelation.DIFFERENT


# Another kind of work.


def _book_or_thesis(e: Resemblance) -> bool:
    return e.case.monograph and e.types <= _PAPERS and e.venue is not VenueRelation.SAME


def _differs_from_a_paper(e: Resemblance) -> bool:
    agrees = e.title.likeness in (Likeness.SAME, Likeness.SHORTENED) and e.team.same and not e.years_apart
    if e.team.overlap is None:
        agrees = e.title.likeness is Likeness.SAME and not e.years_apart
    return e.types <= {*_PAPERS, "preprint"} and not agrees


def _web_page(e: Resemblance) -> bool:
    return e.web_page and e.venue is not VenueRelation.SAME and _differs_from_a_paper(e)


def _report(e: Resemblance) -> bool:
    return places.cites_report(e.case.cited) and e.venue is not VenueRelation.SAME and _differs_from_a_paper(e)


# The same title, but for a subtitle or a letter.


def _title_alone(e: Resemblance) -> bool:
    if not e.title.likeness or e.team.overlap is not None:
        return False
    same_year = e.years_apart == 0 and e.venue is not VenueRelation.DIFFERENT
    return _same_outlet(e) or (_whole_title(e) and (_distinctive(e) or same_year))


def _follow_up(e: Resemblance) -> bool:
    if e.title.likeness is Likeness.SHORTENED and e.identified_apart:
        return True
    nearly = e.title.likeness in (Likeness.SHORTENED, Likeness.MISSPELT)
    return nearly and not e.team.same and (e.identified_apart or not _within(CLOSE_YEARS, e))


def _reprint(e: Resemblance) -> bool:
    if not (e.title.likeness and e.team.nested and e.types <= _PAPERS):
        return False
    return (_elsewhere(e) and not e.case.coverage) or (not e.case.venue and not _within(VERSION_YEARS, e))


def _title_and_authors(e: Resemblance) -> bool:
    return bool(e.title.likeness) and _shared(e) >= SOME_OF_TEAM


def _title_and_one_author(e: Resemblance) -> bool:
    if not (e.title.likeness and e.team.recognised):
        return False
    return _distinctive(e) or (e.title.likeness is Likeness.SAME and _within(CLOSE_YEARS, e))


def _title_and_venue(e: Resemblance) -> bool:
    return _whole_title(e) and _same_outlet(e)


def _distinctive_title(e: Resemblance) -> bool:
    if not (_whole_title(e) and _distinctive(e)) or e.case.monograph or e.case.cited.type == "report":
        return False
    return _within(SAME_WORK_YEARS, e) or e.venue is VenueRelation.SAME or bool(e.case.coverage)


def _title_in_text(e: Resemblance) -> bool:
    return e.case.cited.type is None and e.title.likeness is Likeness.SAME and bool(e.case.coverage)


def _common_title(e: Resemblance) -> bool:
    return bool(e.title.likeness)


# Another title. The same people write many papers on one subject, so all else has to point to this work.


def _own_identifier(e: Resemblance) -> bool:
    return e.identified_apart


def _own_pages(e: Resemblance) -> bool:
    return e.paged_apart and not e.case.listed


def _other_number(e: Resemblance) -> bool:
    next_part = e.title.overlap >= NEARLY_THE_TITLE and not e.case.listed
    return e.title.numbered_apart and (bool(e.years_apart) or next_part)


def _near_title_and_venue(e: Resemblance) -> bool:
    return e.title.overlap >= NEARLY_THE_TITLE and _distinctive(e) and _same_outlet(e)


def _no_authors(e: Resemblance) -> bool:
    return not e.case.cited.authors


def _sibling(e: Resemblance) -> bool:
    return _elsewhere(e) and not e.case.listed


def _borrowed_title(e: Resemblance) -> bool:
    """All the words of a long title, in whatever form, under other people's names."""
    return e.title.overlap == 1 and _long_near_title(e) and _shared(e) < SOME_OF_TEAM


def _other_preprint(e: Resemblance) -> bool:
    signs = e.team.same + e.title.same_name + (e.title.overlap >= NEARLY_THE_TITLE)
    return e.case.preprint and "preprint" not in e.types and signs < 2 and not _borrowed_title(e)


def _same_name(e: Resemblance) -> bool:
    alike = e.title.overlap >= MOST_OF_TITLE or _shared(e) >= HALF_OF_TEAM
    return e.title.same_name and alike and _within(VERSION_YEARS, e)


def _title_within_title(e: Resemblance) -> bool:
    if not e.title.contained or not _within(0 if _elsewhere(e) else CLOSE_YEARS, e):
        return False
    if e.team.overlap is None:
        return e.years_apart == 0 or e.title.overlap >= MOST_OF_TITLE
    return e.team.overlap >= HALF_OF_TEAM


def _long_near_title(e: Resemblance) -> bool:
    return e.title.overlap >= NEARLY_THE_TITLE and e.title.words >= LONG_TITLE_WORDS and not e.case.cited.doi


def _all_else_agrees(e: Resemblance) -> bool:
    if not e.team.same or e.years_apart != 0 or (e.case.venue and e.venue is not VenueRelation.SAME):
        return False
    team = min(e.team.recognised, 2 if OTHERS in e.case.cited.authors else LARGE_TEAM)
    return e.title.overlap * team >= TITLE_PER_TEAM


def _near_title_and_authors(e: Resemblance) -> bool:
    unplaced = e.years_apart is None and not e.case.venue
    differences = _elsewhere(e) + unplaced + (e.years_apart != 0) + (not e.team.same)
    needed = MOST_OF_TITLE if differences <= 1 else NEARLY_THE_TITLE
    return _shared(e) >= SOME_OF_TEAM and e.title.overlap >= needed and _within(SAME_WORK_YEARS, e)


SAME, ANOTHER = True, False
RULES = [
    MatchRule(_identifier, "identifier", SAME, "A cited identifier is the work's, and the title or the authors fit."),
    MatchRule(_place, "place", SAME, "The volume, the first page and an author are the work's."),
    MatchRule(_no_title, "no-title", ANOTHER, "There is no title to compare, and nothing else identifies the work."),
    MatchRule(_book_or_thesis, "book-or-thesis", ANOTHER, "A book or a thesis is cited, and this is a paper."),
    MatchRule(_web_page, "web-page", ANOTHER, "A web page is cited, and this is a paper that differs from it."),
    MatchRule(_report, "report", ANOTHER, "A report is cited, and this is a paper that differs from it."),
    MatchRule(_title_alone, "title-alone", SAME, "There are no people to compare, and the title is enough."),
    MatchRule(_follow_up, "follow-up", ANOTHER, "The title is not quite the same, nor the id, or the team and year."),
    MatchRule(_reprint, "reprint", ANOTHER, "Part of the team used this title elsewhere, as for a talk or a patent."),
    MatchRule(_title_and_authors, "title-and-authors", SAME, "The title and several of the authors agree."),
    MatchRule(_title_and_one_author, "title-and-one-author", SAME, "The title agrees, and so does an author."),
    MatchRule(_title_and_venue, "title-and-venue", SAME, "The title and the venue agree, whoever is named."),
    MatchRule(_distinctive_title, "distinctive-title", SAME, "Two works would hardly have this title."),
    MatchRule(_title_in_text, "title-in-text", SAME, "The text has this title, and its venue lists no such work."),
    MatchRule(_common_title, "common-title", ANOTHER, "Other people's works may have this title too."),
    MatchRule(_own_identifier, "own-identifier", ANOTHER, "The title differs, and so does the identifier."),
    MatchRule(_own_pages, "own-pages", ANOTHER, "The title differs, and so do the pages."),
    MatchRule(_other_number, "other-number", ANOTHER, "The title has another number, as in a series."),
    MatchRule(_near_title_and_venue, "near-title-and-venue", SAME, "Nearly this title is in the cited venue."),
    MatchRule(_no_authors, "no-authors", ANOTHER, "The title differs, and there are no authors to go by."),
    MatchRule(_sibling, "sibling", ANOTHER, "The title and the venue differ, and no source lists that venue in full."),
    MatchRule(_other_preprint, "other-preprint", ANOTHER, "A preprint is cited, and this paper has another title."),
    MatchRule(_same_name, "same-name", SAME, "The titles begin with the same name, and the rest or the team fits."),
    MatchRule(_title_within_title, "title-within-title", SAME, "One title is part of the other."),
    MatchRule(_long_near_title, "long-near-title", SAME, "Two works would hardly have long titles so alike."),
    MatchRule(_all_else_agrees, "all-else-agrees", SAME, "The title is reworded, but the team and the year agree."),
    MatchRule(_near_title_and_authors, "near-title-and-authors", SAME, "Most of the title and some authors agree."),
    MatchRule(lambda _: True, "other-title", ANOTHER, "The title differs, and too little else agrees."),
]


def decide(resemblance: Resemblance) -> MatchReason:
    rule = next(rule for rule in RULES if rule.applies(resemblance))
    return MatchReason(rule.name, rule.same_work, rule.reason)
