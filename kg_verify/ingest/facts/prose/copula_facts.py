"""The facts of a clause that says what something is: "Ulm is a city", "its mayor is called Ann Lee"."""

from collections.abc import Iterator

from kg_verify.ingest.facts.prose import noun_facts
from kg_verify.ingest.facts.prose.known_wordings import has_range, is_relation
from kg_verify.ingest.facts.prose.noun_phrases import End, NounPhrases, Proposed, as_written, proposals
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import entity_names

_LONGEST_MEASURE = 4


def _owners_around(verb: Word, phrases: NounPhrases) -> list[End]:
    """Peru, in "Peru, where the capital is Lima" and "Peru's currency is the sol and the capital is Lima"."""
    while verb.role in ("conj", "advcl") and verb.head and "where" not in verb.says("advmod"):
        verb = verb.head
        nouns = [noun for noun in verb.below("nsubj") if noun.is_noun and verb.lemma == "be"]
        if owners := [end for noun in nouns for end in noun_facts.owners_of(noun, phrases)]:
            return [end._replace(inferred=True) for end in owners]
    if verb.role == "relcl" and "where" in verb.says("advmod"):
        name = verb.head
        if name and name.span and name.span.within:
            return [End(name.span.within[-1], "place", name)]
        return phrases.of_clause(verb)
    opening = [word for word in verb.objects("in") if word.index < verb.index]
    return [end for end in phrases.named(*opening) if end.kind == "place"]


def of_subject_noun(verb: Word, values: list[End], phrases: NounPhrases) -> Iterator[Proposed]:
    """The subject names the relation: "the mayor of Ulm is Ann Lee"."""
    for subject in verb.subjects():
        if not subject.span:
            nouns = noun_facts.descriptions(subject)
            yield from noun_facts.described(values, nouns, verb, phrases, _owners_around(verb, phrases))


def where_or_when(verb: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    """ "Acme's headquarters are in Ulm", "its first flight was on 3 May 1990"."""
    values = phrases.named(*verb.objects("in", "on", "at"))
    for subject in verb.subjects():
        takes_place = subject.is_noun and has_range(noun_facts.relation_name(subject), "Place")
        fitting = [value for value in values if value.kind == "date" or takes_place]
        yield from noun_facts.described(fitting, [subject], verb, phrases, [])


def measures(verb: Word, ends: list[End]) -> list[Proposed]:
    """ "Is 30 m high", "lies at 30 m above sea level"."""
    size = verb.following
    if size and size.lower == "at":
        size = size.following
    if size is None or size.kind != "number":
        return []
    words, word = list[str](), size.following
    while word and len(words) < _LONGEST_MEASURE:
        words.append(word.lower)
        if has_range(" ".join(words), "Number"):
            return proposals(ends, " ".join(words), [as_written(size)], verb)
        word = word.following
    return []


def _adjective(ends: list[End], word: Word, verb: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    """ "Is Polish", "is similar to Acme"."""
    for end in ends:
        yield from noun_facts.origin(end, word, verb)
    for link in word.below("prep"):
        yield from proposals(ends, f"is {word.lower} {link.lower}", phrases.things(*link.below("pobj")), verb)


def of_complement(verb: Word, ends: list[End], word: Word, phrases: NounPhrases) -> Iterator[Proposed]:
    things = [end for end in ends if end.kind != "common" or not is_relation(end.text)]
    if entity_names.country_of(word.text) and not word.modifiers():  # The tagger may take "Polish" for a noun.
        yield from _adjective(things, word, verb, phrases)
    elif word.is_noun or word.lower == "one":
        around = _owners_around(verb, phrases) or phrases.things(*verb.objects("of", "in", "for", "at"))
        yield from noun_facts.described(things, noun_facts.descriptions(word), verb, phrases, around)
    elif word.tag == "JJ":
        yield from _adjective(things, word, verb, phrases)
    is_named = any(end.inferred or (end.word.span and not word.span) for end in things)
    if not is_named:
        yield from of_subject_noun(verb, [end for end in phrases.ends(word) if not end.inferred], phrases)
