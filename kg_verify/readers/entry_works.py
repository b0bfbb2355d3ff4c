"""The works in one entry of a list, which may lean on the entry before it."""

import re
from collections.abc import Sequence

from kg_verify.model import Reference
from kg_verify.readers import freetext
from kg_verify.readers.layout.lines import NAME_FIRST, like_reference

_SIGNAL = re.compile(r"(?:\A|[.;]\s)\s*(?:see(?: also)?|cf\.|vgl\.|siehe)\s|;\s", re.I)
_SAME_AUTHORS = re.compile(r"\s*(?:[—―⸺⸻]+|[–_-]{2,})[\s.,]*")


def _with_same_authors(raw: str, previous: Reference | None) -> str:
    """Writes out a dash that stands for the authors of the entry before."""
    if previous and previous.authors and (dash := _SAME_AUTHORS.match(raw)):
        people = "; ".join(previous.authors).replace("; others", " et al")
        return f"{people.rstrip('.')}. {raw[dash.end() :]}"
    return raw


def read(raw: str, label: str, previous: Reference | None) -> list[Reference]:
    """A reference for each work in the entry, keyed by its label."""
    cited = freetext.read(_with_same_authors(raw, previous))
    cited.key = label
    return [cited]


def read_one(raw: str) -> Reference:
    """An entry that has to give exactly one row."""
    return freetext.read(raw)


def read_note(text: str, label: str, previous_works: Sequence[Reference]) -> list[Reference]:
    """A reference for each full citation in a footnote. `previous_works` are those of the notes before it."""
    parts = [part for part in _SIGNAL.split(text) if NAME_FIRST.match(part) and like_reference(part)]
    works = [freetext.read(part) for part in parts]
    for number, cited in enumerate(works):
        cited.key = label + chr(ord("a") + number) if label and len(works) > 1 else label
    return works
