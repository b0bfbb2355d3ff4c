"""Asks Wikidata about the sentences of a claim, with the settings and the daily budget of any other service."""

import logging

from kg_verify.net.endpoints import Unavailable
from kg_verify.online.asking import Asker
from kg_verify.online.wikidata_api import ENDPOINT
from kg_verify.online.wikidata_look_up import LookUp
from kg_verify.store.live_entities import LiveEntities

_log = logging.getLogger(__name__)


def look_up(asker: Asker, kept: LiveEntities, sentence: str, names: list[str]) -> str:
    """Returns what to tell the user if there was no answer."""
    client = asker.clients.get(ENDPOINT.name)
    if not client:
        return ""
    client.revive()
    asker.book(client.name)
    try:
        LookUp(client, kept).run(sentence, names)
    except Unavailable as error:
        _log.debug("%s", error)
        return f"No answer from {client.name} ({error.reason})."
    finally:
        asker.book(client.name)
    return ""
