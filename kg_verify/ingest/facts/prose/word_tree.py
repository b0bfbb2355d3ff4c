"""A sentence's words as a dependency tree, in which a whole name or value is one word."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kg_verify.ingest.facts.prose.capitalised_names import Kind, NameSpan


@dataclass(eq=False, slots=True)
class Word:
    """Its tag is one of the Penn Treebank's, and its role one of spaCy's dependency labels."""

    text: str
    span: NameSpan | None = None
    # What stood in brackets after it.
    aside: str = ""
    index: int = 0
    lemma: str = ""
    tag: str = ""
    role: str = ""
    head: "Word | None" = None
    children: list["Word"] = field(default_factory=list)
    previous: "Word | None" = None
    following: "Word | None" = None

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def kind(self) -> Kind:
        return self.span.kind if self.span else "common"

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") and not self.span

    @property
    def is_noun(self) -> bool:
        """Whether it is a common noun."""
        return self.tag.startswith("NN") and not self.span and self.text[0].isalpha()

    @property
    def is_value(self) -> bool:
        return self.kind in ("date", "number")

    @property
    def is_name(self) -> bool:
        return bool(self.span) and not self.is_value

    @property
    def is_subject(self) -> bool:
        return self.role in ("nsubj", "nsubjpass")

    @property
    def is_indefinite(self) -> bool:
        return bool(self.says("det") & {"a", "an"})

    @property
    def preposition(self) -> str:
        """The one that it is the object of."""
        return self.head.lower if self.head and self.role == "pobj" else ""

    @property
    def before_comma(self) -> "Word | None":
        """The word before it, or before the comma before it."""
        before = self.previous
        return before.previous if before and before.text == "," else before

    def below(self, *roles: str) -> list["Word"]:
        return [child for child in self.children if child.role in roles]

    def says(self, *roles: str) -> set[str]:
        return {child.lower for child in self.below(*roles)}

    def objects(self, *prepositions: str) -> list["Word"]:
        """What follows these prepositions of the word's."""
        return [end for link in self.below("prep") if link.lower in prepositions for end in link.below("pobj")]

    def modifiers(self) -> list["Word"]:
        """The words that stand before a noun in its phrase, without its article and its number."""
        found = []
        for child in self.below("compound", "amod", "nmod"):
            if child.index < self.index:
                found += [*child.modifiers(), child]
        return found

    def above(self) -> Iterator["Word"]:
        word = self.head
        while word:
            yield word
            word = word.head

    def subjects(self) -> list["Word"]:
        """A verb's own subject, or the one that it shares with the verb before "and". There is at most one."""
        own = self.below("nsubj", "nsubjpass")
        if own or self.role != "conj":
            return own[-1:]
        return next((word.subjects() for word in self.above() if word.is_verb), [])

    @property
    def is_passive(self) -> bool:
        if self.below("auxpass", "nsubjpass", "agent"):
            return True
        if self.tag != "VBN" or self.below("aux", "nsubj"):
            return False
        if self.role == "conj" and self.head:
            return not self.below("dobj") and (self.head.is_passive or self.head.lemma == "be")
        return self.role in ("acl", "advcl")

    def attach(self, head: "Word", role: str) -> None:
        """Moves it to another head, unless that would make a circle."""
        if self.head and head is not self and self not in head.above():
            self.head.children.remove(self)
            self.head, self.role = head, role
            head.children = sorted([*head.children, self], key=lambda child: child.index)
