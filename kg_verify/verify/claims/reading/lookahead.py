"""What the chunks around one show of its place in the sentence."""

from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading.attachments import Attachment
from kg_verify.verify.claims.reading.verb_marking import is_past_form
from kg_verify.verify.claims.reading.word_groups import Chunk, NounGroup, VerbGroup

PAUSES = {",", "(", "—", "–", "-", ":"}
JOINING = {"and", "but"}
RELATIVE = {"which", "where"}
_NAMING = ("called", "named", "nicknamed", "titled")


class Position:
    """`between` are the small words and marks since the last group."""

    def __init__(self, chunks: list[Chunk], at: int, between: list[Token]) -> None:
        self._chunks, self._at, self._between = chunks, at, between
        self.kinds = {token.kind for token in between}
        self.link = between[-1] if between else None

    def _chunk(self, at: int) -> Chunk | None:
        return self._chunks[at] if 0 <= at < len(self._chunks) else None

    def _kind(self, at: int) -> str:
        """A token's kind, "noun", "verb", or nothing outside the sentence."""
        chunk = self._chunk(at)
        if isinstance(chunk, Token):
            return chunk.kind
        return {NounGroup: "noun", VerbGroup: "verb"}.get(type(chunk), "")

    def _kinds(self, at: int, *kinds: str) -> bool:
        return all(self._kind(at + step) == kind for step, kind in enumerate(kinds))

    def _word(self, at: int) -> str:
        chunk = self._chunk(at)
        return chunk.word if isinstance(chunk, Token) else ""

    def _is_copula(self, at: int) -> bool:
        chunk = self._chunk(at)
        return isinstance(chunk, VerbGroup) and not chunk.verb

    def follows_verb(self) -> bool:
        """With nothing but small words or a time between."""
        at = self._at - len(self._between) - 1
        return self._kind(at) == "verb" or (self._kinds(at - 1, "verb", "time") and not self.kinds & (PAUSES | JOINING))

    def precedes(self, word: str) -> bool:
        return self._word(self._at + 1) == word

    def follows_time(self) -> bool:
        return self._kind(self._at - len(self._between) - 1) == "time"

    def _starts_with_whose(self, at: int) -> bool:
        group = self._chunk(at)
        owner = group.owner.head if isinstance(group, NounGroup) and group.owner else None
        return owner is not None and owner.kind == "whose"

    def precedes_relative(self) -> bool:
        opens = self._kind(self._at + 2) == "which" or self._starts_with_whose(self._at + 2)
        return self._kind(self._at + 1) == "," and opens

    def precedes_like(self, made: Attachment) -> bool:
        """Whether a date or a phrase follows, like the one that has been attached."""
        if made.filler and made.filler.is_date:
            return self._kind(self._at + 1) == "time"
        return bool(made.wording.preposition) and self.precedes(made.wording.preposition or "")

    def precedes_object(self) -> bool:
        return self._kind(self._at + 1) == "noun" or self.precedes("as")

    def contrasts(self) -> bool:
        """Whether it is only the "not" of "in Ulm, not Bonn"."""
        group = self._chunk(self._at)
        is_not = isinstance(group, VerbGroup) and not group.verb and [one.word for one in group.helpers] == ["not"]
        after = self._at + 1 + (self._kind(self._at + 1) == "preposition")
        return is_not and bool(self.kinds) and self._kind(after) == "noun"

    def ends_clause(self) -> bool:
        return self._kind(self._at + 1) in ("", ".", ",", ";", "!", ")")

    def _is_participle(self, at: int) -> bool:
        group = self._chunk(at)
        if not isinstance(group, VerbGroup) or group.helpers or not group.verb:
            return False
        word = group.verb.word.split()[0]
        return word.endswith("ing") or word in _NAMING or (is_past_form(word) and self._kind(at + 1) != "noun")

    def is_participle(self) -> bool:
        """Whether a verb with no helper may describe a noun: "founded by", "starring"."""
        return self._is_participle(self._at)

    def describes_subject(self) -> bool:
        """Whether it is a participle, and the subject's own verb is still to come."""
        for at in range(self._at + 1, len(self._chunks)) if self.is_participle() else ():
            if self._kind(at) != "verb" or self._kind(at - 1) in (*JOINING, *RELATIVE, "preposition"):
                continue
            has_own_subject = self._kind(at - 1) == "noun" and self._kind(at - 2) in (*JOINING, *RELATIVE, ";")
            if not has_own_subject and (not self._is_participle(at) or self.kinds & PAUSES):
                return True
        return False

    def _is_apposition(self, at: int) -> bool:
        inner = self._chunk(at + 1)
        return self._kinds(at, ",", "noun", ",") and isinstance(inner, NounGroup) and inner.article is not None

    def _opens_clause(self, at: int) -> bool:
        end = at + 1
        while True:
            if self._word(end) in ("of", "in", "for", "at") and self._kind(end + 1) == "noun":
                end += 2
            elif (self._kind(end) == "(" and self._kind(end + 2) == ")") or self._is_apposition(end):
                end += 3
            else:
                break
        if self._kind(end) != "verb":
            return False
        return not self._is_participle(end) or (self._kind(at - 1) in JOINING and self._word(end + 1) != "by")

    def opens_clause(self) -> bool:
        """Whether the noun group has a verb of its own, after its phrases and brackets."""
        return self._opens_clause(self._at)

    def is_in_list(self) -> bool:
        """Whether commas lead from the last noun group, by way of this one, to an "and" with one more."""
        at, first, before = self._at, self._chunk(self._at), self._chunk(self._at - 2)
        if self.kinds != {","} or not (isinstance(first, NounGroup) and isinstance(before, NounGroup)):
            return False
        if first.is_description != before.is_description and (first.article or before.article):
            return False
        while self._kinds(at + 1, ",", "noun"):
            at += 2
        at += self._kind(at + 1) == ","
        after_verb = any(isinstance(chunk, VerbGroup) for chunk in self._chunks[:at])
        return self._kinds(at + 1, "and", "noun") and not (after_verb and self._opens_clause(at + 2))

    def is_label(self) -> bool:
        """As in "Capital: Lima"."""
        group = self._chunk(self._at)
        described = isinstance(group, NounGroup) and group.is_description and not group.owner
        return described and self._kind(self._at + 1) == ":" and self._kind(self._at - 1) in ("", ";", "—", "–")

    def is_verb_label(self) -> bool:
        after = self._at + 1 + (self._kind(self._at + 1) == "preposition")
        return self._kind(after) == ":" and self._kind(self._at - 1) in ("", ";", "—", "–")

    def opens_relative(self) -> bool:
        """Whether the noun group is the subject of a relative clause."""
        if self._starts_with_whose(self._at):
            return True
        if self.link:
            return self.link.kind in RELATIVE
        return self._kind(self._at - 1) == "noun" and self._kind(self._at + 1) == "verb"  # "the town he lives in"

    def gap_preposition(self) -> str | None:
        """That of what the relative clause leaves out. A clause with "when" leaves nothing out."""
        if self.link and self.link.kind == "where":
            return "in" if self.link.word == "where" else None
        if self._kind(self._at - 2) == "preposition" and self.link:
            return self._word(self._at - 2)
        stranded = self._kinds(self._at + 1, "verb", "preposition") and self._kind(self._at + 3) != "noun"
        return self._word(self._at + 2) if stranded else ""

    def names_the_place(self) -> bool:
        """Whether "the city of X" is X, as it is unless the sentence says that it is something else with a name."""
        other = self._chunk(self._at + 2)
        is_named = self._is_copula(self._at + 1) and isinstance(other, NounGroup) and not other.noun
        return not (is_named or self._is_copula(self._at - 3))
