"""Opens a generation for reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoxigraph import Store

from kg_verify.model import KgVerifyError
from kg_verify.store import live_records
from kg_verify.store.embedded import generations, soundness
from kg_verify.store.embedded.tantivy_index import EmbeddedIndex
from kg_verify.store.reader import NO_GRAPH, Reader
from kg_verify.store.reviews import Reviews


class GenerationReader(Reader):
    def outdated(self, root: Path) -> bool:
        return generations.current(root) != self.folder


def at(generation: Path, *, with_live: bool = True) -> Reader:
    """A generation that someone else keeps on disk."""
    store, index = soundness.opened(generation)
    root = generation.parent
    return GenerationReader(
        store, index, generation, live_records.existing(root) if with_live else None, Reviews(root).weights()
    )


@contextmanager
def opened(root: Path) -> Iterator[Reader]:
    """The generation that is current now. It stays on disk, whatever is written meanwhile, until the block ends."""
    with generations.pinned(root) as folder:
        reader = (
            at(folder)
            if folder
            else GenerationReader(
                Store(), EmbeddedIndex(None), None, live_records.existing(root), Reviews(root).weights()
            )
        )
        if not (folder or reader.live):
            raise KgVerifyError(NO_GRAPH.format(root))
        try:
            yield reader
        finally:
            if reader.live:
                reader.live.close()
