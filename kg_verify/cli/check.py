"""Commands that read a user's references."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from kg_verify import api
from kg_verify.cli import common
from kg_verify.cli.common import PATH, graph_option, sample_option
from kg_verify.model import Estimate, KgVerifyError, Paper
from kg_verify.reports import check_text
from kg_verify.reports.summary import Dates
from kg_verify.reports.terminal import count, safe
from kg_verify.verify.papers.runner import TIMEOUT

_CONFIG_FILES = ("kg-verify.toml", "pyproject.toml")

paths_argument = click.argument("paths", nargs=-1, required=True, type=PATH)
timeout_option = click.option(
    "--timeout", type=click.FloatRange(0, 1e6), default=TIMEOUT, metavar="SECONDS", help="When to give up on one file."
)


class ExitStatus:
    """Watches papers go by for the exit status. One that cannot be read is reported, and the rest go on."""

    def __init__(self) -> None:
        self.failed = self.flagged = False

    def watch(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        passed_over = []
        for paper in papers:
            if paper.error:
                common.complain(KgVerifyError(paper.error))
            references = paper.references or [result.reference for result in paper.results]
            self.failed |= bool(paper.error) or any(cited.problem for cited in references)
            self.flagged |= any(result.flagged for result in paper.results)
            if paper.passed_over:
                passed_over.append(paper.file)
            else:
                yield paper
        if passed_over:
            shown = safe(", ".join(passed_over[:3])) + ", …" * (len(passed_over) > 3)
            common.show([f"Passed over {count(len(passed_over), 'file')} of other kinds: {shown}"], err=True)


def _project_config() -> Path | None:
    """From the working folder upwards, and never from an input: a submission must not accept its own references."""
    files = (folder / name for folder in (Path.cwd(), *Path.cwd().parents) for name in _CONFIG_FILES)
    return next(
        (
            file
            for file in files
            if file.is_file() and (file.name == _CONFIG_FILES[0] or b"tool.kg-verify" in file.read_bytes())
        ),
        None,
    )


def _announce(estimate: Estimate) -> None:
    common.show([check_text.estimate(estimate)], err=True)


def _write(format: str, papers: Iterator[Paper], everything: bool, dates: Dates) -> None:
    if format == "text":
        for piece in check_text.report(papers, dates, everything=everything):
            click.echo(piece, nl=False)
    elif format == "jsonl":
        for result in (result for paper in papers for result in paper.results):
            common.emit(result)
    else:
        module = import_module(f"kg_verify.reports.{'csv_rows' if format == 'csv' else format}")
        for piece in module.report(papers) if format == "csv" else module.report(papers, dates):
            sys.stdout.buffer.write(piece.encode(errors="replace"))


@click.command(epilog="Example: kg-verify check paper.pdf --format html > report.html")
@paths_argument
@graph_option
@sample_option
@common.online_option
@click.option("--format", type=click.Choice(["text", "jsonl", "html", "csv", "sarif"]), default="text")
@click.option("--all", "everything", is_flag=True, help="List verified references too, in the text report.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if something is flagged.")
@click.option("--config", type=PATH, metavar="FILE", help="Accepted entries. Default: the nearest kg-verify.toml.")
@click.option("--resume", type=PATH, metavar="FILE", help="Keep finished papers in this file, and reuse them.")
@click.option("--support", is_flag=True, help="Hold each citing sentence against the cited work's abstract.")
@click.option("--full-text", "full_texts", type=PATH, multiple=True, help="Cited works' texts, to use for --support.")
@timeout_option
def check(
    paths: Sequence[Path],
    graph: Path | None,
    sample: bool,
    online: bool,
    format: str,
    everything: bool,
    exit_zero: bool,
    config: Path | None,
    **batch: Any,
) -> int:
    """Give each reference a verdict.

    PATHS are papers, reference lists, folders or archives, in any supported form; - is standard input.
    """
    outcome = ExitStatus()
    with common.opened(graph, sample, online) as opened, common.progress_bar() as progress:
        if sample:
            common.show(["Checking against the sample graph, which holds about a hundred works.", ""], err=True)
        papers = opened.check_papers(
            *paths, config=config or _project_config(), progress=progress, estimated=_announce, **batch
        )
        _write(format, outcome.watch(papers), everything, opened.dates)
    return common.FAILED if outcome.failed else common.FLAGGED_SOMETHING if outcome.flagged and not exit_zero else 0


@click.command(epilog="Example: kg-verify extract paper.pdf")
@paths_argument
@timeout_option
def extract(paths: Sequence[Path], timeout: float) -> int:
    """Print the references as they are read, as JSON Lines."""
    outcome = ExitStatus()
    with common.progress_bar() as progress:
        for paper in outcome.watch(api.extract_papers(*paths, timeout=timeout, progress=progress)):
            for cited in paper.references:
                common.emit(cited)
    return common.FAILED if outcome.failed else 0


@click.command(epilog="Example: kg-verify fix references.bib --write")
@click.argument("path", type=PATH, metavar="FILE.bib")
@graph_option
@sample_option
@common.online_option
@click.option("--write", is_flag=True, help="Apply the diff to the file.")
def fix(path: Path, graph: Path | None, sample: bool, online: bool, write: bool) -> int:
    """Print a diff that corrects a .bib file."""
    from kg_verify.reports import diff

    with common.opened(graph, sample, online) as opened:
        correction = opened.fix(path, write=write)
    sys.stdout.buffer.write(diff.unified(correction, printable=sys.stdout.isatty()))
    sys.stdout.flush()
    lines = [line for result in correction.left for line in check_text.result_lines(result)]
    done = f"{count(len(correction.fixed), 'reference')} {'corrected' if write else 'can be corrected with --write'}"
    common.show([*lines, f"{done}; {len(correction.left):,} left for you to look at."], err=True)
    if any(result.reference.problem for result in correction.left):
        return common.FAILED
    return common.FLAGGED_SOMETHING if correction.left or (correction.fixed and not write) else 0


COMMANDS = [check, extract, fix]
