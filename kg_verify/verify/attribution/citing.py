"""What a sentence cites each work for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kg_verify.language import cutting
from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.model import Reference
from kg_verify.normalise import names
from kg_verify.normalise.text import fold
from kg_verify.readers.documents import marked_text, markers
from kg_verify.readers.documents.marked_text import MarkedSentence
from kg_verify.readers.documents.markers import Marker

# The opening of a sentence that only says who found something.
_REPORT = re.compile(
    r"""
    (?: According[ ]to[ ] [^,]{2,60} ,[ ]                                   # "According to Lee, "
      | [^,;]{0,60}? \b                                                     # "Lee et al. "
        (?: show(?:s|ed|n)?                                                 # "showed"
          | f(?:ou|i)nds?                                                   # "found"
          | (?:report|suggest|confirm|reveal)(?:s|ed)?                      # "reported"
          | (?:demonstrat|observ|argu|not|conclud|prov|estimat|stat)e[sd]?  # "noted"
        )
        [ ]that[ ]
    )
    (?=.{15})                                                               # Enough must follow to be a statement
    """,
    re.VERBOSE,
)
_JOINT = re.compile(r"\s*(?:;|,\s*(?:and|but|while|whereas)\b)")


def without_report(sentence: str) -> str:
    """The source does not say that its authors found something. It says the thing."""
    report = _REPORT.match(sentence)
    if not report or re.search(r"\b(?:not|no|never)\b|n['’]t", report[0]):
        return sentence
    return sentence[report.end()].upper() + sentence[report.end() + 1 :]


def entry_for(marker: Marker, entries: Sequence[Reference]) -> Reference | None:
    """None too where two fit."""
    if marker.label:
        found = [entry for entry in entries if entry.key.lower() == marker.label.lower()]
    else:
        family = fold(marker.family).split()[-1:]
        found = [
            entry
            for entry in entries
            if (entry.year == int(marker.year[:4]) or marker.year[4:])
            and family == [names.family_name(name) for name in entry.authors[:1]]
            and (not marker.year[4:] or marker.year in entry.raw)
        ]
    return found[0] if len(found) == 1 else None


def _cited_for(text: str, sentence: MarkedSentence, marker: Marker) -> str:
    """The clause that the marker stands in. One that closes a sentence and is its only one stands for all of it."""
    if len(sentence.words) > LONGEST_SENTENCE:
        return sentence.words
    own = [Marker(one.start - sentence.start, one.end - sentence.start) for one in sentence.markers]
    bare, at = marked_text.blanked(text[sentence.start : sentence.end], own), marker.start - sentence.start
    if not fold(bare[own[0].start :]):
        return sentence.words
    # A marker before a conjunction closes a clause, even one whose verb is not known.
    cuts = [joint.span() for one in own if (joint := _JOINT.match(bare, one.end))]
    start = max((end for _, end in cuts if end <= at), default=0)
    piece = marked_text.tidy(bare[start : min((cut for cut, _ in cuts if cut > at), default=len(bare))])
    if cuts and cutting.subject(piece) and len(piece.split()) > 3:
        return f"{piece[0].upper()}{piece[1:].rstrip('.')}."
    clauses, before = cutting.clauses(sentence.words), bare[:at]
    reached, place = len(marked_text.tidy(before)), 0
    for written, standing_alone in clauses:
        place = sentence.words.index(written, place) + len(written)
        if place >= reached - 1:
            return standing_alone
    return clauses[-1][1]


def of_paper(text: str, entries: Sequence[Reference]) -> dict[int, list[tuple[MarkedSentence, str]]]:
    """For each entry, by its place, the sentences that cite it and what they cite it for."""
    keys = {entry.key for entry in entries}

    def reach(found: list[Marker]) -> int:
        return len({marker.label for marker in found} & keys)

    # A paper has one style of numbers. The others would take equations and gene names for citations.
    marks = markers.find(text, keys)
    if len({str(marker) for marker in marks}) < len(entries) / 2:
        marks = max(marks, *(markers.find(text, keys, style) for style in (markers.RAISED, markers.ROUND)), key=reach)
    places = {id(entry): place for place, entry in enumerate(entries)}
    named = {name: entry_for(marker, entries) for name, marker in {str(marker): marker for marker in marks}.items()}
    found = defaultdict(list)
    for sentence in marked_text.sentences(text, [marker for marker in marks if named[str(marker)] or marker.family]):
        for name, marker in {str(marker): marker for marker in sentence.markers}.items():
            if entry := named[name]:
                found[places[id(entry)]].append((sentence, without_report(_cited_for(text, sentence, marker))))
    return found
