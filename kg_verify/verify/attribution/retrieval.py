"""Finds the sentences of some texts that bear on a claim, by words and by embeddings."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import tantivy
from tantivy import Occur, Query

from kg_verify.model import Progress
from kg_verify.store import index
from kg_verify.store.embedded import tantivy_index
from kg_verify.verify.attribution import neural
from kg_verify.verify.attribution.texts import SourceText, Span

# How many each way of searching offers for the whole sentence, and for each of its clauses.
_FOR_WHOLE, _FOR_CLAUSE = 8, 3


class Words:
    """BM25 over pieces of prose, each in a numbered group."""

    def __init__(self, pieces: Iterable[tuple[int, str]]) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("number", stored=True)
        builder.add_integer_field("group", indexed=True)
        tantivy_index.add_prose_field(builder)
        self._index = tantivy.Index(builder.build())
        self._index.config_reader("manual")
        writer = self._index.writer(num_threads=1)
        for number, (group, prose) in enumerate(pieces):
            writer.add_document(tantivy.Document(number=number, group=group, prose=index.searchable(prose)))
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()

    def search(self, prose: str, limit: int, groups: Collection[int] | None = None) -> list[int]:
        query, searcher = tantivy_index.prose_query(self._index, prose), self._index.searcher()
        if groups is not None:
            within = Query.term_set_query(self._index.schema, "group", list(groups))
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, within)])
        return [searcher.doc(found)["number"][0] for _, found in searcher.search(query, limit, count=False).hits]


class RetrievedSpan(NamedTuple):
    span: Span
    # The cosine with the whole sentence, and then with each clause.
    nearness: list[float]


class PassageIndex:
    def __init__(self, texts: Iterable[SourceText], progress: Progress | None = None) -> None:
        self.texts = [text for text in texts if text.spans]
        self._spans = [span for text in self.texts for span in text.spans]
        self._numbers = {text: number for number, text in enumerate(self.texts)}
        self._groups = np.array([self._numbers[span.text] for span in self._spans], int)
        self._words = Words((self._numbers[span.text], span.words) for span in self._spans)
        encoded = []
        for done, text in enumerate(self.texts):
            if progress:
                progress(done, len(self.texts), f"Encoding {text.name}")
            encoded.append(text.vectors)
        self._vectors = np.concatenate(encoded) if encoded else np.zeros((0, 0), np.float32)

    def find(self, queries: Sequence[str], within: Collection[SourceText] | None = None) -> list[RetrievedSpan]:
        """`queries` are a sentence and then its clauses."""
        groups = None if within is None else {self._numbers[text] for text in within if text in self._numbers}
        places = np.arange(len(self._spans)) if groups is None else np.flatnonzero(np.isin(self._groups, list(groups)))
        if not len(places):
            return []
        nearness, found = self._vectors @ neural.embed(queries).T, []
        for column, query in enumerate(queries):
            limit = min(len(places), _FOR_CLAUSE if column else _FOR_WHOLE)
            found += places[np.argpartition(-nearness[places, column], limit - 1)[:limit]].tolist()
            found += self._words.search(query, limit, groups)
        return [RetrievedSpan(self._spans[place], nearness[place].tolist()) for place in sorted(set(found))]
