"""Joins the sources' people: by an identifier, or by name on a shared work, and never by name alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from kg_verify.link.identity import Cluster
from kg_verify.model import OTHERS, Snapshot
from kg_verify.normalise import authors, names
from kg_verify.store import authority, record_nodes


class Signer(NamedTuple):
    """A person's node, as one record has it."""

    node: str
    name: str
    # Whether the node is a person. If not, it stands for everyone of that name in its source.
    identified: bool
    # Whether its source keeps just one node for a person, so that two nodes are two people.
    curated: bool
    # Such as "orcid:0000-0002-1825-0097".
    identifiers: frozenset[str]

    @property
    def source(self) -> str:
        return record_nodes.source_of(self.node)

    @property
    def orcid(self) -> str:
        return next((one for one in self.identifiers if one.startswith("orcid:")), "")


# One place in the author list of a work, with whom each of the work's records has there.
Seat = frozenset[Signer]


class JoinedPerson(NamedTuple):
    # A node or an identifier of the person's, which no other person has as their key.
    key: str
    name: str
    # If not, this is only a name, which several people may bear.
    identified: bool
    signers: frozenset[Signer]


def _signers(iri: str, cluster: Cluster, snapshots: Mapping[str, Snapshot]) -> list[Signer]:
    record = cluster.records[iri]
    snapshot = snapshots[record.snapshot]
    loader = authority.loader(snapshot.loader)
    found = []
    for node, name, signature in record_nodes.people(iri, record):
        stated = {"orcid": signature.orcid, "dblp": signature.dblp, "openalex": signature.openalex}
        identifiers = frozenset(f"{scheme}:{value}" for scheme, value in stated.items() if value)
        identified = bool(signature.id) or (loader.names_are_ids and not snapshot.lacks_people)
        curated = identified and authority.of(snapshot, "authors") >= authority.CURATED
        found.append(Signer(node, name, identified, curated, identifiers))
    return found


def seats(cluster: Cluster, snapshots: Mapping[str, Snapshot]) -> dict[str, list[Seat]]:
    """For each record of a work, the seats of its people in their order."""
    table: list[list[Signer]] = []
    # The name that each row of the table was opened with.
    known: list[str] = []
    rows: dict[str, list[int]] = {}
    for iri in sorted(cluster.records):
        listed = [name for name in cluster.records[iri].people if name != OTHERS]
        places = authors.places(listed, known) if known else {}
        rows[iri] = []
        for at, signer in enumerate(_signers(iri, cluster, snapshots)):
            row = places.get(at)
            if row is None or names.match(listed[at], known[row]) is not names.Match.SAME:
                row = len(table)
                table.append([])
                known.append(listed[at])
            table[row].append(signer)
            rows[iri].append(row)
    return {iri: [frozenset(table[row]) for row in found] for iri, found in rows.items()}


