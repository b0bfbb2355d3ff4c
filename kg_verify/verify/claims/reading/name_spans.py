"""Link first: finds a sentence's names and values, and makes one token of each."""

from collections.abc import Callable, Collection, Iterator

from kg_verify.language import generic_nouns, senses, tokens
from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.normalise import entity_names, quantities
from kg_verify.verify.claims.reading.draft import Draft

# Of some texts, those that are names in the graph.
Known = Callable[[Collection[str]], Collection[str]]

# In tokens.
_LONGEST_NAME, _LONGEST_NOUN = 16, 3
# So many words of a name may be in lower case, apart from small ones: "Tomato and bread soup".
_MOST_IN_LOWER_CASE = 3
_PARTICLES = {"of", "de", "del", "la", "di", "da", "van", "von", "der", "den", "al", "el", "du", "le", "bin", "&"}
_ENDS_A_NAME = {"be", "have", "which", "where", "whose", "not", ";", "work"}


def _has_capital(token: Token) -> bool:
    """Scripts without case count as capitals."""
    return token.text[0].isalpha() and not token.text.islower()


def is_office(words: list[str], lexicon: Lexicon) -> bool:
    meanings = lexicon.meanings(senses.noun_sense(words))
    return any("ChangingProperty" in relation.traits and not relation.range for relation, _ in meanings)


