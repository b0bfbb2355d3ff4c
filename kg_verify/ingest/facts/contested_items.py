"""Gathers the votes on the subjects that several voices speak of, which are all that tell how reliable a voice is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from heapq import nsmallest

from pyoxigraph import DefaultGraph, Literal, NamedNode

from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent
from kg_verify.resolve import fact_votes
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.reliability import Item
from kg_verify.store import rdf
from kg_verify.store.facts import MOST, Fact

_VOICE = NamedNode(rdf.expand("kgv:voice"))
# So many of a crowd's documents show which value it gives.
_SAMPLE = 200
# Where more documents than this speak of a subject, one more or less does not change how the others stand.
_FEW_DOCUMENTS = 20
_DOCUMENTS_A_QUERY = 500


def contestable(knowledge: Knowledge) -> dict[str, dict[str, Relation]]:
    """The relations that have one right value or list, each with the properties that state it."""
    found = {}
    for relation in knowledge.lexicon.stated():
        if fact_votes.single(relation) or "ListProperty" in relation.traits:
            found[relation.name] = {
                iri: use.relation
                for iri, uses in knowledge.lexicon.uses(relation.name).items()
                for use in uses
                if use.relation.name == relation.name and not use.backward
            }
    return {name: found[name] for name in sorted(found) if found[name]}


class ContestedItems:
    """Those of one relation, which `properties` state."""

    def __init__(self, knowledge: Knowledge, properties: dict[str, Relation]) -> None:
        self._knowledge, self._properties, self._store = knowledge, properties, knowledge.store
        self._stated = cache(self._read)

    def _voice(self, fact: Fact) -> str:
        return self._store.document(fact.document).voice

    def _items(self, subjects: Iterable[list[Fact]]) -> list[Item]:
        items = []
        for stated in subjects:
            if len(set(map(self._voice, stated))) < 2:
                continue
            item = []
            for fact in stated:
                relation, value = self._properties[fact.property], self._knowledge.end(fact)
                if fact_votes.fits(relation, value):
                    item.append(self._knowledge.vote(fact, value, relation))
            if len({vote.witness.document.voice for vote in item}) > 1:
                items.append(fact_votes.aged(item))
        return items

    def of_all(self, sizes: Counter[str]) -> list[Item]:
        """`sizes` says how many facts each voice gives."""
        if len(sizes) < 2:
            return []
        stated, by_subject = self._store.facts("facts-of-property", property=self._properties)[0], defaultdict(list)
        for fact in stated:
            by_subject[fact.subject].append(fact)
        # Linking is most of the work, and a subject that only the largest voice speaks of needs none.
        [(largest, _)] = sizes.most_common(1)
        iris = sorted({fact.subject for fact in stated if self._voice(fact) != largest})
        subjects = dict.fromkeys(map(self._knowledge.linker.entity, iris))
        return self._items([fact for iri in sorted(one.iris) for fact in by_subject[iri]] for one in subjects)

    def of_voices(self, voices: Collection[str]) -> list[Item]:
        """Those that the voices speak of. Of a crowd's votes, only a sample is read."""
        said = (self._store.store.quads_for_pattern(None, _VOICE, Literal(voice), DefaultGraph()) for voice in voices)
        documents = [str(quad.subject)[1:-1] for quads in said for quad in quads]
        own = defaultdict(list)
        for start in range(0, len(documents), _DOCUMENTS_A_QUERY):
            batch = documents[start : start + _DOCUMENTS_A_QUERY]
            for fact in self._store.facts("facts-in-document", document=batch, property=self._properties)[0]:
                own[self._knowledge.linker.entity(fact.subject)].append(fact)
        return self._items(self._sampled(subject, stated) for subject, stated in own.items())

    def speakers(self, subjects: Iterable[str]) -> Counter[str]:
        """How many of the subjects each voice speaks of, crowds apart."""
        found = Counter[str]()
        for subject in set(map(self._knowledge.linker.entity, subjects)):
            stated = self._stated(subject)
            if len({fact.document for fact in stated}) <= _FEW_DOCUMENTS:
                found.update(set(map(self._voice, stated)))
        return found

    def _read(self, subject: Referent, query: str = "facts-from") -> list[Fact]:
        return self._store.facts(query, subject=subject.iris, property=self._properties)[0]

    def _sampled(self, subject: Referent, own: list[Fact]) -> list[Fact]:
        stated = self._stated(subject)
        if len(stated) == MOST:  # The store sorts by value, so the first rows are no fair sample.
            stated = self._read(subject, "facts-sampled")
        # A document's IRI is a hash, so the first ones are.
        sample = set(nsmallest(_SAMPLE, {fact.document for fact in stated}))
        return sorted({*own, *(fact for fact in stated if fact.document in sample)})
