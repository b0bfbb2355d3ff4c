"""An entity's JSON, as the API, the REST API, the dumps and wikibase-sdk's `simplify` write it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from kg_verify.ingest.facts.read_facts import ReadFact
from kg_verify.ingest.facts.wikidata import calendars, conversion
from kg_verify.ingest.facts.wikidata.wikibase import (
    AMOUNT,
    JULIAN_CALENDAR,
    NO_VALUE,
    UNKNOWN,
    UNSUPPORTED,
    EntityId,
    Rank,
    Snak,
    WikiEntity,
    WikiQuantity,
    WikiStatement,
    WikiText,
    WikiValue,
)
from kg_verify.ingest.formats import BAD_ITEM
from kg_verify.normalise.wikidata_terms import is_id, last_part

_ABSENT = {"somevalue": UNKNOWN, "novalue": NO_VALUE}
_ID_LETTERS = {"item": "Q", "property": "P"}
_ISO_TIME = re.compile(r"[-+]?\d+-\d\d-\d\dT[\d:.]+Z")


def _id(text: str) -> str:
    """Older data writes ids in lower case."""
    if not is_id(text.upper()):
        raise ValueError(f"{text[:40]!r} is not the id of an item or a property")
    return text.upper()


def _map(value: Any) -> dict[str, Any]:
    """An empty map may be written as an empty list."""
    return value or {}


def _text(value: Any) -> str:
    text = value["value"] if isinstance(value, dict) else value
    if not isinstance(text, str):
        raise TypeError(f"{str(text)[:40]} is no text")
    return text


def _names(given: list[Any]) -> list[str]:
    """Without those that have been emptied or removed."""
    return [_text(name) for name in given if (name.get("value") if isinstance(name, dict) else name)]


def _value(content: Any) -> WikiValue:
    if isinstance(content, str):
        return WikiText(content)
    if "time" in content:
        julian = content.get("calendarmodel", "").endswith(JULIAN_CALENDAR)
        return calendars.of_json(content["time"], int(content["precision"]), julian=julian)
    if "amount" in content:
        unit = last_part(content.get("unit", ""))
        return WikiQuantity.of(str(content["amount"]), unit, str(content.get("upperBound") or ""))
    if "text" in content:
        return WikiText(_text(content["text"]), _text(content["language"]))
    if "numeric-id" in content and content.get("entity-type") in _ID_LETTERS:
        return EntityId(_id(f"{_ID_LETTERS[content['entity-type']]}{int(content['numeric-id'])}"))
    return EntityId(content["id"]) if is_id(content.get("id", "")) else UNSUPPORTED


def _snak(snak: dict[str, Any]) -> Snak:
    if "snaktype" in snak:
        # A deleted property's statements have lost their values.
        value = _value(snak["datavalue"]["value"]) if "datavalue" in snak else _ABSENT.get(snak["snaktype"])
        return _id(snak["property"]), value or UNSUPPORTED
    # The REST API's form.
    property_id, content = _id(snak["property"]["id"]), snak["value"].get("content")
    if content is None:
        return property_id, _ABSENT[snak["value"]["type"]]
    is_item = isinstance(content, str) and "wikibase-item" in snak["property"].values()
    return property_id, EntityId(_id(content)) if is_item else _value(content)


def _snaks(given: Any) -> list[Snak]:
    """From a list, or from lists by property."""
    listed = [snak for snaks in given.values() for snak in snaks] if isinstance(given, dict) else given or ()
    return [_snak(snak) for snak in listed]


def _simplified(value: str | float) -> WikiValue:
    text = str(value)
    if not isinstance(value, str):
        return WikiQuantity(text) if AMOUNT.fullmatch(text) else UNSUPPORTED
    if is_id(text):
        return EntityId(text)
    return calendars.of_truthy(text) if _ISO_TIME.fullmatch(text) else WikiText(text)


def _statement(property_id: str, given: Any) -> WikiStatement:
    if not isinstance(given, dict):
        value = _simplified(given) if isinstance(given, str | int | float) else UNSUPPORTED
        return WikiStatement(_id(property_id), value, truthy=True)
    rank = given.get("rank", "normal")
    if rank not in get_args(Rank):
        raise ValueError(f"{str(rank)[:40]!r} is no rank")
    references = [
        snak for one in given.get("references") or () for snak in _snaks(one.get("snaks") or one.get("parts"))
    ]
    main = _snak(given.get("mainsnak", given))
    return WikiStatement(*main, rank, tuple(_snaks(given.get("qualifiers"))), tuple(references))


def entities_in(document: Any) -> Iterator[Any]:
    """The JSON of each entity in a reply of the API or a list, or the entity that the document is."""
    if isinstance(document, dict) and "entities" in document:
        document = document["entities"]
        if isinstance(document, dict):
            for asked, given in document.items():
                # Special:EntityData tells of a redirect only by the key.
                redirected = isinstance(given, dict) and is_id(asked) and asked != given.get("id", asked)
                yield {"redirects": {"from": asked}, **given} if redirected else given
            return
    yield from document if isinstance(document, list) else [document]


def names_of(given: dict[str, Any]) -> WikiEntity:
    """The entity without its statements. Raises one of `formats.BAD_ITEM` if the JSON has another shape."""
    if "missing" in given:
        raise ValueError(f"Wikidata says that it has no {given.get('id') or given.get('title')}")
    if "redirect" in given:
        return WikiEntity(_id(given["entity"]), same=[_id(given["redirect"])])
    return WikiEntity(
        _id(given["id"]),
        {code: text for code, label in _map(given.get("labels")).items() for text in _names([label])},
        {code: _names(each) for code, each in _map(given.get("aliases")).items()},
        modified=_text(given.get("modified", "")),
        same=[_id(given["redirects"]["from"])] if "redirects" in given else [],
        is_identifier=given.get("datatype") == "external-id",
    )


def entity_of(given: dict[str, Any]) -> tuple[WikiEntity, list[str]]:
    """Also says what is wrong with each statement that is left out. Raises as `names_of` does."""
    entity, faults = names_of(given), []
    for property_id, statements in _map(given.get("claims") or given.get("statements")).items():
        for statement in statements:
            try:
                entity.statements.append(_statement(property_id, statement))
            except BAD_ITEM as error:
                faults.append(f"a statement of {property_id[:20]} on {entity.id} cannot be read ({fault(error)})")
    return entity, faults


def fault(error: Exception) -> str:
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def facts_of_json(given: dict[str, Any], languages: Sequence[str] = ()) -> list[ReadFact]:
    """The facts of one entity's JSON, without the statements that cannot be read. Raises as `names_of` does."""
    return conversion.facts_of(entity_of(given)[0], languages)
