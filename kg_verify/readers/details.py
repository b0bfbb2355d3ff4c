"""What a citation says beside its main fields: issue, article number, PMCID, notes, and a year that is none."""

import re
from collections.abc import Mapping

from kg_verify.model import Reference
from kg_verify.normalise import identifiers

# The fields that styles print and that a reference has no attribute for, by their names in BibTeX.
OTHER_FIELDS = (
    "howpublished", "note", "addendum", "institution", "school", "organization", "publisher", "series", "editor",
    "edition", "chapter", "address", "month", "isbn", "issn",
)  # fmt: skip
# A note may hold a whole review. What it says of the place of publication comes first.
LONGEST_VALUE = 500
_ISSN = re.compile(r"\d{4}-?\d{3}[\dX](?![\d-])")
PMCID = re.compile(r"\b(?:PMCID:?\s*)?(PMC\d{1,9})\b")
# What follows a volume: "(3)", "(1–2)", ", no. 3", ", Heft 3", ". № 3".
_ISSUE = re.compile(
    r"""
    (?: [ ]?\((?=[\d–/-]{1,7}\)) | [.,]?[ –—]{0,3} (?:no|nr|number|issue|iss|heft|№) \.?[ ]? )
    (\d{1,4} (?:[–/-]\d{1,4})?) \b
    """,
    re.I | re.VERBOSE,
)
_ARTICLE_NUMBER = re.compile(r"\b(?:Art\. ?no\.|Article(?: [Nn]o\.| [Nn]umber| ID)?):? ?(e?\d{1,9})\b")
_REPORT = re.compile(r"\bTech(?:nical|\.) ?Rep(?:ort\b|\.)(?:[^.]|\.(?! [A-Z][a-z])){0,100}", re.I)


def _issue_after(volume: str | None, text: str) -> str:
    number = identifiers.number(volume or "")
    for place in re.finditer(rf"(?<!\d){number}(?!\d)", text) if number.isdecimal() else ():
        issue = _ISSUE.match(text, place.end())
        # "41 (2018)" is a volume and its year.
        if issue and not identifiers.year(issue[1]):
            return issue[1]
    return ""


def add_given(cited: Reference, date: str, given: Mapping[str, str]) -> Reference:
    """Adds the details from named fields: `issue`, `article_number`, `pmcid`, and any of `OTHER_FIELDS`."""
    values = {name: " ".join(value[:LONGEST_VALUE].split()) for name, value in given.items() if value.strip()}
    cited.unread_year = None if cited.year else date.strip()[:LONGEST_VALUE] or None
    cited.issue = values.get("issue") or _issue_after(cited.volume, cited.volume or "") or None
    cited.article_number = values.get("article_number")
    cited.pmcid = values.get("pmcid")
    # RIS and EndNote have one field for an ISBN and an ISSN.
    if _ISSN.match(values.get("isbn", "")):
        values["issn"] = values.pop("isbn")
    cited.other_fields = {name: values[name] for name in OTHER_FIELDS if name in values}
    return cited


def add_written(cited: Reference, text: str) -> Reference:
    """Adds the details from free text, whose main fields have been read."""
    rest = text.partition(cited.title)[2] if cited.title and cited.title in text else text
    number = _ARTICLE_NUMBER.search(rest) if cited.volume else None
    report = _REPORT.search(rest)
    cited.unread_year = None if cited.year else cited.unread_year
    cited.issue = _issue_after(cited.volume, rest) or None
    cited.article_number = number[1] if number else None
    cited.other_fields = {"howpublished": report[0].strip(" .,")} if report else {}
    return cited
