"""An answer as the lines that are judged, each with what its place in the answer says about it."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.language import splitting


class AnswerLine(NamedTuple):
    """A sentence, a bullet, a table's row or a heading."""

    start: int
    end: int
    # What is read. Emphasis and quotation marks stay, since they show where a title starts and ends.
    # A labelled bullet is "Label: value", and a row is "First cell — Header: value; Header: value".
    words: str
    # The heading or the outer bullet that it stands under, which is its subject if it has none.
    heading: str = ""
    # Why it claims nothing: "greeting", "heading", "question" or "opinion".
    no_claim: str = ""


def lines(text: str) -> Iterator[AnswerLine]:
    for start, end in splitting.sentences(text):
        yield AnswerLine(start, end, " ".join(text[start:end].replace("\0", " ").split()))
