"""One invented reference, planted at a random place in any form or batch, gets a row or exit status 2."""

import csv
import io
import json
import random
import textwrap
from html import escape
from typing import NamedTuple

import openpyxl
import pytest

import kg_verify
from kg_verify.normalise import titles
from tests import documents, office_files
from tests.conftest import cli, entry, rows
from tests.documents import PROSE, TITLES, Typesetter


class Work(NamedTuple):
    key: str
    given: str
    family: str
    title: str
    year: int

    @property
    def name(self):
        return f"{self.given} {self.family}"


PEOPLE = ["Mara Quill", "Tobias Renn", "Ines Valcor", "Nadia Orlo", "Peter Skarn", "Lena Ostrav", "Karl Dunmer"]
INVENTED = [
    "Estuary gradients for sparse decoding",
    "Lunar Pretraining of Harbour Models",
    "Do lighthouses need consensus?",
    "GullNet: what we can learn from the tide",
]
VENUE = "Journal of Coastal Computing"
STYLES = [
    lambda w: f"{w.name} and Ove Tressel. {w.title}. {VENUE}, 12(3):1-9, {w.year}.",
    lambda w: f"{w.family}, {w.given[0]}., & Tressel, O. ({w.year}). {w.title}. {VENUE}, 12(3), 1-9.",
    lambda w: f"{w.given[0]}. {w.family} and O. Tressel, “{w.title},” {VENUE}, vol. 12, pp. 1-9, {w.year}.",
    lambda w: f"{w.family} {w.given[0]}, Tressel O. {w.title}. J Coast Comput. {w.year};12(3):1-9.",
]
MENTIONS = [
    lambda w: f"**{w.title}**\n   - Authors: {w.name}, Ove Tressel\n   - Venue: ICSE {w.year}\n   - Why: a good start.",
    lambda w: f"“{w.title}” by {w.name} and Ove Tressel (ICSE {w.year}). It is short.",
    lambda w: f"[{w.title}](https://a.example/{w.key}) – {w.family} et al., ICSE {w.year}",
]


