"""Options and output that the commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from kg_verify import api
from kg_verify.reports.terminal import safe

FLAGGED_SOMETHING = 1
FAILED = 2

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
graph_option = click.option(
    "--graph",
    type=PATH,
    metavar="DIR",
    help="The graph's folder. Default: KG_VERIFY_GRAPH, else the user's data folder.",
)
sample_option = click.option("--sample", is_flag=True, help="Use the bundled sample graph.")
format_option = click.option(
    "--format", type=click.Choice(["text", "jsonl"]), default="text", help="Output for people or for programs."
)


def opened(graph: Path | None, sample: bool) -> api.Graph:
    return api.open_sample() if sample else api.open_graph(graph)


def show(lines: Iterable[str], *, err: bool = False) -> None:
    click.echo("\n".join(lines), err=err)


def emit(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def complain(error: Exception) -> None:
    message = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
    show(map(safe, f"kg-verify: {message}".splitlines()), err=True)
