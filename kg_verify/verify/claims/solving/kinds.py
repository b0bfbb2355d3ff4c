"""Whether something is what a noun or an adjective says."""

import re
from collections.abc import Iterator

from kg_verify.language import generic_nouns, word_forms
from kg_verify.link import sameness
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.terms import Votes
from kg_verify.resolve.timing import PRESENT, When
from kg_verify.resolve.votes import Vote
from kg_verify.store import facts
from kg_verify.verify.claims.solving import held_values, offices, sexes, table_shapes
from kg_verify.verify.claims.solving.graph_questions import Meaning
from kg_verify.verify.claims.solving.judged import Judged, best, borne_out, contradicted, weighed_votes

# Words that make a noun mean something else: a vice president is no president.
_OTHERWISE = {"vice", "deputy", "assistant", "former", "ex", "non", "not", "fake", "anti", "predicted", "probably"}
# "Mercury (planet)" and "Béarnaise sauce" say what they are.
_NOUN_IN_NAME = re.compile(r"(?<=\()[^()]*(?=\)$)|(?<= )[a-z]+$")
# A member of the Green Party is a Green, and one of the Catholic Church a Catholic.
_FOLLOWINGS = {"party": "party", "religion": "church"}
_IS_DEAD = {"dead": True, "deceased": True, "alive": False}
_MOST_BESIDE = 5


def _is_narrower(words: set[str], wanted: set[str]) -> bool:
    """A "test pilot" is a pilot."""
    return wanted <= words and _OTHERWISE.isdisjoint(words - wanted)


def is_exactly(knowledge: Knowledge, vote: Vote[Stated], noun: str) -> bool:
    return sameness.words(vote.value.name) == sameness.words(noun) or offices.is_called(knowledge, vote, noun)


def stated(knowledge: Knowledge, thing: Referent, noun: str) -> Votes:
    """The statements, of any time, that give the noun as its type, occupation or office."""
    wanted = sameness.words(noun)
    typed = knowledge.gather(thing, "type").votes
    if " of " in noun:  # A mayor of New Ulm is no mayor of Ulm.
        return [vote for vote in typed if is_exactly(knowledge, vote, noun)]
    return [
        vote
        for vote in typed
        if _is_narrower(sameness.words(vote.value.name), wanted) or offices.is_called(knowledge, vote, noun)
    ]


def _shown(
    knowledge: Knowledge, thing: Referent, every: set[str], when: When
) -> Iterator[tuple[set[str], Vote[Stated]]]:
    """Those of the words that its relations show, or the relations that it is the value of."""
    lexicon = knowledge.lexicon
    in_name = _NOUN_IN_NAME.findall(thing.name)
    for iri, outward in knowledge.store.properties(thing.iris) if thing.iris else ():
        for relation, backward in lexicon.homes(iri):
            has = outward != backward
            nouns = [*lexicon.nouns(relation.name, swapped=has), *in_name, *(relation.subjects if has else ())]
            fitting = [words for words in map(sameness.words, nouns) if words <= every]
            for vote in (
                held_values.of(knowledge, thing, [Meaning(relation, not has)], when).votes[:1] if fitting else ()
            ):
                yield from ((words, vote) for words in fitting)


def _by_types(knowledge: Knowledge, thing: Referent, noun: str, when: When, describing: bool) -> Judged:
    """Several statements may each give some of the words: a "rock singer" plays rock and is a singer."""
    every = sameness.words(noun)
    wanted = set(every)
    if describing and len(every) > 1:
        wanted -= sameness.words(noun.split()[-1]) & generic_nouns.all_nouns()
    backing = []
    types = held_values.of(knowledge, thing, [Meaning(knowledge.lexicon.relation("type"), False)], when, onward=True)
    in_office = [vote for vote in types.votes if offices.is_called(knowledge, vote, noun)]
    if in_office or (" of " in noun and any(vote.witness.relation.name == "office" for vote in types.votes)):
        return borne_out(in_office or [vote for vote in types.votes if is_exactly(knowledge, vote, noun)])
    for vote in types.votes:
        words = sameness.words(vote.value.name)
        if words & wanted and (words <= every or _is_narrower(words, wanted)):
            wanted -= words
            backing.append(vote)
    for words, vote in _shown(knowledge, thing, every, when) if wanted else ():
        if words & wanted:
            wanted -= words
            backing.append(vote)
        if not wanted:
            break
    return Judged() if wanted else borne_out(backing)


def _by_following(knowledge: Knowledge, thing: Referent, noun: str, when: When) -> Judged:
    def stems(name: str, without: str = "") -> set[str]:
        return {word_forms.stem(word) for word in sameness.words(name) - {without}}

    backing = []
    for name, word in _FOLLOWINGS.items():
        found = held_values.of(knowledge, thing, [Meaning(knowledge.lexicon.relation(name), False)], when)
        backing += [vote for vote in found.votes if stems(vote.value.name, word) == stems(noun)]
    return borne_out(backing)


