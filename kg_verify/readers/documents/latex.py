"""A LaTeX project: the works that its text cites, from its .bib or .bbl files. No path leads out of its folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from kg_verify.files.decoding import read_text
from kg_verify.model import KgVerifyError, Reference
from kg_verify.readers.bibliography import bbl, bibtex

_MOST_FILES = 2000
_UNTYPESET = re.compile(
    r"(?s)\\begin\{(verbatim|comment|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|\\verb\*?(\W)[^\n]*?\2"
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile)\s*(?:\{([^{}#\\]+)\}|(?<=\s)([\w./-]+))|\\(?:sub)?import\*?\s*\{([^{}]*)\}\s*\{([^{}]+)\}"
)
_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource|addglobalbib)\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}")
_OPTIONS = r"(?:\s*(?:\[[^\]]{0,300}+\]|<[^<>]*+>))*"
CITE = re.compile(
    rf"\\(?!(?:set)?citestyle|citetext|citename|citeauthoryear|Declare|New|newcites)([a-zA-Z]*[cC]ite[a-zA-Z]*)\*?(?:\([^()]*\))*((?:{_OPTIONS}\s*\{{[^{{}}]*\}})+)"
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

    def __init__(self, main: Path, root: Path, name: str) -> None:
        self._main, self._root, self._name = main, root.resolve(), name
        self.texts: dict[Path, str] = {}
        self._missing: list[Reference] = []
        queue = [main.resolve()]
        for file in queue:
            if len(queue) > _MOST_FILES:
                raise KgVerifyError(f"{self._shown(main)}: the project includes more than {_MOST_FILES:,} files.")
            text = _UNTYPESET.sub(lambda m: "\n" * m[0].count("\n"), bbl.without_comments(self._read(file)))
            self.texts[file] = text = re.split(r"(?m)^\s*\\end\{document\}", text)[0]
            for match in _INPUT.finditer(text):
                found = self._find(match[1] or match[2] or f"{match[3]}/{match[4]}", ".tex", file)
                if found and found not in queue:
                    queue.append(found)
                # In the preamble, or without braces, it is mostly one of TeX's own files.
                elif not found and not match[2] and match.start() > text.find("\\begin{document}"):
                    self._missing.append(self._absent(file, match, f"{match[0]} is missing, or outside the input"))

    def _shown(self, file: Path) -> str:
        return (Path(self._name) / file.resolve().relative_to(self._root)).as_posix()

    def _read(self, file: Path) -> str:
        return read_text(file, self._shown(file))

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

    def _from(self, file: Path, references: Iterator[Reference]) -> Iterator[Reference]:
        for cited in references:
            cited.file = self._shown(file)
            yield cited

    def references(self) -> list[Reference]:
        cited = self._citations()
        everything = cited.pop("*", None) is not None
        defined: dict[str, Reference] = {}
        unread = list(self._missing)
        sources = [
            (file, match, name)
            for file, text in self.texts.items()
            for match in _BIBLIOGRAPHY.finditer(text)
            for name in match[1].split(",")
        ]
        files = [self._find(name, ".bib", file) for file, _, name in sources]
        # One file may hold the @string macros of the next.
        macros: dict[str, str] = {}
        for file in dict.fromkeys(filter(None, files)):
            for entry in self._from(file, bibtex.read(self._read(file), macros)):
                defined.setdefault(entry.key.lower(), entry)
        found = (
            list(defined.values())
            if everything
            else [defined[key] for key in dict.fromkeys(map(str.lower, cited)) if key in defined]
        )
        # A printed list counts whole, since readers see all of it.
        printed = [entry for file in self.texts for entry in self._from(file, bbl.read(self._read(file)))]
        compiled = self._find(self._main.stem + ".bbl", "", self._main)
        if compiled and compiled not in self.texts and not (files and all(files)):
            printed += self._from(compiled, bbl.read(self._read(compiled)))
        found += [entry for entry in printed if defined.setdefault(entry.key.lower(), entry) is entry]
        if not printed:
            absent = (source for source, file in zip(sources, files, strict=True) if not file)
            unread += [
                self._absent(file, match, f"{name} is missing, or outside the input") for file, match, name in absent
            ]
        undefined = [
            self._absent(file, match, None, key) for key, (file, match) in cited.items() if key.lower() not in defined
        ]
        if not defined and not unread:
            raise KgVerifyError(f"{self._shown(self._main)}: found no references, since it names no bibliography.")
        for entry in undefined:
            entry.remarks.append(
                f"The key is undefined: {len(cited) - len(undefined)} of {len(cited)} cited keys have an entry."
            )
        return [*found, *undefined, *unread]
