"""The verdict on one relation between two things."""

from collections import defaultdict

from kg_verify.language.relations import Relation
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.link.sameness import matches
from kg_verify.normalise import entity_names
from kg_verify.resolve import fact_votes, places, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.resolve.votes import Vote, pooled
from kg_verify.store.authority import TO_CONTRADICT
from kg_verify.verify.claims import parts
from kg_verify.verify.claims.solving import other_times
from kg_verify.verify.claims.solving.judged import Judged, best, weighed

_UNDATED = "Sources differ, and it is not known which is newer. Load them with --as-of to settle it."


def _only_describes(goal: Referent, value: Referent) -> bool:
    """Common words, such as "an engineer", do not differ from a name: they may describe its bearer."""
    return not (goal.iris or goal.value) and goal.name.islower() and not value.name.islower()


def _are_two_cemeteries(goal: Referent, value: Referent) -> bool:
    """One does not lie in another, wherever they are. Mere names may be two for the same one."""
    return all(one.identified and "cemetery" in sameness.words(one.name) for one in (goal, value))


def _negated(vote: Vote[Stated]) -> bool:
    sentence = vote.witness.sentence
    return sentence is not None and sentence.modality == "negated"


def _may_be_newer(ours: list[Vote[Stated]], theirs: list[Vote[Stated]]) -> bool:
    """Whether, for lack of dates, the lighter side's value of something that changes may be the later one."""
    credible = [vote.witness for vote in ours if vote.authority >= TO_CONTRADICT]
    rivals_dated = any(vote.witness.document.date for vote in theirs)
    return any(fact_votes.changing(one.relation) and not (one.document.date and rivals_dated) for one in credible)


