"""BibTeX as people write it."""

import pytest

import kg_verify


def read(space, content):
    return list(kg_verify.extract(space.write(content)))


def test_macros_concatenation_and_crossref(space):
    [child, parent] = read(
        space,
        '@STRING(proc = "Proceedings of ")\n@comment{no entry}\n% @article{hidden, title={No}}\n'
        '@InProceedings(child, TITLE = "A {"}Quoted{"} Title", crossref = {Parent}, % a comment\n pages = "1--9")\n'
        "@proceedings{parent, title = proc # {ICSE}, year = 2021, doi = {10.99999/whole}}",
    )
    assert (child.title, child.venue, child.year, child.doi, child.line) == (
        'A "Quoted" Title',
        "Proceedings of ICSE",
        2021,
        None,
        4,
    )
    assert parent.doi == "10.99999/whole"


def test_biblatex_fields(space):
    [cited] = read(
        space,
        "@online{k, title={Tides}, subtitle={A Primer}, date={2020-04-06}, eprint={2004.00001v2}, eprinttype={arxiv},"
        " author={family=Meulk, given=Joris, prefix=van der and {Shore and Sea Ltd.}}}",
    )
    assert (cited.title, cited.year, cited.arxiv) == ("Tides: A Primer", 2020, "2004.00001")
    assert cited.authors == ["van der Meulk, Joris", "{Shore and Sea Ltd.}"]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (
            r"M{\"u}ller, Gar\c{c}on, \v Ziv, Erd{\H o}s, Mart\'{\i}n, {\L}ucja, Stra\ss e",
            "Müller, Garçon, Živ, Erdős, Martín, Łucja, Straße",
        ),
        (r"{\em Fast} \textbf{k}-means \& $\beta$-{VAE}s at 100\%", "Fast k-means & β-VAEs at 100%"),
        (r"$\mathcal{O}(n^2)$ in {\LaTeX}", "O(n2) in LaTeX"),
    ],
)
def test_tex(space, tex, text):
    assert read(space, f"@misc{{k, title={{{tex}}}}}")[0].title == text


def test_missing_and_repeated_keys_and_undefined_macros(space):
    found = read(
        space, "@misc{a, title={One}}\n@misc{a, title={Two}}\n@misc{title={Three}}\n@misc{, title={Four}, journal=jmlr}"
    )
    assert [(cited.key, cited.title, len(cited.remarks)) for cited in found] == [
        ("a", "One", 0), ("a", "Two", 1), ("line-3", "Three", 1), ("line-4", "Four", 2),
    ]  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(space, encoding, newline):
    text = "@misc{a,\n author={Jürgen Müller}}\n\n@misc{b,\n author={José Pérez}}\n".replace("\n", newline)
    assert [(c.authors, c.line) for c in read(space, text.encode(encoding))] == [
        (["Jürgen Müller"], 1),
        (["José Pérez"], 4),
    ]
