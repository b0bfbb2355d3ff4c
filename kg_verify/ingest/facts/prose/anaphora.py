"""What each name, pronoun and description such as "the company" stands for, sentence by sentence."""

from collections import deque
from typing import Literal, NamedTuple

from kg_verify.ingest.facts.prose.capitalised_names import NameSpan
from kg_verify.ingest.facts.prose.known_names import KnownNames, Thing
from kg_verify.ingest.facts.prose.known_wordings import is_office, is_relation, is_role
from kg_verify.ingest.facts.prose.spacy_model import is_common
from kg_verify.ingest.facts.prose.word_lists import CLASSIFIERS, FEMALE, FIRMS, MALE, PEOPLE, PLACES, RELATIONAL
from kg_verify.ingest.facts.prose.word_tree import Word

_SEX_OF_PRONOUN = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her"), "female")
_SEX_OF_NOUN = dict.fromkeys(MALE, "male") | dict.fromkeys(FEMALE, "female")
_KIND_OF_NOUN = dict.fromkeys(FIRMS, "organisation") | dict.fromkeys(PLACES, "place")
# "He" and "she" look back over so many mentions. All else looks back one sentence.
_MENTIONS = 40
# A document's topic is named in its title or in the sentence after it.
_OPENING_SENTENCES = 2

# How prominent a mention is. Only a main clause's subject counts as a subject.
Standing = Literal["subject", "object", "other"]


class Meant(NamedTuple):
    thing: Thing
    # Whether it is not named here, and whether something else could be meant.
    inferred: bool = False
    ambiguous: bool = False
    # Whether somebody else who fits has been mentioned since, if only in passing.
    contested: bool = False


class _Occurrence(NamedTuple):
    thing: Thing
    sentence: int
    standing: Standing


def _own_standing(word: Word) -> Standing:
    while word.head and word.role in ("appos", "conj"):
        word = word.head
    if word.is_subject and word.head and word.head.role in ("ROOT", "conj", "ccomp"):
        return "subject"
    return "object" if word.is_subject or word.role in ("dobj", "attr") else "other"


def _standing(word: Word) -> Standing:
    """ "Its revenue rose" and "the mayor of Ulm is Ann Lee" are about the owner too."""
    owned = word.head if word.role == "poss" else None
    if word.head and word.preposition == "of":
        owned = word.head.head
    if owned and owned.head and _own_standing(owned) == "subject" and owned.lemma not in PEOPLE:
        has_value = any(one.is_value for one in owned.head.below("attr"))
        describes = owned.head.lemma == "be" and (is_relation(owned.lemma) or has_value)
        if describes or word.lower == "its":
            return "subject"
    return _own_standing(word)


def _is_empty_it(word: Word) -> bool:
    """As in "it is said that" and "it is hard to"."""
    verb = word.head
    if verb is None or not word.is_subject:
        return False
    if verb.below("ccomp"):
        return verb.lemma == "be" or verb.is_passive
    return bool(verb.below("acomp") and verb.below("xcomp"))


def _unnamed(word: Word) -> Thing | None:
    """A subject such as "her father" or "the war", which a pronoun may then mean."""
    if not word.is_noun or word.tag == "NNS" or _own_standing(word) != "subject" or word.head is None:
        return None
    is_named = any(one.is_name for one in word.below("appos"))
    if is_named or (word.head.lemma == "be" and any(one.span for one in word.head.below("attr"))):
        return None
    if word.lemma in PEOPLE or is_office(word.lemma):
        return Thing("", "person", _SEX_OF_NOUN.get(word.lemma, ""))
    phrase = [*word.modifiers(), word]
    is_term = phrase[0].index == 0 and word.children == phrase[:-1]
    return Thing(" ".join(one.text for one in phrase) if is_term else "", "common")


def _is_compound_name(noun: Word) -> bool:
    """As "the Kestrel rocket" is."""
    before = noun.modifiers()
    if noun.tag != "NN" or len(before) not in (1, 2, 3) or not before[0].is_name or not is_common(noun.text):
        return False
    if noun.below("poss") or noun.says("det") - {"the"} or noun.role in ("compound", "nmod", "attr", "appos"):
        return False
    has_other_name = any(one.is_name for one in (*before[1:], *noun.below("appos")))
    return not (has_other_name or noun.lemma in PEOPLE | RELATIONAL or is_office(noun.lemma))


