"""The facts that a clause states through its verb: with its object, and with each of its prepositions."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.ingest.facts.prose import copula_facts, noun_facts
from kg_verify.ingest.facts.prose.known_wordings import is_relation, of_wording
from kg_verify.ingest.facts.prose.noun_phrases import End, NounPhrases, Proposed, as_written, proposals
from kg_verify.ingest.facts.prose.word_lists import CLASSIFIERS, COPULAS, LIGHT, NAMING, PHASES
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.language import relations, senses

# With a verb that the ontology does not know, these tell the circumstances, and do not complete it.
_LOOSE = {"about", "during", "since", "through", "under", "within", "inside", "near"}
_PLACING = ("in", "at", "on", "within", "inside", "near", "from")
_BELONGING = {"location", "origin", "membership", "team", "league"}
_LYING = ("lie", "stand", "locate", "situate")


class _Complement(NamedTuple):
    preposition: str
    word: Word
    # Whether the preposition comes straight after the verb.
    is_first: bool


def _shares_far(verb: Word) -> bool:
    """In "Ann ran a firm, which grew, and won a prize", either may have won it."""
    word = verb.previous
    is_shared = verb.role == "conj" and not verb.below("nsubj", "nsubjpass")
    if is_shared and any(one.previous and one.previous.span for one in verb.below("aux", "auxpass")):
        # Its own subject was missed.
        return True
    while is_shared and word and word is not verb.head:
        if word.is_verb and word.role == "relcl":
            return verb.head is not None and word.index > verb.head.index
        word = word.previous
    return False


def _doers(verb: Word, phrases: NounPhrases) -> list[End]:
    """What a verb is said of."""
    head = verb.head
    if subjects := verb.subjects():
        ends = phrases.ends(*subjects)
        if verb.tag == "VBZ" and subjects[0].is_name and "and" in subjects[0].says("cc"):
            # "Pumps and Valves Division makes" is one name that was cut in two.
            return []
        return [end._replace(ambiguous=True) for end in ends] if _shares_far(verb) else ends
    if head is None or "to" in verb.says("aux"):
        return []
    if verb.role in ("acl", "relcl"):
        return [] if verb.lemma in NAMING and head.is_noun else phrases.of_clause(verb)
    if verb.role == "advcl" and verb.tag == "VBN":
        # ", followed by" goes on with a ranking or a story.
        shared = verb.index < head.index or (verb.lemma != "follow" and (head.is_passive or head.lemma == "be"))
    else:
        shared = (verb.role == "conj" and head.is_verb) or (verb.role == "xcomp" and head.lemma in PHASES)
    return _doers(head, phrases) if shared else []


def _complements(verb: Word) -> Iterator[_Complement]:
    """Its prepositions' objects. The parser hangs some on the name or date before: "founded in 1990 by Ann Lee"."""
    holders = [verb, *(word for word in verb.below("dobj") if word.span)]
    for holder in holders:
        for link in (one for first in holder.below("prep", "agent", "dative") for one in (first, *first.below("conj"))):
            if holder is not verb and link.lower not in ("in", "on", "at", "by"):
                continue
            is_first = link.previous is verb or link.previous in verb.below("prt", "advmod")
            for word in link.below("pobj"):
                if (
                    holder is verb
                    or holder.is_value
                    or holder.role == "dobj"
                    or word.kind == "date"
                    or link.lower == "by"
                ):
                    yield _Complement(link.lower, word, is_first)
                if word.span or (link.lower in ("of", "in", "by") and word.is_noun and not word.below("det")):
                    holders.append(word)
    yield from (_Complement("in", word, False) for word in verb.below("npadvmod") if word.kind == "date")


