"""German styles: "Name, Vorname (2004): Titel. In: Zeitschrift 12, S. 33–58", with the year there or at the end."""

import re

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers.citations import bylines
from kg_verify.readers.citations.bylines import CAPITAL

_EDITED = r"\((?:Hrsg|Hrg|Hgg?|[Ee]ds?)\.?\)"
_YEAR_FIRST = re.compile(
    rf"(?P<names>[^\d:]{{3,400}}?)[ .,]*[(\[]?(?P<year>{YEAR})[a-z]?(?:[ /\[]+{YEAR}\]?)?[)\]]?[:.] "
)
_YEAR_LAST = re.compile(r"(?P<names>[^\d:]{3,400}): ")
_IN = re.compile(r"(?:[.,;]|(?<=[?!“”\"«»]))\s?[Ii]n: ?| [Ii]n: ")
_EDITORS = re.compile(rf".{{0,300}}?{_EDITED}(?: \({YEAR}\))?[:,.]? ")
_PLACE_WORD = rf"{CAPITAL}(?:\w{{0,3}}\.|[\w-]*)"
_PLACE = rf"{_PLACE_WORD}(?:(?:[ /]|[ ]?[–;][ ]?)(?:{_PLACE_WORD}|am|an[ ]der|im|und|[aiu]\.(?:[ ]?\w\.)?)){{0,4}}"
# What follows a book's title.
_IMPRINT = re.compile(
    rf"""
    (?: [.,] | (?<=[?!]) ) [ ]
    (?: \d+\.,?[ ]? [\w .,]{{0,50}}? Aufl                            # "2., erw. Aufl."
      | (?:[Hh]rsg|[Hh]g)\.[ ] | (?:Bd\.|Band)[ ]\d | Diss(?:\.|ertation)
      | (?:(?<=\.[ ])\w+,[ ](?:\w+,[ ])?)? {_PLACE}                   # "Berlin, Heidelberg"
        (?: [ ]?:[ ][^.:]{{2,80}}(?:\.[^.:]{{0,20}})? | [ ]\([^()]{{2,40}}\) )?
        (?: ,?[ ][²³⁴\d]?{YEAR} )?                                   # "Berlin: Verlag 2004"
        (?= \.?[ ]?\Z | [.,;][ ](?:S\.|Sp\.|\(|Online|ISBN|\d) | [ ]\( )
    )
    """,
    re.VERBOSE,
)
_BRACKETED_IMPRINT = re.compile(rf" \((?:\d\. Aufl\.,? )?({CAPITAL}[^()\d]{{2,60}} {YEAR})\)?")
_JOURNAL_END = re.compile(r"[ ,.(]+(?:(?:Jg|Jahrgang|Bd|Band|Vol|H|Heft|Nr|S|N\.[ ]?F|vom)\b\.?[ ]?)?\d")
_VOLUME = re.compile(
    r"""
      \b(?:Jg|Jahrgang|Bd|Band|Vol)\.?[ ]?(\d{1,3})\b           # "Jg. 12"
    | \b(\d{1,3})\.[ ]?(?:Jg|Jahrgang)                          # "12. Jg."
    | \A[ ,.]+ (?:\(\d{4}\),?[ ])? (\d{1,3}) (?=[ ]?[,(]|\.[ ]|[ ]?\Z)  # "12, S. 33", but not the issue in "3/2004"
    """,
    re.VERBOSE,
)
_PAGES = re.compile(r"\b(?:Sp?|pp?)\.[ ]?(\d+(?:[ ]?[–—−-]+[ ]?\d+)?)|[.,:][ ](\d+[ ]?[–-][ ]?\d+)")
_SEEN = re.compile(
    r"""
    [ (\[]{0,3} \b(?: (?:zuletzt|letzter)[ ](?:geprüft|abgerufen|aufgerufen|Zugriff|Abruf) | abgerufen | Stand:
               | (?:Abruf|Zugriff)(?:[ ]am|:) | (?:online|verfügbar|abrufbar)[ ](?:verfügbar|unter) ) .*
    """,
    re.I | re.VERBOSE,
)
# The numbers of an article, or the book of a chapter, in a citation that lacks the "In:".
_ARTICLE = re.compile(rf"\d ?\({YEAR}\)|\d\)?[:,] ?\d+ ?[–-] ?\d|\b(?:pp\.|pages|[Vv]ol\.|Jg\.)|[.,”\"] [Ii]n ")
_QUOTED = re.compile(r'[„»"“‚](.*)[“«"”‘]')


