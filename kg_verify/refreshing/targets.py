"""Works out, from what a graph holds and what the user asks, which sources to refresh and with which filters."""

from pathlib import Path

from msgspec.structs import replace

from kg_verify.ingest import dumps, formats
from kg_verify.ingest.loaded_files import address
from kg_verify.ingest.options import LoadOptions, Selection, recalled, remembered
from kg_verify.model import KgVerifyError, Snapshot
from kg_verify.refreshing.applying import Target
from kg_verify.refreshing.feeds import Feed
from kg_verify.store import authority, rdf
from kg_verify.store.reader import Reader, count_of


def feeds() -> dict[str, Feed]:
    return {name: module.FEED for name, module in formats.loaders().items() if hasattr(module, "FEED")}


def recognise(path: Path) -> tuple[str, str]:
    """The source and the loader of a dump on disk."""
    for file in dumps.listing(path):
        for member in dumps.members(file):
            if format := formats.recognise(member):
                return formats.source_name(format, file), format.loader
            if member.name == str(path):
                raise formats.unknown(member)
    raise KgVerifyError(f"{path}: holds no records in a known form.")


def own_source(graph: Reader | None, name: str, path: Path) -> str:
    """The source that one of the user's own files was loaded as. Another file of that name is not to be replaced."""
    held, place = list(graph.snapshots.values()) if graph else [], address(path)
    for snapshot in held:
        if snapshot.loader == "own" and snapshot.path == place:
            if any(other.source == snapshot.source and other.path != place for other in held):
                raise KgVerifyError(f"{path}: its source {snapshot.source} has other files too. `load` it again.")
            if path.is_file() or snapshot.source == name:
                return snapshot.source
    for snapshot in held:
        other = Path(snapshot.path)
        if snapshot.source == name and snapshot.path and other.exists() and snapshot.path != place:
            raise KgVerifyError(
                f"{path}: the source {name} was loaded from {other}. `load` this file to keep both,"
                " or name the source that it is to replace."
            )
    return name


def why_not(source: str, held: list[Snapshot]) -> str | None:
    """Why a bare refresh leaves a loaded source alone, if it does."""
    feed = feeds().get(source)
    if all(snapshot.loader == authority.FACTS for snapshot in held):
        return "it holds facts, which another `load` of the same path replaces"
    if not feed or all(snapshot.loader != source for snapshot in held):
        return "there is nowhere to download it from. Use `refresh SOURCE --from PATH`"
    if feed.vast and all(snapshot.kind != "dump" for snapshot in held):
        return f"only some of its records were loaded. `kg-verify refresh {source}` follows all of it"
    return None


def _selection(old: Selection, given: LoadOptions, unfiltered: bool) -> Selection:
    """New filters replace the remembered ones. What was kept on request stays."""
    flags = {name: any(getattr(one, name) for one in (*old, given)) for name in ("complete", "citations", "abstracts")}
    chosen = old if old and not (given.filtered or unfiltered) else (given,)
    return recalled(remembered(replace(options, **flags) for options in chosen))


def target(graph: Reader | None, source: str, loader: str, given: LoadOptions, *, unfiltered: bool) -> Target:
    every = graph.snapshots if graph else {}
    held = {iri: snapshot for iri, snapshot in every.items() if (snapshot.source, snapshot.loader) == (source, loader)}
    dumps = {iri: snapshot for iri, snapshot in held.items() if snapshot.kind == "dump"}
    # A listing speaks for all of the source. A stream of changes goes on from a dump, and leaves other loads alone.
    listing = authority.loader(loader).lists_at_once
    followed = held if listing else dumps
    old = recalled(remembered(one for snapshot in followed.values() for one in recalled(snapshot.selection)))
    selection = _selection(old, given, unfiltered)
    if not graph or not followed:
        return Target(source, loader, rdf.snapshot_iri(source, every), None, [], selection, "")
    main = max(followed, key=lambda iri: count_of(graph.store, iri) if len(followed) > 1 else 0)
    unchanged = not listing and remembered(selection) == remembered(_selection(old, LoadOptions(), False))
    since = min(snapshot.date for snapshot in followed.values()) if unchanged else ""
    return Target(source, loader, main, followed[main], [iri for iri in followed if iri != main], selection, since)
