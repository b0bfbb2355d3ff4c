"""What ontology/authority.ttl says of each kind of source."""

import sys
from functools import cache
from typing import NamedTuple

from kg_verify.files import bundled
from kg_verify.model import Snapshot

# The authority from which one source can verify a field, and from which it can contradict a citation.
TO_VERIFY = 0.5
TO_CONTRADICT = 0.7
# That of a source which checks what it is sent, as DBLP and PubMed do. A publisher's own list has less.
CURATED = 0.9
# The loader of a snapshot that holds only documents, each of which has a kind of its own.
FACTS = "facts"
_SCHEMES = {"asksForDoi": "doi", "asksForArxiv": "arxiv", "asksForArxivVersion": "arxiv-version", "asksForPmid": "pmid"}


class Loader(NamedTuple):
    """ontology/vocabulary.ttl says what each of these means."""

    authority: float
    by_field: dict[str, float]
    complete_authority: float | None
    copies: str | None
    lists_in_part: list[str]
    whole_dump_size: int
    record_page: str | None
    lists_at_once: bool
    indexes: list[str]
    forgiving_search: bool
    finds_by_pages: bool
    lists_venues: bool
    registers: bool
    label: str
    names_are_ids: bool


@cache
def _described() -> dict[str, bundled.Description]:
    return bundled.descriptions("authority.ttl")


@cache
def loader(name: str) -> Loader:
    """A third party's loader, which the ontology does not know, can verify and cannot contradict."""
    facts = _described().get(name, {})
    one = {key: values[0] for key, values in facts.items()}
    by_field = {key.removesuffix("Authority"): float(value) for key, value in one.items() if key.endswith("Authority")}
    complete = by_field.pop("complete", None)
    return Loader(
        float(one.get("authority", TO_VERIFY)),
        by_field,
        complete,
        one.get("copies"),
        facts.get("listsInPart", []),
        int(one.get("wholeDumpSize", sys.maxsize)),
        one.get("recordPage"),
        "listsAtOnce" in one,
        facts.get("indexes", []),
        "forgivingSearch" in one,
        "findsByPages" in one,
        "listsVenues" in one,
        "registers" in one,
        one.get("label", name),
        "namesAreIds" in one,
    )


@cache
def registry(scheme: str) -> str | None:
    """The one service that can say that an identifier of this kind does not exist."""
    return next((name for name, facts in _described().items() if scheme in facts.get("knowsEvery", ())), None)


@cache
def rounds() -> list[list[tuple[str, str]]]:
    """The (service, kind of identifier) pairs of each round of live look-ups, in order."""
    described = [facts for facts in _described().values() if "position" in facts]
    described.sort(key=lambda facts: int(facts["position"][0]))
    return [
        [(service, scheme) for term, scheme in _SCHEMES.items() for service in facts.get(term, ())]
        for facts in described
    ]


def search_order(kind: str) -> list[str]:
    """The services to search for a kind of work, the likeliest first."""
    return _described()[kind]["searchIn"]


def learned(snapshot: Snapshot, field: str) -> float | None:
    """Decisions are about fields, so they never weaken a source's retractions."""
    figures = dict(snapshot.learned)
    return None if field == "status" else figures.get(field, figures.get("all"))


def of(snapshot: Snapshot, field: str) -> float:
    if snapshot.learned and (figure := learned(snapshot, field)) is not None:
        return figure
    if snapshot.authority is not None:
        return snapshot.authority
    kind = loader(snapshot.loader)
    return kind.by_field.get(field, kind.authority)


def tracks_retractions(snapshot: Snapshot) -> bool:
    """Whether a record of it that has no notice is evidence that there is none."""
    return "status" in loader(snapshot.loader).by_field and of(snapshot, "status") >= TO_CONTRADICT


def origin(snapshot: Snapshot) -> str:
    """Sources with one origin count once: a copy and its original, or all the files that nobody vouched for."""
    if snapshot.loader == "own" and snapshot.authority is not None:
        return f"own {snapshot.source}"
    return original(snapshot.loader)


def original(name: str) -> str:
    return loader(name).copies or name
