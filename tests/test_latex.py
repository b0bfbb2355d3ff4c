"""LaTeX projects: every way to cite, and the compiled files beside the source."""

import time

import pytest

import kg_verify
from tests import documents
from tests.conftest import cli, entry, rows
from tests.documents import TITLES, references

KEYS = ("known", "hidden", "spare")
BIB = "".join(entry(title, key=key, ids=f"old-{key}") for key, title in zip(KEYS, TITLES, strict=False))


def project(space, body, preamble="", bib=BIB):
    space.write(bib, "p/refs.bib")
    text = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\\cite{{known}}\n{body}\n"
    return space.write(text + "\\bibliography{refs}\n\\end{document}", "p/main.tex")


def keys(path):
    return [cited.key for cited in kg_verify.extract(path)]


CITING = [
    (r"\newcommand{\see}[1]{\citep{#1}}", r"\see{KEY}"),
    (r"\newcommand*\see[2][p.~1]{(see \cite[#1]{#2})}", r"\see{KEY} \see[p.~2]{known}"),
    (r"\newcommand{\mycite}[2]{\cite[#1]{#2}}", r"\mycite{page 3}{KEY}"),
    (r"\def\see#1#2{#1~\cite{#2}}", r"\see{As in}{KEY}"),
    (r"\def\see(#1){\cite{#1}}", r"\see(KEY)"),
    (r"\NewDocumentCommand{\see}{s o m}{\IfNoValueTF{#2}{\cite{#3}}{\cite[#2]{#3}}}", r"\see*[3]{KEY}"),
    (r"\newcommand{\outer}[1]{\inner{known,#1}}\newcommand{\inner}[1]{\cite{#1}}", r"\outer{KEY}"),
    (r"\let\see\cite\let\also=\see", r"\also[3]{KEY}"),
    (r"\let\old\cite\renewcommand{\cite}[1]{\mbox{\old{#1}}}", r"\cite{KEY}"),
    (r"\newcommand{\tides}{Tides~\cite{KEY}}\newcommand{\unused}{\cite{spare}}", r"\tides{}"),
    (r"\newcommand{\ours}{KEY}", r"\cite{\ours}"),
    (r"\let\ifdraft\iffalse", r"\cite{KEY}"),
    (r"\newcommand{\citeneeded}[1]{\textbf{#1}}", r"\citeneeded{a source} \textsc{spare} \label{spare} \cite{KEY}"),
    ("", r"\textcquote[3]{KEY}{Some words}"),
    ("", r"\foreignblockcquote{german}[3]{KEY}{Worte}"),
    ("", r"\begin{displaycquote}[3]{KEY} Words \end{displaycquote}"),
    ("", r"\volcite[see]{3}[12]{KEY}"),
    ("", r"\pvolcites{3}[12]{known}{4}{KEY}"),
    ("", r"\citep[but see \citealt{KEY}]{known}"),
    ("", r"\cite{known,*KEY}"),
    ("", r"\url{http://a.example/100%} \href{http://a.example/x%20y}{it} \verb|%| \cite{KEY}"),
    ("", "a line\\\\% \\cite{spare}\n5\\% \\cite{KEY}"),
    ("", "\\begin{lstlisting}[caption={From \\cite{KEY}}]\n\\cite{spare}\n\\end{lstlisting}"),
]


@pytest.mark.parametrize(("preamble", "body"), CITING)
@pytest.mark.parametrize("key", ["hidden", "undefined"])
def test_ways_to_cite(space, preamble, body, key):
    assert keys(project(space, body.replace("KEY", key), preamble.replace("KEY", key))) == ["known", key]


def test_macros_of_the_projects_own_class_and_packages(space):
    space.write(r"\RequirePackage{style/short}\def\cite#1{\@citex[]{#1}}\def\help{\cite{example}}", "p/own.sty")
    space.write("\\newcommand{\\see}[1]{%\n\\cite{#1}}\\newcommand{\\chap}[1]{\\input{\\dir/#1}}", "p/style/short.sty")
    space.write("\\see{known}\n\\see{\nhidden}\n\\see{undefined}", "p/parts/one.tex")
    found = list(kg_verify.extract(project(space, r"\chap{one}", r"\usepackage{url,own}\def\dir{parts}").parent))
    assert [cited.key for cited in found] == ["known", "hidden", "undefined"]
    assert (found[2].file.endswith("one.tex"), found[2].line) == (True, 4)


def test_an_alias_is_its_entry_and_the_uncited_are_counted(space):
    [paper] = kg_verify.extract_papers(project(space, r"\cite{old-hidden, old-known}"))
    assert [cited.key for cited in paper.references] == ["known", "hidden"]
    assert paper.notes == ["Not cited, and so not checked: 1 of the bibliography's 3 entries (spare)."]


def test_a_key_in_an_unknown_command_counts(space):
    _, cited = kg_verify.extract(project(space, r"\source[3]{some words}{hidden}"))
    assert (cited.key, "\\source" in cited.remarks[0]) == ("hidden", True)


def test_keys_that_differ_only_in_case(space):
    assert keys(project(space, r"\cite{Known,HIDDEN}", bib=BIB + entry(TITLES[5], key="Known"))) == [
        "known",
        "Known",
        "hidden",
    ]


def test_a_missing_file_that_nothing_is_cited_from_is_only_noted(space):
    assert "abbreviations is missing" in cli("extract", project(space, r"\bibliography{abbreviations}")).stderr
    cli("extract", project(space, r"\cite{undefined}\bibliography{more}"), status=2)


