"""Statements that a caller gives in place of a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import Field, field_validator

from kg_verify.files.validation import Written
from kg_verify.language.statements import Comparison, Named, Statement, Term, is_variable, name_of
from kg_verify.model import KgVerifyError
from kg_verify.normalise import quantities
from kg_verify.verify.claims.solving.solver import MOST_STATEMENTS

# One statement or several, each as a model or as its JSON.
GivenStatements = Statement | Mapping[str, Any] | Sequence[Statement | Mapping[str, Any]]

# pydantic names each kind of term that it has tried, which the writer knows nothing of.
_NEITHER_KIND = re.compile(r"\.(?:constrained-)?str`: ([^;]*); `[^`]*\.Named`: [^;]*?(?=;|\.$)")
_NOT_A_STRING = re.compile(r"`[^`]*\.(?:constrained-)?str`: [^;]*; ")
_ORDERS = {"more": "more than", "less": "less than", "same": "the same as", "most": "the most", "least": "the least"}


class WithStatements(Written):
    statements: list[Statement] = Field(
        default=[],
        max_length=MOST_STATEMENTS,
        description="In place of a text. They are judged together, as one claim.",
    )

    @field_validator("statements")
    @classmethod
    def _have_dates(cls, statements: list[Statement]) -> list[Statement]:
        for written in filter(None, (day for one in statements for day in (one.at, one.start, one.end))):
            value = quantities.parse(written)
            if not (value and value.dated):
                raise ValueError(f"“{written}” is no date, as `at`, `start` and `end` have to be")
        return statements

    @classmethod
    def parse(cls, given: dict[str, Any] | bytes, place: str = "The request") -> Self:
        try:
            return super().parse(given, place)
        except KgVerifyError as error:
            message = _NOT_A_STRING.sub("", _NEITHER_KIND.sub(r"`: \1", str(error)))
            raise KgVerifyError(message.replace(".Named.", ".")) from None


def checked(given: object, place: str) -> list[Statement]:
    """From one or from a list. An error names `place` and the field."""
    is_list = isinstance(given, list | tuple)
    listed = list(given) if isinstance(given, list | tuple) else [given]
    try:
        statements = WithStatements.parse({"statements": listed}, place).statements
    except KgVerifyError as error:
        raise (error if is_list else KgVerifyError(str(error).replace("statements[0].", ""))) from None
    if not statements:
        raise KgVerifyError(f"{place}: there are no statements.")
    return statements


def as_json(statements: list[Statement]) -> list[dict[str, Any]]:
    return [one.model_dump(mode="json", exclude_defaults=True) for one in statements]


def _term(term: Term) -> str:
    if not isinstance(term, Named):
        return term
    cues = ", ".join(filter(None, (term.kind, *term.authors, term.venue, str(term.year or ""), term.about)))
    return f"{term.name} ({cues})".lstrip() if cues else term.name


def _labelled(values: Mapping[str, object]) -> Iterator[str]:
    return (f"{label} {value}" for label, value in values.items() if value not in ("", None))


def _comparison(comparison: Comparison) -> str:
    limits = {"among": comparison.among, "in": comparison.within, "by": comparison.by, "to the": comparison.precision}
    return " ".join(filter(None, (_ORDERS[comparison.order], _term(comparison.than or ""), *_labelled(limits))))


def _plain(one: Statement) -> str:
    details = [
        "" if one.tense == "present" else one.tense,
        *_labelled({"in": one.at, "from": one.start, "until": one.end, "position": one.position}),
        f"{'' if one.measure == 'value' else one.measure} {one.amount}".strip(),
        _comparison(one.comparison) if one.comparison else "",
        "identifying" if one.identifies else "",
    ]
    relation = f"not {one.relation}" if one.negated else one.relation
    said = " · ".join(filter(None, (_term(one.subject), relation, _term(one.object or ""))))
    return f"{said} ({', '.join(filter(None, details))})" if any(details) else said


def as_text(statements: list[Statement]) -> str:
    """Such as "Acme · CEO · Bo Lin (in 2010)". It leaves nothing out, since a decision holds for the same text."""
    return "; ".join(map(_plain, statements))


def for_look_up(statement: Statement) -> str:
    """Its names and its relation, as the sentence that Wikidata is asked about."""
    other = statement.comparison.than if statement.comparison else None
    names = [name_of(term) for term in (statement.subject, statement.object, other) if not is_variable(term)]
    return ", ".join(f"“{name}”" for name in names if name) + f": {statement.relation.lower()}"
