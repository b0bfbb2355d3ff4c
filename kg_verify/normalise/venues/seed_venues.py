"""The venues that ontology/venues.ttl describes."""

from collections import defaultdict
from functools import cache

from kg_verify.files import bundled
from kg_verify.normalise.text import fold
from kg_verify.normalise.venues.venue_words import VenuePhrase, phrase_of, same_phrase, words_of


class Seeds:
    """The venues of ontology/venues.ttl."""

    def __init__(self) -> None:
        self.venues = bundled.descriptions("venues.ttl")
        self.acronyms: dict[str, str] = {}
        self.names: dict[str, list[tuple[VenuePhrase, str]]] = defaultdict(list)
        # Each venue's names and acronyms.
        self.phrases: dict[str, list[VenuePhrase]] = defaultdict(list)
        for venue, facts in self.venues.items():
            for acronym in facts["acronym"]:
                self.acronyms[fold(acronym).replace(" ", "")] = venue
                self.phrases[venue].append(phrase_of(words_of(acronym)))
            for label in facts["prefLabel"] + facts["altLabel"]:
                phrase = phrase_of(words_of(label))
                self.names[phrase.initials].append((phrase, venue))
                self.phrases[venue].append(phrase)

    def kind(self, venue: str) -> str:
        return self.venues[venue]["type"][0]

    def label(self, venue: str) -> str:
        return self.venues[venue]["prefLabel"][0]

    def year_shift(self, venue: str) -> int:
        return sum(map(int, self.venues[venue]["yearShift"]))

    def yearly_volume(self, ids: tuple[str, ...], year: int) -> int | None:
        """The volume of a meeting that has one a year."""
        firsts = [int(first) for venue in ids for first in self.venues[venue]["yearOfVolumeOne"]]
        return year - firsts[0] + 1 if firsts else None

    def was_workshop(self, phrase: VenuePhrase) -> bool:
        """Whether the phrase is what a conference was called while it was a workshop."""
        labels = self.names.get(phrase.initials, ()) if phrase.meeting == "workshop" else ()
        return any(
            label.meeting == "workshop" and self.kind(venue) == "Conference" and same_phrase(phrase, label)
            for label, venue in labels
        )

    def is_called(self, venue: str, words: tuple[str, ...], name: str) -> bool:
        """Whether a name has one of the venue's acronyms as it is written, or a name that needs no "Conference"."""
        facts, written = self.venues[venue], f" {' '.join(words)} "
        if any(f" {' '.join(words_of(acronym))} " in written for acronym in facts["acronym"]):
            return True
        for label in facts["prefLabel"] + facts["altLabel"]:
            phrase = phrase_of(words_of(label))
            if phrase.meeting:
                continue
            # A short name needs its society too: ACM Multimedia is a conference, and IEEE MultiMedia a journal.
            if same_phrase(phrase, VenuePhrase(words, "")) if len(phrase.words) > 2 else fold(label) in fold(name):
                return True
        return False

    def named(self, phrase: VenuePhrase, whole: bool) -> str | None:
        """The venue that a phrase names. `whole` says that the phrase is all of the name, and not a part of it."""
        labels = self.names.get(phrase.initials, ())
        # Labels for the same kind of meeting come first: "Proceedings of the ACM on Management of Data" is a
        # journal, though it could pass for the conference.
        for label, venue in sorted(labels, key=lambda name: name[0].meeting != phrase.meeting):
            if same_phrase(phrase, label) and self._stands_for(phrase, label, venue, whole):
                return venue
        return None

    def _stands_for(self, phrase: VenuePhrase, label: VenuePhrase, venue: str, whole: bool) -> bool:
        """The same words are not enough: "Machine Learning" is a journal, and also part of many meetings' names."""
        distinctive = len(phrase.words) > 2
        if self.kind(venue) != "Conference":
            if phrase.meeting and not label.meeting:
                return False
            return whole or distinctive
        # Any workshop may share a short topic with a conference.
        if phrase.meeting == "workshop" and label.meeting != "workshop" and len(label.words) < 4:
            return False
        return bool(phrase.meeting) or distinctive or (whole and not label.meeting)

    def workshops_host(self, word: str) -> str | None:
        """The meeting whose workshops a word stands for, as "cvprw" does."""
        return self.acronyms.get(word[:-1]) if len(word) > 4 and word.endswith("w") else None

    def abbreviated(self, words: tuple[str, ...]) -> list[str]:
        """The venues of a phrase that is nothing but acronyms."""
        joined = "".join(words)
        if venue := self.acronyms.get(joined) or self.workshops_host(joined):
            return [venue]
        return [self.acronyms[word] for word in words] if all(word in self.acronyms for word in words) else []


@cache
def seeds() -> Seeds:
    return Seeds()
