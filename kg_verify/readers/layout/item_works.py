"""The references in the items of typed text. The more an item's place says, the less the item itself has to."""

import re
from itertools import takewhile

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.readers import entry_works, freetext
from kg_verify.readers.informal import work_mentions
from kg_verify.readers.informal.citation_part import SHORT_NAME, is_title_case
from kg_verify.readers.informal.work_mentions import WorkMention
from kg_verify.readers.layout import styled_entries
from kg_verify.readers.layout.lines import NAME_FIRST, is_prose, leads_in, like_reference
from kg_verify.readers.layout.list_entry import ListEntry
from kg_verify.readers.layout.outline_item import OutlineItem

# An item up to this long is kept whole as its reference's text.
_LONGEST_ITEM = 700
# How many items on each side show what kind of list an item is in.
_AROUND = 8
# How many items away another of the same series may be.
_FAR = 20
# So many informal references, and such a share of the items, make a text an answer. There, a title alone is one too.
_MANY, _SHARE = 2, 0.1


def _excerpt(text: str, mention: WorkMention) -> str:
    """A mention with the marks and brackets that open and close it."""
    before, after = text[: mention.start].rstrip('*_"“[('), text[mention.end :].lstrip('*_"”])')
    return text[len(before) : len(text) - len(after)]


def _as_mentions(item: OutlineItem, mentions: list[WorkMention]) -> list[Reference]:
    whole = len(mentions) == 1 and len(item.text) <= _LONGEST_ITEM
    works = [freetext.from_mention(item.text if whole else _excerpt(item.text, one), one) for one in mentions]
    for cited in works:
        cited.line = item.line.number
    return entry_works.keyed(works, item.label)


def _as_entry(item: OutlineItem) -> list[Reference]:
    return styled_entries.references([ListEntry(item.label, [replace(item.line, text=item.text)])])


def _cited(item: OutlineItem) -> list[Reference]:
    """The works of which an item says enough to be a reference wherever it stands."""
    start = styled_entries.start_in(item.text)
    informal = item if start is None else replace(item, text=item.text[:start], label="")
    works = _as_mentions(informal, [mention for mention in work_mentions.mentions(informal.text) if mention.cites])
    return works if start is None else works + _as_entry(replace(item, text=item.text[start:]))


def _is_subject(item: OutlineItem, mention: WorkMention) -> bool:
    """Whether an item opens with a mention, and is no lead-in to what follows."""
    words_before = re.search(r"\w", item.text[: mention.start].removeprefix("Read "))
    return not words_before and not leads_in(item.text)


def _names_work(item: OutlineItem, mention: WorkMention, headed: bool, among_references: bool) -> bool:
    """Whether a title with little beside it, or a short name with a byline and year, is what the item is about."""
    if not _is_subject(item, mention):
        return False
    short_name = mention.mark or (among_references and len(mention.title.split()) < SHORT_NAME)
    if item.listed and short_name and mention.authors and mention.year:
        return True
    if among_references and (mention.has("authors") or mention.venue) and not item.is_remark:
        return True
    if not mention.has("title") or not (mention.mark or is_title_case(mention.title)):
        return False
    if mention.year or mention.address or mention.has("authors"):
        return item.listed or headed or mention.mark in ("quote", "work")
    return among_references


def _cited_by_place(item: OutlineItem, headed: bool, among_references: bool) -> list[Reference]:
    """A work of which little is said, in an item that stands where references do."""
    if item.mention and _names_work(item, item.mention, headed, among_references):
        return _as_mentions(item, [item.mention])
    if item.note or item.heading or not (headed or among_references):
        return []
    undated = freetext.is_styled(item.text) and not is_prose(item.text)
    plausible = like_reference(item.text) and (
        (item.listed and NAME_FIRST.match(item.text)) or (headed and not item.is_remark)
    )
    return _as_entry(item) if undated or plausible or (headed and item.label) else []


def _opening(item: OutlineItem) -> str:
    """How the items of one series begin: "**Week 0:" for "**Week 12: Tides**"."""
    opening = re.match(r"[\W\d]*(?:\w+ \d+[:.])?", item.line.text)
    return re.sub(r"\d+", "0", opening[0]) if opening else ""


def _by_title_alone(item: OutlineItem, in_series: bool) -> list[Reference]:
    """A work that an answer names by a title which is set off, or stands as those of the works around it do."""
    mention = item.mention
    if not mention or not mention.has("title") or leads_in(item.text):
        return []
    set_off = mention.mark in ("quote", "italic", "work") and not item.heading
    if not (set_off or (in_series and mention.start < 3)):
        return []
    is_title = is_title_case(mention.title) and len(mention.title.split()) > SHORT_NAME
    return _as_mentions(item, [mention]) if is_title else []


def _neighbours(items: list[OutlineItem], at: int) -> list[int]:
    """The places of the items nearby that are in the same list, at the same depth."""
    item = items[at]

    def within(place: int) -> bool:
        other = items[place]
        introduces = not other.listed and other.line.gap and other.text.endswith((":", "**"))
        return not (
            other.heading or other.line.left < item.line.left or (introduces and other.line.left == item.line.left)
        )

    def shape(one: OutlineItem) -> tuple[bool, float, bool]:
        return one.listed, one.line.left, bool(one.label)

    sides = range(at - 1, max(-1, at - _AROUND), -1), range(at + 1, min(len(items), at + _AROUND))
    return [place for side in sides for place in takewhile(within, side) if shape(items[place]) == shape(item)]


def _series_openings(items: list[OutlineItem], cited: list[list[Reference]]) -> list[str | None]:
    """The opening of each item whose first line has a work's title; None for the others."""
    return [
        _opening(item) if works and (works[0].title or "|") in item.line.text else None
        for item, works in zip(items, cited, strict=True)
    ]


def _is_in_series(opening: str, at: int, openings: list[str | None]) -> bool:
    """Whether an item begins as works on both sides of it do. One side is enough if the series is numbered."""
    above, below = opening in openings[max(0, at - _FAR) : at], opening in openings[at : at + _FAR]
    numbered = "0" in opening
    return bool(opening) and ((above or below) if numbered else (above and below))


def _add_titles_alone(items: list[OutlineItem], cited: list[list[Reference]], places: list[int]) -> None:
    """Fills those of the places in `cited` that are still empty, where the item is a title alone."""
    openings = _series_openings(items, cited)
    for at in places:
        if cited[at]:
            continue
        opening, below = _opening(items[at]), at + 1
        is_topic = below < len(items) and (items[below].entry or cited[below]) and openings[below] != opening
        cited[at] = _by_title_alone(items[at], not is_topic and _is_in_series(opening, at, openings))


def read(items: list[OutlineItem], *, headed: bool) -> list[Reference]:
    """The references of the items that are no entries of a styled list. `headed` is as under "References"."""
    cited = [[] if item.entry else _cited(item) for item in items]

    def is_reference(at: int) -> bool:
        return bool(items[at].entry or cited[at])

    def heads_references(at: int) -> bool:
        return at + 1 < len(items) and items[at + 1].line.left > items[at].line.left and is_reference(at + 1)

    left = [at for at in range(len(items)) if not is_reference(at) and not heads_references(at)]
    for at in left:
        cited[at] = _cited_by_place(items[at], headed, False)
    for at in left:
        if not cited[at] and items[at].listed and any(map(is_reference, _neighbours(items, at))):
            cited[at] = _cited_by_place(items[at], headed, True)
    is_answer = sum(map(len, cited)) >= max(_MANY, len(items) * _SHARE)
    if is_answer:
        _add_titles_alone(items, cited, left)
    return [one for works in cited for one in works]
