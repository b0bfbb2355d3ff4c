"""Keeps count of who has said how much, so that a write can tell which estimates of reliability it has outdated."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import msgspec
from msgspec import Struct
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from kg_verify.model import Snapshot
from kg_verify.store import authority, facts, queries, rdf
from kg_verify.store.writer import Writer

# For each property, how many facts each voice gives.
Counts = dict[str, dict[str, int]]

_TALLY = NamedNode(rdf.expand("kgv:tally"))
_BACKLOG = rdf.iri("tally", "backlog")
_DOCUMENTS_A_QUERY = 1000
_MOST_LISTED = 5000


class SnapshotTally(Struct):
    # Changes whenever the snapshot's facts or their authority do.
    stamp: str
    counts: Counts
    # For each property, the subjects that it is stated of. None if the snapshot is too large for that.
    subjects: dict[str, list[str]] | None = None


class Backlog(Struct):
    """The facts that have come or gone, and that the estimates do not reflect yet."""

    # How many, since all voices were last estimated together.
    facts: int = 0
    # For each relation, how many bear on each voice, since that voice was last estimated.
    by_relation: dict[str, dict[str, int]] = {}
    # The contestable relations that each property stated at the last write.
    meanings: dict[str, list[str]] = {}


def total(tallies: Iterable[Counts]) -> int:
    return sum(sum(voices.values()) for counts in tallies for voices in counts.values())


def by_voice(tallies: Iterable[Counts], properties: Iterable[str]) -> Counter[str]:
    found, wanted = Counter[str](), list(properties)
    for counts in tallies:
        for iri in wanted:
            found.update(counts.get(iri, {}))
    return found


class VoiceTally:
    """Compares the snapshots with what was counted at the last write. Nothing is stored before `save`."""

    def __init__(self, writer: Writer, snapshots: dict[str, Snapshot]) -> None:
        self._writer = writer
        self._stored = {
            str(quad.subject)[1:-1]: quad.object.value
            for quad in writer.store.quads_for_pattern(None, _TALLY, None, DefaultGraph())
            if isinstance(quad.object, Literal)
        }
        self.backlog = msgspec.json.decode(self._stored.pop(_BACKLOG, "{}"), type=Backlog)
        before = {iri: msgspec.json.decode(text, type=SnapshotTally) for iri, text in self._stored.items()}
        now = {}
        for iri, snapshot in snapshots.items():
            name = rdf.iri("tally", rdf.hex_digest(iri))
            if stamp := self._stamp(iri, snapshot):
                unchanged = name in before and before[name].stamp == stamp
                now[name] = before[name] if unchanged else self._count(iri, stamp)
        self._gone = {name: tally for name, tally in before.items() if now.get(name) is not tally}
        self._new = {name: tally for name, tally in now.items() if before.get(name) is not tally}
        self.held = [tally.counts for tally in now.values()]
        self.changes = [*self._gone.values(), *self._new.values()]

    def _stamp(self, iri: str, snapshot: Snapshot) -> str:
        """Empty for records whose abstracts were not read."""
        stamp = f"{snapshot.release} {snapshot.retrieved} {snapshot.authority}"
        if snapshot.loader == authority.FACTS:
            return stamp
        abstracts = len(facts.of_snapshots(self._writer.store, [iri]))
        return f"{stamp} {abstracts}" if abstracts else ""

    def _count(self, snapshot: str, stamp: str) -> SnapshotTally:
        store, counts = self._writer.store, defaultdict[str, dict[str, int]](lambda: defaultdict(int))
        voices = {row[0]: row[1] for row in queries.select(store, "voices", snapshot=[NamedNode(snapshot)])}
        documents = facts.nodes(voices)
        batches = [documents[at : at + _DOCUMENTS_A_QUERY] for at in range(0, len(documents), _DOCUMENTS_A_QUERY)]
        for batch in batches:
            for document, iri, count in queries.select(store, "count-facts", document=batch):
                counts[iri][voices[document]] += int(count)
        if total([counts]) > _MOST_LISTED:
            return SnapshotTally(stamp, dict(counts), None)
        subjects = defaultdict(set)
        for batch in batches if counts else ():
            for row in queries.select(store, "facts-in-document", document=batch, property=facts.nodes(counts)):
                subjects[row[1]].add(row[0])
        return SnapshotTally(stamp, dict(counts), {iri: sorted(each) for iri, each in subjects.items()})

    def save(self) -> None:
        metadata = self._writer.metadata
        if not (self.held or self.changes):
            return
        metadata.delete([*self._gone, _BACKLOG])
        kept: dict[str, Struct] = {**self._new, _BACKLOG: self.backlog} if self.held else {}
        metadata.state(
            Quad(NamedNode(name), _TALLY, Literal(msgspec.json.encode(value).decode())) for name, value in kept.items()
        )
