"""Runs operations in workers. Each keeps the graph open, and opens it again when it has changed."""

import asyncio
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from kg_verify import api
from kg_verify.api.request_models import FindRequest
from kg_verify.model import Claim, KgVerifyError, Result
from kg_verify.server.operations.review_queue import ReviewQueue
from kg_verify.server.operations.table import OPERATIONS, Lane

_MOST_WORKERS = 8
_SECONDS: dict[Lane, float] = {"quick": 600, "query": 120, "slow": 6 * 3600}
_MOST_WAITING = 256
_graphs: dict[Path, api.Graph] = {}


class Busy(KgVerifyError):
    """The request may well succeed later."""


class WorkerReply(NamedTuple):
    json: bytes
    # The results in it that need a review.
    doubtful: list[Result | Claim]


def _work(root: Path, online: bool, name: str, request: Any) -> WorkerReply:
    if root in _graphs and _graphs[root].stale:
        _graphs.pop(root).close()
    if root not in _graphs:
        _graphs[root] = api.open_graph(root, online=online)
    response = OPERATIONS[name].run(_graphs[root], request)
    shown = [result for paper in response.papers for result in paper.results] if name == "check-uploads" else response
    listed = shown if isinstance(shown, list) else []
    doubtful = [one for one in listed if isinstance(one, Result | Claim) and api.needs_review(one)]
    return WorkerReply(msgspec.json.encode(response), doubtful)


class OperationPool:
    def __init__(self, root: Path, *, online: bool = False) -> None:
        self._root, self._online, self._waiting = root.resolve(), online, 0
        api.open_graph(root, online=online).close()
        self.queue = ReviewQueue()
        sizes: dict[Lane, int] = {"quick": api.worker_count(_MOST_WORKERS), "query": 2, "slow": 2}
        self._lanes = {lane: api.Killable(size, _SECONDS[lane]) for lane, size in sizes.items()}
        if online:
            # The live services' limits are kept by a process, so only one may ask them.
            self._lanes["quick"] = self._lanes["slow"] = api.Killable(1, _SECONDS["slow"])

    def warm(self) -> None:
        """Starts a worker for checks and one for uploads, so that the first request does not wait for them."""
        for lane in {self._lanes["quick"], self._lanes["slow"]}:
            lane.submit(_work, self._root, self._online, "find", FindRequest(query="Warm, A. (2020). Up. Nature."))

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    async def json(self, name: str, request: Any) -> bytes:
        if self._waiting >= _MOST_WAITING:
            raise Busy("Too many requests are waiting. Try again shortly.")
        self._waiting += 1
        try:
            future = self._lanes[OPERATIONS[name].lane].submit(_work, self._root, self._online, name, request)
            reply = await asyncio.wrap_future(future)
        except (TimeoutError, BrokenExecutor):
            raise KgVerifyError("It took too long, or too much memory. Send less at a time.") from None
        finally:
            self._waiting -= 1
        self.queue.add(reply.doubtful)
        if name in ("decide", "decide-shown"):
            self.queue.remove(msgspec.json.decode(reply.json, type=OPERATIONS[name].response).shown)
        return reply.json

    async def call(self, name: str, request: Any) -> Any:
        return msgspec.json.decode(await self.json(name, request), type=OPERATIONS[name].response)
