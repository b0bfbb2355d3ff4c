"""The statements that a clause makes about its work."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kg_verify.language.statements import Named
from kg_verify.verify.claims.reading.work_clauses import DETAILS, LINKS, VENUES, WorkClause
from kg_verify.verify.claims.reading.work_spans import WorkSpan
from kg_verify.verify.claims.reading.work_words import VERBS

_ONLY_THE_HEAD = "The head of a group need not be an author."
_WRITTEN_THEN = "It may have been written before it was published."
_RELEASED_THEN = "A program or a model may be released long before its paper."
_LATER_VERSION = "The graph may lack a later version."
_OF_PROGRAMS = ("released", "library", "framework", "system")
_NOT_A_VENUE = "It may be no venue."


class Detail(NamedTuple):
    """A statement without its subject."""

    spans: list[WorkSpan]
    fields: dict[str, Any]
    doubt: str = ""
    # The people, venue or year that it comes from.
    source: WorkSpan | None = None

    @property
    def negated(self) -> bool:
        return bool(self.fields.get("negated"))


def _nearest(clause: WorkClause, span: WorkSpan, *kinds: str) -> WorkSpan | None:
    at = clause.spans.index(span)
    return min(clause.of_kind(*kinds), key=lambda other: abs(clause.spans.index(other) - at + 0.4), default=None)


def _year_of(clause: WorkClause, venue: WorkSpan) -> WorkSpan | None:
    """The year that stands with a venue. In "posted in 2018 and presented at NAACL" there is none."""
    at, apart = clause.spans.index(venue), ("and", "but", "published", "appeared", "not", ";", *VENUES)
    for side in (clause.spans[at + 1 :], clause.spans[:at][::-1][:4]):
        for span in side:
            if span.kind == "year":
                return span
            if span.kind in apart:
                break
    return None


def denials(clause: WorkClause) -> dict[WorkSpan, WorkSpan]:
    """What each negation denies: the one detail that follows it, or else the people before it."""
    denied: dict[WorkSpan, WorkSpan] = {}
    for negation in clause.of_kind("not"):
        at, scope = clause.spans.index(negation), []
        for span in clause.spans[at + 1 :]:
            if span.kind in ("but", ";", ",", "not", "—", "–", ":"):
                break
            if span.kind in (*DETAILS, *LINKS):
                scope.append(span)
        subject = [span.kind for span in clause.spans[:at] if span.kind not in ("do", "have", "filler")][-1:]
        if scope and subject == ["people"] and scope[0].kind != "people":
            continue  # "Quill did not publish it at ICSE" may deny either.
        if [span.kind for span in scope] == ["venue", "year"]:
            denied |= dict.fromkeys(scope, negation)
        scope = scope or [span for span in clause.spans[:at] if span.kind in ("people", "venue")]
        if len(scope) == 1:
            denied[scope[0]] = negation
    return denied


def _of_people(clause: WorkClause, group: WorkSpan) -> Iterator[Detail]:
    marks = [mark for mark in clause.of_kind("position") if _nearest(clause, mark, "people") is group]
    after = [span.word for span in clause.spans[clause.spans.index(group) + 2 :]][:1]
    doubt = _ONLY_THE_HEAD if after in (["group"], ["lab"], ["team"]) else ""
    for person in group.people:
        fields: dict[str, Any] = {"relation": "author", "object": Named(name=person.text, kind="person")}
        spans = [person]
        if person is group.people[0] and marks and len(group.people) == 1:
            fields["position"] = int(marks[0].number)
            spans.append(marks[0])
        elif person is group.people[0] and group.others == "et al":
            fields["position"] = 1
        yield Detail(spans, fields, doubt)
    if len(group.people) == 1 and not marks and any(span.word == "led" for span in clause.spans):
        leader = {"relation": "author", "object": Named(name=group.people[0].text, kind="person"), "position": 1}
        yield Detail(group.people, leader, "Whoever led the work may be listed in another place.")
    if group.number:
        amount = str(sum(len(one.people) for one in clause.of_kind("people")) + int(group.number))
        yield Detail([group], {"relation": "author", "measure": "count", "amount": amount})


def _of_span(clause: WorkClause, span: WorkSpan) -> Iterator[Detail]:
    if span.kind == "people":
        yield from _of_people(clause, span)
    elif span.kind in VENUES:
        year = _year_of(clause, span)
        fields = {"relation": "venue", "object": span.text, "at": year.text if year else ""}
        doubt = _NOT_A_VENUE if span.kind == "unknown venue" else ""
        before = clause.spans[: clause.spans.index(span)]
        is_further = any(one.word in ("later", "subsequently", "then") for one in before) and not year
        yield Detail([span], fields, _LATER_VERSION if is_further else doubt)
    elif span.kind == "year":
        lead = WorkClause(clause.spans[: clause.spans.index(span)])
        verbs = [one.kind for one in lead.of_kind(*VERBS)]
        is_earlier = verbs[-1:] in (["wrote"], ["made"]) and span is not clause.of_kind("year")[-1]
        is_product = any(one.word in _OF_PROGRAMS for one in lead.spans) and not lead.of_kind("title", "paper")
        doubt = _RELEASED_THEN if is_product else _WRITTEN_THEN if is_earlier else ""
        yield Detail([span], {"relation": "year", "object": span.text}, doubt)
    elif span.kind == "publisher":
        yield Detail([span], {"relation": "publisher", "object": span.text})
    elif span.kind == "organisation":
        yield Detail([span], {"relation": "author", "object": Named(name=span.text, kind="organisation")})
    elif span.kind == "count":
        yield Detail([span], {"relation": "author", "measure": "count", "amount": span.number})
    else:
        yield Detail([span], {"relation": span.kind})


def details(clause: WorkClause) -> list[Detail]:
    found, denied = [], denials(clause)
    spans = clause.of_kind(*DETAILS)
    if retractions := clause.of_kind("retracted"):
        # What follows is about the retraction.
        spans = spans[: spans.index(retractions[0]) + 1]
    for span in spans:
        if span in denied and span.kind == "year" and list(denied.values()).count(denied[span]) > 1:
            continue
        for detail in _of_span(clause, span):
            if span in denied:
                covered = [other for other in denied if denied[other] is denied[span] and other.kind == "year"]
                several = "Not all of them may be denied." if len(span.people) > 1 else ""
                fields = detail.fields | {"negated": True}
                found.append(Detail([*detail.spans, denied[span], *covered], fields, detail.doubt or several, span))
            else:
                found.append(detail._replace(source=span))
    return found
