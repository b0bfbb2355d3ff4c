"""A reference from an export's named fields, whatever the format."""

import re
from collections.abc import Iterable

from kg_verify.model import Reference, WorkType
from kg_verify.normalise import authors, identifiers, titles
from kg_verify.normalise.text import plain

# Every format has its own words for the kinds of work. The first pattern that fits decides.
_KINDS: dict[WorkType, str] = {
    "paper": "conf|paper|proceedings",
    "chapter": "chap|section",
    "thesis": "thes|dissert",
    "book": "book",
    "article": "jour|article",
    "report": "report|rprt",
}
# What indexes add to a title: a note of retraction, and brackets round a translation.
_INDEX_NOTE = re.compile(r"\s*\((?:Retracted Article|Withdrawn Publication)[^()]*(?:\([^()]*\))?\)$", re.I)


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
) -> Reference:
    title = _INDEX_NOTE.sub("", titles.split_status(plain(title))[0]).removesuffix(".")
    found, in_doi = identifiers.split_doi(identifiers.doi(doi) or identifiers.doi_in_url(url))
    # A word such as "none" stands for no DOI. Anything with digits was meant as one.
    malformed = doi.strip() if not in_doi and re.search(r"\d", doi) else ""
    cited = Reference(
        key=key,
        type=next((name for name, pattern in _KINDS.items() if re.search(pattern, kind, re.I)), "other"),
        title=(title[1:-1] if title.startswith("[") and title.endswith("]") else title) or None,
        authors=[name for person in people if (name := plain(person).strip(",; "))],
        year=identifiers.year(date),
        venue=plain(venue) or None,
        volume=volume.strip() or None,
        pages=identifiers.pages(f"{pages}-{last_page}" if pages and last_page and "-" not in pages else pages) or None,
        doi=found or malformed or None,
        arxiv=arxiv or in_doi or identifiers.arxiv(f"{venue} {volume} {url}") or None,
        pmid=identifiers.pmid(pmid) or None,
        url=url.strip() or None,
    )
    parts = (authors.display(cited.authors), cited.title, cited.venue, cited.year, cited.doi)
    cited.raw = ". ".join(str(part) for part in parts if part)
    return cited
