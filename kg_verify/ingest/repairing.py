"""Rebuilds what is derived in a graph's folder: the pointer, the locks, the notes and the index."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from pyoxigraph import Store

from kg_verify.model import KgVerifyError, Progress
from kg_verify.model.repairs import Repaired
from kg_verify.store import live_records, reader, reviews
from kg_verify.store.embedded import generations, seals, soundness
from kg_verify.store.embedded.generations import FILES, INDEX, NOTES, STORE, Damaged
from kg_verify.store.embedded.tantivy_index import EmbeddedIndex
from kg_verify.store.opening import is_shared
from kg_verify.store.writer import prepare


def _was_rewritten(generation: Path) -> bool:
    """Whether another program has opened the store for writing, which starts a new manifest."""
    seal = seals.read(generation)
    manifests = {file.name for file in (generation / STORE).glob("MANIFEST-*")}
    return bool(seal and manifests and manifests.isdisjoint(seal.get(STORE, {})))


def _whole_store(generation: Path) -> Store:
    """Raises Damaged unless all of it can be read."""
    seal = None if _was_rewritten(generation) else seals.read(generation)
    return soundness.open_store(generation, seal, thorough=True)


def _is_readable(generation: Path) -> bool:
    try:
        _whole_store(generation)
    except Damaged:
        return False
    return True


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _rebuild_index(generation: Path, store: Store, progress: Progress | None) -> int:
    """Returns how many records it has. It is built beside the old one, which stays if this is interrupted."""
    draft = generation / f"{INDEX}.new"
    _remove(draft)
    draft.mkdir()
    index, done = EmbeddedIndex(draft), 0
    graph = reader.Reader(store, index)
    for iri, snapshot in graph.snapshots.items():
        for subjects in reader.subjects_of(store, iri):
            records = graph.records(subjects).items()
            entries = (prepare(subject, one, with_nodes=not snapshot.lacks_people) for subject, one in records)
            index.write((), (entry.document for entry in entries))
            done += len(subjects)
            if progress:
                progress(done, None, f"{done:,} records")
    index.commit()
    _remove(generation / INDEX)
    draft.rename(generation / INDEX)
    return done


class Repair:
    def __init__(self, root: Path, progress: Progress | None) -> None:
        self._root, self._progress, self.report = root, progress, Repaired()

    def _lock(self, file: Path) -> None:
        if not generations.is_lock(file):
            _remove(file)
            file.touch()
            self.report.mended.append(f"{file.relative_to(self._root).as_posix()} was made anew.")

    def _pointer(self, graph: generations.Locked) -> None:
        present = generations.published(self._root)
        try:
            pointer = generations.read_pointer(self._root)
        except Damaged:
            pointer = None
        if pointer:
            # A write that was killed may have left its mark on them.
            named = (pointer.generation, pointer.previous or 0)
            present = sorted({*present, *(one for one in named if generations.folder_of(self._root, one).is_dir())})
        if pointer and {pointer.generation, pointer.previous} <= {*present, 0, None}:
            return
        wanted = pointer or generations.spare_pointer(self._root)
        if wanted and wanted.generation in (*present, 0):
            current, previous = wanted.generation, wanted.previous
        else:
            readable = [number for number in present if _is_readable(generations.folder_of(self._root, number))]
            if not readable:
                raise KgVerifyError(
                    f"The graph at {self._root} has no generation that can be read. Load its sources into a new folder."
                )
            current, previous = readable.pop(), readable.pop() if readable else None
            if wanted:
                lost = f"generation-{wanted.generation}"
                self.report.lost.append(f"{lost} is gone, and with it the last write. Run that again.")
        graph.point(current, previous if previous in (*present, 0) else None)
        self.report.mended.append(f"current.json was written anew, and points to generation {current}.")

    def _generation(self, generation: Path) -> None:
        """Raises Damaged if its store is."""
        store, seal, report = _whole_store(generation), seals.read(generation), self.report
        self._lock(generation / generations.READ_LOCK)
        before = len(report.mended) + len(report.lost)
        try:
            if _was_rewritten(generation):
                raise Damaged(self._root, f"{generation.name}/{STORE} was changed by another program")
            soundness.open_index(generation, store, seal, thorough=True)
        except Damaged as damage:
            records = _rebuild_index(generation, store, self._progress)
            report.mended.append(f"{damage.fault}, so the index was rebuilt from the store's {records:,} records.")
        if not (generation / NOTES).is_dir() or (seal and seals.broken(generation, NOTES, seal, thorough=True)):
            _remove(generation / NOTES)
            (generation / NOTES).mkdir()
            report.mended.append(f"{generation.name}/{NOTES} was started anew. The next refresh reads all of its dump.")
        if seal and seals.broken(generation, FILES, seal, thorough=True):
            _remove(generation / FILES)
            report.mended.append(
                f"{generation.name}/{FILES} was started anew. Later loads know their files by the snapshots' paths."
            )
        if not seal and (generation / seals.SEAL).exists():
            report.mended.append(f"{generation.name}/{seals.SEAL} was written anew.")
        if len(report.mended) + len(report.lost) > before:
            seals.write(generation, generations.PARTS, None)

    def _generations(self, graph: generations.Locked) -> None:
        pointer = generations.read_pointer(self._root)
        can_roll_back = bool(pointer.previous)
        faults = []
        for number in filter(None, (pointer.generation, pointer.previous)):
            try:
                self._generation(generations.folder_of(self._root, number))
            except Damaged as damage:
                faults.append((number, damage.fault))
                can_roll_back = can_roll_back and number != pointer.previous
        for number, fault in faults:
            if number == pointer.generation:
                way = "`kg-verify rollback` goes back to before the last write" if can_roll_back else ""
                way = way or "Restore the folder from a backup, or load the sources into a new one"
                self.report.unmended.append(f"{fault}. The store is not derived, and cannot be rebuilt. {way}.")
            elif len(faults) == 1:
                graph.point(pointer.generation, None)
                self.report.lost.append(f"{fault}, so the last write can no longer be rolled back.")

    def _databases(self) -> None:
        for name, holds in ((live_records.FILE, "live records"), (reviews.FILE, "decisions")):
            file = self._root / name
            try:
                if file.exists():
                    with closing(sqlite3.connect(file)) as db:
                        [[said], *_] = db.execute("PRAGMA quick_check")
                    if said != "ok":
                        raise sqlite3.DatabaseError(said)
            except sqlite3.DatabaseError as error:
                self.report.unmended.append(
                    f"{name} is damaged ({error}). Restore it from a backup, or move it away and lose its {holds}."
                )

    def run(self) -> None:
        if not generations.holds_graph(self._root):
            raise KgVerifyError(f"There is no graph at {self._root}.")
        self._lock(self._root / generations.WRITE_LOCK)
        with generations.write_lock(self._root):
            if not is_shared(self._root):
                graph = generations.Locked(self._root, before=0)
                self._pointer(graph)
                self._generations(graph)
            self._databases()


def repair(root: Path, progress: Progress | None) -> Repaired:
    work = Repair(root, progress)
    work.run()
    return work.report
