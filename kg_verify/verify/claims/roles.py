"""What the small words of a sentence about publications do: negate, give an author's place, and order two works."""

from kg_verify.verify.claims.publication_words import Item

_PLACES = ("first", "second", "third", "last", "sole")
_AUTHORS = {"author", "authors", "authored", "authorship"}
_CLAIMED = ("person", "venue", "year", "work")


class Roles:
    """`used` gathers the items that some part accounts for."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.used: set[Item] = set()

    def all(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind]

    def cue(self, *cues: str) -> Item | None:
        return next((item for item in self.items if item.kind == "cue" and item.cue in cues), None)

    def _after(self, item: Item) -> str:
        return "".join(one.text for one in self.items[self.items.index(item) + 1 :][:1])

    def _denied(self, negation: Item) -> list[Item]:
        """What it stands before, up to "but"; or else the subject whose verb it negates."""
        at = self.items.index(negation)
        for item in self.items[at + 1 :]:
            if item.text in ("but", ";") or item.kind == "work" or (item.kind == "person" and not self.all("work")):
                break
            if item.kind in _CLAIMED or item.cue in ("retract", "cite", "preprint"):
                return [item]
        return [item for item in self.items[:at] if item.kind in ("person", "venue", "year")]

    def negated(self, item: Item) -> bool:
        negations = [negation for negation in self.all("not") if item in self._denied(negation)]
        self.used.update(negations)
        return bool(negations)

    def _names_a_place(self, cue: Item) -> bool:
        """As "first author" does, and "first appeared" does not."""
        return cue.cue == "sole" or "-" in cue.text or any(item.text in _AUTHORS for item in self.items)

    def place(self, person: Item) -> str:
        """author, sole, or a place in the list."""
        people = self.all("person")
        for cue in (item for item in self.all("cue") if item.cue in _PLACES and self._names_a_place(item)):
            if person is min(people, key=lambda one: abs(self.items.index(one) - self.items.index(cue))):
                self.used.add(cue)
                return cue.cue
        return "first" if person is people[0] and self._after(person).startswith("et al") else "author"

    def works(self) -> list[Item]:
        """The citing work, or the preprint, first."""
        works, cue = self.all("work"), self.cue("cite", "preprint")
        if len(works) != 2 or not cue:
            return works
        if cue.cue == "preprint":
            return sorted(works, key=lambda work: "arxiv" not in work.text.lower())
        if cue.start > works[1].start:  # "A is a paper that B cites"
            return works[::-1] if self.all("be") else works
        passive = works[0].start < cue.start and self._after(cue) in ("by", "in", "of", "list")
        return works[::-1] if passive and self._after(works[0]) not in ("'s", "’s") else works

    def says_something(self) -> bool:
        related = self.all("be") and self.all("preposition")
        return bool(related or self.cue("author", "appear", "together", "cite", "retract", "preprint", "plain"))

    def unread(self) -> list[Item]:
        def harmless(item: Item) -> bool:
            if item.kind != "cue":
                return item.kind not in ("word", "unclear", "not", *_CLAIMED)
            idle = item.cue == "first" and not self._names_a_place(item)
            return idle or item.cue in ("author", "appear", "plain", "together")

        return [item for item in self.items if item not in self.used and not harmless(item)]
