"""Seeded damage to a file of each kind ends in results or in a message: never in another error, and never slowly."""

import os
import random
import re
import time
from itertools import chain

import pytest

import kg_verify
from kg_verify import KgVerifyError
from kg_verify.files.decoding import InputFile
from kg_verify.language import cutting, splitting
from kg_verify.readers import dispatch
from kg_verify.readers.documents import bodies, marked_text, markers
from kg_verify.readers.folder import InputFolder
from kg_verify.verify.attribution import citing
from tests import documents
from tests.conftest import CASES, ROOT, arxiv, crossref, dblp, entry, openalex, paper

ROUNDS = int(os.environ.get("KG_VERIFY_FUZZ_ROUNDS", 60))
SIGNS = [
    *"{}[]()<>\\\"'$%@#&=,;:.-–~*_|/\n\t\r\0 0²٣等İß\u202e\u0301",
    "et al.",
    " and ",
    "\\cite{",
    "&amp;",
    "<!--",
    "null",
    "1e999",
    "10.",
    "9" * 30,
    "\n\n",
]
ITEMS = "".join(f"\\bibitem[Quill(2020)]{{k{n}}} {text}\n" for n, text in enumerate(documents.references(3)))
LISTS = {
    "a.bib": (ROOT / "data" / "example.bib").read_text(encoding="utf-8")
    + '@string{j = "J"}\n@book{b, title = j # " x", crossref = {he2016}}',
    "a.bbl": f"\\begin{{thebibliography}}{{9}}\n{ITEMS}\\end{{thebibliography}}",
    "a.tex": f"\\documentclass{{article}}\\begin{{document}}\\section{{A}} Tides rise~\\citep[p.~2]{{k0,k1}}, and fog falls \\cite{{k2}}.\n\\begin{{thebibliography}}{{9}}{ITEMS}\\end{{thebibliography}}\\end{{document}}",
    "a.md": "Tides rise [1-2], and fog, which is grey, falls (Quill and Renn, 1990).\n\n## References\n\n"
    + "".join(f"{n}. {text}\n" for n, text in enumerate(documents.references(4), 1)),
    "a.ris": "TY  - JOUR\nAU  - Quill, Mara\nTI  - Tides\nPY  - 2020///\nSP  - 1\nEP  - 9\nDO  - 10.5001/a\nER  - \n",
    "a.nbib": "PMID- 123\nTI  - Tides at\n      sea.\nFAU - Quill, Mara\nDP  - 2020 Jan\nAID - 10.5001/a [doi]\n",
    "a.csv": 'Title,Authors,Year,DOI\n"Tides, again",Quill M.; Renn T.,2020,10.5001/a\nFog,Mara Quill,2021,\n',
    "a.json": '[{"id": "a", "type": "book", "title": "Tides", "author": [{"family": "Quill", "given": "M"}], "issued": {"date-parts": [[2020]]}}]',
    "a.xml": "<article><back><ref-list><ref id='a'><element-citation><person-group><name><surname>Quill</surname></name></person-group><article-title>Tides</article-title><year>2020</year></element-citation></ref></ref-list></back></article>",
}
DUMPS = {
    "dblp.xml": dblp(
        paper("a", "Tides &uuml;", ee="https://doi.org/10.5001/a"), paper("b", "Fog", journal=True, pages="1-9")
    ),
    "crossref.jsonl": crossref("10.5001/a", "Tides") + crossref("10.5001/b", "Fog"),
    "openalex.jsonl": openalex(1, "Tides") + openalex(2, "Fog"),
    "arxiv.jsonl": arxiv("2001.00001", "Tides") + arxiv("2001.00002", "Fog"),
    "own.bib": entry("Tides") + entry("Fog", key="b"),
    "notices.csv": (ROOT / "data" / "sample-notices.csv").read_text(encoding="utf-8"),
    "companies.csv": (CASES / "companies.csv").read_text(encoding="utf-8"),
    "world.ttl": (CASES / "world.ttl").read_text(encoding="utf-8"),
}


