"""LaTeX's commands that cite, and their keys."""

import re
from collections.abc import Container, Iterator

_OPTIONS = r"(?:\s*+(?:\[(?:[^\[\]{}]|\[[^\[\]]{0,300}+\]|\{[^{}]{0,300}+\}|[{}]){0,300}+\]|<[^<>]{0,300}+>)){0,4}+"
_GROUP = rf"{_OPTIONS}\s*+\{{[^{{}}]*+\}}"
# These have "cite" in their names, and no key as their first argument.
_NOT_CITING = r"(?:set)?citestyle|cite(?:text|name|authoryear|setup|form)|Declare|New|newcites|At[A-Z]|Set|mcite[A-Z]"
NAME = re.compile(rf"(?!{_NOT_CITING})[a-zA-Z]{{0,30}}(?:[cC]ite[a-zA-Z]*|cquote)|bibentry")
CITE = re.compile(
    rf"""
    \\(?:begin\s*\{{(?=[a-z]*cquote\}}))?
    (?P<name>{NAME.pattern}) (?:(?<=cquote)\}})? \*?    # \cite, \citep*, \textcites, \begin{{displaycquote}}
    (?:\([^()]{{0,300}}+\)){{0,2}}                      # biblatex's (notes) on a whole group
    (?P<arguments>(?:{_GROUP})+)                        # [p. 2]{{first,second}}, any number of times
    """,
    re.VERBOSE,
)
# Classes define these anew, and they still cite.
STANDARD = re.compile(r"(?:no|text|paren|auto|foot)?cite[pt]?|cite(?:al[pt]|author|year)")
# Commands whose argument is no key, even if an entry has that key.
PLAIN = re.compile(
    r"""
      label | (?:|eq|page|auto|name|sub|[cCv])ref | begin | end | url | href | index | footnote | caption | title
    | text(?:bf|it|sc|tt|sf|rm|sl|color|superscript)? | math[a-z]{2,4} | emph | underline | [mf]box | color | xspace
    | (?:sub)*(?:section|paragraph) | chapter | part | author | usepackage | documentclass | input | include\w*
    | bibliography\w* | bibitem | bib | [gG]ls\w* | [aA]c[slfp]{0,2} | acr\w+ | newacronym | acro | newglossaryentry
    """,
    re.VERBOSE,
)
_ANY_COMMAND = re.compile(rf"\\([a-zA-Z]++)(?=\*?((?:{_OPTIONS}\s*+\{{[^{{}}]*+\}}){{1,9}}))")
_ARGUMENT = re.compile(rf"{_OPTIONS}\s*+\{{([^{{}}]*+)\}}")


def _listed(groups: list[str]) -> list[str]:
    """REVTeX allows [notes] beside a key, and a star before one that shares a number."""
    keys = re.sub(r"\[[^\[\]]*\]", "", ",".join(groups)).split(",")
    return [key.lstrip("*") or key for key in map(str.strip, keys) if key]


def arguments(command: re.Match[str]) -> tuple[list[str], list[str]]:
    """The keys of a match of CITE, and the text of its later arguments, such as a quotation."""
    name, groups = command["name"], _ARGUMENT.findall(command["arguments"])
    # A volume or a language comes before the key.
    first = int(bool(re.search(r"[vV]olcite|^(?:foreign|hyphen|hybrid)\w*cquote", name)))
    if name.endswith("s"):
        return _listed(groups[first :: first + 1]), []
    return _listed(groups[first : first + 1]), groups[first + 1 :]


def commands(text: str) -> Iterator[re.Match[str]]:
    """The matches of CITE, with those in the notes of another."""
    at = 0
    while command := CITE.search(text, at):
        yield command
        at = command.end("name")


def possible_keys(text: str, known: Container[str], plain: Container[str]) -> Iterator[tuple[str, str]]:
    """Each known key that is an argument of a command that may cite, with that command's name."""
    for command in _ANY_COMMAND.finditer(text):
        if command[1] not in plain and not PLAIN.fullmatch(command[1]):
            yield from ((key, command[1]) for key in _listed(_ARGUMENT.findall(command[2])) if key in known)
