"""Validations and paths, for a terminal."""

from collections.abc import Iterator

from kg_verify.model import Connection, Node, Step, Validation, Violation
from kg_verify.reports.terminal import count, safe

_SHOWN_ORIGINS = 3


def violation(found: Violation) -> Iterator[str]:
    yield safe(f"{found.severity}: {found.name} ({found.node})" if found.name else f"{found.severity}: {found.node}")
    details = {"path": found.path, "value": found.value, "message": found.message, "source": ", ".join(found.sources)}
    yield from (safe(f"  {label:8}{text}") for label, text in details.items() if text)


def validation(done: Validation) -> Iterator[str]:
    yield f"{count(done.nodes, 'node')} checked, {count(done.count, 'violation')}."
    yield from (safe(f"Not checked: {reason}") for reason in done.unchecked)


def _step(step: Step, start: Node) -> Iterator[str]:
    if step.subject == start:
        yield safe(f"  {start.name} —{step.relation}→ {step.object.name}")
    else:
        yield safe(f"  {start.name} ←{step.relation}— {step.subject.name}")
    for origin in step.origins[:_SHOWN_ORIGINS]:
        yield safe(f"      {', '.join(dict.fromkeys(filter(None, (origin.source, origin.document, origin.date))))}")
    if len(step.origins) > _SHOWN_ORIGINS:
        yield f"      and {len(step.origins) - _SHOWN_ORIGINS:,} more"
    if step.by_name_alone:
        yield safe(f"      This step rests on a name alone: several people may be called {step.object.name}.")


def connection(found: Connection) -> Iterator[str]:
    for number, route in enumerate(found.paths, 1):
        hubs = f", through what many share: {', '.join(hub.name for hub in route.hubs)}" if route.hubs else ""
        yield safe(f"{number}. {count(len(route.steps), 'hop')}{hubs}" if route.steps else "They are the same node.")
        for step, start in zip(route.steps, route.nodes, strict=False):
            yield from _step(step, start)
    if not found.paths:
        yield safe(f"No path of up to {count(found.hops, 'hop')} joins {found.start.name} and {found.end.name}.")
    if found.hubs and not found.paths:
        yield f"The search did not go on from {count(found.hubs, 'hub')} to all that share them."
    if found.cut_short:
        yield "The search reached its limit, so there may be other paths."
