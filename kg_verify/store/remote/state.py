"""A shared graph's write lock, and the list of sources that an unfinished write has changed."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from kg_verify.model import KgVerifyError
from kg_verify.store.embedded.generations import FORMAT
from kg_verify.store.remote.opensearch_index import SearchCluster

# A writer that has not been heard of for so many seconds is gone.
_LEASE = 120


class State(msgspec.Struct):
    format: int = FORMAT
    version: int = 0
    # The sources that each write has begun to change.
    unfinished: dict[str, list[str]] = {}


class StateIndex:
    def __init__(self, cluster: SearchCluster) -> None:
        self._cluster, self._name = cluster, f"{cluster.config.name}-state"

    def _get(self, id: str) -> Any:
        with self._cluster.calling() as client, suppress(self._cluster.errors.NotFoundError):
            return client.get(index=self._name, id=id)
        return None

    def read(self) -> State | None:
        if not (found := self._get("state")):
            return None
        if (format := found["_source"]["format"]) > FORMAT:
            raise KgVerifyError(f"The shared graph has format {format}, and this kg-verify reads {FORMAT}. Upgrade it.")
        return msgspec.convert(found["_source"], State)

    def write(self, state: State) -> None:
        state.version += 1
        state.format = FORMAT
        with self._cluster.calling() as client:
            client.index(index=self._name, id="state", body=msgspec.to_builtins(state))

    def _claim(self, holder: str) -> None:
        held = self._get("lock")
        busy = KgVerifyError(
            "Another machine or folder is writing to the shared graph. Try again when it has finished."
        )
        if held and held["_source"]["holder"] != holder and held["_source"]["until"] > time.time():
            raise busy
        unchanged = (
            {"if_seq_no": held["_seq_no"], "if_primary_term": held["_primary_term"]} if held else {"op_type": "create"}
        )
        with self._cluster.calling() as client:
            try:
                client.index(
                    index=self._name, id="lock", body={"holder": holder, "until": time.time() + _LEASE}, **unchanged
                )
            except self._cluster.errors.ConflictError:
                raise busy from None

    @contextmanager
    def locked(self, root: Path) -> Iterator[None]:
        """The folder's own lock is held too, so a lease in its name is that of a process that has died."""
        self._cluster.create(self._name, {"enabled": False}, number_of_shards=1)
        holder, done = f"{socket.gethostname()} {root.resolve()}", threading.Event()
        self._claim(holder)

        def renew() -> None:
            while not done.wait(_LEASE / 6):
                with suppress(KgVerifyError):
                    self._claim(holder)

        (thread := threading.Thread(target=renew, daemon=True)).start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            with suppress(KgVerifyError), self._cluster.calling() as client:
                self._claim(holder)
                client.delete(index=self._name, id="lock")
