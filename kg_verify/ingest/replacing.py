"""Takes away the records and the coverage that a load's files once gave, and give no longer."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from pyoxigraph import Literal, NamedNode, Quad

from kg_verify.ingest.loaded_files import LoadedFile
from kg_verify.ingest.placing import Placement
from kg_verify.normalise import venues
from kg_verify.store import authority, queries, rdf, reader
from kg_verify.store.writer import Writer

_BATCH = 2000
_DERIVED_FROM = NamedNode(rdf.expand("prov:wasDerivedFrom"))
_VENUE_KEY = NamedNode(rdf.expand("kgv:venueKey"))


class Replacement:
    def __init__(self, writer: Writer, placement: Placement) -> None:
        self._writer, self._placement = writer, placement

    def _numbers(self, files: Collection[LoadedFile]) -> Any:
        """The digests of the IRIs of the files' records."""
        parts = [np.frombuffer(self._placement.listed.numbers(file), np.int64) for file in files if file.numbers]
        for snapshot in {file.snapshot for file in files if not file.numbers}:
            for subjects in reader.subjects_of(self._writer.store, snapshot):
                parts.append(np.array([rdf.digest(subject) for subject in subjects], np.int64))
        return np.concatenate(parts) if parts else np.zeros(0, np.int64)

    def _subjects(self, numbers: Any) -> Iterator[list[str]]:
        remaining = map(int, numbers)
        while batch := list(islice(remaining, _BATCH)):
            yield [iri for iri, _ in self._writer.index.held(batch).values()]

    def _uncover(self, subjects: Collection[str], snapshots: Iterable[str]) -> None:
        """Withdraws the snapshots' coverage of the venues and years that these records are in."""
        store, nodes = self._writer.store, [NamedNode(snapshot) for snapshot in snapshots]
        records = reader.Reader(store, self._writer.index).records(subjects).values() if nodes else ()
        places = {(record.venue, record.year) for record in records if record.venue}
        for key in {f"{key} {year}" for venue, year in places for key in venues.identify_venue(venue).keys}:
            stated = store.quads_for_pattern(None, _VENUE_KEY, Literal(key))
            facts = [quad.subject for quad in stated if isinstance(quad.subject, NamedNode)]
            self._writer.metadata.delete(
                [fact.value for fact in facts if any(Quad(fact, _DERIVED_FROM, node) in store for node in nodes)]
            )

    def uncover(self, file: LoadedFile) -> None:
        """Withdraws what one file of a folder gave to the folder's coverage. Its records must still be the old ones."""
        for subjects in self._subjects(self._numbers([file])):
            self._uncover(subjects, [file.snapshot])

    def remove_absent(self) -> None:
        """A record that another file has too stays, and passes to that file's snapshot."""
        placement = self._placement
        outgoing, remaining = (
            _by_snapshot(placement.outgoing),
            _by_snapshot(placement.staying, placement.fresh.values()),
        )
        self._writer.settle()
        for snapshot, files in outgoing.items():
            as_before = {file.numbers for file in remaining.get(snapshot, ())}
            absent = np.unique(self._numbers([file for file in files if file.numbers not in as_before]))
            if not len(absent):
                continue
            others = [other for other, held in remaining.items() if held[0].source == files[0].source]
            for heir in sorted(others, key=lambda other: other != snapshot):
                if not len(absent):
                    break
                is_held = np.isin(absent, self._numbers(remaining[heir]))
                if heir != snapshot:
                    self._move(absent[is_held], snapshot, heir)
                absent = absent[~is_held]
            # Whether these have the record is not known, so they can no longer be said to list its venue in full.
            unlisted = [
                iri
                for iri, held in placement.listed.snapshots.items()
                if held.source == files[0].source and iri not in outgoing and iri not in remaining
            ]
            for subjects in self._subjects(absent):
                own = self._of(snapshot, subjects)
                self._uncover(own, unlisted)
                self._writer.remove(own)
            self._writer.settle()

    def _of(self, snapshot: str, subjects: Iterable[str]) -> list[str]:
        store, node = self._writer.store, NamedNode(snapshot)
        return [subject for subject in subjects if Quad(NamedNode(subject), _DERIVED_FROM, node) in store]

    def _move(self, numbers: Any, snapshot: str, heir: str) -> None:
        for subjects in self._subjects(numbers):
            if own := self._of(snapshot, subjects):
                moved = {"record": map(NamedNode, own), "snapshot": [NamedNode(heir)]}
                self._writer.store.update(queries.text("move-records", **moved))
                self._writer.metadata.changed = True


def _by_snapshot(*lists: Iterable[LoadedFile]) -> dict[str, list[LoadedFile]]:
    found: dict[str, list[LoadedFile]] = defaultdict(list)
    for files in lists:
        for file in files:
            if file.loader != authority.FACTS:
                found[file.snapshot].append(file)
    return dict(found)
