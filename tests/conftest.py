import gc
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import kg_verify
from benchmarks import datasets
from benchmarks.processes import served
from tests.standins import settings
from tests.standins.server import Server

CASES = Path(__file__).parent / "cases"
ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "kg_verify"]

NO_DATA = "the public data sets are not beside the checkout"
needs_data = pytest.mark.skipif(not datasets.DATA.is_dir(), reason=NO_DATA)


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail a skipped test, unless the data sets are absent")


def _without_skips(config, report):
    if report.skipped and config.getoption("--forbid-skips") and NO_DATA not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _without_skips(item.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _without_skips(collector.config, (yield))


def cli(*arguments, status=0, input=None):
    """Runs the command line, and checks that it ends with the status and without a traceback."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", input=input)
    assert "Traceback" not in done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


@contextmanager
def serving(*arguments):
    with served(*arguments) as (url, _):
        yield url


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def codes(result):
    return {finding.code for finding in result.findings}


def dblp(*records):
    return f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n{"".join(records)}</dblp>\n'


def paper(key, title, authors="Mara Quill, Tobias Renn", venue="ICSE", year=2021, mdate="2024-01-01", **fields):
    tag, place = ("article", "journal") if fields.pop("journal", False) else ("inproceedings", "booktitle")
    people = "".join(f"<author>{name}</author>" for name in authors.split(", "))
    rest = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
    body = f"{people}<title>{title}.</title><year>{year}</year><{place}>{venue}</{place}>{rest}"
    return f'<{tag} mdate="{mdate}" key="{key}">{body}</{tag}>\n'


def crossref(doi, title, authors="Mara Quill, Tobias Renn", venue="Journal of Coastal Computing", year=2021, **fields):
    people = [dict(zip(("given", "family"), name.rsplit(" ", 1), strict=True)) for name in authors.split(", ")]
    record = {"DOI": doi, "type": "journal-article", "title": [title], "author": people, "container-title": [venue]}
    record |= {"issued": {"date-parts": [[year]]}, "indexed": {"date-time": "2024-01-01T00:00:00Z"}}
    return json.dumps(record | {name.replace("_", "-"): value for name, value in fields.items()}) + "\n"


def openalex(number, title, authors="Mara Quill, Tobias Renn", venue="ICSE", year=2021, **fields):
    record = {"id": f"https://openalex.org/W{number}", "title": title, "publication_year": year, "type": "article"}
    record["authorships"] = [{"raw_author_name": name} for name in authors.split(", ")]
    return json.dumps(record | {"primary_location": {"source": {"display_name": venue}}} | fields) + "\n"


def arxiv(identifier, title, authors="Mara Quill, Tobias Renn", **fields):
    return json.dumps({"id": identifier, "authors": authors, "title": title} | fields) + "\n"


def entry(title, author="Mara Quill and Tobias Renn", kind="inproceedings", key="k", **fields):
    fields = {"title": title, "author": author} | (fields if "journal" in fields else {"booktitle": "ICSE"} | fields)
    fields.setdefault("year", 2021)
    return (
        f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value) + "}\n"
    )


class Workspace:
    """A folder with a graph in it."""

    def __init__(self, folder):
        self.folder = folder
        self.graph = folder / "graph"
        self._files = 0

    def write(self, content, name=None):
        self._files += 1
        path = self.folder / (name or f"file-{self._files}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, *contents, **options):
        paths = [content if isinstance(content, Path) else self.write(content) for content in contents]
        return kg_verify.load(*paths, graph=self.graph, options=kg_verify.LoadOptions(**options))

    def refresh(self, *sources, dump=None, **options):
        path = dump if dump is None or isinstance(dump, Path) else self.write(dump)
        [done] = kg_verify.refresh(*sources, graph=self.graph, path=path, options=kg_verify.RefreshOptions(**options))
        return done

    def open(self, online=False):
        return kg_verify.open_graph(self.graph, online=online)

    def check(self, reference, online=False):
        with self.open(online) as graph:
            [result] = graph.check_references([reference])
        return result

    def triples(self):
        with self.open() as graph, (self.folder / "export").open("w+b") as output:
            graph.export(output)
            output.seek(0)
            return sorted(output)

    def status(self):
        with self.open() as graph:
            return graph.status()


@pytest.fixture(scope="module", autouse=True)
def _quick_collections():
    """Each write collects garbage, which takes longer than the write while it has to walk every test's libraries."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def _server():
    with Server() as server:
        yield server


@pytest.fixture(autouse=True)
def server(_server, monkeypatch, tmp_path_factory):
    """Keeps every test from the user's graph and settings, and from any host but this server."""
    folder = tmp_path_factory.mktemp("user")
    for name in [name for name in os.environ if re.fullmatch(r"KG_VERIFY_(\w+_(URL|KEY)|EMAIL)", name)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("KG_VERIFY_GRAPH", str(folder / "graph"))
    monkeypatch.setenv("KG_VERIFY_SETTINGS", str(folder / "settings.toml"))
    monkeypatch.setenv("KG_VERIFY_CACHE", str(folder / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    _server.routes, _server.log = {}, []
    _server.configure = lambda **given: (folder / "settings.toml").write_text(settings.text(_server, **given))
    _server.configure()
    return _server


@pytest.fixture(scope="session")
def sample():
    with kg_verify.open_sample() as graph:
        yield graph


@pytest.fixture(scope="session")
def hard(tmp_path_factory):
    """The invented records of the hard cases."""
    found = Workspace(tmp_path_factory.mktemp("hard"))
    found.load(CASES / "hard-cases-dblp.xml", complete=True)
    return found
