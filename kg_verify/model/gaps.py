"""What a check left open, and what could close it."""

from typing import Literal

from msgspec import Struct

GapKind = Literal[
    "one-field", "several-fields", "weak-source", "preprint", "venue", "book", "thesis", "web", "incomplete", "other"
]
# arxiv and dblp: refresh that source. encoding and authority: give that option. by-hand: no command can help.
NextStep = Literal["retry", "online", "arxiv", "dblp", "encoding", "authority", "by-hand"]


class Gap(Struct):
    """Why one reference is `unverifiable`."""

    key: str
    kind: GapKind
    # If the work was found: the fields that could not be confirmed.
    fields: list[str]
    # Each of these may settle it.
    steps: list[NextStep]


class Gaps(Struct):
    """What the check of one paper left open, apart from accepted entries and those that could not be read."""

    unverifiable: list[Gap] = []
    # Whether any source that tracks retractions is loaded or was asked.
    retraction_source: bool = False
    # How many of the works that were found no such source speaks for.
    retractions_unchecked: int = 0
