"""What a graph holds and what a load did, for a terminal."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from kg_verify.model import Coverage, LoadReport, Status
from kg_verify.normalise import venues
from kg_verify.reports.terminal import count, safe, styled


def _ranges(years: set[int]) -> str:
    runs = [
        [year for _, year in run] for _, run in groupby(enumerate(sorted(years)), key=lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _by_venue(coverage: list[Coverage]) -> dict[str, set[int]]:
    years: dict[str, set[int]] = defaultdict(set)
    for fact in coverage:
        seeded = venues.identify(fact.venue).ids
        years[venues.seeds().label(seeded[0]) if seeded else fact.venue].add(fact.year)
    return years


def status(held: Status, *, coverage: bool) -> Iterator[str]:
    yield f"{safe(held.path or 'The bundled sample graph')}: {count(held.records, 'record')}"
    for source in held.sources:
        years = _by_venue(source.coverage)
        covered = f"{count(sum(map(len, years.values())), 'venue-year')} listed in full" if years else "no coverage"
        vouched = source.snapshots[0].authority
        yield ""
        yield f"{styled(source.name, 'bold')}: {count(source.records, 'record')}, {covered}" + (
            "" if vouched is None else f", authority {vouched:g}"
        )
        yield from (f"  {safe(s.file)}: as of {s.date}, loaded {s.retrieved[:10]}" for s in source.snapshots)
        if coverage:
            yield from (f"    {safe(venue)}: {_ranges(years[venue])}" for venue in sorted(years))


def load(report: LoadReport) -> Iterator[str]:
    yield from (
        f"{safe(skipped.place)}: {styled('skipped', 'yellow')}: {safe(skipped.reason)}" for skipped in report.skipped
    )
    if report.malformed > len(report.skipped):
        yield f"… and {report.malformed - len(report.skipped):,} more malformed records"
    yield from (f"{safe(name)}: passed over, since it holds no records" for name in report.passed_over)
    counts = {
        "replaced": report.replaced,
        "unchanged": report.unchanged,
        "no newer than the stored one": report.outdated,
        "filtered out": report.filtered,
        "not works": report.not_works,
        "malformed": report.malformed,
    }
    rest = "".join(f", {number:,} {label}" for label, number in counts.items() if number)
    covered = f" {count(report.covered, 'venue-year')} listed in full." if report.covered else ""
    yield f"{safe(', '.join(report.sources))}: {count(report.added, 'record')} added{rest}.{covered}"