class Draw:
    """A list with the invented work somewhere in it, and the random choices for writing it."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        listed = rng.sample(TITLES, rng.randint(3, 25))
        self.at, self.invented = rng.randint(0, len(listed)), rng.choice(INVENTED)
        listed.insert(self.at, self.invented)
        self.works = [
            Work(f"k{n}", *rng.choice(PEOPLE).split(), title, rng.randint(1990, 2023)) for n, title in enumerate(listed)
        ]
        self.texts = list(map(rng.choice(STYLES), self.works))

    def labelled(self, label=None):
        """The entries as typed. The invented one may have lost its label, or run on from the one before."""
        label = self.rng.choice(["[{}] ", "{}. ", ""]) if label is None else label
        texts = [label.format(n) + text for n, text in enumerate(self.texts, 1)]
        slip = self.rng.choice(["none", "unlabelled", "glued"]) if self.at else "none"
        if slip == "unlabelled":
            texts[self.at] = self.texts[self.at]
        elif slip == "glued":
            texts[self.at - 1 : self.at + 1] = [f"{texts[self.at - 1]} {self.texts[self.at]}"]
        return texts

    def bib(self):
        return "".join(entry(w.title, w.name, key=w.key, year=w.year) for w in self.works)

    def csl(self):
        return [
            {"id": w.key, "title": w.title, "author": [{"family": w.family}], "issued": {"date-parts": [[w.year]]}}
            for w in self.works
        ]

    def each(self, template):
        return "".join(template.format(w=work) for work in self.works)

    def table(self):
        return [["Title", "Authors", "Year"], *([w.title, w.name, w.year] for w in self.works)]


def pdf(draw):
    rng, texts = draw.rng, draw.labelled()
    setter = Typesetter(rng.choice([1, 2])).paragraph(PROSE).heading("References")
    cut = rng.randrange(1, len(texts))
    setter.entries(texts[:cut])
    if rng.random() < 0.5:
        setter.heading("Main messages").paragraph(PROSE, size=11).new_page()
    return {"paper.pdf": setter.entries(texts[cut:]).done()}


def pdf_with_notes(draw):
    remarks = ["We thank a reader for this point, which is not new.", "Ibid., 12."]
    notes = [note for text in draw.labelled("") for note in (f"See {text}", *draw.rng.sample(remarks, draw.rng.randint(0, 2)))]  # fmt: skip
    return {"paper.pdf": documents.with_footnotes(notes, draw.rng.choice(["{} ", "{}. "])).done()}


def plain_text(draw):
    width, between = draw.rng.choice([70, 1000]), draw.rng.choice(["\n", "\n\n"])
    texts = (textwrap.fill(text, width, subsequent_indent="    ") for text in draw.labelled())
    return {"paper.txt": f"{PROSE}\n\nReferences\n\n{between.join(texts)}\n"}


def answer(draw):
    mention = draw.rng.choice(MENTIONS)
    items = [f"{n}. {mention(work)}" for n, work in enumerate(draw.works, 1)]
    items.insert(draw.rng.randrange(len(items)), "### Further reading")
    return {"answer.md": "Here are some papers:\n\n" + "\n\n".join(items) + "\n\nLet me know if you want more."}


def bib(draw):
    text = draw.bib()
    damaged = text.replace(f"@inproceedings{{k{draw.at},", f"inproceedings{{k{draw.at},")
    return {"refs.bib": draw.rng.choice([text, damaged])}


def latex(draw):
    commands = ["\\cite{%s}", "\\own{%s}", "\\alias[p.~2]{%s}", "\\url{https://a.example/a%%20b} \\cite{%s}", "\\textcquote{%s}{so}"]  # fmt: skip
    body = "\n".join(draw.rng.choice(commands) % work.key for work in draw.works)
    preamble = "\\documentclass{article}\\newcommand{\\own}[1]{(see \\cite{#1})}\\let\\alias\\citep\n"
    return {"main.tex": f"{preamble}\\begin{{document}}\n{body}\n\\bibliography{{refs}}\\end{{document}}", "refs.bib": draw.bib()}  # fmt: skip


def compiled_copy(draw):
    cited = ",".join(work.key for work in draw.works if work.title != draw.invented)
    source = f"\\documentclass{{article}}\\begin{{document}}\\cite{{{cited}}}\\bibliography{{refs}}\\end{{document}}"
    return {"main.tex": source, "refs.bib": draw.bib(), "main.pdf": documents.pdf(draw.texts)}


def bbl(draw):
    items = [f"\\bibitem{{k{n}}} {text}\n" for n, text in enumerate(draw.texts)]
    items[draw.at] = draw.rng.choice([items[draw.at], draw.texts[draw.at] + "\n"])
    return {"main.bbl": "\\begin{thebibliography}{9}\n" + "\n".join(items) + "\\end{thebibliography}"}


def word(draw):
    paragraphs = map(office_files.paragraph, [PROSE, "References", *draw.labelled()])
    return {"paper.docx": office_files.docx(*paragraphs)}


def word_with_note(draw):
    listed = [text for text in draw.texts if draw.invented not in text]
    mark = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    paragraphs = map(office_files.paragraph, [office_files.run(PROSE) + mark, "References", *listed])
    return {"paper.docx": office_files.docx(*paragraphs, footnotes=[f"See also {draw.texts[draw.at]}"])}


def word_with_fields(draw):
    fields = [office_files.field(office_files.citation(item), "[1]") for item in draw.csl() if item["title"] != draw.invented]  # fmt: skip
    return {"paper.docx": office_files.docx(*map(office_files.paragraph, [*fields, "References", *draw.texts]))}


def spreadsheet(draw):
    output = io.StringIO()
    csv.writer(output, delimiter=draw.rng.choice(",;\t")).writerows(draw.table())
    return {"list.csv": output.getvalue()}


def sorted_spreadsheet(draw):
    output = io.StringIO()
    csv.writer(output).writerows(sorted(draw.table(), key=lambda _: draw.rng.random()))
    return {"list.csv": output.getvalue()}


def workbook(draw):
    book, output = openpyxl.Workbook(), io.BytesIO()
    header, *table = draw.table()
    cut = draw.rng.randint(1, len(table))
    for row in (header, *table[:cut]):
        book.active.append(row)
    # A second sheet, which may lack the header.
    second = book.create_sheet()
    for row in draw.rng.choice([[header], []]) + table[cut:]:
        second.append(row)
    book.save(output)
    return {"list.xlsx": output.getvalue()}


FORMS = {
    **{form.__name__: form for form in (pdf, pdf_with_notes, plain_text, answer, bib, latex, compiled_copy, bbl, word, word_with_note, word_with_fields, spreadsheet, sorted_spreadsheet, workbook)},
    "odt": lambda d: {"paper.odt": office_files.odt(*map(office_files.odt_paragraph, [PROSE, "References", *d.labelled()]))},
    "html": lambda d: {"paper.html": f"<html><body><p>{PROSE}</p><h2>References</h2><ol>" + "".join(f"<li>{escape(text)}</li>" for text in d.labelled("")) + "</ol></body></html>"},
    "markdown notes": lambda d: {"paper.md": d.each("So it is.[^{w.key}] ") + "\n\n" + "".join(f"[^k{n}]: {text}\n" for n, text in enumerate(d.texts))},
    "quarto": lambda d: {"paper.qmd": "---\nbibliography: refs.bib\n---\n\n" + d.each("So it is [@{w.key}].\n"), "refs.bib": d.bib()},
    "typst": lambda d: {"main.typ": d.each("So it is @{w.key}.\n") + '#bibliography("refs.yml")', "refs.yml": d.each('{w.key}:\n  type: article\n  title: "{w.title}"\n')},
    "amsrefs": lambda d: {"main.bbl": d.each("\\bib{{{w.key}}}{{article}}{{author={{{w.family}, {w.given}}}, title={{{w.title}}}, date={{{w.year}}}}}\n")},
    "ris": lambda d: {"list.ris": d.each("TY  - JOUR\nAU  - {w.family}, {w.given}\nTI  - {w.title}\nPY  - {w.year}\nER  - \n\n")},
    "enw": lambda d: {"list.enw": d.each("%0 Journal Article\n%A {w.family}, {w.given}\n%T {w.title}\n%D {w.year}\n\n")},
    "nbib": lambda d: {"list.nbib": d.each("PMID- {w.year}\nDP  - {w.year}\nTI  - {w.title}\nFAU - {w.family}, {w.given}\n\n")},
    "csl": lambda d: {"list.json": json.dumps(d.csl())},
    "json lines": lambda d: {"list.jsonl": "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(d.labelled("")))},
    "jats": lambda d: {"paper.xml": "<article><back><ref-list>" + "".join(f"<ref><mixed-citation>{escape(text)}</mixed-citation></ref>" for text in d.labelled("")) + "</ref-list></back></article>"},
    "endnote xml": lambda d: {"list.xml": "<xml><records>" + d.each("<record><titles><title>{w.title}</title></titles><dates><year>{w.year}</year></dates></record>") + "</records></xml>"},
}  # fmt: skip
# Names and places that could be taken for those of something else.
FOLDERS = ["", "imran/", "figures/", "project/", "project/plots/", "12/"]
STEMS = ["Requirements of tides", "License plates at sea", "12", "main2", "readme first"]
SEEDS = 6


def accounts_for(papers, title):
    """Whether a row has the title as its own, or else something says that the input was not read whole."""
    listed = [cited for paper in papers for cited in paper.references]
    has_row = any(titles.key(cited.title or "").startswith(titles.key(title.partition(":")[0])) for cited in listed)
    return has_row or any(paper.error or paper.shortfall for paper in papers) or any(cited.problem for cited in listed)


@pytest.mark.parametrize("form", FORMS)
def test_in_any_form(space, form):
    draws = [Draw(f"{form} {seed}") for seed in range(SEEDS)]
    for seed, draw in enumerate(draws):
        for name, content in FORMS[form](draw).items():
            space.write(content, f"{seed}/{name}")
    papers = list(kg_verify.extract_papers(*(space.folder / str(seed) for seed in range(SEEDS))))
    for seed, draw in enumerate(draws):
        own = [paper for paper in papers if paper.file.startswith(f"{space.folder / str(seed)}/")]
        assert accounts_for(own, draw.invented), seed
        assert not any(paper.error for paper in own), seed


@pytest.mark.parametrize("seed", range(SEEDS))
def test_anywhere_in_a_batch(space, seed):
    draw = Draw(seed)
    source = "\\documentclass{article}\\begin{document}\\cite{k}\\bibliography{own}\\end{document}"
    files = {"own.tex": source, "own.bib": entry(TITLES[0]), "project/own.tex": source, "project/own.bib": entry(TITLES[1])}  # fmt: skip
    planted = FORMS[draw.rng.choice(["pdf", "word", "plain_text", "ris", "odt", "latex"])](draw)
    folder = draw.rng.choice(FOLDERS)
    for name, content in planted.items():
        stem, _, suffix = name.partition(".")
        files[f"{folder}{draw.rng.choice(STEMS) if len(planted) == 1 else stem}.{suffix}"] = content
    if seed % 2:
        batch = space.write(documents.zipped(files), "batch.zip")
    else:
        batch = space.folder / "batch"
        for name, content in files.items():
            space.write(content, f"batch/{name}")
    found = rows(cli("extract", batch))
    assert any(titles.key(draw.invented) in titles.key(row["raw"]) for row in found)


def test_an_entry_that_runs_on_from_one_with_the_same_authors_and_numbers(space):
    first, second = (STYLES[0](Work("k", "Karl", "Dunmer", title, 2008)) for title in INVENTED[:2])
    path = space.write(f"\\begin{{thebibliography}}{{9}}\n\\bibitem{{k}} {first}\n\n{second}\n", "main.bbl")
    assert [cited.title for cited in kg_verify.extract(path)] == INVENTED[:2]


@pytest.mark.parametrize("given", ["", "main.tex"])
def test_a_compiled_copy_that_was_read_in_part_is_said_to_be(space, given):
    draw = Draw(0)
    source = "\\documentclass{article}\\begin{document}\\nocite{*}\\bibliography{refs}\\end{document}"
    body = " ".join(f"So it is [{n}]." for n in range(1, len(draw.texts) + 1))
    entries = [f"[{n}] {text}" for n, text in enumerate(draw.texts, 1) if n != 3]
    copy = Typesetter().paragraph(f"{PROSE} {body}").heading("References").entries(entries).done()
    for name, content in {"main.tex": source, "refs.bib": draw.bib(), "main.pdf": copy}.items():
        space.write(content, f"project/{name}")
    assert "only part of it could be compared" in cli("extract", space.folder / "project" / given).stderr
