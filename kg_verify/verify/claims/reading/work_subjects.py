"""Which people, venue and year of a sentence belong to which of its works."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.work_clauses import (
    DETAILS,
    LINKS,
    VENUES,
    WORKS,
    Clause,
    boundary,
    joins,
    runs,
    share,
)
from kg_verify.verify.claims.reading.work_spans import Span, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

_IDLE = ("the", "possessive", "paper", "praise", "plain", "alias")
_BRACKETS = {"(": ")", "[": "]"}


@dataclass(eq=False)
class Subject:
    """A work, and the clauses about it. One that is only cited by author and year has no span."""

    span: Span | None
    clauses: list[Clause] = field(default_factory=list)
    # Other names for it: the nickname beside a title.
    aliases: list[Span] = field(default_factory=list)


def _split(spans: list[Span], kind: str) -> list[list[Span]]:
    pieces: list[list[Span]] = [[]]
    for span in spans:
        if span.kind == kind:
            pieces.append([])
        else:
            pieces[-1].append(span)
    return [piece for piece in pieces if piece]


def _wrote_it(people: Clause, deed: list[Span], work: Span) -> bool:
    """Whether people who did something "in" a work are said to be its authors. They may have found a flaw in it."""
    verb = deed[0].word if deed else ""
    if work_words.SAYING.fullmatch(verb) or verb in work_words.FINDING:
        return len(deed) == 1 or (work.kind == "title" and verb not in work_words.FINDING)
    return work.kind == "title" and bool(people.of_kind(*VERBS) or people.of_kind("people")[0].others)


class SubjectFinder:
    def __init__(self, spans: list[Span]) -> None:
        self._subjects: dict[Span, Subject] = {}
        self._unnamed: list[Subject] = []
        # (first work, the span that relates them, second work)
        self.links: list[tuple[Subject, Span, Subject]] = []
        # "the first author of T" where nobody is named: the spans from the noun to the work.
        self.descriptions: list[list[Span]] = []
        self._main: Subject | None = None
        self._waiting: Clause | None = None
        for run, before in runs(self._without_brackets(spans)):
            self._read_run(run, before)
        self._cite_waiting()

    @property
    def subjects(self) -> list[Subject]:
        in_order = sorted(self._subjects, key=lambda span: span.tokens[0].start)
        return [self._subjects[span] for span in in_order] + self._unnamed

    def _subject(self, span: Span) -> Subject:
        return self._subjects.setdefault(span, Subject(span))

    def _take_citation(self, cited: Clause, owner: Span | None) -> Span | None:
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

    def _take_bracket(self, inside: list[Span], kept: list[Span]) -> None:
        """`kept` is the sentence so far, which it may add to."""
        owner = next((span for span in reversed(kept) if span.kind not in ("noun", "paper", ",")), None)
        if owner and owner.kind in ("people", *VENUES) and all(span.kind in ("year", "venue", ",") for span in inside):
            kept += inside
            return
        owner = owner if owner and owner.kind in WORKS else None
        pieces = _split(inside, ";")
        for piece in pieces:
            cited = Clause(piece, aside=not any(span.kind in ("not", "hedge") for span in piece), in_brackets=True)
            is_further = piece is not pieces[0] and bool(cited.of_kind("people"))
            named = self._take_citation(cited, None if is_further else owner)
            # In 'Gull ("Sparse Routing")', the title stands for the nickname.
            if owner and owner.kind == "name" and named and named.kind == "title" and len(pieces) == 1:
                self._subject(named).aliases.append(owner)
                kept[kept.index(owner)] = named

    def _without_brackets(self, spans: list[Span]) -> list[Span]:
        kept: list[Span] = []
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

    def _read_run(self, run: Clause, before: list[Span]) -> None:
        run = self._without_predicate(self._without_description(run))
        works = self._distinct(run)
        if not works:
            self._read_without_work(run, before)
            return
        groups = self._groups(run, works)
        for number, (members, clause) in enumerate(groups):
            clause.governed, clause.aside = run.governed and number == 0, run.aside
            subjects = [self._subject(span) for span in members]
            self._attach(subjects, clause)
            if number == 0:
                self._adopt_waiting(subjects[0], clause, run, before)
                self._cite_waiting()
                if not self._main and not run.governed:
                    self._main = subjects[0]

    def _without_predicate(self, run: Clause) -> Clause:
        """In "XLNet improves on BERT and was presented at NeurIPS", the end is about the sentence's subject."""
        works = [at for at, span in enumerate(run.spans) if span.kind in WORKS]
        if not (works and run.governed):
            return run
        for at in range(works[0], len(run.spans)):
            if run.spans[at].kind == "and" and kind_at(run.spans, at + 1) in ("be", "appeared"):
                if self._main:
                    self._main.clauses.append(Clause(run.spans[at:]))
                return Clause(run.spans[:at], governed=True)
        return run

    def _without_description(self, run: Clause) -> Clause:
        """In "The authors of T founded Acme in 2020", nothing after T is about T."""
        spans = run.spans
        for at, span in enumerate(spans):
            if span.kind not in ("author", "position") or word_at(spans, at + 1) != "of":
                continue
            end = next((end for end in range(at + 2, min(at + 5, len(spans))) if spans[end].kind in WORKS), None)
            if end is None:
                continue
            end += kind_at(spans, end + 1) == "paper"
            rest = [one.kind for one in spans[end + 1 :] if one.kind not in (",", "filler", "not", "do")]
            has_people = any(one.kind in ("people", "count", "organisation") for one in spans[:at])
            if not has_people and "people" not in rest[:4] and rest[:1] != ["have"]:
                first = at - (kind_at(spans, at - 1) in ("a", "the"))
                self.descriptions.append(spans[first : end + 1])
                return Clause(spans[: end + 1], run.governed)
            if has_people and rest[:1] and rest[0] in VERBS and kind_at(spans, at - 2) == ",":
                return Clause(spans[: end + 1], run.governed)
        return run

    def _distinct(self, run: Clause) -> list[Span]:
        """The run's works. A nickname beside a title, or one that is introduced in it, is the same work."""
        works: list[Span] = []
        for span in run.of_kind(*WORKS):
            if not works:
                works.append(span)
                continue
            last = works[-1]
            between = run.spans[run.spans.index(last) + 1 : run.spans.index(span)]
            words = [one for one in between if one.kind in DETAILS or (one.word and one.kind not in _IDLE)]
            is_introduced = any(one.word in ("in", "from") for one in words)
            if any(one.kind in (*LINKS, "and", "but", "preprint", ";") for one in between):
                works.append(span)
            elif last.kind != "title" and span.kind == "title" and (is_introduced or not words):
                self._subject(span).aliases.append(last)
                if not words and last in self._subjects:
                    self._subject(span).clauses += self._subjects.pop(last).clauses
                works[-1] = span
            elif span in self._subjects or span.kind == "title":
                works.append(span)
            elif not words and (last.kind == "title" or any(one.kind == "alias" for one in between)):
                self._subject(last).aliases.append(span)
            elif last.kind == "title" and [one.kind for one in words] == ["made"]:
                span.kind = "noun"  # What the work brought in.
            else:
                works.append(span)
        return works

    def _groups(self, run: Clause, works: list[Span]) -> list[tuple[list[Span], Clause]]:
        """Cuts a run between its works, but for those that share their details: "A and B appeared in 2020"."""
        spans, start = run.spans, 0
        groups, members = [], [works[0]]
        for first, second in pairwise(works):
            after, end = spans.index(first) + 1, spans.index(second)
            kinds = {span.kind for span in spans[after:end]}
            is_list = kinds & {"and", "&"} or ("," in kinds and second is not works[-1])
            if is_list and kinds <= {"and", ",", "&", "the", "paper", "noun", "employer", "'s"}:
                members.append(second)
                continue
            cut = boundary(spans, after, end)
            if spans[cut].kind in (*LINKS, "preprint"):
                self._link(spans, cut, first, second)
            groups.append((members, Clause(spans[start : cut + (cut < end and spans[cut].kind in LINKS)])))
            members, start = [second], cut + (spans[cut].kind in (*LINKS, "preprint"))
        groups.append((members, Clause(spans[start:])))
        same = [span for span in spans[start:] if span.kind == "same"]
        if same and len(members) == 2:
            self.links.append((self._subject(members[0]), same[0], self._subject(members[1])))
        return groups

    def _link(self, spans: list[Span], at: int, first: Span, second: Span) -> None:
        passive = spans[at].kind == "cites" and word_at(spans, at + 1) in ("by", "in")
        if passive or (spans[at].kind == "preprint" and "arxiv" in second.text.lower()):
            first, second = second, first
        self.links.append((self._subject(first), spans[at], self._subject(second)))

    def _attach(self, subjects: list[Subject], clause: Clause) -> None:
        assert subjects[0].span
        at = clause.spans.index(subjects[0].span)
        lead, rest = Clause(clause.spans[:at], doubtful=True), clause.spans[at:]
        # In "the code of T was released in 2018", the verb is not T's.
        has_own_clause = lead.of_kind(*VERBS, "be", "author", "position", ",", "and", "but", "which", "where", ":")
        verb = next((span for span in rest if span.kind in (*VERBS, "be", ",", "which", "whose")), None)
        inside_subject = verb is not None and verb.kind in ("be", "appeared") and not has_own_clause
        clause.loose = clause.governed and (inside_subject or not clause.is_about_publishing)
        # "T is described by Quill in his | course"
        clause.loose |= kind_at(rest, len(rest) - 1) == "possessive" and word_at(rest, len(rest) - 2) in ("in", "to")
        clause.loose |= len(rest) == 2 and word_at(rest, 1) == "to" and bool(lead.of_kind("published"))
        is_dated = any(
            word_at(lead.spans, number - 1) in ("in", "at")
            for number, span in enumerate(lead.spans)
            if span.kind in ("year", *VENUES)
        )
        if is_dated and not clause.of_kind(*VERBS, "paper", "be") and not lead.of_kind("people"):
            for subject in subjects:
                subject.clauses.append(lead)
            clause.spans = rest
        words = {span.word for span in clause.spans}
        is_paired = len(subjects) in (len(clause.of_kind("year")), len(clause.of_kind("venue")))
        if len(subjects) == 1 or not (is_paired or "respectively" in words):
            # "A and B are by Quill and Renn" does not say that each is by both.
            several = any(len(group.people) > 1 for group in clause.of_kind("people"))
            clause.doubtful = len(subjects) > 1 and several and words.isdisjoint(("both", "all"))
            for subject in subjects:
                subject.clauses.append(clause)
            return
        for number, subject in enumerate(subjects):
            subject.clauses.append(replace(clause, spans=share(clause, number, len(subjects))))

    def _adopt_waiting(self, subject: Subject, clause: Clause, run: Clause, before: list[Span]) -> None:
        """ "Quill et al. showed that … in T": the people of an earlier run are T's."""
        waiting, work = self._waiting, subject.span
        if not (waiting and work) or clause.of_kind("people") or waiting.spans[-1].kind in ("be", "'s", "not"):
            return
        lead = run.spans[: run.spans.index(work)]
        opening = [span.word for span in lead if span.kind not in (*_IDLE, "year", "venue", ",")]
        if opening[-1:] not in (["in"], ["with"]) or len(opening) > 2:
            return
        deed = before[before.index(waiting.spans[-1]) + 1 :]
        waiting.loose = clause.loose = opening[-1] == "with" or not _wrote_it(waiting, deed, work)
        clause.aside = waiting.aside and not clause.of_kind("not")
        for own in subject.clauses:
            own.doubtful = False
        subject.clauses.append(waiting)
        self._waiting = None

    def _goes_on(self, run: Clause, before: list[Span]) -> Clause | None:
        """What a run without a work adds about the sentence's subject: "…and was published at ICML"."""
        spans = run.spans
        start = next((at for at, span in enumerate(spans) if span.kind in ("and", "but", ",")), len(spans))
        rest = [
            span.kind for span in spans[start + 1 :] if span.kind not in ("and", "filler", "plain", "not", "pronoun")
        ]
        if rest[:2] in (["be", "published"], ["be", "wrote"], ["appeared", "preposition"]):
            return Clause(spans[start:], aside=run.aside)
        # "T introduced sparse routing at ICML"
        known = [span.kind for span in before if span.kind not in ("word", "noun", "the", "a", "filler", "praise")]
        if known in (["title", "made"], ["name", "made"]) and word_at(spans, spans[0].kind == "noun") in ("in", "at"):
            return Clause(spans)
        return None

    def _read_without_work(self, run: Clause, before: list[Span]) -> None:
        if not run.of_kind(*DETAILS):
            return
        if self._main and (more := self._goes_on(run, before)):
            self._main.clauses.append(more)
        elif run.of_kind("people"):
            self._cite_waiting()
            self._waiting = run

    def _cite_waiting(self) -> None:
        if self._waiting:
            self._unnamed.append(Subject(None, [self._waiting]))
        self._waiting = None
