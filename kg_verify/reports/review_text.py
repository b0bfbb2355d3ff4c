"""Decisions and what was learned from them, for a terminal."""

from collections.abc import Iterator

from kg_verify.model import Decision, Learned
from kg_verify.reports.terminal import count, safe, styled
from kg_verify.store.reviews import text_of

_MOST_CHANGES = 30


def _short(text: str) -> str:
    line = safe(" ".join(text.split()))
    return line if len(line) <= 100 else f"{line[:99]}…"


def decision(one: Decision) -> Iterator[str]:
    verdict = one.verdict if one.ruling.right else f"{one.shown.verdict} → {one.verdict}"
    state = f", withdrawn {safe(one.withdrawn[:10])}" if one.withdrawn else ""
    yield styled(one.id, "bold") + safe(f" {verdict} ({one.ruling.by}, {one.when[:10]}{state}): {one.ruling.reason}")
    yield f"  {_short(text_of(one.shown))}"


def learned(found: Learned) -> Iterator[str]:
    errors = f"{found.errors_before:g} errors now, and {found.errors_after:g} when each is left out of a new fit"
    yield f"{count(found.decisions, 'decision')}: {errors}. An open verdict counts as half."
    if found.better:
        for source, figures in found.weights.authority.items():
            yield from (f"  authority of {safe(source)} for {field}: {figure:g}" for field, figure in figures.items())
        yield from (f"  log-odds of {verdict}: {shift:+g}" for verdict, shift in found.weights.calibration.items())
    for change in found.changes[:_MOST_CHANGES]:
        yield f"  {change.before} → {change.after} (decided: {change.decided}): {_short(change.text)}"
    if len(found.changes) > _MOST_CHANGES:
        yield f"  … and {len(found.changes) - _MOST_CHANGES:,} more, which --format jsonl lists"
    yield f"{found.reason} {'Adopted. `learn --undo` goes back.' if found.adopted else 'Nothing was changed.'}"
