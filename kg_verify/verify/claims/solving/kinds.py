"""Whether something is what a noun says."""

import re
from collections.abc import Iterator

from kg_verify.language.relations import generic_nouns
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.timing import When
from kg_verify.resolve.votes import Vote
from kg_verify.verify.claims.solving import values
from kg_verify.verify.claims.solving.asking import Asked, Meaning
from kg_verify.verify.claims.solving.judged import Judged, borne_out

# Words that make a noun mean something else: a vice president is no president.
_OTHERWISE = {"vice", "deputy", "assistant", "former", "ex", "non", "not", "fake", "anti"}
# "Mercury (planet)" and "Béarnaise sauce" say what they are.
_NOUN_IN_NAME = re.compile(r"(?<=\()[^()]*(?=\)$)|(?<= )[a-z]+$")
_MOST_BESIDE = 5


def _nouns(knowledge: Knowledge, thing: Referent, when: When) -> Iterator[tuple[set[str], Vote[Stated]]]:
    """Words for what it is: its types, what its relations show, and the relations that it is the value of."""
    lexicon = knowledge.lexicon
    types = values.of(knowledge, thing, [Meaning(lexicon.relation("type"), False)], when, onward=True)
    yield from ((sameness.words(vote.value.name), vote) for vote in types.votes)
    for iri, outward in knowledge.store.properties(thing.iris) if thing.iris else ():
        for relation, backward in lexicon.homes(iri):
            has = outward != backward
            nouns = [*lexicon.nouns(relation.name, swapped=has), *_NOUN_IN_NAME.findall(thing.name)]
            if has:
                nouns += relation.subjects
            for vote in values.of(knowledge, thing, [Meaning(relation, not has)], when).votes[:1] if nouns else ():
                yield from ((sameness.words(noun), vote) for noun in nouns)


def judge(knowledge: Knowledge, thing: Referent, asked: Asked) -> Judged:
    every = sameness.words(asked.noun)
    wanted = set(every)
    if asked.statement.identifies and len(every) > 1:
        wanted -= sameness.words(asked.noun.split()[-1]) & generic_nouns()
    backing = []
    for words, vote in _nouns(knowledge, thing, asked.when):
        # A "test pilot" is a pilot, but a "vice president" is no president.
        is_type = vote.value != thing and words == sameness.words(vote.value.name)
        narrower = is_type and wanted <= words and _OTHERWISE.isdisjoint(words)
        if words & wanted and (words <= every or narrower):
            wanted -= words
            backing.append(vote)
        if not wanted:
            break
    typed = knowledge.gather(thing, "type")
    found = Judged(beside=tuple(typed.votes[:_MOST_BESIDE])) if wanted else borne_out(backing)
    return found._replace(queries=tuple(typed.queries))
