"""Phrases of plain words: those that give a count, a place or an order, and those that name a work by its idea."""

import re

from kg_verify.link import work_names
from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.work_spans import WorkSpan, joined, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import NUMBERS, POSITIONS, VERBS

_NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d{{1,3}})"
_PLACE = "|".join(POSITIONS)
_SOLE = "|".join(work_words.SOLE)
_PEOPLE = "authors?|co-?authors|people|person|researchers?|names|contributors|scientists"
_OTHERS = "co-?author|others?|more|colleagues?|collaborators?"
_BOUND = r"(?:(?:more|fewer|less) than|over|under|at least|at most|about|around|roughly|some) "
_LIST = r"(?:authors?['’]? list|list of authors|byline)"
_LIST_END = rf"(?P<n>{'|'.join(work_words.LIST_ENDS)})(?:s|e?d)?(?: up| off| out)?"
# A row a kind of phrase. The group `n` is its number.
_PHRASES = [
    ("no position", r"(?:co-|joint |equal |shared )(?:first|lead|senior)[ -]author\w*|corresponding authors?"),
    ("position", rf"(?:listed|named|credited) (?P<n>{_PLACE})"),
    ("position", rf"(?:comes|came|appears|is) (?P<n>{_PLACE})(?= (?:[io]n the {_LIST}|among the authors))"),
    ("older", r"(?:came|appeared|was published|came out) (?:first|earlier)(?= *[.,;]|$)|(?<=s )the (?:older|earlier)"),
    ("newer", r"(?:came|appeared|was published|came out) later(?= *[.,;]|$)|(?<=s )the (?:newer|younger|more recent)"),
    ("position", rf"(?P<n>{_PLACE}) (?:name|place|position|spot|slot)"),
    ("position", rf"{_LIST_END} (?:the|its) {_LIST}"),
    ("list end", rf"{_LIST_END} (?:with|by)"),
    ("author", rf"(?:on|in) (?:the|its) {_LIST}"),
    ("published", r"(?:(?<=did )not|(?<=was )not) (?:published|presented|appear|come out|out) until"),
    ("and", r"as well as"),
    ("made", r"built(?= by)"),
    ("count", rf"(?:an? )?(?:team|group|total|list) of (?P<n>(?:{_BOUND})?{_NUMBER})(?: (?:{_PEOPLE}))?"),
    ("position", rf"(?P<n>{_PLACE})(?= of (?:the |its )?(?:{_NUMBER} )?authors)"),
    ("position", rf"(?P<n>{_PLACE})(?:[ -]listed|[ -]named)?[ -]author(?:ed)?"),
    (
        "count",
        rf"(?:{_SOLE})[ -]author(?:ed)?|on (?:his|her|their) own|(?:by )?(?:him|her)self(?= *[.,]|$)|single-handedly",
    ),
    ("count", r"alone(?= *[.,]|$| in | at )"),
    ("others", rf"(?:and|with|plus) (?P<n>{_NUMBER}) (?:other |more |further )?(?:{_PEOPLE}|{_OTHERS})"),
    ("count", rf"(?:only |just |exactly )?(?P<n>(?:{_BOUND})?{_NUMBER})[ -](?:listed |named |credited )?(?:{_PEOPLE})"),
    ("gap", rf"by (?P<n>(?:{_BOUND})?(?:{_NUMBER}|a)) years?"),
    ("appeared", r"made (?:its|their) (?:debut|(?:first )?appearance)"),
    *(
        (order, rf"(?:(?P<n>(?:{_BOUND})?(?:{_NUMBER}|a|\w+)) years? |long |shortly |soon )?(?:{words})")
        for order, words in work_words.ORDERS.items()
    ),
    ("same year", r"(?:later |earlier )?(?:in )?that (?:same )?year"),
    ("plain", r"worked together|work(?:ed)?(?= with)|one of|credit for|teamed up|shares?(?= authorship)"),
]
_PHRASE = re.compile(
    "|".join(rf"\b(?P<k{at}>{one.replace('<n>', f'<n{at}>')})(?![\w-])" for at, (_, one) in enumerate(_PHRASES)), re.I
)
_BY_SOMEONE = re.compile(r"\b(?:by\b|wr[io]t|author|publish|propos|introduc)")
_STATING = ("argu", "claim", "sugges", "say", "said", "insist", "believ", "assum")
_IN_TOPIC = ("word", "name", "noun")
_LONGEST_TOPIC = 4
# A shorter name, as in "MC dropout", is only a part of the phrase.
_SHORTEST_NAME = 3


def _in_digits(amount: str) -> str:
    *bound, number = amount.lower().split()
    return " ".join([*bound, str((NUMBERS | {"a": 1, "the": 1}).get(number, number))])


def _counts_some(before: str, after: str) -> bool:
    """As "the first two authors", "shares two authors" and "two authors of T" do."""
    last = "".join(before.lower().split()[-1:])
    is_part = after.startswith((" of ", " in common", " from ", " at ")) and last not in ("the", "all", "by", "has")
    return is_part or last in ("first", "last", "other", "same", "share", "shares", "shared")