def damaged(text, rounds):
    """Cut, with signs put in, and now and then with a piece repeated, which shows a pattern that backtracks."""
    rng = random.Random(len(text) + ROUNDS)
    in_words = [word.end() for word in re.finditer("[A-Z][a-z]", text)]
    for number in range(rounds):
        # Every other time only one word is hit, since damage to the syntax of JSON or XML spoils the whole file.
        changed, gentle = text, number % 2
        for _ in range(1 if gentle else rng.randint(1, 5)):
            start = rng.choice(in_words) if gentle else rng.randrange(len(changed) + 1)
            end = start + rng.choice([0, 1] if gentle else [0, 0, 1, 3, 12, 60])
            piece = rng.choice([*SIGNS, changed[start:end]]) * rng.choice(
                [0, 1, 1, 1, 2, 2, 3000 * (rng.random() < 0.3)]
            )
            changed = changed[:start] + piece + changed[end:]
        began = time.process_time()
        yield changed
        assert time.process_time() - began < 5, repr(changed[:2000])


@pytest.mark.parametrize("name", LISTS)
def test_readers(sample, space, name):
    read = 0
    for text in damaged(LISTS[name], ROUNDS):
        path, file = space.write(text, name), InputFile(text.encode(), name)
        try:
            references = dispatch.read(file, path, InputFolder.around(file, path)).references
        except KgVerifyError as error:
            assert name in str(error)
            continue
        read += 1
        assert len(list(sample.check_references(references))) == len(references) > 0
        assert set(citing.of_paper(bodies.read(file, path, InputFolder.around(file, path)), references)) <= set(
            range(len(references))
        )
        if name == "a.bib" and references[0].raw.startswith("@"):
            assert sample.fix(path).before == text
    assert read >= ROUNDS / 4


@pytest.mark.parametrize("name", DUMPS)
def test_loaders(space, name):
    loaded = []
    for number, text in enumerate(chain([DUMPS[name]], damaged(DUMPS[name], ROUNDS // 10))):
        try:
            report = kg_verify.load(space.write(text, name), graph=(graph := space.folder / f"graph{number}"))
        except KgVerifyError as error:
            assert number and name in str(error)
            continue
        loaded.append(report.added + report.facts)
        with kg_verify.open_graph(graph) as opened:
            assert opened.status().records == report.added
            assert len(list(opened.check_references([entry("Tides")]))) == 1
            assert opened.claim_whole("Acme Corp is based in Ulm.").parts
    whole, *rest = loaded
    assert whole and any(rest)


def test_sentences(sample):
    for text in damaged(
        'Devlin et al. (2019) introduced "BERT" at NAACL in June 2019, which has over 1,000 papers [1].\n- It was not retracted; Acme\'s CEO is 1.8 m tall.',
        ROUNDS * 3,
    ):
        assert sample.claim_whole(text).parts
        question = text[: splitting.LONGEST_SENTENCE]
        assert len(sample.context(question, budget=500).text) <= 500
        assert all(work.versions for work in sample.why(text).works)
        assert all(start < end for start, end in splitting.passages(text))
        for sentence in marked_text.sentences(text, markers.find(text, ())):
            assert cutting.clauses(sentence.words)


def test_an_unknown_encoding_is_named(space):
    with pytest.raises(KgVerifyError, match=":1: the encoding ISO-8859 is not known"):
        space.load(DUMPS["dblp.xml"].replace("8859-1", "8859"))


def test_a_citing_sentence_without_end_is_not_cut_up():
    began, sentence = time.process_time(), f"Tides rise [1], and fog{' and' * 20_000} falls [2]."
    assert len(citing.of_paper(sentence, [kg_verify.Reference(key="1"), kg_verify.Reference(key="2")])) == 2
    assert time.process_time() - began < 5
