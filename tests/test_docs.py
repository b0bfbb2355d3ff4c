"""The examples in the docs run."""

import re
import shlex

import pytest

from kg_verify.net import settings
from tests.conftest import ROOT, cli

PAGES = "\n".join(
    page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
)


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(
    "command", re.findall(r"^(?:kg-verify|python3 run\.py) ((?!serve|mcp)\w+ --sample .*)", PAGES, re.M)
)
def test_commands_on_the_sample(command):
    assert cli(*shlex.split(command, comments=True)).stdout.count("\n") >= 1


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", PAGES, re.S), ids=lambda _: "")
def test_python_examples(example):
    assert "assert " in example
    exec(example, {})


def test_settings_example(space, monkeypatch):
    monkeypatch.setenv(
        "KG_VERIFY_SETTINGS",
        str(
            space.write(
                re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "online.md").read_text(encoding="utf-8"), re.S)[1]
            )
        ),
    )
    assert settings.read().of("searxng").url == "https://search.example.org"


def test_config_example(space):
    config = space.write(re.search(r"```toml\n(.*?)```", PAGES, re.S)[1])
    assert "1 accepted" in cli("check", "--sample", "--exit-zero", "--config", config, "data/example.bib").stdout
