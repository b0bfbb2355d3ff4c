"""The checks of the year, and of a year in the venue's name."""

import re
from datetime import date
from functools import partial

from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields import locators
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# When a preprint may be dated, in years from its publication.
_PREPRINT_YEARS = range(-4, 2)
# arXiv opened in this year.
_FIRST_PREPRINT = 1991
# How many years an article may be online before its issue, and proceedings may be printed after their meeting.
_ONLINE_FIRST, _PRINTED_LATE = 3, 2
_YEAR_IN_NAME = re.compile(
    r"""
      \b(?:vol(?:ume)?|no|pp?|pages?|LN[A-Z]{2,3}|Notes[ ]in[a-z ]{1,40}) [.,]?[ ]? \d+  # No year: "LNCS 2034"
    | (?<![\d.:/]) (?<!\d[-–]) (?P<long>(?:19|20)\d\d) (?![-–.]?\d)                      # "CVPR 2021"
    | (?: (?<=[a-z ])['’‘][ ]? | (?-i:(?<=[A-Z]{4})) ) (?P<short>\d\d)\b                 # "SIGIR '98", "CVPR18"
    """,
    re.I | re.VERBOSE,
)
# PMLR ends a paper's name with the year of its volume: "v100/yu20a.html".
_PMLR_PAGE = re.compile(r"proceedings\.mlr\.press/v\d+/[^\d/]+(\d\d)[a-z]{0,2}[./]")
_SERIES = re.compile(r"\b(?:PMLR|LNCS|Springer|Lecture Notes in|Machine Learning Research|mlr\.press)\b")
# Springer's DOIs for the papers in a book.
_BOOK_DOI = re.compile(r"10\.1007/(?:978-|\d-\d)")


def _years_in(name: str) -> set[int]:
    latest = date.today().year + 2
    found = set()
    for match in _YEAR_IN_NAME.finditer(name):
        if match["long"]:
            found.add(int(match["long"]))
        elif match["short"]:
            year = 2000 + int(match["short"])
            found.add(year if year <= latest else year - 100)
    return found


def _redated(name: str, year: int) -> str:
    def corrected(match: re.Match[str]) -> str:
        written = match["long"] or match["short"]
        return match[0].replace(written, str(year)[-len(written) :]) if written else match[0]

    return _YEAR_IN_NAME.sub(corrected, name)


def _meeting_years(version: Version) -> set[int]:
    """The years in the sources' names of the venue."""
    names = (name for vote in version.credible("venue") for name in (vote.value.name, *vote.value.aliases))
    return set().union(*map(_years_in, names))


def _pmlr_years(version: Version) -> set[int]:
    pages = (_PMLR_PAGE.search(witness.record.url) for witness in version.witnesses)
    return {2000 + int(page[1]) for page in pages if page}


def is_misdated(name: str, version: Version) -> bool:
    """Whether a venue's name has years, and none is the version's. A volume or a page may look like one."""
    named, known = _years_in(name), {vote.value for vote in version.credible("year")}
    if not named or not known or named & known:
        return False
    numbers = re.findall(r"\d+", f"{version.value('volume')} {version.value('pages')}")
    return not named & (_meeting_years(version) | _pmlr_years(version)) and set(map(str, named)).isdisjoint(numbers)


def _of_preprint(pair: Pairing, cited: int, known: int) -> FieldFindings:
    version = pair.version
    # What is submitted in late December gets an id of January.
    if cited == known - 1 and (version.value("arxiv") or "")[2:5] == "01.":
        return []
    # A preprint is often revised when it is published, or posted only years after.
    if cited in pair.elsewhere("year"):
        return [] if cited > known else pair.say("year", "other-version", "The year is that of the publication.")
    if cited > known and all(witness.record.revisions is None for witness in version.witnesses):
        message = "The preprint first appeared earlier, and its later versions are undated here. See them."
        return pair.say("year", "unconfirmed", message)
    return pair.say("year", "year-differs", "The year is not the preprint's.")


def _of_absent_preprint(pair: Pairing, cited: int, known: int) -> FieldFindings:
    """The citation names a preprint, and the graph has only the publication."""
    first = identifiers.arxiv_year(pair.cited.arxiv) if pair.cited.arxiv else None
    if cited - known in _PREPRINT_YEARS or cited == first:
        return None
    if first and cited < first:
        return pair.say("year", "year-differs", "The year is neither the publication's nor that of the arXiv id.")
    return pair.say("year", "unconfirmed", "Only the publication is known, of another year. Load arXiv's dump.")


