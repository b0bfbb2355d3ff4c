"""Fits data/tagger.crfsuite on the strings that `benchmarks.fields` does not hold out, and on restyled records."""

import random

import pycrfsuite

from benchmarks import datasets, fields, generator, styles
from kg_verify.files import bundled
from kg_verify.normalise import venues
from kg_verify.readers import freetext, tagger

# The tagged sets have few of the styles of computing, preprints and chatbots, so records are written out in those.
RESTYLED = 5000
_PLACES = ["London", "New York", "Berlin", "Wien", "Paris", "Cambridge, MA", "Tokyo", "Madrid", "Warszawa"]


def labelled(raw, values):
    """(features, labels) for a string and its fields, or None if a field cannot be found in it."""
    text = freetext.taggable(freetext.prepare(raw).text)
    tokens = tagger.tokens(text)
    words = [text[start:end] for start, end in tokens]
    labels = [tagger.OUTSIDE] * len(words)
    for name in ("author", "title", "venue", "pages", "year", "volume"):
        value = freetext.taggable(freetext.prepare("x " + (values.get(name) or "")).text[2:])
        wanted = [value[start:end] for start, end in tagger.tokens(value)]
        free = [tagger.OUTSIDE] * len(wanted)
        starts = [
            i for i in range(len(words)) if words[i : i + len(wanted)] == wanted and labels[i : i + len(wanted)] == free
        ]
        if wanted and not starts:
            return None
        at = starts[-1 if name == "year" and labels[starts[0] - 1] != "author" else 0] if wanted else 0
        labels[at : at + len(wanted)] = [name] * len(wanted)
    return tagger.features(text, tokens), labels


def restyled(rng):
    for work in generator.works(datasets.exported().read_bytes(), RESTYLED, seed=1):
        work = work._replace(authors=work.authors[:12])
        seeded = venues.identify(work.venue).ids
        if seeded and not work.arxiv and rng.random() < 0.6:
            facts = venues.seeds().venues[seeded[0]]
            name = rng.choice(facts["prefLabel"] + facts["altLabel"] + facts["acronym"])
            work = work._replace(venue=name if work.journal or rng.random() < 0.6 else f"Proceedings of the {name}")
        if rng.random() < 0.5:
            work = work._replace(title=work.title.capitalize())
        if rng.random() < 0.2:
            yield _unpublished(work, rng)
        if rng.random() < 0.04:
            yield _unspaced(rng)
        if rng.random() < 0.15:
            work = work._replace(venue="", volume="", pages="", arxiv="", doi="")
        style = rng.choice([*styles.STYLES, "natbib", "natbib", "natbib", "acl"])
        yield styles.write(work, style, rng.choice([1, 3, 6, 99, 99, 99]))


def _unspaced(rng):
    """Chinese references in GB/T 7714, of random characters: their shape is all that the tagger needs."""

    def word(least, most):
        return "".join(chr(rng.randrange(0x4E00, 0x9FA5)) for _ in range(rng.randint(least, most)))

    people = ", ".join(word(2, 4) for _ in range(rng.randint(1, 3))) + rng.choice(["", "", ", 等"])
    values = {
        "author": people,
        "title": rng.choice(["", "", f"{word(3, 8)}: "]) + word(5, 18),
        "year": str(rng.randint(1950, 2025)),
    }
    if rng.random() < 0.4:
        place = f"[{rng.choice('MDCR')}]. {word(2, 2)}: {word(5, 9)}, {values['year']}."
    else:
        values |= {
            "venue": word(4, 9),
            "volume": str(rng.randint(1, 60)),
            "pages": f"{rng.randint(1, 99)}-{rng.randint(100, 200)}",
        }
        place = rng.choice(["[J]. ", "[C]//"]) + "{venue}, {year}, {volume}(3): {pages}.".format(**values)
    return f"{people}. {values['title']}{place}", values


def _unpublished(work, rng):
    """A book, a program or a web page: a short title, and after it what is no venue."""
    title = " ".join(work.title.split()[: rng.randint(1, 7)]).strip(":,?")
    work = work._replace(title=title, venue="", volume="", pages="", arxiv="", doi="")
    if rng.random() < 0.3:
        work = work._replace(authors=[("", work.authors[0][1])])
    text, values = styles.write(
        work, rng.choice(["apa", "apa", "acl", "natbib", "vancouver", "icml"]), rng.choice([3, 99])
    )
    place, house = (
        rng.choice(_PLACES),
        f"{work.authors[-1][1]} {rng.choice(['Press', 'University Press', 'Verlag', 'Books'])}",
    )
    tails = ["", "", " Zenodo.", f" {house}.", f" (accessed on {rng.randint(1, 28)} March {work.year + 1})."]
    if text.endswith(f"{work.year}.") and rng.random() < 0.6:
        publisher = rng.choice([f"{place}: {house}; ", f"{house}, ", f"{house}, {place}, ", f"{house}: {place}; "])
        return text.removesuffix(f"{work.year}.") + f"{publisher}{work.year}.", values
    return text + rng.choice(tails), values


def main():
    trainer = pycrfsuite.Trainer(verbose=False)
    tagged = [(row["text"], row["fields"]) for row in fields.split()[0]]
    for raw, values in [*tagged, *restyled(random.Random(1))]:
        if example := labelled(raw, values):
            trainer.append(*example)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 200, "feature.possible_transitions": True})
    trainer.train(str(bundled.path("data", "tagger.crfsuite")))


if __name__ == "__main__":
    main()
