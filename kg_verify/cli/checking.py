"""Commands that read a user's references."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import PATH, format_option, graph_option, sample_option
from kg_verify.model import FLAGGED, KgVerifyError, Reference
from kg_verify.reports import text
from kg_verify.reports.terminal import count


class _Inputs:
    """The references of several files. One that cannot be read is reported, and the rest go on."""

    def __init__(self, paths: Sequence[Path]) -> None:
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


@click.command(epilog="Example: kg-verify check references.bib")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@graph_option
@sample_option
@format_option
@click.option("--all", "everything", is_flag=True, help="List verified references too.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if something is flagged.")
def check(
    paths: Sequence[Path], graph: Path | None, sample: bool, format: str, everything: bool, exit_zero: bool
) -> int:
    """Give each reference a verdict.

    PATHS are BibTeX files or JSON Lines of {"id", "text"}; - is standard input.
    """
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
    return common.FAILED if inputs.failed else common.FLAGGED_SOMETHING if flagged and not exit_zero else 0


@click.command(epilog="Example: kg-verify extract references.bib")
@click.argument("paths", nargs=-1, required=True, type=PATH)
def extract(paths: Sequence[Path]) -> int:
    """Print the references as they are read, as JSON Lines."""
    inputs = _Inputs(paths)
    for cited in inputs:
        common.emit(cited)
    return common.FAILED if inputs.failed else 0


@click.command(epilog="Example: kg-verify fix references.bib --write")
@click.argument("path", type=PATH, metavar="FILE.bib")
@graph_option
@sample_option
@click.option("--write", is_flag=True, help="Apply the diff to the file.")
def fix(path: Path, graph: Path | None, sample: bool, write: bool) -> int:
    """Print a diff that corrects a .bib file."""
    from kg_verify.reports import diff

    with common.opened(graph, sample) as opened:
        correction = opened.fix(path, write=write)
    sys.stdout.buffer.write(diff.unified(correction, printable=sys.stdout.isatty()))
    sys.stdout.flush()
    lines = [line for result in correction.left for line in text.result_lines(result)]
    done = f"{count(len(correction.fixed), 'reference')} {'corrected' if write else 'can be corrected with --write'}"
    common.show([*lines, f"{done}; {len(correction.left):,} left for you to look at."], err=True)
    if any(result.reference.problem for result in correction.left):
        return common.FAILED
    return common.FLAGGED_SOMETHING if correction.left or (correction.fixed and not write) else 0


COMMANDS = [check, extract, fix]
