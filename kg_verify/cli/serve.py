"""Commands that keep running, for a browser, a program or an agent."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kg_verify import api
from kg_verify.cli import common, signals
from kg_verify.cli.common import graph_option, online_option, sample_option

if TYPE_CHECKING:
    from kg_verify.server.operations.pool import OperationPool


@contextmanager
def _service(graph: Path | None, sample: bool, online: bool) -> Iterator["OperationPool"]:
    from kg_verify.server.operations.pool import OperationPool

    with ExitStack() as held:
        if sample:
            api.save_sample(graph := Path(held.enter_context(tempfile.TemporaryDirectory(prefix="kg-verify-"))))
        service = held.enter_context(closing(OperationPool(api.graph_folder(graph), online=online)))
        service.warm()
        yield service


@click.command(epilog="Example: kg-verify serve --port 8000")
@graph_option
@sample_option
@online_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. Any but loopback needs a token.")
@click.option("--token", envvar="KG_VERIFY_TOKEN", help="What every request has to bring. Default: KG_VERIFY_TOKEN.")
@click.option("--open/--no-open", "opens", default=None, help="Open the page in a browser. Default: from a terminal.")
def serve(
    graph: Path | None, sample: bool, online: bool, port: int, host: str, token: str | None, opens: bool | None
) -> None:
    """Serve the web app, the JSON API and the SPARQL endpoint."""
    from kg_verify.server.web import app

    with app.listening(host, port, token) as (socket, address), _service(graph, sample, online) as service:

        def ready() -> None:
            common.show([f"Serving on {address}{'?token=…' * bool(token)}  (Ctrl-C stops it)"], err=True)
            if opens or (opens is None and sys.stdout.isatty() and not token):
                click.launch(address)

        app.run(service, socket, token, ready, sample=sample, online=online)


@click.command(epilog="Example: kg-verify mcp --graph ~/graph")
@graph_option
@sample_option
@online_option
def mcp(graph: Path | None, sample: bool, online: bool) -> None:
    """Give an agent read-only tools, over standard input and output."""
    from kg_verify.server.mcp import server

    with ExitStack() as held:
        service = held.enter_context(_service(graph, sample, online))

        def end(status: int) -> None:
            """The server would wait for its input to close, even with an exception on its way."""
            held.close()
            os._exit(status)

        signals.on_ending(end)
        server(service, online=online).run()


COMMANDS = [serve, mcp]
