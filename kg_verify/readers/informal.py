"""Finds the works that a passage cites in no fixed style: a title, with a byline, venue or year somewhere beside it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from kg_verify.normalise import identifiers, names, venues
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.readers import citation_parts, name_lists
from kg_verify.readers.citation_parts import CitationPart

# Words that only tie a citation's fields together: "which was published at".
_TIES = re.compile(
    r"""
    (?:\b(?: a|an|the|and|by|in|at|of|on|from|to|as|is|was|it|its|this|that|which|their|his|her|s|see|also|first|later|then
           | originally|paper|article|work|study|titled|entitled|called|published|presented|appeared|appears|accepted
           | written|authored|released|available|oral|spotlight|poster|preprint|conference|journal|proceedings|main|track
           | link|pdf|code|doi|url|online|here|abstract|von|par|por|no
        )\b\W*)+
    """,
    re.I | re.VERBOSE,
)
# How a remark on a work reads, as a title seldom does.
_REMARK = re.compile(
    r"""
      \A (?: This|These|That|It|Its|They|Their|Here|There|If|I|You|Note|Let|Hope|Sure|Yes|Also ) \b
    | \A [A-Z][a-z]+(?:ed|[^isu\W]s) [ ] (?:the|an?|that|how|why|what) [ ]      # "Introduces the"
    | \b (?: which|we|your|our|was|were|has|have|it|its|they|this|these|should|I ) \b
    """,
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[|\n;。]|[.?!][\"”*_)\]]*\s")
_MARK_SCORES = {"known": 100, "quote": 5, "link": 4, "italic": 4, "bold": 3}
# A name of up to so many words may be what a work is known as, and not its title.
SHORT_NAME = 3
_SMALL_WORDS = STOP_WORDS | {
    "about", "across", "between", "beyond", "into", "not", "or", "over", "through", "towards", "under", "using", "vs.",
    "without",
}  # fmt: skip
LONGEST_TITLE = 35
_MOST_PARTS = 2000


class WorkMention(Struct):
    """One work in a passage. Its fields are as written, and empty where there are none."""

    start: int
    end: int
    title: str = ""
    mark: str = ""
    authors: str = ""
    venue: str = ""
    year: str = ""
    volume: str = ""
    pages: str = ""
    address: str = ""
    # The fields whose words may be something else: a short name or a remark, an organisation.
    doubtful: set[str] = set()
    # Whether the byline stands before the title, as in a bibliography.
    authors_first: bool = False
    # Whether the title opens the passage, and the byline and then the year follow it.
    title_first: bool = False
    # Whether a sentence comes before the title, or runs on after it.
    in_prose: bool = False

    @property
    def identified(self) -> bool:
        return bool(identifiers.doi(self.address) or identifiers.arxiv(self.address) or "PMID" in self.address)

    @property
    def cites(self) -> bool:
        """Whether so much is said that it is a reference wherever it stands."""
        outlet = bool(self.venue) and not ("venue" in self.doubtful and self.in_prose)
        placed = outlet and bool(self.year)
        if not self.title or "title" in self.doubtful:
            return self.identified or (placed and "venue" not in self.doubtful and bool(self.authors or self.mark))
        if self.identified or (placed and bool(self.mark or self.authors or not self.in_prose)):
            return True
        byline = bool(self.authors) and "authors" not in self.doubtful
        if self.mark:
            return byline or outlet or bool(self.authors and self.year and _length(self.title) > SHORT_NAME)
        set_apart = not self.in_prose and is_title_case(self.title)
        return (byline and outlet and is_title_case(self.title)) or (
            set_apart and bool(self.authors and (self.year or self.address))
        )


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word not in _SMALL_WORDS and word[0].isalpha()]
    return sum(not word.islower() for word in words) > 0.75 * len(words)


def is_tie(part: CitationPart) -> bool:
    return part.kind == "words" and (bool(_TIES.fullmatch(part.text)) or not any(map(str.isalpha, part.text)))


def is_remark(part: CitationPart) -> bool:
    first = part.text.split()[0]
    if part.mark == "known" or is_title_case(part.text) or name_lists.is_list(part.text):
        return False
    return bool(re.fullmatch(r"[a-z.,-]+", first)) or (not part.mark and bool(_REMARK.search(part.text)))


def _length(text: str) -> int:
    """In words, of which Chinese and Japanese have one in about two characters."""
    return len(text.split()) + sum(letter >= "\u2e80" for letter in text) // 2


class _Passage:
    def __init__(self, text: str, title: tuple[int, int] | None) -> None:
        self.text = text
        self.parts = citation_parts.cut(text, title)[:_MOST_PARTS]
        self.claimed: set[int] = set()
        self.clauses = [0]
        for before, part in pairwise(self.parts):
            # A full stop inside quotation marks ends no clause, nor does one inside brackets.
            inside = text.count("(", 0, part.start) > text.count(")", 0, part.start)
            self.clauses.append(self.clauses[-1] + (not inside and bool(_CLAUSE_END.search(self.gap(before, part)))))

    def gap(self, before: CitationPart, after: CitationPart) -> str:
        return self.text[before.end : after.start]

    def is_topic(self, part: CitationPart) -> bool:
        return part.text.endswith(":") or self.text[part.end : part.end + 1] == ":"

    def score(self, at: int) -> float:
        """How much a part looks like a title; 0 if it cannot be one."""
        part = self.parts[at]
        if part.mark == "known":
            return _MARK_SCORES["known"]
        if part.kind != "words" or part.mark == "byline" or is_tie(part) or part.label not in ("", "work", "source"):
            return 0
        if is_remark(part) and part.label != "work":
            return 0
        if part.mark == "italic" and self._is_outlet(at):
            return 0
        length = _length(part.text)
        score: float = _MARK_SCORES.get(part.mark, 1) + 10 * (part.label == "work")
        if length > SHORT_NAME:
            score += 3 if is_title_case(part.text) else 1
        else:
            score += length / 2 - 1.5 + is_title_case(part.text) / 2
        score -= 2 * (self.is_topic(part) and part.mark != "quote") + 3 * (length > LONGEST_TITLE)
        if name_lists.is_plausible(part.text):
            people = name_lists.people(part.text)
            if len(people) > 1 and all(" " in name for name in people) and part.mark in ("", "italic"):
                return 0
            score -= 3 if len(name_lists.people(part.text)) > 1 else 0.25
        if self.trails(at) and not part.label:
            score -= 3 if self._follows_words(at) else 1.5 * (not part.mark)
        # In "The Tide Consortium (2019). A title. Nature", the first words are the author.
        kinds = [other.kind for other in self.parts[at + 1 : at + 4]]
        if (
            kinds == ["year", "words", "venue"]
            and self.gap(*self.parts[at + 1 : at + 3]).strip("*) ") == "."
            and _length(self.parts[at + 2].text) > SHORT_NAME
            and not is_remark(self.parts[at + 2])
            and not is_tie(self.parts[at + 2])
        ):
            return 0.1
        # A short name gives way to the words between it and the byline.
        later = self.parts[at + 1 : at + 3]
        if length <= SHORT_NAME and len(later) == 2 and later[0].kind == "words" and not self._is_names(later[0]):
            score -= 2.5 * (
                _length(later[0].text) > 1
                and (later[1].kind != "words" or self._is_names(later[1]))
                and not is_remark(later[0])
                and not is_tie(later[0])
                and self.clauses[at] == self.clauses[at + 2]
                and not later[0].mark
                and "(" not in self.gap(part, later[0])
            )
        return max(0.1, score)

    def _is_names(self, part: CitationPart) -> bool:
        return (
            part.kind == "authors"
            or part.mark == "byline"
            or (part.kind == "words" and name_lists.is_plausible(part.text))
        )

    def _follows_words(self, at: int) -> bool:
        """Whether a part stands inside a sentence."""
        return at > 0 and self.parts[at - 1].kind == "words" and self.gap(self.parts[at - 1], self.parts[at]) == " "

    def _is_outlet(self, at: int) -> bool:
        """Whether italics are a journal's or a book's, in "Smith (2019). A plain title. *Journal*, 12"."""
        before = [part for part in self.parts[max(0, at - 2) : at] if part.text != "In"][-1:]
        titled = any(
            part.kind == "words"
            and _length(part.text) > SHORT_NAME
            and not is_remark(part)
            and not name_lists.is_plausible(part.text)
            and re.fullmatch(r"[.,?] (?:In:? )?", self.gap(part, self.parts[at]))
            for part in before
        )
        following = self.parts[at + 1 : at + 2]
        return any(part.kind == "volume" for part in following) or (
            titled
            and any(part.kind in ("authors", "year") for part in self.parts[:at])
            and not any(part.kind == "venue" for part in following)
        )

    def trails(self, at: int) -> bool:
        """Whether a part comes when a citation is complete, where remarks stand."""
        if any(map(self._is_names, self.parts[at + 1 : at + 2])) and self.clauses[at + 1] == self.clauses[at]:
            return False
        before = self.parts[max(0, at - 8) : at]
        # A byline after a venue begins the next citation.
        kinds_in_order = "".join(
            part.kind[0] if part.kind in ("venue", "year") else "a" * self._is_names(part) for part in before
        )
        if (
            re.search(r"[vy]a\w*\Z", kinds_in_order)
            and "v" not in kinds_in_order.rpartition("a")[2]
            and self.clauses[at] == self.clauses[at - 1]
            and self.gap(before[-1], self.parts[at]) == " "
        ):
            return False
        kinds = {part.kind for part in before}
        if any(part.kind == "venue" for part in self.parts[at + 1 : at + 2]) and "venue" not in kinds:
            return False
        return "venue" in kinds or ("year" in kinds and any(part.kind == "words" and part.mark for part in before))

    def _role(self, at: int, found: dict[str, int], title: int) -> str:
        """The field that a part beside a title gives. Words give one only by their place."""
        part = self.parts[at]
        if part.kind != "words":
            return part.kind
        if is_tie(part) or (part.mark == "link" and _length(part.text) < SHORT_NAME):
            return "tie"
        following = self.parts[at + 1] if at + 1 < len(self.parts) else None
        dated = bool(following and following.kind in ("year", "venue", "volume") and len(self.gap(part, following)) < 6)
        if "authors" not in found and (part.mark == "byline" or name_lists.is_plausible(part.text)):
            several = len(name_lists.people(part.text)) > 1
            if at < title and part.mark != "byline":
                lead_in = part.mark == "bold" or self.is_topic(part)
                topic = lead_in and not (several and re.search("[&,]", part.text))
                if dated or (not topic and (several or self.gap(part, self.parts[at + 1]).strip() in (",", "."))):
                    return "authors"
            elif not (part.mark == "italic" and dated and not several and following.kind != "venue") and not (
                self.is_topic(part) and (part.mark == "bold" or dated)
            ):
                return "authors"
        outlet = at > title and "venue" not in found and is_title_case(part.text) and _length(part.text) < 12
        numbered = bool(following and following.kind == "volume")
        if (
            outlet
            and not names.parse(part.text).group
            and (numbered or (part.mark == "italic" and (dated or self._is_outlet(at))))
        ):
            return "venue"
        after_year = self.parts[at - 1].kind == "year"
        if (
            outlet
            and following
            and following.kind == "year"
            and self.gap(part, following) == " "
            and not after_year
            and not part.text.split()[-1].islower()
        ):
            return "venue"
        return "aside" if _length(part.text) <= SHORT_NAME and not is_remark(part) else "remark"

    def _starts_another(self, at: int, title: int, peers: list[int]) -> bool:
        """Whether a byline after a title is the subject of a sentence of its own."""
        if not self._is_names(self.parts[at]):
            return False
        if self.parts[at].label or re.search(r"(?:\bby |\()[*_]*\Z", self.text[: self.parts[at].start]):
            return False
        rest = [i for i in range(at + 1, min(at + 4, len(self.parts))) if self.parts[i].kind == "words"]
        goes_on = bool(rest) and self.clauses[rest[0]] == self.clauses[at] and self.parts[rest[0]].text[0].islower()
        apart = (
            self.clauses[at] != self.clauses[title]
            and "|" not in self.text[self.parts[title].end : self.parts[at].start]
        )
        return goes_on and (apart or any(peer > at for peer in peers))

    def _walk(self, title: int, step: int, peers: list[int], found: dict[str, int], *, far: bool) -> list[int]:
        """Takes the fields on one side of a title. Only `far` goes past a remark, and only within the clause."""
        taken, near = [], True
        peer_clauses = {self.clauses[peer] for peer in peers} - {self.clauses[title]}
        for at in range(title + step, len(self.parts) if step > 0 else -1, step):
            part, own_clause = self.parts[at], self.clauses[at] == self.clauses[title]
            if at in self.claimed or at in peers or self.clauses[at] in peer_clauses or (far and not own_clause):
                break
            if step > 0 and self._starts_another(at, title, peers):
                break
            if self.clauses[at] != self.clauses[at - step]:
                near = step > 0 or self._only_fields(self.clauses[at])
            role = self._role(at, found, title)
            if role == "authors" and found.get(role, at) != at and any(peer > title for peer in peers) and step > 0:
                break
            if role == "remark":
                near = False
            elif role == "address":
                if (near and self._same_work(at, found)) or (step > 0 and role not in found and not self._runs_on(at)):
                    taken.append(at)
                    found.setdefault(role, at)
            elif role not in ("tie", "aside") and (near or far or part.label):
                taken.append(at)
                if self._is_better(role, at, found):
                    found[role] = at
        return taken

    def _same_work(self, at: int, found: dict[str, int]) -> bool:
        """A work may have several addresses, but one identifier of a kind."""
        pair = self.parts[at].text, self.parts[found.get("address", at)].text
        return all(len(set(filter(None, map(read, pair)))) < 2 for read in (identifiers.arxiv, identifiers.doi))

    def _only_fields(self, clause: int) -> bool:
        parts = (part for part, number in zip(self.parts, self.clauses, strict=True) if number == clause)
        return all(
            part.kind != "words"
            or is_tie(part)
            or (_length(part.text) <= SHORT_NAME and not is_remark(part))
            or self._is_names(part)
            for part in parts
        )

    def _is_better(self, role: str, at: int, found: dict[str, int]) -> bool:
        """The nearest value holds, unless this is surer: labelled, a publication's rather than a preprint's."""
        if role not in found:
            return True
        part, held = self.parts[at], self.parts[found[role]]
        if role == "year":
            return found.get("venue") == at - 1 and found[role] < at
        if role == "venue" and venues.identify(held.text).kind == "Repository":
            return True
        if (
            role == "venue"
            and not held.label
            and self.text[held.start : held.end].istitle()
            and held.start < part.start
        ):
            return found.get("year") != found[role] + 1 and found[role] == 0
        return (part.label == role and held.label != role) or (held.kind == "words" and part.kind == role)

    def mention(self, title: int, peers: list[int]) -> tuple[WorkMention, list[int]]:
        """The work whose title is this part, and the parts that belong to it."""
        found: dict[str, int] = {}
        taken = [title, *self._walk(title, -1, peers, found, far=False), *self._walk(title, 1, peers, found, far=False)]
        near = dict(found)
        if "authors" not in found:
            taken += self._walk(title, -1, peers, found, far=True)
        if "year" not in found:
            taken += self._walk(title, 1, peers, found, far=True)
        found |= near
        part = self.parts[title]
        mention = WorkMention(
            self.parts[min(taken)].start, self.parts[max(taken)].end, part.text.rstrip(":"), part.mark or part.label
        )
        for field, at in found.items():
            setattr(mention, field, self.parts[at].text)
        mention.address = " ".join(self.parts[at].text for at in taken if self.parts[at].kind == "address")
        if "authors" in found:
            at = found["authors"]
            mention.authors_first = at < title
            mention.title_first = title == 0 and at < found.get("year", 0) and at <= 2
            lone = self.parts[at].kind == "words" and len(name_lists.people(mention.authors)) == 1
            in_remark = "authors" not in near and at > title and self.text[self.parts[at].start - 1] != "("
            if lone or in_remark:
                mention.doubtful.add("authors")
        if "venue" in found and self.parts[found["venue"]].kind == "words":
            mention.doubtful.add("venue")
        before = [other for other in self.parts[:title] if other.kind == "words" and not self._is_names(other)]
        mention.in_prose = self._runs_on(max(taken)) or any(
            _length(other.text) > SHORT_NAME and not other.mark and not is_tie(other) for other in before
        )
        if "authors" in found:
            self._refine_byline(mention, self.parts[found["authors"]])
        if not part.mark and not part.label and not mention.authors and (mention.year or mention.venue):
            _peel_byline(mention)
        if self._may_be_no_title(title, mention):
            mention.doubtful.add("title")
        return mention, taken

    def _refine_byline(self, mention: WorkMention, byline: CitationPart) -> None:
        before, after = self.text[: byline.start], self.text[byline.end :]
        mention.in_prose |= after.startswith(("'s", "’s")) and "authors" in mention.doubtful
        if re.search(
            r"(?i)\b(?:first|lead|main|key) authors?\W*\Z|\bled by \Z", before[-30:]
        ) and not name_lists.is_cut_short(mention.authors):
            mention.authors += " et al."
        # One word after full names is their publisher or journal.
        *people, last = name_lists.people(mention.authors)
        if (
            byline.kind == "words"
            and people
            and " " not in last
            and not mention.venue
            and mention.authors.endswith(", " + last)
            and all(" " in name and name[0].isupper() for name in people)
        ):
            mention.authors, mention.venue = mention.authors.removesuffix(", " + last), last
            mention.doubtful.add("venue")

    def untitled(self) -> Iterator[WorkMention]:
        """Each run of fields that belongs to no title, as in "Quill et al. (ICSE 2021) show"."""
        mention = None
        for at, part in enumerate(self.parts):
            field = (
                "authors"
                if part.kind == "words" and (part.mark == "byline" or name_lists.is_plausible(part.text))
                else part.kind
            )
            if is_tie(part):
                continue
            if mention and (at in self.claimed or field == "words" or getattr(mention, field)):
                yield mention
                mention = None
            if at not in self.claimed and field != "words":
                mention = mention or WorkMention(part.start, part.end)
                mention.end = part.end
                setattr(mention, field, part.text)
                if part.kind == "words":
                    mention.doubtful.add("authors")
        if mention:
            yield mention

    def _runs_on(self, at: int) -> bool:
        """Whether a sentence goes on after a part."""
        return bool(re.match(r"\)?,? [a-z]", self.text[self.parts[at].end :]))

    def _may_be_no_title(self, at: int, mention: WorkMention) -> bool:
        part = self.parts[at]
        if part.mark == "known":
            return False
        length = _length(mention.title)
        if part.mark == "quote" or part.label == "work":
            return (
                length < 2 or length > LONGEST_TITLE or (length <= SHORT_NAME and not mention.venue and not part.label)
            )
        if length <= SHORT_NAME - (part.mark == "italic" or mention.authors_first) or length > LONGEST_TITLE:
            return True
        if self.is_topic(part) and part.mark and not is_title_case(mention.title):
            return True
        if part.mark or is_title_case(mention.title):
            return False
        # Plain words may be a statement that gives its source, or what a short name stands for.
        statement = re.match(r" \([^()\d][^()]*\)(?:,| [a-z])", self.text[part.end :]) or mention.in_prose
        ends_open = mention.title.split()[-1] in _SMALL_WORDS
        explains = any(other.mark == "bold" and not self._is_names(other) for other in self.parts[max(0, at - 1) : at])
        return bool(statement or ends_open or explains or self.is_topic(part) or self.trails(at))


def _peel_byline(mention: WorkMention) -> None:
    """Names that only a comma or a colon parts from an unmarked title."""
    title = mention.title
    for found in name_lists.lists(title):
        listed = name_lists.people(found[0])
        if found.start() == 0:
            # The title's first words may look like one more name.
            ends = [found.end(), *(gap.start() for gap in reversed(list(re.finditer(", ", found[0]))))]
            for end in ends:
                several = len(name_lists.people(title[:end])) > 1
                if (
                    re.match(r"[,:] [^a-z\s]\S* \S+", title[end:])
                    and (several or title[end] == ",")
                    and name_lists.is_plausible(title[:end])
                    and " " in title[:end]
                ):
                    mention.authors, mention.title, mention.authors_first = title[:end], title[end + 2 :], True
                    if not several:
                        mention.doubtful.add("authors")
                    return
        elif found.end() == len(title) and len(listed) > 1:
            start = found.start() if title[: found.start()].endswith(", ") else found.start() + len(listed[0]) + 2
            if title[:start].endswith(", ") and name_lists.is_plausible(title[start:]):
                mention.authors, mention.title = title[start:], title[: start - 2]
                return


@lru_cache(maxsize=1024)
def mentions(text: str, title: tuple[int, int] | None = None) -> list[WorkMention]:
    """The works in a passage. If it cites none, its likeliest title. `title` is the span of one that is known."""
    passage = _Passage(text, title)
    scores = {at: score for at in range(len(passage.parts)) if (score := passage.score(at))}
    found: list[WorkMention] = []
    likeliest: list[WorkMention] = []
    while scores:
        # Titles that are set alike are read in order, so that each finds the fields of the one before it taken.
        best = max(scores, key=lambda at: scores[at])
        alike = (at for at in scores if passage.parts[at].mark == passage.parts[best].mark)
        peers = [
            at
            for at in alike
            if at == best
            or (scores[at] >= max(4, scores[best] - 3) and not name_lists.is_plausible(passage.parts[at].text))
        ]
        if len(peers) > 1:
            peers = [at for at in peers if at == best or len(passage.mention(at, [at])[1]) > 1]
        for at in peers:
            mention, taken = passage.mention(at, peers)
            likeliest = likeliest or [mention]
            if mention.cites and not (found and "title" in mention.doubtful and not mention.authors):
                found.append(mention)
                passage.claimed.update(taken)
        if title:
            break
        scores = {at: score for at, score in scores.items() if at not in peers and at not in passage.claimed}
        # What is weaker than a title that has its byline or year is a remark on it.
        if (
            not found
            and likeliest[0].mark
            and (likeliest[0].authors or likeliest[0].year)
            and "title" not in likeliest[0].doubtful
        ):
            break
    if not title:
        found += (mention for mention in passage.untitled() if mention.cites)
    return sorted(found, key=lambda mention: mention.start) or likeliest
