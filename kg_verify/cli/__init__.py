"""The command line: a thin caller of the public API."""

import gc
import io
import logging
import os
import sys
from typing import Any, NoReturn

import click

from kg_verify import api
from kg_verify.cli import attribute, check, claim, common, explore, fix, load, repair, review, serve, signals
from kg_verify.model import KgVerifyError, unexpected

_log = logging.getLogger(__name__)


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
        *fix.COMMANDS,
        *claim.COMMANDS,
        attribute.attribute,
        *explore.COMMANDS,
        *load.COMMANDS,
        repair.repair,
        *review.COMMANDS,
        *serve.COMMANDS,
    ],
    help="Check references offline against a knowledge graph, with evidence for every verdict.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(package_name="kg-verify")(app)


def _debug(_: click.Context, __: click.Parameter, given: bool) -> None:
    if given:
        api.log_for_debugging()


def _add_debug_option(command: click.Command) -> None:
    """To a command and all below it, so that it may stand anywhere on the line."""
    about = "Log what is done, and where an error arose."
    click.option("--debug", is_flag=True, is_eager=True, expose_value=False, callback=_debug, help=about)(command)
    for below in getattr(command, "commands", {}).values():
        _add_debug_option(below)


_add_debug_option(app)


class _Ended(SystemExit):
    """Raised by a signal, so that workers are stopped and temporary files removed on the way out."""


def _end(status: int) -> NoReturn:
    raise _Ended(status)


def main() -> None:
    signals.on_ending(_end)
    try:
        _run()
    except _Ended as ended:
        status = ended.code
    # An unfinished batch is a generator, which cleans up only when it is collected.
    gc.collect()
    sys.exit(status)


def _run() -> NoReturn:
    api.spare_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app.main(prog_name="kg-verify", standalone_mode=False))
    except click.ClickException as error:
        error.show()
    except click.Abort:
        common.show(["kg-verify: interrupted."], err=True)
    except (KgVerifyError, OSError) as error:
        _log.debug("The command failed", exc_info=True)
        common.complain(error)
    except SystemExit:
        raise
    # Python would end with status 1, which says that something was flagged. A panic in Rust is no `Exception`.
    except BaseException as error:
        _log.debug("The command failed", exc_info=True)
        damaged = f"the graph may be damaged ({error}). Run `kg-verify repair`."
        common.complain(KgVerifyError(damaged if api.is_damage(error) else unexpected(error)))
    sys.exit(common.FAILED)
