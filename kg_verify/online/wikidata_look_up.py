"""Fetches what one sentence needs from Wikidata, within a budget, and keeps it only if all of it came.

Each step chooses its entities whether they are kept already or not, so a second run needs nothing new.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from kg_verify.net.client import Client
from kg_verify.normalise import wikidata_terms
from kg_verify.online import wikidata_api, wikidata_copies
from kg_verify.store.live_entities import EntityCopy, FetchedEntity, LiveEntities, Namesakes
from kg_verify.store.live_records import is_expired
from kg_verify.verify.claims import wikidata_needs

# The values of the relations that the sentence names, which are fetched with their statements.
MOST_FOLLOWED = 14
# The steps from those, and from the named entities, to the places that they lie in; and the entities of one step.
PLACE_STEPS, MOST_PLACES = 3, 7
# The other values and the properties, of which only the names are fetched.
MOST_NAMED = 300
_MOST_UNITS = 50


def _in_turn(lists: Iterable[Sequence[str]]) -> list[str]:
    """The first of each list, then the second of each, so that a long one does not use up a budget."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))


class LookUp:
    """For one sentence."""

    def __init__(self, client: Client, kept: LiveEntities) -> None:
        self._client, self._kept = client, kept
        self._entities: dict[str, FetchedEntity] = {}
        self._searches: dict[str, Namesakes] = {}

    def _search(self, name: str) -> list[str]:
        found = self._kept.search(name)
        if not found or is_expired(found.time):
            found = self._searches[name] = wikidata_api.search(self._client, name)
        return found.iris

    def _copy(self, iri: str) -> EntityCopy | None:
        return self._entities[iri].copy if iri in self._entities else self._kept.copy(iri)

    def _lacks(self, iri: str, whole: bool) -> bool:
        copy = self._copy(iri)
        if not copy:
            return True
        if whole:
            return not copy.whole or is_expired(copy.time)
        # An old whole copy still gives a name, and names alone must not take its place.
        return not copy.whole and is_expired(copy.time)

    def _fetch(self, iris: Iterable[str], *, whole: bool) -> None:
        wanted = {wikidata_terms.last_part(iri): iri for iri in iris if self._lacks(iri, whole)}
        found = dict(wikidata_api.entities(self._client, list(wanted), whole=whole))
        unlisted = sorted({unit for entity in found.values() for unit in wikidata_copies.unlisted_units(entity)})
        units = dict(wikidata_api.entities(self._client, unlisted[:_MOST_UNITS], whole=False))
        for asked, entity in found.items():
            wikidata_copies.name_units(entity, units)
            self._entities[wanted[asked]] = wikidata_copies.kept(entity, whole=whole)

    def _links(self, iris: Iterable[str]) -> list[dict[str, list[str]]]:
        return [copy.links for copy in map(self._copy, iris) if copy]

    def _values(self, iris: Iterable[str], properties: Sequence[str]) -> list[str]:
        links = self._links(iris)
        return _in_turn(each[property] for property in properties for each in links if property in each)

    def _with_chains(self, named: list[str], properties: list[str]) -> list[str]:
        """Fetches the named entities and those that the sentence may lead on to, and returns them all."""
        self._fetch(named, whole=True)
        followed = [iri for iri in self._values(named, properties) if iri not in named][:MOST_FOLLOWED]
        self._fetch(followed, whole=True)
        found = frontier = followed + named
        places = wikidata_needs.enclosing()
        for _ in range(PLACE_STEPS):
            frontier = [iri for iri in self._values(frontier, places) if iri not in found][:MOST_PLACES]
            self._fetch(frontier, whole=True)
            found = found + frontier
        return found

    def run(self, sentence: str, names: Iterable[str]) -> None:
        """Raises `Unavailable`."""
        named, properties = _in_turn([self._search(name) for name in names]), wikidata_needs.properties(sentence)
        whole = self._with_chains(named, properties)
        unlisted = [
            [iri for iri in links if wikidata_terms.last_part(iri) not in wikidata_terms.properties()]
            for links in self._links(named)
        ]
        by_need = [
            *self._values(named, properties),
            *_in_turn(unlisted)[: MOST_NAMED // 3],
            *self._values(whole, [*properties, *wikidata_needs.enclosing()]),
            *_in_turn(values for links in self._links(named) for values in links.values()),
        ]
        self._fetch([iri for iri in dict.fromkeys(by_need) if iri not in whole][:MOST_NAMED], whole=False)
        if self._entities or self._searches:
            self._kept.remember(self._entities, self._searches)
