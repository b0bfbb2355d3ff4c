"""Chatbots' answers: the same works in any layout, each with one row, and only what was stated compared."""

import random
import textwrap

import pytest

import kg_verify
from tests.conftest import Workspace, cli, codes, dblp, entry, paper, rows

TIDES = "Tidal Memory: Slow Gates for Long Sensor Streams"
FOG = "Forecasting harbour fog with drifting buoys"
SALT = "Do Salt Probes Explain Canal Traffic?"
INVENTED = "Lantern Caches for Offline Sea Walls"
# Title, short name, authors, year and verdict.
WORKS = [
    (TIDES, "TideNet", ["Mara Quill", "Tobias Renn", "Ines Valcor"], 2021, "verified"),
    (FOG, "Buoy Drift", ["Nadia Orlo", "Peter van Skarn"], 2021, "verified"),
    (SALT, "SaltProbe", ["Lena Ostrav", "Karl Dunmer"], 2019, "mismatch"),
    (INVENTED, "LanC", ["Ida Marsh", "Odo Fenn", "Ulla Brack"], 2021, "not_found"),
]
REMARKS = ["Introduces a simple idea that is still used.", 'It made "end-to-end training" **far** cheaper.', "Won an award in 2023, and was extended by Shore Research."]  # fmt: skip
# A layout is written once for each work. What follows an @ is written once, before them.
LAYOUTS = {
    "labels": "{n}. **{title}** ({year})\n   - **Authors:** {names}\n   - **Venue:** ICSE\n   - **Summary:** {remark}",
    "labels in another order": "Authors: {names}\nTitle: {title}\nYear: {year}\nConference: ICSE\n",
    "a short name above the title": "**{n}. {name}** ({few}, {year})\n- Paper: *{title}*\n- Published in: ICSE\n- Institution: Shore Labs\n",
    "headings": "### {n}. {title}\n\n{remark}\n\n**Authors**: {names}\n\n**Venue**: ICSE {year}\n",
    "a year in the heading": "### {title} ({year})\n*{names}* — ICSE\n\n{remark}\n",
    "unmarked titles in prose": "In {year}, {few} published {title} at ICSE.\n",
    "lines": "{title}\n{names}\nICSE {year}\n{remark}\n",
    "emoji": "🔹 **{title}**\n👥 {names}\n📍 ICSE '{yy}\n💡 {remark}\n",
    "nested bullets": "* **{name}**\n    * *{title}* ({few}, ICSE {year})\n        * {remark}",
    "dashes": "{n}) {title} - {names} - ICSE {year}: {remark}",
    "authors first": "- If you need {name} → {few} ({year}), **{title}**, ICSE. {remark}",
    "links": "- `ICSE {year}` [{title}](https://example.org/{n}). {names}. [[code]](https://example.org/code)",
    "prose": '{few} introduced {name} in "{title}" (ICSE {year}). {remark} @',
    "prose with the title first": "Then read “{title}” by {few}, which appeared at ICSE {year}.\n",
    "table": "| {name} | {title} | {few} | ICSE | {year} | 1,200 |@| Model | Paper | Authors | Venue | Year | Citations |\n|---|---|---|---|---|--:|",
    "table of whole citations": "| {name} | *{title}* ({few}) | ICSE {year} |@| Method | Reference | Published |\n|-|-|-|",
    "copied table": "{title}\t{few}\tICSE {year}@Paper\tAuthors\tVenue",
    "turned table": "| Field | Value |\n|---|---|\n| Title | {title} |\n| Authors | {names} |\n| Venue | ICSE {year} |\n",
    "footnotes": '[^{n}]: {few}, "{title}," ICSE {year}.@A claim.[^1] Another.[^note]\n\n[^note]: This was so in 2019.',
    "inline footnotes": "A claim.^[See {few}, *{title}*, ICSE {year}.] And more.\n",
    "a style with remarks": "{n}. {styled} ({year}). {title}. ICSE. {remark}\n   - {remark}",
    "sections": "**Further reading**\n\n- {few}, *{title}*, ICSE {year}\n\n## {name}\n\n{remark}\n",
    "under a venue": "### ICSE {year}\n- {title} — {few}\n",
    "a short name before the title": "**{name}** (*{title}*, {few}, ICSE {year}) showed this too. @",
    "a short name after the title": '* **"{title}"** ({name})\n    * *{names} ({year}), ICSE*',
    "CSV": '"{title}","{few}",ICSE,{year}@```csv\nTitle,Authors,Venue,Year',
    "a cell of details": "| **{title}**<br>{few} | ICSE {year}<br>{remark} |@| Paper | Details |\n|-|-|",
    "a style with a sentence": "{n}. {names} ({year}): **{title}**. Presented at ICSE.",
    "a sentence under a heading": "### {title} ({year})\n\n{names} presented this at ICSE.\n",
    "a byline far below": "**{n}. {title}**\n\nA simple idea. It was written by {few} and appeared at ICSE {year}.\n",
    "groups in groups": "## {year}\n### ICSE\n- *{title}*, {few}\n",
    "a lead-in": "**From ICSE {year}:**\n- {title} ({few})\n",
    "a possessive": "{few}'s {year} ICSE paper, {title}, introduced {name}.\n",
    "labels run together": "{n}. {title}\nAuthors: {names} Venue: ICSE {year}\n",
    "numbered lines": "{n}. {title}\n   {names}\n   Proceedings of ICSE, {year}\n",
    "HTML": "<li><b>{title}</b>, {names}. <i>ICSE</i> {year}.</li>",
    "JSON": '{{"title": "{title}", "authors": "{names}", "venue": "ICSE", "year": {year}}},@```json',
}  # fmt: skip


