"""The questions that live services are asked about a citation, named so that their answers can be found again."""

from kg_verify.model import Reference
from kg_verify.normalise import titles
from kg_verify.store import keys


def of_search(cited: Reference) -> str:
    place = titles.key(cited.title) if cited.title else f"{cited.venue} {cited.year} {cited.volume} {cited.pages}"
    return f"search:{place} {keys.families(cited.authors)[:1]}"


def of_identifier(scheme: str, value: str) -> str:
    return f"{scheme}:{value}"


def of_venue(name: str) -> str:
    return f"venue:{titles.key(name)}"
