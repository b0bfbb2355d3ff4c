"""Commands that look into the graph."""

import sys
from pathlib import Path

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import format_option, graph_option, sample_option
from kg_verify.model import KgVerifyError, Violation


@click.command(epilog="Example: kg-verify why 10.1109/CVPR.2016.90 authors")
@click.argument("subject")
@click.argument("field", required=False)
@graph_option
@sample_option
@click.option(
    "--format", type=click.Choice(["text", "jsonl", "prov"]), default="text", help="prov is PROV-O in Turtle."
)
def why(subject: str, field: str | None, graph: Path | None, sample: bool, format: str) -> int:
    """Show what each source says of a work, a person, a venue or an entity.

    SUBJECT is a DOI, an arXiv id, a title or a part of one, a whole citation, a name or an ORCID. FIELD picks one
    field or relation.
    """
    with common.opened(graph, sample) as opened:
        explanation = opened.why(subject, field)
    if field and field not in api.FIELDS and not (explanation.entities or explanation.people):
        raise KgVerifyError(
            f"There is no field {field!r}. A work's are: {', '.join(api.FIELDS)}. Put a name in quotes."
        )
    if format == "jsonl":
        common.emit(explanation)
    elif format == "prov":
        sys.stdout.buffer.write(output.explanation_in_prov(explanation))
    elif lines := list(output.explanation(explanation, field)):
        common.show(lines)
    if explanation.is_empty:
        common.show(["The graph holds no such work, person, venue or entity."], err=True)
    return common.FLAGGED_SOMETHING if explanation.is_empty else 0


@click.command(epilog="Example: kg-verify status --coverage")
@graph_option
@sample_option
@format_option
@click.option("--coverage", is_flag=True, help="List the venues and years that are covered.")
def status(graph: Path | None, sample: bool, format: str, coverage: bool) -> None:
    """List the sources, their dates and their coverage."""
    with common.opened(graph, sample) as opened:
        held = opened.status()
    if format == "jsonl":
        common.emit(held)
    else:
        common.show(output.status(held, coverage=coverage))


@click.command(epilog="Example: kg-verify sparql 'SELECT * { ?record dcterms:title ?title } LIMIT 5'")
@click.argument("query")
@graph_option
@sample_option
@click.option("--format", default="", help="tsv, csv, json or xml for a table; turtle or ntriples for triples.")
@click.option("--timeout", type=click.FloatRange(0, 1e6), default=60, metavar="SECONDS", help="When to stop the query.")
def sparql(query: str, graph: Path | None, sample: bool, format: str, timeout: float) -> None:
    """Run a read-only SPARQL query, or with - the one on standard input."""
    text = api.InputFile.read(Path(query)).text if query == "-" else query
    with common.opened(graph, sample) as opened:
        opened.sparql(text, sys.stdout.buffer, format=format, timeout=timeout)


@click.command(epilog="Example: kg-verify export --format turtle > graph.ttl")
@graph_option
@sample_option
@click.option("--format", type=click.Choice(["nquads", "turtle", "csl-json"]), default="nquads")
@click.option("--neo4j", metavar="bolt://[USER@]HOST[:PORT][/DB]", help="Mirror to Neo4j, with NEO4J_PASSWORD.")
def export(graph: Path | None, sample: bool, format: output.ExportFormat, neo4j: str | None) -> None:
    """Write the graph to standard output, or mirror it to Neo4j."""
    with common.opened(graph, sample) as opened:
        if not neo4j:
            opened.export(sys.stdout.buffer, format)
            return
        with common.progress_bar(beside_output=False) as progress:
            common.show([output.mirrored(opened.mirror(neo4j, progress))])


@click.command(epilog="Example: kg-verify validate --shapes shapes.ttl --source drugs.ttl")
@graph_option
@sample_option
@format_option
@click.option("--shapes", type=common.PATH, multiple=True, metavar="FILE", help="Default: kg-verify's, for records.")
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Validate only this source. May be repeated.")
def validate(graph: Path | None, sample: bool, format: str, shapes: tuple[Path, ...], sources: tuple[str, ...]) -> int:
    """Check the graph against SHACL shapes."""

    def tell(violation: Violation) -> None:
        if format == "jsonl":
            common.emit(violation)
        else:
            common.show(output.violation(violation))

    with common.opened(graph, sample) as opened:
        done = opened.validate(*shapes, sources=sources, found=tell)
    common.show(output.validation(done), err=format == "jsonl")
    if done.count:
        return common.FLAGGED_SOMETHING
    return 0 if done.conforms else common.FAILED


@click.command(epilog="Example: kg-verify path 'Kaiming He' 10.1109/CVPR.2016.90")
@click.argument("start")
@click.argument("end")
@graph_option
@sample_option
@format_option
@click.option("--hops", type=int, default=4, show_default=True, help="The most steps that a path may have.")
@click.option("--limit", type=int, default=3, show_default=True, help="The most paths to show.")
def path(start: str, end: str, graph: Path | None, sample: bool, format: str, hops: int, limit: int) -> int:
    """Show how two things are connected, and who says so.

    START and END are names, IRIs, DOIs or titles.
    """
    with common.opened(graph, sample) as opened:
        found = opened.path(start, end, hops=hops, limit=limit)
    if format == "jsonl":
        common.emit(found)
    else:
        common.show(output.connection(found))
    return 0 if found.paths else common.FLAGGED_SOMETHING


@click.command(epilog="Example: kg-verify neighbourhood 'Random Forests' --hops 2 > around.ttl")
@click.argument("centre")
@graph_option
@sample_option
@click.option("--hops", type=int, default=1, show_default=True, help="How far to go.")
@click.option("--limit", type=int, default=200, show_default=True, help="The most nodes.")
def neighbourhood(centre: str, graph: Path | None, sample: bool, hops: int, limit: int) -> None:
    """Write the nodes around a work, a person or an entity as Turtle."""
    with common.opened(graph, sample) as opened:
        sys.stdout.buffer.write(opened.to_rdflib(centre, hops=hops, limit=limit).serialize(encoding="utf-8"))


COMMANDS = [why, path, neighbourhood, status, sparql, validate, export]
