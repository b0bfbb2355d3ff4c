"""`fix` on RIS, CSL-JSON and LaTeX projects, and its promise that an entry ends wholly right or untouched."""

import json
import random

import pytest

from benchmarks import generator, styles
from kg_verify import KgVerifyError
from tests.conftest import cli, crossref, dblp, entry, paper

TIDE = "Tidal Memory of Recurrent Networks in Coastal Sensors"
RIS = f"""Exported on Monday

TY  - JOUR
ID  - tide
AU  - Quill, M.
AU  - Holt, K.
TI  - {TIDE.replace("Recurrent", "Spectral")}
JO  - J. Coastal Computing
PY  - 2021/06/01/
N1  - café
ER  - 

TY  - JOUR
ID  - moved
AU  - Marsh, Ada
TI  - Salt Tolerance of Sparse Compilers at Sea
JF  - International Conference on Machine Learning
JA  - ICML
VL  - 521
SP  - 436
EP  - 444
PB  - Shore Press
PY  - 2021
ER  - 
"""  # noqa: W291
CSL = """[
\t{ "id": "salt", "type": "paper-conference", "note": "caf\\u00e9 \\/ 1.0",
\t  "title": "Salt Tolerance of Sparse Compilers at Sea",
\t  "author": [ {"given": "Ada", "family": "Marsh"} ],
\t  "container-title": "ICSE",
\t  "issued": { "date-parts": [ [ "2015", 6 ] ] } },
\t{"publisher":"Shore Press","id":7,"type":"article-journal","title":"Salt Tolerance of Sparse Compilers at Sea",
\t "author":[{"family":"Marsh","given":"A."}],"container-title":"Nature","volume":521,"issued":{"raw":"2021"}}
]
"""


@pytest.fixture
def graph(space):
    space.load(crossref("10.5001/jcc.12", TIDE, "Mara Quill, Tobias Renn, Kasimir Holt"))
    salt = paper("a", "Salt Tolerance of Sparse Compilers at Sea", "Ada Marsh", pages="11-22")
    space.load(dblp(salt, paper("b", "Harbour Fog Forecasts from Gull Calls", venue="ICML")), complete=True)
    with space.open() as opened:
        yield opened


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_ris(graph, space, newline, encoding):
    before = RIS.replace("AU  - Holt", "AU  - Renn, T.\nAU  - Holt")
    path = space.write(before.replace("\n", newline).encode(encoding), "refs.ris")
    graph.fix(path, write=True, add_ids=True)
    after = before.replace("Spectral", "Recurrent").replace("café\n", "café\nDO  - 10.5001/jcc.12\n")
    after = after[: after.index("TY  - JOUR\nID  - moved")] + (
        "TY  - CPAPER\nID  - moved\nAU  - Marsh, Ada\nTI  - Salt Tolerance of Sparse Compilers at Sea\n"
        "SP  - 11\nEP  - 22\nPY  - 2021\nT2  - ICSE\nER  - \n"
    )
    assert path.read_bytes() == after.replace("\n", newline).encode(encoding)


def test_ris_authors(graph, space):
    before = RIS.replace("Spectral", "Recurrent").replace("2021/", "2015/")
    after = RIS.replace("Spectral", "Recurrent").replace("AU  - Holt", "AU  - Renn, T.\nAU  - Holt")
    assert graph.fix(space.write(before), only=["tide"]).after == after


def test_csl_json(graph, space):
    after = CSL.replace('"2015"', '"2021"').replace('"publisher":"Shore Press",', "").replace(',"volume":521', "")
    after = after.replace("article-journal", "paper-conference").replace("Nature", "ICSE")
    assert graph.fix(space.write(CSL)).after == after