class _NameScanner:
    def __init__(self, draft: Draft, lexicon: Lexicon, known: Known) -> None:
        self._text, self._lexicon, self._tokens = draft.text, lexicon, draft.tokens
        self._values = tokens.values(draft.text)
        self._first = next((at for at, token in enumerate(self._tokens) if token.word), 0)
        spans = [(first, last) for first in range(len(self._tokens)) for last in self._ends(first)]
        self._known = set(known({self._written(*span) for span in spans}))

    def _written(self, first: int, last: int) -> str:
        return self._text[self._tokens[first].start : self._tokens[last].end]

    def _words(self, first: int, last: int) -> list[str]:
        return [word for token in self._tokens[first : last + 1] for word in token.word.split()]

    def _kind_at(self, at: int) -> str:
        return self._tokens[at].kind if 0 <= at < len(self._tokens) else ""

    def _is_free(self, at: int) -> bool:
        token = self._tokens[at]
        return not token.used and token.kind not in ("work", "name", "person", "venue")

    def _ends(self, first: int) -> Iterator[int]:
        """Where a name that starts here may end."""
        opening, lower = self._tokens[first], 0
        if not (_has_capital(opening) or opening.text[0].isdigit()):
            return
        for last in range(first, min(first + _LONGEST_NAME, len(self._tokens))):
            token = self._tokens[last]
            lower += token.kind == "word" and token.text.islower()
            breaks = token.kind in _ENDS_A_NAME and not _has_capital(token) and token.quote is None
            if (
                breaks
                or (token.word and token.text[0] == "-")
                or lower > _MOST_IN_LOWER_CASE
                or not self._is_free(last)
            ):
                return
            if token.kind == ")" and (self._tokens[last - 1].text.isdigit() or "(" not in self._written(first, last)):
                return  # "Jaws (1975)" claims a year.
            is_subject = token.kind == "praise" and self._kind_at(last + 1) == "be"  # "Beloved was published"
            if (
                is_subject
                or token.kind in ("word", ")", "!")
                or (_has_capital(token) and last not in (self._first, first))
            ):
                yield last

    def _is_noun(self, first: int, last: int) -> bool:
        words = self._words(first, last)
        return self._lexicon.is_noun(words) or generic_nouns.is_generic(words)

    def _opens(self, at: int) -> bool:
        return at == self._first or self._kind_at(at - 1) in (";", "—", "–")

    def _is_ordinary(self, first: int, last: int) -> bool:
        """Whether capitalised words are words of the language here, even if something is called so."""
        words, after = self._words(first, last), self._kind_at(last + 1)
        if "of" in words and is_office(words[: words.index("of")], self._lexicon):
            return True
        if after == ":" and self._lexicon.is_noun(words):
            return True
        if self._tokens[first].kind == "the" and first == self._first:
            # "The capital" is not the book of that name, but "The Capital" is.
            return not any(map(_has_capital, self._tokens[first + 1 : last + 1])) or self._is_ordinary(first + 1, last)
        tail = [
            token.word for token in self._tokens[first + 1 : last + 1] if token.text.islower() and token.kind == "word"
        ]
        if tail and is_office(tail, self._lexicon):  # "US president"
            return True
        if entity_names.is_region_or_demonym(words[0]):  # "US President"
            return is_office(words[1:], self._lexicon)
        if self._opens(first) and after in ("preposition", ":") and self._lexicon.is_verb(words):
            return True
        if not self._is_noun(first, last) or after == "'s":
            return False
        owned = self._kind_at(first - 1) in ("possessive", "'s", "whose", "a")
        return owned or self._words(last + 1, last + 1) == ["of"] or is_office(words, self._lexicon)

    def _longest_known(self, first: int) -> int | None:
        ends = [last for last in self._ends(first) if self._written(first, last) in self._known]
        return next((last for last in reversed(ends) if not self._is_ordinary(first, last)), None)

    def _run(self, first: int) -> int | None:
        """The end of a run of capitalised words, with the particles and numbers inside it."""
        last = None
        for at in range(first, min(first + _LONGEST_NAME, len(self._tokens))):
            token, value = self._tokens[at], self._values.get(self._tokens[at].start)
            if not self._is_free(at) or (value and (value.end > token.end or last != at - 1)):
                break
            if token.quote != self._tokens[first].quote:
                break
            is_word = token.kind == "word" or (at != self._first and token.text != "I")
            capitalised = _has_capital(token) and is_word
            numbered = token.text[0].isdigit() and last == at - 1 and not (value and value.value and value.value.dated)
            if capitalised or numbered:
                last = at
            elif last is None or token.text not in _PARTICLES:
                break
        return last

    def _only_describes(self, first: int, last: int) -> bool:
        """As "French", "US" and "President" do before a name."""
        written = self._written(first, last)
        return bool(entity_names.country_of(written)) or self._is_noun(first, last)

    def _is_owner(self, last: int, run: int) -> bool:
        """Whether the words after a name, in a run of capitals, are an office of its."""
        after_article = any(token.kind == "the" for token in self._tokens[max(0, last - 3) : last])
        return run > last + 1 or after_article or self._tokens[run].text.isupper()

    def _cut(self, first: int, run: int) -> int | None:
        """Where a run that is no known name falls into a description and a name, or a name and an office."""
        for last in reversed(range(first, run)):
            rest = self._longest_known(last + 1)
            office = any(is_office(self._words(last + 1, end), self._lexicon) for end in range(last + 1, run + 1))
            written = self._written(first, last)
            # "Acme CEO Ann Lee" has an office in it, and "Stephen King" has none.
            if office and written in self._known and (rest is None or rest < run) and self._is_owner(last, run):
                return last
            if self._only_describes(first, last) and (office or (rest is not None and rest >= run)):
                return last
            # Two known names in a row may be a third, as Paris Hilton is. A whole name after an acronym is not.
            two = self._written(first, last) in self._known and rest is not None and rest >= run > last + 1
            if two and self._written(first, last).isupper():
                return last
        return None

    def _quoted(self, first: int) -> int | None:
        """Quotation marks hold one name. Emphasis does so if it holds a known one, or has a title's capitals."""
        quote = self._tokens[first].quote
        if not quote or (first and self._tokens[first - 1].quote == quote):
            return None
        inside = [at for at in range(first, len(self._tokens)) if self._tokens[at].quote == quote]
        words = [at for at in inside if self._tokens[at].kind not in (".", ",", ":", "!")]
        if not words or not all(map(self._is_free, inside)):
            return None
        titled = all(_has_capital(self._tokens[at]) for at in words if self._tokens[at].kind == "word")
        plain = self._text[quote[0] - 1] == "*" and not (titled and len(words) > 2)
        return None if plain else words[-1]

    def _name_end(self, first: int) -> int | None:
        known, run = self._longest_known(first), self._run(first)
        if run is None or (known is not None and known >= run):
            return known
        # "Ann Lee of Acme" are two names, and "Bank of Ulm" is one.
        if known and known > first and self._tokens[known + 1].text == "of" and self._longest_known(known + 2) == run:
            return known
        words = self._words(first, run)
        if ("of" in words and self._is_ordinary(first, run)) or self._length_of_noun(first) > run - first + 1:
            return None
        cut = self._cut(first, run)
        last = run if cut is None else cut
        if self._is_noun(first, last) or self._is_ordinary(first, last):
            return None
        return None if first == last and self._opens(first) and self._opens_plainly(first) else last

    def _opens_plainly(self, at: int) -> bool:
        """Whether the first word has its capital only as such: "Guitar hero Bo Lin", "Old capital:", "Priced at"."""
        following = self._tokens[at + 1 : at + 3]
        if self._tokens[at].word.endswith(("ed", "ing")) and self._lexicon.is_verb(self._words(at, at)):
            return self._kind_at(at + 1) in ("preposition", "word", "the")
        if len(following) < 2 or following[0].kind != "word" or not self._is_noun(at + 1, at + 1):
            return False
        return (following[1].kind == "word" and _has_capital(following[1])) or following[1].word in ("", "of")

    def _length_of_noun(self, first: int) -> int:
        """No name starts inside a capitalised noun such as "Prime Minister"."""
        ends = range(first + 1, min(first + _LONGEST_NOUN, len(self._tokens)))
        nouns = [last for last in ends if _has_capital(self._tokens[last]) and self._is_noun(first, last)]
        return max(nouns, default=first) - first + 1 if self._tokens[first].kind == "word" else 1

    def spans(self) -> Iterator[Token]:
        at = 0
        while at < len(self._tokens):
            token = self._tokens[at]
            found = self._values.get(token.start) if self._is_free(at) else None
            quoted = self._quoted(at)
            last = self._name_end(at) if quoted is None else quoted
            if last is not None and not (found and found.end >= self._tokens[last].end):
                written = self._written(at, last)
                value = quantities.parse(written) if quoted is not None else None
                found = Token("value" if value else "name", written, token.start, self._tokens[last].end, value)
            if found:
                yield found
            at += 1 if found else self._length_of_noun(at)
            while found and at < len(self._tokens) and self._tokens[at].start < found.end:
                at += 1


def join(draft: Draft, lexicon: Lexicon, known: Known) -> None:
    """Names are those that the graph knows, what is in quotation marks, and runs of capitalised words."""
    present = {token.start for token in draft.tokens}
    for span in list(_NameScanner(draft, lexicon, known).spans()):
        if span.start in present:
            draft.join(span.start, span.end, span.kind).value = span.value
    # "Ann and Bo Lin" may be Ann Lin and Bo Lin.
    for given, joining, other in zip(draft.tokens, draft.tokens[1:], draft.tokens[2:], strict=False):
        if [given.kind, joining.kind, other.kind] == ["name", "and", "name"] and " " not in given.text:
            for whole in known([f"{given.text} {other.text.split()[-1]}"]) if " " in other.text else ():
                draft.terms[given] = whole


def of_text(text: str, lexicon: Lexicon, known: Known = lambda texts: ()) -> list[Token]:
    """A text's tokens, with one for each name and value."""
    draft = Draft(text)
    join(draft, lexicon, known)
    return draft.tokens
