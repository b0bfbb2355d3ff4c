"""Formats with a tag at the start of each line: RIS, EndNote's .enw, PubMed's .nbib and Web of Science's plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.readers import entries, entry_works
from kg_verify.readers.layout.lines import NAME_FIRST, like_reference


class Dialect(NamedTuple):
    line: re.Pattern[str]
    # The tag that starts a record.
    first: str
    # A field, and the tags that may hold it, the best first.
    tags: dict[str, str]
    # The tags whose text may have several paragraphs: abstracts and notes.
    long: str = ""


RIS = Dialect(
    re.compile(r"\s*([A-Z][A-Z0-9])\s+[-–](?:\s+(.*)|$)", re.I),
    "TY",
    {
        "key": "ID", "kind": "TY", "title": "TI T1 CT BT", "people": "AU A1 A2 ED", "date": "PY Y1 DA",
        "venue": "T2 JF JO JA J2 BT", "volume": "VL", "pages": "SP", "last_page": "EP", "doi": "DO", "url": "UR",
        "issue": "IS", "article_number": "C7", "note": "N1", "publisher": "PB", "series": "T3", "edition": "ET",
        "address": "CY", "isbn": "SN",
    },
    "AB N1 N2 RN",
)  # fmt: skip
_MEDLINE = Dialect(
    re.compile(r"([A-Z]{2,4}) *- (.*)"),
    "PMID",
    {
        "key": "PMID", "kind": "PT", "title": "TI BTI", "people": "FAU AU CN", "date": "DP", "venue": "JT TA",
        "volume": "VI", "pages": "PG", "doi": "DOI", "pmid": "PMID", "issue": "IP", "pmcid": "PMC",
    },
)  # fmt: skip
_WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)"),
    "PT",
    {
        "kind": "DT", "title": "TI", "people": "AF AU", "date": "PY", "venue": "SO", "volume": "VL", "pages": "BP",
        "last_page": "EP", "doi": "DI", "pmid": "PM", "issue": "IS", "article_number": "AR", "publisher": "PU",
    },
)  # fmt: skip
_ENDNOTE = Dialect(
    re.compile(r"\s*%(\S)(?:\s+(.*)|$)"),
    "0",
    {
        "key": "F", "kind": "0", "title": "T", "people": "A E", "date": "D 8", "venue": "J B S", "volume": "V",
        "pages": "P", "doi": "R", "url": "U", "issue": "N", "note": "Z", "publisher": "I", "edition": "7",
        "address": "C", "isbn": "@",
    },
    "X Z",
)  # fmt: skip
_DIALECTS = {"ris": RIS, "medline": _MEDLINE, "wos": _WEB_OF_SCIENCE, "endnote": _ENDNOTE}
_SIGN = re.compile(
    r"""
      (?P<ris>     ^[ \t]* (?i:TY) [ \t]+[-–]\s | ^ER[ ][ ]-[ ]*$ )  # "TY  - JOUR", or the end of a record
    | (?P<medline> ^PMID-[ ] )
    | (?P<wos>     ^PT[ ][A-Z]\n[A-Z]{2}[ ] )                        # "PT J", and another tag
    | (?P<endnote> ^[ \t]* %[0AT][ ]\S.*\n+[ \t]*%[A-Z][ ] )          # "%0 Journal Article", and another tag
    """,
    re.M | re.VERBOSE,
)
# Exports that are joined into one file may have no line end between them: "ER  - TY  - JOUR".
_GLUED_START = re.compile(r"(?<=ER  -) *(?=TY  - )")


class TaggedLine(NamedTuple):
    number: int
    # Empty for text that is part of no field.
    tag: str
    parts: list[str]
    after_gap: bool

    @property
    def value(self) -> str:
        return " ".join(self.parts)


def _fields(text: str, first_line: int, dialect: Dialect) -> list[TaggedLine]:
    found: list[TaggedLine] = []
    gap = False
    for number, whole in enumerate(text.split("\n"), first_line):
        for line in _GLUED_START.split(whole.replace("\ufeff", "")):
            last, words = found[-1].tag if found else "", line.strip()
            if match := dialect.line.match(line):
                value = (match[2] or "").strip()
                found.append(TaggedLine(number, "DOI" if value.endswith(" [doi]") else match[1].upper(), [value], gap))
            elif words and (last in ("", "ER") or (gap and last not in dialect.long.split())):
                found.append(TaggedLine(number, "", [words], gap))
            elif words and dialect is _WEB_OF_SCIENCE and last in ("AU", "AF"):
                found.append(TaggedLine(number, last, [words], gap))
            elif words:
                found[-1].parts.append(words)
            gap = not words
    return found


def _records(fields: list[TaggedLine], dialect: Dialect) -> Iterator[list[TaggedLine]]:
    """A record ends with its end tag, at the next one's first tag, or at a gap between two titles."""
    title_tags = dialect.tags["title"].split()
    record: list[TaggedLine] = []
    # The tag of the record's first title, and the last gap after it.
    title, gap = "", 0
    for field in fields:
        if field.tag in (dialect.first, "ER"):
            yield record
            record, title, gap = [], "", 0
        if title and field.after_gap:
            gap = len(record)
        if gap and field.tag == title:
            yield record[:gap]
            record, gap = record[gap:], 0
        if not title and field.tag in title_tags:
            title = field.tag
        record.append(field)
    yield record


