"""Which people, venue and year of a sentence belong to which of its works."""

from dataclasses import dataclass, field
from itertools import pairwise

from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.work_spans import Span, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

WORKS = ("title", "name", "phrase", "earlier work")
VENUES = ("venue", "unknown venue")
DETAILS = ("people", *VENUES, "year", "publisher", "organisation", "count", "retracted", "preprint")
LINKS = ("less", "more", "same", "cites")
# These show that a run of words is about publishing.
_CUES = (*VERBS, "author", "paper", "position", "count", "retracted", "preprint", "place")
_JOINING = (
    *_CUES, "adverb", "alias", "plain", "noun", "employer", "no position", "same year", "a", "the", "be", "have", "do",
    "not", "and", "but", "which", "where", "whose", "pronoun", "possessive", "filler", "praise", "'s",
)  # fmt: skip
_PREPOSITIONS = ("in", "at", "by", "from", "with", "of", "to", "as", "among", "alongside")
_IDLE = ("the", "possessive", "paper", "praise", "plain", "alias")
_BRACKETS = {"(": ")", "[": "]"}


@dataclass(eq=False)
class Clause:
    """A run of spans that has only known words, and the details in it."""

    spans: list[Span]
    # Whether a word that is not known governs it, as "extended" does in "extended BERT in 2020".
    governed: bool = False
    aside: bool = False
    # Whether only an author who agrees can show that it belongs to its work.
    loose: bool = False
    # Whether it may well be about something else, as "In 2024" is in "In 2024, T won a prize".
    doubtful: bool = False

    def of_kind(self, *kinds: str) -> list[Span]:
        return [span for span in self.spans if span.kind in kinds]

    @property
    def is_about_publishing(self) -> bool:
        return bool(self.of_kind(*_CUES))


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


def _joins(spans: list[Span], at: int) -> bool:
    """Whether a span keeps the details on both sides of it together."""
    span = spans[at]
    if span.kind == "a":  # "…and published a paper in 2020" is about another work.
        return kind_at(spans, at - 1) not in VERBS or not any(one.kind in WORKS for one in spans[:at])
    if span.kind in (*WORKS, *DETAILS, *LINKS, *_JOINING) or not span.word or span.word == "respectively":
        return True
    if span.word == "on":
        return kind_at(spans, at + 1) == "venue" or kind_at(spans, at - 1) in ("author", "position", "plain", "made")
    if span.word in _PREPOSITIONS:
        # "A survey of BERT" and "the journal version of T" are other things than the work.
        is_other = kind_at(spans, at - 1) == "noun" or word_at(spans, at - 1) in ("version", "study", "report")
        return not (span.word == "of" and is_other and kind_at(spans, at - 2) != "preprint")
    # "a much discussed 2017 paper"
    ahead = [one.kind for one in spans[at + 1 : at + 5] if one.kind not in ("word", "year", "venue", "praise")]
    behind = [one.kind for one in spans[max(0, at - 4) : at] if one.kind not in ("word", "filler", "praise")]
    return span.kind == "word" and ahead[:1] == ["paper"] and behind[-2:] in (["be", "a"], [",", "a"])


