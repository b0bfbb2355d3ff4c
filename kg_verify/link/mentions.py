"""Finds the works that a sentence names: by identifier, by title, by short name, or by first author and year."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from kg_verify.language.splitting import QUOTED
from kg_verify.link import candidates
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.normalise import identifiers, names, titles
from kg_verify.normalise.text import STOP_WORDS, fold, terms
from kg_verify.store import keys

_IDENTIFIER = re.compile(
    rf"""
      (?: https?://(?:dx\.)?doi\.org/ | doi:\s? )?  # "https://doi.org/", "doi:"
      {identifiers.DOI_PREFIX} / [^\s,;]* [^\s,;.]  # "10.1000/xyz", without the sentence's full stop
    | arxiv (?: : | [ ] | \.org/abs/ ) \s?          # "arXiv:", "arxiv.org/abs/"
      \d{{4}}\.\d{{4,5}} (?:v\d+)?                  # "1706.03762v5"
    """,
    re.I | re.VERBOSE,
)
_WORD = re.compile(r"\w+")
_IN_NAME = re.compile(r"\S [A-Z]\w* (?:o[nf] (?:the )?)?$|\b(?:at|in) (?:the )?$"), re.compile(r" [A-Z]")
_RELATING = re.compile(r"\b(?:cit|refer|preprint)")
_LONGEST_TITLE = 40
# A common family name has more works than can be fetched for one sentence.
MOST_WORKS = 3000
# For a part of a title: how many records are looked at, and how many works are given.
_SEARCHED = 500
_MOST_IN_PART = 25


class Mention(NamedTuple):
    start: int
    end: int
    # The works that it may be. None of them, for a title in quotation marks that the graph lacks.
    works: list[Cluster]
    # identifier, title, name or citation.
    by: str


def _works(near: Neighbourhood, iris: list[str]) -> list[Cluster]:
    near.fetch(iris)
    return candidates.clusters(near, [iri for iri in iris if near.trusted(near.records[iri])])


def _titled(near: Neighbourhood, title: str, families: list[str]) -> list[str]:
    return [hit.iri for hit in near.with_key(keys.of_title(title), families)] if titles.words(title) else []


def _unquoted(near: Neighbourhood, text: str, families: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Runs of words that are a title, the longest first. One starts with a capital, and ends before a plain word."""
    words = list(_WORD.finditer(text))
    starts = [at for at, word in enumerate(words) if not word[0].islower()]
    spans = [
        (words[i].start(), words[j].end())
        for i in starts
        for j in range(i + 1, min(i + _LONGEST_TITLE, len(words)))
        if words[j][0].lower() not in STOP_WORDS
    ]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if "\0" not in text[start:end] and (iris := _titled(near, text[start:end], families)):
            yield start, end, iris


def titled(near: Neighbourhood, text: str) -> list[Mention]:
    """The mentions by identifier and by title, in order."""
    found, families = [], terms(fold(text))[:60]

    def take(start: int, end: int, iris: list[str], by: str) -> None:
        nonlocal text
        if "\0" not in text[start:end]:
            found.append(Mention(start, end, _works(near, iris), by))
            text = text[:start] + "\0" * (end - start) + text[end:]

    quotes = [(quote, _titled(near, quote[0], families)) for quote in QUOTED.finditer(text)]
    for quote, iris in quotes:
        if iris:
            take(*quote.span(), iris, "title")
    for match in _IDENTIFIER.finditer(text):
        doi, arxiv = identifiers.split_doi(identifiers.doi(match[0]))
        wanted = keys.of_identifiers(doi, arxiv or identifiers.arxiv(match[0]), None)
        take(*match.span(), [hit.iri for key in wanted for hit in near.with_key(key, [])], "identifier")
    for start, end, iris in list(_unquoted(near, text, families)):
        # Proceedings and textbooks have titles such as "Machine Learning", which are part of many a venue's name.
        inside = _IN_NAME[0].search(text, max(0, start - 40), start) or _IN_NAME[1].match(text, end)
        if len(text[start:end].split()) < 9 and (inside or (found and not _RELATING.search(text))):
            continue
        # Part of a quotation is not the quotation, but a title may have quotation marks in it.
        if not any(
            quote.start() < start and end < quote.end() and len(quote[0]) > end - start + 4 for quote, _ in quotes
        ):
            take(start, end, iris, "title")
    for quote, _ in quotes:
        take(*quote.span(), [], "title")
    return sorted(found, key=lambda mention: mention.start)


def called(near: Neighbourhood, name: str, people: list[str]) -> list[Cluster]:
    """The works whose title is the name, or the name and a colon; those by one of the people, if there are any."""
    words, families = terms(titles.words(name)), keys.families(people)
    for also in ([family] for family in families) if families else ():
        if found := _called(near, name, words + also):
            return found
    return _called(near, name, words)


def _called(near: Neighbourhood, name: str, words: list[str]) -> list[Cluster]:
    start = " ".join(terms(titles.words(name)))
    hits = [hit.iri for hit in near.reader.with_words(words, MOST_WORKS) if f"{hit.title} ".startswith(f"{start} ")][
        :400
    ]
    records = near.reader.records(hits)
    return _works(
        near, [iri for iri in hits if titles.key(re.split(r":| [-–—] ", records[iri].title)[0]) == titles.key(name)]
    )


def first_use(near: Neighbourhood, name: str) -> int:
    """The earliest year of a title with the name in it. A work that came later did not coin it."""
    hits = near.reader.with_words(terms(titles.words(name)), 400)
    return min(
        (record.year for record in near.reader.records([hit.iri for hit in hits]).values() if record.year), default=0
    )


def by_people(near: Neighbourhood, people: list[str], *, first: bool = False) -> tuple[list[str], bool]:
    """The records that have all the people as authors, and whether those are all. With `first`, the first one leads."""
    families = keys.families(people)
    hits = near.reader.with_words(families, MOST_WORKS)
    iris = [
        hit.iri for hit in hits if set(families) <= set(hit.families) and (not first or hit.families[0] == families[0])
    ]
    listed = near.reader.authors(iris)

    def has(iri: str, person: str) -> bool:
        # Among many works an initial or a part of a given name fits somebody by chance, so each word must be there.
        words = {word for word in names.parse(person).words if len(word) > 1}
        return any(
            words.issubset(names.parse(name).words) and names.match(person, name) is names.Match.SAME
            for name in listed.get(iri, ())
        )

    return [iri for iri in iris if all(has(iri, person) for person in people)], len(hits) < MOST_WORKS


def cited_as(near: Neighbourhood, people: list[str], year: int) -> list[Cluster]:
    """The works that "Vaswani et al. (2017)" may be."""
    iris = by_people(near, people, first=True)[0]
    dated = [
        iri for iri, record in near.reader.records(iris[:400]).items() if year in (record.year, *record.other_years)
    ]
    return _works(near, sorted(dated)[:12])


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
    found = called(near, text, []) or _with_part(near, text)
    return sorted(found, key=lambda work: (_first_year(work), -len(work.records)))[:_MOST_IN_PART]
