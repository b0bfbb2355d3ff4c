"""The checks of where in its venue a work is: volume, issue, pages and article number."""

import re
from collections.abc import Callable
from functools import partial

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.verify.references import cited_venue
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.pairing import FieldFindings, Pairing

_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
# "e1003457", "093", or the 12 of ACM's "12:1-12:25".
_ARTICLE_NUMBER = re.compile(r"([a-z]{0,4}\d{1,12})(?::\d+(?:-[\d:]+)?)?", re.I)
# A number with a letter or this many digits is an article's. A shorter one may be a page that is quoted.
_ARTICLE_DIGITS = 5
# Two printings of a paper differ in length by up to so many pages: a cover, or references that run over.
_LENGTH_SLACK = 2
# Open copies give a workshop paper so many pages, whatever its length: "996-997".
_PLACEHOLDER_LENGTH = 2
_TWICE = "Proceedings are often numbered in more than one way."


def _comparable(pair: Pairing) -> bool:
    elsewhere = pair.relation in (VenueRelation.DIFFERENT, VenueRelation.OTHER_TRACK)
    return not (pair.version.preprint or pair.case.preprint or elsewhere)


def in_journal(pair: Pairing) -> bool:
    known = pair.version.value("venue")
    meeting = known and venues.identify_venue(known).kind == "Conference"
    return not meeting and pair.version.witnesses[0].record.type == "article"


def _locator(
    pair: Pairing, field: str, same: Callable[[str], bool], differs: Callable[[], FieldFindings]
) -> FieldFindings:
    """Only in the cited venue is a difference worth a finding."""
    if not _comparable(pair):
        return None
    found = pair.agrees(field, same)
    if found is not None or pair.relation is not VenueRelation.SAME or not pair.version.credible(field):
        return found
    return differs()


