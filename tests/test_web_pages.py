"""HTML: the list in a publisher's page, a converted paper, a wiki or a saved answer, and nothing round it."""

import pytest

import kg_verify
from tests.documents import PROSE, TITLES, references

FOUR = references(4)
LINKS = '<p>[<a href="https://scholar.google.com/scholar?q=tides">Google Scholar</a>] <a href="/a">View Article</a></p>'


def each(pattern, texts=FOUR):
    return "".join(pattern.format(text, n=n) for n, text in enumerate(texts, 1))


def page(body, head=""):
    menu = '<nav><ul><li><a href="https://a.example/2021">Volume 12 (2021)</a></li></ul></nav><ul><li><a href="#r">References</a></li></ul>'
    return f"<!DOCTYPE html><html><head>{head}</head><body>{menu}<p>{PROSE}</p>{body}<footer>© 2024 Gull Press</footer></body></html>"


def read(space, content, name=None):
    return list(kg_verify.extract(space.write(content, name)))


CITED_BY = f"<h2>Cited by</h2><ul>{each('<li>{}</li>', references(9)[6:])}</ul>"
PAGES = {
    "publisher": page(f'<h2>References</h2><ol class="c-references">{each("<li><p>{}</p>" + LINKS + "</li>")}</ol>{CITED_BY}'),
    "pandoc": page('<div id="refs" class="references">' + each('<div class="csl-entry"><div>[{n}] </div><div>{}</div></div>') + "</div>"),
    "latexml": page('<section class="ltx_bibliography"><h2>References</h2><ul>' + each('<li><span class="ltx_tag_bibitem">Quill et al. (2021)</span> {}<span class="ltx_bib_cited">Cited by: §1.</span></li>') + "</ul></section>"),
    "wiki": page('<h2>References<span class="mw-editsection">[edit]</span></h2><ol class="references"><li id="cite_note-a">Quill 2021, p. 3.</li>' + each('<li id="cite_note-{n}"><a href="#cite_ref-{n}">^</a> <cite class="citation">{}</cite></li>') + "</ol>"),
    "word": page("<p><b>References</b></p>" + each("<p class=MsoNormal><![if !supportLists]>{n}.&nbsp;&nbsp;<![endif]>{}<o:p></o:p></p>")),
    "word's notes": page(each('<div id=ftn{n}><p><a href="#_ftnref{n}">[{n}]</a> {}</p></div>')),
    "line breaks": page(f"<h3>Bibliography</h3><p>{each('{}<br>')}</p>"),
    "terms": page(f"<h2>References</h2><dl>{each('<dt>[{n}]</dt><dd>{}</dd>')}</dl>"),
    "after the end": page(f"<h2>References</h2>{each('<p>{}</p>', FOUR[:3])}").replace("© 2024 Gull Press", "") + f"<p>{FOUR[3]}</p>",
    "unclosed tags": page("<font>" * 500 + f"<h2>References</h2>{each('<p>{}')}"),
    "a fragment": f"<article><p>Here are four papers:</p><ol>{each('<li>{}</li>')}</ol></article>",
    "an answer's table": page("<table><tr><th>Title</th><th>Authors</th><th>Year</th><th>Venue</th></tr>" + each("<tr><td>{}</td><td>Mara Quill, Tobias Renn</td><td>2021</td><td>ICSE</td></tr>", TITLES[:4]) + "</table>"),
    "an answer's fields": page("<ol>" + each("<li><p><strong>{}</strong></p><ul><li>Authors: Mara Quill, Tobias Renn</li><li>Venue: ICSE 2021</li></ul></li>", TITLES[:4]) + "</ol>"),
    "an answer's code": page("<pre><code>" + each("@article{{k{n},\n title = {{{}}}\n}}\n", TITLES[:4]) + "</code></pre>"),
    "only in the head": page("", each('<meta name="citation_reference" content="citation_title={}; citation_author=M Quill">', TITLES[:4])),
}  # fmt: skip


@pytest.mark.parametrize("content", PAGES.values(), ids=PAGES)
def test_page(space, content):
    found = read(space, content)
    assert [cited.title for cited in found] == TITLES[:4]
    assert not any("Scholar" in cited.raw or "Cited by" in cited.raw for cited in found)


def test_an_entry_has_its_line_its_number_and_the_doi_of_its_link(space):
    entry = f'\n\n<li>{FOUR[0]} <a href="https://doi.org/10.99999/a">CrossRef</a></li>'
    [cited] = read(space, page(f'<h2>References</h2><ol start="8">{entry}</ol>'))
    assert (cited.line, cited.key, cited.doi) == (3, "8", "10.99999/a")


def test_a_declared_encoding_is_no_guess(space):
    content = page(f"<h2>References</h2><p>{FOUR[0].replace('Quill', 'Müller')}</p>", '<meta charset="windows-1252">')
    [cited] = read(space, content.encode("cp1252"))
    assert "Müller" in cited.raw and not cited.guessed_encoding


def test_headlines_and_quotations_are_no_references(space):
    body = '<ul><li><a href="https://a.example/">“Tides Rise Again”, July 26, 2016</a></li><li>Harbour Opens: What Next?</li></ul>'
    with pytest.raises(kg_verify.KgVerifyError, match="found no references"):
        read(space, page(body))


def test_a_page_that_is_too_deep_to_read_is_an_error(space):
    with pytest.raises(kg_verify.KgVerifyError, match="cannot be read to its end"):
        read(space, page(f"<h2>References</h2><p>{FOUR[0]}</p>" + "<div>" * 5000 + FOUR[1]))
