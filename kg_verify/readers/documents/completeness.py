"""Whether a list on pages was read whole, by signs that do not depend on how it was read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.readers import same_works
from kg_verify.readers.documents import cited_works, noted_works
from kg_verify.readers.documents.noted_works import NotedWorks
from kg_verify.readers.layout import page_notes
from kg_verify.readers.layout.page_bodies import Pages
from kg_verify.readers.layout.pages import FoundList, ListFinder
from kg_verify.readers.layout.unread_pages import UnreadPages

# So many stray references show by themselves that part of a list was missed.
_FEWEST_LEFT_OVER = 3
_FEWEST_UNREAD_NOTES = 20
# Of one kind of sign.
_MOST_SHOWN = 3
_LABEL = re.compile(r"\[(\d{1,3})\]")


def entry_count(references: list[Reference]) -> int:
    """The works of one entry share its place."""
    return len({(cited.page, cited.box) for cited in references})


def _gaps(references: list[Reference]) -> Iterator[str]:
    numbers = [number for cited in references if (number := cited_works.number_of(cited)) is not None]
    for before, after in pairwise(numbers):
        if after > before + 1:
            yield f"the numbering jumps from {before} to {after}"


def _highest_label(references: list[Reference]) -> int:
    """Where OCR garbled many labels the list is read as unnumbered, and the others stay in its entries' text."""
    labels = (_LABEL.match(cited.raw) for cited in references if not cited.key)
    numbers = [int(label[1]) for label in labels if label]
    return max((after for before, after in pairwise(numbers) if after == before + 1), default=0)


def _anchored(references: list[Reference], anchors: Sequence[Counter[int]]) -> int:
    """How many entries the links lead to. Anchors elsewhere than the list are those of something else."""
    first = min(cited.page or 1 for cited in references)
    counts = [0]
    for family in anchors:
        if sum(family[cited.page or 1] > 0 for cited in references) > len(references) / 2:
            counts.append(sum(count for page, count in family.items() if page >= first - 1))
    return max(counts)


def _stopped_at(references: list[Reference]) -> str:
    last = references[-1]
    words = " ".join(last.raw.split())
    return f"{entry_count(references):,} were read, and reading stopped on page {last.page} after “{words[:50]}…”"


def _listed(lists: list[FoundList]) -> list[Reference]:
    return [cited for found in lists for cited in found.references]


def _own_signs(lists: list[FoundList], anchors: Sequence[Counter[int]]) -> list[str]:
    """What the lists' numbers and the links to their entries show."""
    signs = [gap for found in lists for gap in _gaps(found.references)][:_MOST_SHOWN]
    references = _listed(lists)
    if references and (expected := _anchored(references, anchors)) > entry_count(references):
        signs.append(f"the PDF's links lead to {expected:,} entries")
    if (highest := _highest_label(references)) > entry_count(references):
        signs.append(f"its numbers go up to {highest}")
    return signs


def _shortfall(signs: list[str], references: list[Reference]) -> str:
    return f"the list looks longer than what was read: {'; '.join(signs)}. {_stopped_at(references)}"


def _with_notes(noted: NotedWorks, text: str, name: str, anchors: Sequence[Counter[int]]) -> Paper:
    """The lists' references, and then those that only the notes have."""
    listed = _listed(noted.lists)
    signs = _own_signs(noted.lists, anchors)
    signs += noted.signs[:_MOST_SHOWN]
    if listed:
        # A work that a note cites in full needs no entry.
        cited = cited_works.compare(text, [replace(work, key="") for work in noted.works] + listed)
        signs += [cited.why_short()] if cited.short else []
    references = listed + same_works.distinct(noted.works, listed)
    return Paper(name, references, shortfall=_shortfall(signs, references) if signs else None)


def checked_reading(pages: Pages, name: str, anchors: Sequence[Counter[int]] = ()) -> Paper:
    unread = UnreadPages(pages)
    finder = ListFinder(unread)
    lists = finder.lists()
    references = _listed(lists)
    if not references:
        noted = noted_works.find(unread, lists)
        return _with_notes(noted, "", name, anchors) if noted else Paper(name)
    text = finder.other_text()
    cited = cited_works.compare(text, references)
    # A paper whose text plainly cites its list uses its notes for remarks.
    cites_list = cited.cited and not cited.short and all(found.is_sure for found in lists)
    if not cites_list and (noted := noted_works.find(unread, lists)):
        return _with_notes(noted, text, name, anchors)
    signs = _own_signs(lists, anchors)
    if not cites_list and (count := page_notes.count_by_words(text)) > max(_FEWEST_UNREAD_NOTES, 2 * len(references)):
        signs.append(f"about {count:,} notes that seem to cite works could not be read")
    left_over = finder.left_over()
    if len(left_over) >= (1 if signs or cited.short else _FEWEST_LEFT_OVER):
        signs.append(f"page {left_over[0].page} has more that reads as references, such as “{left_over[0].text[:50]}…”")
    # Some journals print the rest of the numbers in a separate supplement.
    if cited.short and (signs or not references[-1].key or not finder.ends_within_a_column()):
        signs.append(cited.why_short())
    if not signs:
        # One misread letter would part a citation from its entry.
        scanned = any(entry.ocr is not None for entry in references)
        return Paper(name, references, notes=[] if scanned else cited_works.noted(cited))
    return Paper(name, references, shortfall=_shortfall(signs, references))
