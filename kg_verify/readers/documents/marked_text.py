"""The sentences of a text that has citation markers."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from kg_verify.language import splitting
from kg_verify.readers.documents import prose
from kg_verify.readers.documents.markers import Marker


class MarkedSentence(NamedTuple):
    start: int
    end: int
    # On one line, without markers or markup. The markers' offsets are into the whole text.
    words: str
    markers: list[Marker]


def blanked(text: str, markers: Sequence[Marker]) -> str:
    letters = list(text)
    for start, end in {marker[:2] for marker in markers}:
        letters[start:end] = " " * (end - start)
    return prose.without_markup("".join(letters))


def tidy(words: str) -> str:
    """Closes the gaps that markers and emphasis leave."""
    return re.sub(r"(?: ,)* (?=[.,;:!?](?: |$)|[。，])", "", " ".join(re.sub(r"\*+|`|\0", "", words).split()))


def sentences(text: str, markers: Sequence[Marker]) -> list[MarkedSentence]:
    """A marker after a full stop belongs to the sentence before."""
    bare = blanked(text, markers)
    spans = list(splitting.sentences(bare))
    starts, owned = [start for start, _ in spans], [list[Marker]() for _ in spans]
    for marker in markers if spans else ():
        place = bisect_right(starts, marker.start) - 1
        opens_next = place + 1 < len(spans) and (place < 0 or "\n" in text[spans[place][1] : marker.start])
        owned[place + opens_next].append(marker)
    return [
        MarkedSentence(
            min([start, *(m.start for m in own)]), max([end, *(m.end for m in own)]), tidy(bare[start:end]), own
        )
        for (start, end), own in zip(spans, owned, strict=True)
    ]
