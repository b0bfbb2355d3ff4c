"""Checks a stream of references, a batch of look-ups at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice

from kg_verify.graph.reader import Reader
from kg_verify.link import candidates
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Reference, Result
from kg_verify.references.codes import finding
from kg_verify.references.judge import judge

_BATCH = 200
_LONGEST_FIELD = 5000


def check(references: Iterable[Reference], reader: Reader) -> Iterator[Result]:
    """One result for each reference, in order."""
    remaining = iter(references)
    file, first_keys = "", dict[str, str]()
    while batch := list(islice(remaining, _BATCH)):
        for cited in batch:
            if max(len(cited.title or ""), len(cited.venue or "")) > _LONGEST_FIELD:
                cited.problem = f"its title or venue is longer than {_LONGEST_FIELD:,} characters"
        near = Neighbourhood(reader)
        seeds = [[] if cited.problem else candidates.seeds(near, cited) for cited in batch]
        near.fetch(iri for found in seeds for iri in found)
        for cited, found in zip(batch, seeds, strict=True):
            result = judge(cited, candidates.clusters(near, found), reader)
            if cited.file != file:
                file, first_keys = cited.file, {}
            if result.work:
                record = result.work.sources[0].record
                if record in first_keys:
                    result.findings.append(
                        finding("entry", "duplicate", f"The same work is cited as {first_keys[record]}.")
                    )
                first_keys.setdefault(record, cited.key)
            yield result
