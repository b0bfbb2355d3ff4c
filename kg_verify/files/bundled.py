"""Access to the files that ship with the package."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path

from pyoxigraph import Literal, NamedNode, parse

Description = dict[str, list[str]]
# How the name of a blank node begins. Each cell of a list is one.
_BLANK = "_:"


def path(folder: str, name: str) -> Path:
    """A file in `data`, `ontology` or `queries`."""
    return Path(import_module(f"kg_verify.{folder}").__path__[0], name)


def _text(term: object) -> str:
    if isinstance(term, NamedNode):
        return term.value.rpartition("#")[2].rpartition(":")[2]
    return term.value if isinstance(term, Literal) else str(term)


def descriptions(name: str) -> dict[str, Description]:
    """An ontology file as {subject: {property: values}}, with IRIs cut to their local names.

    The members of an RDF list become the property's values, in their order.
    """
    found: dict[str, Description] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in parse(path=path("ontology", name)):
        found[_text(subject)][_text(predicate)].append(_text(value))
    cells = {cell: found.pop(cell) for cell in list(found) if cell.startswith(_BLANK)}
    for facts in found.values():
        for values in facts.values():
            while values[-1] in cells:
                cell = cells[values.pop()]
                values += cell["first"] + [rest for rest in cell["rest"] if rest != "nil"]
    return dict(found)
