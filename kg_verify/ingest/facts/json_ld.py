"""JSON-LD that names its context by an address. Nothing is fetched: schema.org's is known, and any other is refused."""

import json
import re
from typing import Any

from pyoxigraph import RdfFormat, parse

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts import schema_org
from kg_verify.ingest.facts.rdf_triples import TripleReader
from kg_verify.ingest.facts.read_facts import Problem, Reading
from kg_verify.model import KgVerifyError

_SCHEMA_ORG = re.compile(r"(?i)\s*(?:(?:https?:)?//)?(?:www\.)?schema\.org(?:[/#]\S*)?\s*")
_SCHEMA_CONTEXT = {"@vocab": schema_org.SCHEMA, "schema": schema_org.SCHEMA, "id": "@id", "type": "@type"}
_NAMED_CONTEXT = re.compile(r'"@context"\s*:\s*["\[]|"@import"|schema\.org|<script')
# What may lie around a document. One that was copied from a page may still be in its tags.
_GAP = re.compile(r"(?:\s|</?script[^>]*>|<!--.*?-->)*+", re.DOTALL)


def needs_context(member: Member) -> bool:
    """Any other JSON-LD can be read as a stream."""
    return _NAMED_CONTEXT.search(member.start) is not None


def _local(context: Any, name: str) -> list[Any]:
    """A context as a list of contexts that need no fetching."""
    if isinstance(context, list):
        return [one for part in context for one in _local(part, name)]
    if isinstance(context, dict) and isinstance(context.get("@import"), str):
        return [*_local(context.pop("@import"), name), *_local(context, name)]
    if isinstance(context, dict) and _SCHEMA_ORG.fullmatch(str(context.get("@vocab"))):
        is_root = context["@vocab"].rstrip("/#").endswith(".org")
        return [{**context, "@vocab": schema_org.SCHEMA} if is_root else context]
    if not isinstance(context, str):
        return [context]
    if _SCHEMA_ORG.fullmatch(context):
        return [_SCHEMA_CONTEXT]
    raise KgVerifyError(
        f"{name}: not valid as it stands, since its @context is at {context[:200]} and nothing is fetched."
        " Download that context, and put it in place of the address."
    )


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _documents(member: Member, text: str) -> list[Any]:
    """One, or several in a row."""

    def with_local_context(node: dict[str, Any]) -> dict[str, Any]:
        return {**node, "@context": _local(node["@context"], member.name)} if "@context" in node else node

    # Pages often have raw line breaks in their strings.
    decoder = json.JSONDecoder(object_hook=with_local_context, strict=False)
    found, position = [], _after_gap(text, 0)
    try:
        while position < len(text):
            document, end = decoder.raw_decode(text, position)
            position = _after_gap(text, end)
            found += document if isinstance(document, list) else [document]
    except json.JSONDecodeError as error:
        raise KgVerifyError(f"{member.name}:{error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise KgVerifyError(f"{member.name}: the JSON is nested too deeply.") from error
    return found


def _located(problem: Problem, text: str) -> Problem:
    """The parser saw a rewritten text, so the line is that of what the problem quotes."""
    quoted = re.search("<(.+?)>|“(.+?)”", problem.reason)
    offset = text.find((quoted[1] or quoted[2]).removeprefix(schema_org.SCHEMA)) if quoted else 0
    return problem._replace(line=text.count("\n", 0, max(offset, 0)) + 1)


def read(member: Member, reader: TripleReader) -> Reading:
    text, triples = member.text(), []
    rewritten = json.dumps(_documents(member, text))
    try:
        for quad in parse(rewritten, RdfFormat.JSON_LD, base_iri=reader.base, lenient=True):
            found = reader.checked(quad, member.name, 1)
            if isinstance(found, Problem):
                yield _located(found, text)
            else:
                triples.append(found)
    except SyntaxError as error:
        raise KgVerifyError(f"{member.name}: not valid JSON-LD ({error.msg}).") from error
    yield from schema_org.usable(triples)
