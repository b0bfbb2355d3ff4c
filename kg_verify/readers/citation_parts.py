"""Cuts a citation in no fixed style into parts: what is plainly a byline, venue or year, and the words between.

Markdown parsers give no offsets within a line, and quotation marks count as much as emphasis, so marks are found here.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from kg_verify.normalise import venues
from kg_verify.normalise.identifiers import DOI_PREFIX, YEAR
from kg_verify.readers import field_labels, name_lists

PartKind = Literal["words", "authors", "venue", "year", "volume", "pages", "address"]
# Stands in for the characters of a part that has been found.
_TAKEN = "\0"
_ADDRESS = re.compile(
    rf"""
      (?<=\]) \( (?:[^\s()]|\([^\s()]*\))++ (?:[ ]"[^"]*")? \)        # The target of a link
    | (?: https?:// | www\. | \b(?:doi:?[ ]?)?{DOI_PREFIX}/ ) (?:[^\s|<>()\[\]*]|\([^\s()]*\))*[\w/]
    | \barXiv(?:[ ]preprint)?(?:[ ]arXiv)?[:* ]{{1,4}}(?:\d{{4}}\.\d{{4,5}}|[a-z.-]+/\d{{7}})(?:v\d+)?
    | \bPMID:?[ ]?\d+
    """,
    re.I | re.VERBOSE,
)
# What says nothing of the work: "[3]", "[^3]", "【3†source】", and the number of an item.
_MARKER = re.compile(
    r"\[\d{4}\.\d{4,5}\]|\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]|【[^】]{0,40}】|(?:\A|(?<=\A\*\*))#?\d{1,3}[.):](?= )"
)
_MARKS = {
    "quote": re.compile(
        r"""
          “ (?:[^“”]|“[^“”]{1,100}”){1,500}+ ” | „ [^“”„]{1,500} [”“] | (?<!\w) " (?=\S) [^"]{1,500} " | [«《「] [^»》」]{1,500} [»》」]
        | (?<![\w"“]) ['‘] (?=\w) (?:[^'‘’]|(?<=\w)['’](?=\w)){8,500}+ ['’] (?!\w)
        """,
        re.VERBOSE,
    ),
    "link": re.compile(r"\[(?:[^\[\]]|\[[^\[\]]{0,40}\]){1,500}+\](?=\0)"),
    "bold": re.compile(r"\*\*(?=\S)(?:[^*]|\*(?!\*)){1,500}+\*\*+"),
    "italic": re.compile(r"(?<![*\w])\*(?=[^\s*])[^*]{1,500}(?<=\S)\*"),
}
EDGES = ' *_`"“”„«»《》「」[]\0'
# Signs that a marked span holds more of a citation than its title.
_MORE_THAN_TITLE = re.compile(
    rf"\0|\bet al\b|[(\[][^()]{{0,60}}\b{YEAR}[a-z]?[)\]]|(?:[,.–—|·-] |\A){YEAR}(?:\W*\Z|[:,.]| [–—-])"
)
_VENUE_WORD = r"(?:[A-Z][\w&/+]*+(?:-[A-Za-z]\w*+)*+|\d{1,3}(?:st|nd|rd|th)|arXiv|bioRxiv|medRxiv|eLife|npj)"
_VENUE = re.compile(
    rf"""
    (?<![\w-]) (?:(?:Published|Presented|Appeared|Accepted)[ ](?:in|at|to)[ ](?:the[ ])?|In:?[ ](?:the[ ])?|At[ ])?+
    (?P<name>
        (?:Proc\.[ ](?:of[ ])?(?:the[ ])?)? {_VENUE_WORD}
        (?: [ ] (?:(?:of|on|the|and|for|in|&|@|{YEAR}(?=[ ](?:Conf|IEEE|ACM|Annual|Int|Joint|Work|Find|Data)))[ ]){{0,3}} {_VENUE_WORD} ){{0,20}}+
        (?:[ ](?:preprint|workshop|findings))?
    )
    """,
    re.VERBOSE,
)
_ABBREVIATED = re.compile(
    r"(?<![\w.-])(?P<name>(?:(?:IEEE|ACM) )?(?:[A-Z][a-z]{0,7}\. ){1,7}[A-Z]\w+\.?)(?=[*_,]* \(?\d|[*_])"
)
_SAYS_VENUE = re.compile(r"\b(?:Journal|Proceedings|Proc|Conference|Transactions|Symposium|Workshop|Letters|Press)\b")
_TRACK = re.compile(r",? \(?(?:Findings|[Ww]orkshops?|Datasets (?:and|&) Benchmarks|(?:System )?Demo\w*)\b\)?")
_GLUED_YEAR = re.compile(rf"(?<=[A-Za-z]{{2}}){YEAR}\Z")
_YEAR_AFTER = re.compile(rf"[*_]*(?:[ -]{YEAR}| ?['’]\d\d)\b")
_BOUNDARY = r"""[\0*_`"“”|·•,;:()\[\]\n–—→]|[^\w\s]\s|[^\x00-\u2bff\w]"""
_OPENS = re.compile(rf"(?:\A|{_BOUNDARY})\s*\Z")
_OPENS_IN_PROSE = re.compile(r"\b(?:in|at|to|from|an?|the|their|his|her) \Z")
_CLOSES = re.compile(rf"\s*(?:\Z|[.?!]|{_BOUNDARY})")
_PAGES = re.compile(
    r"(?:\b(?:pp?\.|pages?) ?|(?<=[\d)\0][,:]) ?)(?P<value>[A-Za-z]?\d+(?: ?[-–]+ ?\d+|(?<!\d{4})\b))(?![\w%])"
)
_VOLUME = re.compile(
    rf"(?:\b[Vv]ol(?:\.|ume) ?|(?<=[\0;])[*_,.]* ?[*_]*|(?<=[\w*,]) (?=\d+\(\d))(?!{YEAR})(?P<value>\d{{1,4}})"
    r"[*_]*(?: ?\((?!(?:19|20)\d\d\))[\d–-]{1,5}\)|,? no\. ?\d+)?(?=[,:.)]|\Z| \(| \|)"
)
_YEAR = re.compile(
    rf"(?<![\w./–-])(?P<month>(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?, )?)?(?P<value>{YEAR})[a-z]?(?![\w–-]|\.\d)"
)
_TEAM = re.compile(r"(?:[\w ,]{0,300}?\b[Bb]y )?(?P<names>\w(?:[\w'’&‐‑\xad-]|[*†]?[ ,;]++(?=[\w&])|(?<=\b[A-Z])\.)*+)")
_BY = re.compile(r"(?:\b[Bb]y|\bfrom|\bvon|\bpar|\bpor) [*_]*\Z")
_VERB_OR_POSSESSIVE = re.compile(r"['’]s?(?!\w)| (?:[a-z]+ed|show|propose|introduce|present|wrote|found)s?\b")
# Capitalised words that end a sentence, after a word that leads to a title: "see Tides in Sensors".
_TITLE_IN_SENTENCE = re.compile(
    r"""
    \b(?: paper|article|[Rr]ead|[Ss]ee|titled|entitled|called|published|wrote|recommend|suggest|[Tt]ry|out
        | (?:[a-z]+ed|[Ss]tart|[Bb]egin|[Ss]tarting) [ ] (?:in|with) | (?:paper|one|reference|point|read) [ ] is ) ,? [ ]
    (?P<title> [A-Z]\S*+ (?: [ ] (?:[^\sa-z]\S*+|an?|and|are|as|at|for|from|in|is|of|on|the|to|via|with|through|using)(?!\S) ){2,30}+ ) \Z
    """,
    re.VERBOSE,
)
# Where a run of plain words ends.
_BREAK = re.compile(
    r"""
      [\0|·•\n;→⇒()\[\]`。，（）]+ | \*+ | \s[–—-]+>?\s | — | [^\x00-\u2bff\w]+ | [☀-➿⬀-⯿]+
    | (?<!\bvs)(?<!\b[A-Z])(?<!e\.g)(?<!i\.e) \.(?=\s|\Z)
    | (?<=[?!])[ ](?=[A-Z]\S*[ ](?:\S+[ ])?[a-z]\S{3,}[ ][a-z])    # A remark after a title that is a question
    """,
    re.VERBOSE,
)


class CitationPart(NamedTuple):
    start: int
    end: int
    kind: PartKind
    text: str
    # quote, link, bold or italic; "known" for the title of a candidate work.
    mark: str = ""
    # The field that the label before it names.
    label: str = ""


def _names_venue(name: str) -> bool:
    return bool(venues.identify(name).ids or _SAYS_VENUE.search(name))


class _Cutter:
    """Finds the surest parts first, and hides each from the patterns that follow."""

    def __init__(self, text: str) -> None:
        self.text = text
        starred = re.sub(r"(?<![^\W_])(?<![/=])_++(?=\S)|(?<=\S)_++(?![\w/])", lambda marks: "*" * len(marks[0]), text)
        self.free = re.sub(r"\*(et al\.?)\*", r" \1 ", starred)
        self.parts: list[CitationPart] = []
        # Triples of (start, end, field) for the labels' values, and of (start, end, mark) for spans of several parts.
        self.labelled: list[tuple[int, int, str]] = []
        self.marked: list[tuple[int, int, str]] = []

    def hide(self, start: int, end: int) -> None:
        self.free = self.free[:start] + _TAKEN * (end - start) + self.free[end:]

    def take(self, start: int, end: int, kind: PartKind, value: str = "", mark: str = "") -> None:
        label = next((field for left, right, field in self.labelled if left <= start < right), "")
        self.parts.append(CitationPart(start, end, kind, value or self.free[start:end], mark, label))
        self.hide(start, end)

    def opens(self, at: int) -> bool:
        return bool(_OPENS.search(self.free[max(0, at - 6) : at]))

    def follows(self, pattern: re.Pattern[str], at: int) -> bool:
        return bool(pattern.search(self.free, max(0, at - 12), at))

    def addresses(self) -> None:
        for marker in _MARKER.finditer(self.free):
            self.hide(*marker.span())
        for address in _ADDRESS.finditer(self.text):
            self.take(*address.span(), "address", address[0][1:-1].split()[0] if address[0][0] == "(" else address[0])

    def labels(self) -> None:
        found = list(field_labels.LABEL.finditer(self.free))
        for label, following in pairwise([*found, None]):
            assert label
            limit = following.start() if following else len(self.free)
            value = re.match(r"\s*[^|\n]*", self.free[label.end() : limit])
            self.hide(*label.span("name"))
            self.labelled.append(
                (label.end(), label.end() + len(value[0] if value else ""), field_labels.fields(label["name"])[0])
            )
            self.free = (
                self.free[: label.end("name")] + " " * (label.end() - label.end("name")) + self.free[label.end() :]
            )

    def marks(self) -> None:
        """A marked span is one part, unless it holds fields or another span that could be the title."""
        spans = [(*span.span(), mark) for mark, pattern in _MARKS.items() for span in pattern.finditer(self.free)]
        for start, end, mark in sorted(spans, key=lambda span: (span[0], -span[1])):
            written = self.free[start:end]
            inner = written.strip(EDGES.replace(_TAKEN, "") + ",.")
            if written[0] == _TAKEN or written[-1] == _TAKEN or not re.search(r"\w", inner):
                continue
            if any(
                left <= start < right and field != "work" and field != "source" for left, right, field in self.labelled
            ):
                continue
            if self._holds_more(inner, mark):
                self.marked.append((start, end, mark))
                continue
            quoted = re.search(r'\A\W*["“]', written) and re.search(r'["”]\W*\Z', written)
            self.take(
                start,
                end,
                "words",
                inner[1:-1] if inner[0] in "'‘" and written[0] in "'‘" else inner,
                "quote" if quoted else mark,
            )

    def _holds_more(self, inner: str, mark: str) -> bool:
        if _MORE_THAN_TITLE.search(inner):
            return mark != "quote" or "et al" in inner
        if mark == "quote":
            return False
        if mark == "link" and re.search(r" \| | - \S+\Z", inner):
            return True
        if name_lists.is_team(inner):
            return True
        if re.search(r"[\"”*] (?:by|[–—(-])|[:,–—-] [\"“*]", inner) or (
            name_lists.is_list(inner) and name_lists.has_initials(inner)
        ):
            return True
        last = list(_VENUE.finditer(inner))[-1:]
        dated = last and _YEAR_AFTER.fullmatch(inner, last[0].end())
        whole = _VENUE.fullmatch(re.sub(r",? \d+\Z| \(\w+\)\Z", "", inner))
        return bool((dated and _names_venue(last[0]["name"])) or (whole and _names_venue(whole["name"])))

    def venues(self) -> None:
        for found in _ABBREVIATED.finditer(self.free):
            last = found["name"].split()[-1]
            own_name = venues.identify(last).ids and not found["name"].startswith("Proc")
            if venues.identify(found["name"]).ids and not own_name and not name_lists.is_list(found["name"]):
                self.take(*found.span(), "venue")
        for found in _VENUE.finditer(self.free):
            start, end = found.span()
            glued = _GLUED_YEAR.search(found["name"])
            year = _YEAR_AFTER.match(self.free, end)
            placed = self.opens(start) or self.follows(_OPENS_IN_PROSE, start) or year or found.start("name") > start
            ended = (
                glued
                or year
                or re.match(r" \d| (?:by|and|as|paper|in \d)", self.free[end : end + 6])
                or _CLOSES.match(self.free, end)
            )
            topic = re.match(r"[*_]*:", self.free[end : end + 3]) and not glued
            # "Chi" is a person, and "CHI" a meeting.
            person = (
                found["name"].istitle()
                and " " not in found["name"]
                and venues.identify(found["name"]).kind == "Conference"
                and not year
            )
            if (
                _TAKEN in self.free[start:end]
                or not (placed and ended)
                or topic
                or person
                or not _names_venue(found["name"])
            ):
                continue
            after = year.end() if year else end
            track = _TRACK.match(self.free, after)
            name = found["name"][: glued.start()] if glued else found["name"]
            self.take(start, end - 4 * bool(glued), "venue", name + (track[0] if track else ""))
            if glued or year:
                digits = glued[0] if glued else re.sub(r"\D", "", self.free[end:after])
                century = "" if len(digits) == 4 else "19" if digits > "50" else "20"
                self.take(after - len(digits), after, "year", century + digits)
            if track:
                self.hide(*track.span())

    def numbers(self) -> None:
        for year in _YEAR.finditer(self.free):
            start, end = year.span()
            placed = (
                self.opens(start) or self.follows(_OPENS_IN_PROSE, start) or self.follows(re.compile(r"In \Z"), start)
            )
            paged = self.follows(re.compile(r"pp?\. ?\Z"), start)
            closed = _CLOSES.match(self.free, end)
            if not paged and (
                (placed and (closed or self.free[end + 1 : end + 2].islower()))
                or (
                    closed
                    and self.free[:start].rsplit(" ", 2)[-2:][0][:1] != " "
                    and self.free[end : end + 1] in ")|.,;"
                )
            ):
                self.take(start, end, "year", year["value"])
        for volume in _VOLUME.finditer(self.free):
            self.take(*volume.span(), "volume", volume["value"])
        for pages in _PAGES.finditer(self.free):
            self.take(*pages.span(), "pages", pages["value"])

    def labelled_values(self) -> None:
        """What is left of a labelled byline or venue, after the parts that were known by their form."""
        for start, end, field in self.labelled:
            value = re.search(r"[^\W_][^\0]*", self.free[start:end])
            if not value or field not in ("authors", "venue", "volume", "pages"):
                continue
            written = re.split(r"\s[–—·-]\s|\([^)]*\Z|(?<=[a-z]{3})\. (?=[A-Z]\w* [a-z])", value[0])[0].rstrip(
                EDGES + ",("
            )
            left = start + value.start()
            if field == "authors":
                self.take(left, left + len(written), "authors")
            elif field != "venue":
                self.take(left, left + len(written), "volume" if field == "volume" else "pages")
            elif (
                not any(part.kind == "venue" and start <= part.start < end for part in self.parts)
                and written[0].isupper()
            ):
                self.take(left, left + len(written), "venue", written.rstrip("."))

    def bylines(self) -> None:
        for run in _TEAM.finditer(self.free):
            if name_lists.is_team(run["names"]) and not re.match(r",? et al", self.free[run.end() :]):
                self.take(*run.span("names"), "authors")
        for found in name_lists.lists(self.free):
            start, end = found.span()
            names, closed = found["names"], _CLOSES.match(self.free, end)
            several = len(name_lists.people(names)) > 1
            if found["others"]:
                self.take(start + name_lists.start_of_last(names), end, "authors")
            elif (
                name_lists.has_initials(names)
                and (self.opens(start) or self.follows(_BY, start))
                and (closed or several)
            ):
                self.take(start, end, "authors")
            elif self.follows(_BY, start) and name_lists.is_plausible(names):
                if closed or re.match(r" (?:and|at|in|from|is|was|[a-z]+(?:s|ed))\b", self.free[end : end + 20]):
                    self.take(start, end, "authors" if several else "words", mark="" if several else "byline")
            elif name_lists.is_plausible(names):
                spoken_of = _VERB_OR_POSSESSIVE.match(self.free, end) and (
                    several or " " in names or self.free[end] != " "
                )
                in_prose = self.follows(
                    re.compile(r"\b[a-z]+(?<!\bfor)(?<!\bof)(?<!\bon)(?<!\bwith)(?<!\bin) \Z"), start
                )
                dated = several and re.match(
                    r",? ?\(?\0{4}|, [*\0]" if in_prose else r",? ?\(?\0{4}", self.free[end : end + 7]
                )
                bracketed = self.free.rfind("(", 0, start) > self.free.rfind(")", 0, start)
                if spoken_of or (dated and (in_prose or bracketed or len(name_lists.people(names)) > 2)):
                    self.take(start, end, "words", mark="byline")

    def words(self) -> None:
        start = 0
        # Brackets inside a run of words are the title's own: "Units (GELUs) for".
        free = re.sub(
            r"(?<=\w )\([\w -]{1,30}\)(?=:? \w)|(?<=\w)\(\w{1,9}\)", lambda found: "x" * len(found[0]), self.free
        )
        for gap in [*_BREAK.finditer(free), None]:
            end = gap.start() if gap else len(free)
            written = self.free[start:end]
            if self.free[end : end + 1] == _TAKEN:
                written = re.sub(r"(?<=\w),? by \Z", "", written)
            if run := re.search(r"[^\W_](?:.*[\w?!+)$])?", written):
                left, right = start + run.start(), start + run.end()
                mark = next((mark for first, last, mark in reversed(self.marked) if first <= left < last), "")
                if not mark and (titled := _TITLE_IN_SENTENCE.search(run[0][-300:])):
                    self.take(right - len(titled["title"]), right, "words")
                    right -= len(titled["title"]) + 1
                self.take(left, right, "words", mark=mark)
            start = gap.end() if gap else end


@lru_cache(maxsize=1024)
def cut(text: str, title: tuple[int, int] | None = None) -> list[CitationPart]:
    """The parts in order. `title` is the span of a title that is known."""
    cutter = _Cutter(text)
    if title:
        cutter.take(*title, "words", mark="known")
    cutter.addresses()
    cutter.labels()
    cutter.marks()
    cutter.venues()
    cutter.numbers()
    cutter.labelled_values()
    cutter.bylines()
    cutter.words()
    return sorted(cutter.parts)
