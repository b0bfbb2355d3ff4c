"""A LaTeX project: the works that its text cites, from its .bib or .bbl files. No path leads out of its folder."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec import UNSET

from kg_verify.model import KgVerifyError, Paper, Reference
from kg_verify.readers.bibliography import bbl, bibtex
from kg_verify.readers.documents import citation_keys
from kg_verify.readers.folder import InputFolder

_MOST_FILES = 2000
_UNTYPESET = re.compile(
    r"""
      \\begin\{(verbatim|comment|lstlisting|minted)\} .*? (?:\\end\{\1\}|\Z)
    | \\iffalse\b .*? (?:\\(?:fi|else)\b|\Z)    # \iffalse an old draft \fi
    | \\verb\*?(\W) [^\n]*? \2                  # \verb|\cite{x}|
    """,
    re.DOTALL | re.VERBOSE,
)
_INPUT = re.compile(
    r"""
      \\(?:input|include|subfile)\s*
        (?: \{(?P<braced>[^{}\#\\]+)\}      # \input{intro}
          | (?<=\s)(?P<bare>[\w./-]+) )     # \input intro
    | \\(?:sub)?import\*? \s*\{(?P<folder>[^{}]*)\} \s*\{(?P<file>[^{}]+)\}     # \import{parts/}{intro}
    """,
    re.VERBOSE,
)
_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource|addglobalbib)\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}")
_OPTIONS = r"(?:\s*(?:\[[^\]]{0,300}+\]|<[^<>]*+>))*"
# Its groups are the command's name, and all of its arguments.
CITE = re.compile(
    rf"""
    \\(?!(?:set)?citestyle|citetext|citename|citeauthoryear|Declare|New|newcites)   # these cite nothing
    ([a-zA-Z]*[cC]ite[a-zA-Z]*)\*?      # \cite, \citep*, \textcites
    (?:\([^()]*\))*                     # biblatex's (notes) on a whole group
    ((?:{_OPTIONS}\s*\{{[^{{}}]*\}})+)  # [p. 2]{{first,second}}, any number of times
    """,
    re.VERBOSE,
)


def is_main(text: str) -> bool:
    typeset = bbl.without_comments(text)
    return bool(re.search(r"\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!subfiles|standalone)", typeset))


def has_references(source: str) -> bool:
    return bool(CITE.search(source) or _BIBLIOGRAPHY.search(source)) or "\\bibitem" in source


def cited_keys(command: re.Match[str]) -> list[str]:
    groups = re.findall(r"\{([^{}]*)\}", re.sub(r"\[[^\]]*\]", "", command[2]))
    keys = map(str.strip, ",".join(groups if command[1].endswith("s") else groups[:1]).split(","))
    return [key for key in keys if key and "#" not in key and "\\" not in key]


class Project:
    """A main file and all that it includes."""

    def __init__(self, main: Path, folder: InputFolder) -> None:
        self._main, self._folder = main, folder
        # What each file typesets, without its comments.
        self.texts: dict[Path, str] = {}
        self._missing: list[Reference] = []
        queue = [main.resolve()]
        for file in queue:
            if len(queue) > _MOST_FILES:
                raise KgVerifyError(f"{folder.shown(main)}: the project includes more than {_MOST_FILES:,} files.")
            text = _UNTYPESET.sub(lambda m: "\n" * m[0].count("\n"), bbl.without_comments(folder.read(file).text))
            self.texts[file] = text = re.split(r"(?m)^\s*\\end\{document\}", text)[0]
            for match in _INPUT.finditer(text):
                written = match["braced"] or match["bare"] or f"{match['folder']}/{match['file']}"
                found = folder.find(written, ".tex", main, file)
                if found and found not in queue:
                    queue.append(found)
                # In the preamble, or without braces, it is mostly one of TeX's own files.
                elif not found and not match["bare"] and match.start() > text.find("\\begin{document}"):
                    self._missing.append(self._absent(file, match, f"{match[0]} is missing, or outside the input"))

    def _absent(self, file: Path, match: re.Match[str], problem: str | None, key: str = "") -> Reference:
        line = self.texts[file].count("\n", 0, match.start()) + 1
        return Reference(self._folder.shown(file), key, line, raw=match[0], type="other", problem=problem)

    def _citations(self) -> dict[str, Reference]:
        """Each cited key, with where it is first cited."""
        found: dict[str, Reference] = {}
        for file, text in self.texts.items():
            for match in CITE.finditer(text):
                for key in cited_keys(match):
                    if key not in found:
                        found[key] = self._absent(file, match, None, key)
        return found

    def _entries(self, path: Path, read: Callable[[str], Iterator[Reference]]) -> Iterator[Reference]:
        file = self._folder.read(path)
        for cited in read(file.text):
            cited.file, cited.guessed_encoding = file.name, file.guessed_encoding or UNSET
            yield cited

    def _bibliographies(self) -> tuple[list[Path], list[Reference]]:
        """The .bib files that the project names, and a row for each that is missing."""
        found, missing = [], []
        for file, text in self.texts.items():
            for match in _BIBLIOGRAPHY.finditer(text):
                for name in match[1].split(","):
                    if bibliography := self._folder.find(name, ".bib", self._main, file):
                        found.append(bibliography)
                    else:
                        missing.append(self._absent(file, match, f"{name} is missing, or outside the input"))
        return list(dict.fromkeys(found)), missing

    def _printed(self, *, with_compiled: bool) -> list[Reference]:
        """The entries of `thebibliography` lists, and if asked, those of the compiled .bbl file."""
        files = list(self.texts)
        compiled = self._folder.find(self._main.stem + ".bbl", "", self._main)
        if with_compiled and compiled and compiled not in files:
            files.append(compiled)
        return [entry for file in files for entry in self._entries(file, bbl.read)]

    def paper(self) -> Paper:
        name, cited = self._folder.shown(self._main), self._citations()
        bibliographies, missing = self._bibliographies()
        # One file may hold the @string macros of the next.
        read = partial(bibtex.read, macros={})
        defined = citation_keys.by_key(entry for file in bibliographies for entry in self._entries(file, read))
        found = citation_keys.cited_entries(cited, defined)
        notes = citation_keys.uncited_notes(found, defined)
        # A printed list counts whole, since readers see all of it.
        printed = self._printed(with_compiled=bool(missing) or not bibliographies)
        for entry in printed:
            if entry.key.lower() not in defined:
                defined[entry.key.lower()] = entry
                found.append(entry)
        unread = self._missing if printed else self._missing + missing
        if not defined and not unread:
            raise KgVerifyError(f"{name}: found no references, since it names no bibliography.")
        return Paper(name, [*found, *citation_keys.undefined(cited, defined), *unread], notes=notes)
