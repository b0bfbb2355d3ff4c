"""Finds the names in a sentence. Capitals give a name's extent, and spaCy's entities its kind and the hard cases."""

import re
from typing import Literal, NamedTuple

from kg_verify.ingest.facts.prose.known_wordings import is_office
from kg_verify.ingest.facts.prose.spacy_model import is_common, is_small
from kg_verify.ingest.facts.prose.word_lists import FIRMS, HONORIFICS, NAMED_AFTER, PARTICLES, PLACES, RANKS
from kg_verify.normalise import entity_names, quantities
from kg_verify.normalise.measures import Value

Kind = Literal["person", "organisation", "place", "name", "common", "date", "number"]
_KIND_OF_LABEL: dict[str, Kind] = {"PERSON": "person", "ORG": "organisation", "GPE": "place", "LOC": "place"}
_LEGAL_FORMS = r"Inc|Incorporated|Ltd|Limited|LLC|PLC|plc|Corp|Corporation|Company|Co|GmbH|AG|S\.A|N\.V|Pvt"
LEGAL_FORM = re.compile(rf"(?:,? (?:{_LEGAL_FORMS})\.?)+$")
_AFTER_COMMA = re.compile(rf"(?:{_LEGAL_FORMS}|Jr|Sr)\.?")
WORD = re.compile(
    r"""
      (?:[^\W\d_]\.){2,} (?:[A-Z]\b)? | [A-Z]\.(?=[ ]\w)                       # "U.S.", "J."
    | (?:St|Mt|Dr|Mrs?|Ms|Prof|Jr|Sr|Inc|Ltd|Co|Corp|Pvt|Bros|No)\.
    | \w+(?=n't\b) | n't\b | 's\b
    | \w+ (?: (?:[-–&/.]|'(?!s\b)) \w+ )* [+#]*                                # "co-founder", "AT&T", "C++"
    | \S
    """,
    re.VERBOSE,
)
# These stand inside a name only if spaCy takes the whole for one entity.
_LINKS = ("and", "for", "for the", "on", "the", "'s", "'", "and the")
# An identifier such as "0317-8471", or an ordinal that begins a name.
_CODE = re.compile(r"\d+(?:[-/][\dA-Z]+)+\b|\d+(?:st|nd|rd|th)(?= [A-Z])")
# After the first name of "an Austin, Texas-based firm".
_BASED = re.compile(r", [A-Z][\w ]+-based")
_CAPITAL_NEXT = re.compile(" [A-Z]")
_PLACE_NEXT = re.compile(r", ([A-Z]\w+(?: [A-Z]\w+)?)(?:,| is | has )")


