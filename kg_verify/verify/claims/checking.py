"""From a sentence, a whole answer or a caller's statements to a verdict."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from typing import NamedTuple

import msgspec

from kg_verify.files.decoding import InputFile
from kg_verify.language import answer_headings, answer_lines
from kg_verify.language.answer_lines import AnswerLine
from kg_verify.language.splitting import LONGEST_SENTENCE
from kg_verify.language.statements import Statement
from kg_verify.model import Claim, ClaimPart, KgVerifyError
from kg_verify.normalise import misreading
from kg_verify.readers.documents import markers, prose
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store import live_facts
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import (
    claim_rows,
    failures,
    given_statements,
    sentence_parts,
    whole_claims,
    wikidata_doubts,
    wikidata_needs,
)
from kg_verify.verify.claims.parts import OTHER_TIME, withdraw, worst
from kg_verify.verify.claims.reading.sentences import AnswerReader
from kg_verify.verify.claims.solving import solver
from kg_verify.verify.claims.wikidata_doubts import FetchedDoubts

# Given a sentence that the triples leave open, and its parts, it gives the parts to go by.
Fallback = Callable[[str, list[ClaimPart]], list[ClaimPart]]
# Given such a sentence and its names, it fetches their entities, and says why if it could not.
Fetcher = Callable[[str, list[str]], str]


class _Judged(NamedTuple):
    claim: Claim
    # The sentence that Wikidata may be asked about. It is empty if the claim was not read.
    asked: str


def _with_heading(line: AnswerLine) -> str:
    """A labelled line such as "Born: 1867" says nothing without its heading."""
    return f"“{line.heading}”: {line.words}" if line.heading and answer_headings.lead(line.words) else line.words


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

    def _doubt_wikidata(self, parts: list[ClaimPart], asked: list[str]) -> None:
        wikidata_doubts.discount_truthy(self.knowledge, parts)
        if live := self._reader.live:
            wikidata_doubts.link_pages(parts)
            FetchedDoubts(self.knowledge, live.entities).withdraw(parts, asked)

    def _revised(self, sentence: str, parts: list[ClaimPart], asked: list[str], guessed_encoding: str) -> Claim:
        """`asked` are the sentences so far, and end with this one."""
        self._doubt_wikidata(parts, asked)
        # A passage that gives a former value reads much like one that gives a current one.
        outdated = any(part.reason == OTHER_TIME for part in parts)
        if self._fallback and not outdated and worst([part.verdict for part in parts] or ["unknown"]) == "unknown":
            parts = self._fallback(asked[-1], parts)
        self._discount_misread(sentence, parts, guessed_encoding)
        return whole_claims.of_parts(sentence, parts)

    def _of_text(self, text: str, guessed_encoding: str) -> Iterator[_Judged]:
        knowledge, asked = self.knowledge, list[str]()
        reading = AnswerReader(self._reader, knowledge)

        def judge(sentence: str, line: AnswerLine) -> Claim:
            parts = sentence_parts.of(reading.read(line), self._reader, knowledge)
            return self._revised(sentence, parts, asked, guessed_encoding)

        def pass_over(sentence: str, line: AnswerLine) -> Claim:
            if line.no_claim == "question" and len(line.words) <= LONGEST_SENTENCE and line.end < len(text.rstrip()):
                reading.read(line)
            return whole_claims.no_claim(sentence, line.no_claim)

        listed = markers.list_span(text)
        for number, line in enumerate(_lines(text, *listed), 1):
            sentence, words = text[line.start : line.end], ""
            if (line.start, line.end) == listed:
                claim = whole_claims.unread(sentence, "It is a list of references, which `check` judges.")
            elif line.no_claim:
                claim = failures.contained(sentence, partial(pass_over, sentence, line))
            elif len(line.words) > LONGEST_SENTENCE:
                claim = whole_claims.unread(sentence, f"It is longer than {LONGEST_SENTENCE:,} characters.")
            else:
                words = _with_heading(line)
                asked.append(words)
                claim = failures.contained(sentence, partial(judge, sentence, line))
            claim.key, claim.start, claim.end, claim.heading = str(number), line.start, line.end, line.heading
            yield _Judged(self._settle(claim), words)

    def _of_statements(self, statements: list[Statement], guessed_encoding: str) -> list[_Judged]:
        text = given_statements.as_text(statements)
        asked = "; ".join(map(given_statements.for_look_up, statements))

        def judge() -> Claim:
            parts = solver.solve(statements, self._reader, self.knowledge)
            for part, statement in zip(parts, statements, strict=True):
                part.text = given_statements.as_text([statement])
            self._doubt_wikidata(parts, [asked])
            self._discount_misread(text, parts, guessed_encoding)
            return whole_claims.of_parts(text, parts)

        claim = failures.contained(text, judge)
        claim.statements = given_statements.as_json(statements)
        return [_Judged(self._settle(claim), asked)]

    def _after_fetching(self, judge: Callable[[], Iterable[_Judged]], fetch: Fetcher) -> list[_Judged]:
        """All is judged again, since a pronoun needs the sentences before it."""
        assert self._reader.live
        kept, before = self._reader.live.entities, self.knowledge
        judged, lines, unanswered = list(judge()), [], {}
        for claim, asked in judged:
            if not asked or claim.problem:
                continue
            lines.append(asked)
            is_open = claim.verdict == "unknown" or wikidata_doubts.rests_on_expired(claim.parts, kept)
            if is_open and not claim.review:
                unanswered[claim.key] = fetch(asked, [form for forms in wikidata_needs.names(lines) for form in forms])
        if self.knowledge is not before:
            judged = list(judge())
        for claim, _ in judged:
            if failure := unanswered.get(claim.key):
                part = next((part for part in claim.parts if part.verdict == "unknown"), claim.parts[0])
                part.reason = f"{part.reason} {failure}".strip()
        return judged

    def _claims(self, judge: Callable[[], Iterable[_Judged]]) -> Iterator[Claim]:
        for claim, _ in self._after_fetching(judge, self._fetch) if self._fetch else judge():
            yield claim

    def sentences(self, text: str, guessed_encoding: str = "") -> Iterator[Claim]:
        return self._claims(partial(self._of_text, text, guessed_encoding))

    def statements(self, statements: list[Statement], key: str, guessed_encoding: str = "") -> Claim:
        """One verdict for all of them."""
        [claim] = self._claims(partial(self._of_statements, statements, guessed_encoding))
        claim.key = key
        return claim

    def whole(self, text: str, key: str, guessed_encoding: str = "") -> Claim:
        """One verdict for all of a text."""
        sentences = list(self.sentences(text, guessed_encoding))
        if len(sentences) == 1:
            return msgspec.structs.replace(sentences[0], key=key, text=text, start=0, end=len(text))
        claim = whole_claims.of_sentences(text, sentences)
        claim.key = key
        return self._settle(claim)

    def again(self, claim: Claim) -> Claim:
        """The verdict that a claim gets now, without the lines that stood around it."""
        if claim.statements:
            return self.statements(given_statements.checked(claim.statements, "A decided claim"), claim.key)
        return self.whole(claim.text, claim.key)

    def _in_rows(self, file: InputFile) -> Iterator[Claim]:
        for row in claim_rows.read(file.text, file.name):
            if row.problem:
                claim = whole_claims.failed("", row.problem)
            elif row.statements:
                claim = self.statements(row.statements, row.key, file.guessed_encoding)
            else:
                claim = failures.contained(row.text, partial(self.whole, row.text, row.key, file.guessed_encoding))
            claim.key = row.key
            yield claim

    def in_file(self, file: InputFile) -> Iterator[Claim]:
        if claim_rows.are_rows(file):
            return self._in_rows(file)
        text = prose.read(file, markup=True).text
        if not any(map(str.isalnum, text)):
            raise KgVerifyError(f"{file.name}: found no claims.")
        return self.sentences(text, file.guessed_encoding)
