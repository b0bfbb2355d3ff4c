"""A text's parts in their clauses, and how much each looks like a title where it stands."""

import re
from itertools import pairwise

from kg_verify.readers.informal import name_lists, part_finder
from kg_verify.readers.informal.citation_part import LONGEST_TITLE, SHORT_NAME, CitationPart
from kg_verify.readers.informal.masked_text import with_plain_spaces

_CLAUSE_END = re.compile(r"[|\n;。]|[.?!][\"”*_)\]]*\s")
_RUNS_ON = re.compile(r"\)?,? [a-z]")
# What stands in for a neighbour at either end.
_NOTHING = CitationPart(0, 0, "address", "")
# How many parts back a citation may have begun.
_RECENT = 8

_MARK_SCORES = {"known": 100, "quote": 5, "link": 4, "italic": 4, "bold": 3}
_LABELLED = 10
# The score of words that are a title only if nothing else is.
_LEAST = 0.1


class CitingPassage:
    def __init__(self, text: str, title: tuple[int, int] | None) -> None:
        self.text = text = with_plain_spaces(text)
        self.parts = part_finder.cut(text, title)
        # The number of each part's clause. No clause ends inside brackets.
        self.clauses = [0]
        depth = 0
        for before, part in pairwise([_NOTHING, *self.parts]):
            gap = text[before.end : part.start]
            depth = max(0, depth + gap.count("(") - gap.count(")")) if "|" not in gap else gap.endswith("(")
            if before is not _NOTHING:
                self.clauses.append(self.clauses[-1] + (not depth and bool(_CLAUSE_END.search(gap))))

    def part(self, at: int) -> CitationPart:
        return self.parts[at] if 0 <= at < len(self.parts) else _NOTHING

    def gap_after(self, at: int) -> str:
        """The characters between a part and the next."""
        return self.text[self.part(at).end : self.parts[at + 1].start if at + 1 < len(self.parts) else None]

    def same_clause(self, one: int, other: int) -> bool:
        return min(one, other) >= 0 and max(one, other) < len(self.parts) and self.clauses[one] == self.clauses[other]

    def is_topic(self, at: int) -> bool:
        """Whether a colon follows, as it does a topic or a short name that leads in."""
        return self.parts[at].text.endswith(":") or self.text.startswith(":", self.parts[at].end)

    def runs_on(self, at: int) -> bool:
        """Whether a sentence goes on after a part."""
        return bool(_RUNS_ON.match(self.text, self.parts[at].end))

    def is_container(self, at: int) -> bool:
        """Whether italics name a journal or a book, as in "Quill (2021). A plain title. *Shore Letters*, 12"."""
        if self.parts[at].mark != "italic" or self.part(at + 1).kind == "venue":
            return False
        title = at - 2 if self.part(at - 1).text == "In" else at - 1
        before = self.part(title)
        after_title = before.is_phrase and before.length > SHORT_NAME and self.gap_after(title) in (". ", ", ", " ")
        introduced = any(part.kind in ("authors", "year") for part in self.parts[max(0, at - _RECENT) : at])
        return self.part(at + 1).kind == "volume" or (after_title and introduced and self.gap_after(title) != " ")

    def is_spoken_of(self, at: int) -> bool:
        """Whether a venue or a year is part of a remark, as in "It won a prize in 2023"."""
        while self.same_clause(at - 1, at) and self.parts[at - 1].is_tie:
            at -= 1
        if self.part(at - 1).kind in ("venue", "year") and self.same_clause(at - 1, at):
            return self.is_spoken_of(at - 1)
        before = self.part(at - 1)
        return self.same_clause(at - 1, at) and before.kind == "words" and self.gap_after(at - 1).strip("*( ") == ""

    def trails(self, at: int) -> bool:
        """Whether a part comes when a citation is complete, where remarks stand."""
        if self.part(at + 1).is_names and self.same_clause(at, at + 1):
            return False
        before = self.parts[max(0, at - _RECENT) : at]
        # A byline in this sentence begins a citation of its own.
        own = [i for i, part in enumerate(before) if part.is_names and self.same_clause(at - len(before) + i, at)]
        if own and self.gap_after(at - 1) == " ":
            before = before[own[-1] :]
        kinds = {part.kind for part in before}
        if "venue" in kinds:
            return True
        return (
            "year" in kinds
            and self.part(at + 1).kind != "venue"
            and any(part.mark for part in before if not part.is_names)
        )

    def _gives_way(self, at: int) -> bool:
        """Whether a part is a short name, with other words between it and the byline."""
        words, field = self.part(at + 1), self.part(at + 2)
        if self.parts[at].length > SHORT_NAME or not words.is_phrase or words.mark or words.length < 2:
            return False
        return (
            self.same_clause(at, at + 2) and (field.kind != "words" or field.is_names) and "(" not in self.gap_after(at)
        )

    def _is_group_author(self, at: int) -> bool:
        """In "The Tide Consortium (2021). A plain title. Nature", the first words are the author."""
        year, title, venue = (self.part(at + step) for step in (1, 2, 3))
        styled = year.kind == "year" and venue.kind == "venue" and self.gap_after(at + 1).strip("*) ") == "."
        return styled and title.is_phrase and title.length > SHORT_NAME

    def _cannot_be_title(self, at: int) -> bool:
        part = self.parts[at]
        if part.kind != "words" or part.mark == "byline" or part.is_tie or part.label not in ("", "work", "source"):
            return True
        if part.label == "work":
            return False
        people = name_lists.people(part.text) if part.is_names and part.mark not in ("quote", "link") else []
        full_names = (
            len(people) > 1 and all(" " in name for name in people) and (part.mark != "bold" or "," in part.text)
        )
        byline = full_names or (len(people) > SHORT_NAME and " " not in people[0])
        return byline or part.is_remark or self.is_container(at)

    def title_score(self, at: int) -> float:
        """How much a part looks like a title; 0 if it cannot be one."""
        part = self.parts[at]
        if part.mark == "known":
            return _MARK_SCORES["known"]
        if self._cannot_be_title(at):
            return 0
        if self._is_group_author(at):
            return _LEAST
        long, trails = part.length > SHORT_NAME, not part.label and self.trails(at)
        in_sentence = self.part(at - 1).kind == "words" and self.gap_after(at - 1) == " "
        signs = (
            (_LABELLED, part.label == "work"),
            (1, long),
            (2 if long else 0.5, part.title_case),
            (-0.5 * (SHORT_NAME - part.length), not long),
            (-3, part.length > LONGEST_TITLE),
            (-2, self.is_topic(at) and part.mark != "quote"),
            (-3 if len(name_lists.people(part.text)) > 1 else -0.25, part.is_names),
            (-3 if in_sentence else -1.5, trails and (in_sentence or not part.mark)),
            (-2.5, self._gives_way(at)),
        )
        return max(_LEAST, _MARK_SCORES.get(part.mark, 1) + sum(weight for weight, holds in signs if holds))
