"""A name leads to one place. The order of the layers is import-linter's to check."""

import ast
import tomllib
from collections import Counter
from importlib import import_module

import pytest

from tests.conftest import ROOT

MODULES = [file for folder in ("kg_verify", "loaders") for file in (ROOT / folder).rglob("*.py")]


def repeated(names):
    return [name for name, times in Counter(names).items() if times > 1]


def test_no_class_name_is_used_twice():
    nodes = (node for file in MODULES for node in ast.walk(ast.parse(file.read_bytes())))
    assert repeated(node.name for node in nodes if isinstance(node, ast.ClassDef)) == []


def test_no_module_name_is_used_twice():
    """The checks of fields are named for their fields."""
    assert repeated(file.name for file in MODULES if file.stem != "__init__" and file.parent.name != "fields") == []


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("ingest.formats", "Format Malformed"),
        ("ingest.framing", "BibEntries JsonItems Lines TableRows TurtleSubjects XmlElements"),
        ("refreshing.feeds", "Feed Need Piece Release"),
        ("online.services", "ById Reply Service"),
        ("net.endpoints", "Endpoint Limits"),
        ("model", "Deleted Notice Record Venue"),
    ],
)
def test_the_names_that_other_packages_sources_use(module, names):
    assert set(names.split()) <= set(dir(import_module(f"kg_verify.{module}")))


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "kg_verify").rglob("__init__.py")}
    assert found - set(listed) == set()