def answer(layout):
    pattern, _, head = layout.partition("@")
    items = []
    for n, (title, name, people, year, _) in enumerate(WORKS, 1):
        families = [person.split(" ", 1)[1] for person in people]
        few = f"{families[0]} et al." if len(people) > 2 else " & ".join(families)
        styled = ", ".join(f"{family}, {person[0]}." for family, person in zip(families, people, strict=True))
        names, remark = ", ".join(people), REMARKS[n % 3]
        items.append(pattern.format(n=n, title=title, name=name, names=names, few=few, styled=styled, year=year, yy=year % 100, remark=remark))  # fmt: skip
    body = ("" if layout.endswith("@") else "\n").join([head, *items]).replace("?.", "?")
    return f"Sure! Here are some papers from 2019 to 2021:\n\n{body}\n\nLet me know if you want more from ICSE 2022!\n"


@pytest.fixture(scope="module")
def shore(tmp_path_factory):
    found = Workspace(tmp_path_factory.mktemp("shore"))
    records = [paper(f"conf/icse/{name}", title, ", ".join(people)) for title, name, people, *_ in WORKS[:3]]
    others = (paper(f"conf/icse/{n}-{year}", f"Report {n} on dunes", "Eva Holm", year=year) for n in range(60) for year in (2019, 2021))  # fmt: skip
    found.load(dblp(*records, *others), complete=True)
    return found


@pytest.fixture(scope="module")
def check(shore):
    with shore.open() as graph:
        yield lambda text: list(graph.check_text(text))


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(check, layout):
    results = check(answer(layout))
    assert [(result.reference.title.rstrip("?"), result.verdict) for result in results] == [
        (title.rstrip("?"), verdict) for title, *_, verdict in WORKS
    ]
    assert all({"title", "authors", "year", "venue"} <= set(result.compared) for result in results[:3])


def test_a_file_gives_the_lines_of_its_works(shore):
    done = cli("check", shore.write(answer(LAYOUTS["table"]), "answer.md"), "--graph", shore.graph, "--format", "jsonl", status=1)  # fmt: skip
    assert [row["reference"]["line"] for row in rows(done)] == [5, 6, 7, 8]


