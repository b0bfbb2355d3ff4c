"""Finds the references in typed text: plain text, Markdown, and the paragraphs of a Word file.

Lists in a bibliography's style are read first. Every other line is then searched for works that it cites informally.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from string import ascii_lowercase

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.normalise import venues
from kg_verify.readers import citation_parts, field_labels, freetext, informal, second_mentions
from kg_verify.readers.citation_parts import CitationPart
from kg_verify.readers.informal import WorkMention
from kg_verify.readers.layout import lists, markdown_lines, outline
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, heads_other, is_prose, like_reference
from kg_verify.readers.layout.outline import OutlineItem
from kg_verify.readers.layout.segments import ListEntry

_PRINTED = re.compile(r"\d ?[-–:] ?\d{1,3}\b|\b(?:[Ee]ds?|[Tt]rans|[Tt]ranslated|[Ee]dited)\b")
_IN_TEXT = re.compile(r"\([^()]*(?:et al\.?|[a-z],) [^()]*\d{4}[a-z]?\)|\d{4}\) [a-z]")
_LEAD_IN = re.compile(r"(?:[a-z]{3}[.:]|\b[Ss]ee(?: also)?|\b[Cc]f\.)[*_]* (?=[A-Z])")
_FAMILY_NAMES = re.compile(r"\S+ et al\.?|(?:\S+, )*\S+,? (?:and|&) \S+")
# An item up to this long is kept whole as its reference's text.
_LONGEST_ITEM = 700
# How many items on each side show what kind of list an item is in.
_AROUND = 8


def _level(line: Line) -> int:
    """That of a Markdown heading; 0 for any other line."""
    return len(line.text) - len(line.text.lstrip("#")) if line.heading else 0


def _sections(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """All lines in stretches, each with whether it stands under a heading such as "References"."""
    headed, level, section = False, 0, list[Line]()
    for line in lines:
        opens = heads_list(line.text)
        # A heading inside the list, such as "Books", is one that more references follow.
        moves_on = bool(section) and section[-1].heading and not line.heading and is_prose(line.text)
        if opens or (headed and (moves_on or heads_other(line.text) or 0 < _level(line) <= level)):
            carried = [section.pop()] if moves_on and not opens else []
            yield headed, section
            headed, level, section = opens, _level(line), carried
        if not opens:
            section.append(line)
    yield headed, section


def _blocks(lines: list[Line]) -> Iterable[list[Line]]:
    """Runs of lines between paragraphs of prose."""
    blocks: list[list[Line]] = [[]]
    for line in lines:
        own_paragraph = line.gap or not blocks[-1]
        labelled = re.match(r"\W{0,3}\d|[-*•+] ", line.text)
        introduces = line.text.rstrip("*_").endswith(":") and not NAME_FIRST.match(line.text)
        if line.heading or (own_paragraph and not line.left and not labelled and (introduces or is_prose(line.text))):
            blocks.append([])
        else:
            blocks[-1].append(line)
    return filter(None, blocks)


def _is_informal(text: str) -> bool:
    """Whether a citation has what no style prints: Markdown, only family names, a venue and year and nothing else."""
    if freetext.is_styled(text):
        return False
    if freetext.mention_in(text):
        return True
    mention = next(iter(informal.mentions(freetext.passage(text[: freetext.MAX_CHARACTERS]))), None)
    if not mention or mention.volume or mention.pages or _PRINTED.search(freetext.prepare(text).text):
        return False
    placed = mention.year and venues.identify(mention.venue).ids
    return bool(
        placed
        or mention.title_first
        or (mention.start == 0 and mention.authors_first and _FAMILY_NAMES.fullmatch(mention.authors))
    )


def _is_complete(text: str) -> bool:
    """Whether a text reads as a reference in a bibliography's style, with all that such a one has."""
    if not like_reference(text) or _is_informal(text):
        return False
    cited = freetext.read(text)
    words = (cited.title or "").split()
    titled = 0 < len(words) <= informal.LONGEST_TITLE and not words[0].islower()
    if not freetext.is_styled(text) and (
        _IN_TEXT.search(text)
        or not (
            cited.volume
            or cited.pages
            or cited.url
            or cited.doi
            or _PRINTED.search(text)
            or venues.identify(cited.venue or "").kind
            or ": " in text[-40:]
        )
    ):
        return False
    return bool(
        cited.authors and ((titled and (cited.venue or cited.url or cited.doi)) or (cited.venue and cited.volume))
    )