def _by_sex(knowledge: Knowledge, thing: Referent, noun: str) -> Judged:
    claimed = sexes.SEXES.get(noun.lower())
    sex, votes = sexes.of(knowledge, thing) if claimed else ("", [])
    return borne_out(votes) if sex == claimed else contradicted(votes)


def _by_death(knowledge: Knowledge, thing: Referent, noun: str, when: When) -> Judged:
    """A source that gives no death does not show that someone is alive."""
    if noun not in _IS_DEAD or when != PRESENT:
        return Judged()
    deaths = held_values.of(knowledge, thing, [Meaning(knowledge.lexicon.relation("death-date"), False)], when).votes
    return borne_out(deaths) if _IS_DEAD[noun] else contradicted(deaths, expected="")


def by_answer(knowledge: Knowledge, thing: Referent, words: str, when: When) -> Judged:
    """By a yes-or-no property with these words. A table's "no" is stored as a "yes" to "not …"."""
    wanted, lexicon = sameness.words(words), knowledge.lexicon
    sides: dict[bool, Votes] = {True: [], False: []}
    for iri, outward in knowledge.store.properties(thing.iris) if thing.iris else ():
        named = sameness.words(lexicon.label(iri))
        if outward and named - {"not", "is"} == wanted:
            for vote in held_values.of(knowledge, thing, [Meaning(lexicon.relation(iri), False)], when).votes:
                if (answer := vote.witness.fact.object) in ("true", "false"):
                    sides[(answer == "true") != ("not" in named)].append(vote)
    return weighed_votes(sides[True], sides[False])._replace(expected="")


def _named(knowledge: Knowledge, noun: str) -> list[Referent]:
    return [one for one in knowledge.linker.candidates(noun) if entity_names.key(noun) in one.keys]


def _singular(knowledge: Knowledge, noun: str) -> str:
    """As the graph spells it, since no rule tells "gases" from "bases"."""
    forms = [noun, noun.removesuffix("s"), noun.removesuffix("es")] if noun.islower() and noun.endswith("s") else []
    return next((form for form in forms if _named(knowledge, form)), noun)


def _by_class(knowledge: Knowledge, thing: Referent, noun: str, when: When) -> Judged:
    """By a column that sorts a table's rows into classes, of which the noun is one: "phase" for "a liquid"."""
    store, lexicon = knowledge.store, knowledge.lexicon
    own = {iri for iri, outward in store.properties(thing.iris) if outward and facts.is_heading(iri)}
    backing, against = [], []
    for claimed in _named(knowledge, noun):
        for iri in sorted(own.intersection(iri for iri, outward in store.properties(claimed.iris) if not outward)):
            homes = [Meaning(*home) for home in lexicon.homes(iri)]
            cells = [
                vote
                for vote in held_values.of(knowledge, thing, homes, when).votes
                if vote.witness.fact.property == iri
            ]
            backing += [vote for vote in cells if vote.value == claimed and table_shapes.shape(store, vote).classes]
            if len(homes) == 1 and when == PRESENT:
                against += [vote for vote in cells if table_shapes.rules_out(store, vote, claimed, noun)]
    return weighed_votes(backing, [vote for vote in against if table_shapes.shape(store, vote).classes])


def _by_first_word(knowledge: Knowledge, thing: Referent, noun: str, when: When) -> Judged:
    """A "landlocked country" is landlocked, and a country."""
    first, _, rest = noun.partition(" ")
    answer = by_answer(knowledge, thing, first, when) if rest else Judged()
    if answer.verdict != "supported":
        return answer
    others = judge(knowledge, thing, rest, when)
    return borne_out(answer.backing + others.backing) if others.verdict == "supported" else Judged()


def judge(
    knowledge: Knowledge, thing: Referent, noun: str, when: When = PRESENT, *, describing: bool = False
) -> Judged:
    """A noun that is `describing` only picks the thing out, so a last word such as "company" is not checked."""
    if not thing.iris:
        return Judged()
    noun = _singular(knowledge, noun)
    found = _by_types(knowledge, thing, noun, when, describing)
    if found.verdict == "supported":
        return found
    typed = knowledge.gather(thing, "type")
    return best(
        [
            Judged(beside=tuple(typed.votes[:_MOST_BESIDE]), queries=tuple(typed.queries)),
            _by_following(knowledge, thing, noun, when),
            _by_sex(knowledge, thing, noun),
            _by_death(knowledge, thing, noun, when),
            by_answer(knowledge, thing, noun, when),
            _by_first_word(knowledge, thing, noun, when),
            _by_class(knowledge, thing, noun, when),
        ]
    )
