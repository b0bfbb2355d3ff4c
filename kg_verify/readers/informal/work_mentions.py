"""Finds the works that a passage cites: each a title, with a byline, venue or year somewhere beside it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from kg_verify.normalise import identifiers
from kg_verify.readers.informal import name_lists
from kg_verify.readers.informal.citation_part import LONGEST_TITLE, SHORT_NAME, SMALL_WORDS, is_title_case, word_count
from kg_verify.readers.informal.field_search import FieldSearch
from kg_verify.readers.informal.passage import CitingPassage

# What says that a byline names only some of the authors.
_SOME_AUTHORS = re.compile(r"(?i)\b(?:first|lead|main|key) authors?\W*\Z|\bled by \Z")
_CALLS_WORK = re.compile(r"\b(?:paper|article|book|survey)(?: is| titled| called| entitled)?[,:]? \Z")
# A source in brackets, after which the sentence goes on.
_SOURCE_IN_SENTENCE = re.compile(r" \([^()\d][^()]*\)(?:,| [a-z])")
# A sentence under what may be its topic: " | Quill et al. (ICSE 2021) showed that".
_SUBJECT_BELOW = re.compile(r" \| [^|()]{1,100}\([^()]{1,60}\) [a-z]+ (?!it\b|this\b)")
_LEAD_IN = re.compile(r": |(?<=, )[a-z]+ (?=[A-Z])")
# How many characters away from its work a venue or a year may be.
_STRAY = 600
# A second title of the same kind has at least this score, and is at most so far below the best.
_PEER_SCORE, _PEER_DISTANCE = 4, 3


class WorkMention(Struct):
    """One work in a passage. Its fields are as written, and empty where there are none."""

    start: int
    end: int
    title: str = ""
    # How the title is set off: a part's mark, or "work" for a label.
    mark: str = ""
    authors: str = ""
    venue: str = ""
    year: str = ""
    volume: str = ""
    pages: str = ""
    address: str = ""
    # The fields whose words may be something else: a short name or a remark, an organisation.
    doubtful: set[str] = set()
    # The venue and year that stand apart from it, and of those the ones that may be something else's.
    strays: dict[str, str] = {}
    loose: set[str] = set()
    # Whether the byline stands before the title, as in a bibliography.
    authors_first: bool = False
    # Whether the title opens the passage, and the byline and then the year follow it.
    title_first: bool = False
    # Whether a sentence comes before the title, or runs on after it.
    in_prose: bool = False
    # Whether the sentence calls it a paper or a book.
    called_work: bool = False

    def has(self, field: str) -> bool:
        """Whether it has a field beyond doubt."""
        return bool(getattr(self, field)) and field not in self.doubtful

    @property
    def cites(self) -> bool:
        """Whether so much is said that it is a reference wherever it stands."""
        if identifiers.doi(self.address) or identifiers.arxiv(self.address) or "PMID" in self.address:
            return True
        if not self.has("title"):
            return self.has("venue") and bool(self.year and (self.authors or self.mark))
        outlet = self.has("venue") or bool(self.venue and not self.in_prose)
        return self._marked_title_cites(outlet) if self.mark else self._plain_title_cites(outlet)

    def _marked_title_cites(self, outlet: bool) -> bool:
        """A title that is set off needs one sure field, or else to be long and dated or called a work."""
        dated = bool(self.authors and self.year)
        sounds_like_work = (dated or self.called_work) and word_count(self.title) > SHORT_NAME
        return outlet or sounds_like_work or self.has("authors")

    def _plain_title_cites(self, outlet: bool) -> bool:
        """A title that nothing sets off needs two fields beside it."""
        if outlet and self.year:
            return bool(self.authors) or not self.in_prose
        if not is_title_case(self.title):
            return False
        dated = bool(self.authors and (self.year or self.address))
        return (outlet and self.has("authors")) or (dated and not self.in_prose)


def _add_byline(mention: WorkMention, passage: CitingPassage, title: int, search: FieldSearch) -> None:
    at = search.found["authors"]
    byline = passage.parts[at]
    before, after = passage.text[max(0, byline.start - 30) : byline.start], passage.text[byline.end : byline.end + 2]
    *others, last = name_lists.people(byline.text)
    mention.authors_first = at < title
    mention.title_first = title == 0 and at <= 2 and at < search.found.get("year", 0)
    in_remark = "authors" not in search.near and at > title and not before.endswith("(")
    if in_remark or (byline.kind == "words" and not others):
        mention.doubtful.add("authors")
        mention.in_prose |= after in ("'s", "’s")
    # One word after full names is their publisher or journal.
    full_names = others and all(" " in name and name[0].isupper() for name in others)
    if byline.kind == "words" and full_names and not mention.venue and re.search(r", \S+\Z", byline.text):
        mention.authors, mention.venue = byline.text.removesuffix(", " + last), last
        mention.doubtful.add("venue")
    if _SOME_AUTHORS.search(before) and not name_lists.is_cut_short(mention.authors):
        mention.authors += " et al."


def _peel_byline(mention: WorkMention) -> None:
    """Takes names off an unmarked title, from which only a comma or a colon parts them."""
    title = mention.title
    for gap in reversed(list(re.finditer(r"[,:] (?=[^a-z\s]\S* \S)", title))):
        names = title[: gap.start()]
        several = len(name_lists.people(names)) > 1
        if " " in names and (several or gap[0] == ", ") and name_lists.is_plausible(names):
            mention.authors, mention.title, mention.authors_first = names, title[gap.end() :], True
            mention.doubtful |= set() if several else {"authors"}
            return
    for gap in re.finditer(", ", title):
        names = title[gap.end() :]
        if len(name_lists.people(names)) > 1 and name_lists.is_plausible(names):
            mention.authors, mention.title = names, title[: gap.start()]
            return


def _may_be_no_title(mention: WorkMention, passage: CitingPassage, at: int) -> bool:
    part, length = passage.parts[at], word_count(mention.title)
    if part.mark == "known":
        return False
    if not 1 < length <= LONGEST_TITLE:
        return True
    if part.label == "work":
        return False
    if part.mark == "quote":
        return length <= SHORT_NAME and not mention.venue
    if _SUBJECT_BELOW.match(passage.text, part.end) and part.mark in ("", "bold"):
        return True
    if length <= SHORT_NAME - (part.mark == "italic" or mention.authors_first):
        return True
    if is_title_case(mention.title):
        return False
    if part.mark or passage.is_topic(at):
        return passage.is_topic(at)
    # Plain words may be a statement that gives its source, or say what a short name stands for.
    ended = passage.text.startswith(". (", part.end) and not mention.authors
    statement = mention.in_prose or ended or _SOURCE_IN_SENTENCE.match(passage.text, part.end)
    explains = passage.part(at - 1).mark == "bold" and not passage.part(at - 1).is_names
    return bool(statement or explains or mention.title.split()[-1] in SMALL_WORDS or passage.trails(at))


def _mention(passage: CitingPassage, title: int, search: FieldSearch) -> WorkMention:
    parts, part = passage.parts, passage.parts[title]
    first, last = min(search.taken), max(search.taken)
    mention = WorkMention(parts[first].start, parts[last].end, part.text.rstrip(":"), part.mark or part.label)
    for field, at in search.found.items():
        setattr(mention, field, parts[at].text)
    mention.address = " ".join(parts[at].text for at in search.taken if parts[at].kind == "address")
    sentences = (
        other for other in parts[:title] if other.kind == "words" and not other.mark and other.length > SHORT_NAME
    )
    mention.in_prose = passage.runs_on(last) or any(not (other.is_tie or other.is_names) for other in sentences)
    mention.called_work = bool(_CALLS_WORK.search(passage.text, max(0, part.start - 20), part.start))
    if "venue" in search.found and parts[search.found["venue"]].kind == "words":
        mention.doubtful.add("venue")
    if mention.authors:
        _add_byline(mention, passage, title, search)
    elif not mention.mark and (mention.year or mention.venue):
        _peel_byline(mention)
    if _may_be_no_title(mention, passage, title):
        mention.doubtful.add("title")
    return mention


def _note_strays(mention: WorkMention, passage: CitingPassage) -> None:
    """A venue or a year anywhere in the passage is to be compared, if the only work there has none."""
    for field in ("venue", "year"):
        places = [
            at for at, part in enumerate(passage.parts) if part.kind == field and abs(part.start - mention.end) < _STRAY
        ]
        if places and not getattr(mention, field):
            at = min(places, key=passage.is_spoken_of)
            mention.strays[field] = passage.parts[at].text
            if passage.is_spoken_of(at):
                mention.loose.add(field)


def _untitled(passage: CitingPassage, claimed: set[int]) -> Iterator[WorkMention]:
    """Each run of fields that belongs to no title, as in "Quill et al. (ICSE 2021) show"."""
    mention = None
    for at, part in enumerate(passage.parts):
        if part.is_tie:
            continue
        field = "authors" if part.is_names else part.kind
        is_field = at not in claimed and field != "words"
        if mention and (not is_field or getattr(mention, field)):
            yield mention
            mention = None
        if is_field:
            mention = mention or WorkMention(part.start, part.end)
            mention.end = part.end
            setattr(mention, field, part.text)
            if part.kind == "words":
                mention.doubtful.add("authors")
    if mention:
        yield mention


def _groups(passage: CitingPassage, claimed: set[int]) -> Iterator[list[int]]:
    """The possible titles that are still free, the best first, each with those that are set alike and have fields."""
    scores = {at: score for at in range(len(passage.parts)) if (score := passage.title_score(at))}
    tried: set[int] = set()
    for best in sorted(scores, key=lambda at: -scores[at]):
        if best in tried or best in claimed:
            continue
        least = max(_PEER_SCORE, scores[best] - _PEER_DISTANCE)
        alike = []
        for at in scores if scores[best] >= _PEER_SCORE else ():
            part = passage.parts[at]
            if at not in tried and scores[at] >= least and part.mark == passage.parts[best].mark and not part.is_names:
                alike.append(at)
        tried.update([best, *alike])
        with_fields = (at for at in alike if at != best and FieldSearch(passage, at, {at}, claimed).found)
        yield sorted({best, *with_fields})


def _lacks_only(titled: WorkMention, fields: WorkMention) -> bool:
    set_off = titled.mark or is_title_case(titled.title)
    return bool(set_off and titled.has("title") and not (titled.has("authors") or titled.year or fields.address))


def _outranks_rest(likeliest: WorkMention) -> bool:
    """What is weaker than a marked title that has its byline or year is a remark on it."""
    return bool(likeliest.mark and likeliest.has("title") and (likeliest.authors or likeliest.year))


def _titled(passage: CitingPassage, claimed: set[int]) -> tuple[list[WorkMention], WorkMention | None]:
    """The works that are cited with a title, and the likeliest title of all. Their parts are added to `claimed`."""
    found: list[WorkMention] = []
    likeliest = None
    for titles in _groups(passage, claimed):
        # In order, so that each finds the fields of the one before it taken.
        for at in titles:
            search = FieldSearch(passage, at, set(titles), claimed)
            mention = _mention(passage, at, search)
            likeliest = likeliest or mention
            if mention.cites and (not found or mention.has("title") or mention.authors):
                found.append(mention)
                claimed.update(search.taken)
        if not found and likeliest and _outranks_rest(likeliest):
            break
    return found, likeliest


@lru_cache(maxsize=1024)
def mentions(text: str) -> list[WorkMention]:
    """The works in a passage, in order. If it cites none, its likeliest title."""
    passage = CitingPassage(text, None)
    claimed: set[int] = set()
    found, likeliest = _titled(passage, claimed)
    untitled = [mention for mention in _untitled(passage, claimed) if mention.cites]
    # A byline with a venue and a year is that of a title which has none.
    if not found and len(untitled) == 1 and likeliest and _lacks_only(likeliest, untitled[0]):
        likeliest.authors = untitled.pop().authors
        _note_strays(likeliest, passage)
        return [replace(likeliest, **likeliest.strays, strays={})]
    found = sorted(found + untitled, key=lambda mention: mention.start) or ([likeliest] if likeliest else [])
    if len(found) == 1:
        _note_strays(found[0], passage)
    return found


def first(text: str) -> WorkMention | None:
    return next(iter(mentions(text)), None)


def around_known(text: str, title: tuple[int, int]) -> WorkMention:
    """The work whose title has this span."""
    passage = CitingPassage(text, title)
    at = next(at for at, part in enumerate(passage.parts) if part.mark == "known")
    mention = _mention(passage, at, FieldSearch(passage, at, {at}, set()))
    _note_strays(mention, passage)
    return mention


def possible_titles(text: str) -> list[str]:
    """Every span that could be a title, the likeliest first."""
    passage = CitingPassage(text, None)
    places = [at for at, part in enumerate(passage.parts) if part.kind == "words" and part.length > 1]
    spans = [passage.parts[at].text for at in sorted(places, key=passage.title_score, reverse=True)]
    # A title may have been cut at words that look like fields, and a topic or a few words may lead in.
    spans[1:1] = [cell.strip("*") for cell in text.split(" | ")[:-1][:1]]
    return [title for span in spans for title in dict.fromkeys([span, _LEAD_IN.split(span, 1)[-1]])]
