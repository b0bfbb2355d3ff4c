"""A resolved work as an item of CSL-JSON."""

from typing import Any

from kg_verify.model import OTHERS, Work, WorkType
from kg_verify.verify.references import presentable

TYPES: dict[WorkType, str] = {
    "article": "article-journal",
    "paper": "paper-conference",
    "chapter": "chapter",
    "book": "book",
    "proceedings": "book",
    "thesis": "thesis",
    "report": "report",
    "preprint": "article",
    "dataset": "dataset",
    "other": "document",
}
# The keys of the fields that are plain text.
KEYS = {
    "venue": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "doi": "DOI",
    "pmid": "PMID",
    "url": "URL",
}


def issued(year: int) -> dict[str, Any]:
    return {"date-parts": [[year]]}


def _name(name: str) -> dict[str, str]:
    family, given = presentable.parts(name)
    whole = name == OTHERS or presentable.is_group(name) or not given
    return {"literal": name.strip("{}")} if whole else {"family": family, "given": given}


def item(work: Work, key: str) -> dict[str, Any]:
    found = {"id": key, "type": TYPES[work.type], "title": work.title, "author": list(map(_name, work.authors))}
    values = {name: getattr(work, field, None) for field, name in KEYS.items()}
    values["issued"] = work.year and issued(work.year)
    if work.arxiv and work.type == "preprint":
        values |= {"number": f"arXiv:{work.arxiv}", "URL": f"https://arxiv.org/abs/{work.arxiv}"}
    return {name: value for name, value in (found | values).items() if value}
