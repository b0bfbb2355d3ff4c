"""Whether a list on pages was read whole, by signs that do not depend on how it was read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kg_verify.model import Paper, Reference
from kg_verify.readers.documents import cited_works
from kg_verify.readers.layout.page_bodies import Pages
from kg_verify.readers.layout.pages import ListFinder

# So many stray references show by themselves that part of a list was missed.
_FEWEST_LEFT_OVER = 3


def entry_count(references: list[Reference]) -> int:
    """The works of one entry share its place."""
    return len({(cited.page, cited.box) for cited in references})


def _gaps(references: list[Reference]) -> Iterator[str]:
    numbers = [number for cited in references if (number := cited_works.number_of(cited)) is not None]
    for before, after in pairwise(numbers):
        if after > before + 1:
            yield f"the numbering jumps from {before} to {after}"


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


def checked_reading(pages: Pages, name: str, anchors: Sequence[Counter[int]] = ()) -> Paper:
    finder = ListFinder(pages)
    lists = finder.lists()
    references = [cited for found in lists for cited in found]
    if not references:
        return Paper(name)
    cited = cited_works.compare(finder.other_text(), references)
    signs = [gap for found in lists for gap in _gaps(found)][:3]
    if (expected := _anchored(references, anchors)) > entry_count(references):
        signs.append(f"the PDF's links lead to {expected:,} entries")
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
    shortfall = f"the list looks longer than what was read: {'; '.join(signs)}. {_stopped_at(references)}"
    return Paper(name, references, shortfall=shortfall)
