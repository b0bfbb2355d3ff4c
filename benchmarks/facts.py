"""Claims about anything: FactKG against its pooled graph, and WebNLG's triples against its own texts."""

import argparse
import random
import tempfile
import time
from collections import Counter, defaultdict, deque
from pathlib import Path

import kg_verify
from benchmarks import datasets
from kg_verify.ingest.facts import from_prose
from kg_verify.ingest.facts.prose import spacy_model
from kg_verify.language import splitting
from kg_verify.language.word_forms import words_of
from kg_verify.normalise.text import fold
from kg_verify.store.facts import local_name

CLAIMS = datasets.DATA / "claims"


def calibration_error(pairs):
    """Over ten bins, of (confidence, whether the verdict is right)."""
    gaps = Counter()
    for confidence, right in pairs:
        gaps[min(int(confidence * 10), 9)] += confidence - right
    return sum(map(abs, gaps.values())) / len(pairs)


def judged(graph, texts):
    """Each text's one verdict, and the claims a CPU-second."""
    with kg_verify.open_graph(graph) as opened:
        start = time.process_time()
        found = [opened.claim_whole(text, passages=False) for text in texts]
        return found, len(texts) / (time.process_time() - start)


def factkg(folder):
    rows = datasets.rows("claims/factkg/dev")
    for complete in (False, True):
        graph = Path(folder, f"factkg-{complete}")
        kg_verify.load(
            CLAIMS / "factkg/pooled_graph.tsv.gz", graph=graph, options=kg_verify.LoadOptions(complete=complete)
        )
        found, rate = judged(graph, [row["claim"] for row in rows])
        pairs = [(claim.verdict, row["label"]) for claim, row in zip(found, rows, strict=True)]
        counts = Counter(pairs)
        accuracy = sum((verdict == "supported") == label for verdict, label in pairs) / len(rows)
        precision = {
            v: counts[v, right] / (counts[v, True] + counts[v, False])
            for v, right in (("supported", True), ("refuted", False))
        }
        decided = [
            (c.confidence, (c.verdict == "supported") == row["label"])
            for c, row in zip(found, rows, strict=True)
            if c.verdict in precision
        ]
        print(
            f"FactKG{', loaded --complete' * complete}: accuracy {accuracy:.3f}, precision of supported {precision['supported']:.3f},"
            f" of refuted {precision['refuted']:.3f}, decided {len(decided) / len(rows):.1%},"
            f" calibration error {calibration_error(decided):.3f}, {rate:.0f} claims a CPU-second"
        )


def _plain(name):
    return name.strip('"').replace("_", " ")


def webnlg_claims(rows):
    """Each distinct triple in one plain wording, and again with another value of its property."""
    triples, rng, values = (
        sorted({tuple(t) for row in rows for t in row["triples"]}),
        random.Random(0),
        defaultdict(set),
    )
    for _, relation, value in triples:
        values[relation].add(value)
    true = defaultdict(set)
    for subject, _, value in triples:
        true[subject].add(value)
    wrong = [(s, r, rng.choice(others)) for s, r, _ in triples if (others := sorted(values[r] - true[s]))]

    def worded(subject, relation, value):
        noun = words_of(relation.rpartition("/")[2])
        verb = noun.split()[0] in ("is", "has", "was") or noun.split()[-1] in ("by", "in", "to", "of", "for")
        if verb:
            return f'"{_plain(subject)}" {"" if noun.split()[0] in ("is", "has", "was") else "is "}{noun} "{_plain(value)}".'
        return f'The {noun} of "{_plain(subject)}" is "{_plain(value)}".'

    return [worded(*triple) for triple in triples], [worded(*triple) for triple in wrong]


def _precision(rows):
    """The share of stated triples whose two ends are those of a true triple of their text, whatever the relation."""

    def same(ours, theirs):
        ours, theirs = (set(fold(text).split()) for text in (ours, _plain(theirs)))
        return ours <= theirs or theirs <= ours

    found = from_prose.extract((text, row["triples"]) for row in rows for text in row["texts"])
    stated = [
        (gold, [local_name(end.value) for end in (one.subject, one.object)])
        for gold, one in found
        if one.sentence.modality == "stated" and not one.predicate.value.endswith(("is-a", "is-in", "altLabel"))
    ]
    return sum(
        any((same(a, s) and same(b, o)) or (same(a, o) and same(b, s)) for s, _, o in gold) for gold, (a, b) in stated
    ) / len(stated)


def _seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def webnlg(folder):
    rows, graph, texts = datasets.rows("claims/webnlg/dev"), Path(folder, "webnlg"), Path(folder, "texts")
    texts.mkdir()
    every = [text for row in rows for text in row["texts"]]
    for number, text in enumerate(every):
        (texts / f"{number}.txt").write_text(text, encoding="utf-8")
    sentences = [text[start:end] for text in every for start, end in splitting.sentences(text)]
    nlp = spacy_model.pipeline()
    ours = _seconds(
        lambda: kg_verify.load(texts, graph=graph, options=kg_verify.LoadOptions(text=True, source="webnlg"))
    )
    whole = _seconds(lambda: deque(nlp.pipe(sentences, batch_size=256), 0)) / ours
    true, wrong = (
        sum(c.verdict == "supported" for c in judged(graph, claims)[0]) / len(claims) for claims in webnlg_claims(rows)
    )
    print(
        f"WebNLG: {true:.1%} of its triples supported, {wrong:.1%} of corrupted ones; {_precision(rows):.1%} of extracted relations join a true pair; {len(sentences):,} sentences loaded at {whole:.0%} of the speed of spaCy's whole pipeline"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["factkg", "webnlg"])
    for name in parser.parse_args().sets:
        with tempfile.TemporaryDirectory() as folder:
            {"factkg": factkg, "webnlg": webnlg}[name](folder)


if __name__ == "__main__":
    main()
