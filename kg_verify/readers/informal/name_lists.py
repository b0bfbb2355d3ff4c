"""Tells people's names in running text from other capitalised words."""

import re
from collections.abc import Iterator

from kg_verify.normalise import author_text, names
from kg_verify.normalise.names import PARTICLE
from kg_verify.normalise.text import STOP_WORDS

_CAPITAL = r"[^\W\d_a-zß-öø-ÿ]"
_SMALL = r"[^\W\d_A-Z]"
# Capitalised words that begin a sentence or stand in a title, and are nobody's name.
_NO_NAME = r"""
    (?: The|In|On|Of|For|From|With|By|And|Is|Are|As|At|Via|Your|This|Their|Its|Both
      | See|Read|Cf|Also|Then|Later|However|Here|Next|Thus|Following|While|Although|When
      | (?<!\w[ ]) [A-Z][a-z]{3,}ly(?=,)
    )\b"""
_WORD = rf"""
    (?: {_CAPITAL}\.(?:-?{_CAPITAL}\.){{0,3}}                # "J.", "J.-P."
      | (?!{_NO_NAME})
        (?:Mc|Mac|De|Le|La|Di|Du|Van|[ODdN]['’])?            # "Le" in "LeCun"
        {_CAPITAL} (?:{_SMALL}{{1,25}}+|(?!-))
        (?:[-‐‑][^\W\d_]{{1,20}}+|['’](?!s\b)[^\W\d_]++){{0,3}}+  # "Al-Rfou", "Hyun-woo"
        (?![\w-])
    )"""
_NAME = rf"""
    (?:{PARTICLE}[ ]){{0,2}} {_WORD} (?:[ ](?:{PARTICLE}[ ]){{0,2}}{_WORD}){{0,3}}+
    (?:[ ](?:III|Jr\.|[A-Z]{{2}}(?=[,.]|[ ]et[ ]al)))?        # "Smith III", "Smith JK"
    """
_BETWEEN = r"[*†]?(?:[,;]?[ ](?:and|&|und|et(?![ ]al)|y)[ ]|,[ ](?:(?:\.\.\.|…)[ ](?:&[ ])?)?)"
_OTHERS = r"""
    (?: ,?[ ]+ (?: et\.?[ ]al\b\.? | u\.[ ]?a\. | 等
                 | (?:and|&) [ ] (?:(?:his|her|their|many|\d+)[ ])?
                   (?:others|team|colleagues|co-?authors|co-?workers|collaborators)
               )
      | (?<=[a-z]) \+ (?![\w+])                             # "Quill+"
    )"""
_LIST = re.compile(
    rf"(?<![\w-]) (?P<names>{_NAME} (?:{_BETWEEN}{_NAME})*+) (?P<others>{_OTHERS})?",
    re.VERBOSE,
)
_SEPARATOR = re.compile(_BETWEEN)
_ANY_SEPARATOR = re.compile(r"[*†]?(?:[,;]? (?:and|&) |[,;] ?)")
_CUT_SHORT = re.compile(_OTHERS, re.VERBOSE)
_INITIAL = re.compile(rf"(?<![\w-]){_CAPITAL}\.")
# Endings that common nouns and adjectives have, and names hardly ever.
_COMMON_WORD = re.compile(
    r"\w{3}(?:[ts]ions?|ments|ness|ity|ical|ology|[ts]ive|i[sz]ed|ics|works|[dt]els|\w\wing(?! [A-Z]))\b"
)


