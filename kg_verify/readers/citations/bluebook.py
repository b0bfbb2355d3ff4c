"""Articles and court cases as American law cites them, with the volume before the journal's name."""

import re
from itertools import chain

from kg_verify.model import Reference
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers.citations import cuts
from kg_verify.readers.citations.bylines import CAPITAL, Byline

# "1685, 1700–02 & n.4". The pages after the first are only pointed to.
_PAGES = r"""
    (?P<pages>\d+) (?: [,:]? (?:[ ]&)? [ –-] (?:at[ ]|pp?\.[ ]?)? [\dn] (?:[\d ,.&–-]|nn?\.|tbl\.|fig\.){0,80} )?
"""
# "89 Harv. L. Rev. 1685"
_PLACE = rf"(?P<volume>\d+) [ ] (?P<venue>{CAPITAL} (?:[^\d()]|\d(?:n?d|th)){{1,60}}?) [ ] {_PAGES}"
_DATE = rf"[ ]{cuts.BRACKETED_YEAR}"
# What follows ends a title plainly, so it may hold brackets and abbreviations: "Tides (Again) After Quill v. Renn".
_TITLE = rf"""
    (?P<title> (?={CAPITAL}|[“‘(]|\d(?!\w*[ ]ed))
               (?: [^().;] | \([^()\d]{{1,80}}\) | \.(?![ ]{CAPITAL}) | (?<=\b[vA-Z])\. ){{3,250}}? )
"""
_AFTER_AUTHORS = [
    re.compile(rf",[ ] {_TITLE} ,[ ] {rest}", re.VERBOSE)
    for rest in (
        _PLACE + _DATE,
        # A volume that is numbered by its year: "1976 Sup. Ct. Rev. 85"
        rf"(?P<year>{YEAR}) [ ] (?P<venue>{CAPITAL}[^\d(),]{{1,60}}\.) [ ] (?P<pages>\d+)",
        # A newspaper, in small capitals or abbreviated: "CHI. TRIB. (Feb. 20, 2015, 4:18 PM)"
        rf"""(?P<venue> {CAPITAL}[^a-z(),]{{1,60}}? | {CAPITAL}[\w ]{{0,20}}\.[\w .]{{1,40}}? )
             [ ] \( [A-Z][a-z]+\.?[ ]\d\d?,[ ] (?P<year>{YEAR}) [^()]{{0,20}} \)""",
        # Proceedings in small capitals: "in PROCS. 22ND CONF. ON COASTS 1529, 1530 (2013)"
        rf"""(?:in[ ])? (?P<venue>(?:[^a-z(),:]{{2,20}}:[ ])? PROC[^a-z()]{{5,150}}?)
             [ ] (?!{YEAR}[ ][A-Z]) {_PAGES} {_DATE}""",
    )
]
_PARTY = rf"{CAPITAL}[\w'’.&-]*+ (?:,?[ ](?:{CAPITAL}[\w'’.&-]*+|&|of|for|the|ex[ ]rel\.|{PARTICLE})){{0,12}}"
# "Quill v. Renn Harbour Co., 39 F.4th 1063, 1069 (8th Cir. 2022)". The parties are its title, and no authors.
COURT_CASE = re.compile(
    rf"""
    (?! (?:In|See|But|Compare|Accord)[ ] )
    (?P<title> {_PARTY} [ ]vs?\.[ ] {_PARTY} ) (?:[ ]\([^()]{{1,40}}\))? ,[ ]? {_PLACE}
    (?: {_DATE} | (?<=\d)(?=\.?\Z|\.[ ]) )
    """,
    re.VERBOSE,
)
# "141 S. Ct. at 2072" points into a work that was cited before.
_SHORT_FORM = re.compile(rf"\b\d+ {CAPITAL}[\w. ’&]{{1,40}} at (?P<pages>\d+)")


def is_dated_by_a_page(cited: Reference) -> bool:
    """Whether a sentence that leads up to a court case was read as a work, with the case's page for its year."""
    year = str(cited.year)
    places = chain(_SHORT_FORM.finditer(cited.raw), COURT_CASE.finditer(cited.raw))
    return bool(cited.authors) and f"{year})" not in cited.raw and any(place["pages"] == year for place in places)


def _is_sentence(title: str) -> bool:
    """Titles are capitalised in this style, which tells "What Is It That We Have" from a remark."""
    return cuts.is_remark(title) and len(cuts.SMALL_WORD.findall(title)) > len(title.split()) / 3


def article_after(text: str, readings: list[Byline]) -> re.Match[str] | None:
    """What follows any reading of the authors in "Mara Quill, Tides, 89 Harv. L. Rev. 1685 (1976)"."""
    for names in readings:
        for end in names.before_title(text):
            for pattern in _AFTER_AUTHORS:
                if (found := pattern.match(text, end)) and not _is_sentence(found["title"]):
                    return found
    return None
