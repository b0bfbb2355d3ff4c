"""The triples of an RDF file. A bad IRI or language tag costs one triple, and so does a bad line of N-Triples."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import IO, Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from kg_verify.files.archives import plain_name
from kg_verify.ingest import dumps
from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts.read_facts import Problem
from kg_verify.model import KgVerifyError
from kg_verify.store import rdf
from kg_verify.store.queries import Term

_EXTENSIONS = {".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld"}
_COMMENTS = r"\A(?:\s*+#.*\n)*\s*+"
_IRI = r"(?:<[a-zA-Z][\w+.-]*:[^\s<>]*>|_:\S+)"
# As a page has it around JSON-LD, perhaps after comments.
_SCRIPT_TAG = r"(?:<!--(?:(?!-->)[\s\S])*+-->\s*)*<script[^>]*>\s*"
# A row a syntax: how its files begin. TriG includes Turtle and N-Triples.
_SIGNS = [
    (r"\A\s*<[\s\S]*?<(?:\w+:)?RDF\s", RdfFormat.RDF_XML),
    (rf'\A\s*(?:{_SCRIPT_TAG})?[\[{{][\s\S]*?"@(?:context|id|graph)"', RdfFormat.JSON_LD),
    (rf'{_COMMENTS}(?:.*\n)*?{_IRI}\s+{_IRI}\s+(?:{_IRI}|".*"\S*)\s+{_IRI}\s*\.\s*\n', RdfFormat.N_QUADS),
    (rf"(?i){_COMMENTS}(?:@?(?:prefix|base)\s+\S*\s*<|{_IRI}\s+(?:{_IRI}|a\s|\{{))", RdfFormat.TRIG),
]
# What a file called .nt has if it is really Turtle: a prefix, "a", or a statement that goes on.
_TURTLE = re.compile(r"(?im)^\s*@?(?:prefix|base)\s|^\S+\s+a\s|[;,]\s*$")
_LINES_AT_ONCE = 2000
# A tag such as "en_US" would end the parse. It is given an ending that the parser reads, and that no valid tag has.
_SPOILT = "-unreadable"
_ODD_TAG_START = re.compile(rb'"@[A-Za-z0-9-]*_')
_IRI_OR_STRING = re.compile(rb'<[^\s<>]*>|("(?:[^"\\]|\\.)*+"@)([\w-]+)|"(?:[^"\\]|\\.)*+"')

RdfTriple = tuple[NamedNode, NamedNode, Term]


def syntax(member: Member) -> RdfFormat | None:
    text = member.start[:20_000]
    suffix = PurePath(plain_name(member.name)).suffix.lower()
    if suffix == ".nq":
        return RdfFormat.N_QUADS
    if suffix == ".jsonld" and text.lstrip().startswith(("{", "[")):
        return RdfFormat.JSON_LD
    found = next((format for sign, format in _SIGNS if re.search(sign, text)), None)
    if found == RdfFormat.TRIG and suffix == ".nt" and not _TURTLE.search(text.rpartition("\n")[0]):
        return RdfFormat.N_QUADS
    return found or (RdfFormat.TRIG if suffix in _EXTENSIONS and text.strip() else None)


def lines(member: Member) -> Iterator[bytes]:
    source = member.in_utf8()
    while line := source.readline(dumps.MAX_BYTES):
        if len(line) == dumps.MAX_BYTES:
            raise member.too_large()
        yield line


def _spoil_odd_tag(token: re.Match[bytes]) -> bytes:
    if b"_" not in (token[2] or b""):
        return token[0]
    return token[1] + token[2].replace(b"_", b"-") + _SPOILT.encode()


class _LineFeed(io.RawIOBase):
    """Gives the parser a line at a time, and so knows which line a triple ends on."""

    def __init__(self, source: IO[bytes], *, turtle: bool) -> None:
        self._source, self._turtle = source, turtle
        self._rest = io.BytesIO()
        self._line_ended, self._in_long_string = True, False
        self.line = 0

    def _next_line(self) -> bytes:
        data = self._source.readline(1 << 20)
        self.line += self._line_ended and bool(data)
        self._line_ended = data.endswith(b"\n")
        if not self._turtle:
            return data
        if long_quotes := data.count(b'"""') + data.count(b"'''"):
            self._in_long_string ^= long_quotes % 2 == 1
        elif not self._in_long_string and _ODD_TAG_START.search(data):
            return _IRI_OR_STRING.sub(_spoil_odd_tag, data)
        return data

    def read(self, size: int = -1) -> bytes:
        if data := self._rest.read(size):
            return data
        self._rest = io.BytesIO(self._next_line())
        return self._rest.read(size)


