"""What a graph holds and what a load did, for a terminal."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from kg_verify.ingest.options import LoadOptions, recalled
from kg_verify.model import Coverage, LoadReport, Mirrored, Plan, Refreshed, Snapshot, SourceStatus, Status
from kg_verify.normalise import venues
from kg_verify.reports.terminal import count, safe, styled


def ranges(years: set[int]) -> str:
    runs = [
        [year for _, year in run] for _, run in groupby(enumerate(sorted(years)), key=lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def by_venue(coverage: list[Coverage]) -> dict[str, set[int]]:
    years: dict[str, set[int]] = defaultdict(set)
    for fact in coverage:
        seeded = venues.identify(fact.venue).ids
        years[venues.seeds().label(seeded[0]) if seeded else fact.venue].add(fact.year)
    return years


def _filters(options: LoadOptions) -> str:
    """As the options of the command line."""
    years = ["-".join("" if year in (1, 9999) else str(year) for year in options.years)] if options.years else []
    given = {"year": years, "type": options.types, "venue": options.venues, "doi-prefix": options.doi_prefixes}
    return " ".join(f"--{name} {shlex.quote(value)}" for name, values in given.items() for value in values)


def _snapshot(snapshot: Snapshot) -> Iterator[str]:
    line = f"  {safe(snapshot.file)}: as of {snapshot.date}, loaded {snapshot.retrieved[:10]}"
    filters = [_filters(options) for options in recalled(snapshot.selection)]
    if any(filters):
        line += ", with " + safe(" or ".join(one or "no filter" for one in filters))
    yield line
    if snapshot.guessed_encoding:
        yield f"    Its encoding was guessed to be {snapshot.guessed_encoding}. Name it with --encoding."


def _heading(source: SourceStatus, venue_years: int) -> str:
    parts = []
    if source.records or not source.documents:
        parts.append(count(source.records, "record"))
        parts.append(f"{count(venue_years, 'venue-year')} listed in full" if venue_years else "no coverage")
    if source.documents:
        parts.append(count(source.documents, "document"))
    if source.snapshots[0].authority is not None:
        parts.append(f"authority {source.snapshots[0].authority:g}")
    return f"{styled(source.name, 'bold')}: {', '.join(parts)}"


def _source(source: SourceStatus, *, coverage: bool) -> Iterator[str]:
    years = by_venue(source.coverage)
    yield _heading(source, sum(map(len, years.values())))
    if figures := source.snapshots[0].learned:
        yield f"  learned authority: {', '.join(f'{field} {figure:g}' for field, figure in figures)}"
    if days := sorted(snapshot.date for snapshot in source.snapshots if snapshot.kind == "live"):
        yield f"  looked up on {days[0]}" if len(days) == 1 else f"  looked up from {days[0]} to {days[-1]}"
    for snapshot in source.snapshots:
        if snapshot.kind != "live":
            yield from _snapshot(snapshot)
    if any(snapshot.lacks_people for snapshot in source.snapshots):
        yield "  It was stored without people, so queries miss them. Load it again, with the same options, to add them."
    if coverage:
        yield from (f"    {safe(venue)}: {ranges(years[venue])}" for venue in sorted(years))


def status(held: Status, *, coverage: bool) -> Iterator[str]:
    yield f"{safe(held.path or 'The bundled sample graph')}: {count(held.records, 'record')}"
    for source in held.sources:
        yield ""
        yield from _source(source, coverage=coverage)
    for name in held.unfinished:
        yield f"\nA write to {safe(name)} is running or was cut off. Until it ends, its coverage does not count."
    if held.decisions:
        yield f"\n{styled('reviews', 'bold')}: {count(held.decisions, 'decision')}"


def load(report: LoadReport, name: str = "") -> Iterator[str]:
    yield from (
        f"{safe(skipped.place)}: {styled('skipped', 'yellow')}: {safe(skipped.reason)}" for skipped in report.skipped
    )
    if report.malformed > len(report.skipped):
        yield f"… and {report.malformed - len(report.skipped):,} more malformed records"
    yield from (f"{safe(name)}: passed over, since it holds no records" for name in report.passed_over)
    yield from map(safe, report.remarks)
    counts = {
        "changed": report.replaced,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "no newer than the stored one": report.outdated,
        "filtered out": report.filtered,
        "not works": report.not_works,
        "negated, hedged, reported or deprecated": report.unasserted,
        "malformed": report.malformed,
    }
    rest = "".join(f", {number:,} {label}" for label, number in counts.items() if number)
    covered = f" {count(report.covered, 'venue-year')} listed in full." if report.covered else ""
    name = name or ", ".join(report.sources)
    if report.resumed:
        yield f"{safe(name)}: went on from where an interrupted run had stopped."
    added = [count(report.added, "record")] * bool(report.added or not report.documents)
    added += [f"{count(report.facts, 'fact')} from {count(report.documents, 'document')}"] * bool(report.documents)
    yield f"{safe(name)}: {' and '.join(added)} added{rest}.{covered}"


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 0.1):,.1f} MB"


def plan(planned: Plan) -> str:
    download = "a size that the source does not state" if planned.download is None else _size(planned.download)
    disk = (
        f"It needs up to {_size(planned.disk)} of disk" if planned.disk else "Each record kept needs 2 to 4 KB of disk"
    )
    return (
        f"{safe(planned.source)}: the data as of {planned.date} is {count(planned.parts, 'download')}, of {download}."
        f" {disk}, and {_size(planned.free)} is free."
    )


def refreshed(done: Refreshed) -> Iterator[str]:
    if done.report:
        yield from load(done.report, f"{done.source} as of {done.date}")
    elif done.outcome == "current":
        yield f"{safe(done.source)}: up to date, as of {done.date}."
    elif done.outcome == "skipped":
        yield f"{safe(done.source)}: skipped, since {done.reason}"


def mirrored(done: Mirrored) -> str:
    counts = f"{done.added:,} added, {done.changed:,} changed, {done.removed:,} removed, {done.unchanged:,} unchanged"
    return f"Nodes: {counts}{f', {done.kept:,} kept for your relationships to them' * bool(done.kept)}."
