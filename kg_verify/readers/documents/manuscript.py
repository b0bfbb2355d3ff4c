"""What Word, ODT and HTML files have in common: paragraphs, notes, and the works that citation fields store."""

from collections.abc import Iterable

from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.readers import entry_works, same_works
from kg_verify.readers.documents import paragraphs
from kg_verify.readers.documents.paragraphs import LABEL, Footnote, Paragraph
from kg_verify.readers.layout import typed
from kg_verify.readers.layout.lines import NAME_FIRST, Line, dated, heads_list, is_prose


def is_likely(cited: Reference) -> bool:
    """Whether text near a list's heading says enough to be a reference."""
    described = (cited.title and (cited.year or cited.authors)) or (cited.authors and cited.year and cited.volume)
    return bool(cited.problem or cited.type or cited.doi or cited.arxiv or (described and not is_prose(cited.raw)))


def is_full(cited: Reference) -> bool:
    """Whether text that no heading declares a reference is one beyond doubt."""
    if cited.problem or cited.type:
        return True
    if cited.doi or cited.arxiv:
        return bool(cited.title and (cited.authors or cited.year)) and not is_prose(cited.raw)
    placed = cited.venue or (NAME_FIRST.match(cited.raw) and not is_prose(cited.raw))
    return bool(cited.authors and cited.year and (cited.title or cited.volume) and placed)


def _in_notes(notes: Iterable[Footnote]) -> list[Reference]:
    found: list[Reference] = []
    for label, paragraph in notes:
        works = entry_works.read_note(paragraph.text, label, found)
        # Which of several works a link belongs to is unknown.
        if len(works) == 1 and len(paragraph.links) == 1 and paragraph.text.strip().endswith(works[0].raw):
            works = entry_works.read_note(paragraphs.with_identifiers(paragraph.text, paragraph.links), label, found)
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

    def add_endnotes(self, notes: list[Footnote]) -> None:
        """Under a closing heading such as "References", they are the list itself."""
        if self.paragraphs and heads_list(self.paragraphs[-1].text.strip()):
            self.paragraphs += [note._replace(marker=f"{n}.") for n, (_, note) in enumerate(notes, 1) if note.text]
        else:
            self.notes += notes

    def body(self) -> list[Line]:
        """The running text and the typed list, without notes, links' addresses and automatic numbers."""
        return [
            Line(text.strip(), gap=not place or bool(paragraph.cells), heading=paragraph.heading)
            for paragraph in self.paragraphs
            for place, text in enumerate(filter(str.strip, paragraph.text.split("\n")))
        ]

    def _in_lists(self, lines: list[list[Line]]) -> list[Reference]:
        """Under headings such as "References". A bibliography that the markup declares needs none."""
        headed, inside = [], False
        for paragraph, own in zip(self.paragraphs, lines, strict=True):
            if paragraph.listed and not inside:
                headed.append(Line("References", gap=True, heading=True))
            inside = paragraph.listed or (inside and not paragraph.heading)
            headed += own
        return typed.in_text(headed, unheaded=False)

    def _overlooked(self, lines: list[list[Line]], found: list[Reference]) -> list[Reference]:
        """The entries of a declared bibliography that did not read as references, for want of a date perhaps."""
        starts = {cited.line: cited for cited in found}
        overlooked, previous = [], None
        for number, paragraph in enumerate(self.paragraphs):
            previous = starts.get(number, previous)
            if number in starts or not paragraph.listed or paragraph.heading:
                continue
            text = " ".join(line.text for line in lines[number]).removeprefix("- ")
            label = LABEL.match(text)
            text = text[label.end() :] if label else text
            continues = previous and text[:40] in previous.raw and not label
            if not continues and len(text) > 20 and (label or dated(text) or NAME_FIRST.match(text)):
                works = entry_works.read(text, label[1] or label[2] if label else "", previous)
                overlooked += [replace(cited, line=number) for cited in works]
        return overlooked

    def _on_page(self, found: list[Reference]) -> list[Reference]:
        """A page goes on below its list with links and other articles, and may show the list again in a panel."""
        under = paragraphs.under_list_heading(self.paragraphs)
        declared = any(paragraph.listed for paragraph in self.paragraphs)
        kept = []
        for cited in found:
            paragraph, is_under = self.paragraphs[cited.line or 0], under[cited.line or 0]
            if paragraph.listed or (is_under and not declared) or (is_likely(cited) and (is_under or not declared)):
                kept.append(cited)
        return same_works.distinct(kept)

    def _elsewhere(self, lines: list[list[Line]], listed: list[Reference], has_others: bool) -> list[Reference]:
        """Beside a list or other citations, only a reference that is written out in full counts."""
        taken = {cited.line for cited in listed}
        rest = [line for own in lines for line in own if line.number not in taken and not heads_list(line.text)]
        found = typed.in_text(rest)
        if listed or has_others:
            return same_works.distinct(filter(is_full, found), listed)
        return list(filter(is_likely, found)) if self._web_page else found

    def typed_list(self, *, has_others: bool = False) -> list[Reference]:
        """The references among the paragraphs, in their order."""
        lines = paragraphs.lines(self.paragraphs)
        found = self._in_lists(lines)
        found += self._overlooked(lines, found)
        found = self._on_page(found) if self._web_page else found
        # Round a publisher's list stand the article's own citation, and those of articles that cite it.
        if not (found and self._web_page and any(paragraph.listed for paragraph in self.paragraphs)):
            found += self._elsewhere(lines, found, has_others)
        found.sort(key=lambda cited: cited.line or 0)
        return [replace(cited, line=self.paragraphs[cited.line or 0].line) for cited in found]

    def paper(self, name: str) -> Paper:
        """The list in its order, with a field's better copy where they agree. Then what only fields and notes cite."""
        stored, noted = same_works.distinct(self.stored), _in_notes(self.notes)
        known, printed = same_works.WorkIndex(stored), set()
        found = []
        for cited in self.typed_list(has_others=bool(stored or noted)):
            if original := known.original(cited):
                printed.add(id(original))
                cited = replace(original, key=cited.key or original.key, remarks=cited.remarks)
            found.append(cited)
        found += [cited for cited in stored if id(cited) not in printed]
        found += same_works.distinct(noted, found)
        return Paper(name, found, shortfall=self.shortfall, notes=self.remarks)
