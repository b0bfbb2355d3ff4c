"""A bug is reported as one, with exit status 2. A fault of the input or of a service is not taken for a bug."""

import json
import random
import subprocess
import sys

import pytest

import kg_verify
from tests.conftest import cli, crossref, entry
from tests.standins import indexes
from tests.standins.indexes import Work
from tests.standins.server import Reply
from tests.test_fuzzing import ROUNDS as FUZZ_ROUNDS

ROUNDS = FUZZ_ROUNDS // 10
TIDE = "Detecting Vulnerabilities in Tidal Sensor Firmware"
ARTICLE = entry(TIDE, kind="article", journal="Journal of Coastal Computing", doi="10.99999/a")


def with_a_bug_in(function, *arguments):
    module, _, name = function.rpartition(".")
    script = f"import {module} as m; m.{name} = lambda *a, **k: 1 / 0; from kg_verify.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("function", "command", "content"),
    [
        ("kg_verify.link.candidates.seeds", "check --sample", ARTICLE),
        ("kg_verify.readers.bibliography.bibtex.reference", "extract", ARTICLE),
        ("kg_verify.readers.bibliography.csl.record", "load", crossref("10.99999/a", TIDE)),
        ("kg_verify.readers.bibliography.csl.record", "check --online", ARTICLE),
        ("kg_verify.net.client.is_page", "check --online", ARTICLE),
    ],
)
def test_a_bug_ends_in_a_short_message_and_debug_shows_where(space, server, function, command, content):
    indexes.serve(server, [Work(TIDE, "crossref", doi="10.99999/a")])
    done = with_a_bug_in(function, *command.split(), path := space.write(content))
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "unexpected error (ZeroDivisionError: division by zero)" in done.stderr.splitlines()[-1]
    for arguments in (["--debug", *command.split(), path], [*command.split(), path, "--debug"]):
        done = with_a_bug_in(function, *arguments)
        assert done.returncode == 2 and "Traceback" in done.stderr


def test_debug_logs_from_workers_and_shows_no_key(space, server, monkeypatch):
    indexes.serve(server, [])
    server.routes["openalex"] = lambda request: Reply("{", cut=0)
    monkeypatch.setenv("KG_VERIFY_OPENALEX_KEY", "a-secret")
    for number in range(9):
        space.write(ARTICLE, f"batch/{number}.bib")
    logged = cli("check", "--online", "--debug", "--exit-zero", space.folder / "batch").stderr
    assert "8.bib is read as" in logged and "crossref answered" in logged and "openalex is unavailable" in logged
    assert server.asked("openalex") and "a-secret" not in logged


def reshaped(value, rng):
    """JSON with one value, at any depth, replaced by one of another type."""
    if isinstance(value, dict | list) and value and rng.random() < 0.75:
        place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[place] = reshaped(value[place], rng)
        return value
    return rng.choice([None, 7, "text", [], {}, [None], [[]], [7], {"x": {}}, True, 1e300])


@pytest.mark.parametrize("service", indexes.DOCUMENTED)
def test_a_reply_of_another_shape_is_no_bug(space, server, service):
    ids = {"doi": "10.99999/a", "arxiv": "2106.00001", "pmid": "123"}
    indexes.serve(server, [Work(TIDE, service, **ids)])
    rng, answer, changed = random.Random(0), server.routes[service], []

    def route(request):
        reply = answer(request)
        text = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        changed.append(request)
        try:
            return reply._replace(body=json.dumps(reshaped(json.loads(text), rng)))
        except ValueError:
            start = rng.randrange(len(text) + 1)
            return reply._replace(body=text[:start] + text[start + rng.choice([1, 9, 60]) :])

    server.routes[service] = route
    cited = [
        entry(
            TIDE, kind="article", journal="Journal of Coastal Computing", doi=ids["doi"], eprint=ids["arxiv"], pmid=123
        ),
        entry(TIDE, kind="misc", booktitle=""),
        entry(TIDE, kind="article", journal="Journal of Coastal Computing"),
    ]
    for _ in range(ROUNDS):
        with kg_verify.open_sample(online=True) as graph:
            assert len(list(graph.check_references(cited))) == len(cited)
    assert len(changed) >= ROUNDS
