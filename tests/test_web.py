"""The last step of the cascade, and the guard on the addresses that it is given."""

import socket
import threading
import time

import pytest

from kg_verify.net.web_pages import is_public
from tests.conftest import codes, entry
from tests.standins import indexes
from tests.standins.server import Reply, Server

TITLE = "Notes on the Tidal Sensors of Northmoor"
HTML = (("Content-Type", "text/html; charset=utf-8"),)
OWN = f'<meta name="citation_title" content="{TITLE}"><meta name="citation_author" content="Quill, Mara"><meta name="citation_author" content="Renn, Tobias"><meta name="citation_date" content="2021/05/01">'
BLOG = f'<meta property="og:title" content="{TITLE}"><meta name="author" content="Mara Quill"><meta name="author" content="Tobias Renn">'
LINKED = f'<script type="application/ld+json">{{"@graph": [{{"@type": "ScholarlyArticle", "headline": "{TITLE}", "author": [{{"name": "Mara Quill"}}, "Tobias Renn"]}}]}}</script>'
CITING = f'<meta name="citation_title" content="A Survey"><meta name="citation_author" content="Vik, Ola"><meta name="citation_reference" content="citation_title={TITLE}"></head><body>Quill and Renn. {TITLE}. 2021.'


@pytest.fixture(autouse=True)
def empty_indexes(server):
    indexes.serve(server, [])


def page(head):
    return lambda request: Reply(f"<!doctype html><html><head>{head}</head></html>", headers=HTML)


def report(**fields):
    return entry(TITLE, kind="techreport", booktitle="", **fields)


@pytest.mark.parametrize(
    ("head", "verdict"),
    [(OWN, "verified"), (BLOG, "verified"), (LINKED, "verified"), (CITING, "unverifiable"), (f"<title>{TITLE}</title>", "unverifiable"), (OWN.replace("Quill, Mara", "Vik, Ola"), "unverifiable"), ("\0\udcff".encode(errors="replace").decode(), "unverifiable")],
)  # fmt: skip
def test_the_cited_address(space, server, head, verdict):
    server.routes["site"] = page(head)
    result = space.check(report(url=server.url("site/notes")), online=True)
    assert result.verdict == verdict
    assert "web-only" in codes(result) or verdict != "verified"
    space.check(report(url=server.url("site/notes")), online=True)
    assert len(server.asked("site")) == 1


@pytest.mark.parametrize("engine", ["searxng", "serpapi"])
@pytest.mark.parametrize(("heads", "verdict"), [([CITING, BLOG, OWN], "verified"), ([CITING, BLOG], "unverifiable"), ([CITING] * 5 + [OWN], "unverifiable"), ([], "unverifiable")])  # fmt: skip
def test_search_reads_the_top_pages_and_not_the_snippets(space, server, engine, heads, verdict):
    server.configure(services={engine: {"url": server.url(engine), "key": "k"}})
    server.routes |= {f"site{n}": page(head) for n, head in enumerate(heads)}
    results = [{"title": TITLE, "snippet": TITLE} | dict.fromkeys(("url", "link"), server.url(f"site{n}")) for n in range(len(heads))]  # fmt: skip
    miss = {"search_metadata": {"status": "Success"}, "error": "Google hasn't returned any results for this query."}
    server.routes["searxng"] = lambda request: Reply({"results": results, "unresponsive_engines": []})
    server.routes["serpapi"] = lambda request: Reply(
        {"organic_results": [{"title": TITLE}, *results]} if results else miss
    )
    result = space.check(report(), online=True)
    assert (result.verdict, "source-unavailable" in codes(result)) == (verdict, False)


def test_silent_engines_are_an_outage(space, server):
    server.configure(services={"searxng": {"url": server.url("searxng")}})
    server.routes["searxng"] = lambda request: Reply({"results": [], "unresponsive_engines": [["a", "timeout"]]})
    assert "source-unavailable" in codes(space.check(report(), online=True))


@pytest.mark.parametrize("venue", ["", '<meta name="citation_conference_title" content="ICSE">'])
def test_a_page_does_not_outweigh_the_indexes(space, server, venue):
    server.routes["site"] = page(OWN + venue)
    assert space.check(entry(TITLE, url=server.url("site")), online=True).verdict == "unverifiable"


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]", "trusted@127.0.0.1"]
)
@pytest.mark.parametrize("redirected", [False, True])
def test_the_users_own_machine_is_not_fetched_from(space, server, host, redirected):
    with Server() as private:
        private.routes["site"] = page(OWN)
        url = f"http://{host}:{private.server_port}/site"
        server.routes["hop"] = lambda request: Reply("", 302, (("Location", url),))
        result = space.check(report(url=server.url("hop") if redirected else url), online=True)
    assert (result.verdict, private.log) == ("unverifiable", [])
    assert "not a public one" in result.findings[-1].message


def test_which_addresses_are_public():
    """Arithmetic only: nothing here connects."""
    private = ["0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "240.0.0.1", "::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::a00:1"]  # fmt: skip
    assert not any(map(is_public, private))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_a_file_is_not_read(space, server):
    file = space.write(f"<html><head>{OWN}</head></html>", "page.html")
    server.routes["hop"] = lambda request: Reply("", 302, (("Location", file.as_uri()),))
    assert {space.check(report(url=url), online=True).verdict for url in (file.as_uri(), server.url("hop"))} == {
        "unverifiable"
    }


@pytest.mark.parametrize(("start", "piece", "pause", "verdict"), [(b"X-Slow: ", b"a", 0.05, "unverifiable"), (b"Content-Type: text/html\r\n\r\n" + OWN.encode(), b" " * 65536, 0, "verified")])  # fmt: skip
def test_an_endless_page_is_cut_off(space, server, start, piece, pause, verdict):
    def stream(listener):
        with listener.accept()[0] as connection, pytest.raises(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\n" + start)
            for _ in range(2000):
                connection.sendall(piece)
                time.sleep(pause)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        server.configure(timeout=1, trusted_hosts=[host])
        thread = threading.Thread(target=stream, args=(listener,))
        thread.start()
        assert space.check(report(url=f"http://{host}/"), online=True).verdict == verdict
        thread.join()
