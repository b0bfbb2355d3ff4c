"""Prints a seeded sample of the triples that are read from prose, each with its sentence, to be judged by reading."""

import argparse
import random
from collections import Counter
from pathlib import Path

from benchmarks import datasets
from kg_verify.files.decoding import InputFile
from kg_verify.ingest.facts import from_prose
from kg_verify.language import splitting
from kg_verify.readers.documents import prose
from kg_verify.store.facts import ALIASES, local_name


def shown(found):
    subject, predicate = (local_name(node.value) for node in found[:2])
    value = local_name(found.object.value) if found.object.value.startswith("urn:") else found.object.value
    times = " ".join(f"{name}={time}" for name, time in found.qualifiers._asdict().items() if time and name != "rank")
    return f"{subject} | {predicate} | {value}  ({found.sentence.confidence:.2f}) {times}".rstrip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted((datasets.DATA / "wild/prose").glob("*.txt")))
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    texts = [(prose.read(InputFile.read(file)).text, file.name) for file in options.files]
    found = [(name, one) for name, one in from_prose.extract(texts) if not isinstance(one, int)]
    found = [(name, one) for name, one in found if one.predicate.value not in ALIASES]
    stated = [(name, one) for name, one in found if one.sentence.modality == "stated"]
    last = None
    for number, place in enumerate(
        sorted(random.Random(options.seed).sample(range(len(stated)), min(options.size, len(stated)))), 1
    ):
        name, one = stated[place]
        if one.sentence.text != last:
            print(f"{name}: {one.sentence.text}")
        last = one.sentence.text
        print(f"  {number:3}. {shown(one)}")
    sentences = sum(1 for text, _ in texts for _ in splitting.sentences(text))
    modalities = ", ".join(
        f"{n} {name}" for name, n in Counter(one.sentence.modality for _, one in found).most_common()
    )
    print(f"{sentences} sentences: {modalities}; {100 * len(stated) / sentences:.0f} stated triples per 100 sentences")


if __name__ == "__main__":
    main()
