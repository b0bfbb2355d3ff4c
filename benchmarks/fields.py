"""Field F1 of the free-text reader, on tagged strings that its fit never saw."""

import zlib
from collections import Counter

from benchmarks import datasets
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.text import fold
from kg_verify.readers import freetext


def _squashed(text):
    return fold(str(text or "")).replace(" ", "")


def split():
    """(for fitting, held out). One string in five is held out, chosen by its text, and each counts once."""
    unique = {}
    for name in ("grobid", "anystyle-core", "anystyle-gold"):
        for row in datasets.rows(f"strings/{name}"):
            if name == "grobid" or "grobid" not in row["also_in"]:
                unique.setdefault(_squashed(row["text"]), row)
    held = {key for key in unique if zlib.crc32(key.encode()) % 5 == 0}
    return [row for key, row in unique.items() if key not in held], [row for key, row in unique.items() if key in held]


def _expected(tags):
    """The tags in the form that the reader gives."""
    return {
        "authors": author_text.split(tags["author"] or ""),
        "title": tags["title"],
        "venue": tags["venue"],
        "year": identifiers.year(tags["year"] or ""),
        "volume": tags["volume"],
        "pages": identifiers.pages(tags["pages"] or ""),
        "doi": identifiers.doi((tags["doi"] or "").replace(" ", "")),
    }


def main():
    counts = Counter()
    held_out = split()[1]
    for row in held_out:
        read = freetext.read(row["text"])
        for field, value in _expected(row["fields"]).items():
            wanted, found = _squashed(value), _squashed(getattr(read, field))
            for name in (field, "all"):
                counts[name, "right"] += bool(wanted) and wanted == found
                counts[name, "given"] += bool(wanted) + bool(found)
    print(f"{len(held_out)} strings; a field is right if all its letters and digits are")
    for name in dict.fromkeys(name for name, _ in sorted(counts)):
        print(f"{name:8} F1 {2 * counts[name, 'right'] / counts[name, 'given']:.3f}")


if __name__ == "__main__":
    main()
