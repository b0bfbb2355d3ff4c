"""The stretches of a sentence that are each one thing: a name, a quoted title, a date or a number."""

import re

from kg_verify.ingest.facts.prose.capitalised_names import NameFinder, NameSpan
from kg_verify.normalise import entity_names, quantities

_TITLE = re.compile(r"""(?<!\w)(?P<mark>["'])(?P<title>[A-Z0-9][^"]{0,80}?),?(?P=mark)(?!\w)""")
_LONGEST_TITLE = 8
_DAY_ALONE = re.compile(rf"\b{quantities.MONTH} \d\d?\b|\b\d\d? {quantities.MONTH}")
_MONTH_BEFORE = re.compile(rf"{quantities.MONTH} (?:and|or|to) $")
_PER = re.compile(r" (?:[a-z]+ )?per (?:square |sq |cubic )?[a-z]+")
_PLURAL = re.compile(r" [a-z]{2,}[^su]s\b| people\b")
_BEFORE_A_YEAR = re.compile(r"(?i)\b(?:in|since|until|till|from|to|by|of|the|an?|its|during|before|after|early|late) $")
_YEARS = range(1000, 2101)
# A smaller number before a name is seldom a year.
_MODERN = 1500
_OPENING_PHRASE = re.compile(
    r"(?:In|At|After|Before|From|For|Like|Unlike|With|When|Since|During|By|On|Following|Under|While|As|Despite"
    r"|According) [^,]*"
)
_REST_OF_LIST = re.compile(r"(?:, [A-Z][\w .]*?)*,? (?:and|or) (?:in )?(?:the )?[A-Z]")
_TITLE_GOES_ON = re.compile(r"(?:,| has| (?:is|was) (?:an?|the)) ")
_RANK_OF_LEVEL = {"state": 1, "region": 1, "country": 2, "continent": 3}
# How far to look back for a word, in characters.
_WORD_BACK = 16


def _follows(pattern: re.Pattern[str], text: str, start: int) -> bool:
    return bool(pattern.search(text, max(0, start - _WORD_BACK), start))


def _titles(text: str) -> list[NameSpan]:
    found = (NameSpan(*title.span(), title["title"], "name") for title in _TITLE.finditer(text))
    return [one for one in found if len(one.text.split()) <= _LONGEST_TITLE and not quantities.parse(one.text)]


def _values(text: str) -> list[NameSpan]:
    found = []
    days = {at for day in _DAY_ALONE.finditer(text) for at in range(*day.span())}
    for start, end, value in quantities.find(text):
        rate = _PER.match(text, end)
        written = text[start : rate.end() if rate else end]
        # The number of "32-bit" or "May 22" is no value, nor is the last month of "May and June 1990".
        is_part = text[end : end + 1] == "-" or end - 1 in days or _follows(_MONTH_BEFORE, text, start)
        if is_part or written.lower() == "one":
            continue
        is_year = written[-4:].isdigit() and value.dated and value.parts[0] in _YEARS
        counts = _PLURAL.match(text, end) and not _follows(_BEFORE_A_YEAR, text, start)
        is_date = value.kind in ("date", "years") or (is_year and not counts)
        found.append(NameSpan(start, start + len(written), written, "date" if is_date else "number", value))
    return found


def _is_numbered(text: str, left: NameSpan, right: NameSpan) -> bool:
    """As "Apollo 11", "10 Downing Street" and "2001: A Space Odyssey" are."""
    if text[left.end : right.start] in (": The ", ": the ", ": A "):
        # A line of a timeline starts in the same way, but does not go on to describe the name.
        is_title = left.start or _TITLE_GOES_ON.match(text, right.end)
        return bool(left.text.isdecimal() and is_title and not right.value)
    if text[left.end : right.start] != " " or left.within or (left.value and right.value):
        return False
    if not (left.value or right.value):
        # "Apollo 11 Lander", but not "in 1990 Acme".
        return left.text[-1].isdigit() and left.text[0].isalpha() and right.kind != "person"
    if right.value:
        counts = left.start and _PLURAL.match(text, right.end)
        return bool(re.fullmatch(r"[\d.]+", right.text)) and not counts
    if not left.text.isdecimal() or (right.text.isupper() and left.start):
        return False
    return not (left.kind == "date" and int(left.text) >= _MODERN and _follows(_BEFORE_A_YEAR, text, left.start))


def may_lie_in(inner: str, outer: str) -> bool:
    """A country or a state does not lie in one of its own rank, or of a lower one."""
    small, large = entity_names.region(inner.rpartition(" of ")[2]), entity_names.region(outer)
    return small is None or large is None or _RANK_OF_LEVEL[small.level] < _RANK_OF_LEVEL[large.level]


def _lies_in(text: str, left: NameSpan, right: NameSpan) -> bool:
    """As in "Austin, Texas", but not in a list of places, or where the comma ends an opening phrase."""
    if text[left.end : right.start] != ", " or left.value or right.value:
        return False
    before, after = text[: left.start], text[right.end :]
    if after.startswith("'s") or (_OPENING_PHRASE.fullmatch(before) and after.startswith(" ")):
        return False
    inner, outer = entity_names.region((left.text, *left.within)[-1]), entity_names.region(right.text)
    is_place = left.kind == "place" or before.endswith((" in ", " at ", " near ", " from "))
    is_listed = _REST_OF_LIST.match(after)
    if outer:
        if is_listed and after.startswith(",") and outer.level != "state":
            return False
        return may_lie_in((left.text, *left.within)[-1], right.text) and (
            is_place or left.kind != "person" or " " not in left.text
        )
    if before and after.startswith((" has ", " had ", " is ", " was ")):
        return False
    return is_place and right.kind == "place" and not inner and not is_listed


def spans(text: str, finder: NameFinder) -> list[NameSpan]:
    """In their order, and with none overlapping."""
    fixed = _titles(text) + _values(text)
    names = finder.names({at for span in fixed for at in range(span.start, span.end)})
    found: list[NameSpan] = []
    for span in sorted(fixed + names, key=lambda span: span.start):
        last = found[-1] if found else None
        if last and span.start < last.end:
            continue
        if last and _is_numbered(text, last, span):
            found[-1] = NameSpan(last.start, span.end, last.text + text[last.end : span.start] + span.text, "name")
        elif last and _lies_in(text, last, span):
            found[-1] = last._replace(end=span.end, within=(*last.within, span.text), kind="place")
        else:
            found.append(span)
    return found
