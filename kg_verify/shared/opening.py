"""Opens a graph of either kind. Nothing for servers is imported unless the graph is on them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from kg_verify.graph import generations, journal, reader
from kg_verify.model import KgVerifyError


def is_shared(root: Path) -> bool:
    return (root / generations.SHARED).exists()


@contextmanager
def opened(root: Path) -> Iterator[reader.Reader]:
    """The graph that a folder holds, or that it points to."""
    with ExitStack() as held:
        if not is_shared(root):
            yield held.enter_context(reader.opened(root))
            return
        from kg_verify.shared.reader import connect

        remembered = journal.existing(root)
        if not (found := connect(root, remembered and held.enter_context(closing(remembered)))):
            raise KgVerifyError(reader.NO_GRAPH.format(f"the servers of {root}"))
        yield found
