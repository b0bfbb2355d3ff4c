"""What Word, ODT and HTML files have in common: paragraphs, notes, and the works that citation fields store."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.normalise import titles, venues
from kg_verify.readers import entry_works, same_works, second_mentions
from kg_verify.readers.bibliography import bibtex
from kg_verify.readers.documents import cited_works, paragraphs
from kg_verify.readers.documents.paragraphs import LABEL, Footnote, Paragraph
from kg_verify.readers.layout import lists, typed
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, is_prose, like_reference
from kg_verify.readers.layout.list_entry import ListEntry

# A longer text that does not begin with its authors is a paragraph that mentions a work.
_LONGEST_MENTION = 400
_MOST_LINES = 20
# Fewer references than this are no list, unless a heading says so.
_FEWEST_UNHEADED = 5
_BIBTEX_ENTRY = re.compile(r"@\w+ ?\{[^\s,]*,")


def is_likely(cited: Reference) -> bool:
    """Whether text near a list's heading says enough to be a reference."""
    described = (cited.title and (cited.year or cited.authors)) or (cited.authors and cited.year and cited.volume)
    return bool(cited.problem or cited.type or cited.doi or cited.arxiv or (described and not is_prose(cited.raw)))


def _is_described(cited: Reference) -> bool:
    """Whether it has authors, a year, and a title or a volume. A title in lower case is the rest of a sentence."""
    if not (cited.authors and cited.year and (cited.title or cited.volume)):
        return False
    return not re.match(r"[a-z]+ ", cited.title or "")


def _is_book(cited: Reference) -> bool:
    """A book has no venue, but its title is a sentence of its own that a publisher follows."""
    return len((cited.title or "").split()) > 2 and f". {cited.title}. " in cited.raw.replace("*", "")


def is_full(cited: Reference) -> bool:
    """Whether text that no heading declares a reference is one beyond doubt."""
    if cited.problem or cited.type:
        return True
    if not _is_described(cited):
        return False
    named_first, plain = bool(NAME_FIRST.match(cited.raw)), not is_prose(cited.raw)
    identified = cited.doi or cited.arxiv
    if named_first and plain and (identified or cited.venue or cited.url or _is_book(cited)):
        return True
    title_first = plain and identified and cited.raw.startswith(tuple('*"“['))
    return len(cited.raw) <= _LONGEST_MENTION and bool(title_first or venues.identify(cited.venue or "").kind)


def _lone(lines: Iterable[Line]) -> Iterator[Reference]:
    """Each line that begins as a reference does, whatever stands round it."""
    for line in lines:
        if len(line.text) <= _LONGEST_MENTION and NAME_FIRST.match(line.text) and like_reference(line.text):
            yield from (replace(cited, line=line.number) for cited in entry_works.read(line.text, "", None))


def _pasted_bibtex(lines: list[Line]) -> tuple[list[Reference], list[Line]]:
    """The BibTeX entries among the lines, and the other lines."""
    if not any(_BIBTEX_ENTRY.match(line.text) for line in lines):
        return [], lines
    found, taken = [], set[int]()
    for cited in bibtex.read("\n".join(line.text for line in lines)):
        first = (cited.line or 1) - 1
        taken.update(range(first, first + cited.raw.count("\n") + 1))
        found.append(replace(cited, line=lines[first].number))
    return found, [line for place, line in enumerate(lines) if place not in taken]


def _goes_on(entry: ListEntry, line: Line) -> bool:
    """Whether a line of a bibliography is the rest of the entry above it."""
    named, whole = bool(NAME_FIRST.match(line.text)), like_reference(line.text)
    if len(entry.lines) > _MOST_LINES or (named and whole):
        return False
    if not line.gap:
        return not (whole and dated(entry.text) and len(line.text.split()) > 8)
    unfinished = not dated(entry.text) and not entry.text.endswith(".")
    return not named and (unfinished or (line.text[:1].islower() and len(line.text.split()) < 3))


