"""Finds the titles, venues, years and other names of a sentence about publications."""

import re
from itertools import combinations

from kg_verify.language.tokens import Token
from kg_verify.link import mentions, work_names
from kg_verify.normalise import names
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.work_spans import WorkSpan, joined, kind_at, run_end, word_at
from kg_verify.verify.claims.reading.work_venues import is_known_venue, venue_end

_YEAR = re.compile(rf"({YEAR})[a-h]?")
# "ICML2019", "CVPR'16"
_DATED_VENUE = re.compile(rf"([A-Za-z]{{3,}})(?:-?({YEAR})|['’](\d\d))")
_CITATION = re.compile(rf"\bet al\b|\b{YEAR}\b|, [A-Z]\.|\(")
# "Mara Quill and Tobias Renn", or a short name such as "Sparse Gull Routing"
_NAMES = re.compile(r"(?:[A-Z][\w.-]+(?: [A-Z][\w.-]+){0,2}(?:, and |, | and | & |$))+")
# The start of a venue's name: "Conference on Empirical Methods in "
_IN_VENUE = re.compile(
    rf"(?i:{'|'.join(sorted(work_words.VENUE_WORDS))}) o[nf] (?:[A-Z][\w-]* |in |and |the |of |for )*$"
)
_MOST_MARKS = 8
_FEW_TITLES = 8
_LONGEST_TITLE = 40
# Fewer words without quotation marks are a name, which needs the other cues.
_SHORTEST_BARE_TITLE = 3
_IN_TITLE = frozenset({"of", "in", "the", "to", "for", "on", "with", "is", "a", "&", "at"})


def _is_capitalised(token: Token) -> bool:
    return token.text[0].isupper() or (work_names.is_coined(token.text) and not re.match(r"\d+-?[a-z]", token.text))


