"""A seeded generator of right and wrong references, from the works of any graph."""

import io
import json
import random

from benchmarks import styles
from benchmarks.styles import Citation
from kg_verify.normalise import names, titles, venues
from kg_verify.normalise.text import STOP_WORDS

_GIVEN = ["Quentin", "Ulrike", "Xavier", "Odile", "Ignatius", "Zelda"]
_FAMILY = ["Marlowitz", "Oakenshaw", "Pellerano", "Thistlewood", "Vandercott", "Wrenfield"]
_WORDS = ["Spectral", "Federated", "Bayesian", "Modular", "Adversarial", "Quantum"]
_VENUES = ["International Symposium on Emergent Reasoning", "Conference on Holistic Signal Analytics"]


def _citation(item):
    people = [
        (name["given"], name["family"]) if "family" in name else styles.split_name(name["literal"])
        for name in item.get("author", ())
    ]
    preprint = item["type"] == "article"
    personal = people and all(given and not names.parse(f"{given} {family}").group for given, family in people)
    if not (personal and "issued" in item and "container-title" in item and len(item.get("title", "").split()) > 1):
        return None
    return Citation(
        item["title"],
        people,
        item["issued"]["date-parts"][0][0],
        item["container-title"],
        item.get("volume", ""),
        item.get("page", ""),
        item.get("DOI", ""),
        item.get("number", "").removeprefix("arXiv:") if preprint else "",
        item["type"] != "paper-conference",
    )


def export(graph):
    output = io.BytesIO()
    graph.export(output, "csl-json")
    return output.getvalue()


def works(exported, count, seed):
    """A sample of an exported graph's works that have personal authors, a year and a venue."""
    lines = sorted(exported.splitlines()[1:-1])
    random.Random(seed).shuffle(lines)
    found = (_citation(json.loads(line.rstrip(b","))) for line in lines)
    return [citation for _, citation in zip(range(count), filter(None, found), strict=False)]


def _other_word(c, rng):
    words = c.title.split(":")[-1].split() if c.title.count(":") == 1 else c.title.split()
    old = rng.choice(
        [word for word in words if word.isalpha() and len(word) > 3 and word.lower() not in STOP_WORDS] or [""]
    )
    new = rng.choice([word for word in _WORDS if word.lower() not in c.title.lower()])
    long_enough = len(titles.stems(titles.words(c.title))) >= 4
    return c._replace(title=c.title.replace(old, new, 1)) if old and long_enough else None


def _stranger(rng):
    return rng.choice(_GIVEN), rng.choice(_FAMILY)


def _spliced(c, rng, removed, added):
    at = rng.randrange(len(c.authors))
    people = c.authors[:at] + added + c.authors[at + removed :]
    return c._replace(authors=people) if len(c.authors) > removed else None


def _swapped(c, rng):
    distinct = len(c.authors) > 1 and c.authors[0][1].lower() != c.authors[1][1].lower()
    return c._replace(authors=[c.authors[1], c.authors[0], *c.authors[2:]]) if distinct else None


def _published(c):
    return not c.arxiv and venues.identify(c.venue).kind != "Repository"


# A row an error: the field that it spoils, and the change, which gives None where it does not apply.
ERRORS = {
    "changed word": ("title", _other_word),
    "invented author": ("authors", lambda c, rng: _spliced(c, rng, 0, [_stranger(rng)])),
    "dropped author": ("authors", lambda c, rng: _spliced(c, rng, 1, [])),
    "replaced author": ("authors", lambda c, rng: _spliced(c, rng, 1, [_stranger(rng)])),
    "reordered authors": ("authors", _swapped),
    "wrong year": ("year", lambda c, rng: c._replace(year=c.year - rng.randint(3, 6))),
    "future year": ("year", lambda c, rng: c._replace(year=rng.randint(2080, 2099))),
    "invented venue": (
        "venue",
        lambda c, rng: c._replace(venue=rng.choice(_VENUES), journal=False) if _published(c) else None,
    ),
    "wrong doi": ("doi", lambda c, rng: c._replace(doi=f"10.99999/{rng.randrange(10**6)}") if c.doi else None),
}


def restyled(citation, rng):
    """The citation as text that is still right."""
    title = (
        rng.choice([str, str.lower, str.upper, str.title])(citation.title)
        if citation.title.isascii()
        else citation.title
    )
    citation = citation._replace(title=title[0].upper() + title[1:] if title.isascii() else title)
    if rng.random() < 0.25:
        return styles.bibtex(citation, form=rng.choice(["full", "inverted", "initials", "apa"]))
    text, _ = styles.write(citation, rng.choice(list(styles.STYLES)), rng.choice([1, 3, 6, 99, 99]))
    return styles.damage(text, rng) if rng.random() < 0.3 else text


def spoiled(citation, rng):
    """(text, kind of error, field) for the citation with one thing wrong."""
    for kind in rng.sample(list(ERRORS), len(ERRORS)):
        field, change = ERRORS[kind]
        if wrong := change(citation, rng):
            style = rng.choice(
                ["bibtex", "apa", "natbib", "vancouver"] if field == "doi" else ["bibtex", *styles.STYLES]
            )
            return styles.bibtex(wrong) if style == "bibtex" else styles.write(wrong, style, 9999)[0], kind, field
    raise AssertionError("a future year always applies")
