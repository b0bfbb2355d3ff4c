"""Typst, Markdown and Quarto sources, which cite by key."""

import json

import pytest

import kg_verify
from tests.conftest import cli, entry, rows
from tests.documents import TITLES, references

KEYS = ["quill2021", "renn:2019", "orlo-b", "skarn", "unused"]
WORKS = dict(zip(KEYS, TITLES, strict=False))
BIB = "".join(entry(title, key=key) for key, title in WORKS.items())
CSL_YAML = "references:\n" + "".join(
    f"- id: {key}\n  title: {title}\n  author:\n  - family: Quill\n  issued: 2021-03\n" for key, title in WORKS.items()
)
LISTS = {
    "works.bib": BIB,
    "works.json": json.dumps([{"id": key, "title": title} for key, title in WORKS.items()]),
    "works.yaml": CSL_YAML,
    "works.yml": "".join(f'"{key}":\n  type: article\n  title: {title}\n' for key, title in WORKS.items()),
}


def project(space, files):
    main, *_ = [space.write(content, f"paper/{name}") for name, content in files.items()]
    return main


def keys(space, files):
    return [cited.key for cited in kg_verify.extract(project(space, files))]


TYPST = """#import "@preview/gull:0.1.0": paper
#set text(lang: "en")
= Tides <intro>
As @quill2021. In @intro, @fig-1 and @fig:map, see https://a.example//@unused or mara\\@unused. // @unused
/* @unused
*/ `@unused` #link("mailto:mara@gull.example")[me] #cite(<renn:2019>, form: "prose")
```python
@unused
```
#figure([], caption: [As in@orlo-b[p. 3]]) <fig-1>
#include "parts/end.typ"
"""


@pytest.mark.parametrize("name", ["works.bib", "works.yml"])
def test_typst(space, name):
    files = {"main.typ": f'{TYPST}#bibliography(\n  ("{name}",),\n  title: [Works (all)],\n)', name: LISTS[name]}
    main = project(space, files | {"parts/end.typ": '#cite(label("skarn"))\n@gone'})
    done = cli("extract", main.parent)
    assert [(row["key"], row["title"]) for row in rows(done)] == [*list(WORKS.items())[:4], ("gone", None)]
    assert (rows(done)[-1]["file"].endswith("end.typ"), rows(done)[-1]["line"]) == (True, 2)


@pytest.mark.parametrize(
    "text",
    [
        '#bibliography("works.bib", full: true)',
        '#show: paper.with(bibliography: bibliography("/works.bib", full: true))',
        '#for name in ("a", "b") { include name + ".typ" }\n#bibliography("works.bib")',
        f"#bibliography(bytes(```bib\n{BIB}```.text), full: true)",
    ],
    ids=["full", "template", "computed include", "written in"],
)
def test_typst_with_every_entry(space, text):
    assert keys(space, {"main.typ": text, "works.bib": BIB}) == KEYS


MARKDOWN = """
# Tides {#sec-tides}

As is known [see @quill2021, p. 3; -@renn:2019].
@orlo-b (p. 4) agrees, as @fig-map, [@tbl-1] and @sec-tides show. Write to mara@unused.example or @mara.
Thanks to [@unused](https://a.example/@unused), `@unused` and \\@unused. <!-- [@unused] -->

```{r}
tides@unused; @unused
```

    @unused

{{< include _end.qmd >}}
"""


@pytest.mark.parametrize("name", ["works.bib", "works.json", "works.yaml"])
def test_markdown(space, name):
    end = "A note.[^1]\n\n[^1]: First.\n\n    Then @{skarn} and [@gone]."
    files = {"paper.qmd": f"---\nbibliography: [{name}]\n---\n{MARKDOWN}", name: LISTS[name], "_end.qmd": end}
    assert keys(space, files) == [*KEYS[:4], "gone"]


@pytest.mark.parametrize(
    "files",
    [
        {"paper.md": f"---\n{CSL_YAML}---\n\nSo [@skarn]."},
        {"paper.md": f"So [@skarn].\n\n---\n{CSL_YAML}...\n"},
        {"paper.md": "So [@skarn].", "works.bib": BIB},
        {"paper.md": "---\nbibliography: works.bib\nnocite: |\n  @skarn\n---\n", "works.bib": BIB},
        {"paper.qmd": "So @skarn.", "_quarto.yml": "format:\n  pdf:\n    bibliography: lit/a.bib\n", "lit/a.bib": BIB},
        {"two.Rmd": "So \\citet{skarn}.", "index.Rmd": "---\nbibliography: lit/a.bib\n---\n", "lit/a.bib": BIB},
        {"paper.Rmd": "---\nbibliography: a.bib\ndate: !r Sys.Date()\n---\n```{r child='b.Rmd'}\n```", "a.bib": BIB, "b.Rmd": "@skarn"},
    ],
    ids=["inline", "at the end", "beside it", "nocite", "quarto project", "bookdown", "child"],
)  # fmt: skip
def test_where_the_bibliography_is(space, files):
    assert keys(space, files) == ["skarn"]


def test_what_is_written_out_counts_too(space):
    first, second = references(9)[7:]
    markdown = f"---\nbibliography: works.bib\n---\nSo [@skarn].^[See {second}]\n\n# References {{-}}\n\n{first}\n"
    typst = f'So @skarn.#footnote[See {second}]\n#bibliography("works.bib")\n= References\n+ {first}\n'
    for name, text in (("a.md", markdown), ("a.typ", typst)):
        found = kg_verify.extract(project(space, {name: text, "works.bib": BIB}))
        assert [cited.title for cited in found] == [WORKS["skarn"], *TITLES[7:9]]


def test_a_second_entry_under_a_cited_key_is_checked(space):
    files = {"a.md": "---\nbibliography: a.bib\n---\n[@skarn]", "a.bib": BIB + entry(TITLES[9], key="skarn")}
    assert keys(space, files) == ["skarn", "skarn"]


def test_a_quarto_folder_is_one_paper_and_its_settings_are_no_work(space):
    settings = "project:\n  type: book\nbook:\n  title: Tides of the North Sea\n  author: Mara Quill\n"
    files = {"index.qmd": "So [@skarn].", "_quarto.yml": settings + "bibliography: a.bib", "a.bib": BIB}
    folder = project(space, files | {"plain.qmd": "Hello.", "old/_quarto.yml": settings}).parent
    assert [row["key"] for row in rows(cli("extract", folder))] == ["skarn"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.typ", '@skarn #bibliography("../secret.bib")'),
        ("a.typ", '#include "../secret.bib"'),
        ("a.md", "---\nbibliography: ../secret.bib\n---\n[@skarn]"),
        ("a.qmd", "{{< include ../secret.bib >}}"),
    ],
)
def test_no_path_leads_out_of_the_folder(space, name, text):
    space.write(BIB, "secret.bib")
    [row] = rows(cli("extract", project(space, {name: text}), status=2))
    assert "missing, or outside the input" in row["problem"]


def test_keys_without_a_bibliography_are_reported_and_handles_are_not():
    listed = "\n\n# References\n\n" + references(1)[0]
    done = cli("extract", "-", input=f"So [@quill2021].{listed}", status=2)
    assert "no bibliography was found" in done.stdout + done.stderr
    assert len(rows(cli("extract", "-", input=f"Thanks to [@mara].{listed}"))) == 1
