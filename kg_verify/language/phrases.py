"""Noun phrases: what each stands for, and what it says along the way."""

from typing import NamedTuple

from kg_verify.language import relations
from kg_verify.language.logic import IS_A, Atom, Term, Triple, Variable, Wording
from kg_verify.language.old_tokens import Token
from kg_verify.language.relations import Lexicon
from kg_verify.normalise import entity_names

# Adjectives that do not narrow the noun.
_IDLE = {
    "current",
    "main",
    "total",
    "own",
    "overall",
    "typical",
    "traditional",
    "actual",
    "present",
    "home",
    "key",
    "official",
}
_NAMING = {"called", "named", "titled", "entitled"}
_END = Token("end", "", 0, 0)
_DEEPEST = 8
STARTS = ("name", "value", "word", "a", "the", "it", "its")


class Phrase(NamedTuple):
    term: Term
    # The noun that says what it is, as "state" does in "the state of Texas".
    noun: tuple[str, ...] = ()
    # The statement that relates it to its possessor.
    link: Atom | None = None


class Phrases:
    """A cursor over a sentence's tokens, which gathers statements."""

    def __init__(self, tokens: list[Token], lexicon: Lexicon, topic: Token | None) -> None:
        self.tokens, self.lexicon, self.at = tokens, lexicon, 0
        self.atoms: list[Atom] = []
        self.unread: list[tuple[int, int]] = []
        # What a pronoun may stand for.
        self.topic: Term | None = topic
        # The last thing mentioned, which a relative clause attaches to.
        self.last: Term | None = None
        self.doubtful = False
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if 0 <= self.at + ahead < len(self.tokens) else _END

    def take(self, *kinds: str) -> Token | None:
        if (token := self.peek()).kind not in kinds:
            return None
        self.at += 1
        return token

    def skip(self) -> None:
        """Passes over a token that is not understood."""
        token, self.doubtful = self.peek(), True
        joined = self.unread and self.unread[-1][1] == self.peek(-1).end
        self.unread.append((self.unread.pop()[0] if joined else token.start, token.end))
        self.at += 1

    def say(self, start: int, *readings: Triple, describing: bool = False) -> Atom:
        end = max(token.end for token in self.tokens[: self.at])
        self.atoms.append(Atom(list(readings), start, end, doubtful=self.doubtful, describing=describing))
        return self.atoms[-1]

    def verb_length(self, ahead: int = 0) -> int:
        """How many words make a verb here, as far as the words themselves tell."""
        first = self.peek(ahead)
        if first.kind != "word":
            return 0
        if self.peek(ahead + 1).kind == "word" and self.lexicon.is_verb([first.word, self.peek(ahead + 1).word]):
            return 2
        if first.verb is not None:
            return int(first.verb)
        inflected = first.word.endswith(("ed", "ing")) or relations.is_irregular(first.word)
        known = self.lexicon.is_verb([first.word])
        return int(
            (known and (inflected or not self.lexicon.is_noun([first.word])))
            or first.word.endswith("ed")
            or (relations.is_irregular(first.word) and not self.lexicon.is_noun([first.word]))
        )

    def _nouns(self) -> list[Token]:
        """The words of a noun, up to a verb. A relation's name may have a preposition in it, or a verb's form."""
        for size in range(7, 1, -1):
            run = self.tokens[self.at : self.at + size]
            plain = len(run) == size and all(token.kind in ("word", "preposition", "the") for token in run)
            if plain and run[-1].kind == "word" and self.lexicon.is_noun(" ".join(t.word for t in run).split()):
                self.at += size
                return run
        found: list[Token] = []
        while (token := self.peek()).kind == "word":
            # A plural that is followed by a name is a verb: "the company makes X".
            acts = (
                token.verb is None and token.word.endswith("s") and self.peek(1).kind in ("name", "the", "a", "value")
            )
            if found and (self.verb_length() or acts or token.word in _NAMING):
                break
            found.append(token)
            self.at += 1
        return found

    def noun(self) -> tuple[tuple[str, ...], Token | None]:
        """A noun's words, and the noun as one token."""
        found = self._nouns()
        words = tuple(" ".join(token.word for token in found).split())
        while len(words) > 1 and words[0] in _IDLE and not self.lexicon.is_noun(words):
            words = words[1:]
        return words, Token("name", " ".join(words), found[0].start, found[-1].end) if found else None

    def is_a(self, term: Term, noun: Token) -> None:
        """For a noun that introduces a name or stands for one."""
        if relations.singular(noun.text) not in relations.generic_nouns():
            self.say(noun.start, Triple(term, IS_A, noun), describing=True).end = noun.end

    def _apposed(self) -> Token | None:
        """A name that directly follows a noun, or is introduced by "called"."""
        ahead = int(self.peek().kind == ",")
        ahead += self.peek(ahead).word in _NAMING and self.peek(ahead).kind == "word"
        if self.peek(ahead).kind not in ("name", "value"):
            return None
        self.at += ahead + 1
        return self.peek(-1)

    def _possessed(self, owners: list[Term], start: int, *, definite: bool) -> Phrase | None:
        """After "Acme's", "its" or "has a": a relation's noun, and perhaps its value."""
        count = self.take("value")
        words, noun = self.noun()
        if not noun:
            return Phrase(count) if count else None
        term: Term | None = count
        valued = self.peek().text == "of" or (
            self.peek().kind == "preposition"
            and not definite
            and self.peek().text in ("in", "on")
            and self.peek(1).kind == "value"
        )
        if not term and valued and self.peek(1).kind in ("name", "value", "the"):
            self.at += 1
            term = (inner := self.phrase()) and inner.term
        term = term or self._apposed() or Variable(noun.text, definite, noun)
        self.last = term
        link = self.say(start, *(Triple(owner, Wording(words), term) for owner in owners), describing=definite)
        return Phrase(term, (), link)

    def _of(self, words: tuple[str, ...], noun: Token, start: int, definite: bool) -> Phrase | None:
        """After "the founder of"."""
        if not (owner := self.phrase()):
            return None
        place = words[-1] in ("city", "town", "state", "country", "province", "region", "village", "county", "district")
        if (
            (place or (words[-1] in relations.generic_nouns() and not self.lexicon.is_noun(words)))
            and isinstance(owner.term, Token)
            and not (
                self.peek().kind == "be" and self.peek(1).kind in ("name", "the") and start == self.tokens[0].start
            )
        ):
            return Phrase(owner.term, words)
        if words == ("name",):
            return owner
        if (self.peek().kind, self.peek(1).kind) == ("and", "name") and self.peek(2).kind in (".", "end"):
            self.at += 2
            owner = Phrase(Variable(f"{owner.term.text} and {self.peek(-1).text}", equals=[owner.term, self.peek(-1)]))
        term = Variable(f"{noun.text} of {owner.term.text}", definite)
        return Phrase(term, (), self.say(start, Triple(owner.term, Wording(words), term), describing=True))

    def _common(self, article: Token | None, owners: list[Term], start: int) -> Phrase | None:
        origin = None
        if self.peek().kind == "name" and self.peek(1).kind == "word" and entity_names.country_of(self.peek().text):
            origin = self.take("name")
        words, noun = self.noun()
        if not noun:
            return None
        definite, related = bool(article and article.kind == "the"), self.lexicon.is_noun(words)
        generic = relations.singular(" ".join(words)) in relations.generic_nouns()
        preposition = self.peek().text if self.peek().kind == "preposition" else ""
        owned = preposition == "of" or (related and not generic and preposition in ("for", "in", "at", "to"))
        found: Phrase | None
        if owned and self.peek(1).kind in STARTS and not (owners and self.peek(1).kind == "value"):
            self.at += 1
            found = self._of(words, noun, start, definite)
        elif owners and related and (not generic or self.peek().kind == "be"):
            self.at = next(at for at, token in enumerate(self.tokens) if token.start == noun.start)
            found = self._possessed(owners, start, definite=True)
        else:
            name = self._apposed()
            bare = definite and not name and self.peek().kind not in ("which", "where", "whose", "preposition")
            term = (
                name
                or (self.topic if bare and self.topic in owners else None)
                or (Variable(noun.text, definite) if article else noun)
            )
            if name or article:
                self.is_a(term, noun)
            self.last, found = term, Phrase(term, words)
        if found and origin:
            self.say(origin.start, Triple(found.term, Wording(("is",), "from"), origin)).end = origin.end
        return found

    def _named(self, owners: list[Term], start: int, article: Token | None) -> Phrase | None:
        if self.peek().kind == "value" and owners and self.peek(1).kind == "word":
            return self._possessed(owners, start, definite=False)
        name = self.last = self.tokens[self.at]
        self.at += 1
        if self.peek().kind != "word" or self.verb_length():
            return Phrase(name)
        before, (words, noun) = self.at, self.noun()
        # A plural noun after a name may as well be its verb.
        acts = (
            len(words) == 1
            and words[0].endswith("s")
            and name.kind == "name"
            and self.peek().kind in (*STARTS, "preposition")
        )
        related, generic = self.lexicon.is_noun(words), noun and noun.text in relations.generic_nouns()
        if not noun or acts or not (related or generic):
            self.at = before
            return Phrase(name)
        if owners and related:  # "has Israeli nationality"
            return Phrase(name, (), self.say(start, *(Triple(owner, Wording(words), name) for owner in owners)))
        if article and not generic and not name.value and (article.kind == "a" or self.peek().kind == "be"):
            # "the Apollo 12 operator is", "a Cambridge alumnus"
            self.at = before
            return self._possessed([name], start, definite=article.kind == "the")
        if not name.value:
            self.is_a(name, noun)
        return Phrase(name, words)

    def _pronoun(self, token: Token) -> Term:
        if not self.topic:
            self.unread.append((token.start, token.end))
        return self.topic or Variable(token.text)

    def _head(self, owners: list[Term], has: bool) -> Phrase | None:
        start = self.peek().start
        if pronoun := self.take("it"):
            self.last = self._pronoun(pronoun)
            return Phrase(self.last)
        if pronoun := self.take("its"):
            return self._possessed([self._pronoun(pronoun)], start, definite=True)
        article = self.take("a", "the")
        origin = self.peek(1).kind == "word" and not self.verb_length(1) and entity_names.country_of(self.peek().text)
        if self.peek().kind in ("name", "value") and not (origin and article and self.peek(1).word != "language"):
            return self._named(owners if has else [], start, article)
        return self._possessed(owners, start, definite=False) if has else self._common(article, owners, start)

    def phrase(self, owners: list[Term] | None = None, *, has: bool = False) -> Phrase | None:
        """`owners` are whose a relation's noun is if the phrase does not say. With `has`, any noun is a relation's."""
        if self._depth > _DEEPEST:
            return None
        before, start = self.at, self.peek().start
        self._depth += 1
        found = self._head(owners or [], has)
        while found and self.take("'s"):
            found = self._possessed([found.term], start, definite=True)
        self._depth -= 1
        self.at = self.at if found else before
        return found

    def owned(self, owners: list[Term]) -> Phrase | None:
        """After "whose"."""
        return self._possessed(owners, self.peek().start, definite=True)