def _of_article(pair: Pairing, cited: int, known: int) -> FieldFindings:
    """Excuses a year that the journal may also give the article. Most sources keep only one of its dates."""
    version, say = pair.version, partial(pair.say, "year")
    if 0 < known - cited <= _ONLINE_FIRST and re.search(rf"[./-]{cited}[./-]", version.value("doi") or ""):
        return say("other-version", "The year is the one in the DOI, when the article was first online.")
    if len(version.pools("year")) > 1 or pair.cited.volume == str(known):
        return None
    if cited == known - 1:
        return say("unconfirmed", "The issue is a year later, but the article may have been online first. See it.")
    if cited == known + 1 and pair.cited.volume and not version.value("volume"):
        return say("unconfirmed", "The source dates the article a year earlier, and does not know its issue. See it.")
    if cited == known + 1 and not version.value("doi") and pair.cited.volume and locators.volume(pair) == []:
        return say("unconfirmed", "The source dates the volume a year earlier, but it may span two. See the article.")
    return None


def _is_in_series(pair: Pairing) -> bool:
    """Whether the proceedings are a volume of a series, which may appear long after the meeting."""
    version, cited = pair.version, pair.cited
    if doi := version.value("doi"):
        return bool(_BOOK_DOI.match(doi))
    return bool(version.value("volume") or _SERIES.search(" ".join([cited.raw, *cited.other_fields.values()])))


def _of_meeting(pair: Pairing, cited: int, known: int) -> FieldFindings:
    """Excuses a year that the proceedings bear beside the meeting's."""
    version, venue, say = pair.version, pair.case.venue, partial(pair.say, "year")
    printed = _pmlr_years(version)
    if cited in printed or (abs(cited - known) <= _PRINTED_LATE and cited in _meeting_years(version)):
        return say("other-version", "The meeting and its proceedings are of different years, and this is one of them.")
    shifts = [venues.seeds().year_shift(name) for name in venue.ids] if venue else []
    late = not printed and (1 in shifts or _is_in_series(pair))
    named = _years_in(f"{pair.cited.venue} {pair.cited.other_fields.get('series', '')}")
    if late and 0 < cited - known <= _PRINTED_LATE and known in named:
        return say("other-version", "The venue's name has the meeting's year, and the proceedings may be later.")
    # A meeting late in the year may be printed in the next, whoever publishes it.
    if printed or not (cited - known in shifts or ((late or known in named) and cited == known + 1)):
        return None
    placed = (pair.cited.volume and locators.volume(pair) == []) or (pair.cited.pages and locators.pages(pair) == [])
    code = "other-version" if placed and cited - known in shifts else "unconfirmed"
    return say(code, "The meeting was in another year, but its papers may also bear the cited one. Cite the meeting's.")


def _unread(pair: Pairing, written: str) -> FieldFindings:
    """Words such as "in press" state no year. Digits do, and must be the work's: "'16", or "20160627"."""
    digits = re.sub(r"\D", "", written)
    if not digits:
        return None
    for known in (str(vote.value) for vote in pair.version.credible("year")):
        if digits == known[2:] or (len(digits) in (6, 8) and digits.startswith(known)):
            return []
    [found] = pair.say("year", "unconfirmed", "The year cannot be read. Write it with four digits.")
    found.cited = written
    return [found]


def year(pair: Pairing) -> FieldFindings:
    case, version, say = pair.case, pair.version, partial(pair.say, "year")
    cited, known = pair.cited.year, version.value("year")
    if not cited:
        return _unread(pair, pair.cited.unread_year or "")
    if (found := pair.agrees("year", lambda other: other == cited)) is not None:
        return found
    if pair.stand_in:
        return _of_absent_preprint(pair, cited, known) if case.preprint else None
    if version.preprint:
        return _of_preprint(pair, cited, known)
    if version.witnesses[0].record.type == "book":
        return say("other-version", "The graph holds another edition of the book.")
    if not case.venue and not pair.cited.doi:
        if abs(known - cited) == 1:
            return say("unconfirmed", "The publication is a year off. Add the venue, or the id of the preprint.")
        if min(cited, known) >= _FIRST_PREPRINT and not any(other.preprint for other in pair.versions):
            return say("unconfirmed", "The year may be a preprint's. Add the venue, or the id of the preprint.")
    excused = None
    if pair.relation is VenueRelation.SAME or case.identifies(version):
        excused = (_of_article if locators.in_journal(pair) else _of_meeting)(pair, cited, known)
    return excused or say("year-differs", "The year is not the work's.")


def in_venue(pair: Pairing) -> FieldFindings:
    """The check of a year in the name of a venue that is otherwise the work's."""
    name, version, say = pair.cited.venue or "", pair.version, partial(pair.say, "venue")
    if pair.relation is not VenueRelation.SAME or version.preprint or not is_misdated(name, version):
        return None
    named, known = _years_in(name), version.value("year")
    message = f"The venue's name has another year than the work's, which is {known}."
    misdated = [finding("venue", "venue-year", message, name, _redated(name, known), version.sources("year"))]
    if pair.cited.year in named:
        flagged = any(found.severity != "note" for found in year(pair) or ())
        return misdated if flagged else None
    # A source that does not date the meeting may give the year of its proceedings.
    near = min(abs(other - known) for other in named) == 1 and not _meeting_years(version)
    if near or locators.in_journal(pair):
        return say("unconfirmed", f"{message} See the work itself.")
    return misdated
