"""The keys that a record is filed under. A citation or another record that has one of them may be the same work."""

from collections.abc import Sequence

from kg_verify.model import OTHERS, Record
from kg_verify.normalise import identifiers, names, titles


def of_identifiers(doi: str | None, arxiv: str | None, pmid: str | None) -> list[str]:
    return [f"{scheme}:{value}" for scheme, value in (("doi", doi), ("arxiv", arxiv), ("pmid", pmid)) if value]


def of_title(title: str) -> str:
    return f"title:{titles.key(title)}"


def families(people: Sequence[str]) -> list[str]:
    """The family names that are indexed."""
    return [names.family_name(name) for name in people[:12] if name != OTHERS]


def of_team(family_names: Sequence[str]) -> str:
    """Finds a work by its first authors, where each name is too common to search by."""
    return "team:" + " ".join(family_names[:3])


def of_place(family: str, volume: str, pages: str) -> str:
    """Finds a work that is cited without its title."""
    return f"place:{family} {volume} {identifiers.first_page(pages)}"


def of_identity(record: Record) -> list[str]:
    """The keys that link records to each other."""
    found = of_identifiers(record.doi, record.arxiv, record.pmid)
    found += record.versions
    found += [of_title(title) for title in (record.title, *record.other_titles) if titles.words(title)]
    return found
