"""Relations that say what sex their value is: a daughter is a child who is female."""

from kg_verify.language.relations import Lexicon, Relation
from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.terms import Votes
from kg_verify.verify.claims.solving.judged import Judged, contradicted

# What sources and claims call the two. The ids are Wikidata's.
SEXES = {
    **dict.fromkeys(("male", "m", "man", "q6581097"), "male"),
    **dict.fromkeys(("female", "f", "woman", "q6581072"), "female"),
}


def wider(lexicon: Lexicon, relation: Relation) -> Relation:
    """The same relation for either sex."""
    return next(map(lexicon.relation, lexicon.wider(relation.name)), relation._replace(sex=""))


def _stated(knowledge: Knowledge, person: Referent) -> list[tuple[str, Votes]]:
    """By the person's sex, or by being someone's mother or son."""
    said = fact_votes.credible(knowledge.gather(person, "sex").votes)
    found = [(SEXES.get(vote.value.name.lower(), ""), [vote]) for vote in said]
    for iri, outward in knowledge.store.properties(person.iris) if person.iris and not found else ():
        for relation, backward in knowledge.lexicon.homes(iri):
            if relation.sex and outward == backward:
                found.append((relation.sex, knowledge.gather(person, relation.name, True).votes[:1]))
    return found


def of(knowledge: Knowledge, person: Referent) -> tuple[str, Votes]:
    """The sex and the votes for it, or nothing if the sources do not give it or differ."""
    stated = _stated(knowledge, person)
    if len({sex for sex, _ in stated}) != 1 or not stated[0][0]:
        return "", []
    return stated[0]


def narrowed(knowledge: Knowledge, judged: Judged, person: Referent, sex: str, *, presumed: bool) -> Judged:
    """The verdict on the wider relation, held to the value's sex. A description is `presumed` to be right about it."""
    if judged.verdict != "supported":
        return judged
    stated, votes = of(knowledge, person)
    if stated == sex:
        return judged._replace(backing=(*judged.backing, *votes))
    if stated:
        return contradicted(votes, f"{person.name} is {stated}.", "")
    return judged if presumed else judged.left_open(f"The graph does not say whether {person.name} is {sex}.")
