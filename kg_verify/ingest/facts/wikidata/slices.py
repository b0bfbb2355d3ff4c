"""What a load keeps of a dump that is filtered by class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg_verify.model import KgVerifyError
from kg_verify.normalise import wikidata_terms

# How many ids share a page of bits.
_PAGE = 1024


class ItemSet:
    """Ids of items, at a bit each, so that all of Wikidata's take about 30 MB."""

    def __init__(self) -> None:
        self._pages: dict[int, int] = defaultdict(int)

    def add(self, entity_id: str) -> None:
        if entity_id.startswith("Q"):
            page, bit = divmod(int(entity_id[1:]), _PAGE)
            self._pages[page] |= 1 << bit

    def __contains__(self, entity_id: str) -> bool:
        if not entity_id.startswith("Q"):
            return False
        page, bit = divmod(int(entity_id[1:]), _PAGE)
        return bool(self._pages.get(page, 0) >> bit & 1)

    def __len__(self) -> int:
        return sum(bits.bit_count() for bits in self._pages.values())

    def __iter__(self) -> Iterator[str]:
        for page, bits in sorted(self._pages.items()):
            yield from (f"Q{page * _PAGE + bit}" for bit in range(bits.bit_length()) if bits >> bit & 1)

    def __sub__(self, other: "ItemSet") -> "ItemSet":
        rest = ItemSet()
        rest._pages.update((page, bits & ~other._pages.get(page, 0)) for page, bits in self._pages.items())
        return rest


def class_ids(classes: Sequence[str]) -> frozenset[str]:
    """From ids, IRIs, and the names that ontology/wikidata.ttl lists."""
    found, known = set(), wikidata_terms.classes()
    for given in classes:
        item = known.get(given.lower()) or wikidata_terms.last_part(given).removeprefix("wd:").upper()
        if not (item.startswith("Q") and wikidata_terms.is_id(item)):
            raise KgVerifyError(f"Unknown class {given!r}. Give an id such as Q5, or one of: {', '.join(known)}.")
        found.add(item)
    return frozenset(found)
