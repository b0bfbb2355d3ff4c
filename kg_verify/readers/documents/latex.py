"""A LaTeX project: the works that its text cites, from its .bib or .bbl files, and the lists that it prints."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.normalise.tex import detex
from kg_verify.normalise.text import line_breaks
from kg_verify.readers.bibliography import bbl, bibtex, bibtex_syntax
from kg_verify.readers.documents import citation_keys, tex_citations
from kg_verify.readers.documents.known_works import KnownWorks
from kg_verify.readers.documents.tex_sources import Place, TexSources
from kg_verify.readers.folder import InputFolder, located
from kg_verify.readers.layout import typed
from kg_verify.readers.layout.lines import heads_list
from kg_verify.readers.signatures import NO_REFERENCES
from kg_verify.readers.tex_syntax import without_comments

_MAIN = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}+\])?\s*\{(?P<class>[^{}]*)|\\begin\{document\}")
_EMBEDDED = re.compile(
    r"\\begin\{filecontents\*?\}\s*(?:\[[^\]]{0,100}\])?\s*\{([^{}]*)\.bib\}(.*?)(?:\\end\{filecontents|\Z)", re.S
)
_HEADING = re.compile(r"\\(?:(?:sub)*section|chapter|paragraph)\*?\s*\{(?P<title>(?:[^{}]|\{[^{}]*+\}){0,200}+)\}")
_LAYOUT = re.compile(
    r"\\(?:begin|end|label|[hv]space|setlength|addcontentsline)\*?(?:\{[^{}\n]*+\}|\[[^\]\n]{0,200}+\])+"
)


def is_main(text: str) -> bool:
    start = _MAIN.search(without_comments(text))
    return bool(start and start["class"] not in ("subfiles", "standalone"))


def _aliases(text: str) -> dict[str, str]:
    """For each of biblatex's `ids`, in lower case, the entry's own key."""
    entries = bibtex_syntax.entries(text) if re.search(r"(?i)\bids\s*=", text) else ()
    return {alias.strip().lower(): entry.key for entry in entries for alias in entry.fields.get("ids", "").split(",")}


def _typed_lists(text: str, name: str) -> Iterator[Reference]:
    """Lists written by hand under a heading such as "References"."""
    headings = list(_HEADING.finditer(text))
    for heading, end in zip(headings, [*(heading.start() for heading in headings[1:]), len(text)], strict=False):
        section = text[heading.end() : end]
        if heads_list(detex(heading["title"])) and not bbl.has_entries(section):
            section = re.sub(r"\\item\b\s*?(?:\[[^\]\n]{0,50}\])?", "- ", _LAYOUT.sub("", section))
            lines = "\n".join(map(detex, section.split("\n")))
            listed = typed.from_text(f"{line_breaks(text[: heading.end()])}References\n{lines}", name).references
            for cited in listed if any(cited.year for cited in listed) else ():
                cited.line = cited.line and cited.line - 1
                yield cited


def _is_copy(printed: Reference, entry: Reference | None) -> bool:
    return bool(entry and KnownWorks([entry]).has(printed))


def _repeated_notes(entries: list[Reference], defined: dict[str, Reference]) -> list[str]:
    repeated = [entry.key for entry in entries if entry is not defined[entry.key]]
    if not repeated:
        return []
    return [f"Only the first entry of a key counts, and these are repeated: {', '.join(repeated[:5])}."]


class Project:
    def __init__(self, main: Path, folder: InputFolder) -> None:
        self._main, self._folder = main, folder
        self._sources = TexSources(main, folder)
        self._breaks: dict[Path, list[int]] = {}
        self._aliases: dict[str, str] = {}
        # The macros that only set their argument in type.
        self._plain = self._sources.macros.made_of(tex_citations.PLAIN.fullmatch)

    def _row(self, place: Place, problem: str | None, key: str = "") -> Reference:
        file, command = place
        if file not in self._breaks:
            self._breaks[file] = [found.start() for found in re.finditer("\n", command.string)]
        line = bisect_left(self._breaks[file], command.start()) + 1
        return Reference(self._folder.shown(file), key, line, raw=command[0], type="other", problem=problem)

    def _keys(self, command: re.Match[str]) -> list[str]:
        written = tex_citations.arguments(command)[0] if command["name"] not in self._plain else []
        keys = (key.strip() for key in self._sources.macros.spelt_out(",".join(written)).split(","))
        return [key for key in keys if key and "#" not in key and "\\" not in key]

    def _citations(self, defined: dict[str, Reference]) -> dict[str, Reference]:
        """Each cited key, with where it is first cited."""
        found: dict[str, Reference] = {}
        for file, text in self._sources.texts.items():
            for command in tex_citations.commands(text):
                for written in self._keys(command):
                    key = written if written in defined else self._aliases.get(written.lower(), written)
                    if key not in found:
                        found[key] = self._row(Place(file, command), None, key)
        return found

    def _possibly_cited(self, entries: dict[str, Reference]) -> Iterator[Reference]:
        """Those of the entries, by their keys, that a command of unknown meaning names."""
        for text in (*self._sources.written.values(), *self._sources.texts.values()):
            for key, command in tex_citations.possible_keys(text, entries, self._plain):
                entry = entries.pop(key)
                entry.remarks.append(f"It is taken as cited, since its key is an argument of \\{command}.")
                yield entry

    def _placed(self, path: Path, entries: Iterable[Reference]) -> list[Reference]:
        found = list(entries)
        return located(found, self._folder.read(path)) if found else []

    def _databases(self) -> tuple[list[Reference], list[Reference]]:
        """The entries of the bibliographies that the project names, and a row for each that is missing."""
        embedded = {
            self._sources.macros.spelt_out(found[1]): (file, line_breaks(text[: found.start(2)]) + found[2])
            for file, text in self._sources.texts.items()
            for found in _EMBEDDED.finditer(text)
        }
        sources, missing = [], []
        for name, path, place in self._sources.bibliographies():
            if within := embedded.get(name.removesuffix(".bib")):
                sources.append(within)
            if path:
                sources.append((path, self._folder.read(path).text))
            elif not within:
                missing.append(self._row(place, f"{name} is missing, or outside the input"))
        # One file may hold the @string macros of the next.
        macros: dict[str, str] = {}
        entries = []
        for path, text in dict.fromkeys(sources):
            entries += self._placed(path, bbl.read(text) if path.suffix == ".ltb" else bibtex.read(text, macros))
            self._aliases |= _aliases(text)
        return entries, missing

    def _printed(self, *, with_compiled: bool) -> list[Reference]:
        """The entries of the lists in the text, and if asked, those of the compiled .bbl file."""
        texts = dict(self._sources.texts)
        if with_compiled and (compiled := self._folder.find(self._main.stem + ".bbl", "", self._main)):
            texts[compiled] = self._folder.read(compiled).text
        return [
            entry
            for file, text in texts.items()
            for entry in self._placed(file, [*bbl.read(text), *_typed_lists(text, self._folder.shown(file))])
        ]

    def paper(self) -> Paper:
        name = self._folder.shown(self._main)
        self._sources.note_figures()
        entries, missing = self._databases()
        defined = citation_keys.by_key(entries)
        cited = self._citations(defined)
        found = citation_keys.cited_entries(cited, defined)
        taken = {entry.key for entry in found}
        found += self._possibly_cited({key: entry for key, entry in defined.items() if key not in taken})
        # A printed list counts whole, since readers see all of it.
        printed = self._printed(with_compiled=bool(missing) or not entries)
        checked = citation_keys.by_key(found)
        found += [entry for entry in printed if not _is_copy(entry, checked.get(entry.key))]
        notes = citation_keys.uncited_notes([*found, *printed], defined)
        notes += _repeated_notes(entries, defined)
        undefined = citation_keys.undefined(cited, citation_keys.by_key(printed) | defined)
        unread = [
            self._row(place, f"{place.command[0]} is missing, or outside the input") for place in self._sources.missing
        ]
        has_every_cited = found and not undefined and citation_keys.EVERY_ENTRY not in cited
        # A file that holds no cited entry, such as a publisher's list of abbreviations, comes with TeX.
        if printed or has_every_cited:
            notes += [f"{row.problem}." for row in missing if not printed]
        else:
            unread += missing
        if not entries and not printed and not unread:
            problem = "it cites works, but names no bibliography" if cited else NO_REFERENCES
            raise KgVerifyError(f"{name}: {problem}.")
        return Paper(name, [*found, *undefined, *unread], notes=notes)