def _classified(ends: list[End], wording: str, noun: Word, verb: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    """ "Lies in the state of Texas" also says which state, and "plays for the club Ulm" which club."""
    belongs = any(relation.name in _BELONGING for relation, _ in of_wording(wording))
    if not (belongs and noun.lemma in (*CLASSIFIERS, "country", "city") and is_relation(noun.lemma)):
        return
    for value in phrases.one(noun):
        if not value.inferred and noun.lower not in value.text.lower():
            fitting = [end for end in ends if end.kind != "person" or value.kind != "place"]
            yield from proposals(fitting, noun.lemma, [value], verb)


def _direct(verb: Word, name: str, ends: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    wording = f"is {name}" if verb.is_passive else name
    # "Ranked Acme as", "turned Acme into".
    goes_on = verb.below("dative", "xcomp", "ccomp") or verb.says("prep") & {"as", "with", "to", "into", "among"}
    is_incomplete = verb.lemma in LIGHT or verb.is_passive or goes_on
    if (is_incomplete and not of_wording(wording)) or (verb.below("oprd", "xcomp") and not verb.is_passive):
        return
    if is_relation(wording) and not relations.built_in().is_verb([wording]):
        # As a property, "ranks" would be taken for the noun.
        return
    for word in verb.below("dobj", "oprd")[:1]:
        if word.kind == "date" or (word.is_value and noun_facts.is_partial(word, verb)):
            return
        counts = [as_written(one) for one in word.below("nummod") if one.kind == "number"]
        if not (counts and word.lemma in ("people", "person", "worker", "staff")):
            yield from proposals(ends, wording, phrases.ends(word), verb)
        elif not noun_facts.is_partial(word, verb):
            yield from proposals(ends, wording, counts[:1], verb)


def _completes(verb: Word, name: str, complement: _Complement) -> bool:
    """Whether a verb with no object says something whole with this one preposition."""
    preposition, word, is_first = complement
    if not verb.is_passive:
        # In "Acme bought … in 2010" with its object misread, it was not Acme that was bought.
        after = verb.following
        object_missed = (after and (after.is_name or after.tag == "DT")) or (word.is_value and of_wording(f"{name} by"))
        if object_missed or preposition == "by" or verb.below("xcomp"):
            return False
    if of_wording(f"{name} {preposition}"):
        return True
    if verb.lemma in LIGHT or preposition in _LOOSE or verb.below("xcomp", "ccomp", "oprd", "acomp", "attr"):
        return False
    if word.is_value:
        # "She returned in 1889" is only a part of "she returned to Ulm in 1889".
        return word.role == "pobj" and len(verb.below("prep", "agent", "advmod")) == 1
    return is_first or preposition == "by"


def _indirect(verb: Word, name: str, ends: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    objects = verb.below("dobj")
    for complement in _complements(verb):
        preposition, word, _ = complement
        wording = f"{name} {preposition}"
        if objects:
            # "Ann founded Acme in 1990" says when Acme was founded.
            if of_wording(wording) and preposition in ("in", "on") and not verb.is_passive:
                values = [end for end in phrases.named(word) if end.kind in ("date", "place")]
                yield from proposals(phrases.things(*objects), wording, values, verb)
        elif preposition == "as" and word.is_noun and not phrases.named(word):
            if of_wording(wording):
                yield from noun_facts.described(ends, noun_facts.descriptions(word), verb, phrases, [])
        elif preposition in senses.PREPOSITIONS and _completes(verb, name, complement):
            yield from proposals(ends, wording, phrases.ends(word), verb)
            yield from _classified(ends, wording, word, verb, phrases)


def _of_copula(verb: Word, ends: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    if complements := verb.below("attr", "acomp", "oprd"):
        for word in complements:
            yield from copula_facts.of_complement(verb, ends, word, phrases)
    elif not any(end.kind != "common" or not is_relation(end.text) for end in ends):
        yield from copula_facts.where_or_when(verb, phrases)
    else:
        for preposition, word, is_first in _complements(verb):
            if is_first and preposition in _PLACING:
                yield from proposals(ends, f"is {preposition}", phrases.things(word), verb)
                yield from _classified(ends, f"is {preposition}", word, verb, phrases)


def _of_action(verb: Word, ends: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    name = " ".join([verb.lower.replace("co-", "co"), *verb.says("prt")])
    if verb.role == "xcomp" and verb.head and of_wording(f"{verb.head.lower} {name} in"):
        name = f"{verb.head.lower} {name}"
    is_where = verb.role == "relcl" and "where" in verb.says("advmod") and not verb.below("dobj", "prep", "xcomp")
    if is_where and of_wording(f"{name} in"):
        # "Ulm, where she was born".
        yield from proposals(ends, f"{name} in", phrases.of_clause(verb), verb)
    yield from _direct(verb, name, ends, phrases)
    yield from _indirect(verb, name, ends, phrases)


def of_verb(verb: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    ends = _doers(verb, phrases)
    if verb.lemma in ("be", *_LYING):
        yield from copula_facts.measures(verb, ends)
    if verb.lemma in COPULAS:
        yield from _of_copula(verb, ends, phrases)
    elif verb.lemma == "have":
        yield from noun_facts.possessed(ends, verb.below("dobj"), verb, phrases)
    elif not ends and verb.lemma in _LYING:
        yield from copula_facts.where_or_when(verb, phrases)
    elif not ends and verb.lemma in ("call", "name", "include", "know"):
        # "The mayor of Ulm is called Ann Lee."
        nouns = [noun for noun in verb.subjects() if noun.tag == "NNS" or verb.lemma != "include"]
        if nouns and is_relation(noun_facts.relation_name(nouns[0])):
            values = phrases.ends(*verb.below("oprd", "dobj"), *verb.objects("as"))
            yield from copula_facts.of_subject_noun(verb, values, phrases)
    elif verb.tag not in ("VB", "VBG") or verb.below("aux") or verb.role in ("acl", "xcomp", "conj", "ROOT"):
        yield from _of_action(verb, ends, phrases)
