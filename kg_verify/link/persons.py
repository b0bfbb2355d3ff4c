"""Finds the people that a name or an identifier means, each with their works."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kg_verify.link import candidates, mentions, person_joins
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.person_joins import JoinedPerson, PersonJoiner, Seat, Signer
from kg_verify.normalise import identifiers, names
from kg_verify.store import queries, rdf, record_nodes
from kg_verify.store.reader import Reader

# So many records are read for one question. The commonest names have more.
MOST_RECORDS = 4000
# How often a person's nodes lead on to further nodes of theirs.
_ROUNDS = 3
_LONGEST_NAME = 6
_ADDRESSES = {
    "dblp": re.compile(r"(?:dblp:|https?://dblp\.(?:org|uni-trier\.de)/pid/)([\w/-]+?)(?:\.html)?"),
    "openalex": re.compile(r"(?:openalex:|https?://openalex\.org/)?(A\d{4,})"),
}

# Tells whether a signer is whom a search is for.
Wanted = Callable[[Signer], bool]


class FoundPerson(NamedTuple):
    person: JoinedPerson
    works: list[Cluster]
    # Whether there were more records than were read.
    cut: bool


def identifier(text: str) -> str:
    """As `Signer.identifiers` has them; empty if the text is anything but a person's identifier."""
    text = text.strip("<> ")
    if len(text.split()) <= 2 and (orcid := identifiers.orcid(text)) and not identifiers.doi(text):
        return f"orcid:{orcid}"
    for scheme, pattern in _ADDRESSES.items():
        if match := pattern.fullmatch(text):
            return f"{scheme}:{match[1]}"
    return ""


def _nodes_with(reader: Reader, term: str, values: Iterable[str]) -> set[str]:
    terms, literals = [NamedNode(rdf.expand(term))], map(Literal, sorted(values))
    return {node for [node] in queries.select(reader.store, "people-with", property=terms, value=literals)}


def _nodes_identified(reader: Reader, wanted: Iterable[str]) -> set[str]:
    by_scheme = defaultdict(set)
    for one in wanted:
        scheme, _, value = one.partition(":")
        by_scheme[scheme].add(value)
    return {node for scheme, values in by_scheme.items() for node in _nodes_with(reader, f"kgv:{scheme}", values)}


def identifiers_of(reader: Reader, signers: Collection[Signer]) -> dict[str, str]:
    """A person's identifiers, each with a node that has it, also from records other than those of the signers."""
    found: dict[str, str] = {}
    for signer in sorted((one for one in signers if one.identified), key=lambda one: one.node):
        found |= dict.fromkeys(signer.identifiers, signer.node)
    for node in sorted({one.node for one in signers if one.identified}):
        said = queries.values_of(reader.store, node)
        for scheme in ("orcid", *_ADDRESSES):
            values = said[rdf.expand(f"kgv:{scheme}")]
            # A node with two ORCIDs is two people, and neither is known to be this one.
            if len(values) == 1:
                found[f"{scheme}:{values[0]}"] = node
    return found


def names_by_identifier(reader: Reader, signers: Collection[Signer]) -> Iterator[tuple[str, str]]:
    """Every name that the records have with one of a person's identifiers, each with that identifier."""
    for identifier in identifiers_of(reader, signers):
        for node in sorted(_nodes_identified(reader, [identifier])):
            yield from ((name, identifier) for name in queries.values_of(reader.store, node)[rdf.expand("foaf:name")])


def without_number(name: str) -> str:
    """DBLP tells namesakes apart by a number: "Wei Wang 0001"."""
    return re.sub(r" \d{4}$", "", name)


def _records_of(near: Neighbourhood, nodes: Collection[str]) -> set[str]:
    if not nodes:
        return set()
    return {iri for [iri] in queries.select(near.reader.store, "records-of-people", person=map(NamedNode, nodes))}


def _seated(near: Neighbourhood, iris: Collection[str]) -> list[tuple[Cluster, set[Seat]]]:
    near.fetch(iris)
    found = []
    for cluster in candidates.clusters(near, list(iris)):
        each = person_joins.seats(cluster, near.reader.snapshots).values()
        found.append((cluster, {seat for listed in each for seat in listed}))
    return found


