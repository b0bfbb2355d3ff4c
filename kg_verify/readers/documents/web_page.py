"""Web pages: publishers' articles, converted papers, wikis and saved answers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import cast

from lxml import etree
from lxml.etree import _Element as Element

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.normalise import identifiers
from kg_verify.readers import entries, entry_works, same_works
from kg_verify.readers.documents import html_roles
from kg_verify.readers.documents.manuscript import Manuscript
from kg_verify.readers.documents.paragraphs import Footnote, Paragraph, is_label, joined, table_row
from kg_verify.readers.layout.lines import NAME_FIRST, heads_list, like_reference

# The parser drops what follows these tags, and a browser does not.
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.I)
# What stood round the links that were taken out of an entry.
_LEFT_OVER = re.compile(r"\[[ |]*\]|\( *\)|(?<= )\|(?= |$)")
_CHARSET = re.compile(rb"""<meta[^<>]*charset=["']?([\w-]+)""", re.I)
_META_FIELD = re.compile(r"(?:^|;)[\s,]*citation_(\w+)=")
_IDENTIFIER_LINK = re.compile(r"https?://(?:[\w.]*\.)?(?:doi\.org|arxiv\.org|pubmed\.ncbi|ncbi\.nlm\.nih\.gov/pubmed)")


def as_declared(file: InputFile) -> str:
    """The page's text in the encoding that it names, in place of a guess."""
    if declared := _CHARSET.search(file.data, 0, 4096):
        # Browsers take Latin-1 to mean Windows's larger set.
        encoding = re.sub(r"(?i)^(?:iso-8859-1|latin-?1|us-ascii)$", "cp1252", declared[1].decode())
        with suppress(KgVerifyError):
            text = InputFile(file.data, file.name, encoding).text
            file.guessed_encoding = ""
            return text
    return file.text