class _PersonKeys:
    """Keys that are known to be one person's. Each group keeps what no other person can have."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}
        # For a group's root: its ORCID, and its node in each curated source.
        self.own: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def root(self, key: str) -> str:
        while key in self._parent:
            parent = self._parent[key]
            self._parent[key] = self._parent.get(parent, parent)  # This keeps the way to a root short.
            key = parent
        return key

    def differ(self, first: str, second: str) -> bool:
        ours, theirs = self.own.get(self.root(first), {}), self.own.get(self.root(second), {})
        return any(ours[kind].isdisjoint(theirs[kind]) for kind in ours.keys() & theirs.keys())

    def join(self, first: str, second: str) -> None:
        kept, joined = sorted((self.root(first), self.root(second)))
        if kept != joined:
            self._parent[joined] = kept
            for kind, values in self.own.pop(joined, {}).items():
                self.own[kept][kind] |= values


def _mixed_nodes(signers: Iterable[Signer]) -> set[str]:
    """Nodes that a source calls one person, though it shows that they are several."""
    orcids: dict[str, set[str]] = defaultdict(set)
    found = set()
    for signer in signers:
        if signer.orcid:
            orcids[signer.node].add(signer.orcid)
        # DBLP files under "Wei Wang" what it has not yet given to "Wei Wang 0001" or another.
        if signer.identified and (plain := record_nodes.named(signer.source, signer.name)) != signer.node:
            found.add(plain)
    return found | {node for node, each in orcids.items() if len(each) > 1}


def _has_given_name(signer: Signer) -> bool:
    return len(signer.name.partition(" ")[0].rstrip(".")) > 1


class PersonJoiner:
    """Decides for all the seats at once, so the order in which they were found does not matter."""

    def __init__(self, found: Iterable[Seat]) -> None:
        self._seats = set(found)
        self._groups = _PersonKeys()
        signers = {signer for seat in self._seats for signer in seat}
        self._mixed = _mixed_nodes(signers)
        for signer in signers:
            self._join_by_identifiers(signer)
        self._join_by_works()
        for seat in self._seats:
            if not self._identities(seat):
                self._join_names(seat)

    def _key(self, signer: Signer) -> str:
        """What says who the signer is, if anything does."""
        return signer.node if signer.identified and signer.node not in self._mixed else signer.orcid

    def _join_by_identifiers(self, signer: Signer) -> None:
        if not (key := self._key(signer)):
            return
        groups = self._groups
        if signer.orcid:
            groups.own[groups.root(key)]["orcid"].add(signer.orcid)
        if key == signer.node:
            if signer.curated:
                groups.own[groups.root(key)][signer.source].add(key)
            for identifier in signer.identifiers:
                groups.join(key, identifier)

    def _identities(self, seat: Seat) -> set[str]:
        return {self._groups.root(key) for key in map(self._key, seat) if key}

    def _join_by_works(self) -> None:
        """Somebody who shares works with two people known to differ is a source's mix-up, and joins neither."""
        groups = self._groups
        pairs = sorted({pair for seat in self._seats for pair in combinations(sorted(self._identities(seat)), 2)})
        partners: dict[str, set[str]] = defaultdict(set)
        for first, second in pairs:
            if not groups.differ(first, second):
                partners[first].add(second)
                partners[second].add(first)
        mixed = {key for key, each in partners.items() if any(groups.differ(*two) for two in combinations(each, 2))}
        for first, second in pairs:
            if first not in mixed and second not in mixed and not groups.differ(first, second):
                groups.join(first, second)

    def _join_names(self, seat: Seat) -> None:
        """An initial joins nothing, since "W. Wang" would lead from Wei Wang to Wen Wang."""
        fullest = self._foremost(seat)
        for signer in seat:
            if names.spelling(signer.name) == names.spelling(fullest.name):
                self._groups.join(fullest.node, signer.node)

    def _foremost(self, seat: Seat) -> Signer:
        """A curated source has the last word on who somebody is."""
        return min(seat, key=lambda one: (not self._key(one), not one.curated, not one.orcid, -len(one.name), one.node))

    def _holder(self, seat: Seat) -> tuple[str, list[Signer]]:
        """The person in a seat, and its signers who are not somebody else."""
        best = self._foremost(seat)
        holder = self._groups.root(self._key(best) or best.node)
        return holder, [one for one in seat if not self._key(one) or self._groups.root(self._key(one)) == holder]

    def people(self) -> Iterator[tuple[JoinedPerson, list[Seat]]]:
        """Each with their seats."""
        held: dict[str, list[Seat]] = defaultdict(list)
        signers: dict[str, list[Signer]] = defaultdict(list)
        for seat in self._seats:
            holder, own = self._holder(seat)
            held[holder].append(seat)
            signers[holder] += own
        for key, own_seats in held.items():
            uses = Counter(one.name for one in signers[key])
            usual = max(signers[key], key=lambda one: (_has_given_name(one), one.curated, uses[one.name], one.name))
            identified = any(map(self._key, signers[key]))
            yield JoinedPerson(key, usual.name, identified, frozenset(signers[key])), own_seats
