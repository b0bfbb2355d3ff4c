"""The search index in Tantivy."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from kg_verify.store import index
from kg_verify.store.index import Hit, Stamp, StoreIndex

_HEAP = 400_000_000


def add_prose_field(builder: tantivy.SchemaBuilder) -> None:
    builder.add_text_field("prose", tokenizer_name="en_stem", index_option="freq")


def prose_query(within: tantivy.Index, prose: str) -> Query:
    """Any of the words. Folding leaves none of the query language's signs."""
    return within.parse_query_lenient(index.searchable(prose), ["prose"])[0]


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("label", stored=True)
    builder.add_integer_field("key", indexed=True)
    builder.add_text_field("words", stored=True, tokenizer_name="whitespace", index_option="freq")
    add_prose_field(builder)
    return builder.build()


@contextmanager
def _lockable(folder: Path | None) -> Iterator[str | None]:
    """Tantivy writes a lock file while it opens an index, so a read-only one is opened through links to its files."""
    if not folder or all(os.access(path, os.W_OK) for path in (folder, *folder.glob("*.lock"))):
        yield str(folder) if folder else None
        return
    with tempfile.TemporaryDirectory() as links:
        for file in folder.resolve().iterdir():
            if file.suffix != ".lock":
                Path(links, file.name).symlink_to(file)
        yield links


class EmbeddedIndex(StoreIndex):
    """On disk, or in memory if there is no folder. It shows what was committed when it was opened."""

    def __init__(self, folder: Path | None) -> None:
        self._schema = _schema()
        with _lockable(folder) as place:
            self._index = tantivy.Index(self._schema, place)
            self._index.config_reader("manual")
            self._searcher = self._index.searcher()
        self._writer: tantivy.IndexWriter | None = None
        self._frequencies: dict[str, int] = {}

    def __len__(self) -> int:
        return self._searcher.num_docs

    def _term(self, value: int | str) -> Query:
        if isinstance(value, int):
            return Query.term_query(self._schema, "key", value, "basic")
        return Query.term_query(self._schema, "words", value, "freq")

    def _documents(self, query: Query, limit: int) -> list[tantivy.Document]:
        return [self._searcher.doc(address) for _, address in self._searcher.search(query, limit, count=False).hits]

    def _find(self, must: Sequence[int | str], should: Sequence[str], limit: int) -> list[Hit]:
        clauses = [(Occur.Must, self._term(one)) for one in must] + [(Occur.Should, self._term(one)) for one in should]
        found = self._documents(clauses[0][1] if len(clauses) == 1 else Query.boolean_query(clauses), limit)
        return [index.hit(index.subject_in(one["label"][0]), one["words"][0]) for one in found]

    def frequencies(self, words: Collection[str]) -> Mapping[str, int]:
        known = self._frequencies
        if len(known) > 200_000:
            known.clear()
        known.update((word, self._searcher.doc_freq("words", word)) for word in words if word not in known)
        return known

    @property
    def has_abstracts(self) -> bool:
        return bool(self._searcher.doc_freq("prose", index.HAS_ABSTRACT))

    def with_abstract_like(self, prose: str, limit: int) -> list[str]:
        return [index.subject_in(one["label"][0]) for one in self._documents(prose_query(self._index, prose), limit)]

    def held(self, numbers: Iterable[int]) -> dict[int, tuple[str, Stamp]]:
        labels = ((number, one["label"][0]) for number in numbers for one in self._documents(self._term(number), 1))
        return {number: (index.subject_in(label), index.stamp_in(label)) for number, label in labels}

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
