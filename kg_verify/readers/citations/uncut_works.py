"""Finds text in an entry that could be another work, though too unsurely for a cut."""

import re
from collections.abc import Iterator

from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers.citations import bylines, cuts
from kg_verify.readers.citations.bylines import Byline
from kg_verify.readers.citations.cuts import REACH
from kg_verify.readers.citations.repeats import WORD

_FIRST_SENTENCE = re.compile(rf"[\s.,:]*(?:\(?{YEAR}[a-z]?\)?[.,:]?\s)?(?:[^.?!\d]|\d(?!\d))+")
_MEETING = re.compile(
    r"\b(?:Proc|Conf|International|Annual|Meeting|Congress|Transactions|Institute|Department|Ministry|Library|Technical)\b"
)
# Words that add to what is known of the same work.
_ABOUT_THE_SAME = re.compile(
    r"""
    \b(?: \Ain\b | \Awith\b | errat | corrig | correction | retract | reprint | republ | transl | original
        | also\s(?:in|as|publ|avail|appear) | access | retriev | available | published | presented | special\s
        | version | edit(?:ed|ion) | reply | comment | cited | review\sof | epub )
    """,
    re.I | re.VERBOSE,
)
_VENUE_NEXT = re.compile(r"\. In:? [A-Z]")
# No citation has fewer characters.
_SHORTEST = 25


def _are_no_authors(text: str, names: Byline) -> bool:
    """Whether the names are those of editors, a publisher or a meeting."""
    return bool(
        cuts.EDITORS.match(text, names.end) or cuts.names_body(text, names) or _MEETING.search(text, 0, names.end)
    )


def _opening_title(text: str) -> re.Match[str] | None:
    """The first sentence, unless it is a remark, or names a publisher or a meeting."""
    sentence = _FIRST_SENTENCE.match(text)
    if not sentence or cuts.SENTENCE_GOES_ON.match(text) or cuts.is_remark(sentence[0]):
        return None
    return None if cuts.BODY.search(sentence[0]) or _MEETING.search(sentence[0]) else sentence


def _could_begin(before: str, after: str) -> bool:
    """A milder test than that for a cut: it asks for no date, or else for no authors."""
    names = bylines.at(after)
    if cuts.repeats_numbers(before, after) or (names and _are_no_authors(after, names)):
        return False
    rest = after[names.end :] if names else after
    title = _opening_title(rest)
    if not title:
        return False
    words, small = len(WORD.findall(title[0])), len(cuts.SMALL_WORD.findall(title[0]))
    if names and names.personal and small > 1:
        return True
    if not cuts.has_ended(before) or not cuts.DATE.search(rest, 0, REACH):
        return False
    if names and (rest[:1] == "." or "et al" in after[: names.end]):
        return words > (2 if names.personal else 3)
    set_apart = after[:1] in '“"' or bool(_VENUE_NEXT.match(rest, title.end()))
    return small > 2 or words > 5 or (words > 2 and set_apart)


def possible_works(text: str, start: int) -> Iterator[str]:
    """The text from each place after `start` where another work could begin."""
    date = cuts.DATE.search(text)
    for gap in cuts.BREAK.finditer(text, max(start + 1, date.end() if date else 0)):
        before, after = text[max(0, gap.start() - 4 * REACH) : gap.start()], text[gap.end() :][: 2 * REACH]
        if len(after) < _SHORTEST or _ABOUT_THE_SAME.match(after):
            continue
        if _ABOUT_THE_SAME.search(text, max(start, gap.start() - 60), gap.start()):
            continue
        if _could_begin(before, after) and cuts.is_finished(before):
            yield after
