"""The labels that name a citation's fields, as in "**Authors:** …" or a table's header."""

import re

# "work" holds a title, and perhaps more of the citation.
_FIELDS = {
    "work": r"(?:(?:full|original|key|seminal|main|paper|article|work|suggested|recommended)[ ])?"
    r"(?:title|paper|article|reference|citation|read(?:ing)?|work|study|book)|titel|titre|t[ií]tulo|标题|题目|论文",
    "authors": r"(?:(?:first|lead|main|key)[ ])?(?:authors?(?:[ ]?\(s\))?|autor(?:en|es)?|auteurs?)"
    r"|(?:written[ ])?by|who|作者",
    "venue": r"(?:publi(?:shed|cation)[ ])?(?:venue|conference|journal|where)|(?:published|appeared|presented)"
    r"(?:[ ](?:in|at))?|publication|proceedings|booktitle|outlet|konferenz|conf[ée]rence|revue|revista|会议|期刊",
    "year": r"(?:publi(?:shed|cation)[ ])?(?:year|date)(?:[ ]published)?|when|jahr|ann[ée]e|a[ñn]o|年份",
    "volume": r"volume",
    "pages": r"pages",
    "source": r"source|link|url|doi|arxiv(?:[ ]id)?|pmid|pdf",
}
_PATTERNS = {field: re.compile(words, re.I) for field, words in _FIELDS.items()}
_ANY = "|".join(_FIELDS.values())
# A label may name several fields: "Venue / Year", "Authors (year)".
LABEL = re.compile(
    rf"""
    (?: \A | (?<=[|\n;·•(*_]) | (?<=[.,–—-][ ])
      | (?<=\w[ ]) (?=(?-i:Authors?:|Venue:|Year:[ ]\d))  # Where lines were run together
    )
    [^\w|\n"“)\]\0]{{0,8}}?
    (?P<name> (?:{_ANY}) (?: (?:[ ]?[/&(][ ]?|,[ ]|[ ]and[ ]) (?:{_ANY}) \)? ){{0,2}} (?:[ ]\d{{1,2}})? )
    (?: [*_]{{0,2}} [ ]{{0,12}} [:：] | (?<=\w)\*\*(?=[ ][–—-][ ]) ) (?:[*_]{{1,2}}(?=\s))?
    """,
    re.I | re.VERBOSE,
)


def fields(name: str) -> list[str]:
    """The fields that a label names."""
    words = re.split(r" ?[/&] ?| ?\((?!s\))|, | and ", name)
    bare = [word if word.endswith("(s)") else word.strip(" )0123456789") for word in words]
    return [field for word in bare for field, pattern in _PATTERNS.items() if pattern.fullmatch(word)]


def leading(text: str) -> list[str]:
    """The fields that the label at the start of a line names, if it has one."""
    label = LABEL.match(text.replace("\xa0", " "))
    return fields(label["name"]) if label else []


def named_in(text: str) -> set[str]:
    """The fields that have a label anywhere in a text."""
    return (
        {field for label in LABEL.finditer(text) for field in fields(label["name"])}
        if ":" in text or "：" in text or "**" in text
        else set()
    )


def may_hold_fields(name: str) -> bool:
    """Whether a column's name has a field's word among others, as "Lead researchers and year" does."""
    return not name or any(
        fields(word) or fields(word.removesuffix("s"))
        for word in name.split()
        if word.lower() not in ("by", "who", "when", "where")
    )
