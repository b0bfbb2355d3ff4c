"""Commands that hold claims and questions against the graph."""

from collections.abc import Iterator
from pathlib import Path

import click

from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import PATH, format_option, graph_option, sample_option
from kg_verify.model import Claim


@click.command(epilog='Example: kg-verify claim --sample "Devlin introduced BERT at ICML in 2017"')
@click.argument("text", required=False)
@click.option("--file", type=PATH, help='A text, or JSON rows of {"id", "text"} or of statements; - is standard input.')
@graph_option
@sample_option
@common.online_option
@format_option
@click.option("--queries", is_flag=True, help="Show the SPARQL queries in the text report.")
@click.option("--passages/--no-passages", default=True, help="Read the graph's texts where its triples do not decide.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if something is refuted or disputed.")
@common.encoding_option
def claim(
    text: str | None,
    file: Path | None,
    graph: Path | None,
    sample: bool,
    online: bool,
    format: str,
    queries: bool,
    passages: bool,
    exit_zero: bool,
    encoding: str | None,
) -> int:
    """Give each sentence of a text a verdict, part by part."""
    if (text is None) == (file is None):
        raise click.UsageError("Give either a TEXT or --file.")
    status = 0

    def watched(results: Iterator[Claim]) -> Iterator[Claim]:
        nonlocal status
        for result in results:
            if result.problem:
                status = common.FAILED
            elif result.verdict in ("refuted", "disputed") and not exit_zero:
                status = max(status, common.FLAGGED_SOMETHING)
            yield result

    with common.opened(graph, sample, online) as opened:
        results = watched(
            opened.claim_file(file, passages=passages, encoding=encoding)
            if file
            else opened.claim(text or "", passages=passages)
        )
        if format == "jsonl":
            for result in results:
                common.emit(result)
        else:
            common.show_as_they_come(output.claim_report(results, queries=queries))
    return status


@click.command(epilog='Example: kg-verify context --sample "Who wrote BERT?"')
@click.argument("question")
@graph_option
@sample_option
@format_option
@click.option(
    "--budget", type=click.IntRange(1, 1_000_000), default=2000, metavar="CHARACTERS", help="The most to print."
)
def context(question: str, graph: Path | None, sample: bool, format: str, budget: int) -> int:
    """Print the resolved facts that bear on a question, with their sources, for a prompt."""
    with common.opened(graph, sample) as opened:
        found = opened.context(question, budget=budget)
    if format == "jsonl":
        common.emit(found)
    elif found.text:
        common.show(map(output.safe, found.text.splitlines()))
    if not found.facts:
        common.show(["No fact fits the budget." if found.left_out else "The graph holds nothing on this."], err=True)
    return 0 if found.facts else common.FLAGGED_SOMETHING


COMMANDS = [claim, context]
