"""What a name in a statement may stand for."""

from kg_verify.language.statements import Named, Term, name_of
from kg_verify.link import work_linker
from kg_verify.link.entities import Referent, unlinked
from kg_verify.link.graph_linker import RecordReferent
from kg_verify.normalise import entity_names, quantities
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.resolve.timing import When
from kg_verify.store import facts
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.solving import kinds

_NAMING = {*facts.LABELS, *facts.ALIASES}
_DATING = ("release-date", "founding-date", "birth-date")
# With so many properties, a thing would show what kind it is.
_DESCRIBED = 3
# How many times as many properties the one bearer of a name has that everyone means by it.
_FAR_BETTER_KNOWN = 4


def candidates(knowledge: Knowledge, term: Term) -> list[Referent]:
    """A value, the entities with the name, the country of a word such as "French", or else the bare text."""
    name, linker = name_of(term), knowledge.linker
    value = quantities.parse(name) if isinstance(term, str) else None
    if value:
        return [unlinked(name, value)]
    found = linker.by_iri(name) or linker.candidates(name)
    country = entity_names.country_of(name)
    if country:
        found = list(dict.fromkeys([*linker.candidates(country), *found]))
    if isinstance(term, Named) and len(found) > 1:
        found = [thing for thing in found if _fits(knowledge, term, thing)] or found
    return found or [unlinked(name)]


def works(reader: Reader, knowledge: GraphKnowledge, term: Term) -> tuple[list[Referent], bool]:
    """The records' works that a cited one may be, and whether that is sure enough to refute on."""
    if not (isinstance(term, Named) and term.kind == "work" and len(reader.index)):
        return [], False
    link = work_linker.link(reader, term)
    if not link.secure and knowledge.linker.known([term.name]):
        return [], False
    return [knowledge.linker.work(work) for work in link.works], link.secure


def is_guess(knowledge: Knowledge, name: Term, thing: Referent) -> bool:
    """Whether an entity was found only by a similar name. A work's link says itself how sure it is."""
    written = name_of(name)
    if not thing.iris or isinstance(thing, RecordReferent) or written.strip("<>") in thing.iris:
        return False
    return not knowledge.linker.is_secure(entity_names.country_of(written) or written, thing)


def _fits(knowledge: Knowledge, cues: Named, thing: Referent) -> bool:
    """Whether the graph bears out one of the cues. Only a year or other words tell entities apart."""
    dates = (vote.value.name for relation in _DATING for vote in knowledge.gather(thing, relation).votes)
    if cues.year:
        return any(day.startswith(str(cues.year)) for day in dates)
    noun = cues.about or cues.kind
    return bool(noun) and kinds.judge(knowledge, thing, noun, When(past=True), describing=True).verdict == "supported"


def _outward(knowledge: Knowledge, thing: Referent) -> list[str]:
    return [iri for iri, outward in knowledge.store.properties(thing.iris) if outward and iri not in _NAMING]


def _kinds(knowledge: Knowledge, thing: Referent) -> tuple[set[str], set[str]]:
    """Its types, and what its relations show it to be."""
    typed = knowledge.gather(thing, "type").votes
    homes = [
        relation for iri in _outward(knowledge, thing) for relation, back in knowledge.lexicon.homes(iri) if not back
    ]
    return {vote.value.name.lower() for vote in typed}, {noun for relation in homes for noun in relation.subjects}


def overshadows(knowledge: Knowledge, name: str, meant: Referent, other: Referent) -> bool:
    """Whether a bearer of a name that has a relation is plainly meant, and not a namesake that lacks it."""
    key = entity_names.key(name)
    called, other_called = (entity_names.key(thing.name) == key for thing in (meant, other))
    if called != other_called:
        return called
    own, others = len(_outward(knowledge, meant)), len(_outward(knowledge, other))
    region = entity_names.region(name)
    if region and region.level == "state":  # New York and São Paulo are cities too.
        return not knowledge.gather(other, "location").votes
    if region or own >= _FAR_BETTER_KNOWN * max(others, _DESCRIBED):
        return True
    (types, shown), (other_types, other_shown) = _kinds(knowledge, meant), _kinds(knowledge, other)
    other_kind = bool(types and other_types) and types.isdisjoint(other_types) and shown.isdisjoint(other_shown)
    return other_kind and others >= _DESCRIBED
