"""Cuts a sentence into runs of the words that are known to speak of publishing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kg_verify.verify.claims.reading.work_spans import WorkSpan, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

WORKS = ("title", "name", "phrase", "earlier work")
VENUES = ("venue", "unknown venue")
DETAILS = ("people", *VENUES, "year", "publisher", "organisation", "count", "retracted", "preprint")
LINKS = ("less", "more", "same", "cites")
# These show that a run of words is about publishing.
_CUES = (*VERBS, "author", "paper", "position", "count", "retracted", "preprint", "place")
_JOINING = (
    *_CUES, "adverb", "alias", "gap", "plain", "noun", "employer", "no position", "same year", "a", "the",
    "be", "have", "do", "not", "and", "but", "which", "where", "whose", "pronoun", "possessive", "filler", "praise",
    "'s", "older", "newer",
)  # fmt: skip
_SCOPE = ("hedge", "not")
_PREPOSITIONS = ("in", "at", "by", "from", "with", "of", "to", "into", "as", "among", "alongside")


@dataclass(eq=False)
class WorkClause:
    """A run of spans that has only known words, and the details in it."""

    spans: list[WorkSpan]
    # Whether a word that is not known governs it, as "extended" does in "extended BERT in 2020".
    governed: bool = False
    # Whether a hedge or a negation elsewhere in the sentence leaves it alone.
    aside: bool = False
    in_brackets: bool = False
    # Whether only an author who agrees can show that it belongs to its work.
    loose: bool = False
    # Whether it may well be about something else, as "In 2024" is in "In 2024, T won a prize".
    doubtful: bool = False
    # Whether words that are not known stand between it and its work.
    bridged: bool = False

    def of_kind(self, *kinds: str) -> list[WorkSpan]:
        return [span for span in self.spans if span.kind in kinds]

    @property
    def is_about_publishing(self) -> bool:
        return bool(self.of_kind(*_CUES))


def joins(spans: list[WorkSpan], at: int) -> bool:
    """Whether a span keeps the details on both sides of it together."""
    span = spans[at]
    if span.kind == "a":  # "…and published a paper in 2020" is about another work.
        return kind_at(spans, at - 1) not in VERBS or not any(one.kind in WORKS for one in spans[:at])
    if span.kind in (*WORKS, *DETAILS, *LINKS, *_JOINING) or not span.word or span.word == "respectively":
        return True
    if span.word in ("on", "behind"):
        follows_people = kind_at(spans, at - 1) in ("author", "position", "count", "plain", "made")
        return follows_people or kind_at(spans, at + 1) == "venue"
    if span.word in _PREPOSITIONS:
        # "A survey of BERT" and "the journal version of T" are other things than the work.
        is_other = kind_at(spans, at - 1) == "noun" or word_at(spans, at - 1) in ("version", "study", "report")
        return not (span.word == "of" and is_other and kind_at(spans, at - 2) != "preprint")
    # "a much discussed 2017 paper"
    ahead = [one.kind for one in spans[at + 1 : at + 5] if one.kind not in ("word", "year", "venue", "praise")]
    behind = [one.kind for one in spans[max(0, at - 4) : at] if one.kind not in ("word", "filler", "praise")]
    return span.kind == "word" and ahead[:1] == ["paper"] and behind[-2:] in (["be", "a"], [",", "a"])


def starts_clause(spans: list[WorkSpan], at: int) -> bool:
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


def without_apposition(spans: list[WorkSpan]) -> list[WorkSpan]:
    """Takes out the middle of "BERT, the heir of ELMo, was published", which parts the subject from its verb."""
    commas = [at for at, span in enumerate(spans) if span.kind == ","]
    for start, end in pairwise(commas):
        inside = spans[start + 1 : end]
        follows_noun = kind_at(spans, start - 1) in (*WORKS, "people", "paper")
        resumes = kind_at(spans, end + 1 + (kind_at(spans, end + 1) == "filler")) in ("be", "have", *VERBS)
        resumes |= word_at(spans, end + 1) in ("at", "in") and kind_at(spans, end + 2) in ("venue", "year")
        foreign = [at for at, span in enumerate(inside) if span.kind in WORKS or not joins(inside, at)]
        kinds = {span.kind for span in inside}
        stays = "title" in kinds or ("hedge" in kinds and "word" not in kinds)
        if follows_noun and resumes and foreign and inside[0].kind not in (*WORKS, "alias") and not stays:
            # ", published in 2018 and widely used," starts with something of the subject's own.
            own = inside[: foreign[0]]
            is_own = inside[0].word in ("by", "from") or any(span.kind in (*VERBS, "paper") for span in own)
            return spans[: start + 1] + (own if is_own else []) + spans[end:]
    return spans


def _is_out_of_reach(run: WorkClause, before: list[WorkSpan], after: list[WorkSpan]) -> bool:
    """Whether no hedge or negation elsewhere in the sentence can bear on it."""
    following = next((span.kind for span in after if span.kind in ("word", "phrase", *_SCOPE)), "")
    if run.of_kind("not") or following in _SCOPE:
        return False
    if run.spans[0].kind in (":", ";") and run.of_kind("people") and run.of_kind(*VERBS):
        before = [span for span in before if span.kind != "not"]  # "It is not new: Quill published T in 2019."
    # "You might like T, a paper by Quill" takes the rest for granted.
    is_granted = run.governed and not run.of_kind(*VERBS, "be", "have")
    return is_granted or not any(span.kind in _SCOPE for span in before)


def runs(spans: list[WorkSpan]) -> Iterator[tuple[WorkClause, list[WorkSpan]]]:
    """Each run of known words, with all that comes before it."""
    start, governed = 0, False
    for at in range(len(spans) + 1):
        is_unknown = at == len(spans) or not joins(spans, at)
        if not (is_unknown or starts_clause(spans, at)):
            continue
        if start < at:
            run = WorkClause(spans[start:at], governed)
            run.aside = _is_out_of_reach(run, spans[:start], spans[at:])
            yield run, spans[:start]
        start, governed = at + is_unknown, is_unknown


def boundary(spans: list[WorkSpan], start: int, end: int) -> int:
    """Where the second of two works' words begin."""
    between = range(start, end)
    links = [at for at in between if spans[at].kind in LINKS]
    links += [at for at in between if spans[at].kind == "preprint" and word_at(spans, at + 1) == "of"]
    strong = [at for at in between if spans[at].kind in (";", "but")]
    strong += [at for at in between if spans[at].kind == "and" and kind_at(spans, at - 1) == ","]
    weak = [at for at in between if spans[at].kind == "and"] or [at for at in between if spans[at].kind == ","]
    verbs = [at for at in between if spans[at].kind == "made"]
    return (strong or links or weak or verbs or [end])[-1]


def share(clause: WorkClause, number: int, among: int) -> list[WorkSpan]:
    """One work's share of details that are listed "respectively"."""
    kept = [span for span in clause.spans if span.kind not in ("people", "venue", "year")]
    for kind in ("people", "venue", "year"):
        found = clause.of_kind(kind)
        if kind == "people" and len(found) == 1 and len(found[0].people) == among:
            person = found[0].people[number]
            kept.append(WorkSpan("people", person.tokens, person.text, [person]))
        elif len(found) in (1, among):
            kept.append(found[number % len(found)])
    return sorted(kept, key=lambda span: span.tokens[0].start)
