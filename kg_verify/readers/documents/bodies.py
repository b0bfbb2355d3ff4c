"""A paper's running text without its reference list. LaTeX's citations become `[@key]`."""

import re
from pathlib import Path

from kg_verify.files.decoding import InputFile
from kg_verify.normalise.tex import detex
from kg_verify.readers import signatures
from kg_verify.readers.documents import markers, prose, tex_citations
from kg_verify.readers.documents.tex_sources import TexSources
from kg_verify.readers.folder import InputFolder

# What is not part of any sentence.
_UNSPOKEN = re.compile(
    r"""
      \A .*? \\begin\{document\}                # the preamble
    | \\begin\{(thebibliography|equation|align|tabular|tikzpicture|algorithm)\*?\} .*? (?:\\end\{\1\*?\}|\Z)
    | \\(?:(?:sub)*section|paragraph|chapter|title|author|begin|end|input|include\w*|bibliography\w*)\*?
        (?:\[[^\]]{0,200}\])?
        \{(?:[^{}]|\{[^{}]*\})*+\}              # \section*[Short]{A \emph{long} heading}
    | \\item\b
    """,
    re.DOTALL | re.VERBOSE,
)
_LABEL = re.compile(r"\\(?:label|[a-zA-Z]*ref|url)\{[^{}]*\}")


def _marker(command: re.Match[str]) -> str:
    if command["name"] == "nocite":
        return ""
    # Such a command prints the authors' names, which the sentence needs.
    named = "The authors " * bool(re.match(r"(?i)citet|textcite|newcite|citeauthor", command["name"]))
    keys, later = tex_citations.arguments(command)
    # Escaped, since the keys pass through the reading of TeX.
    marker = "[" + "; ".join("@" + key.replace("_", r"\_") for key in keys) + "]"
    return named + " ".join([*later, marker])


def _spoken(source: str) -> str:
    text = _LABEL.sub("", _UNSPOKEN.sub("\n\n", tex_citations.CITE.sub(_marker, source)))
    return "\n\n".join(filter(None, map(detex, re.split(r"\n\s*\n", text))))


def read(file: InputFile, path: Path, folder: InputFolder) -> str:
    """Nothing for a list of references that is no paper."""
    if path.suffix.lower() in signatures.LIST_SUFFIXES | signatures.DATA_SUFFIXES:
        return ""
    is_text = not signatures.needs_native_code(file.data) and not signatures.is_office(file.data)
    if is_text and path.is_file() and signatures.is_latex(file.text, file.name):
        return "\n\n".join(map(_spoken, TexSources(path, folder).texts.values()))
    text = prose.read(file, markup=True).text
    return text[: markers.list_start(text)]
