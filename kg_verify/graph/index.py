"""The search index: derived from the store, it turns keys and noisy words into record IRIs."""

import struct
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import tantivy
from tantivy import Occur, Query

from kg_verify.graph import keys, rdf
from kg_verify.model import Record
from kg_verify.normalise import titles
from kg_verify.normalise.text import STOP_WORDS, fold, terms

_RECORD = rdf.iri("record")
_STAMP = struct.Struct("<qi")
_RAREST = 6
# Reading a posting list costs in proportion to its length, so a search stops adding words at this many postings.
_POSTINGS = 12_000
# A stop word, so that no search has it, marks every record with an abstract.
_ANY = "the"
_HEAP = 400_000_000


class Hit(NamedTuple):
    """A record, with enough of it to rank by before it is fetched."""

    iri: str
    title: str
    families: list[str]


class Stamp(NamedTuple):
    """Tells whether a record differs from the stored one, and which is newer."""

    digest: int
    date: int


def filing(record: Record) -> tuple[list[int], str]:
    """The keys and the words that a record is found by."""
    families = keys.families(record.people)
    found = keys.of_identity(record)
    if len(families) > 1:
        found.append(keys.of_team(families))
    if families and record.volume and record.pages:
        found.append(keys.of_place(families[0], record.volume, record.pages))
    words = " | ".join(" ".join(terms(titles.words(title))) for title in (record.title, *record.other_titles))
    return [rdf.digest(key) for key in found], f"{words} | {' '.join(families)}"


def searchable(prose: str) -> str:
    return " ".join(term for term in terms(fold(prose)) if term not in STOP_WORDS)


def add_prose_field(builder: tantivy.SchemaBuilder) -> None:
    builder.add_text_field("prose", tokenizer_name="en_stem", index_option="freq")


def prose_query(index: tantivy.Index, prose: str) -> Query:
    """Any of the words. Folding leaves none of the query language's signs."""
    return index.parse_query_lenient(searchable(prose), ["prose"])[0]


def hit(iri: str, words: str) -> Hit:
    title, _, families = words.rpartition("|")
    return Hit(iri, title.replace("|", ""), families.split())


def _label(subject: str, stamp: Stamp) -> bytes:
    return _STAMP.pack(*stamp) + subject.removeprefix(_RECORD).encode()


def _subject(label: bytes) -> str:
    return _RECORD + label[_STAMP.size :].decode()


def document(subject: str, number: int, record: Record, stamp: Stamp) -> str:
    """A record's entry in the index, as JSON. `number` is the digest of its IRI, and its first key."""
    found, words = filing(record)
    fields = {"label": _label(subject, stamp), "key": [number, *found], "words": words}
    if record.abstract:
        fields["prose"] = f"{_ANY} {searchable(f'{record.title} {record.abstract}')}"
    return msgspec.json.encode(fields).decode()


def renamed(entry: str, subject: str, number: int, stamp: Stamp) -> str:
    fields = msgspec.json.decode(entry)
    return msgspec.json.encode(fields | {"label": _label(subject, stamp), "key": [number, *fields["key"][1:]]}).decode()


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("label", stored=True)
    builder.add_integer_field("key", indexed=True)
    builder.add_text_field("words", stored=True, tokenizer_name="whitespace", index_option="freq")
    add_prose_field(builder)
    return builder.build()


class Index:
    """An index on disk, or in memory if there is no folder. It shows what was committed when it was opened."""

    PER_KEY = 24

    def __init__(self, folder: Path | None) -> None:
        self._schema = _schema()
        self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()
        self._writer: tantivy.IndexWriter | None = None
        self._frequencies: dict[str, int] = {}

    def __len__(self) -> int:
        return self._searcher.num_docs

    def _term(self, field: str, value: str | int) -> Query:
        return Query.term_query(self._schema, field, value, "freq" if field == "words" else "basic")

    def _documents(self, query: Query, limit: int) -> list[tantivy.Document]:
        return [self._searcher.doc(address) for _, address in self._searcher.search(query, limit, count=False).hits]

    def _hits(self, query: Query, limit: int) -> list[Hit]:
        return [hit(_subject(found["label"][0]), found["words"][0]) for found in self._documents(query, limit)]

    def with_key(self, key: str, words: Sequence[str] = ()) -> list[Hit]:
        """Records with the key. Where it is as common as the title "Introduction", those with most of the words."""
        query = self._term("key", rdf.digest(key))
        hits = self._hits(query, self.PER_KEY)
        if len(hits) == self.PER_KEY and words:
            preferred = [(Occur.Should, self._term("words", word)) for word in words]
            return self._hits(Query.boolean_query([(Occur.Must, query), *preferred]), self.PER_KEY)
        return hits

    def with_words(self, words: Sequence[str], limit: int) -> list[Hit]:
        clauses = [(Occur.Must, self._term("words", word)) for word in words]
        return self._hits(Query.boolean_query(clauses), limit) if clauses else []

    def frequency(self, word: str) -> int:
        """How many records have the word in their title or among their authors."""
        if word not in self._frequencies:
            if len(self._frequencies) > 200_000:
                self._frequencies.clear()
            self._frequencies[word] = self._searcher.doc_freq("words", word)
        return self._frequencies[word]

    def search(self, words: Iterable[str], limit: int) -> list[Hit]:
        """The records that best match the rarest of the words."""
        counted = sorted((count, w) for w in set(words) - STOP_WORDS if len(w) > 1 and (count := self.frequency(w)))
        clauses: list[tuple[Occur, Query]] = []
        postings = 0
        for count, word in counted[:_RAREST]:
            postings += count
            if postings > _POSTINGS and len(clauses) >= 3:
                break
            clauses.append((Occur.Should, self._term("words", word)))
        return self._hits(Query.boolean_query(clauses), limit) if clauses else []

    @property
    def has_abstracts(self) -> bool:
        return bool(self._searcher.doc_freq("prose", _ANY))

    def with_abstract_like(self, prose: str, limit: int) -> list[str]:
        return [hit.iri for hit in self._hits(prose_query(self._index, prose), limit)]

    def held(self, number: int) -> tuple[str, Stamp] | None:
        """The IRI that has this digest, and its record's stamp."""
        labels = [found["label"][0] for found in self._documents(self._term("key", number), 1)]
        return (_subject(labels[0]), Stamp(*_STAMP.unpack_from(labels[0]))) if labels else None

    def write(self, removed: Iterable[int], documents: Iterable[str]) -> None:
        self._writer = writer = self._writer or self._index.writer(_HEAP, 1)
        for number in removed:
            writer.delete_documents_by_term("key", number)
        for entry in documents:
            writer.add_json(entry)

    def commit(self) -> None:
        if self._writer:
            self._writer.commit()
            self._writer.wait_merging_threads()
            self._writer = None
            self._index.reload()
            self._searcher = self._index.searcher()
