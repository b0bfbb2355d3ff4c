"""Exports, Word, LaTeX and text: the same references, however they are brought."""

import io
import json
import textwrap

import openpyxl
import pytest

import kg_verify
from benchmarks import datasets
from tests import documents
from tests.conftest import cli, entry, needs_data, rows
from tests.documents import PROSE, TITLES, references

TITLE = "Salt in Tidal Sensors, Revisited"
CSL = {
    "id": "a", "type": "article-journal", "title": TITLE, "container-title": "Shore Letters", "volume": "12", "page": "101-109",
    "author": [{"family": "Müller", "given": "Jörg"}, {"family": "Renn", "given": "Tobias"}],
    "issued": {"date-parts": [[2021]]}, "DOI": "10.99999/a",
}  # fmt: skip
ENDNOTE = f"""<record><ref-type name="Journal Article"/><contributors><authors><author>Müller, Jörg</author><author>Renn, Tobias</author>
</authors></contributors><titles><title><style>{TITLE}</style></title><secondary-title>Shore Letters</secondary-title></titles>
<pages>101-9</pages><volume>12</volume><dates><year>2021</year></dates><electronic-resource-num>10.99999/A</electronic-resource-num></record>"""
CELLS = ["Müller, Jörg; Renn, Tobias", TITLE, "2021", "Shore Letters", "12", "101", "109", "10.99999/a"]
SCOPUS = ["Authors", "Title", "Year", "Source title", "Volume", "Page start", "Page end", "DOI"]
EXPORTS = {
    "ris": f"TY  - JOUR\nAU  - Müller, Jörg\nAU  - Renn, Tobias\nTI  - {TITLE}\nT2  - Shore Letters\nPY  - 2021///\nVL  - 12\nSP  - 101\nEP  - 109\nDO  - 10.99999/a\nER  - \n",
    "nbib": "PMID- 7\nVI  - 12\nDP  - 2021 Mar\nTI  - Salt in Tidal\n      Sensors, Revisited.\nPG  - 101-9\nLID - 10.99999/a [doi]\nFAU - Müller, Jörg\nAU  - Müller J\nFAU - Renn, Tobias\nJT  - Shore Letters\n",
    "wos text": f"FN Export\nVR 1.0\nPT J\nAF Müller, Jörg\n   Renn, Tobias\nTI {TITLE}\nSO Shore Letters\nPY 2021\nVL 12\nBP 101\nEP 109\nDI 10.99999/a\nER\n\nEF\n",
    "csl": json.dumps([CSL], ensure_ascii=False, indent=1),
    "endnote": f'<?xml version="1.0" encoding="UTF-8"?><xml><records>{ENDNOTE}</records></xml>',
    "jats": f"""<!DOCTYPE article SYSTEM "absent.dtd"><article><back><ref-list><ref><element-citation publication-type="journal">
<name><surname>M&uuml;ller</surname><given-names>Jörg</given-names></name><name><surname>Renn</surname><given-names>Tobias</given-names></name>
<person-group person-group-type="editor"><name><surname>Holm</surname></name></person-group><article-title>{TITLE}</article-title>
<source>Shore Letters</source><year>2021</year><volume>12</volume><fpage>101</fpage><lpage>109</lpage><pub-id pub-id-type="doi">10.99999/a</pub-id>
</element-citation></ref></ref-list></back></article>""",
    "tei": f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><listBibl><biblStruct><analytic><title>{TITLE}</title>
<author><persName><forename>Jörg</forename><surname>Müller</surname></persName></author><author><persName><forename>Tobias</forename>
<surname>Renn</surname></persName></author><idno type="DOI">10.99999/a</idno></analytic><monogr><title level="j">Shore Letters</title>
<imprint><biblScope unit="volume">12</biblScope><biblScope unit="page" from="101" to="109"/><date when="2021-03"/></imprint></monogr></biblStruct></listBibl></TEI>""",
    "scopus csv": ",".join(SCOPUS) + "\n" + ",".join(f'"{cell}"' for cell in CELLS) + "\n",
    "own sheet": "My reading list\n\n" + ";".join(SCOPUS).upper() + "\n;;;\n" + ";".join(f'"{cell}"' for cell in CELLS) + "\n\n",
    "wos tsv": "AF\tTI\tPY\tSO\tVL\tBP\tEP\tDI\n" + "\t".join(CELLS) + "\n",
    "biber": f"""\\entry{{a}}{{article}}{{}}\n\\name{{author}}{{2}}{{}}{{%\n{{{{hash=1}}{{family={{Müller}},familyi={{M\\bibinitperiod}},given={{Jörg}}}}}}%
{{{{hash=2}}{{family={{Renn}},given={{Tobias}}}}}}}}\n\\field{{journaltitle}}{{Shore Letters}}\n\\field{{title}}{{{{{TITLE}}}}}\n\\field{{volume}}{{12}}
\\field{{year}}{{2021}}\n\\field{{pages}}{{101\\bibrangedash 109}}\n\\verb{{doi}}\n\\verb 10.99999/a\n\\endverb\n\\endentry\n""",
    "natbib": f"""\\begin{{thebibliography}}{{1}}\n\\bibitem[{{M{{\\"u}}ller}} \\& Renn(2021)]{{a}}\nM{{\\"u}}ller, Jörg and Renn, Tobias.\n\\newblock {TITLE}.
\\newblock \\emph{{Shore Letters}}, 12:\\penalty0 101--109, 2021.\n\\newblock \\doi{{10.99999/a}}.\n\\end{{thebibliography}}\n""",
}  # fmt: skip


def read(space, content, name=None):
    return list(kg_verify.extract(space.write(content, name)))


def assert_is_the_work(found):
    assert [(c.title, c.authors, c.year, c.venue, c.volume, c.pages, c.doi) for c in found] == [
        (TITLE, ["Müller, Jörg", "Renn, Tobias"], 2021, "Shore Letters", "12", "101-109", "10.99999/a")
    ]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
@pytest.mark.parametrize("text", EXPORTS.values(), ids=EXPORTS)
def test_exports(space, text, encoding, newline):
    assert_is_the_work(read(space, text.replace("\n", newline).encode(encoding)))


@pytest.mark.parametrize(
    ("title", "encodings"),
    [
        *(
            (title, ("utf-8", "cp1252"))
            for title in ("Bär", "Sénéchal", "El Niño", "L’aménagement", "Tië Tébé-Vuçgômô", "Conceição")
        ),
        *((title, ("utf-8", "gb18030")) for title in ("潮汐", "“Tides”")),
    ],
)
@pytest.mark.parametrize("others", [0, 200])
def test_a_few_letters_tell_the_encoding(space, title, encodings, others):
    text = entry(title) + "".join(entry("Tides", key=f"k{number}") for number in range(others))
    assert [read(space, text.encode(encoding))[0].title for encoding in encodings] == [title, title]


def test_html_left_in_a_reference(space):
    [cited] = read(
        space, json.dumps({"text": f"<b>Quill, M.</b> &amp; Renn, T. (2021). {TITLE}. <i>Shore Letters</i>, 12, 1-9."})
    )
    assert (cited.authors, cited.title, cited.venue) == (["Quill, M.", "Renn, T."], TITLE, "Shore Letters")


def test_excel(space):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in (["My reading list"], [], SCOPUS, [int(cell) if cell.isdigit() else cell for cell in CELLS]):
        book.active.append(row)
    book.save(output)
    assert_is_the_work(read(space, output.getvalue()))


@pytest.mark.parametrize(
    ("written", "pmid"),
    [("30,922,926", "30922926"), ("30 922 926", "30922926"), ("30922926.0", "30922926"), ("3.09E+07", None)],
)
def test_a_pmid_as_spreadsheets_show_it(space, written, pmid):
    assert read(space, f'Title,PMID\nOne,"{written}"\n')[0].pmid == pmid


def test_a_bad_row_is_reported_and_hides_no_other(space):
    found = read(space, "Title,Year\nOne,2020\nTwo, and more,2021\n,2022\nFour,2023\n")
    assert [(cited.line, bool(cited.problem)) for cited in found] == [(2, False), (3, True), (4, True), (5, False)]


@pytest.mark.parametrize(
    "code",
    [
        "ADDIN ZOTERO_ITEM CSL_CITATION " + json.dumps({"citationItems": [{"itemData": CSL}]}),
        f"ADDIN EN.CITE <EndNote><Cite>{ENDNOTE}</Cite></EndNote>",
    ],
)
def test_word_fields_and_what_was_added_by_hand(space, code):
    found = read(
        space,
        documents.word(
            PROSE,
            (code,),
            (code,),
            "References",
            f"Müller, J., & Renn, T. (2021). {TITLE}. Shore Letters.",
            *references(1),
        ),
    )
    assert_is_the_work(found[:1])
    assert [cited.title for cited in found[1:]] == TITLES[:1]


def test_word_with_a_typed_list(space):
    found = read(space, documents.word(PROSE, "References", *references(5), "Appendix", PROSE))
    assert [cited.title for cited in found] == TITLES[:5]


def wrapped(text, indent=""):
    return "\n".join(textwrap.wrap(text, 60, subsequent_indent=indent))


FIVE = references(5)
TEXTS = {
    "one a line": "\n".join(FIVE),
    "a stray space": "\n".join(FIVE).replace("\n", "\n ", 1),
    "markdown with a tag": "<div></div>\n\n## References\n" + "\n".join(FIVE),
    "with a title": "My reading list\n\n" + "\n".join(FIVE),
    "wrapped with gaps": "\n\n".join(map(wrapped, FIVE)),
    "hanging": "\n".join(wrapped(text, "    ") for text in FIVE),
    "wrapped only": "\n".join(map(wrapped, FIVE)),
    "numbered and wrapped": "\n".join(wrapped(f"[{n}] {text}") for n, text in enumerate(FIVE, 1)),
    "page number inside": "References\n" + "\n".join(wrapped(f"[{n}] {text}").replace("\n", "\n14\n", 1) for n, text in enumerate(FIVE, 1)),
    "chatbot": f"{PROSE}\n\n1. **Speed**: it is fast.\n2. **Cost**: it is cheap.\n\n**References:**\n\n"
    + "\n".join(f"{n}. {text}" for n, text in enumerate(FIVE, 1)) + "\n\nLet me know if you would like more papers from 2020!",
    "chatbot without a heading": "Here are five papers that you can read:\n\n" + "\n".join(f"- {text}" for text in FIVE) + f"\n\n{PROSE}",
    "markdown paper": f"# Tides\n\n{PROSE}\n\n## References\n\n" + "\n\n".join(FIVE) + f"\n\n## Data\n\n{PROSE}",
}  # fmt: skip


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text(space, text):
    found = read(space, text)
    assert [cited.title for cited in found] == TITLES[:5]
    assert found[-1].raw.endswith("1994.")


def test_standard_input():
    assert [row["line"] for row in rows(cli("extract", "-", input="\n".join(FIVE)))] == [1, 2, 3, 4, 5]


def test_prose_is_no_reference_list(space):
    with pytest.raises(kg_verify.KgVerifyError, match="found no references"):
        read(space, f"Tides\n\n{PROSE}\n\n{wrapped(PROSE)}\n")


PROJECT = {
    "paper/main.tex": "\\documentclass{article}\\begin{document}\n\\citep[see][p.~2]{a, b} % \\cite{commented}\n"
    "\\input{sections/one}\\includegraphics{plot}\\bibliography{strings,refs}\n\\end{document}\n\\cite{after}",
    "paper/sections/one.tex": "\n\\textcites[3]{c}{missing} \\iffalse \\cite{unused} \\fi",
    "paper/strings.bib": '@string{icse = "ICSE"}',
    "paper/refs.bib": "".join(f"@inproceedings{{{key}, title={{Title {key}}}, booktitle=icse}}\n" for key in ("a", "b", "c", "unused")),
    "paper/plot.pdf": "%PDF-1.4 a figure",
    "paper/main.pdf": "%PDF-1.4 the paper",
}  # fmt: skip


@pytest.mark.parametrize("given", ["file", "folder", "zip"])
def test_latex_project(space, given):
    for name, text in PROJECT.items():
        space.write(text, name)
    path = {"file": space.folder / "paper/main.tex", "folder": space.folder / "paper"}.get(given) or space.write(
        documents.zipped(PROJECT)
    )
    found = list(kg_verify.extract(path))
    assert [(cited.key, cited.venue, cited.line) for cited in found] == [
        ("a", "ICSE", 1),
        ("b", "ICSE", 2),
        ("c", "ICSE", 3),
        ("missing", None, 2),
    ]
    assert found[0].file.endswith("paper/refs.bib") and found[3].file.endswith("paper/sections/one.tex")
    assert found[3].remarks == ["The key is undefined: 3 of 4 cited keys have an entry."]


def test_latex_without_a_bibliography_is_not_all_clear(space):
    with pytest.raises(kg_verify.KgVerifyError, match="names no bibliography"):
        read(space, "\\documentclass{article}\\input{glyphtounicode}\\begin{document}\\cite{a}", "main.tex")


def test_latex_falls_back_on_its_bbl(space):
    space.write(EXPORTS["natbib"], "main.bbl")
    assert_is_the_work(read(space, "\\documentclass{article}\\cite{a}\\bibliography{absent}", "main.tex"))


def test_latex_cannot_reach_outside_its_folder(space):
    secret = space.write(entry("A Secret Title", key="a"), "secret.bib")
    main = space.write(
        f"\\documentclass{{article}}\\nocite{{*}}\\input{{main}}\\bibliography{{../secret,{secret},link}}",
        "paper/main.tex",
    )
    (space.folder / "paper/link.bib").symlink_to(secret)
    done = cli("extract", main.parent, status=2)
    assert ("Secret Title" not in done.stdout, done.stdout.count("outside the input")) == (True, 3)


@needs_data
def test_real_files_give_their_true_counts():
    index = json.loads((datasets.DATA / "lists/index.json").read_text(encoding="utf-8"))
    # The index counts the title rows of the first, and calls its own count of the second uncertain.
    expected = {item["file"]: item["entries"] for item in index} | {"excel.csv": 10, "pandoc-apa.docx": 56}
    assert {name: len(list(kg_verify.extract(datasets.DATA / "lists" / name))) for name in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "@a{" + " " * 200_000 + "=}",
        "@a{k, author={a" + " " * 200_000 + "b}}",
        "@a{k, title={" + "random forests: " * 50_000 + "}, author={Leo Breiman}}",
        "\\bibitem{k} A title" + "\\bibitem[" * 20_000,
    ],
    ids=["key", "author", "title", "bibitem"],
)
def test_degenerate_input_ends_in_one_unverifiable_entry(sample, space, text):
    assert [result.verdict for result in sample.check(space.write(text))] == ["unverifiable"]


@pytest.mark.parametrize(
    "text",
    [entry(TITLES[0]) + entry(TITLES[1], key="b"), "".join(f"{n}. {one}\n" for n, one in enumerate(references(2), 1))],
)
def test_a_list_is_not_taken_for_one_reference(text):
    with kg_verify.open_sample() as graph:
        [result] = graph.check_references([text])
        assert result.verdict == "unverifiable" and "several references" in result.findings[0].message
        assert [result.reference.title for result in graph.check_text(text)] == list(TITLES[:2])


def test_a_text_in_place_of_a_path():
    with pytest.raises(kg_verify.KgVerifyError, match="too long"):
        list(kg_verify.extract("tide " * 100))


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("Title\nTides, fog; and moss\nDunes\n", ["Tides, fog; and moss", "Dunes"]),
        ('Title\r\n"Tides, fog"\r\nDunes\r\n', ["Tides, fog", "Dunes"]),
        ('My "list, of 2021\n\nTitle;Authors\nTides, fog;Quill, Mara\n', ["Tides, fog"]),
        ("Title,Authors\nTides,Quill M; Renn T; Marsh A\nFog,Quill M; Renn T; Marsh A\n", ["Tides", "Fog"]),
    ],
)
def test_the_separator_is_the_one_under_which_the_rows_fit(space, text, titles):
    assert [cited.title for cited in read(space, text)] == titles


@pytest.mark.parametrize("header_at", range(4))
@pytest.mark.parametrize("above", ["", "My reading list\n\n", "Exported on,2024-05-03\n"])
def test_a_sheet_that_was_sorted_along_with_its_header(space, above, header_at):
    titles = ["Buoy clocks at sea", "Sea walls in winter", "Why tides turn"]
    lines = [f'{title},"Quill, Mara","Read it.\nTwice.",2019,ICSE\n' for title in titles]
    lines.insert(header_at, "Title,Authors,Notes,Year,Venue\n")
    found = kg_verify.extract(space.write(above + "".join(lines), "list.csv"))
    assert [(cited.title, cited.year) for cited in found] == [(title, 2019) for title in titles]


@pytest.mark.parametrize(
    "above",
    [
        ["Buoy clocks at sea;Quill, M.;n.d.;;;;"],
        ["Buoy clocks at sea;Quill, M.;2019;Shore;2;1-9;", "Fog at sea again;Renn, T.;;;;;", "Sea walls in winter;;;;;;"],
    ],
)  # fmt: skip
def test_rows_above_the_header_that_lack_most_fields(space, above):
    below = ["Title;Authors;Year;Journal;Volume;Pages;DOI", "Why tides turn;Orlo, N.;2020;Shore;3;1-9;10.99999/b"]
    found = kg_verify.extract(space.write("\n".join(["My reading list", *above, *below]), "list.csv"))
    assert [cited.title for cited in found] == [row.partition(";")[0] for row in (*above, below[1])]
