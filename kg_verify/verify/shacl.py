"""Validates the graph with pySHACL, a batch of nodes at a time, so that memory does not grow with the graph."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import rdflib
from pyshacl.errors import ReportableRuntimeError
from pyshacl.pytypes import SHACLExecutor
from pyshacl.rdfutil.stringify import stringify_node
from pyshacl.shape import Shape
from pyshacl.shapes_graph import ShapesGraph
from rdflib import RDF, RDFS, SH

from kg_verify.files import bundled
from kg_verify.model import KgVerifyError, Validation, Violation
from kg_verify.store import facts, internals, rdf, record_nodes
from kg_verify.store.rdflib_view import RdflibView, stored
from kg_verify.store.reader import Reader
from kg_verify.verify import shacl_files

_BATCH = 500
_NAMES = [rdflib.URIRef(iri) for iri in (*facts.LABELS, rdf.expand("dcterms:title"))]
_SNAPSHOT_OF = [rdflib.URIRef(rdf.expand(name)) for name in ("prov:wasDerivedFrom", "kgv:inSnapshot")]
_log = logging.getLogger(__name__)


class _Warnings(logging.Handler):
    """pySHACL only logs the constraints that it passes over."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self.messages[" ".join(record.getMessage().split())] = None


@contextmanager
def _quiet_literals() -> Iterator[None]:
    """rdflib logs a traceback for each ill-typed literal, which here is just a violation."""
    log = logging.getLogger("rdflib.term")
    before, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = before


def _text(node: Any) -> str:
    return f"_:{node}" if isinstance(node, rdflib.BNode) else str(node)


class _Validator:
    def __init__(self, reader: Reader, sources: list[str], seen: sqlite3.Connection, *, with_facts: bool) -> None:
        self._snapshots, self._sources, self._seen = reader.snapshots, set(sources), seen
        self._documents, self._with_facts = facts.Documents(reader.store, reader.snapshots), with_facts
        self._view = RdflibView(reader.store, self._includes)
        self._data = rdflib.Graph(self._view, bind_namespaces="none")
        seen.execute("CREATE TABLE seen (node TEXT, shape TEXT, PRIMARY KEY (node, shape)) WITHOUT ROWID")

    def _includes(self, graph: str) -> bool:
        if graph in ("", internals.ONTOLOGY):
            return True
        if not (self._with_facts and graph.startswith(rdf.iri("document"))):
            return False
        return not self._sources or self._documents.document(graph).source in self._sources

    def _source(self, subject: Any, graph: str) -> str:
        """Empty for what sources share, such as a venue."""
        if graph:
            return "" if graph == internals.ONTOLOGY else self._documents.document(graph).source
        if str(subject).startswith((rdf.iri("record"), record_nodes.PERSON)):
            return unquote(record_nodes.source_of(str(subject)))
        said = self._view.description(subject)
        snapshots = [str(subject), *(str(iri) for name in _SNAPSHOT_OF for iri in said.get(name, ()))]
        return next((self._snapshots[iri].source for iri in snapshots if iri in self._snapshots), "")

    def _stating(self, predicate: Any, value: Any) -> Iterator[tuple[Any, Any]]:
        """The subject and value of each such triple that makes a node a target."""
        ours = not self._with_facts or str(value or predicate).startswith(rdf.BASE)
        for subject, _, end, graph in self._view.quads(predicate, value):
            if graph == internals.ONTOLOGY or (internals.is_bookkeeping(str(subject)) and not ours):
                continue
            if not self._sources or self._source(subject, graph) in self._sources:
                yield subject, end

    def _targets(self, shape: Shape) -> Iterator[Any]:
        nodes, classes, own_classes, objects_of, subjects_of = shape.target()  # type: ignore[no-untyped-call]
        yield from nodes
        for named in (*classes, *own_classes):
            for kind in self._data.transitive_subjects(RDFS.subClassOf, named):
                yield from (subject for subject, _ in self._stating(RDF.type, kind))
        for predicate in subjects_of:
            yield from (subject for subject, _ in self._stating(predicate, None))
        for predicate in objects_of:
            yield from (value for _, value in self._stating(predicate, None))

    def _is_new(self, node: Any, shape: Shape) -> bool:
        row = str(stored(node)), str(shape.node)
        return self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", row).rowcount > 0

    def _sources_of(self, node: Any, path: Any, value: Any) -> list[str]:
        said = self._view.description(node)
        stating = [said[path]] if path in said else list(said.values())
        graphs = {graph for values in stating for each in values.values() for graph in each}
        found = {self._source(node, graph) for graph in said.get(path, {}).get(value, graphs)}
        if not said:  # It is only a value.
            mentions = islice(self._view.quads(None, node), _BATCH)
            found = {self._source(subject, graph) for subject, _, _, graph in mentions}
        return sorted(found - {""})

    def _violation(self, shape: Shape, result: Any, triples: list[Any]) -> Violation:
        # pySHACL pairs a term with the graph that it is from.
        said = [(name, term[1] if isinstance(term, tuple) else term) for one, name, term in triples if one == result]
        parts, shapes = dict(said), shape.sg.graph
        node, path, value = parts[SH.focusNode], parts.get(SH.resultPath, ""), parts.get(SH.value)
        constraint = facts.local_name(str(parts[SH.sourceConstraintComponent])).removesuffix("ConstraintComponent")
        messages = [term for name, term in said if name == SH.resultMessage]
        english = [one for one in messages if (getattr(one, "language", None) or "en").startswith("en")]
        description = self._view.description(node)
        return Violation(
            _text(node),
            next((str(name) for term in _NAMES for name in sorted(description.get(term, ()))), ""),
            stringify_node(shapes, path) if isinstance(path, rdflib.BNode) else str(path),
            None if value is None else _text(value),
            " ".join(sorted(map(str, english or messages))) or f"It does not meet the {constraint} constraint.",
            facts.local_name(str(parts[SH.resultSeverity])),
            constraint,
            "" if isinstance(shape.node, rdflib.BNode) else str(shape.node),
            self._sources_of(node, path, value),
        )

    def violations(self, shape: Shape, parts: list[Shape]) -> Iterator[Violation]:
        targets = (node for node in self._targets(shape) if self._is_new(node, shape))
        while batch := list(islice(targets, _BATCH)):
            self._view.fetch(batch)
            results = [one for part in parts for one in part.validate(SHACLExecutor(), self._data, focus=batch)[1]]
            found = (self._violation(shape, result, triples) for _, result, triples in results)
            yield from sorted(found, key=lambda one: (one.node, one.path, one.constraint, one.value or ""))

    def nodes(self) -> int:
        return int(self._seen.execute("SELECT COUNT(DISTINCT node) FROM seen").fetchone()[0])


