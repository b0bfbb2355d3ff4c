"""What is wrong with a citation on its face, whatever the graph holds."""

import re
from collections.abc import Iterator
from datetime import date

from kg_verify.model import Finding
from kg_verify.normalise import identifiers
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding

# Journals fill next year's issues in advance, and a few the year after.
_YEARS_AHEAD = 2
_NO_DOI = re.compile(r"n/?a|none|null|nan|tb[ad]|unknown|\W+", re.I)
_ARXIV_LIKE = re.compile(r"arxiv(?::|\.org/abs/|\.)\s*([\dX]{4}\.[\dX]{3,})\b", re.I)


def _possible_arxiv_id(identifier: str, today: date) -> bool:
    """New-style ids began in April 2007, and gained a fifth digit in 2015."""
    month, _, number = identifier.partition(".")
    return "/" in identifier or ("0704" <= month <= f"{today:%y%m}" and len(number) == (5 if month >= "1501" else 4))


def _is_malformed_doi(written: str) -> bool:
    return (
        identifiers.doi(written) != written and not identifiers.is_short_doi(written) and not _NO_DOI.fullmatch(written)
    )


def findings(case: CitationCase) -> Iterator[Finding]:
    cited, today = case.cited, date.today()
    if cited.year and cited.year > today.year + _YEARS_AHEAD:
        yield finding("year", "year-impossible", "The year is in the future.", str(cited.year))
    # In free text, such a number may have been meant as something else.
    if cited.type and cited.unread_year and re.fullmatch(identifiers.MISTYPED_YEAR, cited.unread_year):
        yield finding("year", "year-malformed", "This is not a year.", cited.unread_year)
    if cited.doi and _is_malformed_doi(cited.doi):
        yield finding("doi", "identifier-malformed", "This is not a DOI, which has the form 10.1234/suffix.", cited.doi)
    elif (
        cited.doi
        and cited.type
        and "\\" in cited.raw
        and cited.doi.replace("_", "\\_") in cited.raw.lower()
        and "_" in cited.doi
    ):
        yield finding("doi", "identifier-form", "The DOI has TeX escapes, which break its link.", None, cited.doi)
    if not cited.arxiv:
        if written := _ARXIV_LIKE.search(cited.raw if cited.type is None else f"{cited.venue} {cited.url}"):
            yield finding("arxiv", "identifier-malformed", "This is not an arXiv id.", written[1])
    elif not _possible_arxiv_id(cited.arxiv, today):
        yield finding("arxiv", "identifier-malformed", "arXiv has given out no id of this form.", cited.arxiv)
