"""From a sentence, or a whole answer, to its verdict."""

from collections.abc import Callable, Iterator
from copy import copy
from math import prod

import msgspec

from kg_verify.files.decoding import InputFile
from kg_verify.language import lines as answer_lines
from kg_verify.language.lines import AnswerLine
from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.model import Claim, ClaimPart, KgVerifyError, Reference
from kg_verify.normalise import misreading
from kg_verify.readers.bibliography import json_lists
from kg_verify.readers.documents import markers, prose
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store import live_facts
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import sentence_parts, wikidata_doubts, wikidata_needs
from kg_verify.verify.claims.parts import OTHER_TIME, not_understood, withdraw, worst
from kg_verify.verify.claims.reading.sentences import AnswerReader
from kg_verify.verify.claims.wikidata_doubts import FetchedDoubts

# Given a sentence that the triples leave open, and its parts, it gives the parts to go by.
Fallback = Callable[[str, list[ClaimPart]], list[ClaimPart]]
# Given such a sentence and its names, it fetches their entities, and says why if it could not.
Fetcher = Callable[[str, list[str]], str]


def _whole(key: str, text: str, start: int, parts: list[ClaimPart]) -> Claim:
    parts = parts or [not_understood(text)]
    verdict = worst(part.verdict for part in parts)
    deciding = [part.confidence for part in parts if part.verdict == verdict]
    confidence = prod(deciding) if verdict == "supported" else max(deciding)
    evidence = [one for part in sorted(parts, key=lambda part: part.verdict != verdict) for one in part.evidence]
    return Claim(key, text, verdict, round(confidence, 3), evidence, parts, start, start + len(text))


def _lines(text: str, list_start: int, list_end: int) -> Iterator[AnswerLine]:
    """The list of references is one."""
    yield from answer_lines.lines(text[:list_start])
    if list_end > list_start:
        yield AnswerLine(list_start, list_end, "")
    for line in answer_lines.lines(text[list_end:]):
        yield line._replace(start=list_end + line.start, end=list_end + line.end)


