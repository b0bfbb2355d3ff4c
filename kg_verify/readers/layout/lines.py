"""A line of text, and what can be told from its words alone."""

import re

from msgspec import Struct

from kg_verify.normalise.identifiers import DOI_PREFIX
from kg_verify.normalise.names import PARTICLE

Box = tuple[float, float, float, float]


class Line(Struct):
    text: str
    # Where it starts and ends: in points on a page, or in characters.
    left: float = 0
    right: float = 0
    # Lines of one column of one page share a number.
    column: int = 0
    # Whether there is more room above it than between the lines of a paragraph.
    gap: bool = False
    # Whether it is marked as a heading, by style or by markup.
    heading: bool = False
    number: int | None = None
    # On a page: its font size and baseline in points from the top, and its box as shares of the page.
    page: int | None = None
    size: float = 0
    baseline: float = 0
    box: Box | None = None
    ocr: float | None = None


# What may stand before a heading's words: "## 7. ", "IV ", "Appendix B: ".
_SECTION = r"[\W_]*(?:(?:\d{1,3}|[IVX]{1,4}\b|[A-Z]\b|appendix[ ]\w\b)[\W_\d]*)?"
_LIST_HEADING = re.compile(
    rf"""
    {_SECTION}
    (?: (?:additional|appendix|supplement\w+|selected|key|main|methods?|list[ ]of|cited) [ ] )?
    (?: r[ ]?e[ ]?f[ ]?e[ ]?r[ ]?e[ ]?n[ ]?c[ ]?e[ ]?s?            # "References", "R EFERENCES"
        (?:[ ]list|[ ]cited|[ ]and[ ]notes)?
      | notes[ ]and[ ]references
      | b[ ]?ibliograph(?:y|ie|ical[ ]references)                  # "Bibliography"
      | (?:works|literature|sources)[ ]cited                       # "Works Cited"
      | literatur(?:e|verzeichnis)?                                # English and German
      | r[ée]f[ée]rences(?:[ ]bibliographiques)?                   # French
      | refer[eê]ncias(?:[ ]bibliogr[aá]ficas)? | bibliograf[ií]a  # Spanish, Portuguese and Italian
      | language[ ]resource[ ]references                           # The second list of an LREC paper
      | sources | citations | further[ ]reading
      | 参[ ]?考[ ]?(?:文[ ]?献|[资資][ ]?料)                      # Chinese and Japanese
      | 참고[ ]?문헌                                               # Korean
      | список[ ]литературы | литература                           # Russian
    )
    [\W_]* (?:\d{{1,4}})?                                          # ":", or the number of a page or a line
    """,
    re.I | re.VERBOSE,
)
# The headings that may follow a reference list, and so end it.
_OTHER_HEADING = re.compile(
    rf"""
    {_SECTION}
    (?: (?:appendi(?:x|ces)|annex|supplement(?:ary|al)|supporting[ ]information|checklist|附[ ]?录|致[ ]?谢)
        \b.{{0,80}}                                                    # These may go on: "Appendix A: Proofs"
      | acknowledge?ments?
      | authors?.{{0,2}}[ ](?:contributions?|information|biograph\w+)  # "Authors' contributions"
      | funding | biograph\w+ | index | footnotes
      | (?:figure|table)s?(?:[ ]legends|[ ]captions)?                  # "Tables", "Figure legends"
      | competing[ ]interests | conflicts?[ ]of[ ]interest
      | open[ ]peer[ ]review
      | publisher.s[ ]note                                             # With any kind of apostrophe
      | additional[ ]information
      | about[ ]the[ ]authors?
    )
    [\W_]*
    """,
    re.I | re.VERBOSE,
)
# "2019", but not in "0.2019" or "2019.5". Each pattern begins with a plain character, which is far quicker to find.
_YEAR = re.compile(r"[12](?<![\d.].)(?:(?<=1)[5-9]|(?<=2)0)\d\d(?![\d_]|\.\d)")
# What a reference has in place of a year, in lower case.
_IN_PLACE_OF_YEAR = (
    "http:", "https:", "www.", "arxiv", "pmid", "in press", "forthcoming", "to appear", "submitted", "unpublished",
    "in preparation",
)  # fmt: skip
_DOI_OR_NO_DATE = re.compile(rf"{DOI_PREFIX}/|\.(?<=\b[nN]\.)\s?d\.")
_PROSE = re.compile(r"\b(?:we|our|you|this|these|that|which|was|were|is|are|it|here|has|have|be|can|also|if|me)\b")
# How a line begins that is no reference.
_SENTENCE = re.compile(
    r"""
    \W*
    (?: (?:Figure|Fig\.|Table|Algorithm) [ ]? [A-Z]? [\dIVX]                    # A caption
      | (?:Received|Copyright|Cite[ ]this|Note)\b                               # A notice
      | ©
      | (?:\w+[ ])? (?:[a-z]{2,}[ ](?:\d{4}[ ])?){3} [a-z]{2,}[ ]  # "We thank all of our "
    )
    """,
    re.VERBOSE,
)
# A letter that is not a to z: a capital, or a letter of another alphabet.
_CAPITAL = r"[^\W\d_a-z]"
# How a reference begins: with a person's name.
NAME_FIRST = re.compile(
    rf"""
    [\W_]*
    (?:{PARTICLE}[ ])*                                                # "van der "
    (?: {_CAPITAL}[\w'’´`¨˜ˇ-]* (?:[ ]{_CAPITAL}[\w'’´`¨˜ˇ-]*){{0,2}}           # "Smith", "García Márquez",
        ,?[ ] {_CAPITAL} (?:\b|[A-Z])                                 # and then ", J" or " JK"
      | {_CAPITAL}\. [ -]? {_CAPITAL}                                 # "J. S", "J.-P"
      | {_CAPITAL}[\w'’´`¨˜ˇ-]+ (?:[ ]{_CAPITAL}[\w'’.-]*){{1,3}}          # "Jane Smith",
        (?: , | [ ]and[ ] | [ ]&[ ] | [ ]et[ ]al | \.[ ]\(?\d{{4}} )  # and then " and " or ". 2019"
      | {_CAPITAL}[\w'’´`¨˜ˇ-]+ ,[ ] {_CAPITAL}[\w-]+                      # "Smith, Jane",
        (?:[ ]{_CAPITAL}[\w-]*)? (?: [,.:;] | [ ](?:and|&|\(?\d{{4}})\b ) # and then "." or " Q and "
      | [\u2e80-\ud7af]{{2,4}} [,，.．]                               # "王小明，"
    )
    """,
    re.VERBOSE,
)
# How an author's biography begins: "Jane Q. Smith (Member, IEEE) received the ".
BIOGRAPHY = re.compile(
    rf"""
    (?: (?:{_CAPITAL}[\w'’.-]* | {PARTICLE}) ,?[ ] ){{2,5}}
    (?: \( \S+@\S+ \) [ ] )?
    (?: \( [^()]* (?:IEEE|[’']\d\d) [^()]* \)
      | (?:received|obtained|earned|holds|completed) [ ] (?:the|his|her|their|an?|[BM]\.|Ph\.?D)
      | is [ ] (?:currently|with|(?:\S+[ ]){{0,3}}(?i:professor|research|lecturer|student|candidate|scientist))
      | (?:was[ ])?born[ ]in | was[ ]born | graduated[ ](?:from|in)
    )
    """,
    re.VERBOSE,
)


def heads_list(text: str) -> bool:
    return len(text) < 60 and bool(_LIST_HEADING.fullmatch(text))


def heads_other(text: str) -> bool:
    return bool(_OTHER_HEADING.fullmatch(text)) and not text[:1].islower() and not dated(text)


def dated(text: str) -> bool:
    if _YEAR.search(text):
        return True
    lowered = text.lower()
    return any(sign in lowered for sign in _IN_PLACE_OF_YEAR) or ("." in text and bool(_DOI_OR_NO_DATE.search(text)))


def is_prose(text: str) -> bool:
    small_words = len(_PROSE.findall(text))
    return bool(_SENTENCE.match(text)) or small_words >= 3 + len(text) // 300 + 2 * bool(NAME_FIRST.match(text))


def like_reference(text: str) -> bool:
    return len(text) > 12 and dated(text) and not is_prose(text)


def leads_in(text: str) -> bool:
    """Whether typed text ends with a colon, even inside its emphasis."""
    return text.rstrip("*_").endswith(":")
