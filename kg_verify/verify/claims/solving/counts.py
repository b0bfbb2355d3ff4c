"""How many values a thing has for a relation."""

from math import inf

from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes, term_of
from kg_verify.resolve.votes import Vote
from kg_verify.verify.claims.solving import table_shapes
from kg_verify.verify.claims.solving.figures import COUNT, Figure


def _is_whole(knowledge: Knowledge, vote: Vote[Stated]) -> bool:
    witness = vote.witness
    if witness.document.complete or witness.listed_in_full:
        return True
    return "SymmetricProperty" in witness.relation.traits and table_shapes.shape(knowledge.store, vote).mutual


def _occasions(votes: Votes, by_term: bool) -> int:
    """The same value counts again for each time that it is given for, if `by_term`."""
    times: dict[object, set[str]] = {}
    for vote in votes:
        given = times.setdefault(vote.value, set())
        # Who is the CEO in each year's row has one term.
        if by_term and terms.has_time(vote) and not (term_of(vote).at and terms.replaceable(vote)):
            given.add(term_of(vote).at or term_of(vote).start)
    return sum(len(given) or 1 for given in times.values())


def figures(knowledge: Knowledge, votes: Votes, *, by_term: bool, cut: bool) -> list[Figure]:
    """A count by each file, since two may spell one value differently. Only a whole list sets an upper limit."""
    by_file: dict[tuple[str, str], Votes] = {}
    for vote in votes:
        if not vote.value.value:
            by_file.setdefault((vote.witness.document.source, vote.witness.document.name), []).append(vote)
    found = []
    for listed in by_file.values():
        number = _occasions(listed, by_term)
        # One unbroken stretch in office may be several terms, and a fact without a time may have happened twice.
        may_be_more = by_term and not all(term_of(vote).at and not terms.replaceable(vote) for vote in listed)
        whole = not (cut or may_be_more) and all(_is_whole(knowledge, vote) for vote in listed)
        if number > 1 or not may_be_more:
            found.append(Figure(number, number if whole else inf, COUNT, str(number), listed))
    return found


def whole_table(knowledge: Knowledge, found: list[Figure]) -> Figure | None:
    """The count by a table that is whole, if others add only things of a sort that it does not list, such as seas."""
    for table in (one for one in found if one.low == one.high and not one.value):
        listed = {vote.value for vote in table.votes}
        added = {vote.value for one in found for vote in one.votes} - listed
        contested = any(table_shapes.has_value(knowledge.store, table.votes[0], value) for value in added)
        if table_shapes.shape(knowledge.store, table.votes[0]).mutual and not contested:
            return table
    return None