def _own_lines(entry: ListEntry) -> ListEntry:
    """An entry without the bullets below it, or a following reference that has lost its number."""
    for at, line in enumerate(entry.lines[1:20], 1):
        head = entry._replace(lines=entry.lines[:at])
        if re.match(r"[^\w\s&(\[]{1,2} (?!\d)", line.text) or field_labels.leading(line.text)[:1] in (
            ["authors"],
            ["work"],
            ["venue"],
        ):
            return head
        rest = " ".join(other.text for other in entry.lines[at:])
        ended = dated(head.text) and re.search(r"[.)]\Z|http\S+\Z|\b10\.\d+/\S+\Z", head.text)
        if (
            ended
            and _is_complete(head.text)
            and (
                _is_complete(rest)
                or any(
                    mention.cites and not mention.doubtful and mention.authors for mention in informal.mentions(rest)
                )
            )
        ):
            return head
    return entry


def _says_nothing(parts: list[CitationPart], first: CitationPart) -> bool:
    """Whether the parts from one on are a remark, and neither more of the reference nor another."""
    rest = [part for part in parts if part.start >= first.start]
    kinds = {part.kind for part in rest}
    year_first = any(part.kind == "year" for part in parts if part.start < first.start)
    return kinds == {"words"} or (
        year_first and kinds <= {"words", "year"} and is_prose(" ".join(part.text for part in rest) + " it it")
    )


def _without_remark(text: str) -> str:
    """A bibliography's entry without a sentence on the work that follows its venue."""
    parts = citation_parts.cut(text[: freetext.MAX_CHARACTERS].replace("\n", " "))
    fields = [at for at, part in enumerate(parts) if part.kind in ("venue", "volume", "pages") and at > 1]
    for part in parts[fields[0] + 1 :] if fields else ():
        sentence = part.kind == "words" and len(part.text.split()) > 2 and not informal.is_title_case(part.text)
        if sentence and re.search(r"(?:[.:)\n]|\s[–—-])[\s*_]*\Z", text[: part.start]) and _says_nothing(parts, part):
            return re.sub(r"[\s:–—-]+[*_]*\Z", "", text[: part.start])
    return text


def _joined(texts: list[str]) -> str:
    return _without_remark("\n".join(texts))


def _styled_list(lines: list[Line], headed: bool) -> list[ListEntry]:
    """The entries of a list in a bibliography's style, if these lines are one."""
    entries = lists.entries(lines, headed=headed)
    plain = headed and not any(
        line.text.startswith("**") or field_labels.leading(line.text)[:1] in (["authors"], ["venue"]) for line in lines
    )
    styled = [
        freetext.is_styled(entry.text) or (not _is_informal(entry.text) and (plain or _is_complete(entry.text)))
        for entry in entries
    ]
    if sum(styled) <= len(entries) / 2 or any(entry.lines[0].text.startswith("[^") for entry in entries):
        return []
    kept = [
        entry
        for entry, is_styled in zip(entries, styled, strict=True)
        if is_styled or (len(entry.lines) > 1 and not re.search(r"\*|\|", entry.text))
    ]
    if not headed and not any(_is_complete(entry.text) for entry in kept[:20]):
        return []
    return [_own_lines(entry) for entry in kept]


def _excerpt(text: str, mention: WorkMention) -> str:
    """A mention with the marks and brackets that open and close it."""
    before, after = text[: mention.start], text[mention.end :]
    start = len(before.rstrip('*_"“[('))
    return text[start : len(text) - len(after.lstrip('*_"”])'))]


def _from_mention(item: OutlineItem, mention: WorkMention, alone: bool) -> Reference:
    raw = item.text if alone and len(item.text) <= _LONGEST_ITEM else _excerpt(item.text, mention)
    return replace(freetext.from_mention(raw, mention), line=item.line.number, key=item.label if alone else "")


def _as_entry(item: OutlineItem) -> list[Reference]:
    entry = ListEntry(item.label, [replace(item.line, text=item.text)])
    return lists.references_in([entry], _joined)


def _start_of_entry(text: str) -> int | None:
    """Where a reference in a bibliography's style begins: at the start, or after a sentence or "see"."""
    starts = [lead.end() for lead in _LEAD_IN.finditer(text) if freetext.is_styled(text[lead.end() : lead.end() + 400])]
    if starts and any(
        mention.title_first or mention.mark == "work"
        for mention in informal.mentions(text[: freetext.MAX_CHARACTERS])[:1]
    ):
        return None
    for start in [0] * bool(NAME_FIRST.match(text)) + starts[:3]:
        if _is_complete(_without_remark(text[start:])):
            return start
    return None


def _cited(item: OutlineItem) -> list[Reference]:
    """The works of which an item says enough to be a reference wherever it stands."""
    start = _start_of_entry(item.text) if " | " not in item.text and dated(item.text) else None
    if start is None:
        return _mentioned(item)
    lead_in = replace(item, text=item.text[:start], label="")
    return _mentioned(lead_in) + _as_entry(replace(item, text=item.text[start:]))


