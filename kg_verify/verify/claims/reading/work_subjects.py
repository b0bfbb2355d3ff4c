"""Which people, venue and year of a sentence belong to which of its works."""

from dataclasses import replace
from itertools import pairwise

from kg_verify.verify.claims.reading import work_ties, work_words
from kg_verify.verify.claims.reading.work_brackets import BracketReader, Subject
from kg_verify.verify.claims.reading.work_clauses import (
    DETAILS,
    LINKS,
    VENUES,
    WORKS,
    WorkClause,
    boundary,
    runs,
    share,
    without_apposition,
)
from kg_verify.verify.claims.reading.work_spans import WorkSpan, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

_OPENING_CLAUSE = (",", "and", "but", "which", "where", ":", "less", "more")
_IDLE = ("the", "possessive", "paper", "praise", "plain", "alias")


def _wrote_it(people: WorkClause, deed: list[WorkSpan], work: WorkSpan) -> bool:
    """Whether people who did something "in" a work are said to be its authors. They may have found a flaw in it."""
    verb = deed[0].word if deed else ""
    if work_words.SAYING.fullmatch(verb) or verb in work_words.FINDING:
        return len(deed) == 1 or (work.kind == "title" and verb not in work_words.FINDING)
    return work.kind == "title" and bool(people.of_kind(*VERBS) or people.of_kind("people")[0].others)


