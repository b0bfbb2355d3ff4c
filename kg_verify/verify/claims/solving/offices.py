"""An office is stated as a place's relation ("Acme's president is Ann") or as a person's ("President of Acme")."""

from kg_verify.language.relations import Relation
from kg_verify.link import sameness
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.votes import Vote
from kg_verify.verify.claims.solving import table_shapes
from kg_verify.verify.claims.solving.graph_questions import Meaning

# What a column or a qualifier is called that counts the holders of an office. P1545 is Wikidata's series ordinal.
_ORDINALS = {"order", "ordinal", "series ordinal", "p1545", "order in office", "number", "no", "nr"}


def _is_named(place: Referent, words: str) -> bool:
    """Whether the words are one of the place's names."""
    if not words:
        return False
    region = entity_names.region(words) or entity_names.region(words.upper())
    return entity_names.key(words) in place.keys or bool(region and region == entity_names.region(place.name))


def _is_its_office(office: Referent, vote: Vote[Stated], label: str, place: Referent) -> bool:
    """The place is in the office's name, or in that of the table: "us_presidents.csv"."""
    name, _, where = office.name.partition(" of ")
    title = sameness.words(label)
    rest = table_shapes.title_words(vote.witness.document) - title
    return sameness.words(name) == title and _is_named(place, where.removeprefix("the ") or " ".join(sorted(rest)))


def is_called(knowledge: Knowledge, vote: Vote[Stated], noun: str) -> bool:
    """Whether a vote is for the office that a noun such as "president of the US" or "US president" names."""
    label, _, where = noun.partition(" of ") if " of " in noun else noun.rpartition(" ")[::-1]
    where = where.removeprefix("the ")
    places = [unlinked(where), *knowledge.linker.candidates(where)[:1]] if where else []
    return any(_is_its_office(vote.value, vote, label, place) for place in places)


def is_office(knowledge: Knowledge, relation: Relation) -> bool:
    return "leader" in knowledge.lexicon.wider(relation.name)


def held(knowledge: Knowledge, subject: Referent, meaning: Meaning, value: Referent) -> Votes:
    """The person's own statements of holding the office that the relation names."""
    relation, swapped = meaning
    place, person = (value, subject) if swapped else (subject, value)
    stated = knowledge.gather(person, "office").votes if is_office(knowledge, relation) else []
    return [vote for vote in stated if _is_its_office(vote.value, vote, relation.label, place)]


def holders(knowledge: Knowledge, place: Referent, meaning: Meaning) -> Votes:
    """The same statements of everyone, as votes for the people."""
    relation, swapped = meaning
    if swapped or not is_office(knowledge, relation):
        return []
    names = (relation.label, f"{relation.label} of {place.name}", f"{relation.label} of the {place.name}")
    found = dict.fromkeys(
        office for name in knowledge.linker.known(names) for office in knowledge.linker.candidates(name)
    )
    stated = ((office, vote) for office in found for vote in knowledge.gather(office, "office", True).votes)
    return [vote for office, vote in stated if _is_its_office(office, vote, relation.label, place)]


def _is_ordinal(knowledge: Knowledge, property: str) -> bool:
    return knowledge.lexicon.label(property) in _ORDINALS or property.endswith("/P1545")


def ordinals(knowledge: Knowledge, term: Vote[Stated]) -> list[tuple[str, Votes]]:
    """The places among an office's holders that are given for one term: as a qualifier, or in the same row."""
    [given], fact = term.witness.terms, term.witness.fact
    found: list[tuple[str, Votes]] = [
        (value.value, []) for other, value in given.others if _is_ordinal(knowledge, other.value)
    ]
    if found or term.witness.relation.name != "office":
        return found
    holder = knowledge.linker.entity(fact.subject)
    counting = [iri for iri, outward in knowledge.store.properties(holder.iris) if outward]
    counting = [iri for iri in counting if _is_ordinal(knowledge, iri)]
    for cell in knowledge.store.facts("facts-from", subject=[fact.subject], property=counting)[0] if counting else ():
        vote = knowledge.vote(cell, knowledge.end(cell), knowledge.lexicon.relation(cell.property))
        same_term = [one for one in vote.witness.terms if (one.start, one.end) in (given[:2], ("", ""))]
        if cell.document == fact.document and same_term:
            found.append((cell.object, [vote]))
    return found
