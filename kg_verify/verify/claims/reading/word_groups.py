"""Groups a sentence's tokens into noun groups and verb groups."""

from dataclasses import dataclass, field

from kg_verify.language.relations import Lexicon
from kg_verify.language.tokens import Token
from kg_verify.normalise import entity_names
from kg_verify.verify.claims.reading import adverbials, verb_marking
from kg_verify.verify.claims.reading.draft import Draft

# In tokens: "came into being", "head of government".
_LONGEST_PHRASE = 5
_HEADS = ("name", "work", "value", "superlative")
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
    # The two parts of each word such as "Ulm-born".
    participles: list[tuple[Token, Token]] = field(default_factory=list)
    # The number before its noun.
    amount: Token | None = None
    owner: "NounGroup | None" = None
    # What the sentence says that it is, or what a pronoun looks back to.
    stands_for: "NounGroup | None" = None
    # Or perhaps this one: after "The capital of Peru is Lima", "its" may be either's.
    alternative: "NounGroup | None" = None
    # Others that a pronoun or an apposition may be about. A description among them may be anything.
    rivals: "list[NounGroup]" = field(default_factory=list)
    # Of a list that is one subject or one owner: "Ann and Bo".
    members: "list[NounGroup]" = field(default_factory=list)
    # Words that only introduce it, and need no check: the "company" of "the company Acme".
    idle: list[Token] = field(default_factory=list)
    # The words that its head was made of, if they were no name at first sight.
    made_of: list[Token] = field(default_factory=list)

    @property
    def words(self) -> tuple[str, ...]:
        return words_in(self.noun)

    @property
    def is_value(self) -> bool:
        return bool(self.head.value if self.head else self.amount)

    @property
    def is_date(self) -> bool:
        return self.head is not None and not self.noun and adverbials.is_date(self.head)

    @property
    def is_amount(self) -> bool:
        return self.is_value and not self.is_date

    @property
    def is_measure(self) -> bool:
        """A number with a unit."""
        return bool(self.head and self.head.value and self.head.value.unit[0])

    @property
    def denial(self) -> Token | None:
        """The "no" of "has no CEO"."""
        return self.article if self.article and self.article.kind == "not" else None

    @property
    def is_region(self) -> bool:
        return self.head is not None and entity_names.region(self.head.text) is not None

    @property
    def is_description(self) -> bool:
        return not (self.head or self.amount or self.members)

    @property
    def is_definite(self) -> bool:
        return self.article.kind == "the" if self.article else self.owner is not None

    @property
    def is_indefinite(self) -> bool:
        return self.article is not None and self.article.kind != "the"

    @property
    def meant(self) -> "NounGroup":
        return self.stands_for.meant if self.stands_for else self

    def stand_for(self, other: "NounGroup") -> None:
        if other.meant is not self.meant:
            self.stands_for = other


@dataclass(eq=False)
class VerbGroup:
    """A verb with its helpers, such as "was not born". Without a verb, it is "is" or "has"."""

    helpers: list[Token] = field(default_factory=list)
    verb: Token | None = None
    # Those that stand in it or next to it.
    adverbs: list[Token] = field(default_factory=list)


Chunk = NounGroup | VerbGroup | Token


