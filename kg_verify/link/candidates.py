"""The records that a citation may refer to: by identifier, by title key, and only then by search."""

from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.model import Reference
from kg_verify.normalise import titles
from kg_verify.normalise.text import terms
from kg_verify.store import keys
from kg_verify.store.index import Hit

_SEARCHED = 6
_KEPT = 3
_MOST_WORDS = 80


def _promise(hit: Hit, title: str, text: str, families: set[str]) -> float:
    """How much a search hit looks like the cited work, judged before it is fetched; 0 if not worth fetching."""
    overlap = titles.overlap(title, hit.title)
    shared = len(families.intersection(hit.families))
    squashed = hit.title.replace(" ", "")
    if overlap < 0.8 and (
        (len(squashed) > (8 if shared else 15) and squashed in text) or titles.contains(title, hit.title)
    ):
        overlap = 0.8
    enough = overlap >= 0.7 or (shared and overlap >= 0.3) or shared >= min(3, max(2, len(hit.families)))
    # A short title may be a longer one without its subtitle.
    return overlap + min(shared, 4) / 4 if enough or (shared and title and hit.title.startswith(title)) else 0


def seeds(near: Neighbourhood, cited: Reference) -> list[str]:
    """IRIs of the records worth a closer look."""
    families = keys.families(cited.authors)
    found = [
        hit for key in keys.of_identifiers(cited.doi, cited.arxiv, cited.pmid) for hit in near.with_key(key, families)
    ]
    title = titles.words(cited.title or "")
    if title:
        same_title = near.with_key(keys.of_title(cited.title or ""), families)
        same_people = [hit for hit in same_title if not families or not set(families).isdisjoint(hit.families)]
        found += same_people or same_title
        if same_people:
            return [hit.iri for hit in found]
    if families and cited.volume and cited.pages:
        found += near.with_key(keys.of_place(families[0], cited.volume, cited.pages), families)
    # Free text is searched whole, so that a slip in reading it cannot hide the work.
    words = terms(titles.words(cited.raw))[:_MOST_WORDS] if cited.type is None else []
    reader = near.reader
    hits = reader.search([*terms(title)[:_MOST_WORDS], *families], _SEARCHED)
    if len(families) > 1:
        hits += reader.with_key(keys.of_team(families), terms(title)[:12])
    names, text = {*families, *words}, "".join(words)
    ranked = {hit.iri: promise for hit in hits if (promise := _promise(hit, title, text, names))}
    if words and not ranked:
        ranked = {hit.iri: p for hit in reader.search(words, _SEARCHED) if (p := _promise(hit, title, text, names))}
    return [hit.iri for hit in found] + sorted(ranked, key=lambda iri: (-ranked[iri], iri))[:_KEPT]


def clusters(near: Neighbourhood, iris: list[str]) -> list[Cluster]:
    """The distinct works among fetched records, each seen from its first trusted record."""
    found: list[Cluster] = []
    for iri in sorted(iris, key=lambda iri: (not near.trusted(near.records[iri]), iri)):
        if not any(iri in cluster.records for cluster in found):
            found.append(near.cluster(iri))
    return found
