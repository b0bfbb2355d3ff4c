"""Commands that change the graph."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Any

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import format_option, graph_option
from kg_verify.model import KgVerifyError, Plan, Refreshed


def _years(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{4})?(\s*[-–:]\s*)?(\d{4})?", text.strip())
    if not match or not (match[1] or match[3]):
        raise KgVerifyError(f"--year takes 2020, 2015-2020, 2015- or -2020, not {text!r}.")
    return int(match[1] or 1), int(match[3] or (9999 if match[2] else match[1]))


_LOAD_OPTIONS = [
    graph_option,
    format_option,
    click.option(
        "--complete", is_flag=True, help="The files list their venues' years, or their entities' values, in full."
    ),
    click.option("--authority", type=float, metavar="0..1", help="How far to trust the source."),
    click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The snapshot's date."),
    click.option("--year", help="Keep these years: 2020, 2015-2020, 2015- or -2020."),
    click.option("--type", "types", multiple=True, help="Keep this type, such as article or paper. Repeatable."),
    click.option("--venue", "venues", multiple=True, help="Keep this venue, by name or ISSN. Repeatable."),
    click.option("--doi-prefix", "doi_prefixes", multiple=True, help="Keep DOIs with this prefix. Repeatable."),
    click.option("--citations", is_flag=True, help="Keep citation links."),
    click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler."),
    click.option("--abstracts", is_flag=True, help="Keep abstracts."),
    common.encoding_option,
]


def _load_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return reduce(lambda decorated, option: option(decorated), reversed(_LOAD_OPTIONS), command)


def _fields(as_of: datetime | None, year: str | None, **rest: Any) -> dict[str, Any]:
    return {"as_of": as_of.date() if as_of else None, "years": _years(year) if year else None, **rest}


def _preview(paths: Sequence[str], options: api.LoadOptions, format: str) -> None:
    for found in api.preview(*paths, options=options):
        if format == "jsonl":
            common.emit(found)
        else:
            common.show(output.preview_lines(found))


@click.command(epilog="Example: kg-verify load dblp.xml.gz --year 2015-")
@click.argument("paths", nargs=-1, required=True)
@click.option("--text", is_flag=True, help="Read prose, and records' abstracts, for facts.")
@click.option("--source", metavar="NAME", help="What to call the source.")
@click.option("--complete-for", multiple=True, metavar="RELATION", help="The files list all its values. Repeatable.")
@click.option("--class", "classes", multiple=True, metavar="Q5", help="Keep Wikidata's instances of this. Repeatable.")
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Keep Wikidata's names in it. Repeatable.")
@click.option("--preview", is_flag=True, help="Show the entities and facts that it would make, and write nothing.")
@click.option("--mapping", metavar="FILE", help="A TOML file that says how to read a table or JSON.")
@_load_options
def load(
    paths: Sequence[str], graph: Path | None, format: str, scheduler: str | None, preview: bool, **rest: Any
) -> None:
    """Put records, RDF, tables, JSON, a Neo4j graph (bolt://…) or, with --text, prose into the graph."""
    options = api.LoadOptions(**_fields(**rest))
    if preview:
        _preview(paths, options, format)
        return
    with common.progress_bar(beside_output=False) as progress:
        report = api.load(*paths, graph=graph, options=options, scheduler=scheduler, progress=progress)
    if format == "jsonl":
        common.emit(report)
    else:
        common.show(output.load(report))


@click.command(epilog="Example: kg-verify refresh dblp retraction-watch")
@click.argument("sources", nargs=-1)
@click.option("--from", "path", metavar="PATH", help="Use this dump, and download nothing.")
@click.option("--dry-run", is_flag=True, help="Only say what would be downloaded.")
@click.option(
    "--force", is_flag=True, help="Accept a dump that has shrunk or is older, or a disk that looks too small."
)
@click.option("--unfiltered", is_flag=True, help="Forget the filters of earlier runs.")
@_load_options
def refresh(sources: Sequence[str], path: str | None, graph: Path | None, format: str, **rest: Any) -> int:
    """Download what has changed in the sources, and apply it.

    SOURCES are acl, arxiv, crossref, dblp, openalex and retraction-watch; without any, all that are loaded.
    Filters are remembered, and new ones replace them.
    """

    def planned(plan: Plan) -> None:
        common.show([output.plan(plan)], err=format == "jsonl" or not rest["dry_run"])

    def finished(done: Refreshed) -> None:
        if done.outcome == "failed":
            common.complain(KgVerifyError(f"{done.source} was not refreshed. {done.reason}"))
        if format == "jsonl":
            common.emit(done)
        elif lines := list(output.refreshed(done)):
            common.show(lines)

    options = api.RefreshOptions(**_fields(**rest))
    with common.progress_bar(beside_output=False) as progress:
        outcomes = api.refresh(
            *sources, graph=graph, path=path, options=options, planned=planned, finished=finished, progress=progress
        )
    return common.FAILED if any(done.outcome == "failed" for done in outcomes) else 0


@click.command(epilog="Example: kg-verify drop openalex")
@click.argument("source")
@graph_option
@click.option("--purge", is_flag=True, help="Rebuild the graph and keep no way back, so that none of it stays on disk.")
def drop(source: str, graph: Path | None, purge: bool) -> None:
    """Remove a source, by the name that `status` gives it."""
    records = api.drop(source, graph=graph, purge=purge)
    removed = f"{output.count(records, 'record')} removed" if records else "removed"
    is_final = purge or api.is_shared(graph) or source.endswith("-live")
    way_back = "" if is_final else " It stays on disk for `kg-verify rollback`."
    common.show([f"{output.safe(source)}: {removed}.{way_back}"])


@click.command(epilog="Example: kg-verify rollback")
@graph_option
def rollback(graph: Path | None) -> None:
    """Undo the last load, refresh or drop."""
    api.rollback(graph=graph)
    common.show(["The last write is undone. Another rollback would bring it back."])


COMMANDS = [load, refresh, drop, rollback]
