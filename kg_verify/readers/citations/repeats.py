"""Writes out what stands for the work before: a dash, "idem" for its authors, "ibid." for its journal or book."""

import re

from kg_verify.model import Reference
from kg_verify.normalise.identifiers import YEAR

_IBID = r"(?:\b(?:ibidem|ibid|ebenda|ebda?|там\sже)\b\.?|\bib\.)"
_IDEM = r"(?:(?:idem|eadem|iidem|derselbe|dieselben?|он[аи]?\sже|е(?:го|е|ё)\sже)\b\.?|(?:id|ead|ders|diess?)\.)"
LEADING = re.compile(rf"[*_]?(?:{_IBID}|{_IDEM})[*_]?", re.I)
_SAME_AUTHORS = re.compile(rf"\s*(?:[—―⸺⸻]+|[–_-]{{2,}}|[*_]?{_IDEM}[*_]?)[\s.,]*", re.I)
_SAME_PLACE = re.compile(rf"[*_]?{_IBID}[*_]?", re.I)
_COAUTHOR = re.compile(r"(?:[/;&]|and\s|und\s)\s*")
_YEAR = re.compile(rf"(?<![\d–-]){YEAR}(?![\d–-])")
# A place in a work: "at 45", "S. 12 f.", "pp. 1990–92".
_PINPOINT = re.compile(r"\b(?:at|pp?|S|Sp|Rn|[Сс]|ch|chap|paras?|n)\b\.?\s*[\d–-]+", re.I)
_VOLUME_AND_PAGE = re.compile(r"\d\D{1,12}\d")
_BARE_LOCATOR = re.compile(rf"\d+,\s[A-Z]?\d+\s\({YEAR}\)")
_JOURNAL_FIRST = re.compile(rf"(?:[A-Z][\w.]*\s){{1,6}}{_BARE_LOCATOR.pattern}")
_TITLE = re.compile(r"[^\W\d_]{3,}")


def cites_anew(text: str) -> bool:
    """Whether what begins with "ibid." or "idem" is another work, and not only another page of the same."""
    rest = LEADING.sub("", text, count=1)
    if _SAME_PLACE.search(rest):
        return len(_TITLE.findall(rest)) > 2
    if not _YEAR.search(_PINPOINT.sub("", rest)):
        return False
    return bool(_VOLUME_AND_PAGE.search(rest)) or len(_TITLE.findall(rest)) > 1


def is_bare(text: str) -> bool:
    """Whether the text is no more than "Ibid., 45"."""
    return bool(LEADING.match(text)) and len(_TITLE.findall(text)) < 4 and not cites_anew(text)


def _people(previous: Reference) -> str:
    return "; ".join(previous.authors).replace("; others", " et al")


def written_out(text: str, previous: Reference, *, same_entry: bool) -> str:
    """Within one entry, the authors and the journal may also be left out with no word in their place."""
    people = _people(previous)
    if same_entry and _BARE_LOCATOR.match(text):
        text = f"ibid. {text}"
    place = _SAME_PLACE.search(text)
    unnamed = (place and not place.start()) or (same_entry and _JOURNAL_FIRST.match(text))
    if place and (previous.venue or previous.title) and not re.search(r"(?i)errat|corrig", text[: place.start()]):
        rest = text[place.end() :]
        year = f" ({previous.year})" if previous.year and not _YEAR.search(text) else ""
        text = f"{text[: place.start()]}{previous.venue or previous.title}{year}{rest}"
    if people and unnamed:
        return f"{people}, {text}"
    if people and (mark := _SAME_AUTHORS.match(text)):
        rest = text[mark.end() :]
        if coauthor := _COAUTHOR.match(rest):
            return f"{people}; {rest[coauthor.end() :]}"
        return f"{people}{rest}" if rest[:1] == ":" else f"{people.rstrip('.')}. {rest}"
    return text
