"""Commands that look into the graph."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_verify.cli import common
from kg_verify.cli.common import FormatOption, GraphOption, SampleOption
from kg_verify.model import KgVerifyError
from kg_verify.readers import files
from kg_verify.readers.decoding import decode
from kg_verify.reports import holdings, provenance
from kg_verify.resolve.values import FIELDS


def why(
    work: Annotated[str, typer.Argument(help="A DOI, an arXiv id, a title or a whole citation.")],
    field: Annotated[str | None, typer.Argument(help=f"Show one field: {', '.join(FIELDS)}.")] = None,
    graph: GraphOption = None,
    sample: SampleOption = False,
    format: FormatOption = "text",
) -> None:
    """Show what each source says of a work. Example: kg-verify why 10.1109/CVPR.2016.90 authors"""
    if field and field not in FIELDS:
        raise KgVerifyError(f"There is no field {field!r}. The fields are: {', '.join(FIELDS)}. Put a title in quotes.")
    with common.opened(graph, sample) as opened:
        explanation = opened.why(work)
    if format == "jsonl":
        common.emit(explanation)
    elif explanation.works or explanation.result:
        common.show(provenance.report(explanation, field))
    if not explanation.works:
        common.show(["The graph holds no such work."], err=True)
        raise typer.Exit(common.FLAGGED_SOMETHING)


def status(
    graph: GraphOption = None,
    sample: SampleOption = False,
    coverage: Annotated[bool, typer.Option("--coverage", help="List the venues and years that are covered.")] = False,
    format: FormatOption = "text",
) -> None:
    """List the sources, their dates and their coverage. Example: kg-verify status --coverage"""
    with common.opened(graph, sample) as opened:
        held = opened.status()
    if format == "jsonl":
        common.emit(held)
    else:
        common.show(holdings.status(held, coverage=coverage))


def sparql(
    query: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    graph: GraphOption = None,
    sample: SampleOption = False,
    format: Annotated[str, typer.Option(help="tsv, csv, json or xml for a table; turtle or ntriples for triples.")] = "",
    timeout: Annotated[float, typer.Option(min=0, max=1e6, help="Seconds after which the query is stopped.")] = 60,
) -> None:
    """Run a read-only query. Example: kg-verify sparql 'SELECT * { ?r dcterms:title ?title } LIMIT 5'"""
    text = decode(files.content(Path(query)), "standard input") if query == "-" else query
    with common.opened(graph, sample) as opened:
        opened.sparql(text, sys.stdout.buffer, format=format, timeout=timeout)


def export(
    graph: GraphOption = None,
    sample: SampleOption = False,
    format: Annotated[Literal["nquads", "turtle", "csl-json"], typer.Option()] = "nquads",
) -> None:
    """Write the graph to standard output. Example: kg-verify export --format turtle > graph.ttl"""
    with common.opened(graph, sample) as opened:
        opened.export(sys.stdout.buffer, format)
