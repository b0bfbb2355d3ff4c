"""What spaCy's tags and dependency tree say of one sentence."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import Any, NamedTuple

from kg_verify.language import relations
from kg_verify.language.logic import Atom
from kg_verify.language.old_tokens import Token
from kg_verify.normalise import entity_names
from kg_verify.store.facts import Modality

# Words that make a sentence somebody else's statement, or call it false.
_REPORTING_WORDS = (
    "according to", "reportedly", "allegedly", "supposedly", "purportedly", "rumou?r(?:s|ed)?", "den(?:y|ies|ied)",
    "said", "says?", "claim(?:s|ed)?", "believ(?:es?|ed)", "thought", "thinks?", "argu(?:es?|ed)", "alleg(?:es?|ed)",
    "myth", "hoax", "false(?:ly)?", "wrongly", "mistakenly", "untrue", "not true", "not the case",
)  # fmt: skip
_REPORTING = re.compile(rf"\b(?:{'|'.join(_REPORTING_WORDS)})\b", re.I)
# Verbs that do the same, but only to a clause that depends on them: "She wrote that …".
_TELLING = {
    "wrote",
    "writes",
    "reported",
    "reports",
    "told",
    "added",
    "noted",
    "stated",
    "states",
    "announced",
    "insisted",
}
# Words that leave it open whether a sentence is true. Case matters, since "May" and "Will" are names.
_HEDGING_WORDS = (
    "may", "might", "could", "would", "should", "will", "must", "[Ii]f", "[Uu]nless", "[Ww]hether", "[Pp]erhaps",
    "[Mm]aybe", "[Pp]ossibl[ye]", "[Pp]robably", "(?:un)?likely", "[Aa]pparently", "[Pp]resumably", "seem(?:s|ed)?",
    "suggest(?:s|ed)?", "unclear", "almost", "[Ss]uppose", "[Ii]magine", "or",
)  # fmt: skip
# One of them, or a closing question mark.
_HEDGING = re.compile(rf"\b(?:{'|'.join(_HEDGING_WORDS)})\b|\?\W*$")


class _Word(NamedTuple):
    text: str
    start: int
    tag: str
    role: str
    head: int


class Parse:
    """Copied into plain values, since each look at one of spaCy's tokens makes an object."""

    def __init__(self, parsed: Any, text: str) -> None:
        self._words = words = [_Word(word.text, word.idx, word.pos_, word.dep_, word.head.i) for word in parsed]
        self._starts, self._text = [word.start for word in words], text
        self._chunks = [words[chunk.start : chunk.end] for chunk in parsed.noun_chunks]
        self._reported, self._hedged = bool(_REPORTING.search(text)), bool(_HEDGING.search(text))
        self._governed = [word for word in words if word.role in ("xcomp", "ccomp", "csubj", "parataxis")]
        self.verbs = {word.start: word.tag in ("VERB", "AUX") for word in words}
        self._simple_past = [word.idx for word in parsed if word.tag_ == "VBD"]
        self._named: dict[int, Token] = {}

    def names(self) -> set[str]:
        """Those that capitals alone do not show: "107 Camilla", "Amatriciana sauce"."""
        found = set()
        for words in ([word for word in chunk if word.role != "det"] for chunk in self._chunks if len(chunk) > 1):
            if len(words) > 1 and all(word.text[0].isupper() for word in words[1:-1]):
                first, last = words[0], words[-1]
                numbered = first.text.isdigit() and last.text[0].isupper()
                proper = first.text[0].isupper() and (first.tag == "PROPN" or first.start > 0)
                common = last.text.islower() and not relations.built_in().is_noun([last.text])
                if numbered or (proper and common and not entity_names.country_of(first.text)):
                    found.add(self._text[first.start : last.start + len(last.text)])
        return found

    def modality(self, atom: Atom) -> Modality:
        heads = [self._words[word.head] for word in self._governed if atom.start <= word.start < atom.end]
        if self._reported or any(head.text.lower() in _TELLING for head in heads):
            return "reported"
        # "plans to buy", "doubts that it bought".
        verbs = (head.text.lower() for head in heads if head.start < atom.start and head.tag == "VERB")
        if self._hedged or atom.doubtful or not all(relations.built_in().is_verb([verb]) for verb in verbs):
            return "hedged"
        return "negated" if atom.negated else "stated"

    def finite_past(self, atom: Atom) -> list[str]:
        """Its verbs in the simple past: "was" and "worked", but not "has worked" or "a firm owned by"."""
        inside = (start for start in self._simple_past if atom.start <= start < atom.end)
        return [self._words[self._starts.index(start)].text.lower() for start in inside]

    def _span(self, token: Token) -> range:
        return range(bisect_right(self._starts, token.start) - 1, bisect_right(self._starts, token.end - 1))

    def note(self, tokens: list[Token]) -> None:
        self._named = {at: token for token in tokens if token.kind == "name" for at in self._span(token)}

    def _upward(self, at: int) -> list[int]:
        path = [at]
        while (head := self._words[path[-1]].head) != path[-1]:
            path.append(head)
        return path

    def _root(self, token: Token) -> int:
        return min(self._span(token), key=lambda at: len(self._upward(at)))

    def _through(self, start: int, end: int) -> set[Token]:
        """The names that the path between two words passes. Members of a list and appositions stand for each other."""
        up, down = self._upward(start), self._upward(end)
        top = next((at for at in up if at in down), None)
        steps = (step for side in (up, down) if top is not None for step in pairwise(side[: side.index(top) + 1]))
        passed = (head for child, head in steps if self._words[child].role not in ("conj", "appos"))
        return {self._named[head] for head in passed if head in self._named}

    def relates(self, subject: Token, value: Token) -> bool:
        """Whether the tree joins the two with no other name between them. The subject may be an earlier sentence's."""
        here = subject in self._named.values()
        common = not value.value and value not in self._named.values()
        end, starts = self._span(value)[-1] if common else self._root(value), [self._root(subject)] if here else []
        if common and self._words[end].tag not in ("NOUN", "PROPN"):
            return False
        if not here or self._words[starts[0]].role.startswith("nsubj"):
            # A pronoun or a description may stand for it.
            subjects = (at for at, word in enumerate(self._words) if word.role.startswith(("nsubj", "poss")))
            starts += [at for at in subjects if at not in self._named]
        return any(self._through(start, end) <= {subject, value} for start in starts)
