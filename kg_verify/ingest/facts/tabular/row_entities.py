"""The entity that each row is about."""

from collections import defaultdict

from pyoxigraph import NamedNode

from kg_verify.ingest.facts.tabular import cell_terms
from kg_verify.ingest.facts.tabular.grid import Grid
from kg_verify.ingest.facts.tabular.table_mapping import TableMapping
from kg_verify.normalise import entity_names
from kg_verify.store import rdf


def _by_id(ids: list[str], names: list[str], source: str) -> dict[int, NamedNode]:
    """The name is part of the IRI, since two tables of one source may each count their rows from 1."""
    found, nodes = {}, dict[str, NamedNode]()
    for row, (identifier, name) in enumerate(zip(ids, names, strict=True)):
        if not (identifier and name):
            continue
        if identifier not in nodes and cell_terms.is_iri(identifier):
            nodes[identifier] = cell_terms.entity(identifier)
        elif identifier not in nodes:
            nodes[identifier] = NamedNode(rdf.iri("row", source, entity_names.key(name), identifier))
        found[row] = nodes[identifier]
    return found


def _namesakes(marks: list[tuple[str, ...]], names: list[str], source: str) -> dict[int, NamedNode]:
    kinds, keys = defaultdict(set), [entity_names.key(name) or name for name in names]
    for key, mark in zip(keys, marks, strict=True):
        if key and any(mark):
            kinds[key].add(mark)
    return {
        row: NamedNode(rdf.iri("row", source, f"{name} ({', '.join(marks[row])})"))
        for row, name in enumerate(names)
        if len(kinds[keys[row]]) > 1
    }


def identified(grid: Grid, mapping: TableMapping, names: list[str], source: str) -> dict[int, NamedNode]:
    """The entities of those rows that are told apart by more than their names. The others join what has their name."""
    found: dict[int, NamedNode] = {}
    if mapping.namesakes:
        marks = list(zip(*(grid.columns[title].cells for title in mapping.namesakes), strict=True))
        found |= _namesakes(marks, names, source)
    if mapping.id:
        found |= _by_id(grid.columns[mapping.id].cells, names, source)
    return found
