"""TeX markup to Unicode."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from kg_verify.normalise import journal_macros
from kg_verify.normalise.text import plain

_LETTER = r"(?:\\[ij](?![a-zA-Z]) ?|[a-zA-Z])"
_ATOM = re.compile(
    rf"""(?P<accent>\\(?:[`'^"~=.]|[Hbcdkruv](?![a-zA-Z])))\s*(?:\{{\s*(?P<braced>{_LETTER})\s*\}}|(?P<bare>{_LETTER}))
       | \\(?:href|(?:text)?color|colorbox|foreignlanguage)(?:\[\w+\])?\{{[^{{}}]*\}}  # What sets up the next argument
       | \\(?P<macro>[a-zA-Z]+)(?P<gap>\s*)
       | \\(?P<escaped>.)
       | (?P<maths>\$[^$]{{1,200}}\$)
       | [{{}}~]""",
    re.X | re.S,
)
_ACCENTS = dict(
    zip(
        "`'^\"~=.Hbcdkruv",
        "\u0300\u0301\u0302\u0308\u0303\u0304\u0307\u030b\u0331\u0327\u0323\u0328\u030a\u0306\u030c",
        strict=True,
    )
)
_PUNCTUATION = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"))


# pylatexenc's converter takes a millisecond a call, so only its table of symbols is used.
@lru_cache(maxsize=4096)
def _symbol(macro: str) -> str:
    """What a macro prints by itself. One that only styles its argument prints nothing."""
    spec = _tables().get_macro_spec(macro)
    text = spec and spec.simplify_repl
    return text if isinstance(text, str) and "%" not in text else ""


@cache
def _tables() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()


def _replace(match: re.Match[str]) -> str:
    if match["accent"]:
        letter = (match["braced"] or match["bare"]).strip("\\ ")
        return unicodedata.normalize("NFC", letter + _ACCENTS[match["accent"][1]])
    if name := match["macro"]:
        text = name if name.endswith("TeX") else _symbol(name)
        return text if (len(text) == 1 and text.isalpha()) or not text else text + match["gap"]
    if char := match["escaped"]:
        return char if char in "&%$#_{}" else " " if char in " ,;:\\\n" else ""
    if maths := match["maths"]:
        return _ATOM.sub(_replace, re.sub(r"(?<!\\)[_^]", "", maths[1:-1]))
    return " " if match[0] == "~" else ""


def detex(text: str) -> str:
    """The text that TeX would print, on one line."""
    text = _ATOM.sub(_replace, journal_macros.expanded(text) if "\\" in text else text)
    for written, printed in _PUNCTUATION:
        text = text.replace(written, printed)
    return plain(text)


_SPECIAL = str.maketrans(
    {char: "\\" + char for char in "&%$#_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def escape(text: str, *, ascii_only: bool) -> str:
    """TeX that prints the text, and runs none of it."""
    from pylatexenc.latexencode import unicode_to_latex

    text = text.translate(_SPECIAL)
    if ascii_only:
        text = unicode_to_latex(
            text, non_ascii_only=True, replacement_latex_protection="braces-all", unknown_char_warning=False
        )
    return text
