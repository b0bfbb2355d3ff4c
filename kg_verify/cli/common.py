"""Options and output that the commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.model import Progress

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
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="The encoding of files that are not in UTF-8 or UTF-16, such as cp1250. Default: a guess.",
)


def _online(_: click.Context, __: click.Parameter, given: bool | None) -> bool:
    return api.online_by_default() if given is None else given


online_option = click.option(
    "--online/--offline",
    default=None,
    callback=_online,
    help="Ask live services about references or names that the graph cannot settle. Default: off, or as set.",
)


def opened(graph: Path | None, sample: bool, online: bool = False) -> api.Graph:
    return api.open_sample(online=online) if sample else api.open_graph(graph, online=online)


@contextmanager
def progress_bar(*, beside_output: bool = True) -> Iterator[Progress | None]:
    """A bar, where there is a terminal to draw on.

    Output that scrolls in the same terminal shows the progress itself, and would tear the bar.
    """
    if not sys.stderr.isatty() or (beside_output and sys.stdout.isatty()):
        yield None
        return
    from rich import console, progress
    from rich.markup import escape

    columns = [*progress.Progress.get_default_columns(), progress.TimeElapsedColumn()]
    screen = console.Console(stderr=True)
    with progress.Progress(*columns, console=screen, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("Starting", total=None)

        def update(done: int, total: int | None, what: str) -> None:
            # The bar stays short of full while the last steps run, so that its clock goes on.
            bar.update(
                task, completed=done, total=(total or 2 * done + 1) * 1.001, description=escape(output.safe(what))
            )

        yield update


def show(lines: Iterable[str], *, err: bool = False) -> None:
    # By name, since a progress bar replaces these streams to keep its line clear.
    click.echo("\n".join(lines), file=sys.stderr if err else sys.stdout)


def emit(value: object) -> None:
    sys.stdout.buffer.write(output.json_line(value))


def show_as_they_come(lines: Iterable[str]) -> None:
    for line in lines:
        show([line])


def complain(error: Exception) -> None:
    message = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
    show(map(output.safe, f"kg-verify: {message}".splitlines()), err=True)
