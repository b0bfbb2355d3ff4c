"""Groups a sentence's tokens into noun groups and verb groups. A word's neighbours tell whether it is a verb."""

from dataclasses import dataclass, field

from kg_verify.language import relations
from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading import adverbials
from kg_verify.verify.claims.reading.draft import Draft

# In tokens: "came into being", "head of government".
_LONGEST_PHRASE = 4
_HEADS = ("name", "work", "value", "superlative")
_HELPERS = ("be", "have", "do", "not")
_ARTICLES = ("a", "the")
# A word after one of these belongs to a noun group.
_BEFORE_NOUN = (*_ARTICLES, "possessive", "'s", "whose", "preposition", "comparative", "verb")
# They have no place in the structure. Those that claim something are left over, and so stay unchecked.
_SKIPPED = ("filler", "praise", "hedge", "adverb")


@dataclass(eq=False)
class NounGroup:
    """A name, a value, a pronoun or a description: "the Swiss capital", "its founder Ann Lee", "500 employees"."""

    head: Token | None = None
    noun: list[Token] = field(default_factory=list)
    article: Token | None = None
    # Names and years before the noun or the head.
    modifiers: list[Token] = field(default_factory=list)
    # The number before its noun.
    amount: Token | None = None
    owner: "NounGroup | None" = None
    # What the sentence says that it is, or what a pronoun looks back to.
    stands_for: "NounGroup | None" = None
    # Of a list that is one subject: "Ann and Bo".
    members: "list[NounGroup]" = field(default_factory=list)
    # The words that its head was made of, if they were no name at first sight.
    stands_in_for: list[Token] = field(default_factory=list)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word for token in self.noun for word in token.word.split())

    @property
    def is_value(self) -> bool:
        return bool(self.head and self.head.value) or bool(self.amount and not self.head)

    @property
    def is_description(self) -> bool:
        return not (self.head or self.amount or self.members)

    @property
    def is_definite(self) -> bool:
        return self.article.kind == "the" if self.article else self.owner is not None

    @property
    def meant(self) -> "NounGroup":
        return self.stands_for.meant if self.stands_for else self


@dataclass(eq=False)
class VerbGroup:
    """ "Was not born". Without a verb, it is "is" or "has"."""

    helpers: list[Token] = field(default_factory=list)
    verb: Token | None = None


Chunk = NounGroup | VerbGroup | Token


def is_past_form(word: str) -> bool:
    return word.endswith("ed") or (relations.is_irregular(word) and not word.endswith("s"))


def _join_phrases(draft: Draft, lexicon: Lexicon) -> None:
    """Makes one word of each noun or verb that the lexicon has as several."""
    at = 0
    while at < len(draft.tokens):
        for size in range(_LONGEST_PHRASE, 1, -1) if draft.tokens[at].kind in ("word", "preposition") else ():
            run = draft.tokens[at : at + size]
            if len(run) < size or any(not token.word or token.used or token.kind in _HEADS for token in run):
                continue
            words = [token.word for token in run]
            verb = run[0].kind == "word" and lexicon.is_verb(words)
            if verb or (run[-1].kind == "word" and run[0].word != "of" and lexicon.is_noun(words)):
                draft.join(run[0].start, run[-1].end, "word")
                break
        at += 1


