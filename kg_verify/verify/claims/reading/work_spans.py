"""A sentence about publications as typed spans: titles, other names, people, venues, years and the words between."""

import re
from dataclasses import dataclass, field

from kg_verify.language.statements import Named
from kg_verify.language.tokens import Token
from kg_verify.link import mentions, work_names
from kg_verify.normalise import names, venues
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_words
from kg_verify.verify.claims.reading.draft import Draft

_YEAR = re.compile(rf"({YEAR})[a-z]?")
# "ICML2019", "CVPR'16"
_DATED_VENUE = re.compile(rf"([A-Za-z]{{3,}})(?:-?({YEAR})|['’](\d\d))")
_LONGEST_TITLE = 40
_LONGEST_VENUE = 16
# Fewer words without quotation marks are a name, which needs the other cues.
_SHORTEST_BARE_TITLE = 3
_IN_VENUE = frozenset({"of", "on", "the", "for", "and", "in", "&", ",", "/"})
_IN_TITLE = frozenset({"of", "in", "the", "to", "for", "on", "with", "is", "a", "and", "at"})


@dataclass(eq=False)
class Span:
    # title, name, phrase, people, organisation, venue or year; a role of `work_words`; or the kind of its token.
    kind: str
    tokens: list[Token]
    text: str
    # Of people: each of them, and "et al" or "team" if there are others.
    people: list["Span"] = field(default_factory=list)
    others: str = ""
    # Of a number of authors or of years, or an author's position.
    number: str = ""
    # Of a pronoun: the work that it stands for.
    term: Named | None = None

    @property
    def word(self) -> str:
        return self.tokens[0].word if len(self.tokens) == 1 else ""


def joined(kind: str, spans: list[Span], sentence: str) -> Span:
    tokens = [token for span in spans for token in span.tokens]
    return Span(kind, tokens, sentence[tokens[0].start : tokens[-1].end])


def kind_at(spans: list[Span], at: int) -> str:
    return spans[at].kind if 0 <= at < len(spans) else ""


def word_at(spans: list[Span], at: int) -> str:
    return spans[at].word if 0 <= at < len(spans) else ""


def _is_capitalised(token: Token) -> bool:
    return token.text[0].isupper() or (work_names.is_coined(token.text) and not re.match(r"\d+-?[a-z]", token.text))


def is_known_venue(name: str) -> bool:
    """ "Chi" and "Sat" are no meetings, though CHI and SAT are."""
    plain_word = name.istitle() and len(name) < len("Cell") + 1
    return not plain_word and bool(venues.identify(name).ids)