def _reason(error: Exception) -> str:
    return " ".join(str(getattr(error, "message", error)).partition("\nFor reference")[0].split())


def validate(
    reader: Reader, paths: Sequence[Path], sources: list[str], found: Callable[[Violation], None] | None
) -> Validation:
    """With no `paths`, the records are held against ontology/shapes.ttl, which says nothing of facts."""
    held = sorted({snapshot.source for snapshot in reader.snapshots.values()})
    for source in sorted(set(sources) - set(held)):
        raise KgVerifyError(f"The graph has no source named {source!r}. It has: {', '.join(held) or 'none'}.")
    log, warnings = logging.Logger(__name__), _Warnings()
    log.addHandler(warnings)
    # A database with no name is on disk, and is removed when it is closed.
    with _quiet_literals(), closing(sqlite3.connect("")) as seen:
        graph = shacl_files.read(paths or [bundled.path("ontology", "shapes.ttl")])
        done = Validation(unchecked=shacl_files.left_out(graph))
        validator, tell = _Validator(reader, sources, seen, with_facts=bool(paths)), found or done.violations.append
        try:
            parts = shacl_files.split(graph)
            shapes = sorted(ShapesGraph(graph, False, log).shapes, key=lambda shape: str(shape.node))
        except (ReportableRuntimeError, ValueError) as error:
            raise KgVerifyError(f"{', '.join(map(str, paths))}: not valid SHACL. {_reason(error)}") from error
        for shape in (shape for shape in shapes if not shape.deactivated):
            try:
                own = [shape.sg.lookup_shape_from_node(part) for part in parts.get(shape.node, [shape.node])]
                for violation in validator.violations(shape, own):
                    done.count += 1
                    tell(violation)
            except (KgVerifyError, OSError):
                raise
            # A malformed shape may fail in pySHACL, in rdflib's parser or in a pattern, with any kind of error.
            except Exception as error:
                _log.debug("The shape failed", exc_info=True)
                done.unchecked.append(f"The shape {_text(shape.node)} could not be applied: {_reason(error)}")
        done.nodes = validator.nodes()
    done.unchecked += warnings.messages
    if not done.nodes:
        done.unchecked.append("No node of the graph is a target of the shapes.")
    return done
