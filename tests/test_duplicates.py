"""A work that one list cites twice, whether the graph has it or not."""

import random
import time

import pytest

from tests.conftest import arxiv, cli, dblp, entry, paper

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
JOURNAL = "Journal of Coastal Computing"


def article(title=TIDE, **fields):
    return entry(title, kind="article", **{"journal": JOURNAL} | fields)


def preprint(title=TIDE, number="2006.90001", **fields):
    return article(title, journal=f"arXiv preprint arXiv:{number}", year=2020, **fields)


def other(title, kind="misc", **fields):
    return entry(title, kind=kind, booktitle="", **fields)


def notes(graph, entries):
    results = graph.check_references(entries)
    return [[found.message for found in result.findings if found.code == "duplicate"] for result in results]


SAME = {
    "one DOI": (article(doi="10.99999/tide"), other("", author="", doi="https://doi.org/10.99999/TIDE")),
    "a retitled preprint": (preprint(), preprint("Gulls Are All You Need")),
    "other spellings": (article(), article(TIDE.upper(), author="Quill, M. and others", journal="J. Coast. Comput.")),
    "preprint and publication": (preprint(), entry(TIDE)),
    "a year off": (entry(TIDE), entry(TIDE, year=2022)),
    "one volume": (article(volume=3, year=2019), article(volume=3, pages="1--9")),
    "no subtitle": (article(f"{TIDE}: A Field Study"), article()),
    "a short title": (other("Tides", "book"), other("Tides", "book", publisher="Gull Press")),
    "one page": (
        other("Gullkit", url="https://example.org/a/"),
        other("Gullkit", author="", url="http://example.org/a"),
    ),
    "free text": (f"Quill, M., & Renn, T. (2021). {TIDE}. {JOURNAL}, 3, 1-9.", article(volume=3)),
    "no titles": (
        "M. Quill and T. Renn, Phys. Rev. B 51, 4014 (1995).",
        "Quill M and Renn T 1995 Phys. Rev. B 51 4014",
    ),
}
DIFFERENT = {
    "other authors": (article(), article(author="Ada Marsh")),
    "parts": (article(f"{TIDE}, Part I"), article(f"{TIDE}, Part II")),
    "a part and the whole": (article(), article(f"{TIDE}: Part 2")),
    "two subtitles": (article(f"{TIDE}: Theory"), article(f"{TIDE}: Practice")),
    "an erratum": (article(), article(f"Erratum: {TIDE}")),
    "a yearly column": (article("Editorial"), article("Editorial", year=2022)),
    "two columns in a year": (article("Editorial", pages="1--2"), article("Editorial", pages="90--91")),
    "conference and journal": (entry(TIDE), article(year=2022)),
    "editions": (other(TIDE, "book"), other(TIDE, "book", year=2022)),
    "web pages": (other("Home", url="https://example.org/a"), other("Home", url="https://example.org/b")),
    "two DOIs": (article(doi="10.99999/a"), article(doi="10.99999/b")),
    "two preprints": (preprint(), preprint(number="2006.90002")),
    "no DOI at all": (article(doi="n/a"), article("Sparse Gulls on the Estuary", doi="n/a")),
    "chapters of a book": (
        entry("Tides of the North Sea", kind="incollection", doi="10.99999/book"),
        entry("Tides of the South Sea", kind="incollection", doi="10.99999/book"),
    ),
    "nothing to go by": (other("", author="", note="Private letter"), other("", author="", note="A talk")),
}


@pytest.mark.parametrize("name", [*SAME, *DIFFERENT])
def test_pairs_in_either_order(sample, name):
    pair = (SAME | DIFFERENT)[name]
    for entries in (pair, pair[::-1]):
        assert list(map(len, notes(sample, entries))) == [0, name in SAME]


def test_the_note_names_the_earlier_entry(sample):
    entries = [preprint(key="early"), article(key="late", doi="10.99999/a"), article("Sparse Gulls", doi="10.99999/a")]
    assert notes(sample, entries)[1:] == [
        ["The same work is cited as early, once as a preprint."],
        ["The same DOI is cited as late, under another title."],
    ]


def test_the_graph_links_a_preprint_to_its_retitled_publication(space):
    published = paper("a", TIDE, ee="https://doi.org/10.99999/tide")
    space.load(dblp(published), arxiv("2006.90001", "Breaking Tidal Sensor Firmware", doi="10.99999/tide"))
    with space.open() as graph:
        assert notes(graph, [preprint("Breaking Tidal Sensor Firmware"), entry(TIDE)])[1]


def test_only_within_a_file(space):
    files = [space.write(article(), name) for name in ("a.bib", "b.bib")]
    assert "duplicate" not in cli("check", "--sample", *files).stdout


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_repeats_are_noted(sample, seed):
    chance = random.Random(seed)
    numbers = [chance.randrange(150) for _ in range(250)]
    forms = (str, str.upper, str.lower)
    entries = [article(chance.choice(forms)(f"{TIDE} {number}"), key=f"k{at}") for at, number in enumerate(numbers)]
    assert list(map(bool, notes(sample, entries))) == [number in numbers[:at] for at, number in enumerate(numbers)]


def test_many_works_with_one_title_take_linear_time(sample):
    def seconds(size):
        entries = [article("Editorial", volume=number + 1) for number in range(size)]
        start = time.process_time()
        assert not any(notes(sample, entries))
        return time.process_time() - start

    assert seconds(2000) < 30 * seconds(200)
