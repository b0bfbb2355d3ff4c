"""Writes documents, their triples and the keys of the names in them."""

from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from kg_verify.normalise import entity_names
from kg_verify.store import facts, rdf
from kg_verify.store.facts import ALIASES, LABELS, PROPERTY_KEY, SourceSentence
from kg_verify.store.qualifiers import UNQUALIFIED, Qualifiers, written
from kg_verify.store.queries import Term
from kg_verify.store.snapshots import describe, typed
from kg_verify.store.writer import Writer

_BATCH = 500_000
_BULK = 100_000
_KEY, _TEXT = NamedNode(rdf.expand("kgv:key")), NamedNode(rdf.expand("kgv:text"))
# Their subjects are properties, and so are the values of the first three.
_SCHEMA = ("subPropertyOf", "inverseOf", "equivalentProperty", "phrase", "inversePhrase", "inverseLabel", "range")
_NAMING = {*LABELS, *ALIASES}


class About(NamedTuple):
    """A document as it is to be described."""

    name: str
    voice: str
    genre: str
    # Empty if it is not known.
    date: str
    complete: bool = False
    # The relations whose values it lists in full, if not all.
    complete_for: tuple[str, ...] = ()


class FactWriter:
    """Writes into one snapshot."""

    def __init__(self, writer: Writer, snapshot: str) -> None:
        self._writer, self._snapshot = writer, NamedNode(snapshot)
        self._quads: list[Quad] = []
        self._filed: set[tuple[str, str]] = set()
        self._documents: dict[About, NamedNode] = {}
        self.newest = ""
        self.guessed_encoding = ""

    def note_encoding(self, guess: str) -> None:
        """`guess` is empty for a file whose encoding is known."""
        self.guessed_encoding = self.guessed_encoding or guess

    def scope(self, about: About) -> str:
        """A name that is unique to a document."""
        return rdf.hex_digest(f"{self._snapshot} {about}")

    def document(self, about: About, iri: str = "") -> NamedNode:
        if about not in self._documents:
            iri = iri or rdf.iri("document", self.scope(about))
            facts: list[tuple[str, Term]] = [
                ("kgv:inSnapshot", self._snapshot),
                ("rdfs:label", Literal(about.name)),
                ("kgv:voice", Literal(about.voice)),
                ("kgv:genre", NamedNode(rdf.iri("loader", about.genre))),
            ]
            if about.date:
                facts.append(("dcterms:date", typed(about.date, "xsd:date")))
            self._quads += describe(iri, "kgv:Document", facts + [("kgv:complete", Literal(True))] * about.complete)
            self._documents[about], self.newest = NamedNode(iri), max(self.newest, about.date)
            self._writer.report.documents += 1
        return self._documents[about]

    def text(self, document: NamedNode, text: str) -> None:
        self._quads.append(Quad(document, _TEXT, Literal(text), self._snapshot))

    def _file(self, node: NamedNode, name: str | None) -> None:
        """Files an entity under a name, or with none, a property."""
        if (node.value, name or "") not in self._filed:
            self._filed.add((node.value, name or ""))
            keys = [PROPERTY_KEY] if name is None else entity_names.keys_of(name)
            self._quads += [Quad(node, _KEY, Literal(key), self._snapshot) for key in keys]

    def _file_all(self, subject: NamedNode, predicate: NamedNode, value: Term) -> None:
        self._file(predicate, None)
        term = facts.local_name(predicate.value)
        if (
            term in _SCHEMA
            or subject.value.startswith(rdf.iri("relation"))
            or (term == "type" and value.value.endswith("Property"))
        ):
            for node in (subject, value) if term in _SCHEMA[:3] else (subject,):
                if isinstance(node, NamedNode):
                    self._file(node, None)
            return
        for node in (subject, value):
            if isinstance(node, NamedNode) and not node.value.startswith((rdf.iri("blank"), rdf.iri("row"))):
                self._file(node, facts.local_name(node.value))
        if predicate.value in _NAMING and value.value:
            self._file(subject, value.value)

    def _describe(
        self, document: NamedNode, triple: tuple[Term, ...], said: SourceSentence | None, qualifiers: Qualifiers
    ) -> None:
        """Writes an rdf:Statement. A triple has one for each of its sentences and terms."""
        iri = rdf.iri("statement", rdf.hex_digest(f"{document} {triple} {said and said.start} {qualifiers}"))
        facts: list[tuple[str, Term]] = list(zip(("rdf:subject", "rdf:predicate", "rdf:object"), triple, strict=True))
        if said:
            facts += [
                ("kgv:modality", Literal(said.modality)),
                ("kgv:confidence", typed(f"{said.confidence:.2f}", "xsd:decimal")),
                ("kgv:sentence", Literal(said.text)),
                ("kgv:start", Literal(said.start)),
                ("kgv:end", Literal(said.end)),
            ]
        self._quads += describe(iri, "rdf:Statement", facts, document)
        self._quads += [Quad(NamedNode(iri), term, value, document) for term, value in written(qualifiers)]
        for other, _ in qualifiers.others:
            self._file(other, None)

    def add(
        self,
        document: NamedNode,
        subject: NamedNode,
        predicate: NamedNode,
        value: Term,
        said: SourceSentence | None = None,
        qualifiers: Qualifiers | None = None,
    ) -> None:
        """A triple. One that is deprecated, or that a sentence does not plainly state, is only described."""
        qualifiers = qualifiers or UNQUALIFIED
        self._file_all(subject, predicate, value)
        if qualifiers.rank == "deprecated" or (said and said.modality != "stated"):
            self._writer.report.unasserted += 1
        else:
            self._quads.append(Quad(subject, predicate, value, document))
            self._writer.report.facts += 1
        if said or qualifiers != UNQUALIFIED:
            self._describe(document, (subject, predicate, value), said, qualifiers)
        if len(self._quads) > _BATCH:
            self.flush()

    def flush(self) -> None:
        store = self._writer.store
        (store.bulk_extend if len(self._quads) > _BULK else store.extend)(self._quads)
        self._writer.metadata.changed |= bool(self._quads)
        self._quads, self._filed = [], set()