def take_set_phrases(spans: list[WorkSpan], sentence: str) -> None:
    for found in _PHRASE.finditer(sentence):
        inside = [at for at, span in enumerate(spans) if found.start() <= span.tokens[0].start < found.end()]
        if not inside or any(spans[at].kind in ("title", "venue", "year") for at in inside):
            continue
        row = next(at for at in range(len(_PHRASES)) if found[f"k{at}"])
        kind = _PHRASES[row][0]
        if found[0] == "alone" and not _BY_SOMEONE.search(sentence, 0, found.start()):
            continue
        if kind == "count" and _counts_some(sentence[: found.start()], sentence[found.end() :]):
            continue
        if kind == "list end" and not re.search(_LIST, sentence[: found.start()]):
            continue
        span = joined("position" if kind == "list end" else kind, spans[inside[0] : inside[-1] + 1], sentence)
        spans[inside[0] : inside[-1] + 1] = [span]
        number = found.groupdict().get(f"n{row}")
        if span.kind == "position":
            span.number = str((POSITIONS | work_words.LIST_ENDS)[str(number).lower()])
        elif number or span.kind == "count":
            span.number = _in_digits(number or "1")


def _stands_as_work(spans: list[WorkSpan], first: int, last: int) -> bool:
    """As in "dropout (Quill, 2019)", "Quill's sparse routing" and "sparse routing was proposed"."""
    if [span.kind for span in spans[last + 1 : last + 4]] == ["(", "name", ")"]:
        last += 3  # Its abbreviation.
    after = [span.kind for span in spans[last + 1 : last + 5] if span.kind not in ("filler", "plain")]
    before = [span.kind for span in spans[max(0, first - 3) : first] if span.kind not in ("the", "praise")]
    if after[:2] in (["(", "people"], ["[", "people"], ["be", "made"], ["be", "published"]):
        return True
    if before[-2:] in (["people", "'s"], ["people", "made"], ["people", "published"]):
        return True
    if after[:1] == [","] and word_at(spans, last + 2) in ("by", "from"):
        return kind_at(spans, last + 3) == "people"
    return after[:1] == ["paper"] and "a" not in before


def _take_topic(spans: list[WorkSpan], first: int, last: int, sentence: str) -> None:
    """A name among the words is the work's, and the words after it only say what kind of thing it is."""
    run = spans[first : last + 1]
    named = [span for span in run if span.kind == "name" and (span is not spans[0] or work_names.is_coined(span.text))]
    if named and (len(named[-1].text) >= _SHORTEST_NAME or run[-1].kind != "word"):
        for span in run[run.index(named[-1]) + 1 :]:
            span.kind = "noun"
    else:
        spans[first : last + 1] = [joined("phrase", run, sentence)]


def take_topics(spans: list[WorkSpan], sentence: str) -> None:
    """From the end, so that joining moves no span that is still to come."""
    last = len(spans) - 1
    while last >= 0:
        first = last
        if spans[last].kind in _IN_TOPIC and kind_at(spans, last + 1) not in _IN_TOPIC:
            while last - first + 1 < _LONGEST_TOPIC and kind_at(spans, first - 1) in _IN_TOPIC:
                first -= 1
            if any(span.kind == "word" for span in spans[first : last + 1]) and _stands_as_work(spans, first, last):
                _take_topic(spans, first, last, sentence)
        last = first - 1


def _dates_something_else(spans: list[WorkSpan], at: int) -> bool:
    """As the years of "by 2020", "as of 2020" and "the 2020 reading list" do."""
    before = [word_at(spans, at - 2), word_at(spans, at - 1)]
    if kind_at(spans, at - 1) in ("less", "more") or before[1] in ("by", "since") or before == ["as", "of"]:
        return True
    after = [span.kind for span in spans[at + 1 : at + 4]]
    return kind_at(spans, at - 1) in ("the", "possessive") and after[:1] == ["word"] and "paper" not in after


def _settled(spans: list[WorkSpan], at: int) -> str:
    span, before, after = spans[at], kind_at(spans, at - 1), kind_at(spans, at + 1)
    if span.word == "or" and before == "," and after in ("title", "name") and kind_at(spans, at + 2) == ",":
        return "alias"
    if span.word == "first":  # It is idle in "first appeared", and may give a place elsewhere.
        return "plain" if after in VERBS or before in VERBS else "adverb"
    if span.kind == "place" and before == "a":  # "a journal paper", "a year later"
        return "noun"
    if span.word in ("group", "lab") and before == "'s":
        return "plain"
    if span.word == "followed" and after in ("title", "name", "people", "the"):
        return "word"
    if span.kind == "hedge" and before == "people" and span.word.startswith(_STATING):
        # What people "argued in" a work is open, and that they wrote it is not.
        is_last = not any(one.kind in ("title", "name", "year", "venue", "pronoun") for one in spans[at:])
        return "word" if is_last or word_at(spans, at + 1) == "in" else "hedge"
    if span.kind == "word" and before == "'s" and after in ("name", "title") and "-" in span.text:
        # "Quill's much-loved T" is T, and "Quill's fine-tuned T" is not.
        return "word" if work_words.OTHER_MATTER.match(span.word) else "noun"
    if span.kind == "cites" and word_at(spans, at + 1) == "as":
        return "word"
    return "value" if span.kind == "year" and _dates_something_else(spans, at) else span.kind


def settle_small_words(spans: list[WorkSpan]) -> None:
    """Those whose role shows only once the names around them are typed."""
    for at, span in enumerate(spans):
        span.kind = _settled(spans, at)
