"""A load of facts: each table or file of RDF becomes a snapshot, and so do the texts of each path."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from msgspec.structs import replace
from pyoxigraph import NamedNode

from kg_verify.ingest.facts import fact_files, from_prose
from kg_verify.ingest.facts.fact_plan import PROSE, FactPlan
from kg_verify.ingest.facts.fact_writer import About, FactWriter
from kg_verify.ingest.facts.read_facts import FactFile, Problem, ReadFact, Remark
from kg_verify.ingest.loaded_files import LoadedFile, address
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.pipeline import MAX_LOCATED
from kg_verify.ingest.placing import Placement
from kg_verify.model import KgVerifyError, Progress, Skipped, Snapshot
from kg_verify.readers.documents import prose
from kg_verify.store import authority, facts, rdf, reader
from kg_verify.store.rdf import now
from kg_verify.store.writer import Writer


class FactLoad:
    def __init__(self, writer: Writer, options: LoadOptions, progress: Progress | None, placement: Placement) -> None:
        self._writer, self._options, self._progress, self._report = writer, options, progress, writer.report
        self._placement = placement
        self._done = self._total = 0

    def _skip(self, place: str, reason: str) -> None:
        self._report.malformed += 1
        if len(self._report.skipped) < MAX_LOCATED:
            self._report.skipped.append(Skipped(place, reason))

    def _about(self, placed: LoadedFile, genre: str, day: str = "") -> About:
        """With no date unless the document or the user gives one: a file's own time says nothing of its facts."""
        options = self._options
        return About(
            placed.name, placed.voice, genre, str(options.as_of or day), options.complete, options.complete_for
        )

    def _file(self, out: FactWriter, file: Path, kind: str, placed: LoadedFile) -> None:
        about = self._about(placed, "database")
        given = FactFile(file, placed.source, out.scope(about), self._options)
        for found in fact_files.READERS[kind](given):
            if isinstance(found, ReadFact):
                document = out.document(about._replace(voice=found.voice or about.voice, date=found.date or about.date))
                out.add(document, found.subject, found.predicate, found.value, qualifiers=found.qualifiers)
            elif isinstance(found, Problem):
                self._skip(f"{file}:{found.line}", found.reason)
            elif isinstance(found, Remark):
                self._report.remarks.append(f"{file}: {found.text}")
            else:
                self._report.filtered += found.entities
        out.note_encoding(given.guessed_encoding)

    def _prose(self, out: FactWriter, texts: Iterator[tuple[str, tuple[NamedNode, str]]]) -> None:
        for (document, name), found in from_prose.extract(texts):
            if isinstance(found, int):
                self._skip(f"{name}, at character {found:,}", "the sentence is too long to be read")
            else:
                out.add(document, *found)

    def _texts(self, out: FactWriter, files: dict[Path, LoadedFile]) -> Iterator[tuple[str, tuple[NamedNode, str]]]:
        for file, placed in files.items():
            try:
                given = FactFile(file, "", "", self._options).whole()
                read = prose.read(given)
            except KgVerifyError as error:
                if file == self._placement.offered[file].given:
                    raise
                self._skip(str(file), str(error).removeprefix(f"{file}: "))
            else:
                out.note_encoding(given.guessed_encoding)
                out.text(document := out.document(self._about(placed, read.genre, read.date)), read.text)
                yield read.text, (document, str(file))
            self._tell()

    def _tell(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(self._done, self._total, f"{self._report.facts:,} facts")

    def _write(self, snapshot: str, files: dict[Path, LoadedFile], kinds: dict[Path, str]) -> None:
        """One table or file of RDF, or any number of texts."""
        out, (file, placed) = FactWriter(self._writer, snapshot), next(iter(files.items()))
        if kinds[file] == PROSE:
            self._prose(out, self._texts(out, files))
        else:
            self._file(out, file, kinds[file], placed)
            self._tell()
        out.flush()
        held = self._placement.listed.snapshots.get(snapshot)
        path = address(self._placement.offered[file].given) if kinds[file] == PROSE else placed.path
        # The release says where the files were, and then what the first held.
        release = f"{rdf.hex_digest(path)} {placed.digest}"
        day = out.newest or str(date.today())
        described = Snapshot(placed.source, authority.FACTS, Path(path).name, day, now(), release=release, path=path)
        if held and snapshot in self._placement.kept_snapshots:
            described = replace(held, retrieved=now())
        guess = out.guessed_encoding or described.guessed_encoding
        self._writer.metadata.state_snapshot(snapshot, replace(described, guessed_encoding=guess))

    def run(self, kinds: dict[Path, str]) -> bool:
        """Returns whether any facts of an earlier load were removed."""
        placement, metadata = self._placement, self._writer.metadata
        plan = FactPlan(self._writer, placement, self._options, kinds)
        removed = plan.remove_replaced()
        sources = {placed.source for placed in placement.fresh.values() if placed.loader == authority.FACTS}
        self._report.sources = sorted({*self._report.sources, *sources})
        for source in sources:
            metadata.state_source(source, self._options.authority)
        self._total = sum(map(len, plan.to_read.values()))
        self._report.unchanged += len(kinds) - self._total
        for snapshot, files in plan.to_read.items():
            self._write(snapshot, files, kinds)
        return removed

    def abstracts(self, snapshot: str) -> None:
        """Reads the abstracts of a snapshot's records, each as a document."""
        writer = self._writer
        writer.settle()
        if snapshot not in reader.snapshots_in(writer.store):
            return
        graph, out = reader.Reader(writer.store, writer.index), FactWriter(writer, snapshot)

        def texts() -> Iterator[tuple[str, tuple[NamedNode, str]]]:
            for iri, record in graph.records_of(snapshot):
                if record.abstract and not writer.metadata.has(own := facts.of_record(iri), "kgv:voice"):
                    genre = (
                        "peer-reviewed" if record.type in ("article", "paper") and not record.notices else "document"
                    )
                    day = f"{record.year}-01-01" if record.year else ""
                    yield (
                        record.abstract,
                        (out.document(About(record.title or record.id, record.doi or iri, genre, day), own), record.id),
                    )

        self._prose(out, texts())
        out.flush()