class NameSpan(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind
    value: Value | None = None
    # The places that follow it after commas, as in "Austin, Texas".
    within: tuple[str, ...] = ()


class Labelled(NamedTuple):
    """One of spaCy's entities."""

    start: int
    end: int
    label: str


def _is_capitalised(word: str) -> bool:
    """Also "iPhone", "3M" and "al-Farabi"."""
    return word != word.lower() and word != "I"


def _is_plain_word(text: str) -> bool:
    """A month, a nationality, a post, "the City" or "Ulm-based" has a capital, and is no name."""
    if text.lower() in PLACES | FIRMS or (text.istitle() and is_small(text)) or RANKS.issuperset(text.split()):
        return True
    is_nationality = entity_names.country_of(text) and not entity_names.region(text)
    is_adjective = re.search(r"-[a-z]+(?:ed|ing|born)$", text)
    return bool(
        len(text) == 1 or re.fullmatch(quantities.MONTH, text) or is_office(text) or is_nationality or is_adjective
    )


def _ends_foreign_name(name: str, word: str) -> bool:
    """As the second word of "Quercus robur" does."""
    is_english = any(is_common(one) or is_small(one) for one in (word, name))
    return word.isalpha() and name.isalpha() and not (name.isupper() or is_english or word in PARTICLES)


class NameFinder:
    """For one sentence. `opens_with_name` says that its first word has a capital elsewhere too."""

    def __init__(self, text: str, labelled: list[Labelled], *, opens_with_name: bool) -> None:
        self._text, self._labelled, self._opens_with_name = text, labelled, opens_with_name

    def _label(self, start: int, end: int) -> str:
        """Of the entity that covers most of a stretch."""
        covering = (one for one in self._labelled if 2 * (min(end, one.end) - max(start, one.start)) > end - start)
        return next((one.label for one in covering), "")

    def _name(self, start: int, end: int) -> NameSpan:
        text = self._text[start:end]
        kind = _KIND_OF_LABEL.get(self._label(start, end), "name")
        if entity_names.region(text):
            kind = "place"
        elif LEGAL_FORM.search(text):
            kind = "organisation"
        elif kind == "person" and (text.split()[-1] in NAMED_AFTER or re.search(r"\d|\b(?!III)[A-Z]{3}\b", text)):
            kind = "name"
        return NameSpan(start, end, text, kind)

    def _first_is_name(self, word: re.Match[str]) -> bool:
        """Whether the first word of a sentence or a quotation would have its capital anywhere."""
        text, label = word[0], self._label(*word.span())
        if is_small(text):
            return len(text) > 1 and text.isupper()
        if self._opens_with_name or entity_names.region(text):
            return True
        if not label and re.fullmatch(r"[A-Z][a-z]+(?:ly|ing)", text):
            return False
        place = _PLACE_NEXT.match(self._text, word.end())
        if not is_common(text) or label not in ("", "DATE", "CARDINAL", "ORDINAL"):
            return True
        if place and entity_names.region(place[1]):
            return True
        # "Guitarist Ann Lee" begins with a common noun, but "Ivy Lee" does not.
        whole_names = (one.start for one in self._labelled if " " in self._text[one.start : one.end])
        goes_on = bool(_CAPITAL_NEXT.match(self._text, word.end()))
        return goes_on and word.end() + 1 not in whole_names and not is_office(text)

    def _may_begin(self, word: re.Match[str]) -> bool:
        before = self._text[: word.start()]
        if not before.strip("\"' ") or before.endswith((' "', ". ")):
            return self._first_is_name(word)
        return word[0] not in ("The", "A", "An")

    def _only_describes(self, left: NameSpan, word: re.Match[str]) -> bool:
        """As the first words of "President Ann Lee", "Polish Ann Lee" and "Acme CEO" do."""
        person_follows = any(one.start == word.start() and one.label == "PERSON" for one in self._labelled)
        last = left.text.split()[-1]
        if last.endswith("-based"):
            return True
        if last in RANKS and self._label(word.start(), word.end()) == "PERSON" and word[0] not in RANKS:
            return RANKS.issuperset(left.text.split())
        if is_office(last):
            return person_follows or last.isupper()
        if person_follows and entity_names.country_of(left.text):
            return bool(_CAPITAL_NEXT.match(self._text, word.end()))
        return bool(re.fullmatch("C[A-Z]O", word[0]))

    def _is_one_body(self, left: NameSpan, word: re.Match[str]) -> bool:
        """As "the Park and Garden Society" is, whose second half has no article."""
        has_article = self._text[: left.start].lower().endswith("the ")
        are_common = is_common(left.text.split()[-1]) and is_common(word[0])
        are_places = entity_names.region(left.text) or entity_names.region(word[0])
        is_whole = left.text.split()[-1] in NAMED_AFTER or entity_names.country_of(left.text)
        return has_article and are_common and not (are_places or is_whole)

    def _joins(self, left: NameSpan, word: re.Match[str]) -> bool:
        """Whether a capitalised word goes on with the name before it."""
        between = self._text[left.end : word.start()].strip()
        if not between:
            return not self._only_describes(left, word)
        if between == ",":
            return bool(_AFTER_COMMA.fullmatch(word[0]))
        is_full_name = entity_names.family_name(left.text) and _CAPITAL_NEXT.match(self._text, word.end())
        if between == "&" and is_full_name and not self._text[: left.start].lower().endswith("the "):
            return False  # "Ann Lee & Bo Lin"
        if PARTICLES.issuperset(between.split()):
            return True
        covering = [one.label for one in self._labelled if one.start < left.end and word.end() <= one.end]
        if between in ("of", "of the"):
            is_person = left.kind == "person" and " " in left.text
            joined = is_common(left.text.split()[-1]) or not (is_person or left.text.isupper())
            return joined and not is_office(left.text)
        if between == "at":
            return left.text.startswith("University of ")
        if between == "and" and self._is_one_body(left, word):
            return True
        if between not in _LINKS or covering in ([], ["PERSON"]):
            return False
        if between == "and" and not re.search(" of | for ", left.text):
            # "Acme Pumps and Valves", but not "Acme and Beta Labs".
            return " " in left.text and is_common(word[0]) and not _CAPITAL_NEXT.match(self._text, word.end())
        return not (between == "'s" and left.kind == "place")

    def names(self, taken: set[int]) -> list[NameSpan]:
        """Those outside the offsets that are `taken`."""
        found: list[NameSpan] = []
        for word in WORD.finditer(self._text):
            if word.start() in taken or word[0].rstrip(".") in (*HONORIFICS, "Professor"):
                continue
            if not (_is_capitalised(word[0]) or _CODE.match(self._text, word.start())):
                if found and found[-1].end + 1 == word.start() and _ends_foreign_name(found[-1].text, word[0]):
                    found[-1] = self._name(found[-1].start, word.end())._replace(kind="name")
            elif found and self._joins(found[-1], word):
                found[-1] = self._name(found[-1].start, word.end())
            elif self._may_begin(word):
                found.append(self._name(*word.span()))
        return [name for name in found if not (_is_plain_word(name.text) or _BASED.match(self._text, name.end))]
