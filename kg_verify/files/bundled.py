"""Access to the files that ship with the package."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path

from pyoxigraph import Literal, NamedNode, parse

Description = dict[str, list[str]]


def path(folder: str, name: str) -> Path:
    """A file in `data`, `ontology` or `queries`."""
    return Path(import_module(f"kg_verify.{folder}").__path__[0], name)


def _local(iri: str) -> str:
    return iri.rpartition("#")[2].rpartition(":")[2]


def descriptions(name: str) -> dict[str, Description]:
    """An ontology file as {subject: {property: values}}, with IRIs cut to their local names."""
    found: dict[str, Description] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in parse(path=path("ontology", name)):
        if (
            isinstance(subject, NamedNode)
            and isinstance(predicate, NamedNode)
            and isinstance(value, Literal | NamedNode)
        ):
            text = value.value if isinstance(value, Literal) else _local(value.value)
            found[_local(subject.value)][_local(predicate.value)].append(text)
    return dict(found)
