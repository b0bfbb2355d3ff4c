"""A refresh: for each source, find its release, say what that takes, fetch it and apply it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg_verify.ingest import checkpoints, transaction
from kg_verify.ingest.loaded_files import FileList, address
from kg_verify.ingest.loading import GivenPath
from kg_verify.ingest.options import RefreshOptions, remembered
from kg_verify.model import KgVerifyError, Plan, Progress, Refreshed
from kg_verify.net import settings_file
from kg_verify.net.endpoints import Endpoint, Unavailable
from kg_verify.refreshing import targets
from kg_verify.refreshing.applying import Target, Update
from kg_verify.refreshing.feeds import Need, Release, stored
from kg_verify.store import live_records, rdf, reader
from kg_verify.store.embedded import generation_reader
from kg_verify.store.embedded.generations import Locked
from kg_verify.store.opening import is_shared

if TYPE_CHECKING:
    from kg_verify.net.downloads import Downloader

# The most that a record takes on disk during a first load, and the share of a listing that a later one rewrites.
_PEAK_BYTES = 4500
_REWRITTEN = 0.1


class Refresh:
    def __init__(
        self, graph: Locked, options: RefreshOptions, planned: Callable[[Plan], None] | None, progress: Progress | None
    ) -> None:
        self._graph, self._options, self._planned, self._progress = graph, options, planned, progress
        self._downloads = graph.root / "downloads"

    def _held(self) -> reader.Reader | None:
        if is_shared(root := self._graph.root):
            from kg_verify.store.remote.remote_reader import connect

            return connect(root, None)
        return generation_reader.at(current, with_live=False) if (current := self._graph.current) else None

    def _client(self, stack: ExitStack, source: str, endpoint: Endpoint) -> "Downloader":
        from kg_verify.net import settings
        from kg_verify.net.downloads import Downloader

        client = stack.enter_context(closing(Downloader(endpoint, settings.read(), patient=True)))
        if not client.enabled:
            raise KgVerifyError(f"{endpoint.name} is switched off in {settings_file.path()}.")
        if progress := self._progress:
            client.progress = lambda done, total: progress(done, total, f"{source}: downloading")
        return client

    def _release(self, target: Target, path: Path | None, stack: ExitStack) -> tuple[Release, str]:
        """The release, and what tells it from any other that an interrupted run may have been reading."""
        feed = targets.feeds().get(target.loader)
        since = date.fromisoformat(target.since) if target.since else None
        need = Need(since, bool(target.held), target.selection, partial(self._client, stack, target.source))
        if not path:
            assert feed
            release = feed.latest(need)
            return release, "" if release.grows else release.name or str(release.day)
        given = GivenPath.of(path)
        described = feed.on_disk(path, need) if feed and feed.on_disk else None
        plain = Release(given.fingerprint, path.resolve().name, None, [stored(path, given.size)], path=address(path))
        return described or plain, f"{path.resolve()} {given[1:]}"

    def _plan(self, target: Target, release: Release, *, local: bool) -> Plan:
        sizes = [0 if local else piece.size for piece in release.pieces]
        known = [size for size in sizes if size is not None]
        download = sum(known) if len(known) == len(sizes) else None
        disk = None
        if (
            release.records
            and not is_shared(self._graph.root)
            and not all(options.filtered for options in target.selection)
        ):
            share = _REWRITTEN if target.listing and target.held and target.held.kind == "dump" else 1
            disk = max(known, default=0) + int(release.records * share * _PEAK_BYTES)
        free = shutil.disk_usage(self._graph.root).free
        return Plan(target.source, str(release.day or ""), len(sizes), download, disk, free)

    def _fetchers(self, release: Release, folder: Path) -> Iterator[Callable[[], Path]]:
        def fetch(number: int) -> Path:
            # One piece at a time is on disk, and none of another release.
            place = folder / (f"{number}" if number < len(release.pieces) - 1 else f"{number}-{release.day}")
            for other in (*folder.parent.glob("*"), *folder.glob("*")):
                if other not in (folder, place):
                    shutil.rmtree(other)
            place.mkdir(parents=True, exist_ok=True)
            return release.pieces[number].fetch(place)

        return (partial(fetch, number) for number in range(len(release.pieces)))

    def _apply(self, target: Target, release: Release, identity: str) -> Refreshed:
        options, progress = self._options, self._progress
        task = f"refresh {target.source}\n{identity} {target} {options.as_of} {options.authority} {options.encoding}"
        mine = self._downloads / rdf.hex_digest(target.source)
        fetchers = list(self._fetchers(release, mine / rdf.hex_digest(task)))

        def loading(done: int, total: int | None, what: str) -> None:
            if progress:
                progress(done, total, f"{target.source}: {what}")

        keep = False
        try:
            with transaction.writing(self._graph, task, options.scheduler) as (writer, saved):
                day = Update(writer, target, release, options, force=options.force).run(fetchers, saved, loading)
                # Its records are no longer those of the files that it was loaded from.
                FileList(writer, self._graph.root).forget([target.snapshot])
        except BaseException as error:
            # A download is kept for the next try, unless it is what was wrong.
            keep = isinstance(error, Unavailable | transaction.WriteFailed) or not isinstance(error, KgVerifyError)
            raise
        finally:
            if not keep:
                shutil.rmtree(mine, ignore_errors=True)
        return Refreshed(target.source, "refreshed", day, report=writer.report)

    def _source(self, source: str, loader: str, path: Path | None) -> Refreshed:
        options = self._options
        target = targets.target(
            graph := self._held(), source, loader, options.for_loading(), unfiltered=options.unfiltered
        )
        with ExitStack() as stack:
            release, identity = self._release(target, path, stack)
            again = options.force or (graph and source in graph.unfinished)
            held = None if path or again or target.absorbed or not release.name else target.held
            if (
                held
                and not held.lacks_people
                and (held.release, held.selection) == (release.name, remembered(target.selection))
            ):
                return Refreshed(source, "current", held.date)
            plan = self._plan(target, release, local=bool(path))
            if self._planned and not path:
                self._planned(plan)
            if options.dry_run:
                return Refreshed(source, "planned", plan.date or None, plan)
            resumable = checkpoints.interrupted(self._graph.root).startswith(f"refresh {source}\n")
            if (plan.disk or 0) > plan.free and not (options.force or resumable):
                raise KgVerifyError(
                    "The disk is too small. Keep less with --year, --type, --venue or --doi-prefix,"
                    " put the graph elsewhere with --graph, or try anyway with --force."
                )
            done = self._apply(target, release, identity)
            done.plan = plan
            return done

    def _attempt(self, source: str, loader: str, path: Path | None = None) -> Refreshed:
        """One source's failure does not hold up the others."""
        try:
            return self._source(source, loader, path)
        except KgVerifyError as error:
            return Refreshed(source, "failed", reason=str(error))

    def _loaded(self) -> dict[str, str | None]:
        """The graph's sources, each with the reason why it cannot be refreshed, if there is one."""
        held = [s for s in graph.snapshots.values() if s.kind != "live"] if (graph := self._held()) else []
        return {s.source: targets.why_not(s.source, [o for o in held if o.source == s.source]) for s in held}

    def run(self, sources: Sequence[str], path: Path | None) -> Iterator[Refreshed]:
        if path:
            source, loader = targets.recognise(path)
            if loader == "own" and not sources:
                source = targets.own_source(self._held(), source, path)
            if sources and sources[0] in targets.feeds() and sources[0] != loader:
                raise KgVerifyError(f"{path}: holds records of {loader}, and not of {sources[0]}.")
            yield self._attempt(sources[0] if sources else source, loader, path)
            return
        wanted = dict.fromkeys(sources) or self._loaded()
        has_live_records = (self._graph.root / live_records.FILE).exists()
        if not (wanted or has_live_records):
            raise KgVerifyError("Nothing is loaded yet. Name a source, as in `kg-verify refresh dblp`.")
        # Any other write discards an interrupted one, so that goes first, and those likeliest to be interrupted last.
        interrupted, feeds = checkpoints.interrupted(self._graph.root).partition("\n")[0], targets.feeds()
        for source in sorted(wanted, key=lambda s: (interrupted != f"refresh {s}", s in feeds and feeds[s].vast, s)):
            reason = wanted[source]
            yield Refreshed(source, "skipped", reason=f"{reason}.") if reason else self._attempt(source, source)
        if has_live_records and not (self._options.dry_run or checkpoints.interrupted(self._graph.root)):
            with transaction.writing(self._graph, "fold"):
                pass


def refresh(
    root: Path,
    sources: Sequence[str],
    path: Path | None,
    options: RefreshOptions,
    planned: Callable[[Plan], None] | None,
    progress: Progress | None,
) -> Iterator[Refreshed]:
    if path and len(sources) > 1:
        raise KgVerifyError("--from takes the dump of one source.")
    if not path and (unknown := [source for source in sources if source not in targets.feeds()]):
        known = ", ".join(targets.feeds())
        raise KgVerifyError(f"{unknown[0]!r} cannot be downloaded. Name its dump with --from, or one of: {known}.")
    if not (sources or path) and (options.filtered or options.unfiltered):
        raise KgVerifyError("A filter removes the records outside it, so name the sources that it is for.")
    with transaction.locked(root) as graph:
        yield from Refresh(graph, options, planned, progress).run(sources, path)
