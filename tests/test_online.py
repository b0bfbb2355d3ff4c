"""`check --online`, against stand-ins for the services."""

import json
import os
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import pytest

import kg_verify
from tests.conftest import cli, codes, crossref, dblp, entry, paper, rows
from tests.standins import indexes
from tests.standins.indexes import Work
from tests.standins.server import FAULTS, Reply

TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
JOURNAL = "Journal of Coastal Computing"
INVENTED = "Quantum Estuary Routing with Sparse Gulls"
OTHER = Work("An Unrelated Survey of Dunes", "crossref doi", ("Ada Marsh",), doi="10.99999/dunes")


@pytest.fixture
def works(server):
    held = [OTHER]
    indexes.serve(server, held)
    return held


def article(title, **fields):
    return entry(title, kind="article", **{"journal": JOURNAL} | fields)


def preprint(title, **fields):
    return entry(title, kind="article", journal="arXiv preprint", **fields)


def services(server):
    return [request.service for request in server.log]


def later(monkeypatch, days):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + days * 86400)


@pytest.mark.parametrize(
    ("work", "cited", "asked"),
    [
        (Work(TIDE, "crossref", doi="10.99999/a<1>;#+"), article(TIDE, doi="10.99999/A<1>;#+"), "crossref"),
        (Work(TIDE, "datacite", doi="10.99999/a"), article(TIDE, doi="10.99999/a"), "crossref datacite"),
        (Work(TIDE, "arxiv", arxiv="2106.00001"), preprint(TIDE, eprint="2106.00001"), "arxiv"),
        (Work(TIDE, "pubmed", pmid="123"), article(TIDE, pmid="123"), "pubmed"),
        (Work(TIDE, "crossref", doi="10.99999/a"), article(TIDE), "crossref"),
        (
            Work(TIDE, "crossref", doi="10.99999/a"),
            f"Quill, M., & Renn, T. (2021). {TIDE}. {JOURNAL}, 3, 1-9.",
            "crossref",
        ),
        (Work(TIDE, "dblp", venue="ICSE", paper=True), entry(TIDE), "dblp"),
        (Work(TIDE, "arxiv", arxiv="2106.00001"), preprint(TIDE), "arxiv"),
        (Work(TIDE, "semantic-scholar"), article(TIDE), "crossref semantic-scholar"),
        (Work(TIDE, "europe-pmc", pmid="7"), article(TIDE), "crossref semantic-scholar europe-pmc pubmed"),
        (Work(TIDE, "openalex"), article(TIDE), "crossref semantic-scholar europe-pmc dblp openalex"),
        (
            Work(TIDE, "open-library", year=2014),
            entry(TIDE, kind="book", booktitle="", publisher="Shore"),
            "open-library",
        ),
    ],
)
def test_the_cascade_stops_where_the_work_is_and_remembers_it(space, server, works, work, cited, asked):
    works.append(work)
    result = space.check(cited, online=True)
    assert (result.verdict, services(server)) == ("verified", asked.split())
    assert result.work.sources[0].name == f"{work.within}-live"
    server.log.clear()
    assert space.check(cited, online=True) == space.check(cited) == result
    assert not server.log


def test_another_agencys_doi(space, works):
    works.append(Work(TIDE, "doi", doi="10.99999/a,b"))
    assert space.check(article(TIDE, doi="10.99999/a,b"), online=True).verdict == "verified"


def test_what_the_graph_settles_is_not_sent(space, server, works):
    space.load(dblp(paper("a", TIDE)))
    assert (space.check(entry(TIDE), online=True).verdict, server.log) == ("verified", [])


def test_a_near_miss_of_a_remembered_reference_is_caught(space, works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    assert space.check(article(TIDE), online=True).verdict == "verified"
    assert "title-differs" in codes(space.check(article(TIDE.replace("Detecting", "Exploiting"))))
    assert "year-differs" in codes(space.check(article(TIDE, year=2018)))


@pytest.mark.parametrize(
    ("cited", "verdict"),
    [
        (article(INVENTED), "not_found"),
        (entry(INVENTED), "not_found"),
        (preprint(INVENTED), "not_found"),
        (f"Quill, M. (2021). {INVENTED}. {JOURNAL}, 3, 1-9.", "not_found"),
        (article(INVENTED, journal="Bulletin of the Northmoor Angling Society"), "unverifiable"),
        (article(INVENTED, year=1962), "unverifiable"),
        (article(INVENTED, year=time.gmtime().tm_year), "unverifiable"),
        (article("Sparse Gulls"), "unverifiable"),
        (entry(INVENTED, booktitle="ICSE Workshop on Shores"), "unverifiable"),
        (entry(INVENTED, kind="book", booktitle=""), "unverifiable"),
    ],
)
def test_only_indexes_that_would_list_a_work_can_deny_it(space, works, cited, verdict):
    assert space.check(cited, online=True).verdict == verdict


def test_a_copy_of_crossref_is_no_second_denial(space, server, works):
    server.routes["semantic-scholar"] = FAULTS["429"]
    result = space.check(article(INVENTED), online=True)
    assert result.verdict == "unverifiable"
    assert "semantic-scholar (it limits our requests (429))" in result.findings[-1].message


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"doi": "10.99999/none"}, "identifier-unknown"),
        ({"doi": OTHER.doi}, "identifier-of-other-work"),
        ({"pmid": "99"}, "identifier-unknown"),
        ({"eprint": "2106.09999"}, "identifier-unknown"),
    ],
)
def test_wrong_identifiers(space, works, fields, code):
    works.append(Work(TIDE, "dblp", venue="ICSE", paper=True))
    result = space.check(entry(TIDE, **fields), online=True)
    assert (result.verdict, result.work.title) == ("mismatch", TIDE)
    assert code in codes(result)


