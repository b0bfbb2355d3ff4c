"""Commands that change the graph."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import FormatOption, GraphOption
from kg_verify.ingest.options import LoadOptions, Progress
from kg_verify.model import KgVerifyError
from kg_verify.reports import holdings
from kg_verify.reports.terminal import count, safe


def _years(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{4})?(\s*[-–:]\s*)?(\d{4})?", text.strip())
    if not match or not (match[1] or match[3]):
        raise KgVerifyError(f"--year takes 2020, 2015-2020, 2015- or -2020, not {text!r}.")
    return int(match[1] or 1), int(match[3] or (9999 if match[2] else match[1]))


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = [*progress.Progress.get_default_columns(), progress.TimeElapsedColumn()]
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Loading", total=None)

        def update(read: int, size: int, records: int) -> None:
            bar.update(task, completed=min(read, size - 1), total=size, description=count(records, "record"))

        yield update


def load(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives, in any supported form.")],
    graph: GraphOption = None,
    complete: Annotated[bool, typer.Option("--complete", help="The files list each of their venues' years in full.")] = False,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="What to call the source.")] = None,
    authority: Annotated[float | None, typer.Option(metavar="0..1", help="How far to trust the source.")] = None,
    as_of: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The snapshot's date.")] = None,
    year: Annotated[str | None, typer.Option(help="Keep these years: 2020, 2015-2020, 2015- or -2020.")] = None,
    types: Annotated[list[str] | None, typer.Option("--type", help="Keep this type, such as article or paper.")] = None,
    venue: Annotated[list[str] | None, typer.Option(help="Keep this venue, by name or ISSN.")] = None,
    doi_prefix: Annotated[list[str] | None, typer.Option(help="Keep DOIs with this prefix.")] = None,
    citations: Annotated[bool, typer.Option("--citations", help="Keep citation links.")] = False,
    abstracts: Annotated[bool, typer.Option("--abstracts", help="Keep abstracts.")] = False,
    format: FormatOption = "text",
) -> None:
    """Put records into the graph. Example: kg-verify load dblp.xml.gz --year 2015-"""
    options = LoadOptions(
        source=source,
        authority=authority,
        complete=complete,
        as_of=as_of.date() if as_of else None,
        years=_years(year) if year else None,
        types=tuple(types or ()),
        venues=tuple(venue or ()),
        doi_prefixes=tuple(doi_prefix or ()),
        citations=citations,
        abstracts=abstracts,
    )
    with _progress_bar() as progress:
        report = api.load(*paths, graph=graph, options=options, progress=progress)
    if format == "jsonl":
        common.emit(report)
    else:
        common.show(holdings.load(report))


def drop(source: Annotated[str, typer.Argument(help="A name that `status` lists.")], graph: GraphOption = None) -> None:
    """Remove a source from the graph. Example: kg-verify drop openalex"""
    common.show([f"{safe(source)}: {count(api.drop(source, graph=graph), 'record')} removed."])
