"""Synthetic claims about a graph's works, half of them false, in two sets of phrasings."""

import argparse
import random
from collections import Counter

from benchmarks import datasets, facts, generator
from kg_verify.normalise import titles, venues

# What a phrasing claims is told by its fields. One in capitals is the one that a false claim gets wrong.
DEVELOPMENT = [
    '{PERSON} wrote "{title}".',
    '"{title}" was written by {PERSON} and {other}.',
    "{PERSON} is an author of {title}.",
    '{FIRST} is the first author of "{title}".',
    '"{title}" was published at {VENUE}.',
    '"{title}" appeared in {YEAR}.',
    '{first} et al. presented "{title}" at {venue} in {YEAR}.',
    "{title} was published in {VENUE} {year} by {person}.",
    '{FAMILY} et al. ({year}) wrote "{title}".',
    "{PERSON} has co-authored a paper with {other}.",
    '"{title}" was not written by {NOT_PERSON}.',
]
_VENUES = ["ICML", "CVPR", "ACL", "NeurIPS", "ICLR", "KDD", "AAAI", "SIGIR"]


def _spoken(venue, rng):
    """A venue as prose names it: without the place and dates of a volume's title."""
    if (found := venues.identify(venue)).ids and not found.track:
        facts = venues.seeds().venues[found.ids[0]]
        return rng.choice(facts["acronym"][:1] + facts["prefLabel"])
    return venue.partition(",")[0]


def _claim(phrasing, work, others, rng, true):
    """Of `others`, none shares a family name, a venue or a year within two with the work."""
    people = [" ".join(name) for name in work.authors]
    person, other = rng.sample(people, 2)
    stranger = rng.choice(
        [" ".join(n) for one in others for n in one.authors if n[1] not in {name[1] for name in work.authors}]
    )
    fields = {
        "title": work.title,
        "person": person,
        "other": other,
        "first": people[0],
        "family": work.authors[0][1],
        "venue": _spoken(work.venue, rng),
        "year": work.year,
    }
    elsewhere = [name for name in _VENUES if venues.identify(name).ids != venues.identify(work.venue).ids]
    wrong = {
        "person": stranger,
        "first": people[-1],
        "family": stranger.split()[-1],
        "venue": rng.choice(elsewhere),
        "year": work.year + rng.choice((-4, -3, 3, 4)),
    }
    fields |= {name.upper(): (fields if true else wrong)[name] for name in wrong}
    return phrasing.format(
        **fields, NOT_PERSON=stranger if true else person, NOT_YEAR=wrong["year"] if true else work.year
    )


def claims(exported, phrasings, count, seed):
    """Triples of (phrasing, claim, whether it is true), about published works with two family names or more."""
    rng = random.Random(seed)
    works = [
        w
        for w in generator.works(exported, 3 * count, seed)
        if not w.arxiv and w.authors[0][1] != w.authors[-1][1] and titles.words(w.title)
    ]
    for number, work in enumerate(rng.choices(works, k=count) if len(works) < count else works[:count]):
        phrasing, true = phrasings[number // 2 % len(phrasings)], bool(number % 2)
        yield phrasing, _claim(phrasing, work, rng.sample(works, 8), rng, true), true


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--show", action="store_true", help="list the claims that are judged wrongly")
    arguments = parser.parse_args()
    if arguments.development:
        phrasings, seed = DEVELOPMENT, 0
    else:
        from benchmarks.held_out import PHRASINGS

        phrasings, seed = PHRASINGS, 1
    _, texts, labels = zip(*claims(datasets.exported().read_bytes(), phrasings, 2000, seed), strict=True)
    found, rate = facts.judged(datasets.graph(), texts)
    counts = Counter((claim.verdict, true) for claim, true in zip(found, labels, strict=True))
    for claim, true in zip(found, labels, strict=True):
        if arguments.show and claim.verdict != ("supported" if true else "refuted"):
            print(
                true,
                claim.verdict,
                claim.text,
                [(p.text[:30], p.verdict, p.reason[:40]) for p in claim.parts if p.verdict != "supported"],
            )
    print(
        f"true ones supported {counts['supported', True] / 1000:.1%}, refuted {counts['refuted', True] / 1000:.1%}; false ones refuted"
        f" {counts['refuted', False] / 1000:.1%}, supported {counts['supported', False] / 1000:.1%}; right"
        f" {(counts['supported', True] + counts['refuted', False]) / 2000:.1%}, or {(counts['supported', True] + 1000 - counts['supported', False]) / 2000:.1%}"
        f" if all but supported counts as false; {rate:.0f} claims a CPU-second"
    )


if __name__ == "__main__":
    main()