def _mentioned(item: OutlineItem) -> list[Reference]:
    found = [mention for mention in informal.mentions(item.text[: freetext.MAX_CHARACTERS]) if mention.cites]
    works = [_from_mention(item, mention, len(found) == 1) for mention in found]
    for letter, cited in zip(ascii_lowercase, works if item.label and len(works) > 1 else [], strict=False):
        cited.key = item.label + letter
    return works


def _cited_by_place(item: OutlineItem, headed: bool, among_references: bool) -> list[Reference]:
    """A work of which little is said, in an item that stands where references do."""
    mention = next(iter(informal.mentions(item.text[: freetext.MAX_CHARACTERS])), None)
    leads = bool(mention and not re.search(r"\w", item.text[: mention.start].removeprefix("Read ")))
    if mention and leads and not item.text.rstrip("*_").endswith(":"):
        titled = "title" not in mention.doubtful and (bool(mention.mark) or informal.is_title_case(mention.title))
        named = bool(
            mention.authors
            and mention.year
            and (mention.mark or (among_references and len(mention.title.split()) < informal.SHORT_NAME))
        )
        said = mention.year or mention.address or (mention.authors and "authors" not in mention.doubtful)
        if item.listed and (named or (titled and (said or among_references))):
            return [_from_mention(item, mention, True)]
        if titled and said and (headed or mention.mark in ("quote", "work")):
            return [_from_mention(item, mention, True)]
    if item.note or item.heading or not (headed or among_references):
        return []
    undated = freetext.is_styled(item.text) and not is_prose(item.text)
    return (
        _as_entry(item)
        if undated or (headed and (item.label or (like_reference(item.text) and not outline.is_remark(item))))
        else []
    )


def _in_items(items: list[OutlineItem], headed: bool) -> Iterator[Reference]:
    """The references of the items that are no entries of a styled list."""
    cited = [[] if item.entry else _cited(item) for item in items]
    is_reference = [bool(item.entry or found) for item, found in zip(items, cited, strict=True)]
    for among in (False, True):
        for at, item in enumerate(items):
            groups_others = at + 1 < len(items) and items[at + 1].line.left > item.line.left and is_reference[at + 1]
            if is_reference[at] or groups_others:
                continue
            sides = range(at - 1, max(-1, at - _AROUND), -1), range(at + 1, min(len(items), at + _AROUND))
            around = (i for side in sides for i in takewhile(lambda i: not _parts_lists(items[i], item), side))
            if not among:
                cited[at] = _cited_by_place(item, headed, False)
            elif item.listed and any(is_reference[i] and _is_alike(items[i], item) for i in around):
                cited[at] = _cited_by_place(item, headed, True)
            is_reference[at] = bool(cited[at])
    return (one for found in cited for one in found)


def _parts_lists(other: OutlineItem, item: OutlineItem) -> bool:
    """Whether another item ends the list that this one is in."""
    return (
        other.heading
        or other.line.left < item.line.left
        or (
            not other.listed
            and other.line.gap
            and other.line.left == item.line.left
            and other.text.endswith((":", "**"))
        )
    )


def _is_alike(one: OutlineItem, other: OutlineItem) -> bool:
    return (one.listed, one.line.left, bool(one.label)) == (other.listed, other.line.left, bool(other.label))


def in_text(lines: list[Line], *, unheaded: bool = True) -> list[Reference]:
    """The references in order. Without `unheaded`, only those under a heading such as "References"."""
    # Lines are numbered by their place, since those of a Word file have no number.
    placed = [replace(line, number=at) for at, line in enumerate(lines)]
    listed: list[Reference] = []
    others: list[Reference] = []
    for headed, section in _sections(placed):
        if not headed and not unheaded:
            continue
        blocks = [[line for line in section if not line.heading]] if headed else _blocks(section)
        items = outline.items(section, [entry for block in blocks for entry in _styled_list(block, headed)])
        listed += lists.references_in([item.entry for item in items if item.entry], _joined)
        for cited in _in_items(items, headed):
            (listed if headed and cited.key else others).append(cited)
    found = sorted([*listed, *second_mentions.new(others, listed)], key=lambda cited: cited.line or 0)
    keyed = any(cited.key for cited in found)
    for place, cited in enumerate(found, 1):
        cited.line = lines[cited.line or 0].number
        # Its place, which is the usual key, may be another's number.
        if keyed and not cited.key:
            cited.key = f"unnumbered-{place}"
    return found


def from_text(text: str, name: str) -> Paper:
    """Plain text or Markdown."""
    return Paper(name, in_text(list(markdown_lines.read(text))))
