"""Right references to real works with letters outside ASCII, saved in older encodings: are they read, and flagged?

The works are the benchmark graph's, and the references are generated. Each file is short, which makes a guess hard.
Wrong references show how many flags a guess costs.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import kg_verify
from benchmarks import datasets, generator, styles

# The last two are never guessed.
ENCODINGS = ("cp1252", "cp1250", "cp1254", "cp1257", "iso8859_2", "gb18030", "mac_roman", "cp850")
FILES = 150


def fits(text, encoding):
    return not text.isascii() and text.encode(encoding, "replace").decode(encoding) == text


def written(work, rng):
    return styles.bibtex(work) if rng.random() < 0.5 else styles.write(work, rng.choice(list(styles.STYLES)))[0]


def check(graph, file, data):
    """None if no reference is found in the file."""
    file.write_bytes(data)
    try:
        return next(graph.check(file))
    except kg_verify.KgVerifyError:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument("--show", action="store_true", help="list the flagged references")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    works = generator.works(datasets.exported().read_bytes(), 60_000, arguments.seed)
    texts = [text for work in works if not (text := written(work, rng)).isascii()]
    total = Counter()
    with kg_verify.open_graph(datasets.graph()) as graph, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "list")
        for encoding in ENCODINGS:
            counts = Counter()
            for text in rng.sample([text for text in texts if fits(text, encoding)], FILES):
                clean, saved = check(graph, file, text.encode()), check(graph, file, text.encode(encoding))
                if not clean or clean.verdict != "verified":
                    continue
                counts["files"] += 1
                counts["read rightly"] += bool(saved) and saved.reference.raw == clean.reference.raw
                counts[saved.verdict if saved else "refused"] += 1
                if arguments.show and saved and saved.flagged:
                    print(encoding, saved.reference.raw, saved.findings, sep="\n")
            print(f"{encoding:10} {dict(counts)}")
            total += counts
        spoiled = [text for work in works[:20_000] if fits(text := generator.spoiled(work, rng)[0], "cp1252")]
        for encoding in ("utf-8", "cp1252"):
            results = [check(graph, file, text.encode(encoding)) for text in spoiled]
            flagged = sum(bool(result and result.flagged) for result in results)
            print(f"wrong references in {encoding}: {flagged} of {len(spoiled)} flagged")
    print(f"{'all':10} {dict(total)}")


if __name__ == "__main__":
    main()