def _declared(lines: list[Line]) -> list[Reference]:
    """The entries of a bibliography that the markup declares. They need no heading, and no date."""
    entries: list[ListEntry] = []
    for line in lines:
        bulleted, text = line.text.startswith("- "), line.text.removeprefix("- ")
        label = LABEL.match(text)
        # "1000 Genomes" is a name, and "12 (3), 45-67" goes on from the line above.
        label = label if label and line.gap and not re.match(r"\W*\d", text[label.end() :]) else None
        line = replace(line, text=text[label.end() :] if label else text)
        if entries and not label and not bulleted and _goes_on(entries[-1], line):
            entries[-1].lines.append(line)
        elif label or dated(line.text) or (len(line.text) > 30 and not is_prose(line.text)):
            entries.append(ListEntry(label[1] or label[2] if label else "", [line]))
    return lists.references_in(entries, "\n".join)


def in_notes(notes: Iterable[Footnote]) -> list[Reference]:
    found: list[Reference] = []
    for label, paragraph in notes:
        text = paragraph.text.strip()
        previous = found[-1] if found else None
        works = entry_works.read_note(text, label, previous)
        # Which of several works a link belongs to is unknown.
        if len(works) == 1 and len(paragraph.links) == 1 and text.rstrip(".").endswith(works[0].raw.rstrip(".")):
            works = entry_works.read_note(paragraphs.with_identifiers(text, paragraph.links), label, previous)
        found += [replace(cited, line=paragraph.line) for cited in works]
    return found


