"""GOST and the other ISBD styles: "Heading. Title / Authors // Journal. – 2018. – Vol. 41, № 3. – P. 211–229"."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from kg_verify.model import Reference, WorkType
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers.citations.bylines import CAPITAL

# Initials follow the family name, so the last of them is the last word before the title: "Holvane, M. K. ".
_NAME = rf"""
    (?:{PARTICLE}[ ])* {CAPITAL}[\w'’-]+ (?:[ ]{CAPITAL}[\w'’-]+)?? ,?[ ]?
    (?: (?:{CAPITAL}|Y[ua]|Дж|Вяч) (?:-\w)? \.[ ]?-? ){{1,3}}
"""
_HEADING = re.compile(
    rf"""
    {_NAME}
    (?: (?: [,;][ ]? (?:(?:and|&)[ ])? | (?:and|и|&)[ ] ) {_NAME} ){{0,100}}+
    (?: ,?[ ]? \[? (?:et[ ]al|и[ ]др|та[ ]ін) \.? \]? \.?[ ] )?
    """,
    re.VERBOSE,
)
_HOST = re.compile(r"(?<!:)(?<!:\s)\s?//\s?")
_STATEMENT = re.compile(rf"(?<!\d)\s?/\s|\s/\s?|(?<=[\w\]])/(?={CAPITAL}\.)")
# What says how the work is stored, or when it was seen.
_ASIDE = re.compile(
    r"""
      \s? \[ (?:Текст|Text|[ЭЕ]лектронн\w+[ ]ресурс|Electronic[ ]resource) \]
    | \.?[ ][–—-][ ] (?:Текст|Text) [ ]?:[ ] \w+
    | \( (?:дата|date|accessed) [^()]{0,60} \)?
    """,
    re.I | re.VERBOSE,
)
_PLACE = rf"(?:{CAPITAL}[\w-]{{0,20}}\.?(?:[ ;/-]{{1,3}}(?:{CAPITAL}|н/)[\w-]{{0,20}}\.?)?)"
# Where the title and the names end, and the facts of publication begin.
_IMPRINT = re.compile(
    rf"""
      (?<=[.?!\]]) [ ]?[–—-] (?=[ ]|\d|{CAPITAL}\w{{0,2}}\.)                # ". – "
    | [ ][–—-][ ] (?={YEAR}\b | {_PLACE}[ ]?[:,][^.]{{0,60}}{YEAR})
    | (?<=[.?!])[ ] {_PLACE} (?:[ ]?:[^:]{{1,80}}?)? ,[ ]?{YEAR}\b          # ". М.: Наука, 1990"
    | [.,][ ] {YEAR} (?=[.,;]|\Z)                                           # ". 2018."
    | [.,][ ] (?: \d+-\w+[ ]изд | (?:[ТСP]|Vol|No|Вып)\.?[ ]?\d )           # ". 2-е изд.", ", Vol. 4"
    """,
    re.VERBOSE,
)
# What a title's colon may introduce in place of a subtitle: "a textbook", "a thesis".
_GENRE = re.compile(r"[ ]?[:.][ ]?(?:учеб|навч|монограф|пособие|практикум|(?P<thesis>дис+(?:ерт\w+)?\b|автореф))", re.I)
_ROLE = re.compile(r"\[?(?:под|ред|отв|сост|пер|науч|гл|за|ed|edited|comp|trans)\b", re.I)
_PUBLISHED = re.compile(rf"(?:[.,–—-][ ]?|\A[ ]?)({YEAR})(?=[.,;]|[ ][–—г-]|[ ]?\Z)")
_VOLUME = re.compile(r"\b(?:[ТT]|Том|Vol|V|Bd)\.?[ ]?(\d+)", re.I)
_ISSUE = re.compile(r"\b(?:No|N|Вып|Вип|Iss)\.?[ ]?\d")
_PAGES = re.compile(r"\b(?:[СCPРS]|[Pp]p|Сс|Стр|[сp])\.[ ]?([A-Za-z]?\d+(?:[ ]?[–—−-]+[ ]?[A-Za-z]?\d+)?)")
_SHORTEST_TITLE = 3


class _Areas(NamedTuple):
    """The parts of a description after its heading."""

    title: str
    # Who is responsible for the work. None if there is no slash.
    statement: str | None
    venue: str
    # The facts of publication: place, year, volume and pages.
    facts: str
    # Whether "//" puts the work in a journal or a collection.
    hosted: bool


def _until_imprint(text: str) -> tuple[str, str]:
    imprint = _IMPRINT.search(text)
    at = imprint.start() if imprint else len(text)
    return text[:at].strip(" ,"), text[at:]


def _responsible(statement: str) -> list[str]:
    """The authors after the slash. Editors, translators and institutions follow a semicolon, or a word for the role."""
    named = re.split(r"[ ]?;|\b(?:[Пп]од|[Пп]ер|[Рр]ед)\b", statement)[0]
    if _ROLE.match(statement) or not re.search(rf"\b{CAPITAL}\.", named):
        return []
    return author_text.split(named.replace("[", "").replace("]", ""))


def _areas(text: str) -> _Areas:
    own, *hosts = _HOST.split(text, maxsplit=1)
    own, facts = (own, hosts[0]) if hosts else _until_imprint(own)
    title, *statement = _STATEMENT.split(own, maxsplit=1)
    venue = ""
    if hosts:
        venue, facts = _until_imprint(facts)
        venue = _STATEMENT.split(venue)[0]
    elif not statement and (_VOLUME.search(facts) or _ISSUE.search(facts)) and _PAGES.search(facts):
        title, _, venue = title.partition(". ")  # DSTU 8302 has a full stop before the journal.
    return _Areas(title, statement[0] if statement else None, venue, facts, bool(hosts))


def _is_in_style(text: str, areas: _Areas, *, named: bool) -> bool:
    """With no authors, the style's punctuation counts only in text that is not plain ASCII."""
    punctuated = areas.hosted or areas.statement is not None or " : " in areas.title
    published = areas.hosted or bool(areas.facts)
    return (named or (punctuated and not text.isascii())) and published and len(areas.title) >= _SHORTEST_TITLE


