"""An answer as the lines that are judged, each with what its place in the answer says about it."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from kg_verify.language import answer_blocks, answer_headings, inline_marks, no_claims, splitting, table_rows
from kg_verify.language.answer_blocks import AnswerBlock
from kg_verify.normalise.identifiers import WHOLE_YEAR

# What a line stands under, from the outermost: "#" to "######", a bold line, a line that leads in, and bullets.
_BOLD_LINE, _LEAD_IN, _BULLET = 7, 8, 9
# The least difference in rank. Four of them make one space of indentation.
_STEP = 0.25
# One sentence, with no mark of Markdown's.
_PLAIN = re.compile(r"[^\W\d_][^\n\r.!?:*_|。！？]*+[.!?]?")
_ALL_BOLD = re.compile(r"\*\*[^*]+(?<![.!])\*\*(?: \([^()]*\))?:?")
# A reference starts with names, a year or a title. Of words in lower case, it has only these before its first stop.
_PROSE_WORD = re.compile(r"(?<![\w'’-])(?!(?:and|et|al|van|von|de[rnl]?|d[aiu]|l[ae]|eds?)\b)[a-z]")
_AUTHORS_AND_YEAR = re.compile(r"(?P<authors>[^()]{1,200}) \(\d{4}[a-z]?\)\**(?:[.,:]| [-–—] )")
# "Quill, M. ", "Quill MK, Renn T"
_INVERTED_NAME = re.compile(r"[^\W\d_a-z][\w'’-]+(?:, [A-Z]\.[ ,A-Z-]| [A-Z]{1,2}, [\w'’-]+ [A-Z]{1,2}[,.])")
_COMMENT = re.compile(r"(?:It|Its|This|These|He|She|They|His|Her|Their|The (?:paper|authors|book|work)) [a-z]")
_LONGEST_REFERENCE = 700


class AnswerLine(NamedTuple):
    """A sentence, a bullet, a table's row or a heading."""

    start: int
    end: int
    # What is read. Emphasis and quotation marks stay, since they show where a title starts and ends.
    # A labelled bullet is "Label: value", and a row is "First cell — Header: value; Header: value".
    words: str
    # The heading or the outer bullet that it stands under, which is its subject if it has none.
    heading: str = ""
    # Why it claims nothing: "greeting", "heading", "question", "opinion" or "code".
    no_claim: str = ""


def _is_reference(text: str, block: AnswerBlock, first: str) -> bool:
    if block.end - block.start > _LONGEST_REFERENCE or not WHOLE_YEAR.search(text, block.start, block.end):
        return False
    if " " not in first or "!" in first or no_claims.why(first) == "greeting":
        return False
    if opening := _AUTHORS_AND_YEAR.match(first):
        is_sentence = answer_headings.states_something(WHOLE_YEAR.sub("", first).replace(" et al", ""))
        return not _PROSE_WORD.search(opening["authors"]) and not is_sentence
    if _INVERTED_NAME.match(first):
        return not answer_headings.states_something(first)
    if block.kind != "bullet" and not re.search(r",| and | et al|\d", first):
        return False
    return ": " not in first[:30].replace("*", "") and not _PROSE_WORD.search(splitting.QUOTED.sub("", first))


def _sentences(text: str, block: AnswerBlock) -> list[tuple[int, int]]:
    """A reference is one, up to any comment on it."""
    spans = list(splitting.in_paragraph(text, block.start, block.end))
    if len(spans) > 1 and not any(map(str.isalpha, text[slice(*spans[0])])):
        # The full stop of "**1. Name**".
        spans[:2] = [(spans[0][0], spans[1][1])]
    if len(spans) > 1 and _is_reference(text, block, inline_marks.words(text[slice(*spans[0])])):
        size = next((at for at in range(1, len(spans)) if _COMMENT.match(text, spans[at][0])), len(spans))
        spans[:size] = [(spans[0][0], spans[size - 1][1])]
    return spans


def _words(text: str, start: int, end: int) -> str:
    return answer_headings.with_plain_label(answer_headings.without_numbering(inline_marks.words(text[start:end])))


def _rank(block: AnswerBlock) -> float:
    """A block stands under those before it that have a lower rank."""
    if block.kind == "heading":
        return block.depth
    if block.kind == "bullet":
        # Chatbots put bullets under "1." without indenting them.
        return _BULLET + block.depth + (0 if block.numbered else 2 * _STEP)
    if block.kind == "paragraph" and block.depth:
        return _BULLET + block.depth
    return _BULLET if block.kind in ("row", "header", "code") else _LEAD_IN