class SpanFinder:
    def __init__(self, draft: Draft, reader: Reader) -> None:
        self._text, self._reader = draft.text, reader
        self.spans = [Span(token.kind, [token], token.text) for token in draft.tokens]
        self._take_identifiers()
        self._take_quoted()
        self._take_bare_titles()
        self._type_words()
        self._take_venues()
        self._take_names()

    def _written(self, first: int, last: int) -> str:
        return self._text[self.spans[first].tokens[0].start : self.spans[last].tokens[-1].end]

    def _join(self, first: int, last: int, kind: str) -> Span:
        self.spans[first : last + 1] = [joined(kind, self.spans[first : last + 1], self._text)]
        return self.spans[first]

    def _join_between(self, start: int, end: int, kind: str) -> None:
        inside = [at for at, span in enumerate(self.spans) if start <= span.tokens[0].start < end]
        if inside:
            self._join(inside[0], inside[-1], kind).text = self._text[start:end].strip(" ,.;:")

    def _take_identifiers(self) -> None:
        for found in mentions.IDENTIFIER.finditer(self._text):
            self._join_between(*found.span(), "title")

    def _may_be_title(self, start: int, end: int) -> bool:
        """Emphasis also marks people, venues, labels and whole clauses."""
        text = self._text[start:end].strip(" ,.;:")
        if len(text.split()) < _LONGEST_VENUE and is_known_venue(text):
            return False
        if self._text[start - 1] != "*":
            return True
        if len(text.split()) > 2 and mentions.is_title(self._reader, text):
            return True
        words = text.split()
        is_clause = any(work_words.ROLE_OF.get(word) in work_words.VERBS for word in words)
        is_citation = re.search(rf"\bet al\b|\b{YEAR}\b|, [A-Z]\.|\(", text)
        is_venue = not work_words.VENUE_WORDS.isdisjoint(work_names.words(text))
        is_list = re.fullmatch(r"(?:(?:[A-Z][\w.-]+ ?){1,3}(?:, and |, | and | & |$))+", text) and len(words) > 2
        return len(words) > 2 and not (is_clause or is_citation or is_venue or is_list)

    def _take_quoted(self) -> None:
        for start, end in sorted({span.tokens[0].quote for span in self.spans if span.tokens[0].quote}):
            if self._may_be_title(start, end):
                self._join_between(start, end, "title")

    def _title_ends(self, first: int) -> list[int]:
        """Where a title that starts here could end. A run of capitalised words is not cut."""
        ends = []
        for at in range(first, min(first + _LONGEST_TITLE, len(self.spans))):
            span, words = self.spans[at], work_names.words(self.spans[at].text)
            if span.kind == "title" or span.kind == "|" or span.word == "et al":
                break
            counts = self._reader.index.frequencies(words)
            if span.kind not in ("'s", "not", "be", "do") and not all(counts[word] for word in words):
                if kind_at(self.spans, at + 1) not in ("'s", "not"):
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
        before = {word_at(self.spans, at) for at in range(first - 3, first)}
        in_venue = word_at(self.spans, first - 1) in ("on", "of", "the") and before & work_words.VENUE_WORDS
        return not (in_venue or is_known_venue(text))

    def _take_bare_titles(self) -> None:
        at = 0
        while at < len(self.spans):
            token, before = self.spans[at].tokens[0], self.spans[at - 1].tokens[-1] if at else None
            inside_run = at > 1 and before and before.text[0].isupper() and before.quote == token.quote
            if (self.spans[at].kind != "title" and not token.text.islower()) or _is_capitalised(token):
                ends = self._title_ends(at) if token.word and not inside_run else []
                last = next((end for end in reversed(ends) if self._is_bare_title(at, end)), None)
                if last is not None:
                    self._join(at, last, "title")
            at += 1

    def _opens_plainly(self, at: int) -> bool:
        """Whether a common word has its capital only because it comes first. "He et al." and "An Wang" are people."""
        span, after = self.spans[at], self.spans[at + 1 : at + 3]
        if work_names.is_coined(span.text) or (at and self.spans[at - 1].word):
            return False
        if span.word in work_words.ROLE_OF or span.word in work_words.POSITIONS or span.word in work_words.NUMBERS:
            return True
        if span.kind not in ("pronoun", "a", "do", "hedge") or not after:
            return span.kind != "word" or span.word == "only"
        surname = after[0].word == "et al" or after[0].kind in ("&", ",", "and", "'s", ")", ";")
        return not (surname or (after[0].text.istitle() and span.word not in ("a", "it")))

    def _type_words(self) -> None:
        for at, span in enumerate(self.spans):
            if span.kind == "title" or not span.word:
                continue
            is_label = kind_at(self.spans, at + 1) == ":" and span.word in work_words.ROLE_OF
            if year := _YEAR.fullmatch(span.text):
                span.kind, span.text = "year", year[1]
            elif _is_capitalised(span.tokens[0]) and not is_label and not self._opens_plainly(at):
                span.kind = "name"
            elif span.word in work_words.ROLE_OF:
                span.kind = work_words.ROLE_OF[span.word]

    def _run_end(self, first: int) -> int:
        """The last of the capitalised words in a row, with any "van der" between them."""
        last = first
        for at in range(first + 1, len(self.spans)):
            span = self.spans[at]
            if span.tokens[0].quote != self.spans[first].tokens[0].quote:
                break
            if span.kind == "name":
                last = at
            elif span.text not in names.PARTICLES:
                break
        return last

    def _venue_end(self, first: int) -> int | None:
        """The longest run that is a known venue's name, or that has a word such as "Journal"."""
        ends = [self._run_end(first)]
        for at in range(ends[0] + 1, min(first + _LONGEST_VENUE, len(self.spans))):
            span = self.spans[at]
            if span.kind == "name" and at > ends[-1]:
                if (
                    is_known_venue(span.text)
                    and work_names.is_coined(span.text)
                    and word_at(self.spans, at - 1) != "of"
                ):
                    break
                ends.append(self._run_end(at))
            elif (
                span.kind != "name"
                and span.text not in _IN_VENUE
                and not re.fullmatch(r"\d+(?:st|nd|rd|th)", span.text)
            ):
                break
        words = {span.word for span in self.spans[first : ends[0] + 1]}
        worded = bool(words & work_words.VENUE_WORDS)
        placed = bool({word_at(self.spans, first - 1), word_at(self.spans, first - 2)} & {"at", "in"})
        if not (worded or placed or kind_at(self.spans, ends[-1] + 1) == "year" or words & {"advances", "findings"}):
            ends = ends[:1]
        known = [end for end in ends if is_known_venue(self._written(first, end))]
        if known:
            # A longer run that is only the same venue has taken in other names.
            wanted = venues.identify(self._written(first, known[-1]))[:3]
            return next(end for end in known if venues.identify(self._written(first, end))[:3] == wanted)
        if not worded:
            return None
        return next((end for end in ends if kind_at(self.spans, end + 1) == ","), ends[-1])

    def _take_venues(self) -> None:
        at = 0
        while at < len(self.spans):
            span = self.spans[at]
            dated = _DATED_VENUE.fullmatch(span.text) if span.kind == "name" else None
            if dated and is_known_venue(dated[1]):
                year = dated[2] or ("19" if dated[3] > "50" else "20") + dated[3]
                self.spans[at : at + 1] = [Span("venue", span.tokens, dated[1]), Span("year", span.tokens, year)]
            elif span.kind == "name":
                last = self._venue_end(at)
                self._join(at, self._run_end(at) if last is None else last, "name" if last is None else "venue")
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
        words = work_names.words(self._written(at, last))
        hits = [] if self.spans[at + 1].kind == "and" else self._reader.with_words(words, 8)
        return last if any(hit.title.startswith(" ".join(words)) for hit in hits) else at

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
