"""The TOML files that people write."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT, cli

EXAMPLE = ROOT / "data" / "example.bib"
SERVERS = '[store]\nquery = "{0}"\nupdate = "{0}"\ndata = "{0}"\n[index]\nhosts = {1}\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("settings.toml", "onlin = true", "`onlin`: there is no such key"),
        ("settings.toml", 'online = "a-secret"', "`online`: it should be a valid boolean"),
        ("settings.toml", "[services.openalex]\nkey = ['a-secret']\nrate = 0", "`services.openalex.key`: it should be a valid string; `services.openalex.rate`"),
        ("settings.toml", "timeout = ", "Invalid value"),
        ("kg-verify.toml", '[[accept]]\nkey = 1\nreason = "Read"\n[[accept]]\nkey = "b"', "`accept[1].reason`: it is missing"),
        ("kg-verify.toml", "accept = [1]", "`accept[0]`: it should hold keys and values"),
        ("pyproject.toml", '[tool.other]\na = 1\n[[tool.kg-verify.acept]]\nkey = "b"', "`tool.kg-verify.acept`: there is no such key"),
        ("graph/shared.toml", SERVERS.format("http://me:a-secret@127.0.0.1/q", '["http://127.0.0.1"]'), "`store.query`: it should be an http or https address"),
        ("graph/shared.toml", SERVERS.format("http://127.0.0.1/q", '"http://127.0.0.1"'), "`index.hosts`: it should be a list"),
    ],
)  # fmt: skip
def test_an_error_names_the_file_and_the_key_and_not_the_value(space, monkeypatch, name, text, message):
    file = space.write(text, name)
    monkeypatch.chdir(space.folder)
    if name == "settings.toml":
        monkeypatch.setenv("KG_VERIFY_SETTINGS", str(file))
    graph = ["--graph", space.graph] if "shared" in name else ["--sample"]
    said = cli("check", *graph, EXAMPLE, status=2).stderr
    assert f"{file}: {message}" in said and "a-secret" not in said


@pytest.mark.skipif(sys.platform != "linux", reason="the settings' folder is moved in Linux's way")
@pytest.mark.parametrize("stored", [False, True])
def test_a_plain_check_does_not_import_pydantic(space, monkeypatch, stored):
    space.load(EXAMPLE)
    settings = Path(os.environ["KG_VERIFY_SETTINGS"])
    monkeypatch.delenv("KG_VERIFY_SETTINGS")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(space.folder))

    def imports_pydantic():
        graph = ["--graph", space.graph] if stored else ["--sample"]
        command = [sys.executable, "-X", "importtime", "-m", "kg_verify", "check", "--exit-zero", *graph, EXAMPLE]
        return (
            "pydantic" in subprocess.run(command, cwd=space.folder, capture_output=True, text=True, check=True).stderr
        )

    assert not imports_pydantic()
    space.write(settings.read_bytes(), "kg-verify/settings.toml")
    assert imports_pydantic()
