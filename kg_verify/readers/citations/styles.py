"""Reads one written-out citation: by rule in the styles whose punctuation marks each field, else with the tagger."""

import re

from kg_verify.model import Reference
from kg_verify.readers import details, freetext

_GOST = re.compile(
    r"""
      //(?<![:\]]//)(?<!:[ ]//)        # The slashes before a journal. After "[C]" they are GB/T 7714's.
    | /(?<=[ ]/)[ ]\[?\w{1,2}\.[ ]?\w  # The slash before the authors
    """,
    re.VERBOSE,
)
_GOST_BOOK = re.compile(r"[а-я]\.? [–—-] |\d с\b|\bС\. ?\d|[А-Я]\w{0,2}\. ?[:,] ")
_GERMAN = re.compile(
    r"""
      \)(?<=\d{4}\)):[ ][^\d ] | \)(?<=\d{4}[a-z]\)):[ ]  # "(2004): Titel"
    | \.(?<=[,.][ ]S\.)[ ]?\d+(?:[ ]?[–f-]|\.?\Z|,[ ]hier)  # ", S. 33–58"
    | \.(?<=Hrsg\.) | \.(?<=[Hh]g\.) | \.(?<=Aufl\.) | \.(?<=Jg\.)
    """,
    re.VERBOSE,
)
# "Name, Vorname: Titel. Berlin 2004"
_GERMAN_BOOK = re.compile(r"(?:(?:v[oa]n )?[\w'’-]++, \w[\w -]{1,30}+\.?(?: ?/ ?|; )?+){1,6}+: .*\d{4}\.?\Z")


def read(raw: str, *, printed: bool = False) -> Reference:
    cited = freetext.read(raw, printed=printed)
    if cited.problem:
        return cited
    text = freetext.prepare(raw).text
    if ("/" in text and _GOST.search(text)) or ("\u0400" <= text[:1] < "\u0500" and _GOST_BOOK.search(text)):
        from kg_verify.readers.citations import gost

        return details.add_written(gost.read(cited, text) or cited, text)
    if _GERMAN.search(text) or _GERMAN_BOOK.match(text):
        from kg_verify.readers.citations import german

        return details.add_written(german.read(cited, text) or cited, text)
    return cited