class SubjectFinder(BracketReader):
    def __init__(self, spans: list[WorkSpan]) -> None:
        super().__init__()
        # (first work, the span that relates them, second work)
        self.links: list[tuple[Subject, WorkSpan, Subject]] = []
        # "the first author of T" where nobody is named: the spans from the noun to the work.
        self.descriptions: list[list[WorkSpan]] = []
        self._main: Subject | None = None
        self._waiting: WorkClause | None = None
        self._spans = without_apposition(self._without_brackets(spans))
        for run, before in runs(self._spans):
            self._read_run(run, before)
        self._cite_waiting()
        self._link_pair()

    def _read_run(self, run: WorkClause, before: list[WorkSpan]) -> None:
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

    def _without_predicate(self, run: WorkClause) -> WorkClause:
        """In "XLNet improves on BERT and was presented at NeurIPS", the end is about the sentence's subject."""
        works = [at for at, span in enumerate(run.spans) if span.kind in WORKS]
        if not (works and run.governed):
            return run
        for at in range(works[0], len(run.spans)):
            if run.spans[at].kind == "and" and kind_at(run.spans, at + 1) in ("be", "appeared"):
                if self._main:
                    self._main.clauses.append(WorkClause(run.spans[at:]))
                return WorkClause(run.spans[:at], governed=True)
        return run

    def _without_description(self, run: WorkClause) -> WorkClause:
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
                return WorkClause(spans[: end + 1], run.governed)
            if has_people and rest[:1] and rest[0] in VERBS and kind_at(spans, at - 2) == ",":
                return WorkClause(spans[: end + 1], run.governed)
        return run

    def _distinct(self, run: WorkClause) -> list[WorkSpan]:
        """The run's works. A nickname beside a title, or one that is introduced in it, is the same work."""
        works: list[WorkSpan] = []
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
                if last in self._subjects and (not words or all(one.bridged for one in self._subjects[last].clauses)):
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

    def _groups(self, run: WorkClause, works: list[WorkSpan]) -> list[tuple[list[WorkSpan], WorkClause]]:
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
            groups.append((members, WorkClause(spans[start : cut + (cut < end and spans[cut].kind in LINKS)])))
            members, start = [second], cut + (spans[cut].kind in (*LINKS, "preprint"))
        groups.append((members, WorkClause(spans[start:])))
        same = [span for span in spans[start:] if span.kind == "same"]
        if same and len(members) == 2:
            self.links.append((self._subject(members[0]), same[0], self._subject(members[1])))
        return groups

    def _link(self, spans: list[WorkSpan], at: int, first: WorkSpan, second: WorkSpan) -> None:
        passive = spans[at].kind == "cites" and word_at(spans, at + 1) in ("by", "in")
        if passive or (spans[at].kind == "preprint" and "arxiv" in second.text.lower()):
            first, second = second, first
        self.links.append((self._subject(first), spans[at], self._subject(second)))

    def _link_pair(self) -> None:
        """ "Of A and B, A is the older", and "A came first, and B only later"."""
        works = [span for span in self._spans if span in self._subjects]
        for at, span in enumerate(self._spans):
            subject = self._spans[at - 1 - (kind_at(self._spans, at - 1) == "be")]
            others = {work.text: work for work in works if work.text != subject.text}
            first = next((work for work in works if work.text == subject.text), None)
            if span.kind in ("older", "newer") and first and len(others) == 1:
                span.kind = "less" if span.kind == "older" else "more"
                self._subject(first).aliases += [] if subject is first else [subject]
                self.links.append((self._subject(first), span, self._subject(others.popitem()[1])))

    def _attach(self, subjects: list[Subject], clause: WorkClause) -> None:
        assert subjects[0].span
        at = clause.spans.index(subjects[0].span)
        pause = next((number for number, span in enumerate(clause.spans[:at]) if span.kind == ","), 0)
        is_own_phrase = pause and (clause.governed or clause.spans[0].kind in ("less", "more"))
        if is_own_phrase and kind_at(clause.spans, pause + 1) in ("pronoun", "people"):
            # In "After moving to Ulm in 2016, he led T", the year is that of the move.
            clause.spans, at = clause.spans[pause:], at - pause
        lead, rest = WorkClause(clause.spans[:at], doubtful=True), clause.spans[at:]
        # In "the code of T was released in 2018", the verb is not T's.
        has_own_clause = lead.of_kind(*VERBS, "be", "author", "position", *_OPENING_CLAUSE)
        verb = next((span for span in rest if span.kind in (*VERBS, "be", ",", "which", "whose")), None)
        inside_subject = verb is not None and verb.kind in ("be", "appeared") and not has_own_clause
        clause.loose = clause.governed and (inside_subject or not clause.is_about_publishing)
        place = self._spans.index(subjects[0].span)
        is_cited = work_ties.is_cited_after(self._spans, place)
        clause.loose &= not is_cited or (
            subjects[0].span.kind != "title" and work_ties.speaks_of_other(self._spans[:place])
        )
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

    def _adopt_waiting(self, subject: Subject, clause: WorkClause, run: WorkClause, before: list[WorkSpan]) -> None:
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

    def _goes_on(self, run: WorkClause, before: list[WorkSpan]) -> WorkClause | None:
        """What a run without a work adds about the sentence's subject: "…and was published at ICML"."""
        spans = run.spans
        start = next((at for at, span in enumerate(spans) if span.kind in ("and", "but", ",", "where")), len(spans))
        rest = [
            span.kind for span in spans[start + 1 :] if span.kind not in ("and", "filler", "plain", "not", "pronoun")
        ]
        if rest[:2] in (["be", "published"], ["be", "wrote"], ["appeared", "preposition"]):
            return WorkClause(spans[start:], aside=run.aside)
        # "T introduced sparse routing at ICML"
        known = [span.kind for span in before if span.kind not in ("word", "noun", "the", "a", "filler", "praise")]
        if known in (["title", "made"], ["name", "made"]) and word_at(spans, spans[0].kind == "noun") in ("in", "at"):
            return WorkClause(spans)
        return None

    def _is_introduction(self, run: WorkClause) -> bool:
        """Whether people did something "in" or "with" the next work, which `_adopt_waiting` reads."""
        rest = [
            span
            for span in self._spans[self._spans.index(run.spans[-1]) :]
            if span.kind not in (*_IDLE, *VENUES, "year", ",")
        ]
        work = next((at for at, span in enumerate(rest) if span.kind in WORKS), 0)
        return bool(run.of_kind("people")) and word_at(rest, work - 1) in ("in", "with")

    def _read_without_work(self, run: WorkClause, before: list[WorkSpan]) -> None:
        if not run.of_kind(*DETAILS):
            return
        if self._main and (more := self._goes_on(run, before)):
            self._main.clauses.append(more)
        elif not self._is_introduction(run) and (work := work_ties.nearest_work(self._spans, run)):
            self._subject(work).clauses.append(replace(run, aside=False, bridged=True))
        elif run.of_kind("people"):
            self._cite_waiting()
            self._waiting = run

    def _cite_waiting(self) -> None:
        if self._waiting:
            self._unnamed.append(Subject(None, [self._waiting]))
        self._waiting = None
