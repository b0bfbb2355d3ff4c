"""Writes out what stands for the work before: a dash, "idem" for its authors, "ibid." for its journal or book."""

import re

from kg_verify.model import Reference
from kg_verify.normalise.identifiers import LONE_YEAR, YEAR

_IBID = r"(?:\b(?:ibidem|ibid|ebenda|ebda?|там\sже)\b\.?|\bib\.)"
_IDEM = r"(?:(?:idem|eadem|iidem|derselbe|dieselben?|он[аи]?\sже|е(?:го|е|ё)\sже)\b\.?|(?:id|ead|ders|diess?)\.)"
LEADING = re.compile(rf"[*_]?(?:{_IBID}|{_IDEM})[*_]?", re.I)
# "Id. at 45" is a page of the work before, and what follows it is not by its authors.
_SAME_AUTHORS = re.compile(rf"\s*(?:[—―⸺⸻]+|[–_-]{{2,}}|[*_]?{_IDEM}[*_]?+(?!\s(?:at\s\d|§)))[\s.,]*", re.I)
_COAUTHOR = re.compile(r"(?:[/;&]|and\s|und\s)\s*")
# "Ibid." stands for a journal or a book only before a volume, a page and a year, or after "in:".
_SAME_PLACE = re.compile(
    rf"""
    [*_]? {_IBID} [*_]?
    (?= [\s,]* (?:vol\.\s?)? [A-E]?\s?\d+ [,:]?\s (?: \w?\d[\d–-]*\s\({YEAR}\) | \({YEAR}\),?\s\d )  # "13, 456 (1991)"
      | [\s,]* \(?{YEAR}\)? [,;]\s? \d+ [,:(]\s?\d )                                                # "1991, 13, 456"
    | (?: (?<=\bin:\s) | (?<=//\s) ) {_IBID}
    """,
    re.I | re.VERBOSE,
)
_ERRATUM = re.compile(r"errat|corrig|addend", re.I)
# A place in a work: "at 45", "S. 12 f.", "pp. 1990–92".
_PINPOINT = re.compile(r"\b(?:at|pp?|S|Sp|Rn|С|ch|chap|paras?|n|note|Anm)\b\.?\s*[\d–-]+(?:\s?ff?\b)?", re.I)
_BARE_LOCATOR = re.compile(rf"\d+,\s[A-Z]?\d+\s\({YEAR}\)")
# Physics leaves out what is as before: "…, 345 (1990); Phys. Rev. B 13, 456 (1991); 14, 567 (1992)".
NO_AUTHORS = re.compile(rf"(?:[A-Z]\w*\.?\s){{0,6}}{_BARE_LOCATOR.pattern}")
WORD = re.compile(r"[^\W\d_]{2,}")


def cites_anew(text: str) -> bool:
    """Whether what begins with "ibid." or "idem" is another work, and not only another page of the same."""
    mark = _SAME_AUTHORS.match(text)
    rest = _PINPOINT.sub("", text[mark.end() :]) if mark else ""
    return bool(_SAME_PLACE.match(text) or (LONE_YEAR.search(rest) and WORD.search(rest)))


def is_bare(text: str) -> bool:
    """Whether the text is no more than "Ibid., 45"."""
    mark = LEADING.match(text)
    return bool(mark and not WORD.search(_PINPOINT.sub("", text[mark.end() :])) and not cites_anew(text))


def _with_place(text: str, previous: Reference) -> str:
    place, name = _SAME_PLACE.search(text), previous.venue or previous.title
    if not place or not name or _ERRATUM.search(text, 0, place.start()):
        return text
    year = f" ({previous.year})" if previous.year and not LONE_YEAR.search(text) else ""
    return f"{text[: place.start()]}{name}{year}{text[place.end() :]}"


def written_out(text: str, previous: Reference, *, same_entry: bool) -> str:
    """Within one entry, the authors and the journal may also be left out with no word in their place."""
    if same_entry and _BARE_LOCATOR.match(text):
        text = f"ibid. {text}"
    unnamed = _SAME_PLACE.match(text) or (same_entry and NO_AUTHORS.match(text))
    text = _with_place(text, previous)
    people = "; ".join(previous.authors).replace("; others", " et al")
    if people and unnamed:
        return f"{people}, {text}"
    mark = _SAME_AUTHORS.match(text)
    if not people or not mark:
        return text
    rest = text[mark.end() :]
    if coauthor := _COAUTHOR.match(rest):
        return f"{people}; {rest[coauthor.end() :]}"
    if rest[:1] == ":":
        return people + rest
    return f"{people}, {rest}" if "," in mark[0] else f"{people.rstrip('.')}. {rest}"
