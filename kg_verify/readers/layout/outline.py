"""Joins each item of typed text with the lines below it that give its fields, as the cells of one row."""

import re

from msgspec.structs import replace

from kg_verify.readers import freetext
from kg_verify.readers.informal import field_labels, name_lists, work_mentions
from kg_verify.readers.informal.citation_part import is_title_case
from kg_verify.readers.layout import styled_entries
from kg_verify.readers.layout.lines import leads_in
from kg_verify.readers.layout.outline_item import OutlineItem, heading_level

# How many remarks may stand between a title and its next field.
_MOST_REMARKS = 6
_MOST_FIELDS = 12
_DEEPEST = 4
# The level of a heading that is only a line in bold.
_BOLD = 7
_REFERS_BACK = re.compile(r"(?i)\b(?:it|this|the (?:authors|paper)|by|published|presented|appeared)\b")
# A title that an item is about begins within so many characters.
_LEAD = 60


def _is_sibling(item: OutlineItem, owner: OutlineItem) -> bool:
    """Whether an item stands beside the owner, and not under it."""
    if item.line.left > owner.line.left or owner.heading:
        return False
    return (owner.listed and bool(item.label) == bool(owner.label)) if item.listed else item.line.gap


def _shares_name(item: OutlineItem, owner: OutlineItem) -> bool:
    """A byline below the owner's own is the same work's, unless the owner is whole without it and names others."""
    mention = owner.mention
    if not mention or not (mention.has("title") and mention.has("authors") and mention.venue):
        return True
    return any(word in item.text for word in re.findall(r"\w{2,}", mention.authors) if word.istitle())


def _is_labelled_title(item: OutlineItem, owner: OutlineItem, sibling: bool) -> bool:
    """Whether an item is the "Title:" line of a record whose other labelled fields the owner has."""
    labels = field_labels.named_in(owner.text)
    return "work" in item.labelled and bool(labels) and "work" not in labels and not item.line.gap and not sibling


def _years_differ(item: OutlineItem, owner: OutlineItem) -> bool:
    return len({part.text for part in item.outlet + owner.outlet if part.kind == "year"}) > 1


def _stands_as_title(item: OutlineItem, owner: OutlineItem, sibling: bool) -> bool:
    """Whether an item reads as a title, and stands close enough to be that of an owner which has none."""
    bare = owner.bare_fields
    short_title = item.mention and (item.mention.mark or is_title_case(item.text))
    if owner.has_title or not (item.has_title or (bare and short_title)):
        return False
    if item.line.gap and not (bare or item.labelled or item.line.left > owner.line.left):
        return False
    return not sibling or ("work" in item.labelled and bool(owner.labelled))


def _gives_title(item: OutlineItem, owner: OutlineItem, sibling: bool) -> bool:
    """Whether an item is the title for one that gives only a byline, a year or a short name."""
    if item.line.left < owner.line.left or (item.label and item.line.left == owner.line.left):
        return False
    if _is_labelled_title(item, owner, sibling):
        head = work_mentions.first(owner.text.partition(" | ")[0])
        return not (head and head.has("title") and head.cites)
    if owner.heading and "authors" in item.stated and _years_differ(item, owner):
        return False
    if not _stands_as_title(item, owner, sibling):
        return False
    stated = owner.stated
    cites = "year" in stated or (stated and item.labelled) or name_lists.is_cut_short(owner.text)
    byline_first = owner.label and owner.bare_fields and owner.names_people
    return bool(cites or byline_first) and item.stated.isdisjoint(stated - {"year"})


def _is_better_byline(item: OutlineItem, owner: OutlineItem, given: set[str]) -> bool:
    """Whether a byline under an owner that seems to have one is the same work's."""
    # A short title looks like one person's name, until a byline follows it.
    if not owner.has_byline_marks and item.has_byline_marks and "year" not in given:
        return True
    # A byline in full may follow a short one, with a name in common.
    return bool(item.labelled) and _shares_name(item, owner)


def _completes_sibling(item: OutlineItem, owner: OutlineItem, given: set[str], stated: set[str]) -> bool:
    """Whether the fields `given` beside the owner, and not under it, add to those that it has `stated`."""
    if item.labelled:
        return not given <= stated
    if given == {"address"} and (item.listed or not owner.has_title):
        return False
    return given.isdisjoint(stated) and ("year" in given | stated or name_lists.is_cut_short(item.text))


def _gives_fields(item: OutlineItem, owner: OutlineItem, sibling: bool) -> bool:
    """Whether an item that has nothing but fields gives them to the owner."""
    given, stated = item.bare_fields, owner.stated
    if owner.text.endswith(":") and not (owner.listed or stated or owner.has_title):
        return False
    if item.labelled - {"source"} and item.labelled <= field_labels.named_in(owner.text):
        return False
    if item.has_other_label and not given.isdisjoint(stated | {"authors"}):
        return False
    if "authors" in given and "authors" in stated:
        return not sibling and _is_better_byline(item, owner, given)
    if item.is_lone_name:
        outermost = sibling and item.listed == owner.listed and not item.line.left
        return " " in item.text and not item.heading and not outermost
    return not sibling or _completes_sibling(item, owner, given, stated)