class Manuscript:
    def __init__(self, *, web_page: bool = False) -> None:
        self.paragraphs: list[Paragraph] = []
        self.notes: list[Footnote] = []
        self.stored: list[Reference] = []
        # Sentences on the document as a whole, and why some of it could not be read.
        self.remarks: list[str] = []
        self.shortfall: str | None = None
        # A page is full of lists and links that cite nothing.
        self._web_page = web_page
        self._lists_endnotes = False

    def add_endnotes(self, notes: list[Footnote]) -> None:
        """Under a closing heading such as "References", they are the list itself."""
        if self.paragraphs and heads_list(self.paragraphs[-1].text.strip()):
            self.paragraphs += [note._replace(marker=f"{n}.") for n, (_, note) in enumerate(notes, 1) if note.text]
            self._lists_endnotes = bool(notes)
        else:
            self.notes += notes

    def body(self) -> list[Line]:
        """The running text and the typed list, without notes, links' addresses and automatic numbers."""
        return [
            Line(text.strip(), gap=not place or bool(paragraph.cells), heading=paragraph.heading)
            for paragraph in self.paragraphs
            for place, text in enumerate(filter(str.strip, paragraph.text.split("\n")))
        ]

    def _under_headings(self, lines: list[Line], *, declared: bool) -> list[Reference]:
        found = typed.in_text(lines, unheaded=False)
        if not self._web_page:
            return found
        # A page goes on below its list with links and other articles.
        under = paragraphs.under_list_heading(self.paragraphs)
        if declared:
            return [cited for cited in found if under[cited.line or 0] and is_full(cited)]
        return [cited for cited in found if under[cited.line or 0] or is_likely(cited)]

    def _in_full(self, lines: list[Line]) -> Iterator[Reference]:
        """The references that are written out in full."""
        # Most of a paper is prose without a year, which holds no full reference and is slow to search.
        searched = [line for line in lines if dated(line.text) or not is_prose(line.text)]
        full = list(filter(is_full, typed.in_text(searched)))
        taken = {cited.line for cited in full}
        full += filter(is_full, _lone(line for line in lines if line.number not in taken))
        # "Cite as: …" gives the document's own title.
        own = {titles.key(paragraph.text) for paragraph in self.paragraphs if paragraph.heading}
        return (cited for cited in full if titles.key(cited.title or cited.raw) not in own)

    def _elsewhere(self, lines: list[Line], listed: list[Reference], has_others: bool) -> list[Reference]:
        """Beside a list or other citations, only a reference that is written out in full counts."""
        taken = {cited.line for cited in listed}
        lines = [line for line in lines if line.number not in taken and not heads_list(line.text)]
        if listed or has_others:
            return same_works.distinct(self._in_full(lines), listed)
        found = typed.in_text(lines)
        # Headlines and quotations read as titles, so a page has to show that it is about works.
        firm = sum(bool(is_full(cited) or cited.doi or cited.arxiv) for cited in found)
        if not self._web_page or 3 * firm >= len(found):
            return found
        return list(filter(is_likely, found)) if any(map(is_full, found)) else []

    def _typed(self, *, has_others: bool) -> list[Reference]:
        """The references among the paragraphs, in their order. Each has its paragraph's place as its line."""
        declared: list[Line] = []
        rest: list[Line] = []
        for paragraph, lines in zip(self.paragraphs, paragraphs.lines(self.paragraphs), strict=True):
            (declared if paragraph.listed and not paragraph.heading else rest).extend(lines)
        found = _declared(declared)
        pasted, rest = _pasted_bibtex(rest)
        if found and self._web_page:
            # A page may show its list again in a panel, and below it the articles that cite it.
            found = same_works.distinct(found + self._under_headings(rest, declared=True))
            rest = [line for line in rest if (line.number or 0) < (declared[0].number or 0)]
        else:
            found += self._under_headings(rest, declared=False)
        found += self._elsewhere(rest, found, has_others)
        found = pasted + second_mentions.new(found, pasted) if pasted else found
        return sorted(found, key=lambda cited: cited.line or 0)

    def _citing_text(self, listed: list[Reference]) -> str:
        """The paragraphs that are not mostly entries of the list, and the notes."""
        taken = Counter[int | None]()
        for cited in listed:
            taken[cited.line] += len(cited.raw)
        body = [one for place, one in enumerate(self.paragraphs) if 3 * taken[place] < len(one.text.strip())]
        return "\n".join(one.marked or one.text for one in [*body, *(note.paragraph for note in self.notes)])

    def _citations(self, written: list[Reference], noted: list[Reference]) -> cited_works.CitationCheck | None:
        """The citations against the list. None if there is no list, or its entries are cited by their notes' marks."""
        if self._web_page or self._lists_endnotes or self.shortfall:
            return None
        inside = paragraphs.in_lists(self.paragraphs)
        listed = [cited for cited in written if inside[cited.line or 0]]
        if not listed and len(written) >= _FEWEST_UNHEADED and 2 * sum(map(is_full, written)) > len(written):
            listed = written
        if not listed:
            return None
        # A work that is cited in full, in a note or in the body, needs no entry.
        entries = set(map(id, listed))
        in_full = [replace(cited, key="", authors=[]) for cited in (*written, *noted) if id(cited) not in entries]
        return cited_works.compare(self._citing_text(listed), in_full + listed)

    def paper(self, name: str) -> Paper:
        """The list in its order, with a field's better copy where they agree. Then what only fields and notes cite."""
        stored, noted = same_works.distinct(self.stored), in_notes(self.notes)
        written = self._typed(has_others=bool(stored or noted))
        known = same_works.WorkIndex(stored)
        originals = [known.original(cited) for cited in written]
        printed = set(map(id, originals))
        unprinted = [cited for cited in stored if id(cited) not in printed]
        paper = Paper(name, shortfall=self.shortfall, notes=list(self.remarks))
        if citations := self._citations(written, noted):
            # What a field cites is checked, though the list lacks it.
            if citations.short and len(citations.unlisted) > len(unprinted):
                paper.shortfall = f"the list looks longer than what was read: {citations.why_short()}"
            else:
                paper.notes += cited_works.noted(citations)
        for cited, original in zip(written, originals, strict=True):
            if original:
                paper.references.append(replace(original, key=cited.key or original.key, remarks=cited.remarks))
            else:
                paper.references.append(replace(cited, line=self.paragraphs[cited.line or 0].line))
        paper.references += unprinted
        paper.references += same_works.distinct(noted, paper.references)
        return paper
