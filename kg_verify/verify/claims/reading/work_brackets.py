"""A sentence's works, and the citations in brackets that belong to them."""

from dataclasses import dataclass, field

from kg_verify.verify.claims.reading.work_clauses import LINKS, VENUES, WORKS, WorkClause, joins
from kg_verify.verify.claims.reading.work_spans import WorkSpan, kind_at

_BRACKETS = {"(": ")", "[": "]"}


@dataclass(eq=False)
class Subject:
    """A work, and the clauses about it. One that is only cited by author and year has no span."""

    span: WorkSpan | None
    clauses: list[WorkClause] = field(default_factory=list)
    # Other names for it: the nickname beside a title.
    aliases: list[WorkSpan] = field(default_factory=list)


def _split(spans: list[WorkSpan], kind: str) -> list[list[WorkSpan]]:
    pieces: list[list[WorkSpan]] = [[]]
    for span in spans:
        if span.kind == kind:
            pieces.append([])
        else:
            pieces[-1].append(span)
    return [piece for piece in pieces if piece]


class BracketReader:
    def __init__(self) -> None:
        self._subjects: dict[WorkSpan, Subject] = {}
        self._unnamed: list[Subject] = []

    @property
    def subjects(self) -> list[Subject]:
        in_order = sorted(self._subjects, key=lambda span: span.tokens[0].start)
        return [self._subjects[span] for span in in_order] + self._unnamed

    def _subject(self, span: WorkSpan) -> Subject:
        return self._subjects.setdefault(span, Subject(span))

    def _take_citation(self, cited: WorkClause, owner: WorkSpan | None) -> WorkSpan | None:
        """Gives what is in a bracket to the work before it, or to the work that it names, which it then returns."""
        spans = cited.spans
        is_labelled = spans[0].kind == "name" and kind_at(spans, 1) == ","
        named = cited.of_kind("title") or (spans[:1] if is_labelled else [])
        if not all(joins(spans, at) for at in range(len(spans))) or cited.of_kind(*LINKS):
            # "(see also Quill, 2019)" cites another work, and "(cited 900 times in 2020)" none.
            owner, named = None, []
        if named and not (owner and owner.kind == "title"):
            self._subject(named[0]).clauses.append(cited)
            return named[0]
        if owner:
            self._subject(owner).clauses.append(cited)
            self._subject(owner).aliases += named or (cited.of_kind("name") if len(spans) == 1 else [])
        elif cited.of_kind("people"):
            self._unnamed.append(Subject(None, [cited]))
        return None

    def _take_bracket(self, inside: list[WorkSpan], kept: list[WorkSpan]) -> None:
        """`kept` is the sentence so far, which it may add to."""
        owner = next((span for span in reversed(kept) if span.kind not in ("noun", "paper", ",")), None)
        if owner and owner.kind in ("people", *VENUES) and all(span.kind in ("year", "venue", ",") for span in inside):
            kept += inside
            return
        owner = owner if owner and owner.kind in WORKS else None
        pieces = _split(inside, ";")
        for piece in pieces:
            cited = WorkClause(piece, aside=not any(span.kind in ("not", "hedge") for span in piece), in_brackets=True)
            is_first = piece is pieces[0] or (piece is pieces[1] and len(pieces[0]) == 1)  # "(HER; Quill, 2019)"
            is_further = not is_first and bool(cited.of_kind("people"))
            named = self._take_citation(cited, None if is_further else owner)
            # In 'Gull ("Sparse Routing")', the title stands for the nickname.
            if owner and owner.kind == "name" and named and named.kind == "title" and len(pieces) == 1:
                self._subject(named).aliases.append(owner)
                kept[kept.index(owner)] = named

    def _without_brackets(self, spans: list[WorkSpan]) -> list[WorkSpan]:
        kept: list[WorkSpan] = []
        at = 0
        while at < len(spans):
            closing = _BRACKETS.get(spans[at].kind)
            end = next((end for end in range(at, len(spans)) if spans[end].kind == closing), None) if closing else None
            if end is None:
                kept.append(spans[at])
                at += 1
            else:
                self._take_bracket(spans[at + 1 : end], kept)
                at = end + 1
        return kept
