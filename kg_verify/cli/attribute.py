"""The command that finds the source of each sentence."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import PATH, graph_option
from kg_verify.model import Answer, KgVerifyError
from kg_verify.reports.terminal import safe


def _write(format: str, answers: Iterator[Answer]) -> None:
    from kg_verify.reports import answer_text

    if format == "html":
        from kg_verify.reports import html

        sys.stdout.buffer.write(html.answers(list(answers)).encode(errors="replace"))
    elif format == "text":
        for line in answer_text.report(answers):
            common.show([line])
    for answer in answers:
        for sentence in answer.sentences if format == "jsonl" else ():
            common.emit(sentence)
        if format == "cited":
            lines = answer.cited.rstrip("\n").split("\n")
            common.show(map(safe, lines) if sys.stdout.isatty() else lines)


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
def attribute(
    answer: Path, more: Sequence[Path], sources: Sequence[Path], graph: Path | None, format: str, exit_zero: bool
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
        answers = api.attribute_file(answer, [*sources, *more], graph=graph, skipped=failed, progress=progress)
        _write(format, watched(answers))
    return status
