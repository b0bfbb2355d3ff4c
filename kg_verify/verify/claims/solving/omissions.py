"""Where the shape of a table shows that a value which it leaves out is wrong."""

from kg_verify.language.relations import Relation
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names
from kg_verify.resolve import terms
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.verify.claims.solving import table_shapes
from kg_verify.verify.claims.solving.judged import Judged, contradicted


def _all_differ(goal: Referent, votes: Votes, relation: Relation) -> bool:
    return all(sameness.matches(goal, vote.value, relation) is False for vote in votes)


def _is_work(knowledge: Knowledge, thing: Referent, relation: Relation) -> bool:
    """Whether its other relations show it to be one. A film keeps its director, while a museum's changes."""
    own = [iri for iri, outward in knowledge.store.properties(thing.iris) if outward]
    others = {other for iri in own for other, _ in knowledge.lexicon.homes(iri)} - {relation}
    return any(other.name == "release-date" or set(other.subjects) & set(relation.subjects) for other in others)


def _are_linked(knowledge: Knowledge, thing: Referent, person: Referent) -> bool:
    """Whether any fact has both, or one of the thing's mentions the person."""
    store = knowledge.store
    sides = store.properties(thing.iris)
    inward = [iri for iri, outward in sides if not outward]
    if inward and store.facts("facts-between", subject=person.iris, property=inward, object=thing.iris)[0]:
        return True
    own = store.facts("facts-from", subject=thing.iris, property=[iri for iri, outward in sides if outward])[0]
    name = entity_names.key(person.name)
    texts = (fact.object if fact.literal else knowledge.end(fact).name for fact in own)
    return any(fact.object in person.iris for fact in own) or any(name in entity_names.key(text) for text in texts)


def _by_sole_value(knowledge: Knowledge, start: Referent, relation: Relation, goal: Referent, stated: Votes) -> Judged:
    """A table with one director for each film leaves out the second of a pair, so any sign of a pair stops this."""
    listed = [vote for vote in stated if table_shapes.shape(knowledge.store, vote).one_each]
    if not listed or any(map(terms.has_time, stated)) or not _all_differ(goal, stated, relation):
        return Judged()
    sole = listed[0].value
    several = any(not sameness.matches(sole, vote.value, relation) for vote in stated)
    family = entity_names.family_name(goal.name)
    related = any(entity_names.key(word) == family for word in sole.name.split())
    if several or related or not _is_work(knowledge, start, relation) or _are_linked(knowledge, start, goal):
        return Judged()
    return contradicted(stated, f"The sources give one {relation.label}, and nothing links {goal.name} with it.")


def _by_mutual_list(knowledge: Knowledge, relation: Relation, goal: Referent, stated: Votes) -> Judged:
    """Both have to be in the table: one of countries says nothing of the seas that they border."""
    store = knowledge.store
    listed = [vote for vote in stated if table_shapes.shape(store, vote).mutual]
    if not (listed and table_shapes.has_value(store, listed[0], goal) and _all_differ(goal, listed, relation)):
        return Judged()
    pairs = {vote.value: vote for vote in reversed(listed)}
    return contradicted(pairs.values(), "The table lists each pair both ways round, and not this one.", "")


def _by_category(knowledge: Knowledge, relation: Relation, goal: Referent, stated: Votes) -> Judged:
    store = knowledge.store
    listed = [vote for vote in stated if table_shapes.shape(store, vote).seldom_two]
    if not (listed and table_shapes.has_value(store, listed[0], goal) and _all_differ(goal, listed, relation)):
        return Judged()
    return contradicted(listed, "The table lists the winners of both, and hardly anyone has won two.")


def judge(knowledge: Knowledge, start: Referent, relation: Relation, goal: Referent, when: When) -> Judged:
    """The claimed value has to be an entity, which no source gives for any time."""
    found = knowledge.gather(start, relation.name)
    stated = [vote for vote in found.votes if vote.witness.relation.name == relation.name]
    if found.cut or not (goal.iris and stated):
        return Judged()
    if "UsuallySingleProperty" in relation.traits:
        return _by_sole_value(knowledge, start, relation, goal, stated)
    if "SymmetricProperty" in relation.traits and when == PRESENT:
        return _by_mutual_list(knowledge, relation, goal, stated)
    return _by_category(knowledge, relation, goal, stated) if relation.name == "award" else Judged()