def test_acms_own_labels_are_not_charged(space, works):
    works.append(Work(TIDE, "dblp", venue="ICSE", paper=True))
    assert space.check(entry(TIDE, doi="10.5555/123.456"), online=True).verdict == "verified"


def test_a_lone_source_is_checked_against_another(space, works):
    works += [
        Work(TIDE, "crossref", ("Mara Quill", "Ida Frost"), doi="10.99999/a"),
        Work(TIDE, "dblp", doi="10.99999/a"),
    ]
    assert space.check(article(TIDE, doi="10.99999/a"), online=True).verdict == "verified"
    assert space.check(article(TIDE, doi="10.99999/a", author="Ola Vik"), online=True).verdict == "mismatch"


def test_a_stale_dump_is_checked_against_the_live_source(space, works):
    space.load(crossref("10.99999/a", TIDE, "Mara Quill, Ida Frost"), dblp(paper("b", "Another Work")), complete=True)
    works += [Work(TIDE, "crossref", doi="10.99999/a"), Work(INVENTED, "dblp", venue="ICSE", paper=True)]
    for cited, offline in ((article(TIDE), "mismatch"), (entry(INVENTED), "not_found")):
        assert (space.check(cited).verdict, space.check(cited, online=True).verdict) == (offline, "verified")


def test_earlier_versions_of_a_preprint(space, works):
    works.append(Work(TIDE, "arxiv", arxiv="2106.00001", earlier_titles=(TIDE.replace("Detecting", "Finding"),)))
    for word, verdict in (("Finding", "verified"), ("Exploiting", "mismatch"), ("Detecting", "verified")):
        result = space.check(preprint(TIDE.replace("Detecting", word), eprint="2106.00001"), online=True)
        assert (result.verdict, result.work.title) == (verdict, TIDE)


def test_datacite_stands_in_for_arxiv(space, server, works):
    works.append(Work(TIDE, "datacite", arxiv="2106.00001", venue="arXiv"))
    server.routes["arxiv"] = lambda request: Reply("", 406)
    assert space.check(preprint(TIDE, eprint="2106.00001"), online=True).verdict == "verified"


def test_a_work_found_by_search_is_checked_for_retraction(space, works):
    works.append(Work(TIDE, "dblp crossref", venue="ICSE", paper=True, doi="10.99999/a", retracted=True))
    assert space.check(entry(TIDE), online=True).verdict == "retracted"


def test_a_weak_retraction_flag_is_corroborated(space, works):
    works += [Work(TIDE, "openalex", doi="10.99999/a", retracted=True)]
    assert space.check(article(TIDE), online=True).verdict == "retracted"
    space.load(crossref("10.99999/a", TIDE), as_of=date.today())
    assert space.check(article(TIDE)).verdict == "unverifiable"


def test_misses_and_retraction_status_expire(space, works, monkeypatch):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    verdicts = lambda online: [space.check(article(title), online).verdict for title in (TIDE, INVENTED)]  # noqa: E731
    assert verdicts(True) == ["verified", "not_found"]
    works[1].retracted = True
    works.append(Work(INVENTED, "crossref", doi="10.99999/b"))
    assert verdicts(True) == ["verified", "not_found"]
    later(monkeypatch, 31)
    assert verdicts(False) == ["verified", "unverifiable"]
    assert verdicts(True) == ["retracted", "verified"]


