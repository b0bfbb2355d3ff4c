"""Reads requests: their fields, and their files into a folder of our own."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from kg_verify.model import KgVerifyError
from kg_verify.server.operations import uploads
from kg_verify.server.operations.pool import OperationPool
from kg_verify.server.operations.uploads import Uploads

MOST_BYTES = 256 << 20
_MOST_FILES = 2000
_LONGEST_FIELD = 16 << 20


def service(request: Request) -> OperationPool:
    found: OperationPool = request.app.state.service
    return found


def form(request: Request) -> Any:
    """To be used with `async with`."""
    return request.form(max_files=_MOST_FILES, max_part_size=_LONGEST_FIELD)


def field(fields: FormData, name: str) -> str:
    value = fields.get(name)
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""


def files(fields: FormData) -> list[UploadFile]:
    return [one for one in fields.getlist("files") if isinstance(one, UploadFile) and one.filename]


def _free_name(given: str, folder: Path) -> Path:
    """As near the given name as is safe: no folder, nothing hidden, and not the name of standard input."""
    name = re.sub(r"[/\\\x00-\x1f\ud800-\udfff]|^[.-]", "_", given).encode()[-200:].decode(errors="ignore")
    file, number = folder / name, 1
    while file.exists():
        file = folder / f"{Path(name).stem} ({(number := number + 1)}){Path(name).suffix}"
    return file


def _save(given: list[UploadFile], pasted: str, root: Path) -> list[str]:
    (folder := root / uploads.FILES).mkdir()
    names = []
    for upload in given:
        with (file := _free_name(upload.filename or "", folder)).open("wb") as output:
            shutil.copyfileobj(upload.file, output)
        names.append(file.name)
    if pasted:
        (file := _free_name("pasted.txt", folder)).write_text(pasted, encoding="utf-8", errors="replace")
        names.append(file.name)
    return names


async def saved(fields: FormData, pasted: str) -> tuple[tempfile.TemporaryDirectory[str], Uploads]:
    """The form's files and a pasted text. They are gone when the folder is cleaned up."""
    if not files(fields) and not pasted:
        raise KgVerifyError("Choose a file, or paste some text.")
    folder = tempfile.TemporaryDirectory(prefix="kg-verify-")
    return folder, Uploads(folder.name, await run_in_threadpool(_save, files(fields), pasted, Path(folder.name)))
