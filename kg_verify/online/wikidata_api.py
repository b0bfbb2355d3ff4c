"""The two requests that are made of Wikidata's API: a search for a name, and entities by their ids."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from kg_verify.ingest.facts.wikidata import entity_json, naming_languages
from kg_verify.ingest.facts.wikidata.wikibase import WikiEntity
from kg_verify.ingest.formats import BAD_ITEM
from kg_verify.net.client import Client
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import entity_names, wikidata_terms
from kg_verify.store.live_entities import Namesakes

# Wikimedia asks for one request at a time, and allows more to a client that gives an address.
ENDPOINT = Endpoint(
    "wikidata", "https://www.wikidata.org/w/api.php", Limits(1), with_email=Limits(3), busy_with_200=True
)
MOST_NAMESAKES = 7
# The most that the API gives in one reply.
_HITS = _NAMED_AT_ONCE = 50
# A country has about a megabyte, and the API cuts a reply at 8.
_WHOLE_AT_ONCE = 7
# With `maxlag`, the API asks us to wait while its servers are more than so many seconds behind.
_ALWAYS = {"format": "json", "maxlag": 5}
# The description of a disambiguation page, a category or a list, none of which is what a claim means.
_OWN_PAGE = "Wikimedia "


def _bears(hit: dict[str, Any], name: str) -> bool:
    """The search also gives the names that only begin with the text."""
    texts = [hit.get("match", {}).get("text", ""), hit.get("label", ""), *hit.get("aliases", ())]
    return entity_names.key(name) in map(entity_names.key, texts)


def search(client: Client, name: str) -> Namesakes:
    """The first few items that have the name as a label or an alias. The API puts the best known first."""
    asked = {"action": "wbsearchentities", "search": name, "language": "en", "type": "item", "limit": _HITS}
    reply = client.json("", asked | _ALWAYS)
    try:
        hits = reply["search"]
        ids = [hit["id"] for hit in hits if _bears(hit, name) and not hit.get("description", "").startswith(_OWN_PAGE)]
        sound = isinstance(hits, list) and all(map(wikidata_terms.is_id, ids))
        goes_on = "search-continue" in reply and _bears(hits[-1], name)
    except BAD_ITEM:
        sound = False
    client.understood(sound)
    iris = [wikidata_terms.ENTITY + one for one in ids[:MOST_NAMESAKES]]
    return Namesakes(time.time(), iris, len(ids) <= MOST_NAMESAKES and not goes_on)


def _entities_of(reply: Any, ids: Sequence[str]) -> dict[str, WikiEntity]:
    """Raises unless each is there and sound. A claim might be refuted for lack of a statement that was left out."""
    listed = reply["entities"]
    redirected = {one["redirects"]["from"]: one for one in listed.values() if "redirects" in one}
    found = {}
    for asked in ids:
        given = redirected.get(asked) or listed[asked]
        found[asked], faults = (WikiEntity(asked), []) if "missing" in given else entity_json.entity_of(given)
        if faults or asked not in (found[asked].id, *found[asked].same):
            raise ValueError(f"{asked} cannot be read")
    return found


def entities(client: Client, ids: Sequence[str], *, whole: bool) -> Iterator[tuple[str, WikiEntity]]:
    """Each id with its entity, which is empty if it has been deleted. Only `whole` ones have their statements."""
    size = _WHOLE_AT_ONCE if whole else _NAMED_AT_ONCE
    asked = {
        "action": "wbgetentities",
        "props": "info|labels|aliases|claims" if whole else "info|labels|aliases",
        "languages": "|".join(naming_languages.wanted(())),
    }
    for start in range(0, len(ids), size):
        batch = ids[start : start + size]
        reply = client.json("", {**asked, "ids": "|".join(batch), **_ALWAYS})
        try:
            found = _entities_of(reply, batch)
        except BAD_ITEM:
            found = {}
        client.understood(found)
        yield from found.items()
