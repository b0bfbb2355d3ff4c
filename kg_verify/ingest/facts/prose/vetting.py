"""Which proposed triples are likely enough to be kept, and how likely."""

from kg_verify.ingest.facts.prose.known_wordings import is_kind_of, is_office, of_wording
from kg_verify.ingest.facts.prose.noun_facts import IS_A
from kg_verify.ingest.facts.prose.noun_phrases import End, Proposed
from kg_verify.ingest.facts.prose.sentence_spans import may_lie_in
from kg_verify.ingest.facts.prose.spacy_model import is_common
from kg_verify.language.relations import Relation

# A triple's confidence, and what it is multiplied by for each doubt about the reading.
_SURE = 0.9
_DOUBT = 0.9
# With more words than this between a verb and an end, the parser is often wrong.
_FAR = 12
_KINDS_OF_RANGE = {
    "Date": ("date",),
    "Number": ("number", "date"),
    # spaCy takes many places for people or firms.
    "Place": ("place", "name", "organisation", "person"),
}
# In the past tense, only these take an object without a name: "discovered radium", but not "made progress".
_OF_UNNAMED = ("discoverer", "inventor")
# Somebody who "appeared" or "was released" on a day is no work.
_OF_WORKS = ("release-date", "published-in", "start-date", "opening-date")


def _fits(relation: Relation, value: End) -> bool:
    if relation.range:
        return value.kind in _KINDS_OF_RANGE[relation.range]
    return not value.is_value or is_kind_of(relation, "name")


def meanings(proposal: Proposed) -> list[Relation]:
    """The ontology's relations that it states."""
    named = of_wording(proposal.wording)
    if proposal.object.is_value:
        # A value is nothing's subject: "bought 20%" names no acquisition.
        named = [(one, swapped) for one, swapped in named if not swapped]
    return [one for one, swapped in named if _fits(one, proposal.subject if swapped else proposal.object)]


def _is_plural_word(end: End) -> bool:
    """Such as "Democrats", which says nothing of which ones."""
    return end.kind in ("name", "person") and end.text.endswith("s") and is_common(end.text[:-1])


def _is_meaningful(proposal: Proposed, stated: list[Relation]) -> bool:
    """A phrase of common nouns means something by itself only in a known relation, or as a term of art."""
    subject, value, verb = proposal.subject, proposal.object, proposal.anchor
    if of_wording(proposal.wording) and not stated and verb.lemma not in ("be", "have"):
        return False
    if any(_is_plural_word(end) for end in (subject, value)) and not (stated or verb.lemma == "be"):
        return False
    if subject.kind == "common" and all(map(is_common, subject.text.split())):
        # Only as a sentence's first words: "Radium was discovered by Ann Lee".
        return (
            bool(stated) and subject.word.tag != "NNS" and subject.word.index <= 1 and verb.index > subject.word.index
        )
    if value.kind == "number":
        return (bool(stated) and "%" not in value.text) or verb.lemma in ("be", "have")
    if value.kind != "common":
        return True
    if is_office(value.text):
        return False
    is_object = value.word.role == "dobj" or (value.word.role == "conj" and verb.below("dobj"))
    if is_object and verb.tag in ("VBD", "VBN"):
        return any(relation.name in _OF_UNNAMED for relation in stated)
    # "Is made with rye" and "specialises in law", but not "went to sleep" or "was used in addition".
    if value.word.preposition not in ("", "of") and verb.lemma != "be" and verb.tag != "VBZ":
        return bool(stated) and verb.is_passive and value.word.preposition != "in"
    return bool(stated) and verb.tag != "VBG"


def confidence(proposal: Proposed) -> float | None:
    """None for one that is not to be kept."""
    subject, value = proposal.subject, proposal.object
    stated = meanings(proposal)
    if subject.is_value or subject.text == value.text or not _is_meaningful(proposal, stated):
        return None
    is_person = subject.thing and not subject.thing.may_be_it
    if is_person and any(relation.name in _OF_WORKS for relation in stated):
        return None
    if (
        subject.ambiguous
        or value.ambiguous
        or (proposal.wording == "is in" and not may_lie_in(subject.text, value.text))
    ):
        return None
    distance = max(abs(end.word.index - proposal.anchor.index) for end in (subject, value))
    doubts = [
        subject.inferred or value.inferred,
        subject.contested or value.contested,
        not stated,
        "common" in (subject.kind, value.kind) and proposal.wording != IS_A,
        # A value's own noun stands beside it, however long the list.
        distance > _FAR and not (value.is_value and proposal.anchor.lemma == "have"),
    ]
    # A wrong value of a single-valued relation would refute the right one.
    is_single = any("FunctionalProperty" in relation.traits for relation in stated)
    is_plain = bool(stated) or (value.is_value and proposal.anchor.lemma in ("be", "have"))
    if doubts.count(True) > (2 if is_plain and not is_single else 1):
        return None
    return _SURE * _DOUBT ** doubts.count(True)