def _starts_clause(spans: list[Span], at: int) -> bool:
    """Whether people are the subject of a new clause: "…in T, and Quill et al. extended it", "Like T, Quill uses"."""
    if spans[at].kind != "people":
        return False
    after = [span.kind for span in spans[at + 1 : at + 5] if span.kind not in ("filler", "adverb", "year", "have")]
    before = [span for span in spans[:at] if span.kind not in ("filler", "year", "noun", "paper")]
    if not after or after[0] not in ("word", *VERBS) or not before:
        return False
    if before[-1].kind != ",":
        return before[-1].kind in ("and", "but", ";", "where", "which", "less", "more") and after[0] == "word"
    # "In T, Quill showed" does speak of T's author.
    works = [number for number, span in enumerate(before) if span.kind in WORKS]
    opening = (
        {span.word for span in before[: works[-1]] if span.kind in ("preposition", "word", *VERBS)} if works else set()
    )
    return bool(works) and not (opening and opening <= {"in", "with"})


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
        for spans_of_clause in self._without_appositions(self._without_brackets(spans)):
            self._read(spans_of_clause)
        self._cite_waiting()

    @property
    def subjects(self) -> list[Subject]:
        return (
            sorted(self._subjects.values(), key=lambda one: one.span.tokens[0].start if one.span else 0) + self._unnamed
        )

    def _subject(self, span: Span) -> Subject:
        return self._subjects.setdefault(span, Subject(span))

    def _take_bracket(self, inside: list[Span], before: list[Span]) -> list[Span]:
        """Gives back what stays in the sentence."""
        owner = next((span for span in reversed(before) if span.kind not in ("noun", "paper", ",")), None)
        kinds = {span.kind for span in inside}
        if owner and owner.kind in ("people", *VENUES) and kinds <= {"year", "venue", ","}:
            return inside
        pieces = _split(inside, ";")
        for piece in pieces:
            clause = Clause(piece, aside=True)
            named = clause.of_kind("title") or (clause.of_kind("name") if len(piece) > 1 else [])
            is_ours = owner is not None and owner.kind in WORKS and (piece is pieces[0] or not clause.of_kind("people"))
            if not all(_joins(piece, at) for at in range(len(piece))) or clause.of_kind(*LINKS):
                # "(see also Quill, 2019)" cites another work, and "(cited 900 times in 2020)" none.
                self._unnamed += [Subject(None, [clause])] if clause.of_kind("people") else []
            elif owner and is_ours and owner.kind == "title" and not clause.of_kind("people", "year", "venue"):
                self._subject(owner).aliases += clause.of_kind("name", "title")
            elif clause.of_kind("title") or (named and piece[0] is named[0] and kind_at(piece, 1) == ","):
                if owner and is_ours and owner.kind == "title":
                    self._subject(owner).clauses.append(clause)
                    self._subject(owner).aliases.append(named[0])
                else:
                    self._subject(named[0]).clauses.append(clause)
                if owner and owner.kind == "name" and named[0].kind == "title" and len(pieces) == 1:
                    self._subject(named[0]).aliases.append(owner)
                    before[before.index(owner)] = named[0]
            elif owner and is_ours:
                self._subject(owner).clauses.append(clause)
                self._subject(owner).aliases += clause.of_kind("name") if len(piece) == 1 else []
            elif clause.of_kind("people"):
                self._unnamed.append(Subject(None, [clause]))
        return []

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
                kept += self._take_bracket(spans[at + 1 : end], kept)
                at = end + 1
        return kept

    @staticmethod
    def _without_appositions(spans: list[Span]) -> list[list[Span]]:
        """Takes out the middle of "BERT, the heir of ELMo, was published", which parts the subject from its verb."""
        commas = [at for at, span in enumerate(spans) if span.kind == ","]
        for start, end in pairwise(commas):
            inside = spans[start + 1 : end]
            resumes = kind_at(spans, end + 1) in ("be", "have", *VERBS) and kind_at(spans, start - 1) in (
                *WORKS,
                "people",
                "paper",
            )
            foreign = any(span.kind in WORKS or not _joins(inside, at) for at, span in enumerate(inside))
            if resumes and foreign and inside and inside[0].kind not in WORKS and inside[0].word != "by":
                known = next(at for at, span in enumerate(inside) if span.kind in WORKS or not _joins(inside, at))
                # ", published in 2018 and widely used," starts with something of the subject's own.
                own = inside[:known] if any(span.kind in DETAILS for span in inside[:known]) else []
                return [spans[: start + 1] + own + spans[end:]]
        return [spans]

    def _read(self, spans: list[Span]) -> None:
        start, governed = 0, False
        for at in range(len(spans) + 1):
            is_unknown = at == len(spans) or not _joins(spans, at)
            if not (is_unknown or _starts_clause(spans, at)):
                continue
            if start < at:
                run = Clause(spans[start:at], governed)
                # "You might like T, a paper by Quill" takes the rest for granted.
                run.aside = governed and not run.of_kind(*VERBS, "be", "have") and kind_at(spans, at) != "hedge"
                self._read_run(run, spans[:start])
            start, governed = at + is_unknown, is_unknown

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
            cut = self._cut(spans, after, end)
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

    @staticmethod
    def _cut(spans: list[Span], start: int, end: int) -> int:
        """Where the second of two works' words begin."""
        between = range(start, end)
        links = [at for at in between if spans[at].kind in LINKS]
        links += [at for at in between if spans[at].kind == "preprint" and word_at(spans, at + 1) == "of"]
        strong = [at for at in between if spans[at].kind in (";", "but")]
        strong += [at for at in between if spans[at].kind == "and" and kind_at(spans, at - 1) == ","]
        weak = [at for at in between if spans[at].kind == "and"] or [at for at in between if spans[at].kind == ","]
        verbs = [at for at in between if spans[at].kind == "made"]
        return (strong or links or weak or verbs or [end])[-1]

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
        if len(subjects) == 1 or not any(span.word == "respectively" for span in clause.spans):
            for subject in subjects:
                subject.clauses.append(clause)
            return
        for number, subject in enumerate(subjects):
            subject.clauses.append(Clause(self._share(clause, number, len(subjects)), loose=clause.loose))

    @staticmethod
    def _share(clause: Clause, number: int, among: int) -> list[Span]:
        """One work's share of details that are listed "respectively"."""
        kept = [span for span in clause.spans if span.kind not in ("people", "venue", "year")]
        for kind in ("people", "venue", "year"):
            found = clause.of_kind(kind)
            if kind == "people" and len(found) == 1 and len(found[0].people) == among:
                person = found[0].people[number]
                kept.append(Span("people", person.tokens, person.text, [person]))
            elif len(found) in (1, among):
                kept.append(found[number % len(found)])
        return sorted(kept, key=lambda span: span.tokens[0].start)

    def _adopt_waiting(self, subject: Subject, clause: Clause, run: Clause, before: list[Span]) -> None:
        """ "Quill et al. showed that … in T": the people of an earlier run are T's."""
        waiting = self._waiting
        assert subject.span
        lead = run.spans[: run.spans.index(subject.span)]
        opening = [
            span.word
            for span in lead
            if span.kind not in ("possessive", "the", "paper", "praise", "year", "venue", ",")
        ]
        if waiting and opening[-1:] == ["in"] and len(opening) < 3 and not clause.of_kind("people"):
            verb = before[before.index(waiting.spans[-1]) + 1 :]
            if waiting.spans[-1].kind not in ("be", "'s", "not"):
                waiting.loose = not _wrote_it(waiting, verb, subject.span)
                clause.loose = waiting.loose
                clause.aside = False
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
            return Clause(spans[start:])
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
