"""Formats with a tag at the start of each line: RIS, PubMed's .nbib and Web of Science's plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.readers import entries


class Dialect(NamedTuple):
    line: re.Pattern[str]
    # The tag that starts a record.
    first: str
    # A field, and the tags that may hold it, the best first.
    tags: dict[str, str]


_RIS = Dialect(
    re.compile(r"\s*([A-Z][A-Z0-9])\s+[-–](?:\s+(.*)|$)", re.I),
    "TY",
    {
        "key": "ID", "kind": "TY", "title": "TI T1 CT BT", "people": "AU A1 A2 ED", "date": "PY Y1 DA",
        "venue": "T2 JF JO JA J2 BT", "volume": "VL", "pages": "SP", "last_page": "EP", "doi": "DO", "url": "UR",
    },
)  # fmt: skip
_MEDLINE = Dialect(
    re.compile(r"([A-Z]{2,4}) *- (.*)"),
    "PMID",
    {
        "key": "PMID", "kind": "PT", "title": "TI BTI", "people": "FAU AU CN", "date": "DP", "venue": "JT TA",
        "volume": "VI", "pages": "PG", "doi": "DOI", "pmid": "PMID",
    },
)  # fmt: skip
_WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)"),
    "PT",
    {
        "kind": "DT", "title": "TI", "people": "AF AU", "date": "PY", "venue": "SO", "volume": "VL", "pages": "BP",
        "last_page": "EP", "doi": "DI", "pmid": "PM",
    },
)  # fmt: skip
_SIGNS = [(r"(?i)^[ \t]*TY[ \t]+[-–]\s", _RIS), (r"^PMID- ", _MEDLINE), (r"^PT [A-Z]\n[A-Z]{2} ", _WEB_OF_SCIENCE)]


def _records(text: str, dialect: Dialect) -> Iterator[tuple[int, dict[str, list[str]]]]:
    start, tag, record = 0, "", defaultdict[str, list[str]](list)
    for number, line in enumerate(text.split("\n"), 1):
        if match := dialect.line.match(line):
            tag, value = match[1].upper(), (match[2] or "").strip()
            if record and tag in (dialect.first, "ER"):
                yield start, record
                record = defaultdict(list)
            if tag != "ER" and (record or tag == dialect.first or dialect is not _WEB_OF_SCIENCE):
                start = start if record else number
                record["DOI" if value.endswith(" [doi]") else tag].append(value)
        elif line.strip() and record.get(tag):
            if dialect is _WEB_OF_SCIENCE and tag in ("AU", "AF"):
                record[tag].append(line.strip())
            else:
                record[tag][-1] += f" {line.strip()}"
    if record:
        yield start, record


def read(text: str) -> Iterator[Reference]:
    """Nothing if the text is in none of the formats."""
    if not (dialect := next((dialect for sign, dialect in _SIGNS if re.search(sign, text, re.M)), None)):
        return
    for line, record in _records(text, dialect):
        found = {
            field: next((record[tag] for tag in tags.split() if any(record[tag])), [""])
            for field, tags in dialect.tags.items()
        }
        cited = entries.reference(people=found.pop("people"), **{field: values[0] for field, values in found.items()})
        cited.line = line
        yield cited
