"""How the cost of a load of facts grows with its size, and with the size of the graph. The data is invented."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import processes

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_BASE = "http://example.org/"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_TRIPLES_A_PERSON = 5
_VOICES = 20_000


def _name(number):
    chance = random.Random(number)
    return " ".join("".join(chance.choices(_SYLLABLES, k=size)).title() for size in (3, 4))


def _people(path, triples):
    people, chance = triples // _TRIPLES_A_PERSON, random.Random(0)
    with path.open("w", encoding="utf-8") as output:
        for number in range(people):
            person = f"<{_BASE}p{number}>"
            output.write(f'{person} <{_LABEL}> "{_name(number)}" .\n')
            output.write(f'{person} <{_BASE}birthYear> "{1900 + number % 100}" .\n')
            output.write(f"{person} <{_BASE}birthPlace> <{_BASE}town{chance.randrange(people // 20)}> .\n")
            output.write(f"{person} <{_BASE}employer> <{_BASE}firm{chance.randrange(people // 20)}> .\n")
            output.write(f"{person} <{_BASE}knows> <{_BASE}p{chance.randrange(people)}> .\n")
    return path


def _table(path, rows):
    """Each row is (person, voice, year of birth)."""
    lines = (f"{_name(person)},{voice},{year}\n" for person, voice, year in rows)
    path.write_text("name,source,birth year\n" + "".join(lines), encoding="utf-8")
    return path


def _voices(path, people):
    """Each voice speaks of one of the people, and one in seven is wrong."""
    rows = ((n % people, f"voice {n}", 1900 + n % people % 100 + (n % 7 == 0)) for n in range(_VOICES))
    return _table(path, rows)


def _load(path, graph):
    """CPU seconds."""
    return processes.timed([*processes.KG_VERIFY, "load", "--graph", str(graph), str(path)])[0]


def _disk(graph):
    """A file that two generations share counts once."""
    return sum({file.stat().st_ino: file.stat().st_size for file in graph.rglob("*") if file.is_file()}.values())


def _one_fact(folder, graph):
    """The median of three loads, each by a new voice, of a subject and a relation that the graph has."""
    tables = (_table(folder / f"one-{number}.csv", [(0, f"newcomer {number}", 1850)]) for number in range(3))
    return processes.medians(lambda: _load(next(tables), graph))[0]


def main(large=1_000_000):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        graph, costs = folder / "graph", []
        _load(_table(folder / "few.csv", [(0, voice, 1900) for voice in "abc"]), graph)
        least = _one_fact(folder, graph)
        print(f"one fact into a graph of three: {least:.2f} s")
        for label, people in (("one subject", 1), ("2,000 subjects", 2000)):
            shutil.rmtree(graph)
            seconds = _load(_voices(folder / "voices.csv", people), graph)
            ratio = _one_fact(folder, graph) / least
            print(f"{_VOICES:,} voices on {label}: {seconds:.1f} s; then one fact: {ratio:.2f}× that", flush=True)
        for triples in (large // 10, large):
            shutil.rmtree(graph)
            seconds, disk = _load(_people(folder / "people.nt", triples), graph), _disk(graph)
            costs.append((seconds, disk))
            ratio = _one_fact(folder, graph) / least
            print(
                f"{triples:,} triples: {seconds:.1f} s, {disk / 1e6:.0f} MB; then one fact: {ratio:.2f}× that",
                flush=True,
            )
        time, disk = (after / before for before, after in zip(*costs, strict=True))
        print(f"ten times the triples: {time:.1f}× the time, {disk:.1f}× the disk")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
