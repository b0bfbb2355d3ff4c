"""The command line: a thin caller of the public API."""

import io
import sys

import typer

from kg_verify.cli import checking, common, inspecting, writing
from kg_verify.model import KgVerifyError

app = typer.Typer(
    help="Check references offline against a knowledge graph, with evidence for every verdict.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    checking.check,
    checking.extract,
    checking.fix,
    inspecting.why,
    writing.load,
    inspecting.status,
    writing.drop,
    inspecting.sparql,
    inspecting.export,
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="kg-verify")
    except (KgVerifyError, OSError) as error:
        common.complain(error)
        sys.exit(common.FAILED)
