"""The web app's journeys, in a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import documents
from tests.conftest import CASES, Workspace, dblp, entry, paper, serving
from tests.test_attribution import COPPER, TIDES, needs_models
from tests.test_reports import CHROMIUM

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
MARKUP = '<img src=x onerror=alert(1)>"><marquee>'
WRONG_YEAR = entry(documents.TITLES[0], year=2017)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("site"))
    escaped = MARKUP.replace("<", "&lt;")
    space.load(
        dblp(paper("a", documents.TITLES[0]), paper("b", f"Fog {escaped} forecasts", venue=escaped)), complete=True
    )
    space.load(CASES / "companies.csv")
    space.load(
        space.write(f"name,headquarters,founder\nAcme Corp,Bonn,\nGamma,Ulm,{MARKUP}\n", "rival.csv"), source=MARKUP
    )
    with serving("--graph", space.graph) as url, sync_playwright() as playwright:
        yield url, playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(site):
    """A phone's. Nothing on it may come from elsewhere, be wider than it, or be markup from the data."""
    url, browser = site
    with browser.new_context(base_url=url, viewport={"width": 380, "height": 800}) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        yield page
        assert_plain(page)
        assert all(address.startswith((url, "data:")) for address in asked)


def assert_plain(page):
    assert page.locator("marquee, img[src=x], script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def submit(page, address, text="", files=()):
    page.goto(address)
    page.fill("#text", text)
    page.set_input_files("#files", [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files])
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("h1")).to_contain_text(" check", timeout=120_000)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_text(encoding="utf-8")


def test_papers(page):
    bib = entry(f"Fog {MARKUP} forecasts", booktitle="", key="fog") + WRONG_YEAR
    submit(
        page,
        "/",
        files=[
            (f"{MARKUP}.bib", bib.encode()),
            ("paper.pdf", documents.pdf(documents.references(4))),
            ("cut.pdf", b"%PDF-1.4"),
        ],
    )
    listed = page.locator("section", has_text="onerror")
    expect(listed.locator("article").first).to_contain_text("mismatch")
    assert [listed.locator(tag).first.inner_text() for tag in ("del", "ins")] == ["2017", "2021"]
    assert (
        page.locator("img.cutting").count() == 4
        and page.locator("img.cutting").first.evaluate("image => image.naturalWidth") > 200
    )
    expect(page.get_by_text("the PDF is damaged")).to_be_visible()
    assert downloaded(page, "Corrected") == bib.replace("2017", "2021")
    assert "&lt;marquee&gt;" in (report := downloaded(page, "Download the report")) and "<marquee>" not in report


def test_by_keyboard_alone(page):
    page.goto("/")
    while page.evaluate("document.activeElement.id") != "text":
        page.keyboard.press("Tab")
    page.keyboard.insert_text(WRONG_YEAR)
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    expect(page.locator("article h3")).to_contain_text("≠ mismatch", timeout=60_000)


def test_an_answer_by_the_graph(page):
    submit(
        page,
        "/answer",
        f"The founder of the company that makes Zapril is Ola Vik. Acme Corp is based in Ulm. {MARKUP} is odd.",
    )
    first = page.locator("details").first
    expect(first.locator("summary")).to_contain_text("✓ supported")
    expect(first.locator(".path").first).to_be_hidden()
    first.locator("summary").click()
    expect(first).to_contain_text("Beta Labs → founder → Ola Vik")
    assert_plain(page)
    page.goto("/review")
    expect(page.locator("article", has_text="based in Ulm")).to_contain_text("disputed")


@needs_models
def test_an_answer_by_its_sources(page):
    submit(page, "/answer", COPPER, [(f"{MARKUP}.txt", TIDES.encode())])
    page.locator("summary", has_text="high confidence").click()
    expect(page.locator("blockquote")).to_contain_text(COPPER)
    assert downloaded(page, "with citations").startswith(f"{COPPER[:-1]} [1].")


@pytest.mark.parametrize(
    ("query", "shown"), [(f"Fog {MARKUP} forecasts", "dblp"), ("Acme Corp", "disputed"), ("Gamma", "onerror")]
)
def test_provenance(page, query, shown):
    page.goto("/why")
    page.fill("#q", query), page.keyboard.press("Enter")
    expect(page.locator("table").first).to_contain_text(shown)
    expect(page.locator("svg").first).to_contain_text(shown)


def test_graph_and_queries(page):
    page.goto("/graph")
    expect(page.locator("article", has_text="dblp")).to_contain_text("as of 2024-01-01")
    assert_plain(page)
    page.goto("/query")
    for example in page.locator("form a").all_inner_texts():
        page.get_by_role("link", name=example).click()
        expect(page.locator("article")).to_contain_text("rows")
        assert_plain(page)
    page.fill("#query", MARKUP), page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("Not a valid")


def test_review(page):
    cited = entry(documents.TITLES[0], year=2015)
    submit(page, "/", cited)
    page.get_by_role("link", name="Right or wrong?").click()
    page.get_by_label("Wrong: it is verified").check(), page.fill("#reason", MARKUP), page.fill("#by", "Inès")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("article")).to_contain_text("Inès decided")
    submit(page, "/", cited)
    expect(page.locator("article h3")).to_contain_text("verified")
    page.goto("/review")
    assert_plain(page)
    assert "Inès" in downloaded(page, "Export")
    page.get_by_role("button", name="Withdraw").click()
    submit(page, "/", cited)
    expect(page.locator("article h3")).to_contain_text("mismatch")
