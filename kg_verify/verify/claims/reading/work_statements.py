"""What a sentence says of publications."""

from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading.draft import Draft


def read(draft: Draft, reader: Reader, knowledge: GraphKnowledge) -> None:
    """Joins each work's words into a token of the kind `work`, and says what the sentence claims of it."""
