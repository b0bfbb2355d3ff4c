"""GOST, German and footnote styles, journal macros, and references in two scripts."""

import json

import pytest

import kg_verify
from kg_verify.readers import entry_works
from tests.conftest import cli, crossref, entry, rows
from tests.office_files import docx


def fields(cited):
    return cited.authors, cited.title, cited.venue, cited.year, cited.volume, cited.pages


STYLES = {
    "Holvane, M. Drift of lichens / M. Holvane, D. Okaru // Coastal Botany. – 2018. – Vol. 41, № 3. – P. 211–229.": (
        ["M. Holvane", "D. Okaru"], "Drift of lichens", "Coastal Botany", 2018, "41", "211-229"),
    "Дрейф лишайников [Текст] / М. А. Холванов [и др.] // Вестник берега. — 2018. — Т. 4, № 3. — С. 21–29.": (
        ["М. А. Холванов", "others"], "Дрейф лишайников", "Вестник берега", 2018, "4", "21-29"),
    "Холванов М.А., Окару Д. Дрейф в 1990 году // Вестник берега. 2018. № 3. С. 21–29 (дата обращения: 01.02.2020).": (
        ["Холванов М.А.", "Окару Д."], "Дрейф в 1990 году", "Вестник берега", 2018, None, "21-29"),
    "Холванов, М. А. Лишайники : учеб. пособие / М. А. Холванов ; под ред. Д. Окару. – М. : Чайка, 2009. – 231 с.": (
        ["М. А. Холванов"], "Лишайники", None, 2009, None, None),
    "Wendtland, Gesa/Okaru, Dirk (2004): Deichrecht. Eine Studie. In: Zeitschrift für Küsten 12, H. 3, S. 33–58.": (
        ["Wendtland, Gesa", "Okaru, Dirk"], "Deichrecht. Eine Studie", "Zeitschrift für Küsten", 2004, "12", "33-58"),
    "Wendtland, Gesa: Sielachten. In: Okaru, Dirk (Hrsg.): Deich und Dorf. Frankfurt a. M.: Möwe 2007, S. 101–126.": (
        ["Wendtland, Gesa"], "Sielachten", "Deich und Dorf", 2007, None, "101-126"),
    "Wendtland, Gesa (2009): Deiche um 1800. 2., erw. Aufl. Kiel: Möwe.": (
        ["Wendtland, Gesa"], "Deiche um 1800", None, 2009, None, None),
    "Wendtland, Gesa: Deich und Dorf. Kiel 2009.": (["Wendtland, Gesa"], "Deich und Dorf", None, 2009, None, None),
    "Gesa Wendtland, Deich und Dorf, in: Zeitschrift für Küsten 12 (2004), S. 33–58.": (
        ["Gesa Wendtland"], "Deich und Dorf", "Zeitschrift für Küsten", 2004, "12", "33-58"),
}  # fmt: skip


@pytest.mark.parametrize("text", STYLES)
def test_styles_that_are_read_by_rule(sample, text):
    [result] = sample.check_references([text])
    assert fields(result.reference) == STYLES[text]


def test_gost_is_checked_by_the_authors_after_the_slash(space):
    space.load(crossref("10.99999/a", "Drift of lichens on basalt", "Mira Holvane"))
    cited = "Holvane, M. Drift of lichens on basalt / {} // Journal of Coastal Computing. – 2021. – № 3."
    assert space.check(cited.format("M. Holvane")).verdict == "verified"
    assert space.check(cited.format("M. Holvane, D. Okaru")).verdict == "mismatch"


def test_ders_and_dies_stand_for_the_authors_before(space):
    listed = (
        "Literaturverzeichnis\n\nWendtland, Gesa (2004): Deichrecht. In: Zeitschrift für Küsten 12, S. 33–58.\n\n"
        "Dies. (2007): Sielachten. In: ebd. 15, S. 101–126.\n\nDies./Okaru, Dirk (2009): Deich und Dorf. Kiel: Möwe.\n"
    )
    found = rows(cli("extract", space.write(listed, "list.txt")))
    assert [(row["authors"], row["title"], row["venue"], row["year"]) for row in found[1:]] == [
        (["Wendtland, Gesa"], "Sielachten", "Zeitschrift für Küsten", 2007),
        (["Wendtland, Gesa", "Okaru, Dirk"], "Deich und Dorf", None, 2009),
    ]


