"""TeX's syntax: comments, and groups in braces."""

import re

_COMMENT = re.compile(
    r"""
      (?P<verbatim>
          \\(?:url|href|path|nolinkurl|doi) \s* \{ [^{}\n]*+ \}      # \url{a.org/100%}
        | \\(?:verb\*?|lstinline|url|path) (?P<mark>[^\w\s{\[\\]) [^\n]{0,500}? (?P=mark)     # \verb|%|
        | \\verb\ \S++                                              # as biber writes an address
        | https?:// (?:[^\s%{}] | %[0-9A-Fa-f]{2})++ )              # http://a.org/x%20y
    | \\.
    | (?P<comment> %.* )
    """,
    re.VERBOSE,
)
_BRACE = re.compile(r"\\.|[{}]")


def _uncommented(found: re.Match[str]) -> str:
    if found["verbatim"]:
        return re.sub(r"\\?%", r"\\%", found[0])
    return "" if found["comment"] else found[0]


def without_comments(text: str) -> str:
    """A per cent sign in an address starts no comment, and comes back escaped."""
    return _COMMENT.sub(_uncommented, text)


def group_ends(text: str) -> dict[int, int]:
    """For the offset of each opening brace, the offset after the brace that closes it."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.end()
    return ends
