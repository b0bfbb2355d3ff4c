"""Fits data/tagger.crfsuite on the strings that `benchmarks.fields` does not hold out, and on restyled records."""

import random

import pycrfsuite

from benchmarks import datasets, fields, generator, styles
from kg_verify import bundled
from kg_verify.normalise import venues
from kg_verify.readers import freetext, tagger

# The tagged sets have few of the styles of computing, preprints and chatbots, so records are written out in those.
RESTYLED = 5000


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
        if rng.random() < 0.15:
            work = work._replace(venue="", volume="", pages="", arxiv="", doi="")
        style = rng.choice([*styles.STYLES, "natbib", "natbib", "natbib", "acl"])
        yield styles.write(work, style, rng.choice([1, 3, 6, 99, 99, 99]))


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
