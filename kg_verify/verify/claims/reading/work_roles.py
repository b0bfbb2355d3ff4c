"""Tells people from organisations and from works' names, by their place in the sentence and by the records."""

import re

from kg_verify.link import persons, work_names, work_people, work_search
from kg_verify.normalise import names
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_phrases, work_words
from kg_verify.verify.claims.reading.work_spans import WorkSpan, joined, kind_at, word_at
from kg_verify.verify.claims.reading.work_words import VERBS

_INITIALS = re.compile(r"(?:[A-Z]\.?[ -]?){1,3}")
_AUTHOR = frozenset({"author", "position"})
_LONG_GIVEN_NAME = 8
_SEPARATORS = (",", "and", "&")


class RoleFinder:
    def __init__(self, spans: list[WorkSpan], sentence: str, reader: Reader) -> None:
        self.spans, self._text, self._reader = spans, sentence, reader
        if not spans:
            return
        work_phrases.take_set_phrases(spans, sentence)
        self._free_first_word()
        self._take_initials()
        self._take_people()
        self._take_organisations()
        work_phrases.settle_small_words(spans)
        work_phrases.take_topics(spans, sentence)

    def _join(self, first: int, last: int, kind: str) -> WorkSpan:
        self.spans[first : last + 1] = [joined(kind, self.spans[first : last + 1], self._text)]
        return self.spans[first]

    def _free_first_word(self) -> None:
        """ "Following Quill" and "Recently Mara Quill" start with a word that is no part of the name."""
        span = self.spans[0]
        first, *rest = span.tokens
        if span.kind != "name" or not rest or not first.text.endswith(("ing", "ly")):
            return
        name = self._text[rest[0].start : rest[-1].end]
        is_word = work_people.is_ordinary(self._reader, first.text) or len(first.text) > _LONG_GIVEN_NAME
        if (
            is_word
            and work_people.is_person(self._reader, name)
            and not work_search.people_called(self._reader, span.text)
        ):
            self.spans[:1] = [WorkSpan("word", [first], first.text), WorkSpan("name", rest, name)]

    def _take_initials(self) -> None:
        """ "Quill, M. K." is one name."""
        at = 0
        while at < len(self.spans):
            if self.spans[at].kind == "name" and kind_at(self.spans, at + 1) == "," and at + 2 < len(self.spans):
                initials, dotted = self.spans[at + 2].text, kind_at(self.spans, at + 3) == "."
                if (
                    _INITIALS.fullmatch(initials)
                    and (dotted or "." in initials)
                    and " " not in self.spans[at].text[-2:]
                ):
                    self._join(at, at + 2 + dotted, "name")
            at += 1

    def _others_end(self, at: int) -> int:
        """The end of "et al." or "and her Acme colleagues" that follows a name, if any does."""
        spans = self.spans
        after = at + 1 + (kind_at(spans, at + 1) == ",")
        if word_at(spans, after) == "et al" or kind_at(spans, after) == "others":
            return after
        if kind_at(spans, after) not in ("and", "&") and word_at(spans, after) != "with":
            return at
        after += 1 + (kind_at(spans, after + 1) == "possessive")
        after += kind_at(spans, after) == "name" and kind_at(spans, after - 1) == "possessive"
        return after if word_at(spans, after) in work_words.TEAM and kind_at(spans, after + 1) != "name" else at

    def _stands_as_work(self, at: int) -> bool:
        """Whether a single word has the place of a work: "Adam was proposed", "introduced Adam", "Adam (Kingma…"."""
        spans = self.spans
        following = [span.kind for span in spans[at + 1 : at + 5] if span.kind not in ("filler", "not", "plain")]
        passive = following[:1] == ["be"] and not {"author", "position", "count"} & set(following)
        cited = following[:2] in (["(", "name"], ["[", "name"], ["(", "venue"])
        before = kind_at(spans, at - 1)
        governed = (
            before in (*VERBS, "'s", "the", "cites", "less", "more", "same") and word_at(spans, at - 1) != "wrote"
        )
        return passive or cited or governed or following[:1] in (["appeared"], ["paper"], ["noun"], ["less"], ["more"])

    def _is_person(self, at: int) -> bool:
        name = persons.without_number(self.spans[at].text)
        if self._others_end(at) > at:
            return word_at(self.spans, at + 1) == "et al" or work_people.has_person_shape(name)
        if " " not in name and self._stands_as_work(at):
            return False
        if work_people.is_person(self._reader, name):
            return True
        # Where only an author can stand, the shape of a name is enough.
        after = [span.kind for span in self.spans[at + 1 : at + 6] if span.kind not in ("do", "not", "filler")]
        before = [span.kind for span in self.spans[:at] if span.kind not in ("not", "filler")]
        is_author = after[:1] == ["wrote"] or (after[:1] == ["be"] and not _AUTHOR.isdisjoint(after))
        is_author |= before[-1:] in (["be"], [":"]) and not _AUTHOR.isdisjoint(before)
        return is_author and self._may_be_person(at) and " " in name

    def _may_be_person(self, at: int) -> bool:
        if kind_at(self.spans, at) != "name":
            return False
        name = persons.without_number(self.spans[at].text)
        return work_people.has_person_shape(name) and not work_people.is_ordinary(self._reader, name)

    def _ends_list(self, at: int) -> bool:
        is_last = kind_at(self.spans, at + 1) in ("|", ";", "—", "(", "'s")
        return is_last and " " not in self.spans[at].text and work_people.has_person_shape(self.spans[at].text)

    def _listed(self, first: int) -> list[int]:
        """The names of a list that starts here. "and" comes before the last."""
        found, at = [first], first + 1
        while kind_at(self.spans, at) in _SEPARATORS:
            closing = False
            while kind_at(self.spans, at) in _SEPARATORS:
                closing |= self.spans[at].kind != ","
                at += 1
            if kind_at(self.spans, at) != "name":
                break
            # After two people, a family name may be an ordinary word too.
            if len(found) > 1 and self._ends_list(at):
                return [*found, at]
            if not (self._may_be_person(at) or self._is_person(at)):
                break
            full = [" " in self.spans[one].text for one in (found[-1], at)]
            if full[0] != full[1] and not (self._is_person(at) and self._is_person(found[-1])):
                break
            found.append(at)
            at += 1
            if closing and kind_at(self.spans, at) == ",":
                break
        return found

    def _take_people(self) -> None:
        at = 0
        while at < len(self.spans):
            if self.spans[at].kind == "name" and (self._is_person(at) or self._may_be_person(at)):
                listed = self._listed(at)
                if any(map(self._is_person, listed)):
                    people, last = [self.spans[one] for one in listed], self._others_end(listed[-1])
                    ending = self.spans[last] if last > listed[-1] else None
                    group = self._join(at, last, "people")
                    group.people = people
                    if ending:
                        group.others = "et al" if ending.word == "et al" else "team"
                        group.number = ending.number
            at += 1

    def _kind_by_place(self, at: int) -> str:
        """Of a name that no person bears: "at Acme", "Quill of Acme", "Acme's BERT", "by Acme"."""
        spans = self.spans
        back = at - 1 - (kind_at(spans, at - 1) == "the")
        word, before, after = word_at(spans, back), kind_at(spans, back - 1), kind_at(spans, at + 1)
        if word in ("at", "in") and before in ("published", "appeared"):
            return "name" if after in ("paper", "(") else "unknown venue"
        if word == "at":
            return "unknown venue" if after == "year" else "employer"
        if word == "by" and before in (*VERBS, "paper", "title", "be"):
            return "publisher" if word_at(spans, back - 1) == "published" else "organisation"
        if word == "and" and before in ("employer", "organisation"):
            return before
        is_place = (word in ("of", "from") and before == "people") or (word == "in" and before in ("venue", "year"))
        owns = after == "'s" and kind_at(spans, at + 2) in ("name", "title", "people", "praise", "word", "noun")
        # "a 2018 Acme paper"
        article = next((one.kind for one in reversed(spans[:at]) if one.kind not in ("year", "venue", "praise")), "")
        owns |= article == "a" and after == "paper"
        is_group = word_at(spans, at + 1) in ("researchers", "team") or self._is_group(at)
        return "employer" if is_place or owns or is_group else "name"

    def _take_organisations(self) -> None:
        for at, span in enumerate(self.spans):
            if span.kind == "name":
                span.kind = self._kind_by_place(at)
            elif span.kind == "people" and len(span.people) == 1 and not span.others:
                # Publishers and universities are often called after people.
                kind, after_at = self._kind_by_place(at), word_at(self.spans, at - 1) in ("at", "of")
                # Whoever published the work of other people is not said to have written it.
                if word_at(self.spans, at + 1) == "published" and self._has_other_authors(at):
                    kind = "publisher"
                is_firm = kind == "publisher" and not work_search.people_called(self._reader, span.text)
                if is_firm or (after_at and kind in ("employer", "unknown venue")):
                    span.kind, span.people = kind, []

    def _has_other_authors(self, at: int) -> bool:
        rest = [span.word or span.kind for span in self.spans[at + 2 :] if span.kind not in ("the", "paper")]
        return kind_at(self.spans, at + 2) == "people" or rest[1:2] == ["by"]

    def _is_group(self, at: int) -> bool:
        """ "Acme Research" is one, and "Group Normalization" and "Memory Network" are not."""
        last = work_names.words(self.spans[at].text)[-1]
        is_group = last not in ("network", "study") and (last == "ai" or names.parse(last).group)
        return is_group and " " in self.spans[at].text