def parse(text: str, name: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_END_OF_PAGE.sub("", text).encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise KgVerifyError(f"{name}:{error.line}: the HTML cannot be read to its end ({error.message.strip()}).")
    return etree.Element("html") if root is None else root


def _as_entry(parts: list[Paragraph]) -> list[Paragraph]:
    """Sites set an entry's title, authors and venue as blocks, and leave the punctuation to a style sheet."""
    whole_works = sum(bool(NAME_FIRST.match(part.text)) and like_reference(part.text) for part in parts)
    if not parts or whole_works > 1 or any(part.heading for part in parts):
        return parts
    text = parts[0].text.strip()
    for previous, part in pairwise(parts):
        words = part.text.strip()
        if is_label(previous.text) or text.endswith((",", ";", ":")) or words.startswith(tuple("(.,;")):
            stop = ""
        elif previous.marker and part.marker and previous.depth == part.depth:
            stop = ","
        else:
            stop = "" if text.endswith((".", "?", "!", '"', "”")) else "."
        text += f"{stop} {words}"
    return [joined(parts)._replace(text=" ".join(text.split()))]


class _Page:
    """Walks the tree without recursion, since unclosed tags can nest it deeply."""

    def __init__(self) -> None:
        self.manuscript = Manuscript(web_page=True)
        # Paragraphs go to the last of these. A cell, an entry or a note collects its own.
        self._collected = [self.manuscript.paragraphs]
        self._words: list[str] = []
        self._links: list[str] = []
        self._stressed: list[str] = []
        self._line: int | None = None
        # For each open list, the last number or None; and the marker that the next paragraph gets.
        self._lists: list[int | None] = []
        self._marker = ""
        self._rows: list[list[list[Paragraph]]] = []
        # The roles of the open elements, of which none is taken twice.
        self._inside: set[str] = set()
        self._after_list_heading = False

    def _text(self, text: str | None, element: Element) -> None:
        if text and (self._words or text.strip()):
            self._line = self._line if self._words else cast(int | None, element.sourceline)
            self._words.append(text if "pre" in self._inside else re.sub(r"\s+", " ", text))

    def _flush(self) -> None:
        text, collected = "".join(self._words), self._collected[-1]
        if self._inside & {"bibliography", "note"} or self._after_list_heading:
            text = _LEFT_OVER.sub("", text)
        if any(map(str.isalnum, text)):
            heading, depth = "heading" in self._inside, max(0, len(self._lists) - bool(self._marker))
            paragraph = Paragraph(
                text, heading, self._marker, depth, self._links, line=self._line, stressed=self._stressed
            )
            if collected and is_label(collected[-1].text) and not heading and not collected[-1].heading:
                paragraph = joined([collected.pop(), paragraph])
            collected.append(paragraph)
            self._marker = ""
            self._after_list_heading = heads_list(text.strip()) or (self._after_list_heading and not heading)
        elif self._links and collected:
            collected[-1] = collected[-1]._replace(links=[*collected[-1].links[:20], *self._links])
        self._words, self._links, self._stressed = [], [], []

    def _enter(self, role: str) -> Callable[[], None]:
        self._inside.add(role)
        return partial(self._inside.discard, role)

    def _collect(self, role: str, finish: Callable[[list[Paragraph]], object]) -> Callable[[], None]:
        self._flush()
        self._collected.append([])
        self._inside.add(role)

        def close() -> None:
            self._flush()
            self._inside.discard(role)
            finish(self._collected.pop())

        return close

    def _bibliography(self, paragraphs: list[Paragraph]) -> None:
        """The name may also be that of a wrapper round the whole article."""
        texts = [paragraph.text for paragraph in paragraphs if not paragraph.heading]
        is_list = 2 * sum(len(text) for text in texts if like_reference(text)) > sum(map(len, texts))
        self._collected[-1] += [one._replace(listed=one.listed or is_list) for one in paragraphs]

    def _note(self, paragraphs: list[Paragraph]) -> None:
        notes = self.manuscript.notes
        label = str(len(notes) + 1)
        self._collected[-1] += [one._replace(marker="-", depth=0) for one in paragraphs if one.listed]
        notes.append(Footnote(f"note {label}", joined([one for one in paragraphs if not one.listed])))

    def _citation(self, paragraphs: list[Paragraph]) -> None:
        self._collected[-1] += [one._replace(listed=True) for one in _as_entry(paragraphs)]

    def _stress(self) -> Callable[[], None]:
        words, start, leave = self._words, len(self._words), self._enter("stress")

        def close() -> None:
            leave()
            self._stressed.append("".join(words[start:]))

        return close

    def _count(self, element: Element) -> Callable[[], object] | None:
        """Follows the numbering of lists."""
        if element.tag in ("ol", "ul"):
            start = element.get("start", "1")
            counts = element.tag == "ol" and re.fullmatch("[0-9]{1,6}", start)
            self._lists.append(int(start) - 1 if counts else None)
            return self._lists.pop
        if element.tag == "li":
            self._marker = "-"
            if self._lists and self._lists[-1] is not None:
                self._lists[-1] += 1
                self._marker = f"{self._lists[-1]}."
        return None

    def _role(self, element: Element) -> Callable[[], object] | None:
        """Begins what the element stands for, and returns what ends it."""
        inside = self._inside
        if "note" not in inside and html_roles.is_note(element):
            return self._collect("note", self._note)
        if "citation" not in inside and html_roles.is_citation(element):
            return self._collect("citation", self._citation)
        if "bibliography" not in inside and html_roles.is_bibliography(element):
            return self._collect("bibliography", self._bibliography)
        if "bibliography" in inside and "entry" not in inside and html_roles.is_entry(element):
            return self._collect("entry", lambda parts: self._collected[-1].extend(_as_entry(parts)))
        if "heading" not in inside and html_roles.is_heading(element):
            return self._enter("heading")
        if "pre" not in inside and element.tag == "pre":
            return self._enter("pre")
        if element.tag in ("b", "strong", "i", "em") and not inside:
            return self._stress()
        if element.tag == "tr":
            self._rows.append([])
            return self._collect("row", lambda strays: self._collected[-1].extend(strays + table_row(self._rows.pop())))
        if element.tag in ("td", "th") and self._rows:
            return self._collect("cell", self._rows[-1].append)
        return None

    def _is_skipped(self, element: Element) -> bool:
        in_list = self._after_list_heading or not self._inside.isdisjoint({"bibliography", "note"})
        is_control = in_list and html_roles.is_control(element)
        address = element.get("href", "") if element.tag == "a" else ""
        # A control's address says nothing of the work unless it is an identifier, and a search's never does.
        is_aside = is_control or "scholar.google" in address or element.get("rel") == "mw:WikiLink"
        if address and (_IDENTIFIER_LINK.match(address) or not is_aside):
            self._links.append(address)
        is_abstract = "entry" in self._inside and html_roles.is_abstract(element)
        return is_control or is_abstract or html_roles.is_unseen(element) or html_roles.is_contents_item(element)

    def _set_apart(self, element: Element) -> None:
        """A style sheet may put the space between an entry's parts: "Quill, M.<span>Tides"."""
        in_entry = not self._inside.isdisjoint({"bibliography", "citation"})
        if in_entry and self._words and element.tag in ("span", "cite", "a") and (element.text or "")[:1].isupper():
            self._words.append(" " * (self._words[-1][-1:] in tuple(".]")))

    def read(self, root: Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        endings: list[list[Callable[[], object] | None]] = []
        for event, element in walk:
            if element.tag in html_roles.BLOCKS:
                self._flush()
            if event == "end":
                for ending in filter(None, endings.pop()):
                    ending()
                self._text(element.tail, element)
            elif self._is_skipped(element):
                walk.skip_subtree()
                endings.append([])
            else:
                counted = self._count(element)
                endings.append([self._role(element), counted])
                if element.tag == "br":
                    self._words.append("\n")
                self._set_apart(element)
                self._text(element.text, element)
        self._flush()


def _meta_reference(content: str) -> Reference:
    """ "citation_title=Tides; citation_author=M Quill", or else free text."""
    _, *parts = _META_FIELD.split(content)
    pairs = [(name, value.strip(" ;,")) for name, value in zip(parts[::2], parts[1::2], strict=True)]
    fields = dict(pairs)
    if not fields:
        return entry_works.read_one(content)
    return entries.reference(
        kind="journal" if "journal_title" in fields else "",
        title=fields.get("title", ""),
        people=[value for name, value in pairs if name == "author"],
        date=fields.get("publication_date") or fields.get("year", ""),
        venue=fields.get("journal_title") or fields.get("conference_title") or fields.get("inbook_title", ""),
        volume=fields.get("volume", ""),
        pages=fields.get("pages") or fields.get("firstpage") or fields.get("first_page", ""),
        doi=fields.get("doi") or identifiers.doi(fields.get("id", "")),
        pmid=fields.get("pmid", ""),
        issue=fields.get("issue", ""),
        publisher=fields.get("publisher", ""),
        institution=fields.get("technical_report_institution") or fields.get("dissertation_institution", ""),
    )


def in_head(root: Element) -> Iterator[Reference]:
    """The list that a page gives to search engines."""
    for meta in root.iter("meta"):
        if meta.get("name") == "citation_reference" and meta.get("content"):
            cited = _meta_reference(meta.get("content", ""))
            cited.line = cast(int, meta.sourceline)
            yield cited


def manuscript(root: Element) -> Manuscript:
    page = _Page()
    page.read(root)
    return page.manuscript


def read(text: str, name: str) -> Paper:
    root = parse(text, name)
    paper, announced = manuscript(root).paper(name), list(in_head(root))
    # A page that shows only an abstract, or the start of its list, may still have all of it in its head.
    if len(announced) > len(paper.references):
        paper.references += same_works.distinct(announced, paper.references)
    return paper
