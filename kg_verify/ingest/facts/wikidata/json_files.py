"""The entities in a file of JSON: one document, or a dump with an entity a line."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts import rdf_triples
from kg_verify.ingest.facts.read_facts import FilteredOut, Problem
from kg_verify.ingest.facts.wikidata import entity_json
from kg_verify.ingest.facts.wikidata.slices import ItemSet
from kg_verify.ingest.facts.wikidata.wikibase import INSTANCE_OF, EntityId, WikiEntity
from kg_verify.ingest.formats import BAD_ITEM
from kg_verify.model import KgVerifyError

# Keys may come in any order, and the first of an entity's may fill the whole head.
_SIGN = re.compile(
    r"""
      "mainsnak" \s*:\s* \{
    | "entities" \s*:\s* \{ \s* "[QqPp]\d+" \s*:
    | "(?:labels|aliases|descriptions)" \s*:\s* \{ \s* "[a-z-]+" \s*:\s* \[? \s* \{ \s* "(?:language|value)"
    | "(?:claims|statements)" \s*:\s* \{ \s* "P\d+" \s*:\s* \[
    | "sitelinks" \s*:\s* \{ \s* "[a-z_]+wik[a-z]+" \s*:
    | "id" \s*:\s* "[QP]\d+" \s*,\s* (?:"\w+" \s*:\s* "[^"]*" \s*,\s*)* "labels" \s*:\s* \{
    | "m" \s*:\s* \[ \s* "value" \s*,\s* \d+  # The internal format until 2014, so that it is refused and is no table
    """,
    re.VERBOSE,
)
# The first object's members begin on its own line.
_ONE_A_LINE = re.compile(r'\A\s*\[?\s*\{ *"(?![^\n]*[\[{] *\r?\n)(?![^\n]*\n[ \t]+")')
# How the lines of Wikidata's own dumps begin.
_LINE_START = re.compile(rb'\{(?:"type": ?"item", ?)?"id": ?"(Q\d{1,12})"')

Found = Iterator[WikiEntity | Problem | FilteredOut]


def recognises(member: Member) -> bool:
    return member.start.lstrip()[:1] in ("{", "[") and _SIGN.search(member.start) is not None


class _Located(NamedTuple):
    line: int
    entity: Any


def _whole(member: Member) -> Any:
    text = member.text()
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        offset = re.search(r"byte (\d+)", str(error))
        line = text.encode()[: int(offset[1]) if offset else None].count(b"\n") + 1
        raise KgVerifyError(f"{member.name}:{line}: not valid JSON ({error}).") from error


def _documents(member: Member, wanted: Callable[[bytes], bool]) -> Iterator[_Located | Problem]:
    """Each entity's JSON, with its line. A line that is not `wanted` is not parsed."""
    if not _ONE_A_LINE.match(member.start):
        yield from (_Located(1, given) for given in entity_json.entities_in(_whole(member)))
        return
    for number, line in enumerate(rdf_triples.lines(member), 1):
        if not wanted(line):
            continue
        try:
            documents = msgspec.json.decode(b"[%b]" % line.strip(b"[], \t\r\n"))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            yield Problem(number, f"not valid JSON ({error})")
        else:
            for document in documents:
                yield from (_Located(number, given) for given in entity_json.entities_in(document))


def _unreadable(line: int, error: Exception) -> Problem:
    return Problem(line, f"not one of Wikidata's items or properties ({entity_json.fault(error)})")


def _entities(member: Member, wanted: Callable[[bytes], bool]) -> Iterator[WikiEntity | Problem]:
    for found in _documents(member, wanted):
        if isinstance(found, Problem):
            yield found
            continue
        line, given = found
        try:
            entity, faults = entity_json.entity_of(given)
        except BAD_ITEM as error:
            yield _unreadable(line, error)
        else:
            yield from (Problem(line, fault) for fault in faults)
            yield entity


def _is_kept(entity: WikiEntity, classes: frozenset[str]) -> bool:
    return entity.id.startswith("P") or any(
        one.property == INSTANCE_OF
        and one.rank != "deprecated"
        and isinstance(one.value, EntityId)
        and one.value.id in classes
        for one in entity.statements
    )


def _instances(member: Member, classes: frozenset[str]) -> Found:
    numbers = "|".join(item[1:] for item in classes).encode()
    # Each begins with plain text, which makes the search of a long line quick.
    mentions = [re.compile(rb'"numeric-id": ?(?:%b)\b' % numbers), re.compile(rb'"Q(?:%b)"' % numbers)]
    left_out = 0

    def wanted(line: bytes) -> bool:
        nonlocal left_out
        skipped = _LINE_START.match(line) is not None and not any(one.search(line) for one in mentions)
        left_out += skipped
        return not skipped

    for found in _entities(member, wanted):
        if isinstance(found, Problem) or _is_kept(found, classes):
            yield found
        else:
            left_out += 1
    yield FilteredOut(left_out)


def _names(member: Member, items: ItemSet) -> Iterator[WikiEntity]:
    def wanted(line: bytes) -> bool:
        start = _LINE_START.match(line)
        return start is None or start[1].decode() in items

    for found in _documents(member, wanted):
        try:
            entity = None if isinstance(found, Problem) else entity_json.names_of(found.entity)
        except BAD_ITEM:
            continue
        if entity and entity.id in items:
            yield entity


def entities(opened: Callable[[], Iterator[Member]], classes: frozenset[str]) -> Found:
    """With `classes`: their instances and the properties, and in a second pass the names of what those point to."""
    if not classes:
        for member in opened():
            yield from _entities(member, lambda line: True)
        return
    kept, pointed_to = ItemSet(), ItemSet()
    for member in opened():
        for found in _instances(member, classes):
            if isinstance(found, WikiEntity) and found.id.startswith("Q"):
                kept.add(found.id)
                for item in found.pointed_to():
                    pointed_to.add(item)
            yield found
    unnamed = pointed_to - kept
    for member in opened() if unnamed else ():
        yield from _names(member, unnamed)
