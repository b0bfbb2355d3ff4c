"""Citations in a footnote that lack a date, authors or a publisher, and so have to be whole sentences to count."""

import re

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers import freetext
from kg_verify.readers.citations import bylines, cuts, styles
from kg_verify.readers.citations.bylines import CAPITAL

# The patterns are for masked text, in which an address is a row of underscores.
_ADDRESS = r"_{5}"
_NO_DATE = r"(?:n\.[ ]?d\.|forthcoming|in[ ]press)"
_QUOTED_TITLE = r"""(?:(?P<single>‘)|[“"]) (?P<title>[^a-z].{3,300}?) [,.]? (?(single)’|[”"]) [,.]?"""
_PLAIN_TITLE = rf"(?P<title>{CAPITAL}[^();]{{3,250}}?)"
# What may follow the authors, if there are any. A short form has a title and a page, and none of these.
_AFTER_ANYONE = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        # "“Tides,” Harbour Trust, accessed May 3, 2021, https://a.example/"
        rf"{_QUOTED_TITLE} [ ](?![a-z]+[ ][a-z])[^;“]{{0,150}}?{_ADDRESS}",
        rf"{_QUOTED_TITLE} [ ](?:accessed|last[ ]\w+|available[ ]at)[^;“]{{0,50}}?{_ADDRESS}",
        # "“Tides,” Shore Letters 12, no. 4: 104"
        rf"{_QUOTED_TITLE} [ ](?P<venue>{CAPITAL}[^\d();]{{2,100}}?),?[ ](?P<volume>\d{{1,3}})(?:,[ ]no\.|[:(])[ ]?\d",
        # "Tide Tables, https://a.example/, n.d."
        rf"{_PLAIN_TITLE},[ ]{_ADDRESS}_*+,[ ](?:(?P<year>{YEAR})|{_NO_DATE})\.?\Z",
        # "“Tides,” 2021."
        rf"{_QUOTED_TITLE} [ ](?:(?P<year>{YEAR})\.?\Z|{_NO_DATE})",
        # "Tide Tables, https://a.example/ (last visited May 3, 2021)"
        rf"{_PLAIN_TITLE},[ ]<?{_ADDRESS}_*+>?,?[ ]\(?(?:last[ ]|accessed)",
        # "Tide tables. (n.d.). Retrieved from https://a.example/"
        rf"""(?P<title>{CAPITAL}[^().;]{{4,250}})\.[ ] \((?:{_NO_DATE}|(?P<year>{YEAR})[^()]{{0,20}})\)\.
             [^;]{{0,150}}{_ADDRESS}""",
    )
]
_AFTER_AUTHORS = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        # "‘Tides’ (working paper, Gull University)"
        rf"{_QUOTED_TITLE} [ ]\((?:{CAPITAL}|working|unpub|manuscript|paper)[^()]{{5,120}}\)",
        # "Tide Tables (London: Gull)", "Tide Tables (Gull Press, n.d.)"
        rf"""{_PLAIN_TITLE}[ ]
             \( (?: {CAPITAL}[^():]{{2,40}}:[ ]{CAPITAL}[^():]{{2,60}} | [^()]{{0,80}}(?:{_NO_DATE}|Press) ) \)""",
        # "Tide Tables, 2021.", "Tide Tables, https://a.example/"
        rf"{_PLAIN_TITLE}(?<!\d),[ ](?:(?P<year>{YEAR})|{_NO_DATE}(?:,[ ]\d+)?|{_ADDRESS}_*+)\.?\Z",
    )
]
_AFTER_NAMES = re.compile(r"(?:, eds?\.|, s\.v\.)?[,.:]? ")
# In a list's style: "Quill, M. (n.d.). Tides", "M. Quill, Tides, Shore Letters 12(3), 101-109".
_LISTED = re.compile(rf"\.? \({_NO_DATE}\)\. \w|.{{20,300}}[a-z.],? \d{{1,3}}(?: ?\(\d+\))?[,:] ?\d+[–-]\d")
_AFFILIATION = re.compile(r"(?:Department|School|Faculty|Institute|University|Professor)\b")


def _after(text: str, mask: str, names_end: int, patterns: list[re.Pattern[str]]) -> Reference | None:
    gap = _AFTER_NAMES.match(mask, names_end) if names_end else None
    if names_end and not gap:
        return None
    for pattern in patterns:
        found = pattern.match(mask, gap.end() if gap else 0)
        if not found or _AFFILIATION.match(found[0]) or cuts.is_remark(found[0].replace(found["title"], "")):
            continue
        if found.start("title") == found.start() and cuts.is_remark(found["title"]):
            continue
        fields = found.groupdict()
        return replace(
            freetext.read(text),
            title=text[slice(*found.span("title"))],
            authors=author_text.split(text[:names_end]),
            year=identifiers.year(fields.get("year") or ""),
            venue=fields.get("venue"),
            volume=fields.get("volume"),
            pages=None,
        )
    return None


def read(text: str) -> Reference | None:
    """The work that the text begins with. The day on which a page was visited is not its date."""
    mask = cuts.masked(text)
    names = bylines.at(mask)
    if names and names.initialled and _LISTED.match(mask, names.end) and (cited := styles.read(text)).title:
        return replace(cited, authors=cited.authors or author_text.split(text[: names.end]))
    for end in names.before_title(mask) if names else ():
        if found := _after(text, mask, end, _AFTER_ANYONE + _AFTER_AUTHORS):
            return found
    # Names of other forms, such as "AJ Quill and Tobias Renn", or a site's.
    loose = bylines.surnames(mask, 0)
    for end in loose.before_title(mask) if loose else ():
        if found := _after(text, mask, end, _AFTER_ANYONE + _AFTER_AUTHORS if " " in text[:end] else _AFTER_ANYONE):
            return found
    return _after(text, mask, 0, _AFTER_ANYONE)