def _kind(areas: _Areas, genre: re.Match[str] | None, listed: list[str]) -> WorkType | None:
    if genre and genre["thesis"]:
        return "thesis"
    if not listed:
        return None
    # With a type, the text is not read again, which would take the heading for all of the authors.
    if not areas.hosted:
        return "book"
    return "article" if _VOLUME.search(areas.facts) or _ISSUE.search(areas.facts) else "other"


def read(cited: Reference, text: str) -> Reference | None:
    """The reference with the fields of `text`, if that is in this style."""
    text = _ASIDE.sub("", text)
    heading = _HEADING.match(text)
    areas = _areas(text[heading.end() if heading else 0 :])
    listed = _responsible(areas.statement) if areas.statement else []
    if not _is_in_style(text, areas, named=bool(heading or listed)):
        return None
    genre = _GENRE.search(areas.title)
    headed = author_text.split(heading[0].replace("[", "").replace("]", "")) if heading else []
    year, volume, pages = _PUBLISHED.search(areas.facts), _VOLUME.search(areas.facts), _PAGES.search(areas.facts)
    return replace(
        cited,
        type=_kind(areas, genre, listed),
        title=areas.title[: genre.start() if genre else None].strip(" .,") or None,
        authors=listed if len(listed) >= len(headed) else headed,
        year=int(year[1]) if year else identifiers.year(_PAGES.sub("", areas.venue + areas.facts)),
        venue=areas.venue.strip(" .,") or None,
        volume=volume[1] if volume and areas.venue else None,
        pages=identifiers.pages(pages[1]) if pages and areas.venue else None,
    )
