"""Opens a graph of either kind. Nothing for servers is imported unless the graph is on them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from kg_verify.model import KgVerifyError
from kg_verify.store import live_records, reader
from kg_verify.store.embedded import generation_reader, generations


def is_shared(root: Path) -> bool:
    return (root / generations.SHARED).exists()


@contextmanager
def opened(root: Path) -> Iterator[reader.Reader]:
    """The graph that a folder holds, or that it points to."""
    with ExitStack() as held:
        if not is_shared(root):
            yield held.enter_context(generation_reader.opened(root))
            return
        from kg_verify.store.remote.remote_reader import connect

        remembered = live_records.existing(root)
        if not (found := connect(root, remembered and held.enter_context(closing(remembered)))):
            raise KgVerifyError(reader.NO_GRAPH.format(f"the servers of {root}"))
        yield found
