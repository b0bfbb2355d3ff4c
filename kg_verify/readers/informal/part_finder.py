"""Cuts an informal citation into parts, the surest first: what is marked, the outlet, bylines, and other words."""

import re
from functools import lru_cache

from kg_verify.readers.informal import marked_parts, name_lists, outlet_parts
from kg_verify.readers.informal.citation_part import SMALL_WORDS, CitationPart
from kg_verify.readers.informal.masked_text import HIDDEN, MaskedText

# A run of words and commas, from after any "by".
_RUN = re.compile(
    r"""
    (?: [\w ,]{0,300}? \b[Bb]y[ ] )?
    (?P<names> \w (?: [\w'’&‐‑\xad-] | [*†]?[ ,;]++(?=[\w&]) | (?<=\b[A-Z])\. )*+ )
    """,
    re.VERBOSE,
)
_BY = re.compile(r"\b(?:[Bb]y|from|von|par|por) \**\Z")
_AFTER_BYLINE = re.compile(r" (?:and|at|in|from|is|was|[a-z]+(?:s|ed))\b")
_VERB = re.compile(r" (?:[a-z]+ed|show|propose|introduce|present|wrote|found)s?\b")
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
# A word that a title would not have before capitalised ones.
_WORD_OF_SENTENCE = re.compile(r"\b(?!(?:for|of|on|with|in) )[a-z]+ \Z")
_AUTHORS_ARE = re.compile(r"authors are \Z")
_HIDDEN_YEAR = re.compile(r",? ?\(?\0{4}")
# Capitalised words that end a sentence, after a word that leads to a title: "see Tides in Sensors".
_TITLE_IN_SENTENCE = re.compile(
    rf"""
    \b(?: paper|article|[Rr]ead|[Ss]ee|titled|entitled|called|published|(?<=:[ ])From|wrote|recommend|suggest|[Tt]ry|out
        | (?:[a-z]+ed|[Ss]tart|[Bb]egin|[Ss]tarting) [ ] (?:in|with)
        | \A [a-z]+ (?:[ ][a-z-]+){{2,12}} [ ] in                    # The rest of a sentence: "added a filter in"
        | (?:paper|one|reference|point|read) [ ] is
        | \A [A-Z][a-z]* (?:[ ][a-z]+){{1,6}} (?=,)          # "For beginners,"
        | \A [A-Z][a-z]* [ ] [a-z]+ :                             # "Must read:"
      ) ,? [ ]
    (?P<title> [A-Z]\S*+ (?: [ ] (?:[^\sa-z]\S*+|{"|".join(sorted(SMALL_WORDS))}) (?!\S) ){{2,30}}+ )
    (?: \Z | (?<=,) (?=[ ][a-z]) | (?=[ ](?:was|[a-z]{{3,}}ed)\b) )
    """,
    re.VERBOSE,
)
# After these words, a title needs no more capitals than its first.
_NAMED_TITLE = re.compile(
    r"(?:published|(?:a \w+ )?(?:en)?titled|paper,) (?P<title>[A-Z]\S*+(?: \S++){3,30}?)(?:\Z|(?<=,)(?= [a-z]+ed\b))"
)
# Where a run of plain words ends.
_BREAK = re.compile(
    r"""
      [\0|·•\n;→⇒()\[\]`*。，（）]+ | \s[–—-]+>?\s | —
    | [^\x00-\u25ff\w]+                                          # Emoji
    | (?<!\bvs) (?<!\b[A-Z]) (?<!e\.g) (?<!i\.e) \.(?=\s|\Z)
    | (?<=[?!]) [ ] (?=[A-Z]\S*[ ](?:\S+[ ])?[a-z]\S{3,}[ ][a-z])  # A remark after a title that is a question
    | \Z
    """,
    re.VERBOSE,
)
# Brackets that are a title's own: "Units (GELUs) for", "(Un)supervised".
_INNER_BRACKETS = re.compile(r"(?<=\w )\([\w -]{1,30}\)(?=:? \w)|(?<=\w)\(\w{1,9}\)")


def _is_spoken_of(text: MaskedText, start: int, end: int) -> bool:
    """Whether a sentence treats a list as people: "Quill and Renn showed", "Quill's", "(Quill & Renn, 2021)"."""
    written = text.free[start:end]
    if _POSSESSIVE.match(text.free, end) or (" " in written and _VERB.match(text.free, end)):
        return True
    count = len(name_lists.people(written))
    in_sentence = text.follows(_WORD_OF_SENTENCE, start)
    if count > 1 and _HIDDEN_YEAR.match(text.free, end):
        return count > 2 or in_sentence or text.free.rfind("(", 0, start) > text.free.rfind(")", 0, start)
    before_title = text.free.startswith((", *", ", " + HIDDEN), end)
    return count > 1 and (text.follows(_AUTHORS_ARE, start) or (in_sentence and before_title))


def _take_names(text: MaskedText, found: re.Match[str]) -> None:
    """A list of names is a byline if it has "et al.", initials or "by". Any other is left to be judged by its place."""
    (start, end), names = found.span(), found["names"]
    several, after_by = len(name_lists.people(names)) > 1, text.follows(_BY, start)
    if found["others"]:
        text.take(start + name_lists.start_of_last(names), end, "authors")
    elif name_lists.has_initials(names) and (text.opens(start) or after_by) and (text.closes(end) or several):
        text.take(start, end, "authors")
    elif not name_lists.is_plausible(names) or (after_by and not several and "authors" in text.labels):
        return
    elif after_by and (text.closes(end) or _AFTER_BYLINE.match(text.free, end)):
        text.take(start, end, "authors" if several else "words", mark="" if several else "byline")
    elif not after_by and _is_spoken_of(text, start, end):
        text.take(start, end, "words", mark="byline")


def _find_bylines(text: MaskedText) -> None:
    for run in _RUN.finditer(text.free):
        names = _VERB.split(run["names"])[0]
        if name_lists.is_team(names):
            text.take(run.start("names"), run.start("names") + len(names), "authors")
    for found in name_lists.lists(text.free):
        _take_names(text, found)


def _find_words(text: MaskedText) -> None:
    start = 0
    for gap in _BREAK.finditer(_INNER_BRACKETS.sub(lambda found: "x" * len(found[0]), text.free)):
        written = text.free[start : gap.start()]
        if gap[0].startswith(HIDDEN):
            written = re.sub(r"(?<=[\w?]),? (?:by|at|in) \Z", "", written)
        if run := re.search(r"[^\W_](?:.*[\w?!+)$])?", written):
            left, right = start + run.start(), start + run.end()
            mark = text.marks[left]
            if not mark and (titled := _TITLE_IN_SENTENCE.search(run[0][-300:]) or _NAMED_TITLE.match(run[0])):
                begin, end = (right - len(titled.string) + at for at in titled.span("title"))
                text.take(end + 1, right, "words")
                text.take(begin, begin + len(titled["title"].rstrip(",")), "words")
                right = left + len(run[0][: begin - left].rstrip(" ,:"))
            text.take(left, right, "words", mark=mark)
        start = gap.end()


@lru_cache(maxsize=1024)
def cut(citation: str, title: tuple[int, int] | None = None) -> list[CitationPart]:
    """The parts in order. `title` is the span of a title that is known."""
    text = MaskedText(citation)
    if title:
        text.take(*title, "words", mark="known")
    marked_parts.find_addresses(text)
    marked_parts.find_labels(text)
    marked_parts.find_spans(text)
    outlet_parts.find(text)
    marked_parts.find_labelled_values(text)
    _find_bylines(text)
    _find_words(text)
    return sorted(text.parts, key=lambda part: part.start)
