"""What a noun phrase stands for, as the end of a triple."""

from collections.abc import Iterable
from typing import NamedTuple

from kg_verify.ingest.facts.prose.anaphora import Meant
from kg_verify.ingest.facts.prose.capitalised_names import Kind
from kg_verify.ingest.facts.prose.known_names import Thing
from kg_verify.ingest.facts.prose.known_wordings import is_role
from kg_verify.ingest.facts.prose.spacy_model import is_common
from kg_verify.ingest.facts.prose.word_lists import CURRENT, NAMING, PLACES, VAGUE
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.language import word_classes
from kg_verify.normalise import entity_names

_RELATIVES = {"who", "whom", "which", "that", "whose", "where"}
_LONGEST_PHRASE = 4


class End(NamedTuple):
    text: str
    kind: Kind
    word: Word
    thing: Thing | None = None
    # As in `Meant`.
    inferred: bool = False
    ambiguous: bool = False
    contested: bool = False

    @property
    def is_value(self) -> bool:
        return self.kind in ("date", "number")


class Proposed(NamedTuple):
    subject: End
    wording: str
    object: End
    # The verb of its clause, or else the name that it is said of.
    anchor: Word


def proposals(subjects: Iterable[End], wording: str, values: list[End], anchor: Word) -> list[Proposed]:
    return [Proposed(subject, wording, value, anchor) for subject in subjects for value in values]


def as_written(word: Word) -> End:
    return End(word.text, word.kind, word)


def listed(word: Word) -> list[Word]:
    """The word and the other members of its list."""
    found = [word]
    for member in found:
        following = member.below("conj")
        if member.is_name:
            # The parser takes the second of "A, B and C" for another name of the first.
            following += [one for one in member.below("appos") if one.is_name and one.below("conj", "appos")]
        found += [one for one in following if not one.is_verb]
    return found


def plain_words(noun: Word) -> list[str]:
    """Its phrase in lower case, back to the nearest name, nationality or word of praise."""
    words = [noun.lower]
    for word in reversed(noun.modifiers()):
        is_empty = word_classes.CLASS_OF.get(word.lower) in ("praise", "filler") or word.lower in CURRENT
        is_proper = word.span or entity_names.country_of(word.text) or (word.text[0].isupper() and "-" in word.text)
        if is_empty or is_proper or word.below("conj") or word.tag == "VBG":
            break
        words.insert(0, word.lower)
    return words


def is_vague(noun: Word) -> bool:
    if noun.lemma in VAGUE and not noun.below("compound"):
        return True
    return any(word.tag in ("JJR", "JJS") or (word.lower in VAGUE and not word.is_noun) for word in noun.modifiers())


def is_title(noun: Word, name: Word) -> bool:
    """Whether a noun says what the name after it is, as in "chemist Ann Lee" and "the firm Acme", but not "rat DNA"."""
    is_person = name.kind == "person" and " " in name.text
    is_set_off = name.previous is not noun or noun.tag == "NNS"
    return is_person or is_set_off or is_role(noun.lemma) or any(word.below("det", "poss") for word in (noun, name))


def names_after(noun: Word) -> list[Word]:
    """The name in "the chemist Ann Lee", "a firm called Acme" or "the city of Ulm"."""
    found = [one for one in noun.below("appos") if one.before_comma is noun and is_title(noun, one)]
    for verb in noun.below("acl"):
        if verb.lemma in NAMING and verb.before_comma is noun:
            found += verb.below("oprd", "dobj")
    if noun.lower in (*PLACES, "order", "genus", "genre") and noun.says("det", "amod", "compound") == {"the"}:
        found += noun.objects("of")
    return [one for one in found if one.is_name]


def _adjacent_name(clause: Word) -> Word | None:
    """The name just before "where", or before "which" in "the mayor of Ulm, which"."""
    opener = next((one for one in clause.children if one.lower in ("where", "which")), None)
    before = opener.before_comma if opener else None
    if not (opener and before and before.is_name and clause.head and clause.head.is_noun):
        return None
    return before if opener.lower == "where" or is_role(clause.head.lemma) else None


def _follows_another(clause: Word, name: Word) -> bool:
    """Whether the parser has hung a clause on an earlier member of a list than the one that it follows."""
    before = min([clause, *clause.children], key=lambda word: word.index).before_comma
    return before is not None and before.is_name and before is not name and before.role == "conj"


