"""The command that mends a graph's folder."""

from pathlib import Path

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.model import KgVerifyError


@click.command(epilog="Example: kg-verify repair")
@common.graph_option
@common.format_option
def repair(graph: Path | None, format: str) -> int:
    """Check the graph's files, and rebuild its index, pointer and locks if they are damaged."""
    with common.progress_bar(beside_output=False) as progress:
        done = api.repair(graph=graph, progress=progress)
    if format == "jsonl":
        common.emit(done)
    elif done.mended or done.lost:
        common.show(map(output.safe, [*done.mended, *done.lost]))
    elif not done.unmended:
        common.show(["The graph is healthy. Nothing was changed."])
    for fault in done.unmended:
        common.complain(KgVerifyError(f"not mended: {fault}"))
    return common.FAILED if done.unmended else 0
