"""Saves a dump, or the pages of a harvest, so that an interrupted download goes on where it stopped."""

import gzip
from collections.abc import Callable, Mapping
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from kg_verify.model import KgVerifyError
from kg_verify.net.client import NOT_DATA, Client, is_page
from kg_verify.net.endpoints import Unavailable

# Failures in a row that brought no bytes.
_TRIES = 3
_AS_IT_IS = {"Accept-Encoding": "identity"}


class Described(NamedTuple):
    size: int | None
    # Changes when the file does; empty if the server does not say.
    version: str


def _version(headers: Mapping[str, str]) -> str:
    tag = headers.get("ETag", "")
    return tag if tag.startswith('"') else headers.get("Last-Modified", "")


class Downloader(Client):
    """`progress` hears of the bytes so far, and of the bytes in all if that is known."""

    progress: Callable[[int, int | None], None] | None = None

    def describe(self, path: str, *, optional: bool = False) -> Described | None:
        """None if an optional file is absent, which a bucket may report as forbidden."""
        with self.open("HEAD", path, headers=_AS_IT_IS, also=(405, 501, *((403, 404) if optional else ()))) as reply:
            if not reply.ok:
                return Described(None, "") if reply.status_code > 404 else None
            size = reply.headers.get("Content-Length", "")
            return Described(int(size) if size.isdecimal() else None, _version(reply.headers))

    def _go_on(self, path: str, draft: Path) -> None:
        note = draft.with_suffix(".version")
        held = draft.stat().st_size if draft.exists() and note.exists() and note.read_text() else 0
        headers = _AS_IT_IS | ({"Range": f"bytes={held}-", "If-Range": note.read_text()} if held else {})
        reply = self.open("GET", path, headers=headers, also=(206, 416) if held else ())
        if reply.status_code != 200 and not reply.headers.get("Content-Range", "").startswith(f"bytes {held}-"):
            reply.close()
            note.unlink()
            return self._go_on(path, draft)
        held *= reply.status_code == 206
        length = reply.headers.get("Content-Length", "")
        total = held + int(length) if length.isdecimal() else None
        with draft.open("ab" if held else "wb") as output:
            note.write_text(_version(reply.headers))
            for block in self.blocks(reply):
                if not held and is_page(block):
                    raise KgVerifyError(f"{self.name} is unavailable: {NOT_DATA}.")
                held += output.write(block)
                if self.progress:
                    self.progress(held, total)
        return None

    def save(self, path: str, file: Path, *, size: int | None = None, md5: str = "") -> Path:
        if file.exists():
            return file
        draft, failures, most = file.with_name(f".{file.name}.part"), 0, 0
        while True:
            try:
                self._go_on(path, draft)
                break
            except Unavailable:
                held = draft.stat().st_size if draft.exists() else 0
                failures, most = 0 if held > most else failures + 1, max(most, held)
                if failures == _TRIES or not held:
                    raise
        with draft.open("rb") as stream:
            sound = size in (None, draft.stat().st_size) and (not md5 or file_digest(stream, "md5").hexdigest() == md5)
        if not sound:
            draft.unlink()
            raise KgVerifyError(
                f"{file.name} does not have the {'checksum' if md5 else 'size'} that {self.name} states."
            )
        return draft.rename(file)

    def harvest(self, folder: Path, page: Callable[[str], bytes], following: Callable[[bytes], str]) -> Path:
        """Saves page after page. `page` gets one by its cursor, at first "", and `following` reads the next cursor."""
        saved = sorted(folder.glob("*.gz"))
        number, cursor = len(saved), following(gzip.decompress(saved[-1].read_bytes())) if saved else ""
        size = sum(file.stat().st_size for file in saved)
        while cursor or not number:
            body = page(cursor)
            cursor, number = following(body), number + 1
            size += (folder / ".page").write_bytes(gzip.compress(body, 3))
            (folder / ".page").rename(folder / f"{number:07}.gz")
            if self.progress:
                self.progress(size, None)
        return folder
