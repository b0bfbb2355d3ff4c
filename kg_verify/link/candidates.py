"""The records that a citation may refer to: by identifier, by title key, and only then by search."""

from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.model import Reference
from kg_verify.normalise import titles
from kg_verify.normalise.text import terms
from kg_verify.store import keys
from kg_verify.store.index import Hit
from kg_verify.store.reader import Reader

# How many hits a search asks for, and how many of the best are fetched.
_SEARCHED = 6
_KEPT = 3
# How many words go into a search, and into a look-up among one team's works.
_MOST_WORDS = 80
_MOST_TEAM_WORDS = 12
# The overlap of titles that makes a hit worth fetching: by itself, and with an author in common.
_ENOUGH_ALONE = 0.7
_ENOUGH_WITH_AUTHOR = 0.3
# The overlap that a title is credited with when it stands whole in the citation.
_CONTAINED = 0.8
# So many authors in common count as much as the same title.
_MOST_SHARED = 4


def _contained(hit: Hit, title: str, text: str, shared: int) -> bool:
    """Whether the hit's title is in the citation's text, or one of the two titles is in the other."""
    squashed = hit.title.replace(" ", "")
    # A short title may be there by chance, though less so beside one of its authors.
    distinctive = len(squashed) > (8 if shared else 15)
    return (distinctive and squashed in text) or titles.contains(title, hit.title)


def _promise(hit: Hit, title: str, text: str, families: set[str]) -> float:
    """How much a search hit looks like the cited work, judged before it is fetched; 0 if not worth fetching."""
    overlap = titles.overlap(title, hit.title)
    shared = len(families.intersection(hit.families))
    if overlap < _CONTAINED and _contained(hit, title, text, shared):
        overlap = _CONTAINED
    similar_title = overlap >= (_ENOUGH_WITH_AUTHOR if shared else _ENOUGH_ALONE)
    same_team = shared >= (3 if len(hit.families) > 2 else 2)
    lacks_subtitle = shared and title and hit.title.startswith(title)
    if similar_title or same_team or lacks_subtitle:
        return overlap + min(shared, _MOST_SHARED) / _MOST_SHARED
    return 0


def _most_promising(hits: list[Hit], title: str, text: str, families: set[str]) -> list[str]:
    promises = {}
    for hit in hits:
        if promise := _promise(hit, title, text, families):
            promises[hit.iri] = promise
    return sorted(promises, key=lambda iri: (-promises[iri], iri))[:_KEPT]


def _searched(reader: Reader, cited: Reference, title: str, families: list[str]) -> list[str]:
    title_words = terms(title)
    hits = reader.search([*title_words[:_MOST_WORDS], *families], _SEARCHED)
    if len(families) > 1:
        hits += reader.with_key(keys.of_team(families), title_words[:_MOST_TEAM_WORDS])
    # Free text is searched whole, so that a slip in reading it cannot hide the work.
    words = terms(titles.words(cited.raw))[:_MOST_WORDS] if cited.type is None else []
    text = "".join(words)
    names = {*families, *words}
    found = _most_promising(hits, title, text, names)
    if words and not found:
        found = _most_promising(reader.search(words, _SEARCHED), title, text, names)
    return found


def seeds(near: Neighbourhood, cited: Reference) -> list[str]:
    """IRIs of the records worth a closer look."""
    families = keys.families(cited.authors)
    found: list[Hit] = []
    for key in keys.of_identifiers(cited.doi, cited.arxiv, cited.pmid):
        found += near.with_key(key, families)
    title = titles.words(cited.title or "")
    if title:
        same_title = near.with_key(keys.of_title(cited.title or ""), families)
        same_people = [hit for hit in same_title if not families or not set(families).isdisjoint(hit.families)]
        if same_people:
            return [hit.iri for hit in found + same_people]
        found += same_title
    if families and cited.volume and cited.pages:
        found += near.with_key(keys.of_place(families[0], cited.volume, cited.pages), families)
    return [hit.iri for hit in found] + _searched(near.reader, cited, title, families)


def by_first_authors(reader: Reader, cited: Reference) -> list[str]:
    """A slower search, among the first two authors' works. It finds a title whose rarest words are misspelt."""
    families, title = keys.families(cited.authors), titles.words(cited.title or "")
    hits = reader.with_words(families[:2], _SEARCHED, preferring=terms(title)[:_MOST_TEAM_WORDS])
    return _most_promising(hits, title, "", set(families))


def clusters(near: Neighbourhood, iris: list[str]) -> list[Cluster]:
    """The distinct works among fetched records, each seen from its first trusted record."""
    found: list[Cluster] = []
    taken: set[str] = set()
    for iri in sorted(iris, key=lambda iri: (not near.trusted(near.records[iri]), iri)):
        if iri not in taken:
            found.append(near.cluster(iri))
            taken.update(found[-1].records)
    return found