class SpanFinder:
    def __init__(self, draft: Draft, reader: Reader) -> None:
        self._text, self._reader = draft.text, reader
        self.spans = [WorkSpan(token.kind, [token], token.text) for token in draft.tokens]
        self._take_identifiers()
        self._take_quoted()
        self._take_bare_titles()
        self._type_words()
        self._take_runs()
        self._take_names()

    def _written(self, first: int, last: int) -> str:
        return self._text[self.spans[first].tokens[0].start : self.spans[last].tokens[-1].end]

    def _join(self, first: int, last: int, kind: str) -> WorkSpan:
        self.spans[first : last + 1] = [joined(kind, self.spans[first : last + 1], self._text)]
        return self.spans[first]

    def _join_between(self, start: int, end: int, kind: str) -> None:
        """Unless a title has been found there already."""
        inside = [
            at for at, span in enumerate(self.spans) if span.tokens[0].start < end and start < span.tokens[-1].end
        ]
        if inside and not any(self.spans[at].kind == "title" for at in inside):
            self._join(inside[0], inside[-1], kind).text = self._text[start:end].strip(" ,.;:")

    def _take_identifiers(self) -> None:
        for found in mentions.IDENTIFIER.finditer(self._text):
            self._join_between(*found.span(), "title")

    def _starts_title(self, text: str) -> bool:
        words = work_names.words(text)
        hits = self._reader.with_words(words, _FEW_TITLES)
        return any(hit.title.startswith(" ".join(words)) for hit in hits)

    def _may_be_title(self, start: int, end: int) -> bool:
        """Emphasis also marks people, venues, labels and whole clauses."""
        text = self._text[start:end].strip(" ,.;:")
        words = text.split()
        if ":" not in text and is_known_venue(text):
            return False
        if self._text[start - 1] != "*":
            return True
        if len(words) > 2 and (mentions.is_title(self._reader, text) or self._starts_title(text)):
            return True
        is_clause = any(work_words.ROLE_OF.get(word) in work_words.VERBS for word in words)
        is_venue = not work_words.VENUE_WORDS.isdisjoint(work_names.words(text))
        return len(words) > 2 and not (is_clause or is_venue or _CITATION.search(text) or _NAMES.fullmatch(text))

    def _take_quoted(self) -> None:
        """A title may have quotation marks of its own, so any two of them may enclose one."""
        marks = [mark.start() for mark in re.finditer('["“”]', self._text)][:_MOST_MARKS]
        quotes = sorted({span.tokens[0].quote for span in self.spans if span.tokens[0].quote})
        for start, end in sorted(combinations(marks, 2), key=lambda pair: pair[0] - pair[1]):
            is_plain = (start + 1, end) in quotes
            if not is_plain and mentions.is_title(self._reader, self._text[start:end]):
                self._join_between(start + 1, end, "title")
        for start, end in quotes:
            if self._may_be_title(start, end):
                self._join_between(start, end, "title")

    def _title_ends(self, first: int) -> list[int]:
        """Where a title that starts here could end. A run of capitalised words is not cut."""
        ends = []
        for at in range(first, min(first + _LONGEST_TITLE, len(self.spans))):
            span, words = self.spans[at], work_names.words(self.spans[at].text)
            if span.kind in ("title", "|") or span.word == "et al":
                break
            # The index has "don't" as one word.
            is_piece = {span.kind, kind_at(self.spans, at + 1)} & {"'s", "not", "be"}
            counts = self._reader.index.frequencies(words)
            if not (is_piece or self._reader.live or all(counts[word] for word in words)):
                break
            following = self.spans[at + 1].tokens[0] if at + 1 < len(self.spans) else None
            goes_on = following and following.text[0].isupper() and following.quote == span.tokens[0].quote
            if words and span.word not in STOP_WORDS and not goes_on:
                ends.append(at)
        return ends

    def _is_bare_title(self, first: int, last: int) -> bool:
        text = self._written(first, last)
        if len(work_names.words(text)) < _SHORTEST_BARE_TITLE or not mentions.is_title(self._reader, text):
            return False
        # Proceedings have their meeting's name for a title.
        in_venue = _IN_VENUE.search(self._text[: self.spans[first].tokens[0].start])
        return not (in_venue or (":" not in text and is_known_venue(text)))

    def _may_start_title(self, at: int) -> bool:
        token = self.spans[at].tokens[0]
        if self.spans[at].kind == "title" or not token.word or (token.text.islower() and not _is_capitalised(token)):
            return False
        before = self.spans[at - 1].tokens[-1]
        follows_initial = kind_at(self.spans, at - 2) == "," and before.text.endswith(".")  # "Quill, M. Tides."
        return at < 2 or follows_initial or not before.text[0].isupper() or before.quote != token.quote

    def _take_bare_titles(self) -> None:
        at = 0
        while at < len(self.spans):
            ends = self._title_ends(at) if self._may_start_title(at) else []
            last = next((end for end in reversed(ends) if self._is_bare_title(at, end)), None)
            if last is not None:
                self._join(at, last, "title")
            at += 1

    def _opens_plainly(self, at: int) -> bool:
        """Whether a common word has its capital only because it comes first. "He et al." and "An Wang" are people."""
        span, after = self.spans[at], self.spans[at + 1 : at + 3]
        if work_names.is_coined(span.text) or (at and self.spans[at - 1].word):
            return False
        if span.word in work_words.VENUE_WORDS and word_at(self.spans, at + 1) in ("of", "on"):
            return False
        if span.word in work_words.ROLE_OF or span.word in work_words.POSITIONS or span.word in work_words.NUMBERS:
            return True
        if span.kind not in ("pronoun", "a", "do", "hedge") or not after:
            return span.kind != "word" or span.word == "only"
        surname = after[0].word == "et al" or after[0].kind in ("&", ",", "and", "'s", ")", ";")
        return not (surname or (after[0].text.istitle() and span.word not in ("a", "it")))

    def _is_employment(self, at: int) -> bool:
        """ "works at Acme", and not "their work at ICML"."""
        word, after = word_at(self.spans, at), word_at(self.spans, at + 1)
        return word in ("work", "works") and (after in ("for", "as") or (word == "works" and after in ("at", "in")))

    def _type_words(self) -> None:
        for at, span in enumerate(self.spans):
            if span.kind == "title" or not span.word:
                continue
            is_label = kind_at(self.spans, at + 1) == ":" and span.word in work_words.ROLE_OF
            if year := _YEAR.fullmatch(span.text):
                span.kind, span.text = "year", year[1]
            elif _is_capitalised(span.tokens[0]) and not is_label and not self._opens_plainly(at):
                span.kind = "name"
            elif span.word in work_words.ROLE_OF and not self._is_employment(at):
                span.kind = work_words.ROLE_OF[span.word]

    def _take_runs(self) -> None:
        """Joins capitalised words in a row into a venue or a name."""
        at = 0
        while at < len(self.spans):
            span = self.spans[at]
            dated = _DATED_VENUE.fullmatch(span.text) if span.kind == "name" else None
            if dated and is_known_venue(dated[1]):
                year = dated[2] or ("19" if dated[3] > "50" else "20") + dated[3]
                self.spans[at : at + 1] = [
                    WorkSpan("venue", span.tokens, dated[1]),
                    WorkSpan("year", span.tokens, year),
                ]
            elif span.kind == "name" and (last := venue_end(self.spans, at, self._text)) is not None:
                years = [one for one in self.spans[at : last + 1] if one.kind == "year"]
                self._join(at, last, "venue")
                self.spans[at + 1 : at + 1] = years[:1]
            elif span.kind == "name":
                self._join(at, run_end(self.spans, at), "name")
            at += 1

    def _name_goes_on(self, at: int) -> int:
        """Past the small words of "Tree of Thoughts", if a title starts so, and past the number of "Llama 2"."""
        if re.fullmatch(r"\d(?:\.\d)?|0\d{3}", self.spans[at + 1].text) and kind_at(self.spans, at + 2) != "author":
            return at + 1
        last = at + 1
        while last < len(self.spans) and self.spans[last].text in _IN_TITLE:
            last += 1
        if last == at + 1 or kind_at(self.spans, last) != "name" or self.spans[at + 1].kind == "be":
            return at
        return last if self._starts_title(self._written(at, last)) else at

    def _take_names(self) -> None:
        at = 0
        while at < len(self.spans) - 1:
            last = self._name_goes_on(at) if self.spans[at].kind == "name" else at
            if last > at:
                self._join(at, last, "name")
            elif self.spans[at].text in names.PARTICLES - {"do"} and kind_at(self.spans, at + 1) == "name":
                self._join(at, at + 1, "name")
                at = max(at - 1, 0)
            else:
                at += 1
