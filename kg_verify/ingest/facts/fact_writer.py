"""Writes documents, their triples and the keys of the names in them."""

from difflib import get_close_matches
from typing import NamedTuple, Protocol

from pyoxigraph import Literal, NamedNode, Quad

from kg_verify.model import LoadReport
from kg_verify.normalise import entity_names
from kg_verify.store import facts, rdf
from kg_verify.store.facts import ALIASES, COMPLETE_FOR, LABELS, PROPERTY_KEY, UNNAMED, Documents, SourceSentence
from kg_verify.store.qualifiers import UNQUALIFIED, Qualifiers, written
from kg_verify.store.queries import Term, Triples
from kg_verify.store.snapshots import MetadataWriter, describe, typed

# Just under Oxigraph's own batch. Batches overlap, and RocksDB rewrites a few that do without compressing them.
_BATCH = 990_000
# So many names are known to be filed already. One that is forgotten is only written twice.
_MOST_REMEMBERED = 1_000_000
_BULK = 100_000
_MOST_SUGGESTED = 3
_KEY, _TEXT = NamedNode(rdf.expand("kgv:key")), NamedNode(rdf.expand("kgv:text"))
# Their subjects are properties, and so are the values of the first three.
_SCHEMA = ("subPropertyOf", "inverseOf", "equivalentProperty", "phrase", "inversePhrase", "inverseLabel", "range")
_NAMING = {*LABELS, *ALIASES}
# A file may describe its own statements with these, as we do.
_DESCRIBING = tuple(
    rdf.expand(name)
    for name in (
        "rdf:subject",
        "rdf:predicate",
        "rdf:object",
        "kgv:valid",
        "kgv:pointInTime",
        "kgv:ended",
        "kgv:rank",
        "kgv:reference",
    )
)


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


class FactTarget(Protocol):
    """The part of a `Writer` that facts need."""

    store: Triples
    metadata: MetadataWriter
    report: LoadReport


class FactWriter:
    """Writes into one snapshot."""

    def __init__(self, writer: FactTarget, snapshot: str) -> None:
        self._writer, self._snapshot = writer, NamedNode(snapshot)
        self._quads: list[Quad] = []
        self._filed: set[tuple[str, str]] = set()
        self._named: set[str] = set()
        self._documents: dict[About, NamedNode] = {}
        self._properties: set[str] = set()
        # The names of the relations that documents are complete for, each with the name of one such document.
        self._complete_for: dict[str, str] = {}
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
            for relation in about.complete_for:
                self._state_complete(self._documents[about], relation, about.name)
        return self._documents[about]

    def _state_complete(self, document: NamedNode, relation: str, name: str) -> None:
        self._quads.append(Quad(document, NamedNode(COMPLETE_FOR), Literal(relation)))
        self._complete_for.setdefault(relation, name)

    def _read_complete(self, document: NamedNode, subject: NamedNode, relation: Term) -> None:
        """A file says it of itself, as `<>` or a blank node."""
        name = next(about.name for about, node in self._documents.items() if node == document)
        itself = subject.value.startswith(rdf.iri("local")) and subject.value.endswith("/")
        if itself or subject.value.startswith(UNNAMED):
            self._state_complete(document, relation.value, name)
        else:
            self._writer.report.remarks.append(
                f"{name}: kgv:completeFor has no effect on {subject}. Say it of the file itself, as []."
            )

    def _check_complete(self) -> None:
        store = Documents(self._writer.store, {})
        for relation, name in self._complete_for.items():
            if self._properties.isdisjoint(iri for iri, _ in store.sides_named(relation)):
                known = sorted({store.lexicon.label(iri) for iri in self._properties})
                nearest = ", ".join(get_close_matches(relation, known, _MOST_SUGGESTED, cutoff=0))
                self._writer.report.remarks.append(
                    f"{name}: it has no relation “{relation}” to be complete for. The nearest are: {nearest}."
                )
        self._complete_for.clear()

    def text(self, document: NamedNode, text: str) -> None:
        self._quads.append(Quad(document, _TEXT, Literal(text), self._snapshot))

    def _file(self, node: NamedNode, name: str | None) -> None:
        """Files an entity under a name, or with none, a property."""
        if (node.value, name or "") not in self._filed:
            self._filed.add((node.value, name or ""))
            keys = [PROPERTY_KEY] if name is None else entity_names.keys_of(name)
            self._quads += [Quad(node, _KEY, Literal(key), self._snapshot) for key in keys]

    def _file_own_name(self, node: NamedNode) -> None:
        """Files an entity under the end of its IRI. An identifier is found only as it is, and not when misspelt."""
        if node.value in self._named:
            return
        self._named.add(node.value)
        name = facts.local_name(node.value)
        if not facts.is_identifier(node.value):
            self._file(node, name)
        elif not (node.value.startswith(UNNAMED) or facts.needs_no_key(node.value)):
            keys = (key for key in entity_names.keys_of(name) if not key.startswith(entity_names.SPELLING))
            self._quads += [Quad(node, _KEY, Literal(key), self._snapshot) for key in keys]

    def _file_all(self, subject: NamedNode, predicate: NamedNode, value: Term) -> None:
        if predicate.value.startswith(_DESCRIBING):
            return
        self._file(predicate, None)
        self._properties.add(predicate.value)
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
            if isinstance(node, NamedNode):
                self._file_own_name(node)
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
        if predicate.value == COMPLETE_FOR:
            self._read_complete(document, subject, value)
            return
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
            self._write()

    def flush(self) -> None:
        """To be called when all has been added."""
        self._write()
        if self._complete_for:
            self._check_complete()

    def _write(self) -> None:
        store = self._writer.store
        (store.bulk_extend if len(self._quads) > _BULK else store.extend)(self._quads)
        self._writer.metadata.changed |= bool(self._quads)
        self._quads = []
        if len(self._filed) + len(self._named) > _MOST_REMEMBERED:
            self._filed, self._named = set(), set()
