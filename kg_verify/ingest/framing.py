"""The file syntaxes that loaders build on. Each cuts a stream into chunks, so that workers can parse side by side."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import IO, Any

import msgspec
from lxml import etree
from pyoxigraph import RdfFormat, parse

from kg_verify.files import tables, xml
from kg_verify.ingest.dumps import MAX_BYTES, Member
from kg_verify.ingest.formats import Malformed
from kg_verify.model import KgVerifyError
from kg_verify.readers.bibliography import bibtex_syntax

CHUNK_BYTES = 1 << 20
_ITEMS = 2000

Block = tuple[int, bytes]


def _blocks(member: Member, stream: IO[bytes], cut: Callable[[bytes], int]) -> Iterator[Block]:
    """(first line, bytes) pairs. `cut` gives the offset after the last whole item. The last block is what remains."""
    line, held = 1, b""
    while data := stream.read(max(CHUNK_BYTES, len(held))):
        held += data
        if end := cut(held):
            yield line, held[:end]
            line, held = line + held.count(b"\n", 0, end), held[end:]
        elif len(held) > MAX_BYTES:
            raise member.too_large()
    yield line, held


class _Parsed:
    """For syntaxes that are parsed as they are split, so that a chunk is a list of items."""

    def parse(self, member: Member) -> Iterator[tuple[int, Any]]:
        raise NotImplementedError

    def split(self, member: Member) -> Iterator[list[tuple[int, Any]]]:
        items = self.parse(member)
        while chunk := list(islice(items, _ITEMS)):
            yield chunk

    def items(self, chunk: list[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
        return iter(chunk)


class BibEntries(_Parsed):
    """Items are BibTeX entries, with their macros and cross-references resolved."""

    def parse(self, member: Member) -> Iterator[tuple[int, Any]]:
        for entry in bibtex_syntax.entries(member.text()):
            entry.spans = {}
            yield entry.line, Malformed(entry.problem) if entry.problem else entry


class TableRows(_Parsed):
    """Items are rows by column name, in lower case and letters only. The header is the first line with `column`."""

    def __init__(self, column: str) -> None:
        self._column = column

    def parse(self, member: Member) -> Iterator[tuple[int, Any]]:
        for line, row in tables.records(tables.from_text(member.text(), member.name, self._is_header)):
            yield line, Malformed(row) if isinstance(row, str) else row

    def _is_header(self, names: list[str]) -> bool:
        return self._column in names


class JsonItems:
    """JSON Lines or one JSON document. Items are objects, taken out of arrays and of the named envelope keys."""

    def __init__(self, *envelopes: str) -> None:
        self._envelopes = envelopes

    def split(self, member: Member) -> Iterator[Block]:
        start = member.start.lstrip()
        if start.startswith("[") or start.partition("\n")[0].rstrip().endswith(("{", "[", ",")):
            blocks: Iterator[Block] = iter([(1, member.text().replace("\n", " ").replace("\r", " ").encode())])
        else:
            blocks = _blocks(
                member, member.in_utf8(), lambda data: data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
            )
        for line, data in blocks:
            if not data.endswith((b"\n", b"\r")) and data.strip():
                try:
                    msgspec.json.decode(data, type=msgspec.Raw)
                except (ValueError, msgspec.DecodeError, RecursionError) as error:
                    raise KgVerifyError(
                        f"{member.name}:{line}: the file is truncated or is not valid JSON ({error})."
                    ) from error
            yield line, data

    def _unwrapped(self, value: Any) -> Iterator[Any]:
        if isinstance(value, list):
            for item in value:
                yield from self._unwrapped(item)
        elif not isinstance(value, dict):
            yield Malformed("not a JSON object")
        elif envelope := next((key for key in self._envelopes if isinstance(value.get(key), dict | list)), None):
            yield from self._unwrapped(value[envelope])
        else:
            yield value

    def items(self, chunk: Block) -> Iterator[tuple[int, Any]]:
        for line, text in enumerate(chunk[1].splitlines(), chunk[0]):
            try:
                found = (
                    list(self._unwrapped(msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8))))
                    if text.strip()
                    else []
                )
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                found = [Malformed(str(error))]
            yield from ((line, item) for item in found)


_PROLOGUE = re.compile(rb"<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>", re.S)
_DECLARED_ENCODING = re.compile(rb"""(?i)\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""")
_TAG = re.compile(rb"\A[^\s>]*")


class XmlElements:
    """Items are the elements with the given tags, each parsed alone and so never with a DTD or an outside entity.

    HTML's named characters are supplied here, since DBLP's DTD declares nothing else.
    """

    def __init__(self, *tags: str) -> None:
        self._ends = [f"</{tag}>".encode() for tag in tags]
        self._start = re.compile(rf"<(?=(?:{'|'.join(tags)})[\s>])".encode())

    def _cut(self, data: bytes) -> int:
        end = 0
        for tag in self._ends:
            if (at := data.rfind(tag, end)) >= 0:
                end = at + len(tag)
        return end

    def split(self, member: Member) -> Iterator[tuple[str, bytes, int, bytes]]:
        root = re.search(rb"<([\w:.-]+)([^>]*)>", _PROLOGUE.sub(b"", member.start.encode()))
        # An XML file may state its own encoding. One that claims UTF-8 may since have been saved in another.
        declared = _DECLARED_ENCODING.match(member.head)
        if declared and not member.encoding:
            encoding, stream = declared[1].decode(), member.stream
        else:
            encoding, stream = "utf-8", member.in_utf8()
        if not root:
            raise KgVerifyError(f"{member.name}: not valid XML.")
        try:
            xml.parser(encoding)
        except LookupError:
            raise KgVerifyError(f"{member.name}:1: the encoding {encoding} is not known.") from None
        namespaces = b" ".join(re.findall(rb"""xmlns:\w+=["'][^"']*["']""", root[2]))
        line, data = 1, b""
        for line, data in _blocks(member, stream, self._cut):
            yield encoding, namespaces, line, data
        if not re.search(rb"</%s\s*>" % re.escape(root[1]), data):
            raise KgVerifyError(f"{member.name}:{line}: the file is truncated: <{root[1].decode()}> is never closed.")

    def pieces(self, chunk: tuple[str, bytes, int, bytes]) -> list[Block]:
        """Each item's text after its first "<", with whatever follows it before the next."""
        _, _, line, data = chunk
        if b"<!--" in data:
            data = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", lambda comment: b"\n" * comment[0].count(b"\n"), data)
        before, *texts = self._start.split(data)
        lines = accumulate((text.count(b"\n") for text in texts), initial=line + before.count(b"\n"))
        return list(zip(lines, map(bytes.rstrip, texts), strict=False))

    def parsed(self, chunk: tuple[str, bytes, int, bytes], pieces: Iterable[Block]) -> Iterator[tuple[int, Any]]:
        parser, namespaces = xml.parser(chunk[0]), chunk[1]
        for line, text in pieces:
            closing = b"</%s>" % _TAG.findall(text, 0, 40)[0]
            if (end := text.rfind(closing)) >= 0:
                text = text[: end + len(closing)]
            element = xml.with_numeric_entities(text)
            try:
                yield line, etree.fromstring(b"<_ %s><%s</_>" % (namespaces, element), parser)[0]
            except etree.XMLSyntaxError as error:
                yield line, Malformed(re.sub(r",? line \d+.*", "", error.msg))

    def items(self, chunk: tuple[str, bytes, int, bytes]) -> Iterator[tuple[int, Any]]:
        return self.parsed(chunk, self.pieces(chunk))


