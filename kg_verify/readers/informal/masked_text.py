"""A citation's text, in which each part that has been found is hidden from the patterns that follow."""

import re

from kg_verify.readers.informal.citation_part import CitationPart, PartKind

HIDDEN = "\0"
# A hidden part, markup, punctuation or an emoji.
_BOUNDARY = r"""[\0*`"“”|·•,;:()\[\]\n–—→]|[^\w\s]\s|[^\x00-\u2bff\w]"""
_OPENS = re.compile(rf"(?:\A|{_BOUNDARY})\s*\Z")
_CLOSES = re.compile(rf"\s*(?:\Z|[.?!]|{_BOUNDARY})")
_EMPHASIS_BY_UNDERSCORE = re.compile(r"(?<![\w/=])_++(?=\S)|(?<=[^\s_])_++(?![\w/])")
# How far back a pattern may look.
_CONTEXT = 12


def with_plain_spaces(text: str) -> str:
    """No-break and thin spaces as ordinary ones, which leaves every offset as it is."""
    return re.sub(r"[^\S\n ]", " ", text)


class MaskedText:
    def __init__(self, text: str) -> None:
        self.text = text = with_plain_spaces(text)
        starred = _EMPHASIS_BY_UNDERSCORE.sub(lambda marks: "*" * len(marks[0]), text)
        # As long as the text, so that offsets hold for both.
        self.free = re.sub(r"\*(et al\.?)\*", r" \1 ", starred)
        self.parts: list[CitationPart] = []
        # For each character: the field whose label it follows, and the mark of a span with several parts that it is in.
        self.labels = [""] * len(text)
        self.marks = [""] * len(text)

    def hide(self, start: int, end: int, stand_in: str = HIDDEN) -> None:
        self.free = self.free[:start] + stand_in * (end - start) + self.free[end:]

    def take(self, start: int, end: int, kind: PartKind, value: str = "", mark: str = "") -> None:
        if start < end:
            self.parts.append(CitationPart(start, end, kind, value or self.free[start:end], mark, self.labels[start]))
            self.hide(start, end)

    def follows(self, pattern: re.Pattern[str], at: int) -> bool:
        """Whether the text before a place ends with the pattern."""
        return bool(pattern.search(self.free, max(0, at - _CONTEXT), at))

    def opens(self, at: int) -> bool:
        """Whether a part may begin at a place, because no word runs into it."""
        return self.follows(_OPENS, at)

    def closes(self, at: int) -> bool:
        return bool(_CLOSES.match(self.free, at))
