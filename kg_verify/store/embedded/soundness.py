"""Opens a generation's store and index, unless they are damaged or do not belong together."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pyoxigraph import NamedNode, Quad, Store

from kg_verify.store import authority, queries, rdf, reader
from kg_verify.store.embedded import seals
from kg_verify.store.embedded.generations import INDEX, STORE, Damaged
from kg_verify.store.embedded.tantivy_index import EmbeddedIndex

# With no seal, the records are counted if the index has no more than this, and else a few of them are looked up.
_COUNTED = 2000
_SAMPLED_SNAPSHOTS = 20
# A block of RocksDB's holds many triples, so not every value has to be looked up to read them all.
_VALUE_STEP = 8
_LIBRARY_ERRORS = (OSError, RuntimeError, ValueError)


def _is_panic(error: BaseException) -> bool:
    """Rust's panics have no class that could be imported."""
    return type(error).__name__ == "PanicException"


def is_damage(error: BaseException) -> bool:
    """Whether it is how RocksDB or Tantivy reports, while it reads, that a file's bytes are wrong."""
    return _is_panic(error) or (isinstance(error, _LIBRARY_ERRORS) and "corrupt" in str(error).lower())


def _check_seal(generation: Path, part: str, seal: seals.Seal | None, *, thorough: bool) -> None:
    if seal and (fault := seals.broken(generation, part, seal, thorough=thorough)):
        raise Damaged(generation.parent, f"{generation.name}/{fault}")


def _read(store: Store, *, thorough: bool) -> None:
    """Meets RocksDB's errors outside a query, since one that sorts its rows never ends on them.

    The triples are kept in several orders, each in files of its own, so they are read by subject, property and value.
    """
    loaded = store.quads_for_pattern(None, NamedNode(rdf.expand("kgv:loader")), None)
    quads = store if thorough else (one for snapshot in loaded for one in _about(store, snapshot))
    properties = set()
    for at, quad in enumerate(quads):
        properties.add(quad.predicate)
        if at % _VALUE_STEP == 0:
            next(store.quads_for_pattern(None, None, quad.object), None)
    for predicate in properties if thorough else ():
        deque(store.quads_for_pattern(None, predicate, None), maxlen=0)


def _about(store: Store, quad: Quad) -> Iterator[Quad]:
    return store.quads_for_pattern(quad.subject, None, None)


def open_store(generation: Path, seal: seals.Seal | None, *, thorough: bool = False) -> Store:
    _check_seal(generation, STORE, seal, thorough=thorough)
    try:
        store = Store.read_only(str(generation / STORE))
        is_blank = not seal and next(iter(store), None) is None
        _read(store, thorough=thorough and not seal)
    except _LIBRARY_ERRORS as error:
        raise Damaged(generation.parent, f"{generation.name}/{STORE} cannot be read ({error})") from error
    # RocksDB takes a shortened manifest for that of an empty store.
    if is_blank and sum(file.suffix == ".sst" for file in (generation / STORE).iterdir()) > 1:
        raise Damaged(generation.parent, f"{generation.name}/{STORE} has lost its contents")
    return store


def _agrees(store: Store, index: EmbeddedIndex, *, thorough: bool) -> bool:
    snapshots = [iri for iri, held in reader.snapshots_in(store).items() if held.loader != authority.FACTS]
    rows = [queries.select(store, "records-of-snapshot", snapshot=[NamedNode(iri)]) for iri in snapshots]
    if thorough or len(index) <= _COUNTED:
        most = len(index) + 1
        if sum(1 for each in rows for _ in islice(each, most)) != len(index):
            return False
        rows = [queries.select(store, "records-of-snapshot", snapshot=[NamedNode(iri)]) for iri in snapshots]
    sample = {rdf.digest(row[0]) for each in rows[-_SAMPLED_SNAPSHOTS:] for row in islice(each, 1)}
    return len(index.held(sample)) == len(sample)


def open_index(generation: Path, store: Store, seal: seals.Seal | None, *, thorough: bool = False) -> EmbeddedIndex:
    root, name = generation.parent, f"{generation.name}/{INDEX}"
    _check_seal(generation, INDEX, seal, thorough=thorough)
    # Tantivy would start an empty index in its place.
    if not (generation / INDEX / "meta.json").is_file():
        raise Damaged(root, f"{name}/meta.json is missing")
    try:
        index = EmbeddedIndex(generation / INDEX)
        agrees = bool(seal) or _agrees(store, index, thorough=thorough)
    except BaseException as error:
        if not (isinstance(error, _LIBRARY_ERRORS) or _is_panic(error)):
            raise
        raise Damaged(root, f"{name} cannot be read ({' '.join(str(error).split())[:200]})") from error
    if not agrees:
        raise Damaged(root, f"{name} does not have the records of the store")
    return index


def opened(generation: Path, *, before_writing: bool = False) -> tuple[Store, EmbeddedIndex]:
    """A write seals what it starts from, so a generation that has no seal is then checked in full."""
    seal = seals.read(generation)
    store = open_store(generation, seal)
    return store, open_index(generation, store, seal, thorough=before_writing and not seal)
