"""Writes a name as the other names of a list are written."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from kg_verify.model import OTHERS
from kg_verify.verify.references import presentable
from kg_verify.verify.references.presentable import NameParts

# "He K", "Quill MJ"
_INITIALS_LAST = re.compile(r"[^,]*[a-z] ((?:[A-Z]\.?){1,3})")
_FULL_NAME = re.compile(r"[^\W\d_][^\W\d_A-Z]|[A-Z]{4}")


def _parts(name: str) -> NameParts:
    if found := _INITIALS_LAST.fullmatch(name):
        return NameParts(name[: found.start(1)].strip(), found[1])
    return presentable.parts(name)


class NameStyle(NamedTuple):
    # What stands between the family name and the given names. None if the given names come first.
    after_family: str | None
    initials: bool
    # What follows an initial, and what parts it from the next.
    stop: str
    gap: str

    @classmethod
    def of(cls, cited: Sequence[str]) -> Self:
        people = [name for name in cited if name != OTHERS and not presentable.is_group(name)]
        given = [parts.given for parts in map(_parts, people) if parts.given]
        after_family = None
        if 2 * sum("," in name for name in people) > len(people):
            after_family = ", "
        elif people and all(map(_INITIALS_LAST.fullmatch, people)):
            after_family = " "
        initials = bool(given) and not any(map(_FULL_NAME.search, given))
        stop = "." if any("." in name for name in given) else ""
        joined = after_family == " " or any(re.search(r"[A-Z]\.?[A-Z]", name) for name in given)
        return cls(after_family, initials, stop, "" if joined else " ")

    def _shortened(self, given: str) -> str:
        words = [word.split("-") for word in given.replace(".", " ").replace(" -", "-").split()]
        return self.gap.join("-".join(part[0].upper() + self.stop for part in word if part) for word in words)

    def parts(self, name: str) -> NameParts:
        family, given = presentable.parts(name)
        return NameParts(family, self._shortened(given) if self.initials else given)

    def joined(self, family: str, given: str) -> str:
        if not given:
            return family
        return f"{given} {family}" if self.after_family is None else f"{family}{self.after_family}{given}"
