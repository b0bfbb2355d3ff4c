"""Commands that read a user's references."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import PATH, graph_option, sample_option
from kg_verify.model import Estimate, KgVerifyError, Paper

paths_argument = click.argument("paths", nargs=-1, required=True, type=PATH)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6),
    default=api.TIMEOUT,
    metavar="SECONDS",
    help="When to give up on one file.",
)


def _passed_over(papers: list[Paper]) -> Iterator[str]:
    """Every name, under its reason, with a line for each folder."""
    names: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for paper in papers:
        folder, slash, name = paper.file.rpartition("/")
        names[paper.notes[0]][folder + slash].append(name)
    yield f"Passed over {output.count(len(papers), 'file')}:"
    for reason, folders in names.items():
        yield f"  {reason}:"
        for folder, files in folders.items():
            yield f"    {folder}{files[0]}" if len(files) == 1 else f"    {folder or './'}: {', '.join(files)}"


class ExitStatus:
    """Watches papers go by for the exit status. One that cannot be read is reported, and the rest go on."""

    def __init__(self, *, with_notes: bool, fail_on: api.FailOn = "warning") -> None:
        """`with_notes` is for output that has no place for a paper's notes."""
        self.failed = self.flagged = False
        self._with_notes, self._fail_on = with_notes, fail_on

    def watch(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        passed_over = []
        for paper in papers:
            if paper.error:
                common.complain(KgVerifyError(paper.error))
            if paper.shortfall:
                common.complain(KgVerifyError(f"{paper.file}: {paper.shortfall}."))
            if self._with_notes and paper.notes and not paper.passed_over:
                common.show([output.safe(f"{paper.file}: {note}") for note in paper.notes], err=True)
            references = paper.all_references()
            self.failed |= bool(paper.error or paper.shortfall) or any(cited.problem for cited in references)
            self.flagged |= any(api.fails(result, self._fail_on) for result in paper.results)
            if paper.passed_over:
                passed_over.append(paper)
            else:
                yield paper
        if passed_over:
            common.show(map(output.safe, _passed_over(passed_over)), err=True)


def _announce(estimate: Estimate) -> None:
    common.show([output.estimate(estimate)], err=True)


@click.command(epilog="Example: kg-verify check paper.pdf --format html > report.html")
@paths_argument
@graph_option
@sample_option
@common.online_option
@click.option("--format", type=click.Choice(get_args(output.CheckFormat)), default="text")
@click.option("--all", "everything", is_flag=True, help="List every reference and note, in the text report.")
@click.option(
    "--fail-on",
    type=click.Choice(get_args(api.FailOn)),
    default="warning",
    help="The least serious finding that makes the exit status 1. Default: warning.",
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 instead of 1, whatever --fail-on says.")
@click.option("--config", type=PATH, metavar="FILE", help="Accepted entries. Default: the nearest kg-verify.toml.")
@click.option("--resume", type=PATH, metavar="FILE", help="Keep finished papers in this file, and reuse them.")
@click.option("--support", is_flag=True, help="Hold each citing sentence against the cited work's abstract.")
@click.option("--full-text", "full_texts", type=PATH, multiple=True, help="Cited works' texts, to use for --support.")
@timeout_option
@common.encoding_option
def check(
    paths: Sequence[Path],
    graph: Path | None,
    sample: bool,
    online: bool,
    format: output.CheckFormat,
    everything: bool,
    fail_on: api.FailOn,
    exit_zero: bool,
    config: Path | None,
    **batch: Any,
) -> int:
    """Give each reference a verdict.

    PATHS are papers, reference lists, folders or archives, in any supported form; - is standard input.
    """
    outcome = ExitStatus(with_notes=format in ("jsonl", "csv"), fail_on=fail_on)
    with common.opened(graph, sample, online) as opened, common.progress_bar() as progress:
        if sample:
            common.show(["Checking against the sample graph, which holds about a hundred works.", ""], err=True)
        papers = opened.check_papers(
            *paths, config=config or api.project_config(*paths), progress=progress, estimated=_announce, **batch
        )
        for piece in output.check_report(
            outcome.watch(papers), format, opened.dates, everything=everything, fail_on=fail_on
        ):
            if format == "text":
                click.echo(piece, nl=False)
            else:
                sys.stdout.buffer.write(piece.encode(errors="replace"))
    if outcome.failed:
        return common.FAILED
    return common.FLAGGED_SOMETHING if outcome.flagged and not exit_zero else 0


@click.command(epilog="Example: kg-verify extract paper.pdf")
@paths_argument
@timeout_option
@common.encoding_option
def extract(paths: Sequence[Path], timeout: float, encoding: str | None) -> int:
    """Print the references as they are read, as JSON Lines."""
    outcome = ExitStatus(with_notes=True)
    with common.progress_bar() as progress:
        for paper in outcome.watch(api.extract_papers(*paths, timeout=timeout, progress=progress, encoding=encoding)):
            for cited in paper.references:
                common.emit(cited)
    return common.FAILED if outcome.failed else 0


COMMANDS = [check, extract]