def _may_go_higher(end: End, noun: Word, clause: Word) -> bool:
    """In "a branch of Acme founded in 1990", either may have been founded then."""
    opening = {word.lower for child in clause.children for word in (child, *child.below("poss"))}
    if "who" in opening:
        return not (end.kind == "organisation" or (end.thing and end.thing.may_be_person))
    higher = noun.head.head if noun.head and noun.preposition else None
    if higher is None or not (higher.is_noun or higher.is_name) or noun in names_after(higher):
        return False
    return opening.isdisjoint(("whose", "where")) and not ("which" in opening and higher.role == "attr")


def _is_whole(noun: Word) -> bool:
    """Whether common nouns stand for something without any other words, as "red granite" does."""
    before = noun.modifiers()
    if before and before[0].index + len(before) != noun.index:
        return False
    if not noun.is_noun or is_vague(noun) or len(before) >= _LONGEST_PHRASE:
        return False
    if noun.below("det", "poss", "nummod") or noun.objects("of", "for", "to", "on", "with", "into", "about"):
        return False
    if any(one.tag == "VBN" or "that" in one.says("nsubj", "dobj", "nsubjpass") for one in noun.below("relcl", "acl")):
        return False
    return not any(word.below("conj") or (word.span and not is_common(word.text)) for word in before)


def _is_adjective(word: Word) -> bool:
    """As in "the English speaking world"."""
    return bool(word.following and word.following.tag.startswith(("NN", "VBG", "JJ")))


def _is_no_name(word: Word) -> bool:
    """A capitalised word that is counted, owned or short for something: "60% White", "Acme's House", "the Prize"."""
    if any(one.kind == "number" for one in word.below("nummod")):
        return True
    if not is_common(word.text) or word.text.isupper() or word.kind == "place" or word.role == "attr":
        return False
    is_owned = any(one.tag != "PRP$" for one in word.below("poss"))
    return is_owned or bool(word.previous and word.previous.lower == "the")


class NounPhrases:
    """For one sentence."""

    def __init__(self, meant: dict[Word, Meant]) -> None:
        self._meant = meant

    def of_clause(self, clause: Word) -> list[End]:
        """What a relative clause or a participle is said of. In "Acme is a firm based in Ulm" that is Acme."""
        noun = _adjacent_name(clause) or clause.head
        if noun and noun.is_name and _follows_another(clause, noun):
            return []
        nearest = noun
        while noun and noun.lower not in _RELATIVES:
            found = [end for end in self.one(noun) if not end.is_value]
            if found and noun is not nearest:
                return found
            if found:
                return [end._replace(ambiguous=end.ambiguous or _may_go_higher(end, noun, clause)) for end in found]
            if any(one.is_name for one in noun.objects("of")):
                # In "a branch of Acme, founded in 1990", the parser's choice is a guess.
                return []
            if noun.role == "attr" and noun.head and noun.head.lemma == "be":
                return self.named(*noun.head.subjects())
            describes = noun.role == "conj" or (noun.role == "appos" and noun.head and noun.head.is_name)
            noun = noun.head if describes and noun.is_noun else None
        return []

    def one(self, word: Word) -> list[End]:
        """What one phrase names, without the rest of its list."""
        if word.is_name and _is_no_name(word):
            return []
        if meant := self._meant.get(word):
            thing = meant.thing
            return [End(thing.name, thing.kind, word, thing, *meant[1:])] if thing.name else []
        if word.span:
            return [as_written(word)]
        if word.lower in _RELATIVES:
            clause = next((one for one in word.above() if one.role == "relcl"), None)
            return self.of_clause(clause) if clause else []
        return self.named(*names_after(word)) if word.is_noun else []

    def named(self, *words: Word) -> list[End]:
        """The named things and the values that phrases and their lists stand for."""
        return [end for word in words for member in listed(word) for end in self.one(member)]

    def things(self, *words: Word) -> list[End]:
        return [end for end in self.named(*words) if not end.is_value]

    def ends(self, *words: Word) -> list[End]:
        """Also things that have no name, such as "radium"."""
        found = []
        for member in (member for word in words for member in listed(word)):
            if named := self.one(member):
                found += named
            elif entity_names.country_of(member.text) and not member.modifiers() and not _is_adjective(member):
                # A language or a people.
                found.append(End(member.text, "common", member))
            elif _is_whole(member) and member not in self._meant:
                found.append(End(" ".join(word.text for word in (*member.modifiers(), member)), "common", member))
        return found
