"""Tells typed references in a bibliography's style, which the tagger reads, from informal ones and from prose."""

import re
from itertools import permutations

from kg_verify.model import Reference
from kg_verify.normalise import venues
from kg_verify.readers import freetext
from kg_verify.readers.informal import field_labels, name_lists, part_finder, work_mentions
from kg_verify.readers.informal.citation_part import LONGEST_TITLE, CitationPart
from kg_verify.readers.layout import lists
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, like_reference
from kg_verify.readers.layout.list_entry import ListEntry

# What only printed styles have: "12:3", "1-9", "ed.", and a publisher after its city.
_PRINTED = re.compile(r"\d ?[-–:] ?\d{1,3}\b|\b(?:[Ee]ds?|[Tt]rans|[Tt]ranslated|[Ee]dited)\b")
_PUBLISHER = re.compile(r"[A-Z][\w.]{1,20}: [A-Z][^:]{1,60}, \d{4}\)?\.?\Z")
# "(Quill et al., 2021)", "Quill (2021) shows"
_IN_TEXT = re.compile(r"\([^()]{0,80}(?:et al\.?|[a-z],) [^()]{0,80}\d{4}[a-z]?\)|\d{4}\) [a-z]")
_FAMILY_NAMES = re.compile(r"\S+ et al\.?|(?:\S+, )*\S+,? (?:and|&) \S+")
_LEAD_IN = re.compile(r"(?:[a-z]{3}[.:]|\b[Ss]ee(?: also)?|\b[Cc]f\.)[*_]* (?=[A-Z])")
_ENDED = re.compile(r"(?:[.)]|(?:http|\b10\.\d+/)\S{1,300})\Z")
# Pages, or a year after a comma or in brackets.
_ENDS_AS_ENTRY = re.compile(r"(?:\d[-–]\d+|, \d{4}[a-z]?|\d \(\d{4}\))\.?\Z")
_BULLET = re.compile(r"[^\w\s&(\[]{1,2} (?!\d)")
_BEFORE_REMARK = re.compile(r"(?:[.:)\n]|\s[–—-])[\s*_]*\Z")
# How many of an entry's lines, of a list's entries and of a paragraph's sentences are looked at.
_MOST_TRIED = 20


def _is_informal(text: str) -> bool:
    """Whether a citation has what no style prints: Markdown, only family names, a venue and year and nothing else."""
    if freetext.is_styled(text) or len(text) > freetext.MAX_CHARACTERS:
        return False
    if freetext.mention_in(text):
        return True
    mention = work_mentions.first(freetext.passage(text))
    if not mention or mention.volume or mention.pages or _PRINTED.search(freetext.prepare(text).text):
        return False
    if mention.title_first or (mention.year and venues.identify(mention.venue).ids):
        return True
    return mention.start == 0 and mention.authors_first and bool(_FAMILY_NAMES.fullmatch(mention.authors))


def _is_byline_and_venue(text: str) -> bool:
    """Whether a meeting follows full names at once, as it does on the line below a title."""
    byline, _, rest = text.partition(". ")
    venue = re.split(r"[.,\d]", rest, maxsplit=1)[0].strip("*_ ")
    return " " not in venue and name_lists.is_list(byline) and venues.identify(venue).kind == "Conference"


def _has_needed_fields(cited: Reference, addressed: bool) -> bool:
    """Authors, and either a title with somewhere to find it or a venue with its volume."""
    words = (cited.title or "").split()
    titled = 0 < len(words) <= LONGEST_TITLE and not words[0].islower()
    return bool(cited.authors and ((titled and (cited.venue or addressed)) or (cited.venue and cited.volume)))


def _is_complete(text: str) -> bool:
    """Whether a text reads as a reference in a bibliography's style, with all that such a one has."""
    if not like_reference(text) or _is_informal(text) or _is_byline_and_venue(text):
        return False
    cited = freetext.read(text)
    addressed = bool(cited.url or cited.doi or _PUBLISHER.search(text))
    if not _has_needed_fields(cited, addressed):
        return False
    # The tagger finds fields in any sentence, so one that does not begin as entries do needs another sign.
    located = cited.volume or cited.pages or addressed or venues.identify(cited.venue or "").kind
    printed = located or _PRINTED.search(text)
    return freetext.is_styled(text) or (bool(printed) and not _IN_TEXT.search(text))


def is_whole_entry(text: str) -> bool:
    return freetext.is_styled(text) and bool(_ENDED.search(text[-400:])) and _is_complete(text)


def _has_names(parts: list[CitationPart]) -> bool:
    return any(part.is_names for part in parts)