class RelationJudge:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._matched: dict[tuple[object, ...], bool | None] = {}

    def _matches(self, goal: Referent, value: Referent, claimed: Relation) -> bool | None:
        """Comparing names is slow, and each value is asked about several times."""
        pair = goal, value, value.name, claimed.name
        if pair not in self._matched:
            self._matched[pair] = matches(goal, value, claimed)
        return self._matched[pair]

    def _matching(self, votes: list[Vote[Stated]], goal: Referent, claimed: Relation) -> list[Vote[Stated]]:
        return [vote for vote in votes if self._matches(goal, vote.value, claimed)]

    def _excludes(self, vote: Vote[Stated], goal: Referent, claimed: Relation, backed: bool) -> bool:
        """Whether a vote for another value is one against this. `backed`: others give the claimed one in its place."""
        stated = vote.witness.relation
        large = entity_names.region(goal.name)
        same_level = large is not None and bool(stated.level) and large.level == stated.level
        if not (stated.name == claimed.name or backed or same_level):
            return False
        # A number or a date in a table, under a property that nothing is known of, is taken to be the only one.
        measured = bool(vote.value.value) and not (stated.range or stated.traits or vote.witness.sentence)
        listed = vote.witness.document.complete or vote.witness.listed_in_full
        if not (fact_votes.single(stated) or measured or listed) or _only_describes(goal, vote.value):
            return False
        if self._matches(goal, vote.value, claimed) is not False:
            return False
        if stated.range != "Place" or backed or _are_two_cemeteries(goal, vote.value):
            return True
        return places.apart(self._knowledge, goal, vote.value)

    def _backing(
        self, stated: list[Vote[Stated]], relation: Relation, goal: Referent, claimed: Relation, when: When
    ) -> list[Vote[Stated]]:
        """The votes for the claimed value, or failing that those from which it follows."""
        knowledge = self._knowledge
        counted = fact_votes.credible(stated) if "ListProperty" in relation.traits else stated
        if when == PRESENT:
            label = knowledge.lexicon.label
            counted = [vote for vote in counted if not label(vote.witness.fact.property).startswith("former")]
        backing = self._matching(counted, goal, claimed)
        if backing or goal.value:
            return backing
        following = knowledge.implied(stated, knowledge.along(claimed), when)[len(stated) :]
        return self._matching(following, goal, claimed)

    def _opposing(
        self,
        stated: list[Vote[Stated]],
        backing: list[Vote[Stated]],
        relation: Relation,
        goal: Referent,
        claimed: Relation,
    ) -> list[Vote[Stated]]:
        """The votes for values that exclude the claimed one, from sources that do not back it as well."""
        unnamed = [vote for vote in stated if sameness.is_unnamed(vote.value)]
        # A row may give a town and a former state that may be the claimed one, and a list a name that may be it.
        listed = [vote for vote in stated if not vote.value.value]
        perhaps = [vote for vote in listed if self._matches(goal, vote.value, claimed) is None]
        voices = {vote.witness.document.voice for vote in backing + unnamed + perhaps}
        others = [vote for vote in stated if vote.witness.document.voice not in voices]
        if relation.range == "Place":
            # A place that is only implied, or a large one, is no rival to the towns that others name.
            backed = any(not vote.witness.onward for vote in backing) and not entity_names.region(goal.name)
        else:
            backed = bool(backing)
        return [vote for vote in others if self._excludes(vote, goal, claimed, backed)]

    def _narrow(
        self, stated: list[Vote[Stated]], denials: list[Vote[Stated]], goal: Referent, claimed: Relation, when: When
    ) -> Judged:
        """The verdict from the votes of one of the relations that imply the claimed one."""
        relation = (stated or denials)[0].witness.relation
        sifted = timing.sift(stated, when)
        backing = self._backing(sifted.holding, relation, goal, claimed, when)
        opposing = self._opposing(sifted.excluding, backing, relation, goal, claimed)
        if when == PRESENT:
            opposing = [vote for vote in opposing if not other_times.may_have_become(goal.value, vote)]
        if not backing and self._matching(sifted.possible, goal, claimed):
            opposing = []
        mentions = [] if when.period else self._matching(denials, goal, claimed)
        denying = [vote for vote in mentions if _negated(vote) and relation.name == claimed.name]
        strongest = max([*fact_votes.rivals(opposing)[:1], pooled(denying)], key=lambda pool: pool.weight)
        judged = weighed(pooled(backing), strongest)
        if judged.verdict == "refuted" and strongest.votes != denying and _may_be_newer(backing, strongest.votes):
            return judged._replace(verdict="disputed", reason=_UNDATED)
        if backing:
            return judged
        suggesting = [vote for vote in mentions if not _negated(vote)]
        at_other_times = self._matching(stated, goal, claimed) if "ListProperty" not in relation.traits else []
        if at_other_times:
            return judged._replace(beside=tuple(at_other_times[:5]), reason=judged.reason or parts.OTHER_TIME)
        return judged._replace(beside=tuple(suggesting or fact_votes.credible(stated))[:5])

    def _unlisted(self, start: Referent, relation: Relation, goal: Referent, when: When) -> Judged:
        """The verdict from a full list the other way round: of Acme's employees, for "Ann works for Acme"."""
        found = self._knowledge.gather(goal, relation.name, True)
        listed = [vote for vote in found.votes if vote.witness.listed_in_full]
        if found.cut or not listed:
            return Judged()
        sifted = timing.sift(listed, when, swapped=True)
        plain = relation._replace(range="")
        if any(matches(start, vote.value, plain) is not False for vote in sifted.holding + sifted.possible):
            return Judged()
        against = [vote for vote in sifted.excluding if vote.witness.relation.name == relation.name]
        return weighed(pooled([]), pooled(against))._replace(queries=tuple(found.queries))

    def judge(self, start: Referent, relation: Relation, goal: Referent, when: When = PRESENT) -> Judged:
        if not fact_votes.fits(relation, goal) and not (relation.range == "Date" and goal.value):
            return Judged()
        found = self._knowledge.gather(start, relation.name)
        if found.cut and goal.iris:
            found = self._knowledge.gather(start, relation.name, False, goal)
        narrow: dict[str, tuple[list[Vote[Stated]], list[Vote[Stated]]]] = defaultdict(lambda: ([], []))
        for vote in found.votes:
            narrow[vote.witness.relation.name][0].append(vote)
        for vote in found.denials:
            narrow[vote.witness.relation.name][1].append(vote)
        judged = best([self._narrow(stated, denials, goal, relation, when) for stated, denials in narrow.values()])
        if judged.verdict == "unknown" and not judged.backing and self._knowledge.store.has_full_lists:
            judged = best([judged, self._unlisted(start, relation, goal, when)])
        large = entity_names.region(entity_names.country_of(goal.name) or goal.name)
        if judged.verdict == "unknown" and large and large.level == relation.level:
            # What lies in France has France as its country.
            lexicon = self._knowledge.lexicon
            for name in lexicon.wider(relation.name):
                wider = self.judge(start, lexicon.relation(name), goal, when)
                if wider.verdict == "supported":
                    return wider
        return judged._replace(queries=tuple(found.queries))

    def reverse(self, value: Referent, relation: Relation, name: Referent, when: When) -> Judged:
        """Whether something with a name that is no entity's has the value."""
        found = self._knowledge.gather(value, relation.name, True)
        backing = [vote for vote in found.votes if sameness.same_name(name, vote.value)]
        return self.judge(backing[0].value, relation, value, when) if backing else Judged()
