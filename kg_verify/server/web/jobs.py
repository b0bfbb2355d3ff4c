"""Work that a page waits for. Results stay in memory for an hour, and uploads only until they are read."""

import asyncio
import secrets
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from starlette.exceptions import HTTPException

from kg_verify.server.operations import uploads
from kg_verify.server.operations.pool import Busy, OperationPool

_SECONDS = 3600
_MOST = 50


@dataclass
class PageJob:
    operation: str
    task: asyncio.Task[Any]
    folder: str | None

    @property
    def progress(self) -> tuple[int, int | None, str]:
        with suppress(OSError, msgspec.DecodeError):
            told = Path(self.folder, uploads.PROGRESS).read_bytes() if self.folder else b""
            return msgspec.json.decode(told, type=tuple[int, int | None, str])
        return 0, None, "Reading"


class PageJobs:
    def __init__(self, service: OperationPool) -> None:
        self._service = service
        self._jobs: dict[str, PageJob] = {}

    def start(self, operation: str, request: Any, folder: TemporaryDirectory[str] | None = None) -> str:
        """Returns the job's id, which cannot be guessed."""
        if len(self._jobs) >= _MOST:
            if not (oldest := next((id for id, job in self._jobs.items() if job.task.done()), None)):
                raise Busy("Too many checks are running. Try again shortly.")
            del self._jobs[oldest]
        id = secrets.token_urlsafe(16)

        async def run() -> Any:
            try:
                with folder or nullcontext():
                    return await self._service.call(operation, request)
            finally:
                asyncio.get_running_loop().call_later(_SECONDS, self._jobs.pop, id, None)

        self._jobs[id] = PageJob(operation, asyncio.create_task(run()), folder.name if folder else None)
        return id

    def get(self, id: str) -> PageJob:
        if id not in self._jobs:
            raise HTTPException(404, "These results are gone. They are kept for an hour, and only in memory.")
        return self._jobs[id]

    async def close(self) -> None:
        for job in self._jobs.values():
            job.task.cancel()
        await asyncio.gather(*(job.task for job in self._jobs.values()), return_exceptions=True)
