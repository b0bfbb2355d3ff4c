"""The files of a LaTeX project, and what each of them typesets. No path leads out of its folder."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kg_verify.normalise.text import line_breaks
from kg_verify.readers.documents import tex_citations
from kg_verify.readers.documents.tex_macros import Macros
from kg_verify.readers.folder import InputFolder, check_file_count
from kg_verify.readers.tex_syntax import without_comments

# A macro may include a file that defines the next such macro.
_MOST_ROUNDS = 4
_UNTYPESET = re.compile(
    r"""
      \\begin\{([vV]erbatim\*?|comment|lstlisting|minted)\}
        (?P<options>\[(?:[^\]{}]|\{(?:[^{}]|\{[^{}]*+\}){0,2000}+\}){0,2000}+\])?     # [caption={From \cite{x}}]
        .*? (?:\\end\{\1\}|\Z)
    | (?P<switch>\\let\s*\\[a-zA-Z@]+\s*=?\s*\\iffalse)     # starts no skipped text
    | \\iffalse\b .*? (?:\\(?:fi|else)\b|\Z)                # \iffalse an old draft \fi
    | \\(?:verb\*?|lstinline) ([^\w\s{\[]) (?=(?:(?!\4)[^\n]){0,500}?\\[a-zA-Z]) [^\n]{0,500}? \4   # \verb|\cite{x}|
    """,
    re.DOTALL | re.VERBOSE,
)
_OPTION = r"\s*(?:\[[^\]]{0,2000}+\]\s*)?"
_INPUT = re.compile(
    r"""
      \\(?:input|include|subfile(?:include)?|InputIfFileExists|includestandalone)\s*
        (?: \{(?P<braced>[^{}\#]+)\}        # \input{intro}
          | (?<=\s)(?P<bare>[\w./-]+) )     # \input intro
    | \\(?:sub)?(?:import|inputfrom|includefrom)\*?
        \s*\{(?P<folder>[^{}]*)\} \s*\{(?P<file>[^{}]+)\}       # \import{parts/}{intro}
    """,
    re.VERBOSE,
)
_PACKAGE = re.compile(rf"\\(usepackage|RequirePackage|documentclass|LoadClass){_OPTION}\{{([^{{}}]+)\}}")
_FIGURE = re.compile(rf"\\include(?:graphics\*?|pdf){_OPTION}\{{\{{?([^{{}}]+)\}}")
_FIGURE_FOLDERS = re.compile(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)")
BIBLIOGRAPHY = re.compile(
    rf"\\((?:no)?bibliography(?!style)[a-zA-Z]*|add(?:bibresource|globalbib|sectionbib)|bibselect)\*?{_OPTION}\{{([^{{}}#]+)\}}"
)
_STRUCTURE = re.compile(
    r"input|include(?:graphics|pdf)?|subfile|(?:sub)?import|InputIfFileExists|bibliography|addbibresource|bibitem|bib"
)
_BEGIN = "\\begin{document}"


class Place(NamedTuple):
    file: Path
    command: re.Match[str]


def _of_interest(name: str) -> bool:
    return bool(_STRUCTURE.fullmatch(name) or tex_citations.NAME.fullmatch(name))


def _is_fixed(name: str, body: str) -> bool:
    """What a package builds from its internal commands means what its name says."""
    if _STRUCTURE.fullmatch(name) or tex_citations.STANDARD.fullmatch(name) or name in ("begin", "end"):
        return True
    return "@" in name + body and bool(tex_citations.NAME.fullmatch(name.replace("@", "")))


def _typeset_part(found: re.Match[str]) -> str:
    kept = found["switch"] or found["options"] or ""
    return kept + line_breaks(found[0].replace(kept, "", 1))


def _typeset(source: str) -> str:
    text = _UNTYPESET.sub(_typeset_part, without_comments(source))
    return re.split(r"(?m)^[ \t]*\\end\{document\}", text)[0]


class TexSources:
    """A main file and all that it includes."""

    def __init__(self, main: Path, folder: InputFolder) -> None:
        self._main, self._folder, self._name = main, folder, folder.shown(main)
        self.macros = Macros(_of_interest, _is_fixed)
        self.macros.learn(f"\\def\\jobname{{{main.stem}}}")
        # Each file without its comments and definitions.
        self.written: dict[Path, str] = {}
        # The same for the project's own packages and classes.
        self.packages: dict[Path, str] = {}
        # Each file with the macros written out that cite or include.
        self.texts: dict[Path, str] = {}
        # The commands that include a file which is not there.
        self.missing: list[Place] = []
        self._learn(folder.place(main), self.written)
        for _ in range(_MOST_ROUNDS):
            known = len(self.macros)
            self._follow()
            if len(self.macros) == known:
                break

    def find(self, written: str, suffix: str, file: Path) -> Path | None:
        return self._folder.find(self.macros.spelt_out(written).replace('"', ""), suffix, self._main, file)

    def _learn(self, file: Path, into: dict[Path, str]) -> None:
        """Reads a file, and the packages of the project's own that it loads."""
        queue = [(file, into)]
        for path, texts in queue:
            if path in texts:
                continue
            check_file_count(len(self.written) + len(self.packages) + 1, self._name)
            source = self._folder.read(path).text
            # A package's \iffalse is part of its programming.
            text = without_comments(source) if texts is self.packages else _typeset(source)
            texts[path] = self.macros.learn(text)
            for command, names in _PACKAGE.findall(text):
                suffix = ".cls" if command.lower().endswith("class") else ".sty"
                found = (self.find(name, suffix, path) for name in names.split(","))
                queue += [(package, self.packages) for package in found if package]

    def _follow(self) -> None:
        self.texts, self.missing = {}, []
        # Each file, and whether the preamble includes it.
        queue = [(self._folder.place(self._main), False)]
        for file, in_preamble in queue:
            if file in self.texts:
                continue
            self._learn(file, self.written)
            self.texts[file] = text = self.macros.expanded(self.written[file])
            body = text.find(_BEGIN) if _BEGIN in text or not in_preamble else len(text)
            for command in _INPUT.finditer(text):
                written = command["braced"] or command["bare"] or f"{command['folder'] or '.'}/{command['file']}"
                if found := self.find(written, ".tex", file):
                    queue.append((found, command.start() < body))
                # In the preamble, or without braces, it is mostly one of TeX's own files.
                elif command.start() > body and not command["bare"] and self._is_required(file, command, written):
                    self.missing.append(Place(file, command))

    def _is_required(self, file: Path, command: re.Match[str], written: str) -> bool:
        """Not if the text asks first whether the file is there, or makes up its name in a way that only TeX follows."""
        before = command.string[max(0, command.start() - 300) : command.end()]
        return "\\" not in written and "IfFileExists" not in before and command[0] in self.written[file]

    def bibliographies(self) -> Iterator[tuple[str, Path | None, Place]]:
        """Each bibliography that is named, and its file if that is there."""
        for file, text in (self.packages | self.texts).items():
            for command in BIBLIOGRAPHY.finditer(text):
                # With another ending, as multibib has them, the command may be anything.
                required = file in self.texts and not re.fullmatch(r"bibliography.+", command[1])
                for name in filter(None, map(str.strip, self.macros.spelt_out(command[2]).split(","))):
                    found = self.find(name, ".ltb" if command[1] == "bibselect" else ".bib", file)
                    if found or required:
                        yield name, found, Place(file, command)

    def note_figures(self) -> None:
        """Tells the folder which of its files are figures."""
        everything = "\n".join((self.packages | self.texts).values())
        listed = "".join(_FIGURE_FOLDERS.findall(everything))
        places = list(dict.fromkeys(["", *re.findall(r"\{([^{}]*)\}", listed)]))
        for file, text in self.texts.items():
            for name in dict.fromkeys(_FIGURE.findall(text)):
                for place in places:
                    self._folder.note_figure(self.macros.spelt_out(place + name.strip()), self._main, file)