@pytest.fixture
def project(space):
    tex = "\\documentclass{article}\\begin{document}\\cite{a,b}\\bibliography{bib/names,bib/refs,more}\\end{document}"
    wrong = entry("Salt Tolerance of Sparse Compilers at Sea", "Ada Marsh", year=2015, key="a")
    space.write('@string{icse = "ICSE"}\n', "paper/bib/names.bib")
    space.write(wrong.replace("{ICSE}", "icse") + wrong.replace("{a,", "{uncited,"), "paper/bib/refs.bib")
    space.write(wrong.replace("{a,", "{b,"), "paper/more.bib")
    space.write('{"name": "settings"}', "paper/settings.json")
    return space.write(tex, "paper/main.tex")


@pytest.mark.parametrize("whole", [False, True])
def test_a_latex_project_has_its_cited_entries_corrected(graph, space, project, whole):
    given = project.parent if whole else project
    assert [correction.fixed for correction in graph.fix_files(given)] == [["a"], ["b"]]
    assert cli("fix", "--graph", space.graph, given, status=1).stdout.count("+++") == 2
    cli("fix", "--graph", space.graph, "--write", given)
    cli("check", "--graph", space.graph, given)
    assert (project.parent / "bib/refs.bib").read_text().count("2015") == 1


def test_a_projects_own_accepted_entries_stay(graph, space, project):
    space.write('[[accept]]\nkey = "a"\nreason = "As printed"\n', "paper/kg-verify.toml")
    assert "refs.bib" not in cli("fix", "--graph", space.graph, project.parent, status=1).stdout


@pytest.mark.parametrize("content", [b"%PDF-1.4\n\xff\x00", b"Quill, M. (2021). Tides. ICSE.", b'[{"title": "Tides"'])
def test_other_files_are_refused(graph, space, content):
    with pytest.raises(KgVerifyError, match=r"edits BibTeX|not valid JSON"):
        graph.fix(space.write(content))


def _as_bibtex(work, key, rng):
    return styles.bibtex(work, key, rng.choice(["full", "inverted", "initials", "apa"])) + "\n"


def _as_ris(work, key, _):
    lines = [("TY", "JOUR" if work.journal else "CONF"), ("ID", key), ("TI", work.title)]
    lines += [("AU", f"{family}, {given}") for given, family in work.authors]
    lines += [("T2", work.venue), ("PY", work.year), ("VL", work.volume), ("SP", work.pages), ("DO", work.doi)]
    lines.append(("UR", work.arxiv and f"https://arxiv.org/abs/{work.arxiv}"))
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - \n\n"


def _as_csl(work, key, _):
    item = {"id": key, "type": "article-journal" if work.journal else "paper-conference", "title": work.title}
    item["author"] = [{"family": family, "given": given} for given, family in work.authors]
    item |= {"container-title": work.venue, "issued": {"date-parts": [[work.year]]}, "volume": work.volume}
    item |= {"page": work.pages, "DOI": work.doi, "number": work.arxiv and f"arXiv:{work.arxiv}"}
    return json.dumps({name: value for name, value in item.items() if value}) + "\n"


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("write", [_as_bibtex, _as_ris, _as_csl])
def test_an_entry_ends_wholly_right_or_untouched(sample, tmp_path, write, seed):
    rng, works = random.Random(seed), generator.works(generator.export(sample), 200, seed=0)
    spoiled = []
    for work in works:
        for _, spoil in rng.sample(list(generator.ERRORS.values()), rng.choice([0, 1, 1, 1, 2, 3])):
            work = spoil(work, rng) or work
        spoiled.append(work)
    texts = [write(work, f"k{n}", rng) for n, work in enumerate(spoiled)]
    path = tmp_path / "references"
    path.write_text("".join(texts), encoding="utf-8")
    correction = sample.fix(path, write=True)
    for right, cited, text, result in zip(works, spoiled, texts, sample.check(path), strict=True):
        assert (text in correction.after) == (result.key not in correction.fixed)
        if result.key in correction.fixed:
            now = result.reference
            assert cited != right and result.verdict == "verified"
            assert (now.title.lower(), now.year, len(now.authors)) == (
                right.title.lower(),
                right.year,
                len(right.authors),
            )
    assert len(correction.fixed) > sum(cited != right for cited, right in zip(spoiled, works, strict=True)) / 3
    assert sample.fix(path).fixed == []