def words_in(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(word for token in tokens for word in token.word.split())


def as_name(tokens: list[Token]) -> NounGroup:
    """A noun group whose name is these words."""
    tokens = sorted(tokens, key=lambda token: token.start)
    text = " ".join(token.text for token in tokens)
    return NounGroup(Token("name", text, tokens[0].start, tokens[-1].end), made_of=tokens)


def _is_phrase(run: list[Token], lexicon: Lexicon) -> bool:
    if any(not token.word or token.used or token.kind in ("work", "value", "time") for token in run):
        return False
    words = list(words_in(run))
    if run[0].kind == "word" and all(token.kind != "name" for token in run) and lexicon.is_verb(words):
        return True
    # An acronym may be part of a noun: "UTC offset".
    plain = all(token.kind != "name" or token.text.isupper() for token in run)
    opens = run[0].kind in ("word", "name") or run[0].word in ("in", "above")
    # The lexicon ignores articles, but "the head of the state" is not always its head of state.
    is_split = "the" in words and "above" not in words
    return plain and opens and run[-1].kind == "word" and not is_split and lexicon.is_noun(words)


def _join_phrases(draft: Draft, lexicon: Lexicon) -> None:
    """Makes one word of each noun or verb that the lexicon has as several."""
    at = 0
    while at < len(draft.tokens):
        for size in range(_LONGEST_PHRASE, 1, -1) if draft.tokens[at].kind in ("word", "name", "preposition") else ():
            run = draft.tokens[at : at + size]
            if len(run) == size and _is_phrase(run, lexicon):
                draft.join(run[0].start, run[-1].end, "word")
                break
        at += 1


def _visible(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind in ("name", "work") or not (token.used or token.kind in _SKIPPED)]


def _noun_group(run: list[Token], article: Token | None, owner: NounGroup | None) -> NounGroup:
    group = NounGroup(article=article, owner=owner)
    if run[-1].kind in _HEADS:
        group.head = run.pop()
    for token in run:
        # In "the 1994 film" and "Ulm's 2010 census", the number describes the noun.
        # So it does in "the 90-minute film".
        has_unit = bool(token.value and token.value.unit[0])
        describes = (adverbials.is_date(token) or has_unit) and bool(article or owner or group.head)
        if token.kind == "participle" and group.modifiers:
            group.participles.append((group.modifiers.pop(), token))
        elif token.kind in ("word", "participle"):
            group.noun.append(token)
        elif token.value and not group.amount and not describes:
            group.amount = token
        else:
            group.modifiers.append(token)
    return group


class _Chunker:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._at = tokens, 0

    def _take(self, *kinds: str) -> Token | None:
        """Takes the next token if it is of one of the kinds. "No" is an article, and no helper of a verb."""
        token = self._tokens[self._at] if self._at < len(self._tokens) else None
        if token and ("no" if token.word == "no" and token.kind == "not" else token.kind) in kinds:
            self._at += 1
            return token
        return None

    def _run(self) -> list[Token]:
        found = []
        while token := self._take("word", "participle", *_HEADS):
            found.append(token)
        return found

    def _nouns(self) -> NounGroup | None:
        if pronoun := self._take("pronoun"):
            return NounGroup(pronoun)
        start, article = self._at, self._take("a", "the", "no")
        possessive = self._take("possessive", "whose")
        owner = NounGroup(possessive) if possessive else None
        while run := self._run():
            if not self._take("'s"):
                return _noun_group(run, article, owner)
            # "The" belongs to the owner, and "one of" to what is owned.
            own = article if article and " " not in article.text else None
            owner, article = _noun_group(run, own, owner), None if own else article
        self._at = self._at if owner else start
        return owner

    def _verbs(self) -> VerbGroup | None:
        group = VerbGroup()
        while helper := self._take("be", "have", "do", "not"):
            group.helpers.append(helper)
        group.verb = self._take("verb")
        return group if group.helpers or group.verb else None

    def chunks(self) -> list[Chunk]:
        found: list[Chunk] = []
        while self._at < len(self._tokens):
            if group := self._nouns() or self._verbs():
                found.append(group)
            else:
                found.append(self._tokens[self._at])
                self._at += 1
        return found


def _give_adverbs(groups: list[VerbGroup], tokens: list[Token]) -> None:
    for at, token in enumerate(tokens):
        for group in groups if token.kind == "adverb" else ():
            if any(beside is group.verb or beside in group.helpers for beside in tokens[max(0, at - 1) : at + 2]):
                group.adverbs.append(token)


def of(draft: Draft, lexicon: Lexicon) -> list[Chunk]:
    for token, after in zip(draft.tokens, draft.tokens[1:], strict=False):
        # "Famous for" is a relation, and "is beautiful" all that is said.
        if token.kind == "praise" and (after.word == "for" or after.kind in (".", "!", ";")):
            token.kind = "word"
        elif after.text.startswith("-") and after.word:
            after.kind = "participle"
    _join_phrases(draft, lexicon)
    verb_marking.mark(_visible(draft.tokens), lexicon)
    found = _Chunker(_visible(draft.tokens)).chunks()
    _give_adverbs([chunk for chunk in found if isinstance(chunk, VerbGroup)], draft.tokens)
    return found