def _without_remark(text: str) -> str:
    """An entry without the sentences on the work that follow its venue."""
    if _ENDS_AS_ENTRY.search(text[-60:]):
        return text
    parts = part_finder.cut(text.replace("\n", " ")) if len(text) <= freetext.MAX_CHARACTERS else []
    kinds = [part.kind for part in parts]
    outlet = next((at for at, kind in enumerate(kinds) if at > 1 and kind in ("venue", "volume", "pages")), len(parts))
    for at in range(outlet + 1, min(len(parts), outlet + _MOST_TRIED)):
        part, rest = parts[at], set(kinds[at:])
        sentence = part.kind == "words" and part.length > 2 and not part.title_case and not part.is_tie
        # What has fields of its own may be another work. A remark may name a year, once the entry has its own.
        says_more = rest - {"words", "year"} or (
            "year" in rest and ("year" not in kinds[:at] or _has_names(parts[at:]))
        )
        if sentence and not says_more and _BEFORE_REMARK.search(text, max(0, part.start - 10), part.start):
            return text[: part.start].rstrip("*_").rstrip(" \n:–—-")
    return text


def _has_label(line: Line) -> bool:
    return not {"authors", "work", "venue"}.isdisjoint(field_labels.leading(line.text))


def _is_another_work(text: str) -> bool:
    mentions = work_mentions.mentions(text[: freetext.MAX_CHARACTERS])
    return _is_complete(text) or any(one.cites and one.authors and not one.doubtful for one in mentions)


def _own_lines(entry: ListEntry) -> ListEntry:
    """An entry without the bullets or the unrelated text below it, or a following reference that lost its number."""
    for at, line in enumerate(entry.lines[1:_MOST_TRIED], 1):
        head = entry._replace(lines=entry.lines[:at])
        if _BULLET.match(line.text) or _has_label(line):
            return head
        # A hanging indent shows where the entry ends. Whatever else it holds is parted from it later.
        if at > 1 and line.left == entry.lines[1].left > entry.lines[0].left and not entry.start:
            continue
        # The names on the line before may be the first of the same byline.
        if is_whole_entry(line.text) and (dated(head.text) or not NAME_FIRST.match(head.text)):
            return head
        if _ENDED.search(head.text[-400:]) and _is_complete(head.text):
            rest = " ".join(other.text for other in entry.lines[at : at + _MOST_TRIED])
            title = freetext.read(head.text).title
            if _is_another_work(rest) or (title and title not in (freetext.read(entry.text).title or "")):
                return head
    return entry


def _may_be_styled(text: str, trusted: bool) -> bool:
    if freetext.is_styled(text):
        return not _is_byline_and_venue(text)
    plausible = trusted or (like_reference(text) and not _IN_TEXT.search(text))
    return bool(plausible) and not _is_informal(text)


def _has_fields_apart(entry: ListEntry) -> bool:
    """Whether the title and the authors each have a line to themselves."""
    for title, byline in permutations(entry.texts[:2], 2):
        named = len(name_lists.people(byline)) > 1 and name_lists.is_plausible(byline)
        if named and not re.search(r"[,.]| and\Z", title):
            return True
    return False


def _has_references(texts: list[str]) -> bool:
    return sum(map(freetext.is_styled, texts)) > 2 or any(map(_is_complete, texts))


def _is_styled_list(entries: list[ListEntry], trusted: bool) -> bool:
    """Whether most entries may be in a bibliography's style, and unless they are `trusted`, some surely are."""
    styled = [entry for entry in entries if _may_be_styled(entry.text, trusted) and not _has_fields_apart(entry)]
    if 2 * len(styled) <= len(entries):
        return False
    return trusted or _has_references([entry.text for entry in styled[:_MOST_TRIED]])


def in_list(lines: list[Line], *, headed: bool) -> list[ListEntry]:
    """The entries of a list in a bibliography's style, if these lines are one."""
    entries = [_own_lines(entry) for entry in lists.entries(lines, headed=headed)]
    if any(entry.lines[0].text.startswith("[^") for entry in entries):
        return []
    # Under a heading, whatever is not informal is taken on trust: a style that the tagger does not know, a title alone.
    trusted = headed and not any(line.text.startswith("**") or _has_label(line) for line in lines)
    if not _is_styled_list(entries, trusted):
        return []
    # In such a list, an entry is in its style unless it is plainly informal.
    formal = (entry for entry in entries if not freetext.mention_in(entry.text) and not _has_label(entry.lines[0]))
    return [entry for entry in formal if entry.start or dated(entry.text) or NAME_FIRST.match(entry.text)]


def start_in(text: str) -> int | None:
    """Where such a reference begins in a paragraph: at its start, or after a sentence or "see"."""
    if " | " in text or not dated(text):
        return None
    later = [lead.end() for lead in _LEAD_IN.finditer(text) if freetext.is_styled(text[lead.end() : lead.end() + 400])]
    mention = work_mentions.first(text) if later else None
    if mention and (mention.title_first or mention.mark == "work"):
        return None
    starts = [0, *later] if NAME_FIRST.match(text) else later
    return next((start for start in starts[:_MOST_TRIED] if _is_complete(_without_remark(text[start:]))), None)


def references(entries: list[ListEntry]) -> list[Reference]:
    return lists.references_in(entries, lambda texts: _without_remark("\n".join(texts)))
