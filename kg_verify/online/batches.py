"""Checks many papers online. All are read before any is looked up, so a work that many cite is asked for once."""

import tempfile
from collections.abc import Callable, Iterable, Iterator

import msgspec

from kg_verify.model import Estimate, Paper, Progress
from kg_verify.online.cascade import Cascade


def checked(
    papers: Iterable[Paper], cascade: Cascade, estimated: Callable[[Estimate], None] | None, progress: Progress | None
) -> Iterator[Paper]:
    with tempfile.TemporaryFile() as spool:
        sizes = [spool.write(msgspec.msgpack.encode(paper)) for paper in papers]

        def again() -> Iterator[Paper]:
            spool.seek(0)
            return (msgspec.msgpack.decode(spool.read(size), type=Paper) for size in sizes)

        cascade.look_up((cited for paper in again() for cited in paper.references), estimated, progress)
        for paper in again():
            paper.results, paper.references = cascade.check(paper.references), []
            yield paper