def test_wrapped_prose(check):
    results = check(textwrap.fill(answer(LAYOUTS["prose"]), 72))
    assert [result.verdict for result in results] == [verdict for *_, verdict in WORKS]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"**{TIDES}**\nAuthors: Ida Marsh, Odo Fenn\nVenue: ICSE 2021", "mismatch"),
        (f"- {TIDES} (Quill et al., CVPR 2021)", "mismatch"),
        (f"- **{TIDES}** (Shore Research, ICSE 2021)", "verified"),
        (f"- **{TIDES}** (Blue Harbour, ICSE 2021)", "unverifiable"),
        (f"- **{TIDES}** (Quill et al., ICSE 2021). It was extended by Marsh et al. (2023).", "verified"),
        (f"- **{TIDES}**, ICSE 2021 (Best Paper)", "verified"),
        (f"| Title | Lead author | Venue |\n|-|-|-|\n| {TIDES} | Mara Quill | ICSE 2021 |", "verified"),
        ("- **Tidal Memory** (Quill et al., ICSE 2021) – slow gates.", "verified"),
        ("- **TideNet** (Quill et al., ICSE 2021) – slow gates.", "unverifiable"),
        ("- **TideNet** – Gating that copes with long streams (Quill et al., ICSE 2021)", "unverifiable"),
        (f"- **{TIDES}** (Quill et al.)\n  - It was a highlight of CVPR 2019.", "unverifiable"),
        (f"- **{TIDES}** (Quill et al.)\n  - It was a highlight of ICSE 2021.", "verified"),
        (f"### Work since 2015\n- **{TIDES}** (Quill et al.)", "unverifiable"),
        (f"- **Slow Gates That Remember the Tides** ({FOG}), Orlo & van Skarn, ICSE 2021", "verified"),
        (f"- **{INVENTED}** (Marsh et al., ICSE 2021), after *{TIDES}*", "not_found"),
        ("### Slow Gates in Tidal Sensors\nQuill et al. (ICSE 2021) showed that gates help.", "unverifiable"),
        (f"- **{INVENTED}** (ICSE 2021), after *{TIDES}*", "not_found"),
        (f"# On the way to CVPR 2023\n- **{TIDES}** (Quill et al., 2021)", "verified"),
        ("- **LanC** (Marsh et al., ICSE 2021)", "not_found"),
    ],
)
def test_only_what_is_stated_as_a_field_is_accused(check, text, verdict):
    assert [result.verdict for result in check(text)] == [verdict]


def test_a_single_reference_may_have_labels(shore):
    assert shore.check(f"{TIDES}\nAuthors: Quill, Renn and Valcor\nVenue: ICSE 2021").verdict == "verified"


def test_a_known_title_is_not_missing_beside_itself(space):
    space.load(dblp(paper("conf/icse/a", "Salt Probes"), *(paper(f"conf/icse/{n}", f"Report {n}", year=2019) for n in range(60))), complete=True)  # fmt: skip
    result = space.check("I. Marsh and O. Fenn. Salt Probes. In ICSE, 2019.")
    assert result.verdict == "mismatch" and "authors-differ" in codes(result)


def titles_in(space, text, name="answer.md"):
    return [cited.title for cited in kg_verify.extract(space.write(text, name))]


def test_a_second_mention_has_a_row_only_if_it_says_something_else(space):
    listed = f"1. *{TIDES}* (Quill et al., ICSE 2021)\n\n"
    assert titles_in(space, f'{listed}Start with "{TIDES}" (2021), or TideNet (Quill et al., ICSE 2021).') == [TIDES]
    assert titles_in(space, f'{listed}Start with "{TIDES}" (Quill et al., CVPR 2021).') == [TIDES, TIDES]


def test_citations_in_the_text_and_advice_are_no_references(space):
    text = (
        'Gates help (Quill & Renn, 2021; Orlo, Skarn, & Holm, 2019). Quill (2021) calls them "slow but very sure".\n\n'
        "### How to Find More Papers\n- Search **Shore Scholar** for tides\n- Browse the proceedings of ICSE\n\n"
        f"## References\n\nQuill, M., & Renn, T. (2021). {TIDES}. ICSE."
    )
    assert titles_in(space, text) == [TIDES]


