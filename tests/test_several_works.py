"""Entries that hold several works, or lean on the work before."""

import json
import time

import pytest

from tests.conftest import cli, codes, crossref, dblp, paper, rows

FIRST = "M. Quill and T. Renn. Tidal memory of recurrent networks. In ICSE, 2021."
SECOND = "A. Lisk and B. Orrow. Salt tolerance of sparse compilers. In ICSE, 2021."
LAST = "P. Garnet. Nickel relays for caged nitrones. Organomet. Rep. 9, 301 (2017)."


def extracted(space, *entries):
    listed = "".join(f"[{number}] {entry}\n" for number, entry in enumerate([*entries, LAST], 1))
    return rows(cli("extract", space.write(f"References\n{listed}", "list.txt")))[:-1]


@pytest.fixture
def loaded(space):
    space.load(dblp(paper("a", "Tidal memory of recurrent networks")), complete=True)
    return space


SEVERAL = [
    f"{FIRST[:-1]}; {SECOND}",
    f"{FIRST}\n{SECOND}",
    f"{FIRST} See also {SECOND}",
    f"(a) {FIRST} (b) {SECOND}",
    f"For reviews, see: a) {FIRST[:-1]}; b) {SECOND}",
    "M. Quill, Phys. Rev. B 12, 345 (1990); A. Lisk and B. Orrow, Nature 7, 8 (1991).",
    "M. Quill, Phys. Rev. B 12, 345 (1990), and A. Lisk, ibid. 13, 456 (1991).",
    "Quill, M.; Renn, T. J. Synth. Methods 2015, 62, 1140–1147. Lisk, A.; Orrow, B. Org. Rep. 2017, 9, 301–309.",
    "Quill M, Renn T. Tidal memory in mice. J Coast Med. 2019;12:3. Lisk A. Salt and sleep in rats. Sleep. 2020;4:5-9.",
    "Quill, M. (2001). Tidal memory in mice. Gull Press.\nLisk, A., & Orrow, B. (2003). Salt and sleep. Sleep, 4, 5–9.",
    "Quill, M., & Renn, T. 2015, ApJ, 812, 77; Lisk, A. 2016, MNRAS, 451, 1203",
]


def test_each_work_of_an_entry_gets_a_row(space):
    found = extracted(space, *SEVERAL)
    assert [row["key"] for row in found] == [f"{n}{letter}" for n in range(1, len(SEVERAL) + 1) for letter in ("", "b")]
    assert all("Quill" in row["authors"][0] for row in found[::2])
    assert all("Lisk" in row["authors"][0] for row in found[1::2])


@pytest.mark.parametrize(
    ("entry", "years"),
    [
        ("王小明, 李华. 潮汐传感器的故障检测[J]. 海岸学报, 2019, 42(3): 45-48. 张伟. 港口雾的预测[J]. 海雾, 2016, 5(3): 8-16.", [2019, 2016]),
        ("王小明. 潮汐研究[M]. 北京: 海鸥出版社, 2020.[5] 李华. 港口雾[M]. 上海: 海鸥出版社, 2012.", [2020, 2012]),
        (f"{FIRST} 陈明，赵强．海堤的可靠性研究［J］．海岸学报，2020，31（1）：67-92．", [2021, 2020]),
        ("王小明：《潮汐研究》，北京：海鸥出版社，2019年；李华：《港口雾》，上海：海鸥出版社，2020年。", [2019, 2020]),
        ("山田太郎・佐藤花子（2019）「潮汐の記憶について」『海岸研究』12, 34-56. 鈴木一郎（2020）「港湾の霧の予測」『海霧』3, 1-9.", [2019, 2020]),
        ("김민수, 이영희 (2018). 조석 센서의 결함 탐지. 해안학회지, 12(3), 45-67. 박철수 (2020). 항만 안개 예측 연구. 안개, 3(1), 1-9.", [2018, 2020]),
    ],
)  # fmt: skip
def test_chinese_japanese_and_korean_works_that_run_together(space, entry, years):
    assert [(row["key"], row["year"]) for row in extracted(space, entry)] == list(zip(["1", "1b"], years, strict=True))