def test_a_bibliography_within_the_source(space):
    embedded = f"\\begin{{filecontents*}}{{\\jobname.bib}}\n{BIB}\\end{{filecontents*}}\n"
    text = embedded + r"\documentclass{article}\begin{document}\cite{hidden}\bibliography{\jobname}"
    assert keys(space.write(text, "main.tex")) == ["hidden"]


def test_a_list_typed_by_hand(space):
    items = "".join(f"\\item {text}\n" for text in references(3))
    text = "\\documentclass{article}\\begin{document}\n\\section*{References}\n\\begin{enumerate}\n"
    found = kg_verify.extract(space.write(text + items + "\\end{enumerate}", "p/main.tex").parent)
    assert [(cited.title, cited.line) for cited in found] == list(zip(TITLES, (4, 5, 6), strict=False))


AMSREFS = r"""\begin{biblist}
\bib*{shore}{book}{title={Shore Methods}, date={2019}}
\bib{a}{article}{author={Quill, Mara}, author={M\"uller, J\"org}*{inverted={yes}}, title={Salt in {T}idal Sensors},
  journal={Shore Letters}, volume={12}, date={2021-03}, pages={101\ndash 109}, review={\MR{1}}, doi={10.99999/a}}
\bib{b}{article}{author={Renn, T.}, title={Fog}, conference={title={Coastal Computing}, date={2018}}}
\bib{c}{incollection}{author={Renn, T.}, title={Buoys}, xref={shore}}
\bib{d}{article}{author={Renn, T.} title {Walls}}
\end{biblist}"""


@pytest.mark.parametrize("around", ["%s", "\\documentclass{amsart}\\begin{document}\\cite{a}*{Lemma 1}%s"])
def test_amsrefs(space, around):
    a, b, c, d = kg_verify.extract(space.write(around % AMSREFS))
    assert (a.authors, a.title, a.year) == (["Quill, Mara", "Müller, Jörg"], "Salt in Tidal Sensors", 2021)
    assert (a.venue, a.pages, a.doi, a.line) == ("Shore Letters", "101-109", "10.99999/a", 3)
    assert [(b.venue, b.year), (c.venue, c.year)] == [("Coastal Computing", 2018), ("Shore Methods", 2019)]
    assert [bool(cited.problem) for cited in (a, b, c, d)] == [False, False, False, True]


PRINTED = f"M. Quill and T. Renn. {TITLES[0]}. In Proc. ICSE, 2021."
OTHER = [
    references(9)[8],
    PRINTED.replace("2021", "2015"),
    PRINTED.replace("M. Quill and T. Renn", "N. Orlo and P. Skarn"),
    PRINTED.replace("tidal sensors", "tidal sensors with quantum kernels"),
]


def compiled(space, suffix, texts):
    listed = "".join(f"\\bibitem{{known}} {text}\n" for text in texts)
    space.write(documents.pdf(texts) if suffix == "pdf" else listed, f"p/main.{suffix}")


@pytest.mark.parametrize("other", OTHER)
@pytest.mark.parametrize("suffixes", [["pdf"], ["bbl"], ["pdf", "bbl"]])
def test_a_compiled_file_adds_only_its_other_works(space, suffixes, other):
    main = project(space, "")
    for suffix in suffixes:
        compiled(space, suffix, [PRINTED, other])
    first, second = kg_verify.extract(main.parent)
    assert (first.file[-3:], second.file[-3:], " ".join(second.raw.split())) == ("bib", suffixes[0], other)
    assert list(kg_verify.extract(main)) == [first, second]


def test_a_style_without_titles_lists_the_same_works(space):
    main = project(space, "", bib=entry(TITLES[0], key="known", journal="Shore Letters", volume=12, pages="101--109"))
    listed = ["M. Quill and T. Renn, Shore Lett. 12, 101 (2021).", "M. Quill and T. Renn, Shore Lett. 47, 880 (2021)."]
    compiled(space, "bbl", listed)
    assert [cited.raw for cited in kg_verify.extract(main)][1:] == listed[1:]


@pytest.mark.parametrize(
    "content",
    [b"%PDF-1.4 cut off", documents.Typesetter().paragraph(documents.PROSE).done(), documents.pdf([PRINTED])],
    ids=range(3),
)
def test_a_pdf_that_adds_nothing_is_named_and_fails_nothing(space, content):
    space.write(content, "p/main.pdf")
    done = cli("extract", project(space, "").parent)
    assert (len(rows(done)), "p/main.pdf" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    "body",
    [
        r"\def\a#1{\b{#1#1}\b{#1#1}\cite{known}}\def\b#1{\a{#1#1}\a{#1#1}}\a{x}",
        r"\def\a{\b\b\b\b\b\b\b\b}\def\b{\a\a\a\a\a\a\a\a}\cite{\a}",
        "\\cite[" * 20_000,
        "\\newcommand{\\a}{" * 20_000,
        "\\def\\a[#1]{\\cite{#1}}" + "\\a[" * 20_000,
        "\\url{" * 20_000,
        "\\bib{" * 20_000,
        "\\section{" * 20_000,
        "\\usepackage[" * 20_000,
        "\\begin{lstlisting}[{" * 20_000,
        "\\cite{known}\n" * 20_000,
    ],
    ids=range(11),
)
def test_degenerate_sources_end_soon(space, body):
    start = time.process_time()
    list(kg_verify.extract_papers(project(space, body)))
    assert time.process_time() - start < 5


def test_a_named_link_to_a_source_includes_what_lies_beside_the_link(space):
    main = project(space, "")
    link = space.write(BIB, "q/refs.bib").with_name("link.tex")
    link.symlink_to(main)
    [cited] = kg_verify.extract(link)
    assert cited.key == "known"
    assert cited.file.endswith("q/refs.bib")