def _is_verb(token: Token, before: Token | None, after: Token | None, needed: bool, lexicon: Lexicon) -> bool:
    """`needed` says that the clause has no verb yet."""
    words, previous, following = token.word.split(), before.kind if before else "", after.kind if after else ""
    known, past = lexicon.is_verb(words), is_past_form(words[0])
    progressive = words[0].endswith("ing") and (known or following != "word")
    if previous == "preposition" and before:
        return known and (before.word == "to" or progressive) and following not in ("", ".", "preposition")
    if previous in _BEFORE_NOUN or previous == "value":
        return previous == "value" and (past or (needed and known))
    if previous == "have":
        return past and following != "word"
    if previous in ("do", "pronoun") or (previous == "which" and following != "be"):
        return True
    if previous in ("be", "not"):
        # "Next to" and "famous for" work as verbs. "Landlocked" alone is an adjective.
        acts = known and (following == "preposition" or past or previous == "not")
        return acts or ((past or progressive) and following in ("preposition", "time", "name", *_ARTICLES))
    if past:
        return known or following != "word" or (needed and previous != "")
    if following in ("be", "have", "'s", "", ".", ":") or (following == "preposition" and after and after.word == "of"):
        return known and following == "preposition" and not lexicon.is_noun(words)
    if progressive and previous != "":
        return known or previous != "word"
    if previous in ("and", "but", ","):
        return (known and not lexicon.is_noun(words)) or (words[0].endswith("s") and (known or following in _ARTICLES))
    finite = words[0].endswith("s") or (known and not lexicon.is_noun(words))
    return previous != "" and finite and (known or needed) and (needed or not lexicon.is_noun(words))


def _mark_verbs(tokens: list[Token], lexicon: Lexicon) -> None:
    needed = True
    for at, token in enumerate(tokens):
        before, after = tokens[at - 1] if at else None, tokens[at + 1] if at + 1 < len(tokens) else None
        if token.kind == "word" and token.word and _is_verb(token, before, after, needed, lexicon):
            token.kind = "verb"
        if token.kind in ("verb", *_HELPERS):
            needed = False
        elif token.kind in ("and", "but", ";", ",", "which", "where", "whose"):
            needed = True


def _visible(draft: Draft) -> list[Token]:
    found = []
    for token, after in zip(draft.tokens, [*draft.tokens[1:], None], strict=True):
        if token.kind == "praise" and after and after.word == "for":
            token.kind = "word"
        if token.kind in ("name", "work") or not (token.used or token.kind in _SKIPPED):
            found.append(token)
    return found


def _noun_group(article: Token | None, run: list[Token], owner: NounGroup | None) -> NounGroup:
    group = NounGroup(article=article, owner=owner)
    if run and run[-1].kind != "word":
        group.head = run.pop()
    for token in run:
        if token.kind == "word":
            group.noun.append(token)
        elif token.value and not group.amount and not (adverbials.is_date(token) and (article or owner)):
            group.amount = token
        else:
            group.modifiers.append(token)
    return group


class _Chunker:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._at = tokens, 0

    def _take(self, *kinds: str) -> Token | None:
        if self._at < len(self._tokens) and self._tokens[self._at].kind in kinds:
            self._at += 1
            return self._tokens[self._at - 1]
        return None

    def _nouns(self) -> NounGroup | None:
        if pronoun := self._take("pronoun"):
            return NounGroup(pronoun)
        start, owner = self._at, None
        if possessive := self._take("possessive", "whose"):
            owner = NounGroup(possessive)
        denial = self._tokens[self._at : self._at + 1]
        article = self._take(*_ARTICLES) or (self._take("not") if denial and denial[0].word == "no" else None)
        while True:
            run = []
            while token := self._take("word", *_HEADS):
                run.append(token)
            if not run:
                self._at = self._at if owner else start
                return owner
            owner, article = _noun_group(article, run, owner), None
            if not self._take("'s"):
                return owner

    def _verbs(self) -> VerbGroup | None:
        group = VerbGroup()
        while (
            self._at < len(self._tokens) and self._tokens[self._at].word != "no" and (helper := self._take(*_HELPERS))
        ):
            group.helpers.append(helper)
        group.verb = self._take("verb")
        return group if group.helpers or group.verb else None

    def chunks(self) -> list[Chunk]:
        found: list[Chunk] = []
        while self._at < len(self._tokens):
            group = self._nouns() or self._verbs()
            found.append(group or self._tokens[self._at])
            self._at += not group
        return found


def of(draft: Draft, lexicon: Lexicon) -> list[Chunk]:
    _join_phrases(draft, lexicon)
    tokens = _visible(draft)
    _mark_verbs(tokens, lexicon)
    return _Chunker(tokens).chunks()
