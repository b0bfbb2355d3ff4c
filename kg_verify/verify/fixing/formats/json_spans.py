"""Edits JSON in place, so that the layout and the escapes of everything else stay."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kg_verify.verify.fixing.formats import editable
from kg_verify.verify.fixing.formats.editable import Edit

# Hand-written files have lines of comment.
_GAP = re.compile(r"(?:[\s,:]|(?:#|//)[^\r\n]*+)*+")
_DECODER = json.JSONDecoder()


class JsonMember(NamedTuple):
    """An element of an array, or a key with its value."""

    key: str
    value: Any
    # The offsets of the key, of the value, and of what follows.
    start: int
    value_start: int
    end: int


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def values(text: str, at: int = 0, *, keyed: bool = False) -> Iterator[JsonMember]:
    """The values from a position to a closing bracket, or to the end. Raises `ValueError` at what is not JSON."""
    while (start := _after_gap(text, at)) < len(text) and text[start] not in "]}":
        key, value_start = "", start
        if keyed:
            key, at = _DECODER.raw_decode(text, start)
            value_start = _after_gap(text, at)
        value, at = _DECODER.raw_decode(text, value_start)
        yield JsonMember(key, value, start, value_start, at)


def members(text: str, opening: int = 0) -> list[JsonMember]:
    """Those of the object or array that opens at a position."""
    return list(values(text, opening + 1, keyed=text[opening] == "{"))


def written(text: str) -> dict[str, str]:
    """The text of each value of an object."""
    return {member.key: text[member.value_start : member.end] for member in members(text)}


def with_elements(text: str, elements: list[str]) -> str:
    """An array or object with other members, laid out as the old ones were."""
    old = members(text)
    between = text[old[0].end : old[1].start] if len(old) > 1 else "," + (text[1 : old[0].start] or " ")
    return text[: old[0].start] + between.join(elements) + text[old[-1].end :]


def with_values(text: str, changed: dict[str, str | None]) -> str:
    """An object with the text of some values replaced or added. None removes a key."""
    old = members(text)
    kept = [member for member in old if changed.get(member.key, "") is not None]
    edits = [Edit(m.value_start, m.end, new) for m in kept if (new := changed.get(m.key))]
    for at, member in enumerate(old):
        # A key goes with the comma before it, or the one after it if no key before it stays.
        if changed.get(member.key, "") is None:
            leading = member.start < kept[0].start
            edits.append(
                Edit(member.start, old[at + 1].start, "") if leading else Edit(old[at - 1].end, member.end, "")
            )
    last = kept[-1]
    between = text[old[-2].end : old[-1].start] if len(old) > 1 else ", "
    colon = text[text.rindex('"', 0, last.value_start) + 1 : last.value_start]
    held = {member.key for member in old}
    added = (f'{between}"{key}"{colon}{new}' for key, new in changed.items() if new and key not in held)
    return editable.applied(text, [*edits, Edit(last.end, last.end, "".join(added))])
