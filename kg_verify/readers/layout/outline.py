"""Gathers typed lines into items: a bullet, paragraph or heading, with the lines below it that give its fields."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from kg_verify.readers import citation_parts, field_labels, freetext, informal, name_lists
from kg_verify.readers.layout.lines import Line

MARKER = re.compile(
    r"""
    (?P<heading>\#{1,6}[ ]+)?
    (?P<bullet> [-*+|•◦▪‣●○■►▸–—→↳✓✔·][ ]+ (?:\[[ xX]\][ ]+)? )?
    (?: \[\^ (?P<note>[^\]\s]{1,40}) \]:[ ]*                             # A footnote
      | (?:\*\*)? [\[(]? (?P<number>\d{1,3}) (?:\\?[.)\]:]|\ufe0f?\u20e3) :? (?:\*\*[ ]+|[ ]+)  # "12.", "**[12]**"
      | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}) [ ]*
      | \(?[a-z]\)[ ]+ | (?:[a-z]|[ivx]{2,4})\.[ ]+                      # "a)", "iv."
    )?
    """,
    re.VERBOSE,
)
_INLINE_NOTE = re.compile(r"\^\[((?:[^\[\]]|\[[^\[\]]*\]){1,2000}+)\]")
_OTHER_LABEL = re.compile(r"\W*\*\*[^*]{1,40}(?::\*\*|\*\*:)|\W*[A-Z][a-z]+(?: [a-z]+){0,3}: ")
# How many remarks may stand between a title and its next field.
_MOST_REMARKS = 6
# Lines are wrapped somewhere between these widths.
_WIDTHS = range(45, 121)


class OutlineItem(Struct):
    line: Line
    text: str
    label: str = ""
    # Whether it has a bullet or a number.
    listed: bool = False
    note: bool = False
    heading: bool = False


def _is_wrapped(line: Line, following: Line, width: float) -> bool:
    """Whether a line ends only because the next word had no room."""
    if following.gap or line.heading or following.heading or field_labels.leading(following.text):
        return False
    if following.text[0].islower() and not following.text.startswith(("by ", "http", "arXiv", "doi", "in ")):
        return line.text[-1] not in "*)"
    unclosed = line.text.count('"') % 2 or line.text.count("“") > line.text.count("”") or line.text.count("*") % 2
    return bool(unclosed and not line.text.startswith("* ")) or line.right + len(following.text.split()[0]) >= width


def _width(lines: list[Line]) -> float:
    """The column at which the text is wrapped; infinite if it is not."""
    longest = max((line.right for line in lines if " " in line.text and "http" not in line.text), default=0)
    full = sum(line.right > 0.85 * longest and line.text[-1] not in ".*)" and not following.gap and not _marker(following)[0] for line, following in zip(lines, lines[1:], strict=False))
    return 0.95 * longest if longest in _WIDTHS and full >= max(2, len(lines) / 6) else float("inf")


def _marker(line: Line) -> re.Match[str]:
    marker = MARKER.match(line.text)
    assert marker
    return marker


def _paragraphs(lines: list[Line]) -> Iterator[OutlineItem]:
    """An item for each line as its author meant it, and one for each footnote that is written into it."""
    width = _width(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and not _marker(line)[0] and _is_wrapped(groups[-1][-1], line, width):
            groups[-1].append(line)
        else:
            groups.append([line])
    for first, *rest in groups:
        marker = _marker(first)
        text = " ".join([first.text[marker.end() :], *(line.text for line in rest)])
        if marker[0].count("**") == 1:
            text = "**" + text
        label = marker["note"] or marker["number"] or ""
        listed = bool(marker[0]) and marker[0] != marker["heading"]
        yield OutlineItem(first, _INLINE_NOTE.sub("", text), label, listed, bool(marker["note"]), first.heading)
        yield from (OutlineItem(first, note, listed=True, note=True) for note in _INLINE_NOTE.findall(text))


def _fields_given(item: OutlineItem) -> set[str]:
    """The fields that a line gives, if it has no title of its own."""
    if labelled := set(field_labels.leading(item.text)) - {"work"}:
        mention = _likeliest(item)
        return set() if mention and mention.mark and has_title(item) else labelled
    given = set()
    for part in citation_parts.cut(item.text[: freetext.MAX_CHARACTERS]):
        if part.kind != "words":
            given.add(part.kind)
        elif part.mark == "byline" or (part.mark not in ("bold", "quote") and name_lists.is_plausible(part.text)):
            given.add("authors")
        elif informal.is_tie(part) or (given and (informal.is_remark(part) or len(part.text.split()) < 3)):
            continue
        elif given and not part.mark and not informal.is_title_case(part.text) and {"venue", "year"} <= given:
            break
        elif not (len(part.text.split()) < 4 and re.match(r"\W*(?:\d|http)|\]\(", item.text[part.end :]) and part.mark != "bold"):
            return set()
    return given


def _likeliest(item: OutlineItem) -> informal.WorkMention | None:
    return next(iter(informal.mentions(item.text[: freetext.MAX_CHARACTERS])), None)


def has_title(item: OutlineItem) -> bool:
    mention = _likeliest(item)
    return bool(mention and "title" not in mention.doubtful and (mention.mark or informal.is_title_case(mention.title) or mention.cites or not item.text.endswith(".")))


def _is_remark(item: OutlineItem) -> bool:
    mention = _likeliest(item)
    if not mention:
        return not _fields_given(item)
    if mention.cites or mention.mark == "work":
        return False
    labelled = _OTHER_LABEL.match(item.text) and not informal.is_title_case(item.text)
    return bool(labelled) or (not mention.mark and item.text.endswith((".", "!")) and not informal.is_title_case(mention.title))


def _stated(item: OutlineItem) -> set[str]:
    mention = _likeliest(item)
    if not mention or _fields_given(item):
        return _fields_given(item)
    return {field for field in ("authors", "venue", "year") if getattr(mention, field)}


def _belongs(item: OutlineItem, owner: OutlineItem, previous: OutlineItem) -> bool:
    """Whether a line goes on with the citation that `owner` begins."""
    beside = item.line.left <= owner.line.left and not owner.heading
    if item.note or owner.note or item.line.text.startswith(("#", "|")) or (item.label and owner.listed and beside) or (item.heading and item.line.gap):
        return False
    labelled = field_labels.leading(item.text)
    sibling = beside and ((item.listed and owner.listed) or item.line.gap)
    stated, given = _stated(owner), _fields_given(item)
    if not given:
        # A title, below a line that gives only a byline, a year or a short name.
        own = _stated(item) & stated - {"year"}
        under_label = "work" in labelled and bool(field_labels.leading(owner.text))
        return bool(stated) and not has_title(owner) and has_title(item) and not own and (not sibling or under_label)
    if "authors" in given and "authors" in stated:
        # A byline in full may follow a short one, but not another label's.
        return bool(labelled) and not sibling and not re.search(r"(?i)\bauthors?\W*:", owner.text)
    if labelled:
        return not (sibling and given <= stated)
    lone_name = given == {"authors"} and not re.search(r",|&| and |et al|\bby |\b[A-Z]\.", item.text)
    if lone_name:
        return previous is owner and not sibling and " " in item.text
    return not sibling or (not owner.label and not item.listed and not given <= stated | {"address"})


def items(lines: list[Line]) -> Iterable[OutlineItem]:
    found: list[OutlineItem] = []
    owner: OutlineItem | None = None
    remarks = 0
    for item in _paragraphs(lines):
        if owner and remarks <= _MOST_REMARKS and len(owner.text) < freetext.MAX_CHARACTERS and _belongs(item, owner, found[-1]):
            owner.text += " | " + item.text
            continue
        found.append(item)
        if owner and not item.label and not item.heading and _is_remark(item) and not (item.line.gap and not has_title(owner)):
            remarks += 1
        else:
            owner, remarks = item, 0
    return found
