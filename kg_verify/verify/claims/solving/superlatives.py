"""The verdict on being the largest or the smallest of a kind."""

from collections.abc import Iterator

from kg_verify.language.statements import Comparison
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names, quantities
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.verify.claims.solving import comparisons, figures, kinds, name_meanings, table_shapes
from kg_verify.verify.claims.solving.figures import Figure
from kg_verify.verify.claims.solving.graph_questions import Asked
from kg_verify.verify.claims.solving.judged import Judged, borne_out, contradicted
from kg_verify.verify.claims.solving.measuring import Measurer
from kg_verify.verify.claims.solving.relation_verdict import RelationJudge

# How many of the things that may outdo it are looked at.
_MOST_RIVALS = 60
_MOST_SOURCES = 3
# Tables spell a few countries in ways of their own.
_NEARLY_ALL = 0.95
_EVERYWHERE = {"", "world", "the world", "earth"}


class Contest:
    """One claim that a thing is the most or the least."""

    def __init__(self, knowledge: Knowledge, measurer: Measurer, comparison: Comparison) -> None:
        self._knowledge, self._measurer, self._comparison = knowledge, measurer, comparison
        self._bounded = comparison.within.lower() not in _EVERYWHERE

    def _outdoes(self, rival: Figure, own: Figure) -> bool | None:
        pair = (rival, own) if self._comparison.order == "most" else (own, rival)
        return comparisons.exceeds(*pair)

    def _lists_kind(self, vote: Vote[Stated]) -> bool:
        """Whether the vote is from a table that is named for the kind."""
        is_table = facts.is_heading(vote.witness.fact.property) and not vote.witness.sentence
        return is_table and table_shapes.title_words(vote.witness.document) == sameness.words(self._comparison.among)

    def _lists_all_countries(self, vote: Vote[Stated]) -> bool:
        """Of all kinds, only the countries are known well enough to tell that a table has them all."""
        if sameness.words(self._comparison.among) != {"country"}:
            return False
        rows = self._knowledge.store.column(vote.witness.fact.property)
        listed = {
            entity_names.region(facts.local_name(fact.subject))
            for fact in rows
            if fact.document == vote.witness.fact.document
        }
        return len(listed & entity_names.countries()) >= _NEARLY_ALL * len(entity_names.countries())

    def _inside(self, thing: Referent) -> Judged:
        judge, location = RelationJudge(self._knowledge), self._knowledge.lexicon.relation("location")
        places = name_meanings.candidates(self._knowledge, self._comparison.within)
        each = [judge.judge(thing, location, place) for place in places]
        return next((one for one in each if one.verdict == "supported"), each[0])

    def _elsewhere(self, rival: Referent, home: Votes) -> bool:
        """Whether the column that puts the subject in the place puts the rival in another."""
        stated = self._knowledge.gather(rival, "location").votes
        columns_of_home = {vote.witness.column for vote in home if not vote.witness.onward}
        return any(vote.witness.column in columns_of_home for vote in stated)

    def _rivals(self, subject: Referent, own: Figure) -> Iterator[Referent]:
        """What has a figure for the same property that is not plainly behind, the foremost first."""
        vote, found = own.votes[0], []
        sign = -1 if self._comparison.order == "most" else 1
        for fact in self._knowledge.store.column(vote.witness.fact.property):
            value = quantities.parse(fact.object) if fact.literal and fact.subject not in subject.iris else None
            if not value:
                continue
            witness = vote.witness._replace(fact=fact, document=self._knowledge.store.document(fact.document))
            figure = figures.of_vote(Vote(Referent(None, fact.object, value=value), witness, 0))
            # Tables write -1 or 0 for a size that is not known.
            is_filler = figure and figure.low in (-1, 0) and own.low > 0
            if figure and figure.scale == own.scale and not is_filler and self._outdoes(figure, own) is not False:
                found.append((sign * figure.low, fact.subject))
        return (self._knowledge.linker.entity(iri) for iri in dict.fromkeys(iri for _, iri in sorted(found)))

    def _counterexample(self, rival: Referent, theirs: list[Figure], typed: bool) -> Judged:
        """If the graph says what kind the subject is, it has to say so of the rival too."""
        kind = kinds.judge(self._knowledge, rival, self._comparison.among)
        if kind.verdict != "supported" and (typed or not self._lists_kind(theirs[0].votes[0])):
            return Judged()
        return contradicted([*theirs[0].votes, *kind.backing], f"{rival.name}: {theirs[0].text}.", rival.name)

    def judge(self, subject: Referent, own: Figure) -> Judged:
        knowledge, vote = self._knowledge, own.votes[0]
        home = self._inside(subject) if self._bounded else Judged()
        typed = kinds.judge(knowledge, subject, self._comparison.among).verdict == "supported"
        unsettled = len(knowledge.store.column(vote.witness.fact.property)) >= facts.MOST_OF_PROPERTY
        for number, rival in enumerate(self._rivals(subject, own)):
            if number == _MOST_RIVALS:
                return Judged(beside=(vote,))
            theirs = [one for one in self._measurer.figures(rival) if one.scale == own.scale]
            outcomes = {self._outdoes(one, own) for one in theirs}
            inside = not self._bounded or self._inside(rival).verdict == "supported"
            if outcomes <= {False} or (not inside and self._elsewhere(rival, list(home.backing))):
                continue
            found = self._counterexample(rival, theirs, typed) if inside and outcomes == {True} else Judged()
            if found.verdict == "refuted":
                return found._replace(against=(*found.against, vote))
            unsettled = True
        is_complete = vote.witness.document.complete or vote.witness.listed_in_full
        whole = (is_complete and (typed or self._lists_kind(vote))) or self._lists_all_countries(vote)
        if unsettled or not whole or (self._bounded and home.verdict != "supported"):
            return Judged(beside=(vote,), reason="The graph is not known to have all that it is compared with.")
        reason = f"Nothing in {vote.witness.document.name} outdoes it, and that is taken to list them all."
        return borne_out([vote, *home.backing])._replace(reason=reason)


def judge(knowledge: Knowledge, measurer: Measurer, subject: Referent, asked: Asked) -> Judged:
    """One counterexample refutes it. It is supported only by a list that is known to be whole."""
    comparison = asked.statement.comparison
    if not (comparison and comparison.among) or asked.statement.measure != "value" or asked.is_age_now:
        return Judged(reason="It is not clear what it is compared with.")
    contest = Contest(knowledge, measurer, comparison)
    found = measurer.figures(subject)
    each = [contest.judge(subject, own) for own in found[:_MOST_SOURCES]]
    decided = [one for one in each if one.verdict != "unknown"]
    if len({one.verdict for one in decided}) != 1:
        return Judged() if decided or not each else each[0]
    if decided[0].verdict == "refuted" and asked.statement.tense != "present" and found[0].scale != figures.DATE:
        return decided[0].left_open("It may have been so at an earlier time.")
    return decided[0]
