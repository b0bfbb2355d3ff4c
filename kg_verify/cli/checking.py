"""Commands that read a user's references."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import FormatOption, GraphOption, SampleOption
from kg_verify.model import FLAGGED, KgVerifyError, Reference
from kg_verify.reports import text
from kg_verify.reports.terminal import count

Paths = Annotated[list[Path], typer.Argument(help='BibTeX, or JSON Lines of {"id", "text"}; - is standard input.')]


class _Inputs:
    """The references of several files. One that cannot be read is reported, and the rest go on."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self.failed = False

    def __iter__(self) -> Iterator[Reference]:
        for path in self._paths:
            try:
                for cited in api.extract(path):
                    self.failed |= bool(cited.problem)
                    yield cited
            except KgVerifyError as error:
                common.complain(error)
                self.failed = True


def check(
    paths: Paths,
    graph: GraphOption = None,
    sample: SampleOption = False,
    format: FormatOption = "text",
    everything: Annotated[bool, typer.Option("--all", help="List verified references too.")] = False,
    exit_zero: Annotated[bool, typer.Option("--exit-zero", help="Exit with 0 even if something is flagged.")] = False,
) -> None:
    """Give each reference a verdict. Example: kg-verify check references.bib"""
    inputs, results, flagged = _Inputs(paths), [], False
    with common.opened(graph, sample) as opened:
        for result in opened.check_references(inputs):
            flagged |= result.verdict in FLAGGED
            if format == "jsonl":
                common.emit(result)
            else:
                results.append(result)
    if results:
        note = ["Checked against the sample graph, which holds about a hundred works.", ""] * sample
        common.show([*note, *text.report(results, everything=everything)])
    raise typer.Exit(common.FAILED if inputs.failed else common.FLAGGED_SOMETHING if flagged and not exit_zero else 0)


def extract(paths: Paths) -> None:
    """Print the references as they are read, as JSON Lines. Example: kg-verify extract references.bib"""
    inputs = _Inputs(paths)
    for cited in inputs:
        common.emit(cited)
    raise typer.Exit(common.FAILED if inputs.failed else 0)


def fix(
    path: Annotated[Path, typer.Argument(metavar="FILE.bib")],
    graph: GraphOption = None,
    sample: SampleOption = False,
    write: Annotated[bool, typer.Option("--write", help="Apply the diff to the file.")] = False,
) -> None:
    """Print a diff that corrects a .bib file. Example: kg-verify fix references.bib --write"""
    from kg_verify.reports import diff

    with common.opened(graph, sample) as opened:
        correction = opened.fix(path, write=write)
    sys.stdout.buffer.write(diff.unified(correction, printable=sys.stdout.isatty()))
    sys.stdout.flush()
    lines = [line for result in correction.left for line in text.result_lines(result)]
    done = f"{count(len(correction.fixed), 'reference')} {'corrected' if write else 'can be corrected with --write'}"
    common.show([*lines, f"{done}; {len(correction.left):,} left for you to look at."], err=True)
    if any(result.reference.problem for result in correction.left):
        raise typer.Exit(common.FAILED)
    raise typer.Exit(common.FLAGGED_SOMETHING if correction.left or correction.fixed and not write else 0)
