"""Commands that write entries of a bibliography."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import common
from kg_verify.cli.common import PATH, graph_option, sample_option
from kg_verify.model import Proposal


class _Questions:
    """Asks about each edit, until the user has had enough."""

    def __init__(self) -> None:
        self._stopped = False

    def __call__(self, proposal: Proposal) -> bool:
        if self._stopped:
            return False
        common.show(output.proposal(proposal), err=True)
        answer = click.prompt(
            "Make this edit? Yes, no, or quit and keep the edits so far",
            type=click.Choice(["y", "n", "q"], case_sensitive=False),
            default="n" if proposal.doubts else "y",
            err=True,
        )
        self._stopped = answer == "q"
        return bool(answer == "y")


@click.command(epilog="Example: kg-verify fix references.bib --write")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@graph_option
@sample_option
@common.online_option
@click.option("--write", is_flag=True, help="Apply the diff to the files.")
@click.option("--interactive", is_flag=True, help="Ask about each edit, doubtful ones too, and write those agreed to.")
@click.option("--only", multiple=True, metavar="KEY", help="Change only this entry. May be repeated.")
@click.option("--upgrade", is_flag=True, help="Replace preprints by their publications.")
@click.option("--add-ids", is_flag=True, help="Add DOIs to verified entries.")
@click.option("--config", type=PATH, metavar="FILE", help="Accepted entries. Default: the nearest kg-verify.toml.")
@common.encoding_option
def fix(
    paths: Sequence[Path],
    graph: Path | None,
    sample: bool,
    online: bool,
    write: bool,
    interactive: bool,
    config: Path | None,
    **options: Any,
) -> int:
    """Print a diff that corrects a bibliography.

    PATHS are BibTeX, RIS or CSL-JSON files, or LaTeX projects: a folder or a main file.
    """
    write, ask = write or interactive, _Questions() if interactive else None
    with common.opened(graph, sample, online) as opened:
        corrections = opened.fix_files(
            *paths, write=write, config=config or api.own_config(paths[0]), ask=ask, **options
        )
    for correction in () if interactive else corrections:
        sys.stdout.buffer.write(output.diff(correction, printable=sys.stdout.isatty()))
    sys.stdout.flush()
    common.show(output.fix_report(corrections, written=write), err=True)
    left = [result for correction in corrections for result in correction.left]
    if any(result.reference.problem for result in left):
        return common.FAILED
    unwritten = not write and any(correction.fixed for correction in corrections)
    return common.FLAGGED_SOMETHING if left or unwritten else 0


@click.command(epilog='Example: kg-verify cite "Deep residual learning for image recognition" >> references.bib')
@click.argument("query", nargs=-1, required=True, metavar="TITLE-OR-ID")
@graph_option
@sample_option
@common.online_option
@click.option("--format", type=click.Choice(["bibtex", "csl", "csl-json"]), default="bibtex", help="csl is CSL-JSON.")
def cite(query: Sequence[str], graph: Path | None, sample: bool, online: bool, format: str) -> int:
    """Print a checked entry for a title, a DOI, an arXiv id, a PMID or a whole citation."""
    with common.opened(graph, sample, online) as opened:
        found = opened.cite(" ".join(query))
    text = found.bibtex if format == "bibtex" else json.dumps([found.csl], indent=2, ensure_ascii=False) + "\n"
    sys.stdout.buffer.write("\n".join(map(output.safe, text.split("\n"))).encode())
    sys.stdout.flush()
    for notice in found.notices:
        label = "note" if notice.severity == "note" else "warning"
        common.show([output.safe(f"kg-verify: {label}: {notice.message}")], err=True)
    return common.FLAGGED_SOMETHING if any(notice.severity != "note" for notice in found.notices) else 0


COMMANDS = [fix, cite]