class Lines:
    """Items are the lines below the first, for tables of plain values that are too long to be read whole."""

    def split(self, member: Member) -> Iterator[Block]:
        return _blocks(member, member.in_utf8(), lambda data: data.rfind(b"\n") + 1)

    def items(self, chunk: Block) -> Iterator[tuple[int, Any]]:
        numbered = enumerate(chunk[1].decode(errors="replace").splitlines(), chunk[0])
        return ((line, text) for line, text in numbered if line > 1 and text.strip())


class TurtleSubjects:
    """A Turtle dump with a blank line after each subject. Items are lists of triples."""

    def split(self, member: Member) -> Iterator[tuple[bytes, int, bytes]]:
        prefixes = b"".join(re.findall(rb"(?m)^@prefix.*\n", member.head))
        line, data = 1, b""
        for line, data in _blocks(
            member, member.in_utf8(), lambda data: max(data.rfind(b"\n\n"), data.rfind(b"\n\r\n")) + 1
        ):
            yield prefixes, line, data
        if data.strip() and not data.rstrip().endswith(b" ."):
            raise KgVerifyError(f"{member.name}:{line}: the file is truncated.")

    def items(self, chunk: tuple[bytes, int, bytes]) -> Iterator[tuple[int, Any]]:
        prefixes, line, data = chunk
        for paragraph in data.replace(b"\r\n", b"\n").split(b"\n\n"):
            try:
                if triples := list(parse(prefixes + paragraph, RdfFormat.TURTLE, lenient=True)):
                    yield line, triples
            except SyntaxError as error:
                yield line, Malformed(error.msg)
            line += paragraph.count(b"\n") + 2
