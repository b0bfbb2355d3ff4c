"""The steps from a line of an answer to its statements."""

from typing import NamedTuple

from kg_verify.language.lines import AnswerLine
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import leftovers, work_statements
from kg_verify.verify.claims.reading.draft import Draft, Said, Topic


class ReadSentence(NamedTuple):
    said: list[Said]
    unchecked: list[str]
    # A word that was not understood and may change what is said, such as "myth".
    unsettling: str


class AnswerReader:
    """Reads one answer, in which a pronoun may look back to an earlier sentence."""

    def __init__(self, reader: Reader, knowledge: GraphKnowledge) -> None:
        self._reader, self._knowledge = reader, knowledge
        self._topics: list[Topic] = []

    def read(self, line: AnswerLine) -> ReadSentence:
        draft = Draft(line.words, line.heading, self._topics)
        if len(self._reader.index) or self._reader.live:
            work_statements.read(draft, self._reader, self._knowledge)
        return ReadSentence(draft.said, leftovers.unchecked(draft), leftovers.unsettling(draft))
