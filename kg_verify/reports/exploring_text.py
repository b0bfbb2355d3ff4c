"""Validations and paths, for a terminal."""

from collections.abc import Iterator

from kg_verify.model import Validation, Violation
from kg_verify.reports.terminal import count, safe


def violation(found: Violation) -> Iterator[str]:
    yield safe(f"{found.severity}: {found.name} ({found.node})" if found.name else f"{found.severity}: {found.node}")
    details = {"path": found.path, "value": found.value, "message": found.message, "source": ", ".join(found.sources)}
    yield from (safe(f"  {label:8}{text}") for label, text in details.items() if text)


def validation(done: Validation) -> Iterator[str]:
    yield f"{count(done.nodes, 'node')} checked, {count(done.count, 'violation')}."
    yield from (safe(f"Not checked: {reason}") for reason in done.unchecked)
