"""A reference from an export's named fields, whatever the format."""

import re
from collections.abc import Iterable

from kg_verify.model import Reference, WorkType
from kg_verify.normalise import authors, identifiers, titles
from kg_verify.normalise.text import plain
from kg_verify.readers import details

# Every format has its own words for the kinds of work. The first pattern that fits decides.
_KINDS: dict[WorkType, str] = {
    "paper": "conf|paper|proceedings",
    "chapter": "chap|section",
    "thesis": "thes|dissert",
    "book": "book",
    "article": "jour|article",
    "report": "report|rprt",
}
# The note of retraction that an index adds to a title.
_INDEX_NOTE = re.compile(r"\s*\((?:Retracted Article|Withdrawn Publication)[^()]*(?:\([^()]*\))?\)$", re.I)


def _work_type(kind: str) -> WorkType:
    return next((name for name, pattern in _KINDS.items() if re.search(pattern, kind, re.I)), "other")


def _title(written: str) -> str:
    """The title without what indexes add: a note of retraction, a full stop, and brackets round a translation."""
    title, _ = titles.split_status(plain(written))
    title = _INDEX_NOTE.sub("", title).removesuffix(".")
    return title[1:-1] if title.startswith("[") and title.endswith("]") else title


def _doi_and_arxiv(written: str, url: str) -> tuple[str, str]:
    """The DOI, or the arXiv id if the DOI is arXiv's own."""
    doi, arxiv = identifiers.split_doi(identifiers.doi(written) or identifiers.doi_in_url(url))
    # A word such as "none" stands for no DOI. Anything with digits was meant as one, and stays to be reported.
    if not doi and not arxiv and re.search(r"\d", written):
        doi = written.strip()
    return doi, arxiv


def _pages(pages: str, last_page: str) -> str:
    if pages and last_page and "-" not in pages:
        pages = f"{pages}-{last_page}"
    return identifiers.pages(pages)


def _as_text(cited: Reference) -> str:
    parts = (authors.display(cited.authors), cited.title, cited.venue, cited.year, cited.doi)
    return ". ".join(str(part) for part in parts if part)


def reference(
    *,
    key: str = "",
    kind: str = "",
    title: str = "",
    people: Iterable[str] = (),
    date: str = "",
    venue: str = "",
    volume: str = "",
    pages: str = "",
    last_page: str = "",
    doi: str = "",
    pmid: str = "",
    url: str = "",
    arxiv: str = "",
    **more: str,
) -> Reference:
    """`more` has the fields that `details.add_given` takes."""
    doi, arxiv_in_doi = _doi_and_arxiv(doi, url)
    names = (plain(person).strip(",; ") for person in people)
    cited = Reference(
        key=key,
        type=_work_type(kind),
        title=_title(title) or None,
        authors=[name for name in names if name],
        year=identifiers.year(date),
        venue=plain(venue) or None,
        volume=volume.strip() or None,
        pages=_pages(pages, last_page) or None,
        doi=doi or None,
        arxiv=arxiv or arxiv_in_doi or identifiers.arxiv(f"{venue} {volume} {url}") or None,
        pmid=identifiers.pmid(pmid) or None,
        url=url.strip() or None,
    )
    cited.raw = _as_text(cited)
    return details.add_given(cited, date, more)
