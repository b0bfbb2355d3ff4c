"""The command that finds the source of each sentence."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import PATH, graph_option
from kg_verify.model import Answer, KgVerifyError


def _write(format: str, answers: Iterator[Answer]) -> None:
    if format == "html":
        sys.stdout.buffer.write(output.answer_page(answers).encode(errors="replace"))
    elif format == "text":
        common.show_as_they_come(output.answer_report(answers))
    elif format == "jsonl":
        for answer in answers:
            for sentence in answer.sentences:
                common.emit(sentence)
    else:
        for answer in answers:
            lines = answer.cited.rstrip("\n").split("\n")
            common.show(map(output.safe, lines) if sys.stdout.isatty() else lines)


@click.command(epilog="Example: kg-verify attribute answer.md --sources papers/ notes.txt")
@click.argument("answer", type=PATH)
@click.argument("more", nargs=-1, type=PATH, metavar="")
@click.option(
    "--sources", type=PATH, multiple=True, metavar="PATH…", help="Files and folders. Default: the graph's texts."
)
@graph_option
@click.option(
    "--format",
    type=click.Choice(["text", "jsonl", "html", "cited"]),
    default="text",
    help="cited is the answer with citations added.",
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if something is flagged.")
@common.encoding_option
def attribute(
    answer: Path,
    more: Sequence[Path],
    sources: Sequence[Path],
    graph: Path | None,
    format: str,
    exit_zero: bool,
    encoding: str | None,
) -> int:
    """Give each sentence of an answer the source sentences behind it.

    ANSWER is a document, or JSON Lines of {"id", "text", "sources": [{"id", "text"}]}; - is standard input.
    """
    if more and not sources:
        raise click.UsageError("Give one ANSWER, and its sources after --sources.")
    status = 0

    def failed(problem: str) -> None:
        nonlocal status
        common.complain(KgVerifyError(problem))
        status = common.FAILED

    def watched(answers: Iterator[Answer]) -> Iterator[Answer]:
        nonlocal status
        for found in answers:
            if found.problem:
                failed(found.problem)
            if not exit_zero and any(sentence.flagged for sentence in found.sentences):
                status = max(status, common.FLAGGED_SOMETHING)
            yield found

    with common.progress_bar(beside_output=format == "jsonl") as progress:
        answers = api.attribute_file(
            answer, [*sources, *more], graph=graph, skipped=failed, progress=progress, encoding=encoding
        )
        _write(format, watched(answers))
    return status
