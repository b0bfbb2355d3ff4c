"""A load of facts: each file or folder becomes a snapshot, which a later load of the same path replaces."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path

from pyoxigraph import NamedNode

from kg_verify.files import decoding
from kg_verify.files.archives import reading
from kg_verify.ingest import dumps, formats
from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts import from_prose, from_rdf, from_tables
from kg_verify.ingest.facts.fact_writer import About, FactWriter
from kg_verify.ingest.options import LoadOptions
from kg_verify.model import KgVerifyError, Progress, Skipped, Snapshot
from kg_verify.readers.documents import prose as documents_of_prose
from kg_verify.store import authority, facts, rdf, reader
from kg_verify.store.snapshots import now
from kg_verify.store.writer import Writer

_MOST_LOCATED = 1000
# Ends the name of a file that stands for a database. Wherever it lies, it is the same source.
DATABASE = ".neo4j"
_RECORD_FILES = (".jsonl.gz", ".json.gz", ".tar.gz", ".tgz", ".tar", ".zip", ".bib")


def kind_of(file: Path, *, text: bool, named: bool) -> str | None:
    """ "rdf", "table" or "prose"; None for records and for anything else."""
    name = file.name.lower().removesuffix(".gz")
    if name.endswith(".xlsx"):
        return "table"
    if text and name.endswith(documents_of_prose.EXTENSIONS):
        return "prose"
    if file.name.lower().endswith(_RECORD_FILES):
        return None
    for member in dumps.members(file):
        if member.name != str(file):
            break
        syntax, format = from_rdf.syntax(member), formats.recognise(member.head)
        if syntax and (not format or format.loader == "own"):
            return "rdf"
        if not format and member.head and not formats.is_page(member):
            return "table" if name.endswith(from_tables.EXTENSIONS) else "prose" if text and named else None
    return None


class FactLoad:
    def __init__(self, writer: Writer, options: LoadOptions, progress: Progress | None) -> None:
        self._writer, self._options, self._progress, self._report = writer, options, progress, writer.report

    def _skip(self, place: str, reason: str) -> None:
        self._report.malformed += 1
        self._report.skipped += [Skipped(place, reason)][: _MOST_LOCATED - len(self._report.skipped)]

    def _about(self, file: Path, path: Path, genre: str, day: str = "", voice: str = "") -> About:
        options, name = self._options, file.relative_to(path.parent).as_posix()
        saved = min(date.fromtimestamp(file.stat().st_mtime), date.today())
        return About(name, voice or options.source or name, genre, day or str(options.as_of or saved), options.complete)

    def _rdf(self, out: FactWriter, member: Member, about: About) -> None:
        format, document = from_rdf.syntax(member), out.document(about)
        assert format
        with reading(member.name):
            for triple in from_rdf.read(member, format, rdf.last_name(document.value)):
                out.add(document, *triple)

    def _table(self, out: FactWriter, file: Path, path: Path, source: str) -> None:
        about = self._about(file, path, "database")
        for cell in from_tables.read(_content(file), str(file), source):
            if isinstance(cell, from_tables.Problem):
                self._skip(f"{file}:{cell.line}", cell.reason)
            else:
                out.add(
                    out.document(about._replace(voice=cell.voice or about.voice, date=cell.date or about.date)),
                    *cell[:3],
                )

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
                read = documents_of_prose.read(_content(file), str(file))
            except KgVerifyError as error:
                if file == path:
                    raise
                self._skip(str(file), str(error).removeprefix(f"{file}: "))
            else:
                day = str(self._options.as_of or read.date)
                out.text(document := out.document(self._about(file, path, read.genre, day)), read.text)
                yield read.text, (document, str(file))
            tell()

    def run(self, path: Path, kinds: dict[Path, str]) -> None:
        options, metadata, done = self._options, self._writer.metadata, 0
        source, label = options.source or path.resolve().name.removesuffix(".gz"), path.resolve().name
        place = rdf.hex_digest(path.name if path.name.endswith(DATABASE) else str(path.resolve()))
        release = f"{place} {dumps.digest(list(kinds))} {options.complete:d} {options.as_of or ''}".strip()
        held = {iri: one for iri, one in metadata.snapshots(source).items() if one.loader == authority.FACTS}
        self._report.sources = sorted({*self._report.sources, source})
        metadata.state_source(source, options.authority)
        if any(one.release.partition(" ")[2] == release.partition(" ")[2] for one in held.values()):
            self._report.unchanged += len(kinds)
            return
        for iri in (iri for iri, one in held.items() if one.release.startswith(place)):
            metadata.withdraw(iri)
        snapshot = rdf.snapshot_iri(source, metadata.snapshots(source))
        out = FactWriter(self._writer, snapshot)

        def tell() -> None:
            nonlocal done
            done += 1
            if self._progress:
                self._progress(done, len(kinds), f"{self._report.facts:,} facts")

        for file in (file for file, kind in kinds.items() if kind != "prose"):
            if kinds[file] == "table":
                self._table(out, file, path, source)
            for member in dumps.members(file) if kinds[file] == "rdf" else ():
                self._rdf(out, member, self._about(file, path, "database"))
            tell()
        if listed := [file for file, kind in kinds.items() if kind == "prose"]:
            self._prose(out, self._texts(out, listed, path, tell))
        out.flush()
        day = out.newest or str(date.today())
        metadata.state_snapshot(snapshot, Snapshot(source, authority.FACTS, label, day, now(), release=release))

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


def _content(file: Path) -> bytes:
    if file.suffix.lower() != ".gz":
        return decoding.content(file, str(file))
    with reading(str(file)):
        return b"".join(member.stream.read(decoding.MAX_TEXT_BYTES + 1) for member in dumps.members(file))
