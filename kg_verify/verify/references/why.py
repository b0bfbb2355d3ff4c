"""Answers `why` for an identifier, a title or a whole citation."""

import re

from kg_verify.link import candidates
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Explanation, Reference
from kg_verify.normalise import identifiers, titles
from kg_verify.normalise.tex import detex
from kg_verify.readers.dispatch import read_one
from kg_verify.resolve.provenance import explain
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references import checker, confidence


def as_name(query: str) -> Reference:
    """The query as nothing but an identifier or a title."""
    if len(query.split()) <= 2:
        doi, arxiv = identifiers.split_doi(identifiers.doi(query))
        arxiv = arxiv or ("" if doi else identifiers.arxiv(query, labelled=False))
        pmid = identifiers.pmid(query) if re.fullmatch(r"(?i)pmid:?\s*\d+", query) else ""
        if doi or arxiv or pmid:
            return Reference(type="other", doi=doi, arxiv=arxiv, pmid=pmid)
    return Reference(type="other", title=detex(query))


def why(query: str, reader: Reader) -> Explanation:
    near, named = Neighbourhood(reader), as_name(query.strip())
    iris = candidates.seeds(near, named)
    near.fetch(iris)
    if named.title:
        exact = [hit.iri for hit in near.with_key(keys.of_title(named.title), [])]
        iris = exact or [iri for iri in iris if titles.compare(named.title, near.records[iri].title)]
    if iris or not named.title:
        return Explanation([explain(cluster, reader.snapshots) for cluster in candidates.clusters(near, iris)])
    cited = read_one(query)
    if not cited.authors or not (cited.year or cited.venue):
        return Explanation([])
    [result] = checker.check([cited], reader)
    iris = [result.work.sources[0].record] if result.work else []
    near.fetch(iris)
    weights = confidence.weights(result.verdict)
    log_odds = (
        {} if result.verdict == "unverifiable" else {name: weights.get(name, 0) for name in ("base", *result.features)}
    )
    return Explanation([explain(near.cluster(iri), reader.snapshots) for iri in iris], result, log_odds)
