"""A load of facts: each file or folder becomes a snapshot, which a later load of the same path replaces."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import count
from pathlib import Path

from pyoxigraph import NamedNode

from kg_verify.ingest import dumps
from kg_verify.ingest.facts import fact_files, from_prose
from kg_verify.ingest.facts.fact_writer import About, FactWriter
from kg_verify.ingest.facts.read_facts import FactFile, Problem, ReadFact, Remark
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.pipeline import MAX_LOCATED
from kg_verify.model import KgVerifyError, Progress, Skipped, Snapshot
from kg_verify.readers.documents import prose
from kg_verify.store import authority, facts, rdf, reader
from kg_verify.store.rdf import now
from kg_verify.store.writer import Writer

# Ends the name of a file that stands for a database. Wherever it lies, it is the same source.
DATABASE = ".neo4j"


class FactLoad:
    def __init__(self, writer: Writer, options: LoadOptions, progress: Progress | None) -> None:
        self._writer, self._options, self._progress, self._report = writer, options, progress, writer.report

    def _skip(self, place: str, reason: str) -> None:
        self._report.malformed += 1
        if len(self._report.skipped) < MAX_LOCATED:
            self._report.skipped.append(Skipped(place, reason))

    def _about(self, file: Path, path: Path, genre: str, day: str = "", voice: str = "") -> About:
        options, name = self._options, file.relative_to(path.parent).as_posix()
        saved = min(date.fromtimestamp(file.stat().st_mtime), date.today())
        return About(
            name,
            voice or options.source or name,
            genre,
            day or str(options.as_of or saved),
            options.complete,
            options.complete_for,
        )

    def _file(self, out: FactWriter, file: Path, kind: str, path: Path, source: str) -> None:
        about = self._about(file, path, "database")
        given = FactFile(file, source, out.scope(about), self._options)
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

    def _texts(
        self, out: FactWriter, listed: Sequence[Path], path: Path, tell: Callable[[], None]
    ) -> Iterator[tuple[str, tuple[NamedNode, str]]]:
        for file in listed:
            try:
                given = FactFile(file, "", "", self._options).whole()
                read = prose.read(given)
            except KgVerifyError as error:
                if file == path:
                    raise
                self._skip(str(file), str(error).removeprefix(f"{file}: "))
            else:
                out.note_encoding(given.guessed_encoding)
                day = str(self._options.as_of or read.date)
                out.text(document := out.document(self._about(file, path, read.genre, day)), read.text)
                yield read.text, (document, str(file))
            tell()

    def _write(self, out: FactWriter, path: Path, kinds: dict[Path, str], source: str) -> None:
        done = count(1)

        def tell() -> None:
            if self._progress:
                self._progress(next(done), len(kinds), f"{self._report.facts:,} facts")

        texts = []
        for file, kind in kinds.items():
            if kind == "prose":
                texts.append(file)
                continue
            self._file(out, file, kind, path, source)
            tell()
        if texts:
            self._prose(out, self._texts(out, texts, path, tell))
        out.flush()

    def _contents(self, files: list[Path]) -> str:
        """The same only for the same bytes, read with the same options."""
        options = self._options
        marks: tuple[object, ...] = (dumps.digest(files), f"{options.complete:d}", options.as_of, options.encoding)
        marks += (*options.complete_for, *options.classes, *options.languages)
        return " ".join(str(mark) for mark in marks if mark)

    def run(self, path: Path, kinds: dict[Path, str]) -> None:
        metadata, label = self._writer.metadata, path.resolve().name
        source = self._options.source or label.removesuffix(".gz")
        self._report.sources = sorted({*self._report.sources, source})
        metadata.state_source(source, self._options.authority)
        # A snapshot's release says where its files were, and then what they held.
        place = rdf.hex_digest(path.name if path.name.endswith(DATABASE) else str(path.resolve()))
        contents = self._contents(list(kinds))
        held = {iri: one.release for iri, one in metadata.snapshots(source).items() if one.loader == authority.FACTS}
        if any(release.partition(" ")[2] == contents for release in held.values()):
            self._report.unchanged += len(kinds)
            return
        for iri, release in held.items():
            if release.startswith(place):
                metadata.withdraw(iri)
        snapshot = rdf.snapshot_iri(source, metadata.snapshots(source))
        out = FactWriter(self._writer, snapshot)
        self._write(out, path, kinds, source)
        day, release = out.newest or str(date.today()), f"{place} {contents}"
        metadata.state_snapshot(
            snapshot,
            Snapshot(
                source, authority.FACTS, label, day, now(), release=release, guessed_encoding=out.guessed_encoding
            ),
        )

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
                    day = f"{record.year or graph.snapshots[snapshot].date[:4]}-01-01"
                    yield (
                        record.abstract,
                        (out.document(About(record.title or record.id, record.doi or iri, genre, day), own), record.id),
                    )

        self._prose(out, texts())
        out.flush()
