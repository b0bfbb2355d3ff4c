"""A sentence as names, values, words with a grammatical job, and other words."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from kg_verify.language import relations
from kg_verify.language.relations import Lexicon
from kg_verify.language.splitting import QUOTED
from kg_verify.normalise import entity_names, quantities
from kg_verify.normalise.quantities import Value
from kg_verify.normalise.text import fold

_CLASSES = {
    "a": "a an some any another",
    "the": "the this these those",
    "be": "is are was were be been being am became",
    "have": "has have had having",
    "do": "do does did",
    "not": "not never no nt neither nor cannot",
    "and": "and but while whilst plus",
    "which": "which who that whom",
    "where": "where",
    "whose": "whose",
    "it": "it he she they him them",
    "its": "its his her their",
    "preposition": " ".join(relations.PREPOSITIONS),
    "filler": "also too either both even actually really indeed currently now still presently originally well yes "
    "yeah yep moreover furthermore however additionally today there all traditionally commonly typically "
    "usually mainly",
    "unclear": "i we you or if unless whether may might could would should can will must shall when what why how "
    "because than only formerly once previously perhaps possibly probably allegedly "
    "reportedly supposedly almost nearly except without",
}
CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_TOKEN = re.compile(
    r"""
      (?<=\w) ['’]s\b                               # The "'s" of "Acme's"
    | (?<=s) ['’] (?!\w)                            # The apostrophe of "Jones'"
    | (?<=\w) n['’]t\b                              # The "n't" of "wasn't"
    | [\u3040-\u30ff\u3400-\u9fff]                  # One Chinese or Japanese character
    | (?:[^\W\d_]\.){2,}                            # "U.S."
    | [A-Z]\. (?=[ ]?[A-Z])                         # The "J." of "J. Smith"
    | (?:Inc|Ltd|Co|Corp|St|Jr|Sr|Dr)\.             # "Inc."
    | \w+? (?=n['’]t\b)                             # The "was" of "wasn't"
    | \w+ (?: (?:[-–/.&]|['’](?!s\b)) \w+ )* [+#]*  # "word", "co-founder", "AT&T", "O'Brien", "C++"
    | [^\s"“”‘’'*`]                                 # Any other mark, except quotation marks and Markdown's
    """,
    re.VERBOSE,
)
# What a speaker says of their own knowing adds nothing to a claim. Nor do citation marks and these turns of phrase.
_ASIDES = re.compile(
    r"""
      ^\W*
      (?:
          (?: yes|yeah?|y[eu]p|of[ ]course|no|nope|well|oh|so|and|but|true|correct|right|sure|ok(?:ay)?
            | that['’]s[ ](?:true|right)|i[ ]agree
          ) (?:[,.!]+\s*|$)                                                               # "Of course, "
        | (?:yes|yeah?|yep|well|oh|so|and|but) [ ]                                        # "Well ", with no comma
      )*
      (?:
        (?: i | we | (?:do|did|have)[ ]you )                                              # "I", "Did you"
        (?: ['’]ve | [ ]have | [ ]had | [ ]do | [ ]just | [ ]didn['’]t | [ ]wasn['’]t )?  # " just"
        [ ] (?: know|knew|heard|reali[sz]ed|forgot|remember(?:ed)?|learn(?:ed|t)|read
              | understand|understood|aware
            ) (?:[ ]that)? \b                                                             # " heard that"
      )?
    | \[ \^? \d+ (?:[,–-][ ]?\d+)* \]                                                     # "[1, 2]", "[^3]"
    | \bin[ ]fact\b
    | \bas[ ]well\b (?![ ]as)                                                             # Not "as well as"
    | \bin[ ]addition\b (?![ ]to)                                                         # Not "in addition to"
    | ,[ ]right (?=\?)                                                                    # In "…, right?"
    | \bone[ ]of\b (?=[ ](?:the|its|his|her|their)\b)                                     # In "one of the founders"
    | \bthere[ ](?:is|are|was|were)\b (?=[ ](?:an?|some)[ ])                              # In "there is a city"
    | \bcan (?=[ ](?:be[ ]found|cause)\b)                                                 # In "can be found"
    | \bfirst (?=[ ](?:aired|broadcast|published|released|appeared)\b)                    # In "first aired"
    | (?<=made[ ]) out (?=[ ]of\b)                                                        # In "made out of"
    """,
    re.I | re.VERBOSE,
)
_SHORT_OF_APOSTROPHE = {"didnt", "doesnt", "dont", "isnt", "wasnt", "arent", "werent", "hasnt"}
_ADVERB = re.compile(r"[a-z]{3,}(?<![bp])(?<!fami)(?<!anoma)(?<!monopo)ly")
_JOINING = {"of", "de", "del", "la", "di", "da", "van", "von", "der", "al", "el", "du", "le", "los", "&"}
_LONGEST_NAME = 14
_YEARS = re.compile(r"\d{4}[-–]\d{4}")

# Of some texts, those that are names in the graph.
Known = Callable[[Collection[str]], Collection[str]]


@dataclass(eq=False)
class OldToken:
    # name, value, word, a class of CLASS_OF, "'s", or a punctuation mark.
    kind: str
    text: str
    start: int
    end: int
    value: Value | None = None
    # Whether a word is a verb, where a tagger has said so.
    verb: bool | None = None

    @cached_property
    def word(self) -> str:
        return fold(self.text).replace(" ", "" if self.text.lower().startswith("co-") else " ")


Token = OldToken


def _plain(text: str) -> list[Token]:
    found: list[Token] = []
    for match in _TOKEN.finditer(_ASIDES.sub(lambda aside: " " * len(aside[0]), text)):
        written = match[0]
        if written in _SHORT_OF_APOSTROPHE:
            found.append(Token(CLASS_OF[written[:-2]], written[:-2], *match.span()))
            kind = "not"
        elif written in ("'s", "’s", "'", "’"):
            kind = "be" if found and found[-1].kind in ("it", "which") else "'s"
        elif any(map(str.isalnum, written)):
            # In capitals, "US" and "IT" are names.
            kind = "word" if len(written) > 1 and written.isupper() else CLASS_OF.get(fold(written), "word")
            kind = "unclear" if kind == "word" and _ADVERB.fullmatch(written) else kind
        else:
            kind = written
        found.append(Token(kind, written, *match.span()))
    return found


def _capital(token: Token) -> bool:
    first = token.text[0]
    return (
        first.isalnum()
        and not token.text.islower()
        and (token.kind == "word" or (len(token.text) == 1 and token.start > 0))
        and not first.isdigit()
    )


def _years(token: Token) -> Iterator[Token]:
    """The three parts of "2000–2014"."""
    first, last, dash = token.text[:4], token.text[-4:], token.start + 4
    yield Token("value", first, token.start, dash, quantities.parse(first))
    yield Token("–", "–", dash, dash + 1)
    yield Token("value", last, dash + 1, token.end, quantities.parse(last))


class _Scanner:
    def __init__(self, text: str, lexicon: Lexicon, known: Known | None) -> None:
        self._text, self._lexicon, self._tokens = text, lexicon, _plain(text)
        self._values = {start: (end, value) for start, end, value in quantities.find(text)}
        self._quotes = {q.start() + len(q[0]) - len(q[0].lstrip("\"“‘'*")): q.end() for q in QUOTED.finditer(text)}
        spans = {self._written(i, j) for i in range(len(self._tokens)) for j in self._ends(i)} if known else set()
        self._known = set(known(spans)) if known else set()
        words = [token.word for token in self._tokens]
        phrases = ((i, size) for i in range(len(words)) for size in (2, 3, 4) if i + size <= len(words))
        # The places of words that belong to a relation's name, such as "prime minister".
        self._in_noun = {
            at: range(i, i + size)
            for i, size in phrases
            if all(token.kind == "word" for token in self._tokens[i : i + size])
            and lexicon.is_noun(words[i : i + size])
            for at in range(i, i + size)
        }

    def _written(self, first: int, last: int) -> str:
        return self._text[self._tokens[first].start : self._tokens[last].end]

    def _ends(self, first: int) -> Iterator[int]:
        """Where a name that starts here may end, the farthest first."""
        tokens = self._tokens
        if tokens[first].kind == "word" or (tokens[first].text[0].isupper() and tokens[first].kind != "the"):
            for last in reversed(range(first, min(first + _LONGEST_NAME, len(tokens)))):
                if tokens[last].kind in ("word", ")") or (last and tokens[last].text[0].isupper()):
                    yield last

    def _common(self, first: int, last: int) -> bool:
        """Whether the words are of the language, even if something in the graph is called so."""
        tokens = self._tokens[first : last + 1]
        words = [token.word for token in tokens if token.kind != "the"]
        named = any(map(_capital, tokens[1:])) or (first and _capital(tokens[0]))
        generic = " ".join(map(relations.singular, words)) in relations.generic_nouns()
        odd = tokens[0].kind != "word" and not any(map(_capital, tokens))
        before, after = self._tokens[first - 1].kind if first else "", self._tokens[last + 1 : last + 2]
        # "a planet" and "The sauce" describe something, whatever else is called so.
        described = before == "a" or (
            before == "the" and (first == 1 or any(t.text == "of" or _capital(t) for t in after))
        )
        phrase = self._in_noun.get(first, range(0))
        if odd or (last in phrase and len(phrase) > len(tokens)):
            return True
        return not named and (described or generic or self._lexicon.is_noun(words) or self._lexicon.is_verb(words[:1]))

    def _linked(self, first: int) -> int | None:
        ends = (last for last in self._ends(first) if self._written(first, last) in self._known) if self._known else ()
        return next((last for last in ends if not self._common(first, last)), None)

    def _until(self, first: int, end: int) -> int:
        return next((i for i in range(first, len(self._tokens)) if self._tokens[i].end > end), len(self._tokens)) - 1

    def _run(self, first: int) -> int | None:
        """The end of a run of capitalised words, with the particles and numbers inside it."""
        tokens, last = self._tokens, None
        for at in range(first, min(first + _LONGEST_NAME, len(tokens))):
            token = tokens[at]
            numbered = token.text[0].isdigit() and (last == at - 1 or token.start not in self._values)
            if self._values.get(token.start, (0,))[0] > token.end and last is not None:
                break
            if (_capital(token) and (token.kind == "word" or last is not None)) or numbered:
                last = at
            elif last is None or token.text not in _JOINING:
                break
        return last

    def _name(self, first: int) -> int | None:
        token, linked, run = self._tokens[first], self._linked(first), self._run(first)
        if linked is None and run is None and token.start not in self._quotes:
            return None
        if token.start in self._quotes:
            return max(first, self._until(first, self._quotes[token.start]))
        if (
            run is not None
            and (linked or 0) <= run
            and self._is_noun(first, run)
            and self._used_as_noun(first, run, linked)
        ):
            return None
        labels = token.text.isupper() and any(
            t.word in ("number", "code", "identifier") for t in self._tokens[first + 1 : first + 2]
        )
        if labels or (run in self._in_noun.get(first, ()) and linked is None):
            return None
        if run is not None and (linked or 0) < run and self._is_office(first, run):
            return None
        # A noun may have a capital before a name: "the Icebreaker Fram".
        opening = (not first or self._tokens[first - 1].kind == "the") and run is not None and run > first + 1
        titled = opening or self._lexicon.is_noun([token.word]) or token.word in relations.generic_nouns()
        if linked is None:
            # "President" before a name, or a common word that starts the sentence.
            if (
                run is None
                or (self._common(first, first) and not first and run == first)
                or (titled and self._linked_to(first + 1, run))
            ):
                return None
            return first if entity_names.country_of(token.text) and self._linked_to(first + 1, run) else run
        # A known name at the start of a longer one is another thing, as Paris is not Paris Hilton.
        if run is None or run <= linked or not _capital(self._tokens[linked + 1]):
            return linked
        two = self._linked_to(linked + 1, run) and (
            run > first + 1 or entity_names.region(self._tokens[run].text) or token.text.isupper()
        )
        return linked if two or self._is_noun(linked + 1, run) else run

    def _is_office(self, first: int, run: int) -> bool:
        """ "CEO of Acme" is not a name, as "University of Lyon" is."""
        at = next((at for at in range(first + 1, run) if self._tokens[at].text == "of"), first)
        meanings = self._lexicon.meanings(relations.noun_sense(token.word for token in self._tokens[first:at]))
        return any("ChangingProperty" in relation.traits and not relation.range for relation, _ in meanings)

    def _used_as_noun(self, first: int, last: int, linked: int | None) -> bool:
        """As "CEO" and "Prime Minister" are, unless they are a value: "is led by the Governor"."""
        before, after = self._tokens[max(0, first - 1)], self._tokens[last + 1 : last + 2]
        owned = before.kind in ("its", "'s", "whose", "a") or any(token.word in ("of", "is", "was") for token in after)
        return owned or linked is None

    def _linked_to(self, first: int, end: int) -> bool:
        return first <= end and (self._linked(first) or 0) >= end

    def _is_noun(self, first: int, last: int) -> bool:
        words = [token.word for token in self._tokens[first : last + 1]]
        return self._lexicon.is_noun(words) or " ".join(words) in relations.generic_nouns()

    def scan(self) -> Iterator[Token]:
        at, tokens = 0, self._tokens
        while at < len(tokens):
            if at and tokens[at - 1].word == "from" and _YEARS.fullmatch(tokens[at].text):
                yield from _years(tokens[at])
                at += 1
                continue
            token, last = tokens[at], self._name(at)
            end, value = self._values.get(token.start, (0, None))
            quoted = token.start in self._quotes and last is not None and quantities.parse(self._written(at, last))
            end, value = (tokens[last or 0].end, quoted) if quoted else (end, value)
            if value and (last is None or tokens[last].end <= end):
                if token.word in ("before", "after"):
                    yield Token("preposition", "in", token.start, token.start)
                yield Token("value", self._text[token.start : end], token.start, end, value)
                last = max(at, self._until(at, end))
            elif last is None or (at and tokens[at - 1].kind == "word" and self._follows_name(at, last)):
                yield token
            else:
                while last > at and tokens[last].kind in (".", ","):
                    last -= 1
                yield Token("name", self._written(at, last), token.start, tokens[last].end)
            at = (at if last is None else last) + 1

    def _follows_name(self, first: int, last: int) -> bool:
        """A capitalised noun after a name says what that is: "Serie D League"."""
        return first == last and _capital(self._tokens[first - 1]) and self._is_noun(first, last)


def tokens(text: str, lexicon: Lexicon, known: Known | None = None) -> list[Token]:
    """Names are those that the graph knows, what is in quotation marks, and runs of capitalised words."""
    found = [token for token in _Scanner(text, lexicon, known).scan() if token.kind != "filler"]
    if len(found) < 5 or found[0].word not in ("in", "on") or found[1].kind not in ("value", "name"):
        return found
    # "In 1990, Acme was founded" is read as if it ended with the year.
    rest = found[2 + (found[2].kind == ",") :]
    verb = next((at for at, token in enumerate(rest) if token.kind in ("word", "be", "have")), 0)
    end = next(
        (at for at, token in enumerate(rest) if at > verb and token.kind in (",", "and", "which", ".", ";", "!")),
        len(rest),
    )
    return [*rest[:end], *found[:2], *rest[end:]]


def says_nothing(text: str) -> bool:
    """As "Yes." does."""
    return len(text) < 50 and not any(token.text[0].isalnum() for token in _plain(text))
