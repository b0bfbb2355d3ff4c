"""Finds where and when a work appeared: its venue, year, volume and pages."""

import re

from kg_verify.normalise import venues
from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers.informal import name_lists
from kg_verify.readers.informal.masked_text import HIDDEN, MaskedText

_WORD = r"(?:[A-Z][\w&/+]*+(?:-[A-Za-z]\w*+)*+|\d{1,3}(?:st|nd|rd|th)|(?:ar|bioR|medR)[Xx]iv|eLife|npj)"
# A run of capitalised words, which may name a venue.
_NAME = re.compile(
    rf"""
    (?<![\w-])
    (?: (?: (?:Published|Presented|Appeared|Accepted)[ ](?:in|at|to) | In:?|At|From|Their|His|Her|An? )
        [ ] (?:the[ ])?
    )?+
    (?P<name>
        (?:Proc\.[ ](?:of[ ])?(?:the[ ])?)? {_WORD}
        (?: [ ]
            (?: (?: of|on|the|and|for|in|&|@
                  | {YEAR}(?=[ ](?:Conf|IEEE|ACM|Annual|Int|Joint|Work|Find|Data))  # "of the 2019 Conference"
                ) [ ]
            ){{0,3}}
            {_WORD}
        ){{0,20}}+
        (?:[ ](?:preprint|workshop|findings))?
    )
    """,
    re.VERBOSE,
)
# "Nat. Commun.", before a number or the end of its italics.
_ABBREVIATED = re.compile(r"(?<![\w.-])(?:(?:IEEE|ACM) )?(?:[A-Z][a-z]{0,7}\. ){1,7}[A-Z]\w+\.?(?=[*,]* \(?\d|\*)")
_SAYS_VENUE = re.compile(r"\b(?:Journal|Proceedings|Proc|Conference|Transactions|Symposium|Workshop|Letters|Press)\b")
_TRACK = re.compile(r",? \(?(?:Findings|[Ww]orkshops?|Datasets (?:and|&) Benchmarks|(?:System )?Demo\w*)\b\)?")
# The year in "ICSE2021", and that in "ICSE 2021" or "ICSE '21".
_GLUED_YEAR = re.compile(rf"(?<=[A-Za-z]{{2}}){YEAR}\Z")
_YEAR_AFTER = re.compile(rf"\**(?:[ -]| ?['’](?=\d\d\b))((?<=['’])\d\d|{YEAR})\b")
_LEADS_IN = re.compile(rf"(?:\b(?:[Ii]n|at|to|from|an?|the|their|his|her|{YEAR})|['’]s) \Z")
_GOES_ON = re.compile(r" (?:\d|by|and|as|paper|proceedings|conference|in \d)")
_YEAR = re.compile(
    rf"""
    (?<![\w./–-]) (?<!\bp\.[ ]) (?<!\bpp\.[ ])
    (?: (?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?[ ] (?:\d\d?,[ ])? )?  # "March 3, "
    (?P<value>{YEAR}) [a-z]? (?![\w–-]|\.\d)
    """,
    re.VERBOSE,
)
_VOLUME = re.compile(
    rf"""
    (?: \b[Vv]ol(?:\.|ume)[ ]?                                # "vol. 12"
      | (?<=[\0;]) [*,.]{{0,4}} [ ]? \**                      # A number after the venue or the year
      | (?<=[\w*,]) [ ] (?=\d+\(\d)                           # " 12(3)"
    )
    (?!{YEAR}) (?P<value>\d{{1,4}}) \**
    (?: [ ]?\( (?!{YEAR}\)) [\d–-]{{1,5}} \) | ,?[ ]no\.[ ]?\d+ )?  # The issue
    (?= [,:.)] | \Z | [ ][(|] )
    """,
    re.VERBOSE,
)
_PAGES = re.compile(
    r"""
    (?: \b(?:pp?\.|pages?) | (?<=[)\0][,:]) ) [ ]?           # "pp.", or a comma after the volume
    (?P<value> [A-Za-z]?\d++ (?:[ ]?[-–]+[ ]?\d+ | (?<!\d{4})\b) ) (?![\w%])
    """,
    re.VERBOSE,
)


def _names_venue(name: str) -> bool:
    return bool(venues.identify(name).ids or _SAYS_VENUE.search(name))


def holds_venue(text: str) -> bool:
    """Whether a text is a venue's name, or ends with one and a year."""
    if whole := _NAME.fullmatch(re.sub(r",? \d+\Z| \(\w+\)\Z", "", text)):
        return _names_venue(whole["name"])
    return any(
        _YEAR_AFTER.fullmatch(text, found.end()) and _names_venue(found["name"]) for found in _NAME.finditer(text)
    )


def _is_abbreviated_venue(name: str) -> bool:
    # In "Renn. ICSE", only the last word is the venue.
    last_alone = venues.identify(name.split()[-1]).ids and not name.startswith("Proc")
    return bool(venues.identify(name).ids) and not last_alone and not name_lists.is_list(name)


def _stands_alone(text: MaskedText, found: re.Match[str]) -> bool:
    """Whether a name without a year beside it is used as a venue's, and not as a topic's or a person's."""
    (start, end), name = found.span(), found["name"]
    opened = text.opens(start) or text.follows(_LEADS_IN, start) or found.start("name") > start
    closed = text.closes(end) or _GOES_ON.match(text.free, end)
    if not (opened and closed) or re.match(r"\**:", text.free[end : end + 3]):
        return False
    # "Chi" is a person, and "CHI" a meeting.
    return not (name.istitle() and " " not in name and venues.identify(name).kind == "Conference")


def _take_venue(text: MaskedText, found: re.Match[str]) -> None:
    (start, end), name = found.span(), found["name"]
    if glued := _GLUED_YEAR.search(name):
        name, end = name[: glued.start()], end - len(glued[0])
        year, year_end = glued[0], found.end()
    elif after := _YEAR_AFTER.match(text.free, end):
        year, year_end = after[1], after.end()
    else:
        year, year_end = "", end
    if HIDDEN in text.free[start:end] or not (year or _stands_alone(text, found)) or not _names_venue(name):
        return
    track = _TRACK.match(text.free, year_end)
    text.take(start, end, "venue", name + track[0] if track else name)
    century = "" if len(year) != 2 else "19" if year > "50" else "20"
    text.take(year_end - len(year), year_end, "year", century + year)
    if track:
        text.hide(*track.span())


def _is_date(text: MaskedText, start: int, end: int) -> bool:
    """Whether a year is no word of a title, as that in "The 2019 Floods" is."""
    following = text.free[end : end + 2]
    if following[:1] in ")|.,;":
        return True
    return (text.opens(start) or text.follows(_LEADS_IN, start)) and (text.closes(end) or following[1:].islower())


def find(text: MaskedText) -> None:
    for found in _ABBREVIATED.finditer(text.free):
        if _is_abbreviated_venue(found[0]):
            text.take(*found.span(), "venue")
    for found in _NAME.finditer(text.free):
        _take_venue(text, found)
    for found in _YEAR.finditer(text.free):
        if _is_date(text, *found.span()):
            text.take(*found.span(), "year", found["value"])
    for found in _VOLUME.finditer(text.free):
        text.take(*found.span(), "volume", found["value"])
    for found in _PAGES.finditer(text.free):
        text.take(*found.span(), "pages", found["value"])
