"""What "it" and "the paper" stand for, and which work a line such as "Venue: ICSE" is about."""

from kg_verify.language.statements import Named
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.work_clauses import WORKS
from kg_verify.verify.claims.reading.work_cues import spans_of, with_cues
from kg_verify.verify.claims.reading.work_spans import WorkSpan, joined
from kg_verify.verify.claims.reading.work_subjects import SubjectFinder
from kg_verify.verify.claims.reading.work_words import VERBS


def _of_heading(draft: Draft, reader: Reader) -> Named | None:
    heading = Draft(draft.heading)
    spans = spans_of(heading, reader) if heading.tokens else []
    subjects = [subject for subject in SubjectFinder(spans).subjects if subject.span]
    return with_cues(subjects[0], spans, reader) if len(subjects) == 1 else None


def _last_work(draft: Draft) -> Named | None:
    """The last that a sentence was about, unless some other thing has been a subject since."""
    things = [topic for topic in draft.topics if topic.subject and topic.kind != "person"]
    if things and things[-1].kind == "work" and isinstance(things[-1].term, Named):
        return things[-1].term
    return None


def _pronoun(spans: list[WorkSpan]) -> tuple[int, int] | None:
    """The first and last span of "it" or "the paper", unless a work of the sentence's own comes before it."""
    for at, span in enumerate(spans):
        if span.kind in WORKS:
            return None
        after = [one.kind for one in spans[at + 1 : at + 4] if one.kind not in (",", ":", "plain")]
        is_cleft = after[:2] in (["be", "people"], ["be", "preposition"]) and any(one.kind == "which" for one in spans)
        if span.word == "its" and after[:1] in (["word"], ["noun"]):  # "its proof"
            return None
        if span.word in ("it", "its") and not is_cleft:
            return at, at
        if span.kind == "the" and after[:1] == ["paper"] and set(after).isdisjoint(WORKS):
            return at, at + 1
        if span.kind == "the" and after[:2] in (["author", "be"], ["position", "be"]):
            return at, at
    return None


def _has_only_details(spans: list[WorkSpan]) -> bool:
    """As "Authors: Quill and Renn", "Published at ICSE" and "ICSE 2021" have."""
    if spans[0].kind in ("author", "position", "place", *VERBS):
        return not any(span.kind in ("title", "be") for span in spans)
    return all(span.kind in ("venue", "year") or span.word in ("in", "at") or len(span.kind) == 1 for span in spans)


def look_back(spans: list[WorkSpan], draft: Draft, reader: Reader) -> None:
    """Puts a span for the work that is meant in the place of a pronoun, or before a line that has only details."""
    pronoun = _pronoun(spans)
    if not (pronoun or _has_only_details(spans)):
        return
    term, heading = _last_work(draft), _of_heading(draft, reader)
    # A label is about its heading, though an earlier line may have told more of which work that is.
    if heading and (not term or (not pronoun and heading.name != term.name)):
        term = heading
    if term and pronoun:
        first, last = pronoun
        spans[first : last + 1] = [joined("earlier work", spans[first : last + 1], draft.text)]
        spans[first].term = term
    elif term:
        spans.insert(0, WorkSpan("earlier work", spans[0].tokens, "", term=term))
