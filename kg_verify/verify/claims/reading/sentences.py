"""The steps from a line of an answer to its statements."""

from functools import lru_cache
from typing import NamedTuple

from kg_verify.language.answer_lines import AnswerLine
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import fact_statements, leftovers, work_statements
from kg_verify.verify.claims.reading.draft import Draft, Said, Topic
from kg_verify.verify.claims.reading.graph_guide import GraphGuide


class ReadSentence(NamedTuple):
    said: list[Said]
    unchecked: list[leftovers.Leftover]
    # For each statement, any word that was not understood and may change it, such as "myth".
    unsettling: list[str]


# What it has learned of the graph serves every answer.
_guide = lru_cache(1)(GraphGuide)


class AnswerReader:
    """Reads one answer, in which a pronoun may look back to an earlier sentence."""

    def __init__(self, reader: Reader, knowledge: GraphKnowledge) -> None:
        self._reader, self._knowledge = reader, knowledge
        self._heading = ""
        self._topics: list[Topic] = []

    def read(self, line: AnswerLine) -> ReadSentence:
        """A question is read too, since a pronoun in its answer may stand for what it names."""
        if line.heading != self._heading:
            self._heading, self._topics = line.heading, []
        draft = Draft(line.words, line.heading, self._topics)
        has_records = bool(len(self._reader.index) or self._reader.live)
        if has_records:
            work_statements.read(draft, self._reader, self._knowledge)
        if self._knowledge.store.present or not has_records:
            fact_statements.read(draft, _guide(self._knowledge))
        unsettling = [leftovers.unsettling(draft, said) for said in draft.said]
        return ReadSentence(draft.said, leftovers.unchecked(draft), unsettling)
