"""Where a venue's name ends in a sentence."""

import re

from kg_verify.link import work_names
from kg_verify.normalise import venues
from kg_verify.verify.claims.reading.work_spans import WorkSpan, kind_at, run_end, word_at
from kg_verify.verify.claims.reading.work_words import VENUE_WORDS

_LONGEST = 40
# What may stand between the capitalised words of a venue's name.
_BETWEEN = re.compile(r"of|on|the|for|and|in|[&,/:]|\d+(?:st|nd|rd|th)?")
# After these a name may be complete, and something else may follow.
_BREAKS = frozenset({"and", "in", ",", "&"})
_TRACKS = frozenset({"workshop", "workshops", "findings"})
# So short a word, written as any other is, is no acronym: "Chi", "Sat".
_SHORT_WORD = 4


def is_known_venue(name: str) -> bool:
    plain_word = name.istitle() and len(name) <= _SHORT_WORD
    return not plain_word and bool(venues.identify(name).ids)


def _may_be_between(spans: list[WorkSpan], at: int) -> bool:
    if spans[at].kind == "year":
        return spans[at - 1].text not in _BREAKS
    if spans[at].kind == "(":  # "(SIGIR)" or "(SIGIR 2020)"
        return kind_at(spans, at + 1) == "name" and kind_at(spans, at + 2) in (")", "year", "word")
    return bool(_BETWEEN.fullmatch(spans[at].text))


def _ends(spans: list[WorkSpan], first: int) -> list[int]:
    """The last word of each run of capitalised words that the name could reach to."""
    ends, in_brackets = [run_end(spans, first)], False
    for at in range(ends[0] + 1, min(first + _LONGEST, len(spans))):
        span, before = spans[at], spans[at - 1]
        if at <= ends[-1]:
            continue
        if span.kind == ")" and in_brackets:
            return [*ends, at]
        if span.kind == "name" or span.word in _TRACKS:
            is_another = before.text in _BREAKS and work_names.is_coined(span.text) and is_known_venue(span.text)
            if is_another or (before.kind == "year" and span.word not in VENUE_WORDS | _TRACKS):
                break
            ends.append(run_end(spans, at))
        elif not _may_be_between(spans, at):
            break
        in_brackets |= span.kind == "("
    return ends


def venue_end(spans: list[WorkSpan], first: int, sentence: str) -> int | None:
    """None if no venue starts here. One has a word such as "Journal", or is known by its name."""

    def is_known(last: int) -> bool:
        return is_known_venue(sentence[spans[first].tokens[0].start : spans[last].tokens[-1].end])

    ends = _ends(spans, first)
    opening = {span.word for span in spans[first : ends[0] + 1]}
    has_track = len(ends) > 1 and word_at(spans, ends[0] + 1 + (kind_at(spans, ends[0] + 1) == "year")) in _TRACKS
    if opening & (VENUE_WORDS | {"findings"}) or (has_track and is_known(ends[0])):
        complete = [end for end in ends if end == ends[-1] or spans[end + 1].text in _BREAKS]
        listed = [end for end in complete if end == ends[-1] or spans[end + 1].kind == ","]
        # The longest known name before the first comma, or else the shortest after it.
        ordered = [end for end in reversed(complete) if end <= listed[0]] + listed[1:]
        return next((end for end in ordered if is_known(end)), listed[0])
    if is_known(ends[0]) and (len(ends) == 1 or work_names.is_coined(spans[ends[0]].text)):
        return ends[0]
    # "Neural Information Processing Systems" has no such word. Its commas and colons are not followed.
    plain = [end for end in ends if all(span.word for span in spans[first:end])]
    cues = {word_at(spans, first - 1), word_at(spans, first - 2)} & {"at", "in"} or opening & {"advances"}
    if not (cues or kind_at(spans, plain[-1] + 1) == "year"):
        plain = plain[:1]
    return next((end for end in reversed(plain) if is_known(end)), None)