def _may_be_topic(owner: OutlineItem, item: OutlineItem) -> bool:
    """Whether a line could as well be the topic of the sentence below it, which does not refer back to it."""
    is_quoted = owner.mention and owner.mention.mark in ("quote", "italic", "link", "work")
    is_sentence = not item.bare_fields and bool(re.search(r" [a-z]{4}", item.text.partition(". ")[0]))
    return is_sentence and not (is_quoted or "authors" in owner.stated or _REFERS_BACK.search(item.text))


def _has_own_work(item: OutlineItem) -> bool:
    own = item.mention
    if not own or not own.has("title"):
        return False
    return bool(own.mark or is_title_case(own.title)) and (own.cites or not item.has_other_label)


def _adds_outlet(item: OutlineItem, owner: OutlineItem) -> bool:
    """Whether a line under a work names the venue or year that it lacks, and no work of its own."""
    work = owner.mention
    if item.label or item.heading or owner.entry or not work or owner.text.endswith(":") or _may_be_topic(owner, item):
        return False
    set_off = work.mark or work.cites or (is_title_case(work.title) and (owner.listed or owner.heading))
    if not set_off or not (item.names_people or "authors" in owner.stated or (owner.has_title and not owner.heading)):
        return False
    return not _has_own_work(item) and not owner.stated.issuperset(part.kind for part in item.outlet)


def _may_join(item: OutlineItem, owner: OutlineItem) -> bool:
    """Entries and footnotes are whole as they are, and a citation has only so much room."""
    if item.entry or item.note or owner.note or len(owner.text) + len(item.text) > freetext.MAX_CHARACTERS:
        return False
    return owner.text.count(" | ") <= _MOST_FIELDS and not styled_entries.is_whole_entry(item.text)


def _starts_anew(item: OutlineItem, owner: OutlineItem, sibling: bool) -> bool:
    """Whether the layout parts an item from the owner: a heading, a table row, the next number, an outer bullet."""
    if item.line.text.startswith(("#", "|")) or (item.heading and item.line.gap) or (item.label and sibling):
        return True
    return item.listed and item.line.left < owner.line.left and not item.labelled


def _belongs(item: OutlineItem, owner: OutlineItem, remarks: int) -> bool:
    """Whether an item goes on with the citation that `owner` begins, some remarks before it."""
    sibling = _is_sibling(item, owner)
    if not _may_join(item, owner) or _starts_anew(item, owner, sibling):
        return False
    if remarks > (0 if item.is_lone_name else _MOST_REMARKS):
        return False
    # A short title looks like one person's name, but the byline has been given.
    if item.is_lone_name and not sibling and "authors" in owner.bare_fields and owner.has_byline_marks:
        return True
    if _gives_fields(item, owner, sibling) if item.bare_fields else _gives_title(item, owner, sibling):
        return True
    under_bold_number = owner.label and owner.line.text.startswith("**") and not item.listed
    return bool(under_bold_number or not sibling) and _adds_outlet(item, owner)


def _join(item: OutlineItem, owner: OutlineItem) -> None:
    """An item becomes a cell of its owner, unless it is only the last line of a wrapped entry."""
    wrapped = not (item.listed or item.labelled or item.line.gap)
    if owner.entry and wrapped and styled_entries.is_whole_entry(owner.text):
        owner.entry = owner.entry._replace(lines=[*owner.entry.lines, replace(item.line, text=item.text)])
        owner.text = owner.entry.text
    else:
        owner.text, owner.entry = f"{owner.text} | {item.text}", None


def _precedes_fields(item: OutlineItem, owner: OutlineItem, following: OutlineItem) -> bool:
    """Whether an item stands between a title that is set off and the fields that are listed below it."""
    set_off = owner.heading or owner.label or owner.text.startswith(("*", '"', "“", "["))
    between = (item.line.left > owner.line.left or not item.listed) and (following.listed or following.labelled)
    return bool(set_off and between and owner.has_title and "authors" not in owner.stated)


def _is_aside(item: OutlineItem, owner: OutlineItem, following: OutlineItem) -> bool:
    """Whether an item is a remark on the owner, so that fields below it are still the owner's."""
    if item.label or item.heading or item.entry:
        return False
    mention = item.mention
    cites = item.has_title and mention and (mention.mark or mention.cites)
    under = item.line.left > owner.line.left and owner.listed and owner.has_title and not item.labelled
    if under and not cites and (owner.stated or item.has_other_label):
        return True
    if item.is_remark or not mention:
        return item.is_remark
    # Plain words could be a title, but not between another title and its fields.
    plain = not (mention.mark or mention.cites or is_title_case(mention.title))
    return plain and _precedes_fields(item, owner, following)


