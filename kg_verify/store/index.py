"""The search index: derived from the store, it turns keys and noisy words into record IRIs."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from kg_verify.model import Record
from kg_verify.normalise import titles
from kg_verify.normalise.text import STOP_WORDS, fold, terms
from kg_verify.store import keys, rdf

_RECORD = rdf.iri("record")
_STAMP = struct.Struct("<qi")
_RAREST = 6
# Reading a posting list costs in proportion to its length, so a search stops adding words at this many postings.
_POSTINGS = 12_000
# A stop word, so that no search has it, marks every record with an abstract.
HAS_ABSTRACT = "the"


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


def hit(iri: str, words: str) -> Hit:
    title, _, families = words.rpartition("|")
    return Hit(iri, title.replace("|", ""), families.split())


def _label(subject: str, stamp: Stamp) -> bytes:
    return _STAMP.pack(*stamp) + subject.removeprefix(_RECORD).encode()


def subject_in(label: bytes) -> str:
    return _RECORD + label[_STAMP.size :].decode()


def stamp_in(label: bytes) -> Stamp:
    return Stamp(*_STAMP.unpack_from(label))


def document(subject: str, number: int, record: Record, stamp: Stamp) -> str:
    """A record's entry in the index, as JSON. `number` is the digest of its IRI, and its first key."""
    found, words = filing(record)
    fields = {"label": _label(subject, stamp), "key": [number, *found], "words": words}
    if record.abstract:
        fields["prose"] = f"{HAS_ABSTRACT} {searchable(f'{record.title} {record.abstract}')}"
    return msgspec.json.encode(fields).decode()


def renamed(entry: str, subject: str, number: int, stamp: Stamp) -> str:
    fields = msgspec.json.decode(entry)
    return msgspec.json.encode(fields | {"label": _label(subject, stamp), "key": [number, *fields["key"][1:]]}).decode()


class Index(ABC):
    """The searches for records. Tantivy, OpenSearch and the live records' SQLite file each do them."""

    PER_KEY = 24

    @abstractmethod
    def _find(self, must: Sequence[int | str], should: Sequence[str], limit: int) -> list[Hit]:
        """The best hits first. `must` is one key's digest, some words, or nothing. `should` ranks the hits."""

    @abstractmethod
    def frequencies(self, words: Collection[str]) -> Mapping[str, int]:
        """How many records have each word in their title or among their authors."""

    def with_key(self, key: str, words: Sequence[str] = ()) -> list[Hit]:
        """Records with the key. Where it is as common as the title "Introduction", those with most of the words."""
        hits = self._find(must := [rdf.digest(key)], (), self.PER_KEY)
        return self._find(must, words, self.PER_KEY) if len(hits) == self.PER_KEY and words else hits

    def with_words(self, words: Sequence[str], limit: int, preferring: Sequence[str] = ()) -> list[Hit]:
        return self._find(words, preferring, limit) if words else []

    def search(self, words: Iterable[str], limit: int) -> list[Hit]:
        """The records that best match the rarest of the words."""
        counts = self.frequencies(telling := [word for word in set(words) - STOP_WORDS if len(word) > 1])
        rarest: list[str] = []
        postings = 0
        for count, word in sorted((counts[word], word) for word in telling if counts[word])[:_RAREST]:
            postings += count
            if postings > _POSTINGS and len(rarest) >= 3:
                break
            rarest.append(word)
        return self._find((), rarest, limit) if rarest else []


class StoreIndex(Index):
    """The index of a store's records, which is written along with the store and also searches abstracts."""

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def has_abstracts(self) -> bool: ...

    @abstractmethod
    def with_abstract_like(self, prose: str, limit: int) -> list[str]: ...

    @abstractmethod
    def held(self, numbers: Iterable[int]) -> dict[int, tuple[str, Stamp]]:
        """The IRIs that have these digests, and their records' stamps."""

    @abstractmethod
    def write(self, removed: Iterable[int], documents: Iterable[str]) -> None: ...

    @abstractmethod
    def commit(self) -> None: ...