NOTES = {
    "Mara Quill, Tidal Memory (London: Gull, 2001), 45.": [(["Mara Quill"], "Tidal Memory", None, 2001, None, None)],
    "This is disputed. See also Mara Quill and Tobias Renn, “Salt and Sleep,” Coastal Studies 12, no. 3 (2001): 45;"
    " cf. Ada Lisk, “Dunes,” in Essays on Sand, ed. B. Orrow (Leeds: Gull, 1999), 7, who thinks otherwise.": [
        (["Mara Quill", "Tobias Renn"], "Salt and Sleep", "Coastal Studies", 2001, "12", None),
        (["Ada Lisk"], "Dunes", "Essays on Sand", 1999, None, None),
    ],
    "M Quill, ‘The Tide’s Law’ (2005) 121 LQR 45, 50; A Lisk, Dunes (2nd edn, OUP 2009) 68.": [
        (["M Quill"], "The Tide’s Law", "LQR", 2005, "121", "45"),
        (["A Lisk"], "Dunes", None, 2009, None, None),
    ],
    "Mara Quill, The Law of Tides, 89 Coast. L. Rev. 1685, 1700 (1976).": [
        (["Mara Quill"], "The Law of Tides", "Coast. L. Rev.", 1976, "89", "1685")
    ],
    "Vgl. Gesa Wendtland, Deichrecht, in: Zeitschrift für Küsten 12 (2004), S. 40; dies., Sielachten, Kiel 2007, S. 3.": [
        (["Gesa Wendtland"], "Deichrecht", "Zeitschrift für Küsten", 2004, "12", None),
        (["Gesa Wendtland"], "Sielachten", None, 2007, None, None),
    ],
    "Quill, M., & Renn, T. (2001). Salt and sleep in rats. Coastal Studies, 12(3), 45–50. They used rats.": [
        (["Quill, M.", "Renn, T."], "Salt and sleep in rats", "Coastal Studies", 2001, "12", "45-50")
    ],
    "Ibid., 45.": [],
    "Ebd., S. 1990 f.": [],
    "Quill, Tidal Memory, 45; Renn (n 3) 12; Lisk 1999, 7; see Orrow (2001).": [],
    "In 1953, Mara Quill, then a student, saw the flood (the worst since 1825). Nobody believed her.": [],
    "Quill v Renn [2001] UKHL 1; Coast Protection Act 1949, s 4.": [],
}


@pytest.mark.parametrize("note", NOTES)
def test_a_footnote_gives_a_row_for_each_full_citation(note):
    assert list(map(fields, entry_works.read_note(note, "3", None))) == NOTES[note]


@pytest.mark.parametrize("short", ["M. Quill, Tidal Memory: A Study (2001), 50.", "M. Quill, Tidal Memory (2001), 50."])
def test_a_short_form_with_a_year_is_no_new_work(space, short):
    notes = ["Mara Quill, Tidal Memory: A Study (London: Gull, 2001), 45.", short]
    assert len(list(kg_verify.extract(space.write(docx(footnotes=notes))))) == 1


@pytest.mark.parametrize(
    "cited",
    [
        entry("Dust lanes in dwarf spirals", kind="article", journal="JOURNAL"),
        "Quill, M., & Renn, T. 2021, Dust lanes in dwarf spirals, JOURNAL, 812, 77",
    ],
)
def test_journal_macros_are_checked_as_their_journals(space, cited):
    space.load(crossref("10.99999/a", "Dust lanes in dwarf spirals", venue="The Astrophysical Journal"))
    for journal in ("\\apj", "ApJ"):
        result = space.check(cited.replace("JOURNAL", journal))
        assert (result.verdict, "venue" in result.compared) == ("verified", True)
    assert space.check(cited.replace("JOURNAL", "\\mnras")).verdict != "verified"


def test_journal_macros_in_a_bbl_file(space):
    item = "\\bibitem[{Quill(2015)}]{q} {Quill}, M., \\& {Renn}, T. 2015, \\mnras, 451, 1203"
    [row] = rows(cli("extract", space.write(f"\\begin{{thebibliography}}{{}}\n{item}\n", "a.bbl")))
    assert (row["venue"], row["volume"]) == ("Monthly Notices of the Royal Astronomical Society", "451")


def test_a_bilingual_reference_is_not_accused(space):
    record = json.loads(crossref("10.99999/a", "滨海盐土中微塑料的迁移规律", "明岚 邵, 景行 缪", "滨海土壤学报"))
    space.load(json.dumps(record) + "\n")
    cited = (
        "Shao, M., and J. Miao. 2021. “Transport of Microplastics in Saline Soil 滨海盐土中微塑料的迁移规律.”"
        " Acta Litoralis 滨海土壤学报 57 (3): 612–621. https://doi.org/10.99999/a"
    )
    result = space.check(cited)
    assert result.work and result.verdict == "unverifiable"


def test_a_russian_reference_is_not_accused_by_its_english_record(space):
    space.load(crossref("10.99999/a", "Drift of lichens on basalt", "Mikhail Kholvanov, Yuri Petrov"))
    result = space.check("Холванов М., Петров Ю. Дрейф лишайников // Вестник берега. 2021. № 4. DOI: 10.99999/a")
    assert result.work and result.verdict == "unverifiable"
