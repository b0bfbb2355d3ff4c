"""Decides which files of facts a load has to read, and removes what they replace."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace
from pyoxigraph import NamedNode

from kg_verify.ingest import dumps
from kg_verify.ingest.loaded_files import LoadedFile, OfferedFile, address
from kg_verify.ingest.options import LoadOptions
from kg_verify.ingest.placing import Placement
from kg_verify.store import facts
from kg_verify.store.authority import FACTS
from kg_verify.store.writer import Writer

PROSE = "prose"


def _reading_options(options: LoadOptions) -> str:
    """The same only if the same bytes give the same facts."""
    mapping = Path(options.mapping or "")
    rules = dumps.digest([mapping]) if mapping.is_file() else options.mapping
    marks = options.complete, str(options.as_of), options.encoding, rules
    return repr((*marks, options.complete_for, options.classes, options.languages))


class FactPlan:
    def __init__(self, writer: Writer, placement: Placement, options: LoadOptions, kinds: dict[Path, str]) -> None:
        self._writer, self._placement, self._options = writer, placement, options
        self._reading = _reading_options(options)
        # By snapshot.
        self.to_read: dict[str, dict[Path, LoadedFile]] = defaultdict(dict)
        self._unchanged: set[LoadedFile] = set()
        self._folder_sources: dict[Path, str] = {}
        self._text_snapshots: dict[tuple[str, str], str] = {}
        self._tables: set[tuple[str, str]] = set()
        offered = [placement.offered[file] for file in kinds]
        # Files that are known go first, since they keep their names.
        for one in sorted(offered, key=lambda one: not placement.earlier(one, FACTS)):
            self._place(one, is_prose=kinds[one.file] == PROSE)

    def _folder_source(self, given: Path) -> str:
        if given not in self._folder_sources:
            shared = self._placement.shared_source(given, FACTS)
            self._folder_sources[given] = shared or self._placement.new_source(given, given.resolve().name)
        return self._folder_sources[given]

    def _named(self, one: OfferedFile, before: LoadedFile | None, *, is_prose: bool) -> tuple[str, bool, str, str]:
        """Its source, whether that is for other files too, its document's name, and its voice."""
        inner = one.file.relative_to(one.given).as_posix()
        if source := self._options.source:
            name = one.file.name if one.file == one.given else f"{one.given.resolve().name}/{inner}"
            return source, True, before.name if before else name, source
        if before:
            return before.source, before.shares_source, before.name, before.voice
        if one.file == one.given:
            source = self._placement.new_source(one.file, one.file.resolve().name.removesuffix(".gz"))
            return source, False, one.file.name, source
        source = self._folder_source(one.given)
        name = f"{one.given.resolve().name}/{inner}"
        if not is_prose and (source, one.file.name) in self._tables:
            # In one source, the ids of the two tables would be taken for the same things.
            source = self._placement.new_source(one.file, f"{source}/{inner}")
            self._placement.remark(f"{one.file} is the source {source}, since another file there has its name.")
            return source, False, name, source
        is_named = source.rpartition("/")[2] != one.given.resolve().name
        return source, True, name, source if is_named else f"{source}/{inner}"

    def _snapshot(self, one: OfferedFile, source: str, before: LoadedFile | None, *, is_prose: bool) -> str:
        """A folder may have thousands of texts, so they share one."""
        placement = self._placement
        if not is_prose:
            return placement.new_snapshot(source)
        if before and before.source == source and before.options:
            self._text_snapshots.setdefault((source, before.via), before.snapshot)
            return before.snapshot
        key = source, address(one.given)
        if key not in self._text_snapshots:
            self._text_snapshots[key] = placement.new_snapshot(source)
        return self._text_snapshots[key]

    def _place(self, one: OfferedFile, *, is_prose: bool) -> None:
        placement = self._placement
        before = placement.earlier(one, FACTS)
        source, is_shared, name, voice = self._named(one, before, is_prose=is_prose)
        self._tables.add((source, one.file.name))
        same = one.digest, self._reading, source, voice
        unchanged = before if before and (before.digest, before.options, before.source, before.voice) == same else None
        snapshot = unchanged.snapshot if unchanged else self._snapshot(one, source, before, is_prose=is_prose)
        placed = placement.described(one, FACTS, source, snapshot)
        placement.add(placed := replace(placed, shares_source=is_shared, name=name, voice=voice, options=self._reading))
        if not unchanged:
            self.to_read[snapshot][one.file] = placed
            return
        self._unchanged.add(unchanged)
        placement.kept_snapshots.add(snapshot)
        held = placement.listed.snapshots[snapshot]
        if held.path == unchanged.path != one.path:
            self._writer.metadata.state_snapshot(snapshot, replace(held, path=one.path, file=Path(one.path).name))

    def remove_replaced(self) -> bool:
        """Returns whether there was anything to remove."""
        names: dict[str, set[str]] = defaultdict(set)
        for file in self._placement.outgoing:
            if file.loader == FACTS and file not in self._unchanged:
                names[file.snapshot].add(file.name)
                self._placement.remark(f"The facts that {file.path} gave before are replaced.")
        for snapshot, replaced in names.items():
            if snapshot in self._placement.kept_snapshots:
                self._remove_documents(snapshot, replaced)
            else:
                self._writer.metadata.withdraw(snapshot)
        return bool(names)

    def _remove_documents(self, snapshot: str, names: Collection[str]) -> None:
        """With their texts, and the keys of the names that only they had."""
        store, keys = self._writer.store, NamedNode(snapshot)
        documents, described = set(facts.of_snapshots(store, [snapshot])), facts.Documents(store, {}).described
        going = [iri for iri in documents if described(iri)["label"] in names]
        nodes = set(map(NamedNode, going))
        for document in list(nodes):
            for quad in store.quads_for_pattern(None, None, None, document):
                nodes.update(term for term in quad.triple if isinstance(term, NamedNode))
        self._writer.metadata.delete_documents(going)
        for node in nodes:
            uses = (
                quad
                for pattern in ((node, None, None), (None, node, None), (None, None, node))
                for quad in store.quads_for_pattern(*pattern)
            )
            if not any(isinstance(quad.graph_name, NamedNode) and quad.graph_name.value in documents for quad in uses):
                for quad in list(store.quads_for_pattern(node, None, None, keys)):
                    store.remove(quad)
