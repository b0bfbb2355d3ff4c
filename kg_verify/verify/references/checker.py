"""Checks a stream of references, a batch of look-ups at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice

from kg_verify.link import candidates
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Reference, Result
from kg_verify.readers import entry_works
from kg_verify.store.reader import Reader
from kg_verify.verify.references import leftover
from kg_verify.verify.references.duplicates import DuplicateFinder
from kg_verify.verify.references.judge import judge

_BATCH = 200
_LONGEST_FIELD = 5000


def _judged(batch: list[Reference], reader: Reader) -> list[Result]:
    near = Neighbourhood(reader)
    by_entry = list(map(entry_works.works_in, batch))
    works = list(chain.from_iterable(by_entry))
    seeds = reader.each(lambda cited: [] if cited.problem else candidates.seeds(near, cited), works)
    near.fetch(iri for found in seeds for iri in found)
    results = iter(
        reader.each(lambda at: judge(works[at], candidates.clusters(near, seeds[at]), reader), range(len(works)))
    )
    return [leftover.noted(entry, list(islice(results, len(own)))) for entry, own in zip(batch, by_entry, strict=True)]


def check(references: Iterable[Reference], reader: Reader) -> Iterator[Result]:
    """One result for each reference, in order."""
    remaining = iter(references)
    file, duplicates = "", DuplicateFinder(reader)
    while batch := list(islice(remaining, _BATCH)):
        for cited in batch:
            if max(len(cited.title or ""), len(cited.venue or "")) > _LONGEST_FIELD:
                cited.problem = f"its title or venue is longer than {_LONGEST_FIELD:,} characters"
        for cited, result in zip(batch, reader.steadily(partial(_judged, batch, reader)), strict=True):
            if cited.file != file:
                file, duplicates = cited.file, DuplicateFinder(reader)
            result.findings += duplicates.findings(result)
            yield result