class TripleReader:
    """Blank nodes and relative IRIs get IRIs within `scope`. With `any_tag`, no language tag is refused."""

    def __init__(self, scope: str, *, any_tag: bool = False) -> None:
        self._scope, self._any_tag = scope, any_tag
        self.base = f"{rdf.iri('local', scope)}/"

    def _named(self, term: object) -> Any:
        if not isinstance(term, BlankNode):
            return term
        # The end of its IRI is shown if it has no label.
        return NamedNode(rdf.iri("blank", self._scope, term.value, "unnamed"))

    def _triple(self, quad: Quad, name: str) -> RdfTriple:
        subject, value = self._named(quad.subject), self._named(quad.object)
        if not (isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal)):
            raise KgVerifyError(f"{name}: a triple inside a triple cannot be loaded: {quad.triple}")
        return subject, quad.predicate, value

    def _fault(self, term: Term) -> str:
        if isinstance(term, Literal) and term.language:
            try:
                Literal("", language=None if self._any_tag else term.language)
            except ValueError:
                return f"the language tag of “{term.value[:60]}” is not valid"
            return ""
        iri = term.datatype.value if isinstance(term, Literal) else term.value
        try:
            NamedNode(iri)
        except ValueError as error:
            return f"<{iri.removeprefix(self.base)[:200]}> is not a valid IRI ({error})"
        return ""

    def checked(self, quad: Quad, name: str, line: int) -> RdfTriple | Problem:
        """For what a lenient parse gave."""
        triple = self._triple(quad, name)
        fault = self._fault(triple[0]) or self._fault(triple[1]) or self._fault(triple[2])
        return Problem(line, fault) if fault else triple

    def _one_by_one(self, numbered: Iterable[tuple[int, bytes]], name: str) -> Iterator[RdfTriple | Problem]:
        for number, line in numbered:
            try:
                quads = list(parse(line, RdfFormat.N_QUADS, lenient=True))
            except SyntaxError as error:
                yield Problem(number, f"not a valid triple ({str(error.msg).partition(': ')[2]})")
            else:
                yield from (self.checked(quad, name, number) for quad in quads)

    def _by_lines(self, member: Member, wanted: Callable[[bytes], bool] | None) -> Iterator[RdfTriple | Problem]:
        numbered = ((number, line) for number, line in enumerate(lines(member), 1) if not wanted or wanted(line))
        while block := list(islice(numbered, _LINES_AT_ONCE)):
            try:
                quads = list(parse(b"".join(line for _, line in block), RdfFormat.N_QUADS))
            except SyntaxError:
                yield from self._one_by_one(block, member.name)
            else:
                yield from (self._triple(quad, member.name) for quad in quads)

    def triples(self, member: Member, wanted: Callable[[bytes], bool] | None = None) -> Iterator[RdfTriple | Problem]:
        """Those of all its graphs. In N-Triples, a line that is not `wanted` is not parsed."""
        format = syntax(member)
        assert format
        if format == RdfFormat.N_QUADS:
            yield from self._by_lines(member, wanted)
            return
        if format == RdfFormat.RDF_XML and re.search(r"<!ENTITY[^>]*&", member.start):
            raise KgVerifyError(f"{member.name}: an XML entity is defined by another, which is refused.")
        source = member.in_utf8()
        # The parser would refuse a declaration that names the encoding that the file was in.
        if declaration := re.match(r"<\?xml[^>]*>", member.start):
            source.read(declaration.end())
        feed: Any = _LineFeed(source, turtle=format == RdfFormat.TRIG)
        try:
            for quad in parse(feed, format, base_iri=self.base, lenient=True):
                yield self.checked(quad, member.name, feed.line)
        except SyntaxError as error:
            line = error.lineno or feed.line
            raise KgVerifyError(f"{member.name}:{line}: not valid {format.name} ({error.msg}).") from error
