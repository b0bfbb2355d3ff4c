"""An answer's sentences, each with its markers, held against a library."""

import re
from collections.abc import Callable, Iterator
from math import prod

import msgspec

from kg_verify.files.decoding import InputFile
from kg_verify.language import cutting, discourse
from kg_verify.model import Answer, Attribution, KgVerifyError, Progress, Reference
from kg_verify.readers import freetext
from kg_verify.readers.bibliography import json_lists
from kg_verify.readers.documents import marked_text, markers, prose
from kg_verify.readers.documents.marked_text import MarkedSentence
from kg_verify.readers.documents.markers import Marker
from kg_verify.verify.attribution import citing, given_sources, neural, rewriting, withdrawing
from kg_verify.verify.attribution.given_sources import SourceRow
from kg_verify.verify.attribution.libraries import Library, OwnTexts
from kg_verify.verify.attribution.texts import SourceText
from kg_verify.verify.attribution.verdict import attribution, undecided
from kg_verify.verify.claims.parts import UNDECIDED, worst

MOST_CHARACTERS = 1_000_000
_ENTRY = re.compile(r"(?m)^[ \t]*(?:[-*•] )?(?:\[\^?(\d{1,3})\]:?|(\d{1,3})[.)])?[ \t]*(\S.*)")
# An item of a list with no more words than this only completes the line that leads in.
_ITEM_WORDS = 5


class Row(msgspec.Struct):
    text: str
    sources: list[SourceRow | str] | None = None


def _entries(listed: str) -> list[Reference]:
    found = []
    for line in _ENTRY.finditer(listed):
        found.append(freetext.read(line[3]))
        found[-1].key = line[1] or line[2] or ""
    return found


def _named(marker: Marker, entries: list[Reference], library: Library, near: list[SourceText]) -> SourceText | None:
    """The answer's own list has the first word, then the sources' names, and then their order."""
    entry = citing.entry_for(marker, entries)
    if entry and (text := library.of_entry(entry)):
        return text
    if marker.family:
        return next((text for text in near if text.is_by(marker.family, marker.year[:4])), None)
    if text := next((text for text in near if marker.label in text.labels), None):
        return text
    numbered = any(label.isdecimal() for text in library.given for label in text.labels)
    by_place = marker.label.isdecimal() and not numbered and not entry
    return library.given[int(marker.label) - 1 :][0] if by_place and int(marker.label) <= len(library.given) else None


def _claims(text: str, sentences: list[MarkedSentence]) -> Iterator[tuple[MarkedSentence, str]]:
    """The sentences that state something, each as it would read alone."""
    previous = lead_in = ""
    for sentence in sentences:
        words, before = sentence.words, text[max(0, sentence.start - 8) : sentence.start]
        if re.search(r"(?:^|\n)#+ +$", before) or words.endswith(("?", "？")) or discourse.says_nothing(words):
            continue
        if not re.search(r"(?:^|\n)\s*(?:[-*•]|\d+[.)]) +$", before):
            lead_in = words if words.endswith((":", "：")) else ""
        elif lead_in and len(words.split()) <= _ITEM_WORDS:
            words = f"{lead_in[:-1]} {words}"
        previous = cutting.with_antecedent(citing.without_report(words) if sentence.markers else words, previous)
        yield sentence, previous


def attribute(
    text: str, library: Library, key: str = "", progress: Progress | None = None, guessed_encoding: str = ""
) -> Answer:
    neural.require()
    if len(text) > MOST_CHARACTERS:
        raise KgVerifyError(f"The answer is longer than {MOST_CHARACTERS:,} characters. Split it.")
    body = text[: markers.list_start(text)]
    entries = _entries(text[len(body) :])
    marks = markers.find(body, {label for given in library.given for label in given.labels})
    sentences = marked_text.sentences(body, marks)
    claims = list(_claims(body, sentences)) or [(sentence, sentence.words) for sentence in sentences]
    results: list[Attribution] = []
    for sentence, claim in claims:
        if progress:
            progress(len(results), len(claims), f"{len(results):,} of {len(claims):,} sentences")
        near = library.near(claim)
        named = {str(marker): _named(marker, entries, library, near) for marker in sentence.markers}
        cited = {source: marker for marker, source in named.items() if source}
        found = attribution(claim, library.passage_index([*near, *cited]), cited)
        found.key, found.start, found.end = str(len(results) + 1), sentence.start, sentence.end
        found.text = text[sentence.start : sentence.end]
        found.unresolved = [marker for marker, source in named.items() if not source]
        withdrawing.discount_misread(found, guessed_encoding, [*near, *cited])
        results.append(found)
    rate = sum(one.verdict == "supported" for one in results) / (len(results) or 1)
    taken = [label for label in [*(m.label for m in marks), *(entry.key for entry in entries)] if label.isdecimal()]
    return Answer(
        key, results, round(rate, 3), rewriting.with_citations(text, results, max(map(int, taken), default=0))
    )


def as_one(answer: Answer, text: str) -> Attribution:
    """A row has one verdict, whatever the number of its sentences."""
    every = answer.sentences or [undecided(text, "It has no words.")]
    verdict = worst(one.verdict for one in every)
    every = sorted(every, key=lambda one: one.verdict != verdict)
    deciding = [one.confidence for one in every if one.verdict == verdict]
    as_cited = [one.as_cited for one in every if one.as_cited]
    return Attribution(
        answer.key,
        text,
        verdict,
        round(prod(deciding) if verdict == "supported" else max(deciding), 3),
        [passage for one in every for passage in one.evidence],
        [clause for one in sorted(every, key=lambda one: one.start) for clause in one.clauses],
        [citation for one in every for citation in one.citations],
        worst(as_cited) if as_cited else None,
        next((one.better for one in every if one.better), None),
        [marker for one in every for marker in one.unresolved],
        0,
        len(text),
    )


def _of_row(key: str, row: Row, library: Callable[[], Library], guessed_encoding: str) -> Answer:
    texts = library() if row.sources is None else OwnTexts(given_sources.from_rows(row.sources, guessed_encoding))
    answer = attribute(row.text, texts, key, None, guessed_encoding)
    answer.sentences = [as_one(answer, row.text)]
    return answer


def in_file(file: InputFile, library: Callable[[], Library], progress: Progress | None) -> Iterator[Answer]:
    """One answer for a document, and one for each row of JSON Lines. `library` serves those without sources."""
    neural.require()
    name = file.name
    if not json_lists.are_rows(file.data):
        if not any(map(str.isalnum, text := prose.read(file, markup=True).text)):
            raise KgVerifyError(f"{name}: found no sentences.")
        yield attribute(text, library(), name, progress, file.guessed_encoding)
        return
    rows = list(given_sources.rows(file.text, name, Row))
    for done, (key, row) in enumerate(rows):
        if progress:
            progress(done, len(rows), f"{done:,} of {len(rows):,} rows")
        if isinstance(row, Row) and len(row.text) > MOST_CHARACTERS:
            row = f"{name}: the text of row {key} is longer than {MOST_CHARACTERS:,} characters."
        if isinstance(row, str):
            yield Answer(key, [Attribution(key, "", "unknown", UNDECIDED, problem=row)], 0, "", row)
        else:
            yield _of_row(key, row, library, file.guessed_encoding)