def _numbers(text: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", text or "")]


def _yearly_volume(pair: Pairing) -> int | None:
    """The volume of a meeting that has one a year, which sources often leave out."""
    year = pair.version.value("year")
    ids = pair.case.venue.ids if pair.case.venue and pair.relation is VenueRelation.SAME else ()
    return venues.seeds().yearly_volume(ids, year) if year else None


def _cites_issue_as_volume(pair: Pairing) -> bool:
    """A journal whose volume is its year is cited by the issue: JHEP 2016(7) as "JHEP 07", or as "JHEP 1607"."""
    year, issue = pair.version.value("year"), _numbers(pair.version.value("issue"))
    if not issue or pair.version.value("volume") != str(year):
        return False
    return _numbers(pair.cited.volume)[:1] in ([issue[0]], [year % 100 * 100 + issue[0]])


def volume(pair: Pairing) -> FieldFindings:
    cited = identifiers.number(pair.cited.volume or "")
    if cited == str(_yearly_volume(pair)) or _cites_issue_as_volume(pair):
        return []

    def differs() -> FieldFindings:
        if not in_journal(pair):
            return pair.say("volume", "renumbered", f"The volume differs. {_TWICE}")
        # A word such as "PP" or "in press" is no volume, and some indexes give the year as one.
        if not cited.isdecimal() or cited == str(pair.version.value("year")):
            return None
        return pair.say("volume", "volume-differs", "The volume differs.")

    return _locator(pair, "volume", lambda known: identifiers.number(known) == cited, differs)


def issue(pair: Pairing) -> FieldFindings:
    cited = set(_numbers(pair.cited.issue))

    def differs() -> FieldFindings:
        # Months, supplements and parts have many spellings.
        plain = all(re.fullmatch(r"[\d\s/–-]+", text) for text in (pair.cited.issue or "", pair.version.value("issue")))
        # BibTeX has one field for an issue and an article number.
        if not (plain and in_journal(pair)) or cited == set(_numbers(pair.version.value("pages"))[:1]):
            return None
        # Indexes give issue 1 to the articles of a journal that has no issues.
        if {1} in (cited, set(_numbers(pair.version.value("issue")))):
            return pair.say("issue", "unconfirmed", "The issue differs, but the journal may have none. See the work.")
        return pair.say("issue", "issue-differs", "The issue differs.")

    def same(known: str) -> bool:
        # The double issue "2-3" is also cited as "2", or by exports as "23".
        return not cited.isdisjoint(_numbers(known) + _numbers(known.replace("-", "")))

    return _locator(pair, "issue", same, differs)


def _range(pages: str) -> range | None:
    """None for an article number or a count from page 1, which are two other ways to say where an article is."""
    found = _RANGE.fullmatch(pages)
    return range(int(found[1]), int(found[2]) + 1) if found and int(found[1]) > 1 else None


def _article_number(text: str) -> str | None:
    found = _ARTICLE_NUMBER.fullmatch(text)
    return re.sub(r"\A\D*0*", "", found[1]) if found else None


def _is_other_article(pair: Pairing, cited: str, known: str) -> bool:
    """Whether both are surely article numbers, of one form. A DOI often ends in the right one."""
    number = _article_number(cited)
    same_form = re.sub(r"\d", "0", cited) == re.sub(r"\d", "0", known)
    if not (number and _article_number(known) and same_form):
        return False
    sure = not cited[0].isdigit() or (cited.isdecimal() and len(cited) >= _ARTICLE_DIGITS)
    return sure and not (pair.version.value("doi") or "").endswith(number)


def _other_pages_in_proceedings(pair: Pairing, cited: range, known: range) -> FieldFindings:
    say = partial(pair.say, "pages")
    if len(cited) == len(known) or (len(cited) == _PLACEHOLDER_LENGTH and pair.case.venue and pair.case.venue.track):
        return say("renumbered", f"The pages differ. {_TWICE}")
    if abs(len(cited) - len(known)) <= _LENGTH_SLACK or min(len(cited), len(known)) <= _PLACEHOLDER_LENGTH:
        return say("unconfirmed", f"The pages differ, and so does their count. {_TWICE} See the work itself.")
    return say("pages-differ", "The pages differ, and so does their count.")


def _has_other_length(written: str, known: range) -> bool:
    """For pages that are counted from 1, or end where the work does, which alone would be excused."""
    span = cited_venue.page_span(written)
    excused = len(span) > 1 and (span.start == 1 or span.stop == known.stop)
    return excused and abs(len(span) - len(known)) > _LENGTH_SLACK


def _other_pages(pair: Pairing) -> FieldFindings:
    written, stated = pair.cited.pages or "", pair.version.value("pages")
    cited, known = _range(written), _range(stated)
    if in_journal(pair) and _is_other_article(pair, written, stated):
        return pair.say("pages", "pages-differ", "The article number differs.")
    if known and re.fullmatch(r"\d{3,5}", written) and int(written) not in range(known.start - 1, known.stop):
        return pair.say("pages", "unconfirmed", "The page is not among the work's. It may be an article number.")
    if known and in_journal(pair) and _has_other_length(written, known):
        return pair.say("pages", "unconfirmed", "The count of pages differs. See the work itself.")
    # Sources disagree on whether a cover page counts, so the same last page is enough.
    if cited is None or known is None or cited.stop == known.stop:
        return None
    if not in_journal(pair):
        return _other_pages_in_proceedings(pair, cited, known)
    # Some styles give the pages that are quoted.
    if pair.cited.type is None and cited.start in known and cited.stop - 1 in known:
        return None
    if len(cited) == len(known) and not pair.well_attested("pages"):
        return pair.say("pages", "unconfirmed", "As many pages have other numbers. The volume may be numbered twice.")
    return pair.say("pages", "pages-differ", "The pages differ.")


def _ends_elsewhere(pair: Pairing) -> bool:
    cited = _range(pair.cited.pages or "")
    known = [_range(vote.value) for vote in pair.version.credible("pages")]
    return bool(cited) and all(other and abs(len(other) - len(cited or ())) > _LENGTH_SLACK for other in known)


def pages(pair: Pairing) -> FieldFindings:
    def start(text: str) -> str:
        return _article_number(text) or identifiers.first_page(text)

    cited = start(pair.cited.pages or "")
    found = _locator(pair, "pages", lambda known: start(known) == cited, partial(_other_pages, pair))
    if found == [] and _ends_elsewhere(pair):
        return pair.say(
            "pages", "unconfirmed", "The first page is right, but the last one differs. See the work itself."
        )
    return found


def article_number(pair: Pairing) -> FieldFindings:
    """Sources keep an article number in the place of pages."""
    written, stated = pair.cited.article_number or "", pair.version.value("pages") or ""
    cited, known = _article_number(written), _article_number(stated)
    if not (cited and known and _comparable(pair)):
        return None
    if cited == known:
        return []
    if pair.relation is not VenueRelation.SAME or not (":" in stated or _is_other_article(pair, written, stated)):
        return None
    expected, sources = stated.partition(":")[0], pair.version.sources("pages")
    return [finding("article_number", "pages-differ", "The article number differs.", written, expected, sources)]
