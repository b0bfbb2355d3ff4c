"""One row for a work that a document gives several times, unless the copies disagree."""

import re
from collections.abc import Iterable

from kg_verify.model import OTHERS, Reference
from kg_verify.normalise import authors, identifiers, names, titles, venues
from kg_verify.normalise.text import fold

# How many earlier works with the same title or first author are compared.
_MOST_CANDIDATES = 100
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def _is_short_form(known: Reference, copy: Reference) -> bool:
    """As a later note cites a work: by its authors, the first words of its title, and its year."""
    if known.type or copy.type or copy.venue or copy.volume or not (copy.title and copy.authors):
        return False
    return copy.year == known.year and titles.words(known.title or "").startswith(titles.words(copy.title) + " ")


def _same_title(known: Reference, copy: Reference) -> bool:
    ours, theirs = titles.key(known.title or ""), titles.key(copy.title or "")
    if ours and (ours == theirs or _is_short_form(known, copy)):
        return True
    if ours and copy.type is None and ours in titles.key(copy.raw):
        # Free text may be cut in the wrong place, but a title with words of its own is another title.
        return set(titles.words(_ASIDE.sub("", copy.title or "")).split()) <= set(titles.words(known.raw).split())
    if theirs:
        return False
    # Some styles print no title.
    same_place = copy.volume and copy.pages and known.volume and known.pages
    return bool(same_place or (copy.doi and copy.doi == known.doi) or copy.raw == known.raw)


def _same_authors(known: Reference, copy: Reference) -> bool:
    if not copy.authors or not known.authors:
        return not copy.authors or set(fold(" ".join(copy.authors)).split()) <= set(fold(known.raw).split())
    return not authors.align(copy.authors, [name for name in known.authors if name != OTHERS]).differences


def _same_venue(known: Reference, copy: Reference) -> bool:
    """A book's publisher passes for a venue in free text, so only two named venues can disagree."""
    if not known.venue or not copy.venue:
        return True
    if titles.key(known.venue) in titles.key(copy.venue if copy.type else copy.raw):
        return True
    return venues.same_name(venues.identify(known.venue), venues.identify(copy.venue))


def _same_pages(known: Reference, copy: Reference) -> bool:
    """A note may give the page that it quotes from."""
    first, _, last = (known.pages or "").partition("-")
    page = identifiers.first_page(copy.pages or "")
    if not all(part.isdecimal() and len(part) < 10 for part in (first, last or first, page)):
        return True
    printed = copy.type is None and first in re.findall(r"\d+", copy.pages or "")
    return printed or int(first) <= int(page) <= int(last or first) or known.type == "book"


def _agrees(known: Reference, copy: Reference) -> bool:
    """Whether the copy says nothing else, and adds no identifier that would then go unchecked."""
    # A note and the list's entry may differ only in the order of a name's parts.
    if sorted(fold(known.raw).split()) == sorted(fold(copy.raw).split()) and known.type is None:
        return True
    written = set(re.findall(r"\d+", copy.raw)) if copy.type is None else set()
    numbers = ((known.year, copy.year), (known.volume, copy.volume))
    ids = ((known.doi, copy.doi), (known.arxiv, copy.arxiv), (known.pmid, copy.pmid))
    return (
        _same_title(known, copy)
        and all(not ours or not theirs or ours == theirs or str(ours) in written for ours, theirs in numbers)
        and all(not theirs or ours == theirs for ours, theirs in ids)
        and _same_authors(known, copy)
        and _same_venue(known, copy)
        and _same_pages(known, copy)
    )


class WorkIndex:
    """The works so far, by their titles and first authors."""

    def __init__(self, works: Iterable[Reference] = ()) -> None:
        self._by_word: dict[str, list[Reference]] = {}
        for cited in works:
            self.add(cited)

    def add(self, cited: Reference) -> None:
        family = fold(names.family_name(cited.authors[0])).split() if cited.authors else []
        for word in {titles.key(cited.title or cited.raw), cited.doi, *family[-1:]}:
            if word:
                self._by_word.setdefault(word, []).append(cited)

    def original(self, copy: Reference) -> Reference | None:
        """The known work that the copy repeats."""
        for word in (titles.key(copy.title or copy.raw), copy.doi or "", *fold(copy.raw[:60]).split()):
            for known in self._by_word.get(word, [])[-_MOST_CANDIDATES:]:
                if known.problem == copy.problem and _agrees(known, copy):
                    return known
        return None


def distinct(works: Iterable[Reference], earlier: Iterable[Reference] = ()) -> list[Reference]:
    """Without those that repeat another, or one of the `earlier`."""
    known, found = WorkIndex(earlier), []
    for cited in works:
        if not known.original(cited):
            known.add(cited)
            found.append(cited)
    return found
