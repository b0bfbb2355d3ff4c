"""A line of text, and what can be told from its words alone."""

import re

from msgspec import Struct

from kg_verify.normalise.identifiers import DOI_PREFIX, YEAR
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


_SECTION = r"[\W_]*(?:(?:\d{1,3}|[IVX]{1,4}\b|[A-Z]\b|appendix \w\b)[\W_\d]*)?"
_LIST_HEADING = re.compile(
    _SECTION + r"(?:(?:additional|appendix|supplement\w+|selected|key|main|methods?|list of|cited) )?"
    r"(?:r ?e ?f ?e ?r ?e ?n ?c ?e ?s?(?: list| cited| and notes)?|notes and references"
    r"|b ?ibliograph(?:y|ie|ical references)"
    r"|(?:works|literature|sources) cited|literatur(?:e|verzeichnis)?|r[ée]f[ée]rences(?: bibliographiques)?"
    r"|refer[eê]ncias(?: bibliogr[aá]ficas)?|bibliograf[ií]a|language resource references|sources|citations"
    r"|further reading|参 ?考 ?文 ?献|참고 ?문헌|список литературы|литература)[\W_]*(?:\d{1,4})?",
    re.I,
)
_OTHER_HEADING = re.compile(
    _SECTION
    + r"(?:(?:appendi(?:x|ces)|annex|supplement(?:ary|al)|supporting information|checklist|附 ?录|致 ?谢)\b.{0,80}"
    r"|acknowledge?ments?|authors?.{0,2} (?:contributions?|information|biograph\w+)|funding|biograph\w+|index|footnotes"
    r"|(?:figure|table)s?(?: legends| captions)?|competing interests|conflicts? of interest|open peer review"
    r"|publisher.s note|additional information|about the authors?)[\W_]*",
    re.I,
)
_DATED = re.compile(
    rf"(?<![\d.]){YEAR}(?![\d_]|\.\d)|https?:|www\.|\b{DOI_PREFIX}/|arXiv"
    r"|\bn\.\s?d\.|in press|forthcoming|to appear"
    r"|submitted|unpublished|in preparation|PMID",
    re.I,
)
_PROSE = re.compile(r"\b(?:we|our|you|this|these|that|which|was|were|is|are|it|here|has|have|be|can|also|if|me)\b")
_SENTENCE = re.compile(
    r"\W*(?:(?:Figure|Fig\.|Table|Algorithm|Received|Copyright|Cite this|Note)\b|©|(?:\w+ )?(?:[a-z]{2,} ){4})"
)
NAME_FIRST = re.compile(
    rf"[\W_]*(?:{PARTICLE} )*"
    r"(?:[^\W\d_a-z][\w'’-]*(?: [^\W\d_a-z][\w'’-]*){0,2},? [^\W\d_a-z](?:\b|[A-Z])"
    r"|[^\W\d_a-z]\.[ -]?[^\W\d_a-z]"
    r"|[^\W\d_a-z][\w'’-]+(?: [^\W\d_a-z][\w'’.-]*){1,3}(?:,| and | & | et al|\. \(?\d{4})"
    r"|[^\W\d_a-z][\w'’-]+, [^\W\d_a-z][\w-]+[,.]|[\u2e80-\ud7af]{2,4}[,，.．])"
)


def heads_list(text: str) -> bool:
    return len(text) < 60 and bool(_LIST_HEADING.fullmatch(text))


def heads_other(text: str) -> bool:
    return bool(_OTHER_HEADING.fullmatch(text)) and not text[:1].islower() and not dated(text)


def dated(text: str) -> bool:
    return bool(_DATED.search(text))


def is_prose(text: str) -> bool:
    small_words = len(_PROSE.findall(text))
    return bool(_SENTENCE.match(text)) or small_words >= 3 + len(text) // 300 + 2 * bool(NAME_FIRST.match(text))


def like_reference(text: str) -> bool:
    return len(text) > 12 and dated(text) and not is_prose(text)
