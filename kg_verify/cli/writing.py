"""Commands that change the graph."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import PATH, format_option, graph_option
from kg_verify.ingest.options import LoadOptions
from kg_verify.model import KgVerifyError
from kg_verify.reports import holdings
from kg_verify.reports.terminal import count, safe


def _years(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{4})?(\s*[-–:]\s*)?(\d{4})?", text.strip())
    if not match or not (match[1] or match[3]):
        raise KgVerifyError(f"--year takes 2020, 2015-2020, 2015- or -2020, not {text!r}.")
    return int(match[1] or 1), int(match[3] or (9999 if match[2] else match[1]))


@click.command(epilog="Example: kg-verify load dblp.xml.gz --year 2015-")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@graph_option
@format_option
@click.option("--complete", is_flag=True, help="The files list each of their venues' years in full.")
@click.option("--source", metavar="NAME", help="What to call the source.")
@click.option("--authority", type=float, metavar="0..1", help="How far to trust the source.")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="The snapshot's date.")
@click.option("--year", help="Keep these years: 2020, 2015-2020, 2015- or -2020.")
@click.option("--type", "types", multiple=True, help="Keep this type, such as article or paper. Repeatable.")
@click.option("--venue", "venues", multiple=True, help="Keep this venue, by name or ISSN. Repeatable.")
@click.option("--doi-prefix", "doi_prefixes", multiple=True, help="Keep DOIs with this prefix. Repeatable.")
@click.option("--citations", is_flag=True, help="Keep citation links.")
@click.option("--abstracts", is_flag=True, help="Keep abstracts.")
def load(
    paths: Sequence[Path], graph: Path | None, format: str, as_of: datetime | None, year: str | None, **rest: Any
) -> None:
    """Put records into the graph, from files, folders or archives in any supported form."""
    options = LoadOptions(as_of=as_of.date() if as_of else None, years=_years(year) if year else None, **rest)
    with common.progress_bar("record", beside_output=False) as progress:
        report = api.load(*paths, graph=graph, options=options, progress=progress)
    if format == "jsonl":
        common.emit(report)
    else:
        common.show(holdings.load(report))


@click.command(epilog="Example: kg-verify drop openalex")
@click.argument("source")
@graph_option
def drop(source: str, graph: Path | None) -> None:
    """Remove a source, by the name that `status` gives it."""
    common.show([f"{safe(source)}: {count(api.drop(source, graph=graph), 'record')} removed."])


COMMANDS = [load, drop]
