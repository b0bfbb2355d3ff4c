"""Text with BibTeX entries or `\\bibitem`s in it: a .bib or .bbl file, or an answer that also cites in prose."""

import re

from kg_verify.model import Reference
from kg_verify.normalise.text import line_breaks
from kg_verify.readers.bibliography import bibtex

_FENCE = re.compile(r"(?m)^[ \t]*(?:```|~~~)")
_COMMENT = re.compile(r"(?m)^[ \t]*(?:%|//).*")
_COMMAND = re.compile(r"(?im)^[ \t]*@[ \t]*(?:comment|string|preamble)\s*[{(](?:.|\n(?![ \t]*@))*")


def _around(text: str, entries: list[Reference]) -> str:
    """The text with blank lines in place of the entries."""
    pieces, at = [], 0
    for cited in entries:
        # A damaged entry runs on to the next one, but not past the end of its code block.
        written = _FENCE.split(cited.raw)[0]
        start = text.find(written, at)
        if start >= 0:
            pieces += [text[at:start], line_breaks(written)]
            at = start + len(written)
    return "".join([*pieces, text[at:]])


def read(text: str, name: str) -> list[Reference]:
    """The entries, and what is cited around them. In a .bib file, whatever stands between entries is a comment."""
    entries = list(bibtex.read(text))
    fenced = _FENCE.search(text)
    if name.lower().endswith(".bib") and not fenced:
        return entries
    prose = _COMMENT.sub("", _around(text, entries))
    if not fenced:
        prose = _COMMAND.sub(lambda command: line_breaks(command[0]), prose)
    return with_prose(entries, prose, name)


def with_prose(entries: list[Reference], prose: str, name: str) -> list[Reference]:
    """The entries, and the other works that the text around them cites."""
    if not re.search(r"\w", prose):
        return entries
    from kg_verify.readers import second_mentions
    from kg_verify.readers.layout import typed

    mentioned = second_mentions.new(typed.from_text(prose, name).references, entries)
    return sorted([*entries, *mentioned], key=lambda cited: cited.line or 0)