class _Outline:
    """Goes through an answer's blocks, and knows what each stands under."""

    def __init__(self, text: str) -> None:
        self._text = text
        # The rank and the subject of each heading or bullet that is still open.
        self._open: list[tuple[float, str]] = []
        self._column_names: list[str] = []
        # The paragraph's last sentence, while the list that it leads into goes on.
        self._leading = ""

    @property
    def _subject(self) -> str:
        return self._open[-1][1] if self._open else ""

    def _close(self, rank: float) -> None:
        while self._open and self._open[-1][0] >= rank:
            self._open.pop()

    def _begin(self, rank: float, subject: str) -> None:
        self._close(rank)
        self._open.append((rank, subject or self._subject))

    def _heading(self, block: AnswerBlock, words: str, rank: float) -> AnswerLine:
        self._close(rank)
        no_claim = "" if answer_headings.states_something(words) else "heading"
        line = AnswerLine(block.start, block.end, words, self._subject, no_claim)
        self._begin(rank, answer_headings.subject(words))
        return line

    def _row(self, block: AnswerBlock) -> Iterator[AnswerLine]:
        cells = answer_blocks.cells(self._text, block)
        if block.kind == "header":
            self._column_names = table_rows.header(self._text, cells)
            yield AnswerLine(block.start, block.end, " | ".join(self._column_names), self._subject, "heading")
            return
        for row in table_rows.read(
            self._text, (block.start, block.end), cells, self._column_names, bool(self._subject)
        ):
            if row.words:
                yield AnswerLine(row.start, row.end, row.words, row.subject or self._subject)

    def _record(self, block: AnswerBlock, words: str, rank: float) -> AnswerLine:
        """The labelled lines beside "Title: X" stand under it, up to the next such line."""
        if rank > _LEAD_IN and not block.numbered:
            rank -= _STEP
        self._close(rank)
        line = AnswerLine(block.start, block.end, words, self._subject)
        self._begin(rank, answer_headings.record_name(words))
        return line

    def _lead_in(
        self, span: tuple[int, int], words: str, subject: str, rank: float, following: AnswerBlock
    ) -> AnswerLine:
        """A sentence that ends in a colon."""
        no_claim = no_claims.why(words) or ("" if answer_headings.states_something(words) else "heading")
        # "Here is a summary:" names nothing new.
        self._begin(rank, answer_headings.about(words) if no_claim == "greeting" else answer_headings.subject(words))
        if rank == _LEAD_IN and no_claim in ("", "heading") and len(words) <= splitting.LONGEST_SENTENCE:
            self._leading = words
            item = _words(self._text, following.start, following.end)
            if following.kind == "bullet" and answer_headings.completed(words, item) != item:
                # Its items claim what it does.
                no_claim = "heading"
        return AnswerLine(*span, words, subject, no_claim)

    def _prose(self, block: AnswerBlock, following: AnswerBlock | None) -> Iterator[AnswerLine]:
        rank, spans = _rank(block), _sentences(self._text, block)
        sentences = [_words(self._text, *span) for span in spans]
        first, is_bullet = sentences[0], block.kind == "bullet"
        has_children = following is not None and _rank(following) > rank
        if is_bullet and len(spans) == 1 and first:
            self._close(rank)
            if self._open and self._open[-1][0] == _LEAD_IN:
                sentences = [answer_headings.completed(self._leading, first)]
        if following and sentences == [first]:
            if answer_headings.record_name(first):
                yield self._record(block, first, rank)
                return
            if (_ALL_BOLD.fullmatch(first) or answer_headings.is_bare_name(first)) and (has_children or not is_bullet):
                yield self._heading(block, first, _BOLD_LINE if rank == _LEAD_IN else rank)
                return
        lead = answer_headings.lead(first)
        # The lines of "Label: value" after a line that leads in are its list.
        self._close(_BULLET if lead and rank == _LEAD_IN else rank)
        subject = self._subject
        for span, words in zip(spans, sentences, strict=True):
            if following and span == spans[-1] and words.rstrip("*").endswith((":", "：")):
                yield self._lead_in(span, words, subject, rank, following)
                return
            if words:
                yield AnswerLine(*span, words, subject, no_claims.why(words))
            subject = answer_headings.subject(lead) or subject
        if is_bullet or (lead and has_children):
            self._begin(rank, answer_headings.subject(lead or first))

    def lines(self, block: AnswerBlock, following: AnswerBlock | None) -> Iterator[AnswerLine]:
        if _rank(block) < _BULLET:
            self._leading = ""
        if block.kind in ("row", "header"):
            self._close(_BULLET + block.depth)
            yield from self._row(block)
            return
        self._column_names = []
        if block.kind == "rule":
            self._close(_BOLD_LINE)
        elif block.kind == "code":
            yield AnswerLine(block.start, block.end, "", self._subject, "code")
        elif block.kind == "heading":
            yield self._heading(block, _words(self._text, block.start, block.end), block.depth)
        else:
            yield from self._prose(block, following)


def lines(text: str) -> Iterator[AnswerLine]:
    if _PLAIN.fullmatch(text):
        words = inline_marks.words(text)
        yield AnswerLine(0, len(text.rstrip()), words, "", no_claims.why(words))
        return
    outline, blocks = _Outline(text), answer_blocks.blocks(text)
    for block, following in zip_longest(blocks, blocks[1:]):
        yield from outline.lines(block, following)
