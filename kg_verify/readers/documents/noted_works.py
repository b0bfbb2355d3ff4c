"""The works that a paper on pages cites in its footnotes or endnotes, as in law and the humanities."""

from collections.abc import Callable
from typing import NamedTuple

from kg_verify.model import Reference
from kg_verify.readers import entry_works
from kg_verify.readers.layout import lists, page_notes
from kg_verify.readers.layout.entry_signs import is_named_work, is_plainly_a_list
from kg_verify.readers.layout.list_entry import ListEntry
from kg_verify.readers.layout.page_bodies import PageBodies
from kg_verify.readers.layout.pages import FoundList

# With fewer full citations than this, the notes are remarks.
_FEWEST_CITATIONS = 3
# Beside a list, so many pages need a footnote. A list's own first page looks like one that has them.
_FEWEST_PAGES = 3


class NotedWorks(NamedTuple):
    works: list[Reference]
    # The document's lists, without those that turned out to be notes.
    lists: list[FoundList]
    # Why the notes do not look whole.
    signs: list[str]


def _is_full(cited: Reference) -> bool:
    """Some styles print no title, and a court case has no authors."""
    return bool(cited.year) and sum(map(bool, (cited.authors, cited.title, cited.volume))) > 1


def _works(notes: list[ListEntry], kind: str, join: Callable[[list[str]], str]) -> list[Reference]:
    found: list[Reference] = []
    for note in notes:
        previous = found[-1] if found else None
        # A double name or a range of pages may be broken after its dash.
        text = join(note.texts).replace("-\n", "-").replace("–\n", "–")
        for cited in entry_works.read_note(text, f"{kind} {note.label}", previous):
            lists.place(cited, note.lines)
            found.append(cited)
    return found


def _is_among(found: FoundList, notes: list[ListEntry]) -> bool:
    """Whether what was taken for a list is some of the notes."""
    taken = page_notes.places(notes)
    return sum(page_notes.place_of(entry.lines[0]) in taken for entry in found.entries) > len(found.entries) / 2


def find(pages: PageBodies, found_lists: list[FoundList]) -> NotedWorks | None:
    """None if the notes hardly cite, or are better read as a list."""
    finder = page_notes.NoteFinder(pages, [found.entries for found in found_lists if found.is_sure])
    kind, notes = "endnote", finder.endnotes()
    if not notes:
        kind, notes = "footnote", finder.footnotes(_FEWEST_PAGES if found_lists else 1)
    works = lists.references_in(notes, pages.join) if is_plainly_a_list(notes) else _works(notes, kind, pages.join)
    if sum(map(_is_full, works)) < _FEWEST_CITATIONS:
        return None
    kept, given_up = [], 0
    for found in found_lists:
        if found.is_sure or not _is_among(found, notes):
            kept.append(found)
        else:
            given_up += sum(map(is_named_work, found.entries))
    return NotedWorks(works, kept, list(finder.signs_of_loss(notes))) if len(works) >= given_up else None
