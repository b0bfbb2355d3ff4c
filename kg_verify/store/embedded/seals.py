"""A generation's seal: the size, time and checksum of each of its files when it was published.

Neither Tantivy nor RocksDB notices every lost or shortened file, and what they then fail to find looks invented.
"""

import os
import zlib
from pathlib import Path

import msgspec

SEAL = "seal.json"
# Locks and logs, which change without harm.
_UNSEALED = (".", "LOCK", "LOG", "OPTIONS", "IDENTITY")
# A copied graph has new times on all its files. Opening it then reads only those up to this size.
_SMALL_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 20


class SealedFile(msgspec.Struct, array_like=True):
    size: int
    modified: int
    checksum: int


# By folder, and then by name.
Seal = dict[str, dict[str, SealedFile]]


def _checksum(file: Path) -> int:
    found = 0
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            found = zlib.crc32(block, found)
    return found


def _listing(folder: Path) -> dict[str, os.stat_result]:
    if not folder.is_dir():
        return {}
    return {entry.name: entry.stat() for entry in os.scandir(folder) if entry.is_file()}


def read(generation: Path) -> Seal | None:
    """None if it has none, as in format 1, or none that can be read."""
    try:
        return msgspec.json.decode((generation / SEAL).read_bytes(), type=Seal)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return None


def write(generation: Path, parts: tuple[str, ...], earlier: Seal | None) -> None:
    """The files that it shares with an earlier generation are not read again."""
    seal: Seal = {}
    for part in parts:
        seal[part], known = {}, (earlier or {}).get(part, {})
        for name, found in _listing(generation / part).items():
            if name.startswith(_UNSEALED) or not found.st_size:
                continue
            sealed = known.get(name)
            if not sealed or (sealed.size, sealed.modified) != (found.st_size, found.st_mtime_ns):
                sealed = SealedFile(found.st_size, found.st_mtime_ns, _checksum(generation / part / name))
            seal[part][name] = sealed
    draft = generation / f"{SEAL}.new"
    draft.write_bytes(msgspec.json.encode(seal))
    draft.replace(generation / SEAL)


def broken(generation: Path, part: str, seal: Seal, *, thorough: bool = False) -> str | None:
    """What is wrong with the first file that is not as it was. Only if `thorough` is every file read."""
    sealed, listing = seal.get(part, {}), _listing(generation / part)
    for name, was in sealed.items():
        if name not in listing:
            return f"{part}/{name} is missing"
        if listing[name].st_size != was.size:
            return f"{part}/{name} has {listing[name].st_size:,} bytes, and not {was.size:,}"
    touched = [name for name, was in sealed.items() if listing[name].st_mtime_ns != was.modified]
    if thorough:
        touched = list(sealed)
    elif len(touched) == len(sealed):
        touched = [name for name in touched if sealed[name].size <= _SMALL_BYTES]
    for name in touched:
        if _checksum(generation / part / name) != sealed[name].checksum:
            return f"{part}/{name} has changed"
    return None