def _book(text: str) -> tuple[str, str] | None:
    """A book's title, and its imprint."""
    found = _IMPRINT.search(text)
    return (text[: found.start()], text[found.start() :]) if found else None


def _host(text: str) -> tuple[str, str | None, str]:
    """The name of what follows "In:", its volume, and the rest."""
    if editors := _EDITORS.match(text):
        text = _BRACKETED_IMPRINT.sub(r". \1", text[editors.end() :])
        name, rest = _book(text) or (_PAGES.split(text)[0], text)
        return name, None, f"{editors[0]} {rest}"
    text = _BRACKETED_IMPRINT.sub(r". \1", text)
    numbers = _JOURNAL_END.search(text)
    at = numbers.start() if numbers else len(text)
    volume = _VOLUME.search(text[at:])
    if not volume and (book := _book(text)) and re.search(rf":|\w {YEAR}|Aufl|g\. v", book[1]):
        return book[0], None, book[1]
    return text[:at], volume[volume.lastindex or 0] if volume else None, text[at:]


def after_authors(cited: Reference, people: str, text: str, year: int | None = None) -> Reference | None:
    """The reference, given its authors and the text from its title on."""
    venue, volume = "", None
    text, online = _SEEN.subn("", text)
    if within := _IN.search(text):
        title = text[: within.start()]
        venue, volume, rest = _host(text[within.end() :])
    elif (book := _book(text)) and not _ARTICLE.search(text):
        title, rest = book
    elif online and year and not _ARTICLE.search(text):
        title, rest = text, ""
    else:
        return None
    pages = _PAGES.search(rest) if venue else None
    quoted = _QUOTED.fullmatch(title)
    return replace(
        cited,
        title=(quoted[1] if quoted else title).strip(" .,") or None,
        authors=author_text.split(re.sub(rf"\b({CAPITAL})\Z", r"\1.", people)),
        year=year or identifiers.year(re.sub(rf"\b\d(?={YEAR})", "", _PAGES.sub("", rest))),
        venue=venue.strip(" .,") or None,
        volume=volume,
        pages=identifiers.pages(pages[1] or pages[2]) if pages else None,
    )


def read(cited: Reference, text: str) -> Reference | None:
    """The reference with the fields of `text`, if that is in one of these styles."""
    names = bylines.at(text)
    for opening in (_YEAR_FIRST, _YEAR_LAST):
        start = opening.match(text)
        # Before the colon there are only names, and not a title as well.
        if not start or re.search(r"(?<!Hrsg)(?<=\w{3})\. \w|\b[Ii]n\Z|[„“\"]", start["names"]):
            continue
        if opening is _YEAR_FIRST and "(" in start[0]:
            return after_authors(cited, start["names"], text[start.end() :], int(start["year"]))
        if names and not re.sub(_EDITED, "", start["names"][names.end :]).strip(" .,"):
            year = start.groupdict().get("year")
            return after_authors(cited, start["names"], text[start.end() :], int(year) if year else None)
    for end in names.before_title(text) if names else ():
        if text[end : end + 2] == ", " and re.search(r", S\. ?\d|Aufl\.|\(H\w*g\.\)", text[end:]):
            return after_authors(cited, text[:end], text[end + 2 :])
    return None