# How a bibliography's entry begins: with a name that has initials, or with full names and then a stop or a year.
_ENTRY = re.compile(
    rf"""
      (?:{PARTICLE}[ ]){{0,2}} (?:[^\W\d][\w'’´`¨˜ˇ-]*[ ]){{0,2}}? {_CAPITAL}[\w'’´`¨˜ˇ-]+
        (?: ,[ ]?{_CAPITAL}(?:[.,-]|[A-Z]{{0,2}}[.,]|[ ][A-Z(]\b)            # "Smith, J."
          | [ ]{_CAPITAL}{{1,3}} (?:,|\.[ ]|[ ]\(\d|[ ]et[ ]al|[ ]and[ ]) )    # "Smith JK,"
    | {_WORD},[ ]{_WORD} (?:[ ]{_WORD})? (?:\.|(?<=\.)|,[ ]et[ ]al\.)[ ]["“*]  # "Smith, Jane. “"
    | {_CAPITAL}\.[ -]?{_CAPITAL}                                           # "J. Smith"
    | (?:{_WORD},[ ])? {_WORD}[ ]{_NAME} (?:{_BETWEEN}{_NAME})++ (?:{_OTHERS})? (?:\.[ ]|(?<=\.)[ ]|,?[ ]\(?\d{{4}})
    """,
    re.VERBOSE,
)


def opens_entry(text: str) -> bool:
    return bool(_ENTRY.match(text.replace("\n", " ")))


def lists(text: str) -> Iterator[re.Match[str]]:
    """Each run of words that is shaped as a list of names. Its group `others` is any "et al."."""
    return _LIST.finditer(text)


def people(text: str) -> list[str]:
    return _SEPARATOR.split(text)


def is_list(text: str) -> bool:
    return bool(_LIST.fullmatch(text))


def has_initials(text: str) -> bool:
    return bool(_INITIAL.search(text)) and any(len(word) > 2 or word.isalpha() for word in text.split())


def is_cut_short(text: str) -> bool:
    return bool(_CUT_SHORT.search(text))


def is_team(text: str) -> bool:
    """Whether a text is a list of names for certain, though a few of them have an unusual form."""
    listed = _ANY_SEPARATOR.split(text)
    if len(listed) < 3 or any(len(name.split()) > 5 or STOP_WORDS.intersection(name.split()) for name in listed):
        return False
    usual = [name for name in listed if is_list(name) and not _COMMON_WORD.search(name)]
    # BibTeX's "Quill, Mara and Renn, Tobias" has no full names.
    counted = usual if re.search(r", .* and .*, ", text) else [name for name in usual if " " in name]
    return 3 * len(counted) >= 2 * len(listed) and (listed[0] in usual or len(listed[0].split()) == 2)


def is_plausible(text: str) -> bool:
    """Whether words that nothing marks as a byline could be one."""
    if not is_list(text):
        return False
    listed = people(text)
    odd = sum(names.parse(name).group or bool(_COMMON_WORD.search(name)) for name in listed)
    return odd * 2 < len(listed) or (odd * 2 == len(listed) and "&" in text)


def start_of_last(text: str) -> int:
    """Where the names before "et al." begin. In "Tidal Sensors, Quill et al.", the first are no name."""
    listed = people(text)
    if has_initials(text):
        return 0
    kept = len(listed) - 1
    while kept and (" " in listed[kept - 1]) == (" " in listed[-1]) and not _COMMON_WORD.search(listed[kept - 1]):
        kept -= 1
    # Several names before "et al." are listed with commas only.
    return [0, *(gap.end() for gap in _SEPARATOR.finditer(text))][kept]


def as_cited(text: str) -> str:
    """The list without affiliations in brackets, and with "et al." for its synonyms."""
    return _CUT_SHORT.sub(" et al.", re.sub(r"\s*\([^()]*\)|[*_†‡`]|(?<=[a-z])\d", "", text)).strip(" ,;:-–—")


def split(text: str) -> list[str]:
    """The names in a byline. In "Quill, Renn and Orlo", which no bibliography prints, each word is a person."""
    cited = as_cited(text)
    listed = people(cited)
    family_names = all(len([word for word in name.split() if word not in names.PARTICLES]) == 1 for name in listed)
    inverted = re.search(r" and .*, ", cited)
    if inverted and family_names:
        return cited.split(" and ")
    return listed if len(listed) > 2 and family_names and "." not in cited else author_text.split(cited)
