"""Gathers typed lines into items: a bullet, paragraph or heading, with the lines below it that give its fields."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from kg_verify.readers import citation_parts, field_labels, freetext, informal, name_lists
from kg_verify.readers.layout.lines import Line
from kg_verify.readers.layout.segments import ListEntry

MARKER = re.compile(
    r"""
    (?P<heading>\#{1,6}[ ]+)?
    (?P<bullet> [-*+|•◦▪‣●○■►▸➤➡⇒–—→↳✓✔·][ ]+ (?:\[[ xX]\][ ]+)? )?
    (?: \[\^ (?P<note>[^\]\s]{1,40}) \]:[ ]*                             # A footnote
      | (?:\*\*)? [\[(]? (?P<number>\d{1,3}) (?:\\?[.)\]:]|\ufe0f?\u20e3) :? (?:\*\*[ ]+|[ ]+)  # "12.", "**[12]**"
      | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}) [ ]*
      | \(?[a-z]\)[ ]+ | (?:[a-z]|[ivx]{2,4})\.[ ]+                      # "a)", "iv."
    )?
    """,
    re.VERBOSE,
)
_INLINE_NOTE = re.compile(r"\^\[((?:[^\[\]]|\[[^\[\]]*\]){1,2000}+)\]")
_SIGNAL = re.compile(r"\A(?:See|Cf\.|Compare)(?: also)?[,:]? (?:e\.g\.,? )?")
_OTHER_LABEL = re.compile(r"\W*\*\*[^*]{1,40}(?::\*\*|\*\*:)|\W*(?:TL;DR|[A-Z][a-z]+(?: [a-z]+){0,3}): ")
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
    # Set while it is no more than an entry of a list in a bibliography's style.
    entry: ListEntry | None = None
    group: "OutlineItem | None" = None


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
    full = sum(
        line.right > 0.85 * longest and line.text[-1] not in ".*)" and not following.gap and not _marker(following)[0]
        for line, following in zip(lines, lines[1:], strict=False)
    )
    return 0.95 * longest if longest in _WIDTHS and full >= max(2, len(lines) / 6) else float("inf")


def _marker(line: Line) -> re.Match[str]:
    marker = MARKER.match(line.text)
    assert marker
    return marker


def _paragraphs(lines: list[Line], entries: list[ListEntry]) -> Iterator[OutlineItem]:
    """An item for each line as its author meant it, and one for each footnote that is written into it."""
    width = _width(lines)
    groups: list[list[Line]] = []
    entry_at = {line.number: entry for entry in entries for line in entry.lines}
    for line in lines:
        previous = groups[-1][-1].number if groups else None
        if line.number in entry_at or previous in entry_at:
            if entry_at.get(line.number) is not entry_at.get(previous):
                groups.append([line])
        elif (
            groups
            and not _marker(line)[0]
            and (
                _is_wrapped(groups[-1][-1], line, width)
                or (_marker(groups[-1][0])["note"] and line.left > groups[-1][0].left)
            )
        ):
            groups[-1].append(line)
        else:
            groups.append([line])
    for first, *rest in groups:
        if entry := entry_at.get(first.number):
            yield OutlineItem(first, entry.text, entry.label, bool(entry.start), entry=entry)
            continue
        marker = _marker(first)
        text = " ".join([first.text[marker.end() :], *(line.text for line in rest)])
        if marker[0].count("**") == 1:
            text = "**" + text
        text = _SIGNAL.sub("", text)
        label = marker["note"] or marker["number"] or ""
        listed = bool(marker[0]) and marker[0] != marker["heading"]
        yield OutlineItem(first, _INLINE_NOTE.sub("", text), label, listed, bool(marker["note"]), first.heading)
        yield from (OutlineItem(first, note, listed=True, note=True) for note in _INLINE_NOTE.findall(text))


def _fields_given(item: OutlineItem) -> set[str]:
    """The fields that a line gives, if it has no title of its own."""
    if "work" in field_labels.leading(item.text):
        return set()
    if labelled := set(field_labels.leading(item.text)):
        mention = _likeliest(item)
        return set() if mention and mention.mark and has_title(item) else labelled
    given = set()
    parts = citation_parts.cut(item.text[: freetext.MAX_CHARACTERS])
    for at, part in enumerate(parts):
        words, later = len(part.text.split()), {other.kind for other in parts[at + 1 :]}
        if part.kind != "words":
            given.add(part.kind)
        elif part.mark == "byline" or (
            "authors" not in given | later and part.mark not in ("bold", "quote") and name_lists.is_plausible(part.text)
        ):
            given.add("authors")
        elif informal.is_tie(part) or (given and words < 4 and item.text[part.start - 1] == "("):
            continue
        elif (
            {"venue", "year"} <= given
            and later <= {"words", "address"}
            and not part.mark
            and (words < 3 or not informal.is_title_case(part.text))
        ):
            break
        elif not (
            words < 5
            and part.mark != "bold"
            and "authors" not in later
            and re.match(r"[*,: ]*(?:\d|http)|\Z" if given else r"[*,: ]*(?:\d|http)", item.text[part.end :])
            or (part.mark == "link" and words < 3)
        ):
            return set()
    return given


def _likeliest(item: OutlineItem) -> informal.WorkMention | None:
    return next(iter(informal.mentions(item.text[: freetext.MAX_CHARACTERS])), None)


def has_title(item: OutlineItem) -> bool:
    mention = _likeliest(item)
    if mention and "work" in field_labels.leading(item.text):
        return True
    return bool(
        mention
        and mention.title
        and "title" not in mention.doubtful
        and (mention.mark or informal.is_title_case(mention.title) or mention.cites or not item.text.endswith("."))
    )


def is_remark(item: OutlineItem) -> bool:
    mention = _likeliest(item)
    if not mention:
        return not _fields_given(item)
    if mention.cites or "work" in field_labels.leading(item.text):
        return False
    labelled = _OTHER_LABEL.match(item.text) and not informal.is_title_case(item.text)
    return bool(labelled) or (
        not mention.mark and item.text.endswith((".", "!")) and not informal.is_title_case(mention.title)
    )


def _is_lone_name(item: OutlineItem) -> bool:
    """Two or three capitalised words, which may as well be a short title."""
    return _fields_given(item) == {"authors"} and not re.search(r"[,&:]| and |et al|\b[Bb]y |\b[A-Z]\.", item.text)


def _stated(item: OutlineItem) -> set[str]:
    mention = _likeliest(item)
    if _is_lone_name(item):
        return set()
    if not mention or _fields_given(item):
        return _fields_given(item)
    return {field for field in ("authors", "venue", "year") if getattr(mention, field)}


def _is_sibling(item: OutlineItem, owner: OutlineItem) -> bool:
    """Whether an item stands beside the owner, and not under it."""
    if item.line.left > owner.line.left or owner.heading:
        return False
    return (owner.listed and bool(item.label) == bool(owner.label)) if item.listed else item.line.gap


def _takes_title(owner: OutlineItem) -> bool:
    """Whether an item has labelled fields, but no label for its title."""
    named = {field for label in field_labels.LABEL.finditer(owner.text) for field in field_labels.fields(label["name"])}
    return bool(named) and "work" not in named


def _belongs(item: OutlineItem, owner: OutlineItem, previous: OutlineItem) -> bool:
    """Whether a line goes on with the citation that `owner` begins."""
    sibling = _is_sibling(item, owner)
    apart = item.line.text.startswith(("#", "|")) or (item.heading and item.line.gap) or (item.label and sibling)
    if item.entry or item.note or owner.note or apart or len(owner.text) > freetext.MAX_CHARACTERS:
        return False
    labelled = field_labels.leading(item.text)
    given = _fields_given(item)
    if "work" in labelled and not item.line.gap and not sibling and _takes_title(owner):
        return True
    if not given:
        # A title, below a line that gives only a byline, a year or a short name.
        mention, bare = _likeliest(item), bool(_fields_given(owner))
        if has_title(owner) or not (has_title(item) or (bare and mention and mention.mark)):
            return False
        if item.line.gap and not (bare or labelled or item.line.left > owner.line.left):
            return False
        stated = _stated(owner)
        under_label = "work" in labelled and bool(field_labels.leading(owner.text))
        cites = "year" in stated or labelled or name_lists.is_cut_short(owner.text)
        return bool(stated and cites) and not _stated(item) & stated - {"year"} and (not sibling or under_label)
    stated = _stated(owner)
    if owner.text.endswith(":") and not owner.listed and not stated and not has_title(owner):
        return False
    if "authors" in given and "authors" in stated:
        # A byline in full may follow a short one, but not another label's.
        return bool(labelled) and not sibling and not re.search(r"(?i)\bauthors?\W*:", owner.text)
    if _is_lone_name(item):
        return (
            previous is owner
            and " " in item.text
            and not item.heading
            and not (sibling and item.listed == owner.listed and not item.line.left)
        )
    if not sibling:
        return True
    if labelled:
        return not given <= stated
    dated = "year" in given | stated or name_lists.is_cut_short(item.text)
    return given.isdisjoint(stated) and dated and (given != {"address"} or (not item.listed and has_title(owner)))


def _interrupts(item: OutlineItem, owner: OutlineItem, following: OutlineItem | None) -> bool:
    """Whether plain words stand between a title that is set off and the fields that are listed below it."""
    mention = _likeliest(item)
    if not mention or not following or mention.mark or mention.cites or informal.is_title_case(mention.title):
        return False
    set_off = owner.heading or owner.label or owner.text.startswith(("*", '"', "“", "["))
    listed_below = following.listed or field_labels.leading(following.text)
    inside = item.line.left > owner.line.left or not item.listed
    return bool(set_off and inside and listed_below and has_title(owner) and "authors" not in _stated(owner))


def items(lines: list[Line], entries: list[ListEntry]) -> list[OutlineItem]:
    """`entries` are those of the lines that have been read as a list."""
    found: list[OutlineItem] = []
    owner: OutlineItem | None = None
    remarks = 0
    # A heading or an outer bullet such as "ICSE 2021" speaks for the works below it.
    group: OutlineItem | None = None
    for item, following in pairwise([*_paragraphs(lines, entries), None]):
        assert item
        if owner and remarks <= _MOST_REMARKS and _belongs(item, owner, found[-1]):
            owner.text += " | " + item.text
            owner.entry = None
            continue
        found.append(item)
        if group and (
            item.heading or (item.line.left <= group.line.left and item.listed == group.listed and not group.heading)
        ):
            group = None
        item.group = group
        below = following and (item.heading or following.line.left > item.line.left or following.listed > item.listed)
        if below and not item.entry and "year" in (given := _fields_given(item)) and given <= {"venue", "year"}:
            group, owner = item, None
            continue
        if (
            owner
            and not (item.label or item.heading or item.entry)
            and (is_remark(item) or _interrupts(item, owner, following))
        ):
            remarks += 1
        else:
            owner, remarks = item, 0
    for item in found:
        if item.group and not item.entry and has_title(item) and _stated(item).isdisjoint(_fields_given(item.group)):
            item.text += " | " + item.group.text
    return found
