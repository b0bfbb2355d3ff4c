"""The command line: a thin caller of the public API."""

import io
import os
import sys
from typing import Any

import click

from kg_verify import workers
from kg_verify.cli import attribute, check, claim, common, explore, load, review, serve
from kg_verify.model import KgVerifyError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        # Click would end with status 1, which says that something was flagged.
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise KgVerifyError("the output was closed before it was complete.") from None
        return status


app = _Commands(
    "kg-verify",
    [
        *check.COMMANDS,
        *claim.COMMANDS,
        attribute.attribute,
        *explore.COMMANDS,
        *load.COMMANDS,
        *review.COMMANDS,
        *serve.COMMANDS,
    ],
    help="Check references offline against a knowledge graph, with evidence for every verdict.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(package_name="kg-verify")(app)


def main() -> None:
    workers.spare_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app.main(prog_name="kg-verify", standalone_mode=False))
    except click.ClickException as error:
        error.show()
    except click.Abort:
        common.show(["kg-verify: interrupted."], err=True)
    except (KgVerifyError, OSError) as error:
        common.complain(error)
    sys.exit(common.FAILED)
