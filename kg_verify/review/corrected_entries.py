"""Knows an entry into which a reviewer's values have been written, and which is otherwise as it was reviewed."""

from collections.abc import Iterable

from msgspec.structs import replace

from kg_verify.model import Decision, Result
from kg_verify.normalise import authors, identifiers, titles
from kg_verify.store.reviews import has_changed, subject_of


def people(value: str) -> list[str]:
    """The names in a reviewer's list."""
    return [name.strip() for name in value.replace(" and ", ";").split(";")]


def _has_value(shown: Result, field: str, value: str) -> bool:
    held = getattr(shown.reference, field)
    if field == "authors":  # They are written in the style of the entry's list.
        return len(held) == len(people(value)) and not authors.align(held, people(value)).differences
    if field == "pages":
        return bool(held == identifiers.pages(value))
    if field == "title":
        return titles.key(held or "") == titles.key(value)
    return str(held).lower() == value.strip().lower()


def _corrects_all(decision: Decision) -> bool:
    """Whether the values answer all that the decision holds against the entry."""
    shown = decision.result
    if not shown or not shown.reference.type or decision.verdict != "mismatch":
        return False
    wrong = {found.field for found in shown.findings if found.severity != "note"}
    return shown.verdict != decision.verdict or bool(decision.work) or wrong <= decision.ruling.values.keys()


def _is_corrected(shown: Result, decision: Decision) -> bool:
    assert decision.result
    values, then, now = decision.ruling.values, decision.result.reference, shown.reference
    expected = replace(then, **{field: getattr(now, field) for field in values})
    if "year" in values:
        expected.unread_year = None
        expected.other_fields = {
            name: value.replace(str(then.year), values["year"]) if name == "date" else value
            for name, value in then.other_fields.items()
        }
    corrected = replace(decision.result, reference=expected)
    same = subject_of(corrected) == subject_of(shown) and not has_changed(corrected, shown)
    return same and all(_has_value(shown, field, value) for field, value in values.items())


class CorrectedEntries:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._by_title: dict[str, list[Decision]] = {}
        for decision in filter(_corrects_all, decisions):
            assert decision.result
            title = decision.ruling.values.get("title") or decision.result.reference.title
            self._by_title.setdefault(titles.key(title or ""), []).append(decision)

    def decision(self, shown: Result) -> Decision | None:
        """The latest decision whose values the entry has."""
        candidates = self._by_title.get(titles.key(shown.reference.title or ""), [])
        return next((one for one in reversed(candidates) if _is_corrected(shown, one)), None)
