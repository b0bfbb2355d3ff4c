"""Finds the fields that belong to a title, by walking away from it on both sides."""

import re

from kg_verify.normalise import identifiers, names, venues
from kg_verify.readers.informal import name_lists
from kg_verify.readers.informal.citation_part import SHORT_NAME
from kg_verify.readers.informal.passage import CitingPassage

# How many parts away from its title a field may be.
_REACH = 30
_LONGEST_VENUE = 12
# A date or a venue that belongs to some words follows them after fewer characters than this.
_DATE_GAP = 6
_OPENS_BYLINE = re.compile(r"(?:\b(?:by|is|are) |\()[*_]*\Z")
_LEADS_TO_FIELD = re.compile(
    r"\b(?:(?:published|appeared|presented|accepted) (?:at|in|to)(?: the)?|authors? (?:is|are)|written|authored)\Z"
)
# How a sentence begins that tells of another time: "In 2023, it was extended".
_ANOTHER_TIME = re.compile(r"(?:In|At|By|From|Later|Then) ")


class FieldSearch:
    def __init__(self, passage: CitingPassage, title: int, peers: set[int], claimed: set[int]) -> None:
        """`peers` are the passage's titles, and `claimed` the parts that earlier works have."""
        self._passage, self._title, self._peers, self._claimed = passage, title, peers, claimed
        self._more_follow = any(at in peers for at in range(title + 1, title + _REACH))
        # The place of each field's part, and of all parts that are the work's.
        self.found: dict[str, int] = {}
        self.taken = [title]
        self._walk(-1, far=False)
        self._walk(1, far=False)
        # The fields that no remark parts from the title.
        self.near = dict(self.found)
        if "authors" not in self.found:
            self._walk(-1, far=True)
        if "year" not in self.found:
            self._walk(1, far=True)
        self.found |= self.near

    def _is_dated(self, at: int) -> bool:
        following = self._passage.part(at + 1)
        return following.kind in ("year", "venue", "volume") and len(self._passage.gap_after(at)) < _DATE_GAP

    def _is_byline(self, at: int) -> bool:
        """Whether capitalised words stand where a byline does, and not where a topic or a journal does."""
        passage, part = self._passage, self._passage.parts[at]
        several, dated = len(name_lists.people(part.text)) > 1, self._is_dated(at)
        # Some names may be in capitals.
        in_place = at == self._title + 1 and several and dated and part.title_case and not part.mark
        if not (part.is_names or (in_place and name_lists.is_plausible(part.text.title()))):
            return False
        if "authors" in self.found:
            return at > self._title and several and passage.parts[self.found["authors"]].is_lone_name
        if at > self._title or part.mark == "byline":
            return not self._only_looks_like_byline(at, several=several, dated=dated)
        return self._is_leading_byline(at, several=several, dated=dated)

    def _only_looks_like_byline(self, at: int, *, several: bool, dated: bool) -> bool:
        """Whether names after the title are a journal, a note on the venue or a topic."""
        passage, part = self._passage, self._passage.parts[at]
        journal = part.mark == "italic" and dated and not several and passage.part(at + 1).kind != "venue"
        # "ICSE 2021 (Best Paper)"
        note = not several and passage.part(at - 1).kind in ("venue", "year") and passage.gap_after(at - 1) == " ("
        return journal or note or (passage.is_topic(at) and (part.mark == "bold" or dated))

    def _is_leading_byline(self, at: int, *, several: bool, dated: bool) -> bool:
        """Whether names before the title are its authors, and not a topic that leads in."""
        passage, part = self._passage, self._passage.parts[at]
        leads_in = (part.mark == "bold" or passage.is_topic(at)) and not (several and re.search("[&,]", part.text))
        return dated or (not leads_in and (several or passage.gap_after(at).strip() in (",", ".")))

    def _is_venue(self, at: int) -> bool:
        """Whether words that name no known venue stand where one does: in italics, or before a volume or a year."""
        passage, part = self._passage, self._passage.parts[at]
        if at < self._title or "venue" in self.found or not part.title_case or part.length > _LONGEST_VENUE:
            return False
        following = passage.part(at + 1).kind
        if following == "year" and passage.gap_after(at) == " " and passage.part(at - 1).kind != "year":
            return not part.text.split()[-1].islower()
        set_off = part.mark == "italic" and (self._is_dated(at) or passage.is_container(at))
        return (following == "volume" or set_off) and not names.parse(part.text).group

    def _role(self, at: int) -> str:
        """The field that a part gives; "remark" if it ends the citation; empty if it is passed over."""
        part = self._passage.parts[at]
        if part.kind != "words":
            return part.kind
        if part.is_tie or (part.mark == "link" and part.length < SHORT_NAME):
            return ""
        if self._is_byline(at):
            return "authors"
        if self._is_venue(at):
            return "venue"
        return "remark" if part.length > SHORT_NAME or part.is_remark else ""

    def _clause(self, at: int) -> list[int]:
        around = range(max(0, at - _REACH), at + _REACH)
        return [other for other in around if self._passage.same_clause(at, other)]

    def _may_enter(self, at: int, step: int) -> bool:
        """Whether a neighbouring clause may go on with the citation."""
        parts = [self._passage.parts[other] for other in self._clause(at)]
        words = (part for part in parts if part.kind == "words" and not part.is_tie and not part.is_names)
        if all(part.length <= SHORT_NAME and not part.is_remark for part in words):
            return True
        return step > 0 and not _ANOTHER_TIME.match(self._passage.text, parts[0].start)

    def _starts_another(self, at: int) -> bool:
        """Whether a byline after the title is that of the next work, or the subject of a sentence of its own."""
        passage, part = self._passage, self._passage.parts[at]
        if part.kind == "authors" and self._more_follow and self.found.get("authors", at) != at:
            return True
        if not part.is_names or part.label or _OPENS_BYLINE.search(passage.text, max(0, part.start - 8), part.start):
            return False
        words = next((other for other in range(at + 1, at + 4) if passage.part(other).kind == "words"), -1)
        goes_on = passage.same_clause(at, words) and passage.parts[words].text[0].islower()
        # A byline in brackets is no sentence's subject.
        to_words = passage.text[part.end : passage.part(words).start]
        goes_on = goes_on and to_words.count(")") <= to_words.count("(")
        between = passage.text[passage.parts[self._title].end : part.start]
        return goes_on and (self._more_follow or not (passage.same_clause(at, self._title) or "|" in between))

    def _is_surer(self, role: str, at: int) -> bool:
        """Whether a second value replaces the first: a labelled one does, and a publication's that of a preprint."""
        held_at = self.found[role]
        part, held = self._passage.parts[at], self._passage.parts[held_at]
        if role == "year":
            return self.found.get("venue") == at - 1 and held_at < at
        if role == "venue":
            # A journal's name that leads in, such as "Machine Learning", was a topic.
            topic = held_at == 0 and held.text.istitle() and not held.label and self.found.get("year") != 1
            if topic or venues.identify(held.text).kind == "Repository":
                return True
        if role == "authors" and held.is_lone_name:
            return True
        return (part.label == role and held.label != role) or (held.kind == "words" and part.kind == role)

    def _is_own_address(self, at: int, near: bool) -> bool:
        """A work may have several addresses, but one identifier of a kind. Its first may come after a remark."""
        if "address" not in self.found:
            return near or (at > self._title and not self._passage.runs_on(at))
        held = [self._passage.parts[other] for other in [*self.taken, at]]
        addresses = [part.text for part in held if part.kind == "address"]
        kinds = (identifiers.arxiv, identifiers.doi)
        return near and all(len(set(filter(None, map(read, addresses)))) < 2 for read in kinds)

    def _take_address(self, at: int, near: bool) -> None:
        if at not in self.taken and self._is_own_address(at, near):
            self.taken.append(at)
            self.found.setdefault("address", at)

    def _take_field(self, role: str, at: int) -> None:
        self.taken.append(at)
        if role not in self.found or self._is_surer(role, at):
            self.found[role] = at

    def _walk(self, step: int, *, far: bool) -> None:
        """Takes the fields on one side. Only a `far` walk goes past a remark, and it stays in the title's clause."""
        passage, near = self._passage, True
        end = min(len(passage.parts), self._title + _REACH) if step > 0 else max(-1, self._title - _REACH)
        for at in range(self._title + step, end, step):
            if at in self._claimed or at in self._peers:
                return
            if not passage.same_clause(at, at - step):
                if far or not self._peers.isdisjoint(self._clause(at)):
                    return
                near = self._may_enter(at, step)
            if step > 0 and self._starts_another(at):
                return
            role = self._role(at)
            if role == "remark":
                near = step > 0 and bool(_LEADS_TO_FIELD.search(passage.parts[at].text[-30:]))
            elif role == "address":
                self._take_address(at, near)
            elif role and (near or far or passage.parts[at].label):
                self._take_field(role, at)
