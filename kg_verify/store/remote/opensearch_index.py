"""The search index in OpenSearch."""

import base64
import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import msgspec

from kg_verify.model import KgVerifyError
from kg_verify.store import index
from kg_verify.store.index import Hit, Stamp, StoreIndex
from kg_verify.store.remote.gathering import Gathering
from kg_verify.store.remote.servers import IndexConfig

_BULK = 5000
_FIELDS = {
    "label": {"type": "binary"},
    "key": {"type": "keyword", "doc_values": False},
    "words": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
    "prose": {"type": "text", "analyzer": "stemmed", "index_options": "freqs"},
}
_ANALYSIS = {"analyzer": {"stemmed": {"tokenizer": "whitespace", "filter": ["snowball"]}}}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class SearchCluster:
    """A connection that goes on to the next host when one is down."""

    def __init__(self, config: IndexConfig) -> None:
        try:
            import opensearchpy
        except ImportError:
            raise KgVerifyError("A shared graph needs the shared extra: pip install '.[shared]'") from None
        logging.getLogger("opensearch").setLevel(logging.ERROR)
        self.config, self.errors = config, opensearchpy.exceptions
        login = (config.user, os.environ.get("KG_VERIFY_INDEX_PASSWORD", "")) if config.user else None
        self._client = opensearchpy.OpenSearch(
            list(config.hosts), http_auth=login, timeout=120, max_retries=len(config.hosts)
        )

    @contextmanager
    def calling(self) -> Iterator[Any]:
        try:
            yield self._client
        except self.errors.OpenSearchException as error:
            raise self.failure(error) from error

    def failure(self, reason: object) -> KgVerifyError:
        return KgVerifyError(f"The search index at {', '.join(self.config.hosts)} failed: {str(reason)[:300]}")

    def create(self, name: str, mappings: dict[str, Any], **settings: Any) -> None:
        with self.calling() as client:
            if not client.indices.exists(index=name):
                body = {"settings": {"auto_expand_replicas": "0-1", **settings}, "mappings": mappings}
                client.indices.create(index=name, body=body)


class RemoteIndex(StoreIndex):
    def __init__(self, cluster: SearchCluster, gathering: Gathering | None = None) -> None:
        self._cluster, self._name, self._gathering = cluster, cluster.config.name, gathering or Gathering()

    def create(self) -> None:
        mappings = {"properties": _FIELDS, "dynamic": "strict"}
        self._cluster.create(
            self._name,
            mappings,
            number_of_shards=self._cluster.config.shards,
            analysis=_ANALYSIS,
            refresh_interval="60s",
        )

    def _searches(self, bodies: list[str]) -> list[Any]:
        """An answer from only some of the shards would read as a miss."""
        with self._cluster.calling() as client:
            answers: list[Any] = client.msearch(
                body="".join(f"{{}}\n{body}\n" for body in bodies),
                index=self._name,
                search_type="dfs_query_then_fetch",
                filter_path="responses.error,responses.timed_out,responses._shards,responses.hits.total,responses.hits.hits._source",
            )["responses"]
        for answer in answers:
            if "error" in answer or answer["timed_out"] or answer["_shards"]["successful"] < answer["_shards"]["total"]:
                raise self._cluster.failure(answer.get("error") or answer["_shards"])
        return answers

    def _counts(self, queries: Iterable[dict[str, Any]]) -> list[int]:
        bodies = [_json({"query": query, "size": 0, "track_total_hits": True}) for query in queries]
        return [answer["hits"]["total"]["value"] for answer in self._gathering.ask(self._searches, bodies)]

    def _hits(self, query: dict[str, Any], limit: int) -> list[Hit]:
        body = _json({"query": query, "size": limit, "track_total_hits": False, "_source": ["label", "words"]})
        [answer] = self._gathering.ask(self._searches, [body])
        found = (one["_source"] for one in answer.get("hits", {}).get("hits", ()))
        return [index.hit(index.subject_in(base64.b64decode(one["label"])), one["words"]) for one in found]

    def __len__(self) -> int:
        return self._counts([{"match_all": {}}])[0]

    def _find(self, must: Sequence[int | str], should: Sequence[str], limit: int) -> list[Hit]:
        def terms(values: Sequence[int | str]) -> list[dict[str, Any]]:
            return [{"term": {"key" if isinstance(value, int) else "words": str(value)}} for value in values]

        return self._hits({"bool": {"must": terms(must), "should": terms(should)}}, limit)

    def frequencies(self, words: Collection[str]) -> Mapping[str, int]:
        return dict(zip(words, self._counts({"term": {"words": word}} for word in words), strict=True))

    @property
    def has_abstracts(self) -> bool:
        return bool(self._hits({"term": {"prose": index.HAS_ABSTRACT}}, 1))

    def with_abstract_like(self, prose: str, limit: int) -> list[str]:
        return [hit.iri for hit in self._hits({"match": {"prose": index.searchable(prose)}}, limit)]

    def held(self, numbers: Iterable[int]) -> dict[int, tuple[str, Stamp]]:
        if not (ids := list(map(str, numbers))):
            return {}
        with self._cluster.calling() as client:
            found = client.mget(body={"ids": ids}, index=self._name, _source_includes="label")["docs"]
        if failed := [one["error"] for one in found if "error" in one]:
            raise self._cluster.failure(failed[0])
        labels = {int(one["_id"]): base64.b64decode(one["_source"]["label"]) for one in found if one["found"]}
        return {number: (index.subject_in(label), index.stamp_in(label)) for number, label in labels.items()}

    def write(self, removed: Iterable[int], documents: Iterable[str]) -> None:
        """A record's id is its first key, so writing one twice does no harm."""
        added = (f'{{"index":{{"_id":"{msgspec.json.decode(one)["key"][0]}"}}}}\n{one}\n' for one in documents)
        actions = chain((f'{{"delete":{{"_id":"{number}"}}}}\n' for number in removed), added)
        while batch := "".join(islice(actions, _BULK)):
            with self._cluster.calling() as client:
                answer = client.bulk(body=batch, index=self._name, filter_path="errors,items.*.error")
            if answer["errors"]:
                raise self._cluster.failure(answer["items"][0])

    def commit(self) -> None:
        with self._cluster.calling() as client:
            if (shards := client.indices.refresh(index=self._name)["_shards"])["failed"]:
                raise self._cluster.failure(shards)