class _CurrentKnowledge:
    """It is made anew when entities have been fetched, by this process or by another."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._made: tuple[tuple[float, ...], GraphKnowledge] | None = None

    def get(self) -> GraphKnowledge:
        reader = self._reader
        entities = reader.live.entities if reader.live else None
        version = entities.version if entities else ()
        if not self._made or self._made[0] != version:
            documents = live_facts.documents(reader.store, reader.snapshots, entities)
            self._made = version, GraphKnowledge(reader, documents)
        return self._made[1]


class Claims:
    def __init__(
        self, reader: Reader, settle: Callable[[Claim], Claim] = lambda claim: claim, fetch: Fetcher | None = None
    ) -> None:
        self._reader, self._settle, self._fetch = reader, settle, fetch
        self._knowledge = _CurrentKnowledge(reader)
        self._fallback: Fallback | None = None

    def with_fallback(self, fallback: Fallback) -> "Claims":
        """It shares what this one has learned of the graph."""
        other = copy(self)
        other._fallback = fallback
        return other

    @property
    def knowledge(self) -> GraphKnowledge:
        return self._knowledge.get()

    def _discount_misread(self, sentence: str, parts: list[ClaimPart], guessed_encoding: str) -> None:
        """Withdraws what a wrong guess at the encoding of the claim's file, or of a source's, could explain."""
        for part in parts:
            if guessed_encoding and misreading.is_doubtful(part.object or part.text, sentence):
                withdraw([part], misreading.advice(guessed_encoding))
            for one in part.evidence:
                guess = self._reader.guessed_encodings.get(one.source)
                if guess and one.stance == "against" and misreading.is_doubtful(one.object):
                    withdraw([part], misreading.advice(guess))

    def _judged(self, text: str, guessed_encoding: str) -> Iterator[tuple[Claim, str]]:
        """Each sentence's verdict, and its words if they were read."""
        knowledge, live, lines = self.knowledge, self._reader.live, list[str]()
        reading = AnswerReader(self._reader, knowledge)
        listed = markers.list_span(text)
        for number, one in enumerate(_lines(text, *listed), 1):
            start, end = one.start, one.end
            sentence, line = text[start:end], ""
            if (start, end) == listed:
                parts = [not_understood(sentence, "It is a list of references, which `check` judges.")]
            elif len(sentence) > LONGEST_SENTENCE:
                parts = [not_understood(sentence, f"It is longer than {LONGEST_SENTENCE:,} characters.")]
            else:
                line = one.words
                parts = sentence_parts.of(reading.read(one), self._reader, knowledge)
                lines.append(line)
                wikidata_doubts.discount_truthy(parts)
                if live:
                    wikidata_doubts.link_pages(parts)
                    FetchedDoubts(knowledge, live.entities).withdraw(parts, lines)
                # A passage that gives a former value reads much like one that gives a current one.
                outdated = any(part.reason == OTHER_TIME for part in parts)
                if (
                    self._fallback
                    and not outdated
                    and worst([part.verdict for part in parts] or ["unknown"]) == "unknown"
                ):
                    parts = self._fallback(line, parts)
                self._discount_misread(sentence, parts, guessed_encoding)
            yield self._settle(_whole(str(number), sentence, start, parts)), line

    def _after_fetching(self, text: str, guessed_encoding: str, fetch: Fetcher) -> list[Claim]:
        """The whole text is judged again, since a pronoun needs the sentences before it."""
        assert self._reader.live
        kept, before = self._reader.live.entities, self.knowledge
        judged, lines, failures = list(self._judged(text, guessed_encoding)), [], {}
        for claim, line in judged:
            lines.append(line)
            is_open = claim.verdict == "unknown" or wikidata_doubts.rests_on_expired(claim.parts, kept)
            if line and is_open and not claim.review:
                failures[claim.key] = fetch(line, [form for forms in wikidata_needs.names(lines) for form in forms])
        if self.knowledge is not before:
            judged = list(self._judged(text, guessed_encoding))
        for claim, _ in judged:
            if failure := failures.get(claim.key):
                part = next((part for part in claim.parts if part.verdict == "unknown"), claim.parts[0])
                part.reason = f"{part.reason} {failure}".strip()
        return [claim for claim, _ in judged]

    def sentences(self, text: str, guessed_encoding: str = "") -> Iterator[Claim]:
        if self._fetch:
            yield from self._after_fetching(text, guessed_encoding, self._fetch)
        else:
            yield from (claim for claim, _ in self._judged(text, guessed_encoding))

    def whole(self, text: str, key: str, guessed_encoding: str = "") -> Claim:
        """One verdict for all of a text."""
        if len(claims := list(self.sentences(text, guessed_encoding))) == 1:
            return msgspec.structs.replace(claims[0], key=key, text=text, start=0, end=len(text))
        return self._settle(_whole(key, text, 0, [part for claim in claims for part in claim.parts]))

    def _in_rows(self, file: InputFile) -> Iterator[Claim]:
        rows = json_lists.read(file.text, file.name, lambda text: Reference(raw=text))
        for number, row in enumerate(rows, 1):
            found = self.whole("" if row.problem else row.raw, row.key or str(number), file.guessed_encoding)
            if row.problem or row.type:
                problem = f'{file.name}:{row.line or number}: the row is not {{"id", "text"}}.'
                found.problem = found.parts[0].reason = problem
            yield found

    def in_file(self, file: InputFile) -> Iterator[Claim]:
        if json_lists.are_rows(file.data):
            return self._in_rows(file)
        text = prose.read(file).text
        if not any(map(str.isalnum, text)):
            raise KgVerifyError(f"{file.name}: found no claims.")
        return self.sentences(text, file.guessed_encoding)
