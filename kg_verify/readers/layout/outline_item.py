"""A bullet, paragraph, heading, table row or footnote of typed text, and what it says of a work."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from kg_verify.readers import freetext
from kg_verify.readers.informal import field_labels, part_finder, work_mentions
from kg_verify.readers.informal.citation_part import SHORT_NAME, CitationPart, is_title_case
from kg_verify.readers.informal.masked_text import with_plain_spaces
from kg_verify.readers.informal.work_mentions import WorkMention
from kg_verify.readers.layout import styled_entries
from kg_verify.readers.layout.lines import Line
from kg_verify.readers.layout.list_entry import ListEntry

_MARKER = re.compile(
    r"""
    (?P<heading> \#{1,6}[ ]+ )?
    (?: [-*+|•◦▪‣●○■►▸➤➡⇒–—→↳✓✔·][ ]+ (?:\[[ xX]\][ ]+)? )?     # A bullet, and a box to tick
    (?: \[\^ (?P<note>[^\]\s]{1,40}) \]:[ ]*                      # "[^12]:"
      | (?:\*\*)? [\[(]? (?P<number>\d{1,3})                      # "12.", "**[12]**", or a number on a key cap
        (?:\\?[.)\]:]|\ufe0f?\u20e3) :? (?:\*\*)? [ ]+
      | [⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3} [ ]*
      | (?: \(?[a-z]\) | (?:[a-z]|[ivx]{2,4})\. ) [ ]+            # "a)", "iv."
    )?
    """,
    re.VERBOSE,
)
_INLINE_NOTE = re.compile(r"\^\[((?:[^\[\]]|\[[^\[\]]{0,500}\]){1,2000}+)\]")
_SIGNAL = re.compile(r"\A(?:See|Cf\.|Compare)(?: also)?[,:]? (?:e\.g\.,? )?")
# A label that names no field: "**Key idea:**", "Summary:".
_OTHER_LABEL = re.compile(
    r"\W{0,8}(?:\*\*[^*]{1,40}(?:[:：]\*\*|\*\*[:：])|(?:TL;DR|[^\W\d_a-z][^\W\d_A-Z]+(?: [a-z]+){0,3})[:：])"
)
_MORE_THAN_A_NAME = re.compile(r"[,&:]| and |et al|\b[Bb]y |\b[A-Z]\.")
# A paragraph that is too long to read at once is cut after a sentence.
_PIECE = re.compile(r"(?s).{1,4000}\Z|.{1,4000}[a-z)]{2}\. |.{1,4000}")
# Lines are wrapped somewhere between these widths.
_WIDTHS = range(45, 121)


def heading_level(line: Line) -> int:
    """That of a Markdown heading; 0 for any other line."""
    return len(line.text) - len(line.text.lstrip("#")) if line.heading else 0


class OutlineItem(Struct):
    line: Line
    text: str
    label: str = ""
    # Whether it has a bullet or a number.
    listed: bool = False
    note: bool = False
    # Set while it is no more than an entry of a list in a bibliography's style.
    entry: ListEntry | None = None

    @property
    def heading(self) -> bool:
        return self.line.heading

    @property
    def mention(self) -> WorkMention | None:
        return work_mentions.first(self.text[: freetext.MAX_CHARACTERS])

    @property
    def labelled(self) -> set[str]:
        """The fields that the label at its start names."""
        return set(field_labels.leading(self.text))

    @property
    def has_other_label(self) -> bool:
        return not self.labelled and bool(_OTHER_LABEL.match(self.text))

    @property
    def has_title(self) -> bool:
        mention = self.mention
        if not mention or "work" in self.labelled:
            return bool(mention)
        set_off = mention.mark or mention.cites or is_title_case(mention.title)
        return mention.has("title") and bool(set_off or not self.text.endswith("."))

    @property
    def bare_fields(self) -> set[str]:
        """The fields that it gives, if it has no title of its own."""
        if labelled := self.labelled:
            return set() if "work" in labelled or (self.has_title and self.mention and self.mention.mark) else labelled
        label = _OTHER_LABEL.match(self.text)
        fields = _bare_fields(self.text[label.end() if label else 0 : freetext.MAX_CHARACTERS])
        # After a label in another language, a venue is still one. Names may be an institution's, or another work's.
        return set() if label and not fields <= {"venue", "year", "volume", "pages", "address"} else fields

    @property
    def has_byline_marks(self) -> bool:
        """Whether it has initials, "by", or what joins several names."""
        return bool(_MORE_THAN_A_NAME.search(self.text))

    @property
    def names_people(self) -> bool:
        parts = part_finder.cut(self.text[: freetext.MAX_CHARACTERS])
        return any(part.is_names and not part.is_lone_name for part in parts)

    @property
    def is_lone_name(self) -> bool:
        """Whether it is a few capitalised words, which may as well be a short title."""
        return self.bare_fields == {"authors"} and not self.has_byline_marks

    @property
    def stated(self) -> set[str]:
        """The fields that it gives, with or without a title."""
        if self.is_lone_name:
            return set()
        mention = self.mention
        given = {field for field in ("authors", "venue", "year") if getattr(mention, field, "")}
        # A name in brackets after a title is as often what the work is known as.
        if mention and not mention.has("authors") and f"({mention.authors})" in self.text:
            given.discard("authors")
        return self.bare_fields or given

    @property
    def outlet(self) -> list[CitationPart]:
        """The venues and years that it names, wherever they stand."""
        parts = part_finder.cut(self.text[: freetext.MAX_CHARACTERS].strip("*_:"))
        return [part for part in parts if part.kind in ("venue", "year")]

    @property
    def is_remark(self) -> bool:
        mention = self.mention
        if not mention:
            return not self.bare_fields
        if mention.cites or "work" in self.labelled:
            return False
        if _OTHER_LABEL.match(self.text) and not is_title_case(self.text):
            return True
        return not mention.mark and self.text.endswith((".", "!")) and not is_title_case(mention.title)


def _is_no_title(part: CitationPart, text: str, given: set[str], later: set[str]) -> bool:
    """Whether a few words among fields are an affiliation, an unknown venue or the text of a link."""
    if part.is_tie or (part.mark == "link" and part.length < SHORT_NAME):
        return True
    if given and part.length <= SHORT_NAME and text[part.start - 1] == "(":
        return True
    before_number = re.match(r"[*,: ]*(?:\d|http)", text[part.end : part.end + 10])
    placed = before_number or (given and part.end == len(text))
    return bool(placed) and part.length <= SHORT_NAME + 1 and part.mark != "bold" and "authors" not in later


def _bare_fields(text: str) -> set[str]:
    given: set[str] = set()
    parts = part_finder.cut(text)
    for at, part in enumerate(parts):
        if part.kind != "words":
            given.add(part.kind)
            continue
        later: set[str] = {other.kind for other in parts[at + 1 :]}
        set_as_title = part.mark == "quote" or (part.mark == "bold" and not re.search("[&,]", part.text))
        note = "venue" in given and text[part.start - 1] == "(" and " " in part.text and "," not in part.text
        may_be_byline = part.is_names and not set_as_title and not note and "authors" not in given | later
        trails = {"venue", "year"} <= given and later <= {"words", "address"} and not part.mark
        if part.mark == "byline" or may_be_byline:
            given.add("authors")
        elif trails and (part.length < SHORT_NAME or not part.title_case):
            break
        elif not _is_no_title(part, text, given, later):
            return set()
    return given


def _marker(line: Line) -> re.Match[str]:
    marker = _MARKER.match(with_plain_spaces(line.text[:80]))
    assert marker
    return marker


def _width(lines: list[Line]) -> float:
    """The column at which the text is wrapped; infinite if it is not."""
    longest = max((line.right for line in lines if " " in line.text and "http" not in line.text), default=0)
    open_ended = (line for line, below in pairwise(lines) if not below.gap and not _marker(below)[0])
    full = sum(line.right > 0.85 * longest and not line.text.endswith((".", "*", ")")) for line in open_ended)
    return 0.95 * longest if longest in _WIDTHS and full >= max(2, len(lines) / 6) else float("inf")


def _goes_on(group: list[Line], line: Line, width: float) -> bool:
    """Whether the line before ended only because the next word had no room."""
    last = group[-1]
    if _marker(line)[0]:
        return False
    if _marker(group[0])["note"] and line.left > group[0].left:
        return True
    if line.gap or last.heading or line.heading or field_labels.leading(line.text):
        return False
    if styled_entries.is_whole_entry(group[0].text) or (
        styled_entries.is_whole_entry(line.text) and not freetext.is_styled(last.text)
    ):
        return False
    if line.text[0].islower() and not line.text.startswith(("by ", "http", "arXiv", "doi", "in ")):
        return not last.text.endswith(("*", ")"))
    text = last.text.removeprefix("* ")
    unclosed = text.count('"') % 2 or text.count("*") % 2 or text.count("“") > text.count("”")
    return bool(unclosed) or last.right + len(line.text.split()[0]) >= width


def _items(group: list[Line]) -> Iterator[OutlineItem]:
    first, marker = group[0], _marker(group[0])
    # Emphasis that begins before the number goes on after it.
    text = "**" * (marker[0].count("**") % 2) + " ".join(line.text for line in group)[marker.end() :]
    notes, text = _INLINE_NOTE.findall(text), _SIGNAL.sub("", _INLINE_NOTE.sub("", text))
    label, listed = marker["note"] or marker["number"] or "", marker[0] not in ("", marker["heading"])
    for piece in _PIECE.findall(text) if len(text) > freetext.MAX_CHARACTERS else [text]:
        yield OutlineItem(first, piece, label, listed, note=bool(marker["note"]))
        label = ""
    yield from (OutlineItem(first, _SIGNAL.sub("", note), listed=True, note=True) for note in notes)


def unwrapped(lines: list[Line], entries: list[ListEntry]) -> Iterator[OutlineItem]:
    """An item for each line as its author meant it. `entries` are those that have been read as a list."""
    width = _width(lines)
    entry_at = {line.number: entry for entry in entries for line in entry.lines}
    group: list[Line] = []
    for line in lines:
        entry = entry_at.get(line.number)
        if group and (entry or not _goes_on(group, line, width)):
            yield from _items(group)
            group = []
        if not entry:
            group.append(line)
        elif line is entry.lines[0]:
            yield OutlineItem(line, entry.text, entry.label, bool(entry.start), entry=entry)
    if group:
        yield from _items(group)
