"""Ties a detail to the nearest work across words that are not known, unless they show that it is something else's."""

from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.work_clauses import DETAILS, LINKS, VENUES, WORKS, WorkClause, starts_clause
from kg_verify.verify.claims.reading.work_spans import WorkSpan, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

_PARTING = (";", "but", "where", *LINKS)
_BEFORE_VENUE = ("at", "in", "to", "into", "for", "from", "of", "by", "was", "is")


def speaks_of_other(spans: list[WorkSpan]) -> bool:
    """Whether the words are about a work's use or reception, or about a thing that is made from it."""
    return any(span.kind in ("word", "noun") and work_words.OTHER_MATTER.match(span.word) for span in spans)


def _is_parted(spans: list[WorkSpan], work: int, detail: int) -> bool:
    first, last = sorted((work, detail))
    between = spans[first + 1 : last]
    kinds = [span.kind for span in between]
    if speaks_of_other(between) or any(kind in _PARTING for kind in kinds):
        return True
    if detail > work:
        # "…and Quill et al. wrote", "…led to a 2020 paper"
        is_new = "a" in kinds and "be" not in kinds and "paper" in [span.kind for span in spans[work:]]
        return is_new or any(starts_clause(spans, at) for at in range(first + 1, last + 1))
    # In "Quill built a parser with T", the work is only a means.
    opening = [span.word for span in between if span.kind not in ("the", "praise", "paper")]
    return "a" in kinds or opening[-1:] in (["on"], ["of"], ["for"], ["from"], ["to"], ["over"], ["like"])


def nearest_work(spans: list[WorkSpan], run: WorkClause) -> WorkSpan | None:
    """For a run that has details and no work. The work before it comes first."""
    detail = spans.index(run.of_kind(*DETAILS)[0])
    works = [at for at, span in enumerate(spans) if span.kind in WORKS]
    earlier, later = [at for at in works if at < detail], [at for at in works if at > detail]
    end = spans.index(run.spans[-1]) + 1
    if speaks_of_other(spans[detail : end + 1]):
        return None
    if later and (not earlier or kind_at(spans, end - 1) == "'s"):
        return None if _is_parted(spans, later[0], detail) else spans[later[0]]
    is_described = bool(earlier) and [one.kind for one in spans[earlier[-1] + 1 : earlier[-1] + 3]] == ["be", "a"]
    if is_described and run.of_kind("which") and run.of_kind(*VERBS):
        return spans[earlier[-1]]  # "T is a much used method that Quill presented at ICSE."
    if not earlier or _is_parted(spans, earlier[-1], detail):
        return None
    # In "the code of T ended up at ICSE" and "we ran T on a laptop at ICSE", the work is not what is spoken of.
    lead = [span for span in spans[: earlier[-1]] if span.kind not in ("the", "praise", "filler")]
    is_subject = kind_at(lead, len(lead) - 1) in ("", ",", "but", "and", "'s", "paper", ";", ":", "which", "employer")
    return spans[earlier[-1]] if is_subject or (not speaks_of_other(lead) and run.of_kind("people")) else None


def is_cited_after(spans: list[WorkSpan], work: int) -> bool:
    """As in "start with T by Quill", and not in "the review of T by Quill"."""
    after = work + 1 + (kind_at(spans, work + 1) in (",", "paper"))
    is_object = word_at(spans, work - 1 - (kind_at(spans, work - 1) == "the")) not in ("of", "on", "to", "for")
    return is_object and word_at(spans, after) in ("by", "from") and kind_at(spans, after + 1) in ("people", "venue")


def has_citation_shape(clause: WorkClause, span: WorkSpan) -> bool:
    """Whether a loosely tied detail can hardly be meant of anything but a publication."""
    at = clause.spans.index(span)
    if span.kind == "people":
        return bool(clause.of_kind("author", "position", "wrote"))
    if clause.of_kind("people"):
        return False  # The place and time are those of what these people did.
    if span.kind == "year":
        return any(has_citation_shape(clause, venue) for venue in clause.of_kind("venue")) or bool(
            clause.of_kind(*VERBS)
        )
    before = word_at(clause.spans, at - 1 - (kind_at(clause.spans, at - 1) == "the"))
    return span.kind not in VENUES or before in _BEFORE_VENUE or bool(clause.of_kind("paper"))