def _repeats_fields(record: list[TaggedLine], dialect: Dialect) -> bool:
    """A title may be given again in translation, but the year, the venue and the list of authors are not."""
    names = {tag: name for name in ("title", "people") for tag in dialect.tags[name].split()}
    order = [name for name, _ in groupby(names[field.tag] for field in record if field.tag in names)]
    counts = Counter(field.tag for field in record)
    once = f"{dialect.tags['date']} {dialect.tags['venue']}".split()
    return order.count("people") > 1 or any(counts[tag] > 1 for tag in once)


def _references(record: list[TaggedLine], dialect: Dialect) -> list[Reference]:
    values: dict[str, list[str]] = {}
    for field in record:
        if field.value:
            values.setdefault(field.tag, []).append(field.value)
    found = {
        name: next((values[tag] for tag in tags.split() if tag in values), [""]) for name, tags in dialect.tags.items()
    }
    if len(set(found["title"])) > 1 and _repeats_fields(record, dialect):
        problem = "several records have run together, since the lines between them are missing"
        return [Reference(raw=title, problem=problem) for title in found["title"]]
    # Ovid writes tags between records, for the database and the search.
    if not any(found[name][0] for name in ("kind", "title", "people", "doi")) and dialect.first not in values:
        return []
    return [entries.reference(people=found.pop("people"), **{name: given[0] for name, given in found.items()})]


def _read(text: str, first_line: int, dialect: Dialect) -> Iterator[Reference]:
    for record in _records(_fields(text, first_line, dialect), dialect):
        tagged = [field for field in record if field.tag not in ("", "ER")]
        for cited in _references(tagged, dialect):
            cited.line = tagged[0].number
            yield cited
        for field in record:
            if not field.tag and NAME_FIRST.match(field.value) and like_reference(field.value):
                for cited in entry_works.read(field.value, "", None):
                    cited.line = field.number
                    yield cited


def read(text: str) -> list[Reference]:
    """Nothing if the text is in none of the formats. After an empty line, it may go on in another."""
    signs = list(_SIGN.finditer(text))
    starts = signs[:1] + [sign for sign in signs[1:] if text.endswith("\n\n", 0, sign.start())]
    changes = [next(same) for _, same in groupby(starts, key=lambda sign: sign.lastgroup)]
    cuts = [0, *(sign.start() for sign in changes[1:]), len(text)]
    found: list[Reference] = []
    line = 1
    for sign, (start, end) in zip(changes, pairwise(cuts), strict=False):
        found += _read(text[start:end], line, _DIALECTS[str(sign.lastgroup)])
        line += text.count("\n", start, end)
    return sorted(found, key=lambda cited: cited.line or 0)
