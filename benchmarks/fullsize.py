"""Synthetic dumps in DBLP's shape: the corpus grown to DBLP's size, and any dump with a share of it changed."""

import gzip
import random
import re
from collections import Counter

from benchmarks import datasets, peers

PUBLICATIONS = 8_800_000
_VENUES = 6000


def _write(path, elements):
    with gzip.open(path, "wb", compresslevel=3) as output:
        output.write(peers.HEAD)
        batch = []
        for element in elements:
            batch.append(element)
            if len(batch) == 10_000:
                output.write(b"".join(batch))
                batch = []
        output.write(b"".join(batch) + b"</dblp>\n")


class _Vocabulary:
    """Draws words as often as the corpus has them. Those seen once stand for the unseen, and are mostly made anew."""

    def __init__(self, words, rng):
        self._rng = rng
        self._rare = [word for word, count in Counter(words).items() if count == 1 and word.isalpha()]
        self._is_rare = set(self._rare)

    def vary(self, word):
        if word not in self._is_rare or self._rng.random() < 0.5:
            return word
        other = self._rng.choice(self._rare)
        return word[: len(word) // 2 + 1] + other[len(other) // 2 :].lower()


def _grown(size):
    """The corpus, then records whose titles are spliced from two real ones, and whose names are drawn from real ones."""
    rng, titles, teams, people = random.Random(0), [], [], []
    for element in peers.elements(peers.corpus_xml()):
        yield element
        names = [name.rpartition(b" ") for name in re.findall(rb"<author>(.*)</author>", element)]
        people += [(given, family) for given, _, family in names]
        teams.append(min(len(names), 30))
        titles += [title.split() for title in re.findall(rb"<title>(.*)</title>", element)]
    words = _Vocabulary((word for title in titles for word in title), rng)
    families = _Vocabulary((family for _, family in people), rng)
    venues = [bytes(rng.choices(b"ABCDEFGHIJKLMNOPRSTUVW", k=6)) for _ in range(_VENUES)]
    for number in range(size - len(teams)):
        first, second = rng.choice(titles), rng.choice(titles)
        title = b" ".join(map(words.vary, first[: len(first) // 2] + second[len(second) // 2 :]))
        team = b"".join(
            b"<author>%s %s</author>\n"
            % (rng.choice(people)[0] if rng.random() < 0.3 else given, families.vary(family))
            for given, family in rng.choices(people, k=rng.choice(teams))
        )
        if number % 20 == 0:  # DBLP lists an issue's papers together.
            which, year = int(_VENUES * rng.random() ** 2), 2026 - int(40 * rng.random() ** 2)
        name, journal, page = venues[which], which % 2, rng.randrange(1, 3000)
        place = b"<booktitle>%s</booktitle>\n" % name
        if journal:
            place = b"<volume>%d</volume>\n<journal>J. %s</journal>\n<number>%d</number>\n" % (
                year - 1980,
                name,
                page % 12 + 1,
            )
        if number % 6:
            place += b"<ee>https://doi.org/10.%d/%s.%d.%d</ee>\n" % (90000 + which % 40, name, year, number)
        tag = b"article" if journal else b"inproceedings"
        yield (
            b'<%s mdate="%d-%02d-%02d" key="synthetic/%s/%d">\n%s<title>%s.</title>\n<pages>%d-%d</pages>\n<year>%d</year>\n%s</%s>\n'
            % (tag, rng.randrange(2017, 2026), rng.randrange(1, 13), rng.randrange(1, 29), name.lower(), number, team, title, page, page + rng.randrange(4, 20), year, place, tag)
        )  # fmt: skip


def dump():
    peers.corpus_xml()
    return datasets.made_once("synthetic-dblp.xml.gz", lambda path: _write(path, _grown(PUBLICATIONS)))


def _changed(source, share):
    """Of the records that are touched, a third each is removed, edited, and joined by a new one."""
    rng = random.Random(1)
    for element in peers.elements(source):
        roll = rng.random() / share
        if roll >= 2 / 3:
            yield element
        if 1 / 3 <= roll < 1:
            edited = re.sub(rb'mdate="[\d-]+"', b'mdate="2026-10-01"', element).replace(b"<title>", b"<title>Again: ")
            yield edited if roll < 2 / 3 else edited.replace(b'key="', b'key="new/')


def changed(source, share=0.01):
    return datasets.made_once(f"changed-{source.name}", lambda path: _write(path, _changed(source, share)))
