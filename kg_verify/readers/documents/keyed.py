"""What Typst and Markdown sources have in common: files that include others, and keys that stand for entries."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_verify.files.decoding import InputFile
from kg_verify.model import Paper, Reference
from kg_verify.readers import entry_works, same_works
from kg_verify.readers.bibliography import bibtex
from kg_verify.readers.documents import citation_keys, manuscript
from kg_verify.readers.documents.paragraphs import Footnote, Paragraph
from kg_verify.readers.folder import InputFolder, check_file_count, located
from kg_verify.readers.layout.lines import heads_list

_LINE_END = re.compile("\n")


def blank(text: str) -> str:
    """As long as the text and with its lines, so that places stay as they are."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def bracketed(text: str, opening: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The start and content of each group whose "[" ends a match of `opening`, unless it lies in another."""
    starts = {match.end() for match in opening.finditer(text)}
    start, depth = 0, 0
    for bracket in re.finditer(r"(?<!\\)[\[\]]", text) if starts else ():
        if depth or bracket.end() in starts:
            start = start if depth else bracket.end()
            depth += 1 if bracket[0] == "[" else -1
            if not depth:
                yield start, text[start : bracket.start()]


def without(text: str, groups: Iterable[tuple[int, str]]) -> str:
    """With blanks in place of the groups that `bracketed` gave."""
    pieces, done = [], 0
    for start, content in groups:
        pieces += [text[done:start], blank(content)]
        done = start + len(content)
    return "".join([*pieces, text[done:]])


class KeyedText:
    def __init__(self, file: InputFile, path: Path) -> None:
        self.file, self.path = file, path
        self.text = file.text
        self._line_ends = [end.start() for end in _LINE_END.finditer(self.text)]

    def line(self, place: int) -> int:
        return bisect_left(self._line_ends, place) + 1

    def row(self, place: int, raw: str, key: str = "", problem: str | None = None) -> Reference:
        return Reference(self.file.name, key, self.line(place), raw=raw, type="other", problem=problem)


class KeyedDocument:
    """Gathers what a main file and those that it includes say. Without a `folder`, it can include none."""

    def __init__(self, main: KeyedText, folder: InputFolder | None) -> None:
        self.main, self._folder = main, folder
        # It grows while it is read.
        self.sources = [main]
        self._seen = {main.path.resolve()}
        self._entries: list[Reference] = []
        self._macros: dict[str, str] = {}
        # Keys in the order of their first use, and for those that are surely citations a row with their place.
        self._used: dict[str, None] = {}
        self._cited: dict[str, Reference] = {}
        self._typed: list[Reference] = []
        self._noted: list[Reference] = []
        self._missing: list[Reference] = []
        self.has_bibliography = False

    def find(self, written: str, *beside: Path) -> Path | None:
        """A path that begins with "/" starts at the project's root, which is one of the folders above."""
        if not self._folder or not written or "\0" in written or len(written) > 250:
            return None
        if written.startswith("/"):
            written, beside = written.lstrip("/"), (self.main.path.resolve(), *self.main.path.resolve().parents)
        return self._folder.find(written, "", *beside)

    def open(self, path: Path) -> KeyedText:
        assert self._folder
        return KeyedText(self._folder.read(path), path)

    def _is_new(self, path: Path) -> bool:
        is_new = path not in self._seen
        self._seen.add(path)
        check_file_count(len(self._seen), self.main.file.name)
        return is_new

    def missing(self, written: str, source: KeyedText, place: int) -> None:
        self._missing.append(source.row(place, written, problem=f"{written} is missing, or outside the input"))

    def include(self, path: Path) -> None:
        if self._is_new(path):
            self.sources.append(self.open(path))

    def define(self, entries: Iterable[Reference], source: KeyedText) -> None:
        self.has_bibliography = True
        self._entries += located(entries, source.file)

    def add_bibliography(self, path: Path) -> None:
        from kg_verify.readers.bibliography import json_lists, tagged, yaml_lists

        if not self._is_new(path):
            return
        source = self.open(path)
        text, name, suffix = source.text, source.file.name, path.suffix.lower()
        if suffix in (".yml", ".yaml"):
            self.define(yaml_lists.read(text, name), source)
        elif suffix == ".json":
            self.define(json_lists.read(text, name, entry_works.read_one), source)
        else:
            self.define(tagged.read(text) if suffix == ".ris" else bibtex.read(text, macros=self._macros), source)

    def cite(self, key: str, source: KeyedText, place: int, *, sure: bool = True) -> None:
        """Unless it is `sure` to be a citation, a key counts only if it has an entry."""
        self._used[key] = None
        if sure and key not in self._cited:
            self._cited[key] = source.row(place, f"@{key}", key)

    def add_note(self, text: str, source: KeyedText, place: int) -> None:
        line = source.line(place)
        note = Footnote(f"note at line {line}", Paragraph(" ".join(text.split()), line=line))
        self._noted += located(manuscript.in_notes([note]), source.file)

    def add_typed(self, references: list[Reference], text: str, source: KeyedText) -> None:
        """`references` are those that were found in `text`. Above a list's heading, only the plain ones count."""
        lines = enumerate(text.split("\n"), 1)
        heading = next((number for number, line in lines if heads_list(line.strip())), float("inf"))
        for cited in located(references, source.file):
            is_reference = manuscript.is_likely if (cited.line or 0) > heading else manuscript.is_full
            if is_reference(cited) or not self.has_bibliography:
                self._typed.append(cited)

    @property
    def cited_keys(self) -> list[str]:
        return list(self._cited)

    @property
    def misses_files(self) -> bool:
        return bool(self._missing)

    def paper(self) -> Paper:
        defined = citation_keys.by_key(self._entries)
        found = citation_keys.cited_entries(self._used, defined)
        # Nothing says that an entry is uncited if it has lost its key, or shares it with another.
        used = set(self._used)
        first = {id(entry) for entry in found}
        others = [entry for entry in self._entries if id(entry) not in first]
        doubtful = [
            entry for entry in others if citation_keys.EVERY_ENTRY in used or not entry.key or entry.key in used
        ]
        found += same_works.distinct(doubtful, found)
        paper = Paper(self.main.file.name, notes=citation_keys.uncited_notes(found, defined))
        found += same_works.distinct([*self._typed, *self._noted], found)
        if self.has_bibliography and not self._missing:
            found += citation_keys.undefined(self._cited, defined)
        elif self._cited and not self._missing:
            keys = ", ".join(self.cited_keys[:3])
            paper.shortfall = f"it cites by key ({keys}), and no bibliography was found for it"
        paper.references = found + self._missing
        return paper
