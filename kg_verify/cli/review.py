"""Commands that record people's decisions, and learn from them."""

import getpass
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from kg_verify import api
from kg_verify.api import output
from kg_verify.cli import check, common
from kg_verify.cli.common import PATH, format_option, graph_option
from kg_verify.model import Claim, ClaimVerdict, KgVerifyError, Result, Ruling, Verdict

by_option = click.option("--by", default=getpass.getuser, metavar="NAME", help="Who decides. Default: your login name.")
_VERDICTS = click.Choice([*get_args(Verdict), *get_args(ClaimVerdict)])


@click.group(epilog='Example: kg-verify review add paper.bib he2016 --wrong --reason "The printed copy says 2016."')
def review() -> None:
    """Record that a verdict is right or wrong. That settles the same reference or claim from then on."""


def _shown(opened: api.Graph, subject: str, key: str | None, is_claim: bool, encoding: str | None) -> Result | Claim:
    if key is None:
        if not is_claim and len(subject) < 250 and Path(subject).is_file():
            raise click.UsageError(f"Give the KEY of a reference in {subject}.")
        return opened.claim_whole(subject) if is_claim else next(opened.check_references([subject]))
    every = opened.claim_file(subject, encoding=encoding) if is_claim else opened.check(subject, encoding=encoding)
    found: list[Result | Claim] = [shown for shown in every if shown.key == key]
    if len(found) != 1:
        raise KgVerifyError(f"{subject}: {len(found) or 'no'} entries have the key {key!r}.")
    return found[0]


@review.command(
    epilog='Example: kg-verify review add --claim "Acme is in Ulm" --wrong --value value=Bonn --reason Moved'
)
@click.argument("subject")
@click.argument("key", required=False)
@click.option("--claim", "is_claim", is_flag=True, help="It is a claim, and not a reference.")
@click.option("--right/--wrong", default=None, help="Whether the present verdict is right.")
@click.option("--reason", required=True)
@click.option("--verdict", type=_VERDICTS, help="The right verdict. Default: the opposite of a wrong one.")
@click.option("--value", "values", multiple=True, metavar="FIELD=VALUE", help="The right value of a field.")
@click.option("--record", metavar="ID-OR-TITLE", help="The right record.")
@by_option
@graph_option
@common.encoding_option
def add(
    subject: str,
    key: str | None,
    is_claim: bool,
    values: Sequence[str],
    graph: Path | None,
    encoding: str | None,
    **ruling: Any,
) -> None:
    """Decide on a reference or a claim. SUBJECT is its text, or a file in which it has KEY."""
    if ruling["right"] is None or not all("=" in value for value in values):
        raise click.UsageError("Give --right or --wrong, and any --value as FIELD=VALUE.")
    with api.open_graph(graph) as opened:
        corrected = dict(value.split("=", 1) for value in values)
        decision = opened.decide(_shown(opened, subject, key, is_claim, encoding), Ruling(values=corrected, **ruling))
    common.show(output.decision(decision))


def _ask(opened: api.Graph, shown: Result | Claim, by: str) -> None:
    options = get_args(Verdict if isinstance(shown, Result) else ClaimVerdict)
    verdict: Any = click.prompt("The right verdict", type=click.Choice([*options, "skip"]), default="skip")
    if verdict != "skip":
        ruling = Ruling(right=verdict == shown.verdict, reason=click.prompt("Why"), by=by, verdict=verdict)
        common.show(output.decision(opened.decide(shown, ruling)))


@review.command(epilog="Example: kg-verify review queue papers/ --ask")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--claims", "are_claims", is_flag=True, help="The files hold claims.")
@click.option("--ask", is_flag=True, help="Ask for a decision on each.")
@by_option
@graph_option
@format_option
@common.encoding_option
def queue(
    paths: Sequence[Path], are_claims: bool, ask: bool, by: str, graph: Path | None, format: str, encoding: str | None
) -> int:
    """List the disputed and low-confidence results in PATHS that nobody has decided, least sure first."""
    outcome = check.ExitStatus(with_notes=True)
    with api.open_graph(graph) as opened:
        every: Iterator[Result | Claim] = (
            (claim for path in paths for claim in opened.claim_file(path, encoding=encoding))
            if are_claims
            else (
                result
                for paper in outcome.watch(opened.check_papers(*paths, encoding=encoding))
                for result in paper.results
            )
        )
        waiting = sorted(filter(api.needs_review, every), key=lambda shown: shown.confidence)
        for shown in waiting:
            if format == "jsonl":
                common.emit(shown)
            else:
                common.show([*output.verdict(shown), ""])
            if ask:
                _ask(opened, shown, by)
    common.show([f"{output.count(len(waiting), 'result')} in the queue."], err=True)
    return common.FAILED if outcome.failed else 0


@review.command("list", epilog="Example: kg-verify review list")
@graph_option
def list_(graph: Path | None) -> None:
    """List the decisions."""
    with api.open_graph(graph) as opened:
        common.show(
            [line for one in opened.decisions() for line in output.decision(one)] or ["There are no decisions."]
        )


@review.command(epilog="Example: kg-verify review withdraw 3f9a1c2e77b0")
@click.argument("id")
@graph_option
def withdraw(id: str, graph: Path | None) -> None:
    """Take a decision back. It stays on record."""
    with api.open_graph(graph) as opened:
        opened.withdraw(id)
    common.show([f"Withdrew {id}."])


@review.command(epilog="Example: kg-verify review export > decisions.jsonl")
@graph_option
def export(graph: Path | None) -> None:
    """Write all decisions as JSON Lines."""
    with api.open_graph(graph) as opened:
        for decision in opened.decisions():
            common.emit(decision)


@review.command("import", epilog="Example: kg-verify review import decisions.jsonl")
@click.argument("file", type=PATH)
@graph_option
@common.encoding_option
def import_(file: Path, graph: Path | None, encoding: str | None) -> int:
    """Take in exported decisions. Doing it twice changes nothing."""
    with api.open_graph(graph) as opened:
        added, problems = opened.import_decisions(api.InputFile.read(file, encoding=encoding).text, str(file))
    for problem in problems:
        common.complain(KgVerifyError(problem))
    common.show([f"{output.count(added, 'decision')} added or withdrawn."])
    return common.FAILED if problems else 0


@click.command(epilog="Example: kg-verify learn --dry-run")
@click.option("--dry-run", is_flag=True, help="Show what would change, and adopt nothing.")
@click.option("--undo", is_flag=True, help="Go back to the weights before the last that were adopted.")
@graph_option
@format_option
def learn(dry_run: bool, undo: bool, graph: Path | None, format: str) -> None:
    """Refit source authority and calibration to the decisions, and adopt the new weights if they are better."""
    if dry_run and undo:
        raise click.UsageError("Give either --dry-run or --undo.")
    with api.open_graph(graph) as opened:
        if undo:
            opened.unlearn()
            common.show(["The weights are as they were before."])
        elif format == "jsonl":
            common.emit(opened.learn(adopt=not dry_run))
        else:
            common.show(output.learned(opened.learn(adopt=not dry_run)))


COMMANDS = [review, learn]