@pytest.mark.parametrize("fault", FAULTS)
def test_failing_services_accuse_nobody_and_are_soon_given_up(space, server, works, fault):
    server.configure(timeout=0.3, services={name: {"concurrency": 1} for name in indexes.DOCUMENTED})
    server.routes = dict.fromkeys(server.routes, FAULTS[fault])
    kinds = (article, entry, preprint)
    cited = [
        kind(f"{INVENTED} {n}", doi=f"10.99999/{n}", pmid=n + 1, eprint=f"2106.0000{n}")
        for n in range(8)
        for kind in kinds
    ]
    with space.open(online=True) as graph:
        results = list(graph.check_references(cited))
    assert {result.verdict for result in results} == {"unverifiable"}
    assert all("crossref (" in result.findings[-1].message for result in results)
    assert max(map(services(server).count, indexes.DOCUMENTED)) <= (1 if fault in ("time-out", "403", "page") else 6)
    indexes.serve(server, works)
    assert space.check(cited[0], online=True).verdict == "not_found"


def test_retry_after_is_honoured(space, server, works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    answer = server.routes["crossref"]
    server.routes["crossref"] = lambda r: answer(r) if len(server.log) > 1 else Reply("", 429, (("Retry-After", "1"),))
    assert space.check(article(TIDE), online=True).verdict == "verified"
    assert server.log[1].time - server.log[0].time >= 1


def test_a_stricter_limit_in_a_reply_outranks_ours(space, server, works):
    answer, headers = server.routes["crossref"], (("x-rate-limit-limit", "2"), ("x-rate-limit-interval", "1s"))
    server.routes["crossref"] = lambda request: answer(request)._replace(headers=headers)
    space.check(article(TIDE, doi="10.99999/a"), online=True)
    first, second = server.asked("crossref")[:2]
    assert second.time - first.time >= 0.5


def test_the_daily_budget_holds_across_runs(space, server, works):
    server.configure(services={"openalex": {"daily": 25}})
    results = [space.check(article(f"{INVENTED} {n}"), online=True) for n in range(4)]
    assert len(server.asked("openalex")) == 2
    assert "openalex (today's budget is spent)" in results[-1].findings[-1].message


def test_fifty_references_within_the_documented_limits(space, server, works):
    server.configure(quick=False)
    topics = [f"{a} {b} of Shore {c}" for a in ("Fast", "Deep", "Safe", "Lazy", "Bold") for b in ("Maps", "Models", "Tests", "Proofs", "Games") for c in ("Birds", "Winds")]  # fmt: skip
    cited = []
    for n, title in enumerate(topics):
        name, doi, arxiv = f"Ann {title.replace(' ', '').title()}", f"10.99999/{n}", f"2106.{n:05}"
        if n % 5 == 0:
            works.append(Work(title, "arxiv", (name,), arxiv=arxiv))
            cited.append(preprint(title, author=name, key=f"k{n}", eprint=arxiv if n < 45 else ""))
        else:
            works.append(Work(title, "crossref dblp", (name,), venue="ICSE" if n % 2 else JOURNAL, doi=doi))
            cited.append((entry if n % 2 else article)(title, author=name, key=f"k{n}", doi=doi if n < 27 else ""))
    path = space.write("".join(cited), "list.bib")
    done = cli("check", "--online", "--format", "jsonl", "--graph", space.graph, path)
    assert [row["verdict"] for row in rows(done)] == ["verified"] * 50
    assert "Looking up 50 references. The services' limits make that about" in done.stderr
    assert (len(server.log) <= 25, indexes.exceeded(server)) == (True, [])
    server.log.clear()
    assert "crossref-live as of" in cli("check", "--online", "--graph", space.graph, path).stdout
    assert not server.log


def test_a_batch_asks_once_for_a_work_that_many_cite(space, server, works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    for n in range(12):
        space.write(article(TIDE, key=f"k{n}") if n % 2 else f"1. Quill M, Renn T. {TIDE}. {JOURNAL}. 2021;{n + 1}:1-9.", f"papers/{n}.{'bib' if n % 2 else 'txt'}")  # fmt: skip
    done = cli("check", "--online", "--format", "jsonl", "--graph", space.graph, space.folder / "papers")
    assert ([row["verdict"] for row in rows(done)], len(server.log)) == (["verified"] * 12, 1)


@pytest.mark.parametrize("fault", [None, "cut", "403"])
def test_keys_and_manuscripts_stay_private(space, server, works, monkeypatch, fault):
    server.configure(email="ann@example.org", services={"crossref": {"key": "SECRET1"}, "serpapi": {"key": "SECRET2"}})
    for name in ("OPENALEX", "PUBMED", "SEMANTIC_SCHOLAR"):
        monkeypatch.setenv(f"KG_VERIFY_{name}_KEY", f"SECRET-{name}")
    server.routes["serpapi"] = lambda request: Reply({"organic_results": []})
    if fault:
        server.routes = dict.fromkeys(server.routes, FAULTS[fault])
    path = space.write(article(INVENTED, pmid="5", note="CONFIDENTIAL", key="CONFIDENTIAL"), "CONFIDENTIAL.bib")
    done = cli("check", "--online", "--exit-zero", "--format", "jsonl", "--graph", space.graph, path)
    stored = b"".join(file.read_bytes() for file in space.graph.rglob("*") if file.is_file())
    assert "SECRET" not in done.stdout + done.stderr + stored.decode("latin-1")
    assert b"stuary" not in stored
    assert "confidential" not in repr(server.log).lower()
    keyed = {request.service for request in server.log if "SECRET" in repr(request)}
    assert keyed == {"crossref", "openalex", "pubmed", "semantic-scholar", "serpapi"}
    assert server.asked("crossref")[0].query["mailto"] == "ann@example.org"


def test_a_key_does_not_follow_a_redirect(space, server, works):
    server.configure(services={"crossref": {"key": "SECRET"}})
    server.routes["crossref"] = lambda request: Reply("", 302, (("Location", server.url("elsewhere")),))
    space.check(article(TIDE), online=True)
    assert not server.asked("elsewhere")


def test_without_online_no_socket_is_made(space, works):
    space.check(article(INVENTED), online=True)
    guard = "import sys, os; sys.addaudithook(lambda event, _: event.startswith('socket.') and os._exit(9)); from kg_verify.cli import main; main()"
    path = space.write(article(TIDE, doi="10.99999/a") + article(INVENTED), "list.bib")
    for arguments in (["check", "--exit-zero", path], ["status"], ["load", path], ["refresh", "--from", path]):
        done = subprocess.run([sys.executable, "-c", guard, *arguments, "--graph", space.graph], capture_output=True)
        assert done.returncode == 0, done.stderr


def test_only_the_users_own_settings_switch_it_on(space, server, works, monkeypatch):
    path = space.write(article(TIDE), "list.bib")
    space.write("online = true", "settings.toml")
    monkeypatch.chdir(space.folder)
    assert "--online" in cli("check", path, status=2).stderr
    server.configure(online=True)
    cli("check", "--offline", path, status=2)
    assert not server.log
    cli("check", path, status=1)


@pytest.mark.parametrize(
    ("given", "message"),
    [({"services": {"crosref": {"enabled": False}}}, "no service 'crosref'"), ({"timeout": "long"}, "timeout"), ({"onlin": True}, "onlin")],
)  # fmt: skip
def test_bad_settings_are_named(space, server, given, message):
    server.configure(**given)
    assert message in cli("check", "--online", space.write(article(TIDE)), status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_windows_saves_them(space, server, works, encoding):
    works.append(Work(TIDE, "crossref doi", doi="10.99999/a"))
    saved = Path(os.environ["KG_VERIFY_SETTINGS"])
    saved.write_text("# Zoë's settings\n" + saved.read_text(), encoding, newline="\r\n")
    assert space.check(article(TIDE, doi="10.99999/a"), online=True).verdict == "verified"


def test_a_service_can_be_switched_off(space, server, works):
    server.configure(services={"crossref": {"enabled": False}})
    space.check(article(TIDE, doi="10.99999/a"), online=True)
    assert server.log
    assert not server.asked("crossref")


def test_look_ups_are_folded_in_by_a_write_and_outlast_a_rollback(space, works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    space.check(article(TIDE), online=True)
    assert [(source.name, source.records) for source in space.status().sources] == [("crossref-live", 2)]
    assert space.load(dblp(paper("a", "Another Work"))).added == 1
    assert any(TIDE.encode() in line for line in space.triples())
    assert (space.status().records, len(space.check(article(TIDE)).work.sources)) == (3, 1)
    kg_verify.rollback(graph=space.graph)
    assert (space.status().records, space.check(article(TIDE)).verdict) == (2, "verified")
    assert kg_verify.drop("crossref-live", graph=space.graph, purge=True) == 2
    assert space.check(article(TIDE)).verdict == "unverifiable"
    assert not any(b"idal" in file.read_bytes() for file in space.graph.rglob("*") if file.is_file())


def test_cite_online(works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    assert "doi = {10.99999/a}" in cli("cite", "--online", TIDE).stdout
    assert "year = {2021}" in cli("cite", "--online", "10.99999/a").stdout


def test_fix_online(space, works):
    works.append(Work(TIDE, "crossref", doi="10.99999/a"))
    path = space.write(article(TIDE, year=2018), "list.bib")
    assert "+  year = {2021}" in cli("fix", "--online", path, status=1).stdout


def test_a_reply_with_a_damaged_record(space, server, works):
    good = indexes.crossref_item(Work(TIDE, "", doi="10.99999/a"))
    server.routes["crossref"] = lambda request: Reply(json.dumps({"message": {"items": [{"DOI": "10.1/x", "author": 5}, None, good]}}))  # fmt: skip
    assert space.check(article(TIDE), online=True).verdict == "verified"