def _heads_group(item: OutlineItem, following: OutlineItem) -> bool:
    """Whether an item such as "ICSE 2021" or "Three papers from 2021:" speaks for the works below it."""
    introduces = leads_in(item.text)
    has_children = item.heading or following.line.left > item.line.left or following.listed > item.listed
    if item.entry or not (has_children or introduces) or "authors" in item.stated:
        return False
    kinds = [part.kind for part in item.outlet]
    return 0 < len(kinds) == len(set(kinds)) and bool(item.bare_fields or item.heading or introduces)


def _leaves(item: OutlineItem, group: OutlineItem) -> bool:
    if item.heading:
        return not group.heading or (heading_level(item.line) or _BOLD) <= (heading_level(group.line) or _BOLD)
    return not group.heading and item.line.left <= group.line.left and item.listed == group.listed


def _inherit(item: OutlineItem, group: OutlineItem) -> None:
    """Gives a work the venue and year of its group, unless it has its own. A year in a sentence may only bound them."""
    lacked = [part for part in group.outlet if part.kind not in item.stated]
    agrees = all(part in lacked or part.text in item.text for part in group.outlet)
    if lacked and agrees and not item.entry and (item.has_title or "authors" in item.stated):
        sure = len(group.outlet) > 1 or re.match(rf"\W*{re.escape(lacked[0].text)}(?! [a-z]|\+)", group.text)
        item.text += (" | " if sure else " | listed under ") + " ".join(part.text for part in lacked)


def _with_listed_authors(items: list[OutlineItem]) -> list[OutlineItem]:
    """Puts the names that are listed below "Authors:" on its line."""
    found: list[OutlineItem] = []
    opened = False
    for item in items:
        if opened and item.line.left > found[-1].line.left:
            found[-1].text += (" " if found[-1].text.endswith((":", "*")) else ", ") + item.text
        else:
            found.append(item)
            opened = item.text.rstrip("*").endswith(":") and item.labelled == {"authors"}
    return found


def _lacks_title(item: OutlineItem) -> bool:
    """Whether an item gives a byline and a venue, and at most a remark or an unmarked short name beside them."""
    if item.entry or item.note or all(part.kind != "venue" for part in item.outlet):
        return False
    works = work_mentions.mentions(item.text[: freetext.MAX_CHARACTERS])
    begins_work = item.listed or item.heading or item.line.gap
    titled = any(work.has("title") or (work.title and work.cites and (begins_work or work.mark)) for work in works)
    return not titled and (item.names_people or any(work.authors for work in works))


def _lacks_outlet(item: OutlineItem) -> bool:
    work = item.mention
    if item.entry or not work or not work.title or work.venue or leads_in(item.text):
        return False
    return work.start < _LEAD and bool(work.mark or is_title_case(work.title) or item.heading or work.year)


def _title_above(item: OutlineItem, earlier: list[OutlineItem]) -> OutlineItem | None:
    """The earlier item whose title a byline with a venue belongs to. Only remarks may stand between."""
    owner = next((other for other in earlier[:-_MOST_REMARKS:-1] if other.stated or _lacks_outlet(other)), None)
    if not owner or not _lacks_outlet(owner):
        return None
    starts_item = item.label or item.heading or (item.listed and item.line.left <= owner.line.left)
    return None if starts_item or "authors" in owner.stated or _may_be_topic(owner, item) else owner


def _is_title_below(item: OutlineItem, following: OutlineItem) -> bool:
    """Whether the next item is the title for a byline with a venue."""
    if not item.bare_fields or following.label or following.line.left < item.line.left:
        return False
    return "year" not in following.stated and _lacks_outlet(following)


def _with_titles(items: list[OutlineItem]) -> list[OutlineItem]:
    """A byline with a venue goes to the nearest title without one, above it or else just below."""
    found: list[OutlineItem] = []
    for item, following in zip(items, items[1:] + items[-1:], strict=True):
        if not _lacks_title(item):
            found.append(item)
        elif owner := _title_above(item, found):
            owner.text = f"{owner.text} | {item.text}"
        elif _is_title_below(item, following):
            following.text, following.label = f"{following.text} | {item.text}", item.label
        else:
            found.append(item)
    return found


def joined(items: list[OutlineItem]) -> list[OutlineItem]:
    items = _with_listed_authors(items)
    found: list[tuple[OutlineItem, list[OutlineItem]]] = []
    groups: list[OutlineItem] = []
    owner = None
    remarks = 0
    for item, following in zip(items, items[1:] + items[-1:], strict=True):
        if owner and _belongs(item, owner, remarks):
            _join(item, owner)
            continue
        groups = [group for group in groups[:_DEEPEST] if not _leaves(item, group)]
        found.append((item, groups))
        if _heads_group(item, following):
            groups = [item, *groups]
            owner, remarks = (None if item.bare_fields and item.bare_fields != {"venue"} else item), 0
        elif owner and _is_aside(item, owner, following):
            remarks += 1
        else:
            owner, remarks = item, 0
    for item, groups in found:
        # A heading that has been given a byline or a title since is a work's.
        for group in (group for group in groups if "authors" not in group.stated and " | " not in group.text):
            _inherit(item, group)
    return _with_titles([item for item, _ in found])