def test_a_title_alone_has_a_row_among_references(space):
    weeks = f"**Week 1: {TIDES}**\nQuill et al., ICSE 2021\n\n**Week 2: {SALT}**\nOstrav et al., ICSE 2021\n\n"
    assert INVENTED in titles_in(space, f"{weeks}**Week 3: {INVENTED}**\n")[2]
    assert titles_in(space, f"{weeks}You may also like *{INVENTED}*, a classic.")[2:] == [INVENTED]
    assert len(titles_in(space, f"{weeks}**How to Read These Papers**\nSlowly.")) == 2


def test_the_last_line_of_a_glued_entry_is_its_own(space):
    text = f"""References

[1] Ines Valcor and Ove Tressel. Detecting faults in large networks of
    tidal sensors. Journal of Coastal Computing, 12(3):1-9, 1992. Mara
    Quill and Ove Tressel. GullNet: what we can learn from the tide.
    Journal of Coastal Computing, 12(3):1-9, 2004.

[3] Peter Skarn and Ove Tressel. {FOG}. In ICSE, 1994.
"""
    assert titles_in(space, text)[1:] == ["GullNet: what we can learn from the tide", FOG]


def test_bibtex_among_prose(space):
    text = f'Cite "{TIDES}" by Quill and Renn (ICSE 2021):\n\n```bibtex\n{entry(TIDES)}```\n\n- Orlo, "{FOG}" (ICSE 2021)\n'
    assert titles_in(space, text) == [TIDES, FOG]
    assert titles_in(space, text.replace("year = {2021},", "year = {2021")) == [TIDES, FOG]


@pytest.mark.parametrize(("name", "mark"), [("refs.bib", ""), ("refs.txt", "% ")])
def test_the_comments_of_a_bib_file_are_no_references(space, name, mark):
    assert titles_in(space, f'{mark}N. Orlo, "{FOG}", in ICSE, 2021.\n{entry(TIDES)}', name) == [TIDES]


def test_nothing_in_or_after_a_typed_list_is_lost(space):
    text = f"""References
[1] M. Quill and T. Renn. {TIDES}. In ICSE, 2021.
N. Orlo and P. Skarn. {FOG}. In ICSE, 2021.
[2] L. Ostrav. Undated notes on tides. Manuscript.

We thank all of those who have helped us, and it is our hope that this was of use to you.

[3] L. Ostrav and K. Dunmer. Salt probes in canals. In ICSE, 2021.

Appendix

I. Marsh and O. Fenn. {INVENTED}. In ICSE, 2021.
"""
    assert [(cited.key, cited.title) for cited in kg_verify.extract(space.write(text))] == [
        ("1", TIDES),
        ("1b", FOG),
        ("2", "Undated notes on tides"),
        ("3", "Salt probes in canals"),
        ("unnumbered-5", INVENTED),
    ]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_planted_reference_has_a_row(space, layout):
    lines = answer(layout).split("\n")
    for at in random.Random(layout).sample(range(len(lines)), 4):
        planted = [*lines[:at], "E. Holm and U. Brack. Planted dunes in shallow water. In ICSE, 2020.", *lines[at:]]
        assert "Planted dunes in shallow water" in titles_in(space, "\n".join(planted))


def test_a_very_long_paragraph_is_read_to_its_end(space):
    text = "The tide rose again, and it was noted. " * 2000 + f'See "{TIDES}" (Quill et al., ICSE 2021).'
    assert titles_in(space, text) == [TIDES]


def test_no_break_spaces(check):
    [result] = check(f"1.\xa0**{TIDES}** (Quill\xa0et\u202fal., ICSE\xa02021)")
    assert (result.verdict, result.not_compared) == ("verified", [])
