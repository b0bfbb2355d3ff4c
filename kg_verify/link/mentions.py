"""Finds works by an identifier, a title or a part of one, and by their authors."""

import re
from datetime import date

from pyoxigraph import Literal

from kg_verify.link import candidates
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.normalise import identifiers, names, titles
from kg_verify.normalise.text import STOP_WORDS, terms
from kg_verify.store import keys, queries
from kg_verify.store.reader import Reader

IDENTIFIER = re.compile(
    rf"""
      (?: https?://(?:dx\.)?doi\.org/ | doi:\s? )?  # "https://doi.org/", "doi:"
      {identifiers.DOI_PREFIX} / (?: [^\s,;()\[\]*"”] | \(\w+\) )+ (?<![.:])  # "10.1000/xyz", without a full stop
    | (?: https?:// )? arxiv (?: : | [ ] | \.org/(?:abs|pdf)/ ) \s?  # "arXiv:", "arxiv.org/abs/"
      \d{{4}}\.\d{{4,5}} (?:v\d+)?                  # "1706.03762v5"
    """,
    re.I | re.VERBOSE,
)
# A common family name has more works than can be fetched for one sentence.
MOST_WORKS = 3000
# For a part of a title: how many records are looked at, and how many works are given.
_SEARCHED = 500
_MOST_IN_PART = 25


def _works(near: Neighbourhood, iris: list[str]) -> list[Cluster]:
    near.fetch(iris)
    return candidates.clusters(near, [iri for iri in iris if near.trusted(near.records[iri])])


def identified(near: Neighbourhood, identifier: str) -> list[Cluster]:
    doi, arxiv = identifiers.split_doi(identifiers.doi(identifier))
    wanted = keys.of_identifiers(doi, arxiv or identifiers.arxiv(identifier), None)
    near.fetch(iris := [hit.iri for key in wanted for hit in near.with_key(key, [])])
    return candidates.clusters(near, iris)


def is_title(reader: Reader, text: str) -> bool:
    return bool(titles.words(text) and reader.with_key(keys.of_title(text), []))


def is_listed_as(person: str, listed: str) -> bool:
    """Whether a name in a sentence is this one of an author list."""
    return names.match(person, listed) is names.Match.SAME


def _called(near: Neighbourhood, name: str) -> list[Cluster]:
    """The works whose title is the name, or the name and a colon."""
    words = terms(titles.words(name))
    start = " ".join(words) + " "
    hits = [hit.iri for hit in near.reader.with_words(words, MOST_WORKS) if f"{hit.title} ".startswith(start)]
    hits = hits[:_SEARCHED]
    records = near.reader.records(hits)
    return _works(
        near, [iri for iri in hits if titles.key(re.split(r":| [-–—] ", records[iri].title)[0]) == titles.key(name)]
    )


def by_people(near: Neighbourhood, people: list[str], most: int = MOST_WORKS) -> tuple[list[str], bool]:
    """The records that have all the people as authors, and whether those are all."""
    families = keys.families(people)
    hits = near.reader.with_words(families, most)
    iris = [hit.iri for hit in hits if set(families) <= set(hit.families)]
    listed = near.reader.authors(iris)

    def has(iri: str, person: str) -> bool:
        # Among many works an initial or a part of a given name fits somebody by chance, so each word must be there.
        words = {word for word in names.parse(person).words if len(word) > 1}
        return any(
            words.issubset(names.parse(name).words) and is_listed_as(person, name) for name in listed.get(iri, ())
        )

    return [iri for iri in iris if all(has(iri, person) for person in people)], len(hits) < most


def by_both(near: Neighbourhood, name: str, other: str) -> tuple[list[str], bool]:
    """Some joint records of two people, and whether the search was whole. Their exact names are tried first."""
    rows = queries.select(near.reader.store, "joint-records", one=[Literal(name)], other=[Literal(other)])
    iris = [iri for [iri] in rows]
    return (iris, True) if iris else by_people(near, [name, other], _SEARCHED)


def _with_part(near: Neighbourhood, text: str) -> list[Cluster]:
    """The works whose titles have the words in a row. Of too many, the shorter titles are taken."""
    words = terms(titles.words(text))
    part = f" {' '.join(words)} "
    telling = [word for word in words if word not in STOP_WORDS]
    hits = [hit for hit in near.reader.with_words(telling, _SEARCHED) if part in f" {hit.title} "]
    hits.sort(key=lambda hit: (len(hit.title), hit.iri))
    near.fetch(iris := [hit.iri for hit in hits[: 4 * _MOST_IN_PART]])
    return candidates.clusters(near, iris)


def _first_year(work: Cluster) -> int:
    return min((record.year for record in work.records.values() if record.year), default=date.max.year)


def in_part(near: Neighbourhood, text: str) -> list[Cluster]:
    """By a short title, such as "BERT", or else by a part of one. The earliest come first, as later ones echo them."""
    if not titles.words(text):
        return []
    found = _called(near, text) or _with_part(near, text)
    return sorted(found, key=lambda work: (_first_year(work), -len(work.records)))[:_MOST_IN_PART]
