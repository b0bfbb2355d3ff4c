"""The things that a document has named so far, and the shorter names that they go by."""

import re
from dataclasses import dataclass, field

from kg_verify.ingest.facts.prose.capitalised_names import LEGAL_FORM, Kind, NameSpan
from kg_verify.ingest.facts.prose.spacy_model import is_common
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import entity_names
from kg_verify.normalise.entity_names import key

# So that memory stays flat in a long document, the names that were used longest ago are forgotten.
_MOST_REMEMBERED = 5000
_MOST_NAMESAKES = 3
_BIRTH_NAME = re.compile(r"\b(?:born|née) ((?:[^\W\d_a-z][\w-]+ ?){2,4})(?:[;,]|$)")
_PLACING = ("in", "at", "near")
_GENERATION = re.compile(r"\b(?:Jr|Sr|I+|IV)\b")


@dataclass(eq=False)
class Thing:
    # Empty for one that is only described, such as "her father".
    name: str
    kind: Kind
    sex: str = ""
    # Whether it has been called by a short name, which a later namesake then does not take over.
    goes_short: bool = False
    # What it has been said to be: "company".
    nouns: set[str] = field(default_factory=set)

    @property
    def may_be_person(self) -> bool:
        if self.kind in ("person", "place", "common"):
            return self.kind == "person"
        return bool(entity_names.family_name(self.name)) and not is_common(self.name.split()[-1])

    @property
    def is_country(self) -> bool:
        region = entity_names.region(self.name)
        return region is not None and region.level == "country"

    @property
    def may_be_it(self) -> bool:
        """spaCy often takes a lone name for a person's."""
        return self.kind != "person" or (self.name.isalpha() and not self.sex)


def _is_acronym(short: str, name: str) -> bool:
    initials = "".join(letter for letter in name if letter.isupper())
    return short.isupper() and len(short) > 1 and short in (initials, "".join(word[0] for word in name.split()).upper())


def _same_person(one: str, other: str) -> bool:
    """Whether two names differ only in that one has middle names."""
    short, long = sorted((one.split(), other.split()), key=len)
    return len(short) == 2 and short == [long[0], long[-1]] and not _GENERATION.search(one + " " + other)


class KnownNames:
    def __init__(self) -> None:
        # What the document is about: its title, or else its first subject.
        self.topic: Thing | None = None
        self._whole: dict[str, Thing] = {}
        self._short: dict[str, list[Thing]] = {}
        # The other names that were found in the latest sentence.
        self.aliases: list[tuple[Thing, str]] = []
        self._new: list[Thing] = []

    def next_sentence(self) -> None:
        self.aliases, self._new = [], []
        for names in (self._whole, self._short):
            while len(names) > _MOST_REMEMBERED:
                del names[next(iter(names))]

    def _shorten(self, thing: Thing, short: str) -> None:
        others = [other for other in self._short.pop(key(short), []) if other is not thing]
        self._short[key(short)] = [*others[-_MOST_NAMESAKES:], thing]

    def file_short_names(self, thing: Thing, name: str) -> None:
        bare = LEGAL_FORM.sub("", name)
        words = bare.split()
        if bare != name:
            self._shorten(thing, bare)
            # "Acme Systems Inc." is "Acme", but a subsidiary is not its parent, whose name was known first.
            if len(words) > 1 and thing is self.topic and not entity_names.region(words[0]):
                self._shorten(thing, words[0])
        elif thing.kind == "person" and 1 < len(words) <= 4 and not _GENERATION.search(name):
            for short in (words[0], words[-1], f"{words[0]} {words[-1]}", " ".join(words[-2:])):
                self._shorten(thing, short)

    def _alias(self, thing: Thing, name: str) -> None:
        self._whole[key(name)] = thing
        self.aliases.append((thing, name))

    def _lengthened(self, span: NameSpan, is_opening: bool) -> Thing | None:
        """The thing whose name this is with a legal form, or in an article's opening, with middle names."""
        topic = self.topic
        if (
            is_opening
            and topic
            and _same_person(topic.name, span.text)
            and (topic.may_be_person or span.kind == "person")
        ):
            topic.kind = "person"
            return topic
        known = self._whole.get(key(LEGAL_FORM.sub("", span.text)))
        return known if known and known.kind != "person" and not entity_names.region(known.name) else None

    def _shortened(self, word: Word, span: NameSpan) -> list[Thing]:
        found = self._short.get(key(span.text), [])
        if span.within or word.preposition in _PLACING or (span.kind == "place" and word.preposition in ("from", "to")):
            return [thing for thing in found if thing.kind != "person"]
        if not word.is_subject and word.role != "poss":
            # "Ann Lee founded Lee".
            return [thing for thing in found if thing.kind != "person" or thing not in self._new]
        return found

    def _read_aside(self, thing: Thing, aside: str) -> None:
        names = (thing.name, LEGAL_FORM.sub("", thing.name))
        if any(_is_acronym(aside, name) for name in names) and key(aside) not in self._whole:
            self._alias(thing, aside)
        if re.search(r"\bborn\b", aside):
            thing.kind = "person"
            self.file_short_names(thing, thing.name)
        if born := _BIRTH_NAME.search(aside):
            self._alias(thing, born[1].strip())
            self.file_short_names(thing, born[1].strip())

    def thing(self, word: Word, span: NameSpan, *, is_opening: bool) -> tuple[Thing, bool]:
        """What a name stands for, and whether it could as well stand for another."""
        namesakes = self._shortened(word, span)
        if self.topic and self.topic.kind == "person" and self.topic in namesakes and " " not in span.text:
            # In a biography the family name is its subject's, even once a town of that name has been mentioned.
            return self.topic, False
        found = self._whole.pop(key(span.text), None)
        if found is None and namesakes:
            usual = [thing for thing in namesakes if thing is self.topic or thing.goes_short] or namesakes
            found = usual[-1]
            if found.kind == "person":
                found.goes_short = found.goes_short or len(usual) == 1
                return found, len(usual) > 1
            self._alias(found, span.text)
        if found is None and (found := self._lengthened(span, is_opening)):
            self._alias(found, span.text)
            self.file_short_names(found, span.text)
        if found is None:
            found = Thing(span.text, span.kind)
            self._new.append(found)
            if self.topic is None and is_opening:
                self.topic = found
                # spaCy misses many people.
                found.kind = "person" if found.may_be_person and word.aside[-4:].isdigit() else found.kind
            self.file_short_names(found, span.text)
        self._whole[key(span.text)] = found
        self._read_aside(found, word.aside)
        # "Acme (Canada)" may be another company than Acme.
        return found, found not in self._new and found.kind != "place" and bool(entity_names.region(word.aside))