SINGLE = [
    "Wang X, Li H. Faults of tidal sensors[J]. Coast, 2019, 42(3): 45-48. 王小明, 李华. 潮汐传感器的故障[J]. 海岸, 2019, 42(3): 45-48.",
    "王小明. 潮汐的记忆[C]//第12届海岸会议, 2019. 北京: 海鸥出版社, 2020: 1-9.",
    "Quill M, Renn T. The 2011 floods and sleep. J Coast Med. 2019;12:3. Epub 2018 Dec 3.",
    "Quill, M.; Renn, T. In Tides 2014; Lisk, A., Orrow, B., Eds.; Gull Press: New York, 2015; pp 1–9.",
    "M. Quill. Tidal memory. Mind 3, 4 (1950). Reprinted in A. Lisk and B. Orrow, Readings on the tides, Gull, 1990.",
    "M. Quill. Gezeiten. Gull, 1950. Translated as: A. Lisk and B. Orrow, Memory of the tides, Gull, 1990.",
    "M. Quill, Phys. Rev. B 12, 345 (1990); Erratum: ibid. 13, 456 (1991).",
    "M. Quill, Phys. Rev. B 12, 345 (1990); 13, 456(E) (1991).",
    "M. Quill, Zh. Eksp. Teor. Fiz. 12, 345 (1960) [M. Quill, Sov. Phys. JETP 9, 45 (1961)].",
    "M. Quill, Zh. Eksp. Teor. Fiz. 12, 345 (1960); Sov. Phys. JETP 9, 45 (1961).",
    "M. Quill, Angew. Chem. 2001, 113, 12; Angew. Chem. Int. Ed. 2001, 40, 11.",
    "Quill, M. (2001). Tides since 1990. In: A. Lisk and B. Orrow, Essays on the coast, pp. 1–9. Gull, 2001.",
    "Quill, M. (2001). Tides of 1990. A. Lisk & B. Orrow (Eds.), Essays on the coast in 2000 (pp. 1–9). Gull.",
    "Квилл М. Память приливов // Берег. 2019. Т. 4. С. 5–9. Quill M. Memory of the tides. Bereg. 2019;4:5–9.",
    "Quill, M. (2001). Lipoprotein (a) and apolipoprotein (b) in 1990. Phys. Status Solidi (b) 12, 345.",
    "Quill, M. (2001). Two questions of 1990: (a) Why tides? (b) Why memory? Mind, 3, 4–9.",
    "M. Quill. Tidal memory. In ICSE 2019, Montreal, QC, Canada, May 25-31, 2019. Curran Associates, Inc., 2019.",
]


def test_one_work_never_becomes_two(space):
    assert [row["key"] for row in extracted(space, *SINGLE)] == [str(n) for n in range(1, len(SINGLE) + 1)]


def test_what_is_left_out_comes_from_the_work_before(space):
    found = extracted(
        space,
        "M. Quill, Phys. Rev. B 12, 345 (1990); ibid. 13, 456 (1991); 14, 567 (1992); Nature 7, 8 (1993).",
        "A. Lisk, ibid. 9, 10 (1994).",
        "Idem, Salt and sleep in rats, Sleep 4, 5 (1995); ibid., p. 7.",
        "Ibid., 45.",
    )
    assert [(row["key"], row["authors"], row["venue"], row["year"]) for row in found] == [
        ("1", ["M. Quill"], "Phys. Rev. B", 1990),
        ("1b", ["M. Quill"], "Phys. Rev. B", 1991),
        ("1c", ["M. Quill"], "Phys. Rev. B", 1992),
        ("1d", ["M. Quill"], "Nature", 1993),
        ("2", ["A. Lisk"], "Nature", 1994),
        ("3", ["A. Lisk"], "Sleep", 1995),
        ("4", ["A. Lisk"], "Sleep", 1995),
    ]


def test_a_bibitem_keeps_its_key_for_its_first_work(space):
    bbl = f"\\begin{{thebibliography}}{{1}}\n\\bibitem{{tides}} {FIRST[:-1]}; {SECOND}\n\\end{{thebibliography}}"
    assert [row["key"] for row in rows(cli("extract", space.write(bbl, "a.bbl")))] == ["tides", "tidesb"]


def test_a_single_row_is_flagged_for_any_of_its_works(loaded):
    result = loaded.check(f"{FIRST} {SECOND}")
    assert result.verdict == "not_found"
    assert result.reference.raw == f"{FIRST} {SECOND}"
    assert "Salt tolerance" in result.reference.problem


@pytest.mark.parametrize(
    "other",
    [
        "A. Lisk and B. Orrow. Salt tolerance of sparse compilers.",
        "Salt tolerance of sparse compilers. In ICSE, 2020.",
        "Ada Lisk. Salt Tolerance Of Sparse Compilers. Gull, 2020.",
        "Lisk et al., Salt Tolerance, ICSE 2020.",
    ],
)
def test_leftover_text_that_could_be_a_work_stops_a_pass(loaded, other):
    path = loaded.write(json.dumps({"id": "x", "text": f"{FIRST} {other}"}), "rows.jsonl")
    [row] = rows(cli("check", "--graph", loaded.graph, "--format", "jsonl", path, status=2))
    assert row["verdict"] == "unverifiable"
    assert other in row["findings"][-1]["message"]


@pytest.mark.parametrize(
    "remark",
    [
        "Association for Computing Machinery, New York, NY, USA.",
        "Accessed on the third of March, 2023.",
        "This is the paper that we have followed since 2022.",
        "Reprinted in A. Lisk and B. Orrow, Readings on the tides, 2023.",
    ],
)
def test_other_leftover_text_does_not(loaded, remark):
    assert loaded.check(f"{FIRST} {remark}").verdict == "verified"


def test_a_second_doi_is_another_work(space):
    space.load(crossref("10.99999/tides", "Tidal memory in mice"))
    cited = "Quill, M., & Renn, T. (2021). Tidal memory in mice. Journal of Coastal Computing. doi:10.99999/tides"
    assert space.check(cited).verdict == "verified"
    assert "leftover" in codes(space.check(f"{cited}; doi:10.99999/salt.2020"))


@pytest.mark.parametrize("piece", ["A. Quill, ", "1990. Quill, M., ", "(a) 1990 (b) ", "; 1990", "\n", f"{FIRST} "])
def test_time_stays_linear(sample, piece):
    started = time.process_time()
    list(sample.check_references([f"{FIRST} {piece * (19_000 // len(piece))}, 1990."]))
    assert time.process_time() - started < 5