class Anaphora:
    """For one document."""

    def __init__(self) -> None:
        self.names = KnownNames()
        # The latest comes first.
        self._seen: deque[_Occurrence] = deque(maxlen=_MENTIONS)
        self._sentence = 0
        # The latest sentence with a common noun in the plural as its subject.
        self._plural_at = -1

    def _near(self) -> list[_Occurrence]:
        return [one for one in self._seen if one.sentence >= self._sentence - 1]

    def _pick(self, fitting: list[_Occurrence]) -> Meant | None:
        """The latest subject. It is in doubt if an object that fits as well has come since."""
        if not fitting:
            return None
        latest = fitting[0]
        if all(one.thing is latest.thing for one in fitting):
            in_passing = all(one.standing == "other" for one in fitting)
            return Meant(latest.thing, True, in_passing and latest.thing is not self.names.topic)
        subject = next((one for one in fitting if one.standing == "subject"), None)
        if subject is None or subject.sentence < latest.sentence - 1:
            alone = all(one.thing is latest.thing for one in fitting if one.sentence == latest.sentence)
            return Meant(latest.thing, True, latest.standing != "object") if alone else None
        since = fitting[: fitting.index(subject)]
        rivals = [one for one in since if one.standing == "object" and one.thing is not subject.thing]
        return Meant(subject.thing, True, bool(rivals))

    def _person(self, sex: str) -> Meant | None:
        people = [one for one in self._seen if one.thing.may_be_person and one.thing.sex in ("", sex)]
        latest = people[0].thing if people else None
        # Somebody of unknown sex who was only mentioned in passing does not displace somebody of the right one.
        if any(one.thing.sex for one in people):
            here = [one for one in people if one.sentence == self._sentence]
            people = [one for one in people if one.thing.sex or one.standing == "subject" or one in here]
        found = self._pick(people)
        if found is None:
            return None
        thing, topic = found.thing, self.names.topic
        if topic and topic is not thing and topic.sex == sex:
            # A biography may go back to its subject at any time.
            return found._replace(ambiguous=True)
        if not thing.sex and not found.ambiguous:
            thing.sex, thing.kind = sex, "person"
            self.names.file_short_names(thing, thing.name)
        return found._replace(contested=thing is not latest)

    def _it(self) -> Meant | None:
        fitting = [one for one in self._near() if one.thing.may_be_it]
        if any(one.standing == "subject" for one in fitting):
            return self._pick(fitting)
        # An object is meant only after a sentence such as "Ann Lee founded Acme".
        return self._pick(fitting) if any(one.standing == "subject" for one in self._near()) else None

    def _they(self) -> Meant | None:
        """A club or a company, if it was the whole of the latest subject."""
        subjects = [one for one in self._near() if one.standing == "subject"]
        latest = {one.thing for one in subjects if one.sentence == subjects[0].sentence}
        if len(latest) != 1 or self._plural_at >= subjects[0].sentence:
            return None
        if len({one.thing for one in self._near() if not one.thing.may_be_it}) > 1:
            return None
        thing = latest.pop()
        return Meant(thing, True) if thing.kind in ("organisation", "name") else None

    def _compound(self, noun: Word) -> Meant | None:
        first, *others = noun.modifiers()
        if first.span and noun.lemma in CLASSIFIERS and not others:
            return Meant(self.names.thing(first, first.span, is_opening=False)[0])
        if noun.objects("of") or is_role(noun.lemma):
            return None
        name = " ".join(one.text for one in (first, *others, noun))
        return Meant(self.names.thing(noun, NameSpan(0, 0, name, "name"), is_opening=False)[0])

    def _described(self, noun: Word) -> Meant | None:
        """ "The company" is what was said to be one, or has the word in its name."""
        modified = noun.below("amod", "compound", "nummod", "appos", "acl") or noun.objects("of")
        if noun.tag != "NN" or modified or not noun.says("det") & {"the", "this"} or noun.role in ("attr", "appos"):
            return None

        def fits(thing: Thing) -> bool:
            return noun.lemma in thing.nouns or noun.lemma in thing.name.lower().split()

        topic, kind = self.names.topic, _KIND_OF_NOUN.get(noun.lemma)
        near = [one for one in self._near() if one.thing.name]
        fitting = [one for one in near if fits(one.thing)]
        if topic and (fits(topic) or kind == topic.kind == "organisation"):
            return Meant(topic, True, any(one.standing == "subject" and one.thing is not topic for one in fitting))
        if noun.lemma == "country":
            return self._pick(fitting or [one for one in near if one.thing.is_country])
        return self._pick(fitting or [one for one in near if one.thing.kind == kind and one.standing == "subject"])

    def _named(self, word: Word, span: NameSpan) -> Meant:
        is_first = not self._seen or self._seen[0].sentence < self._sentence
        is_prominent = word.role in ("ROOT", "poss") or _own_standing(word) == "subject"
        is_opening = self._sentence <= _OPENING_SENTENCES and is_first and is_prominent
        thing, ambiguous = self.names.thing(word, span, is_opening=is_opening)
        if word.head and word.role == "appos" and word.head.lemma in PEOPLE:
            thing.kind, thing.sex = "person", thing.sex or _SEX_OF_NOUN.get(word.head.lemma, "")
        return Meant(thing, ambiguous=ambiguous)

    def _meant(self, word: Word) -> Meant | None:
        if word.span:
            return self._named(word, word.span) if word.is_name else None
        if word.lower in _SEX_OF_PRONOUN:
            return self._person(_SEX_OF_PRONOUN[word.lower])
        if word.lower in ("it", "its"):
            return None if _is_empty_it(word) else self._it()
        if word.lower in ("they", "their"):
            return self._they()
        if not word.is_noun:
            return None
        return self._compound(word) if _is_compound_name(word) else self._described(word)

    def read(self, words: list[Word]) -> dict[Word, Meant]:
        self._sentence += 1
        self.names.next_sentence()
        found = {}
        for word in words:
            if meant := self._meant(word):
                found[word] = meant
            thing = meant.thing if meant else _unnamed(word)
            if thing and word.role != "compound":
                self._seen.appendleft(_Occurrence(thing, self._sentence, _standing(word)))
            if word.tag == "NNS" and _own_standing(word) == "subject":
                self._plural_at = self._sentence
        return found