class _PersonSearch:
    """Follows the seats that are asked for to all the other records of the people in them."""

    def __init__(self, near: Neighbourhood) -> None:
        self._near = near
        # The seats of all works that were read, and of those the ones that are wanted.
        self._seen: dict[Seat, list[Cluster]] = defaultdict(list)
        self._works: dict[Seat, list[Cluster]] = {}
        self._read: set[str] = set()
        self._followed: set[str] = set()
        self._cut = False

    def _read_more(self, iris: set[str]) -> None:
        fresh = sorted(iris - self._read)
        room = max(0, MOST_RECORDS - len(self._read))
        self._cut |= len(fresh) > room
        for cluster, found in _seated(self._near, fresh[:room]):
            self._read.update(cluster.records)
            for seat in found:
                self._seen[seat].append(cluster)

    def _take_seats(self, wanted: Wanted) -> None:
        for seat, works in self._seen.items():
            if any(signer.node in self._followed or wanted(signer) for signer in seat):
                self._works[seat] = works

    def run(self, iris: set[str], wanted: Wanted) -> list[FoundPerson]:
        for _ in range(_ROUNDS):
            self._read_more(iris)
            self._take_seats(wanted)
            signers = [signer for seat in self._works for signer in seat if signer.identified]
            nodes = {signer.node for signer in signers}
            nodes |= _nodes_identified(self._near.reader, (one for signer in signers for one in signer.identifiers))
            iris = _records_of(self._near, nodes - self._followed)
            self._followed |= nodes
            if not iris:
                break
        found = [
            FoundPerson(person, [cluster for seat in seats for cluster in self._works[seat]], self._cut)
            for person, seats in PersonJoiner(self._works).people()
            if any(map(wanted, person.signers))
        ]
        return sorted(found, key=lambda one: (not one.person.identified, -len(one.works), one.person.key))


def with_identifier(near: Neighbourhood, wanted: str) -> list[FoundPerson]:
    """`wanted` is what `identifier` gives, or a person's node."""
    nodes = {wanted} if wanted.startswith(record_nodes.PERSON) else _nodes_identified(near.reader, [wanted])

    def has_it(signer: Signer) -> bool:
        return wanted in signer.identifiers or signer.node == wanted

    return _PersonSearch(near).run(_records_of(near, nodes), has_it)


def named(near: Neighbourhood, name: str) -> list[FoundPerson]:
    """Those who are listed with all of a name's words, in any order of family and given name."""
    spelt = names.display(name)
    words = sorted(names.parse(name).words)
    if not 0 < len(words) <= _LONGEST_NAME:
        return []

    def bears_it(signer: Signer) -> bool:
        return sorted(names.parse(signer.name).words) == words

    given, _, family = spelt.rpartition(" ")
    turned = f"{family} {given}" if spelt.count(" ") == 1 else spelt
    spellings = {form for one in (spelt, turned) for form in (one, one.title(), one.upper())}
    iris = _records_of(near, _nodes_with(near.reader, "foaf:name", spellings))
    if len(words) > 1:  # The index forgives accents, and also has the records that have no nodes.
        iris.update(mentions.by_people(near, [name])[0])
    return _PersonSearch(near).run(iris, bears_it)


def find(near: Neighbourhood, text: str) -> list[FoundPerson]:
    """By an ORCID, a DBLP or OpenAlex id, a node, or a name. The identified ones come first."""
    bare = text.strip("<> ")
    if re.fullmatch(rf"{record_nodes.PERSON}[\w%:/.~-]+", bare, re.A):
        return with_identifier(near, bare)
    if wanted := identifier(text):
        return with_identifier(near, wanted)
    name = without_number(text := text.strip())
    if name == text:
        return named(near, name)
    number = f"_{text.removeprefix(name).strip()}"
    return [one for one in named(near, name) if any(signer.node.endswith(number) for signer in one.person.signers)]
