"""A LaTeX project: the works that its text cites, from its .bib or .bbl files. No path leads out of its folder."""

import re
from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import Path

from msgspec import UNSET

from kg_verify.files.decoding import InputFile
from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers.bibliography import bbl, bibtex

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
    """A main file and all that it includes. `root` is the folder that the user gave, shown as `name`."""

    def __init__(self, main: Path, root: Path, name: str, encoding: str | None) -> None:
        self._main, self._root, self._name, self._encoding = main, root.resolve(), name, encoding
        # What each file typesets, without its comments.
        self.texts: dict[Path, str] = {}
        self._missing: list[Reference] = []
        queue = [main.resolve()]
        for file in queue:
            if len(queue) > _MOST_FILES:
                raise KgVerifyError(f"{self._shown(main)}: the project includes more than {_MOST_FILES:,} files.")
            text = _UNTYPESET.sub(lambda m: "\n" * m[0].count("\n"), bbl.without_comments(self._read(file).text))
            self.texts[file] = text = re.split(r"(?m)^\s*\\end\{document\}", text)[0]
            for match in _INPUT.finditer(text):
                written = match["braced"] or match["bare"] or f"{match['folder']}/{match['file']}"
                found = self._find(written, ".tex", file)
                if found and found not in queue:
                    queue.append(found)
                # In the preamble, or without braces, it is mostly one of TeX's own files.
                elif not found and not match["bare"] and match.start() > text.find("\\begin{document}"):
                    self._missing.append(self._absent(file, match, f"{match[0]} is missing, or outside the input"))

    def _shown(self, file: Path) -> str:
        return (Path(self._name) / file.resolve().relative_to(self._root)).as_posix()

    def _read(self, file: Path) -> InputFile:
        return InputFile.read(file, self._shown(file), self._encoding)

    def _find(self, written: str, suffix: str, beside: Path) -> Path | None:
        for folder in (self._main.parent, beside.parent):
            for name in (written.strip() + suffix, written.strip()):
                file = (folder / name).resolve()
                if file.is_relative_to(self._root) and file.is_file():
                    return file
        return None

    def _absent(self, file: Path, match: re.Match[str], problem: str | None, key: str = "") -> Reference:
        line = self.texts[file].count("\n", 0, match.start()) + 1
        return Reference(self._shown(file), key, line, raw=match[0], type="other", problem=problem)

    def _citations(self) -> dict[str, tuple[Path, re.Match[str]]]:
        """Each cited key, with where it is first cited."""
        found: dict[str, tuple[Path, re.Match[str]]] = {}
        for file, text in self.texts.items():
            for match in CITE.finditer(text):
                for key in cited_keys(match):
                    found.setdefault(key, (file, match))
        return found

    def _entries(self, path: Path, read: Callable[[str], Iterator[Reference]]) -> Iterator[Reference]:
        file = self._read(path)
        for cited in read(file.text):
            cited.file, cited.guessed_encoding = file.name, file.guessed_encoding or UNSET
            yield cited

    def _bibliographies(self) -> tuple[list[Path], list[Reference]]:
        """The .bib files that the project names, and a row for each that is missing."""
        found, missing = [], []
        for file, text in self.texts.items():
            for match in _BIBLIOGRAPHY.finditer(text):
                for name in match[1].split(","):
                    if bibliography := self._find(name, ".bib", file):
                        found.append(bibliography)
                    else:
                        missing.append(self._absent(file, match, f"{name} is missing, or outside the input"))
        return list(dict.fromkeys(found)), missing

    def _defined(self, bibliographies: list[Path]) -> dict[str, Reference]:
        """Their entries, by key in lower case. Of a repeated key, the first counts."""
        defined: dict[str, Reference] = {}
        # One file may hold the @string macros of the next.
        read = partial(bibtex.read, macros={})
        for file in bibliographies:
            for entry in self._entries(file, read):
                defined.setdefault(entry.key.lower(), entry)
        return defined

    def _printed(self, *, with_compiled: bool) -> list[Reference]:
        """The entries of `thebibliography` lists, and if asked, those of the compiled .bbl file."""
        files = list(self.texts)
        compiled = self._find(self._main.stem + ".bbl", "", self._main)
        if with_compiled and compiled and compiled not in files:
            files.append(compiled)
        return [entry for file in files for entry in self._entries(file, bbl.read)]

    def _undefined(self, cited: dict[str, tuple[Path, re.Match[str]]], defined: Container[str]) -> list[Reference]:
        rows = [self._absent(*place, None, key) for key, place in cited.items() if key.lower() not in defined]
        remark = f"The key is undefined: {len(cited) - len(rows)} of {len(cited)} cited keys have an entry."
        for row in rows:
            row.remarks.append(remark)
        return rows

    def references(self) -> list[Reference]:
        cited = self._citations()
        bibliographies, missing = self._bibliographies()
        defined = self._defined(bibliographies)
        if cited.pop("*", None):
            found = list(defined.values())
        else:
            found = [defined[key] for key in dict.fromkeys(map(str.lower, cited)) if key in defined]
        # A printed list counts whole, since readers see all of it.
        printed = self._printed(with_compiled=bool(missing) or not bibliographies)
        for entry in printed:
            if entry.key.lower() not in defined:
                defined[entry.key.lower()] = entry
                found.append(entry)
        unread = self._missing if printed else self._missing + missing
        if not defined and not unread:
            raise KgVerifyError(f"{self._shown(self._main)}: found no references, since it names no bibliography.")
        return [*found, *self._undefined(cited, defined), *unread]
