"""Cuts an entry into its works. A cut needs a finished citation before it, and a whole one after it."""

import re
from itertools import pairwise
from string import ascii_lowercase

from kg_verify.normalise.identifiers import DOI_PREFIX, YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers.citations import bylines, repeats
from kg_verify.readers.citations.bylines import CAPITAL, Byline
from kg_verify.readers.citations.repeats import WORD

_ADDRESS = re.compile(rf"(?:https?:\s?//\s?|www\.|\b{DOI_PREFIX}/)\S*[^\s.,;)\]]")
DATE = re.compile(
    rf"""
      (?<![\d/]) {YEAR} (?!\d|\.\d{{4}})              # "2019", but not in "2019.01234"
    | arXiv:\s?[\w./-]{{0,20}}\d{{4}}
    | (?://|[Ii]n:)\s (?:Там\sже|[Ee]bd\.)          # The date is that of the work before
    | \b(?: [Ii]n\s(?:press|preparation) | [Uu]npublished | [Ff]orthcoming
          | to\s(?:appear|be\spublished) | n\.\s?d\. )
    """,
    re.VERBOSE,
)
# "(1976)", "(London: Gull, 2009)", "(8th Cir. 2022)".
BRACKETED_YEAR = rf"\([^()]{{0,120}}?(?P<year>{YEAR})\)"
# What leads up to a citation: "see also", "For a review, see:", "vgl. auch".
SIGNAL = r"""
    (?i: (?:for\s[^.;:]{1,80}?[,:]?\s)? (?:but\s|and\s)?
         (?: see | cf\. | compare | vgl\. | siehe | s\.(?=\sauch) | см\. | ср\. )
         (?: [,:]?\s (?:also|generally|further|esp\.|especially|e\.\s?g\.|for\s(?:example|instance)|auch|dazu|hierzu
                       |etwa|ferner|nur|z\.\s?B\.|также|например) ){0,3}
         [,:]*+\s++ )
"""
BREAK = re.compile(
    rf"""
    (?: (?P<semicolon>;)\s*+ | (?<=[.)\]\d_])\s++ | (?<!\s)[^\S\n]*+\n\s*+
      | (?<=\d\.)(?={CAPITAL}|\[) | (?<=[\d)）年页頁][．。；])\s*+ | (?<=[\d)]),\s++(?=and\s|[Ii]bid) )
    (?P<lead> {SIGNAL} | (?:and|also)\s+ | [\[［]\d{{1,3}}[\]］]\s* | \(\d{{1,3}}\)\s+(?!\d)
            | (?<=\.\s)\d{{1,3}}\.\s+ )?
    (?= {CAPITAL} | {PARTICLE} | ib|id|eadem|ebd|ders|dies|там | (?<=;\s)\d | [“"] )
    """,
    re.VERBOSE,
)
_LETTER = re.compile(rf"(?:\A|(?<=[\s.;:,]))[(\[]?([a-z])[)\]]\s*(?:{SIGNAL})?(?=[^\W\d]|[“\"*])", re.VERBOSE)
# Words after which names belong to the same work: its editors, a reprint, a translation or an erratum.
_SAME_WORK = re.compile(
    r"""
    \b(?: in | by | von | v | dans | eds? | edited | hrsg | hg | ред | with | from | of | as | and | on | to | at
        | trans(?:l|lated|lation)? | übers(?:etzt|etzung)? | пер | repr(?:int|inted)? | republished
        | orig(?:inal|inally)? | errat(?:um|a) | corrigend(?:um|a) | correction | addendum | (?:super|ad)vis[eo]rs? )
    [\s.:,]*\Z
    """,
    re.I | re.VERBOSE,
)
EDITORS = re.compile(r"[\s,.]*+[(\[]?\s*+(?:eds?|editors?|hrsg|hgg?|dir|ред|trans|translators?|chairs?)\b", re.I)
_DATE_FIRST = re.compile(
    rf"[\s,.]*[(\[]?\s?{YEAR}[a-z]?(?:,\s[\w\s]{{3,12}}(?=\)))?\s?(?:[)\]]|[.,:]\s|\s(?={CAPITAL}))"
)
_BEFORE_TITLE = re.compile(r'\.\s|.[.:]\s|.,?\s[“"‘]')
_LOCATOR = re.compile(r"\d\s*[,:(]\s*(?:pp?\.\s*)?[A-Za-z]?\d|\d\)[,:]?\s*\d|\d\s?[–-]\s?\d")
_ENDS_IN_NUMBER = re.compile(r"(?:[\d_][a-z]?[)\]]?|\d\s(?:pp?|[сs])|\d[年页頁])[\s.,．。；]*\Z")
SMALL_WORD = re.compile(r"(?<![\w.])[a-zа-яß-ÿ]{3,}")
_TITLE_WORD = re.compile(rf"(?<![\w.-])(?<!-\s)(?!and|und|others|eds|editors?|{PARTICLE})[a-zа-я]{{3,}}|[“\"]")
_STOP = re.compile(r"\w\w(?<!\bal)(?<!Jr)[.?]\s")
_NUMBER = re.compile(r"\d+")
_CAPITALISED = re.compile(rf"\b{CAPITAL}[^\W\d_]{{3,}}")
# What stands for a publisher or a meeting, though it has the form of a name.
BODY = re.compile(
    r"""\b(?: Press | Publish\w+ | Publications? | Verlag | Inc | Ltd | Sons | Books | Universit\w+ | Associat\w+
            | Society | Conference | Proceedings | Workshop | Symposium | Journal | Report | Thesis | Notes | Series
            | Accessed | Retrieved | Available | Published | Online | Edition | Volume | Vol | Part | Section | USA
            | PubMed | ISBN | ISSN )\b""",
    re.VERBOSE,
)
# A publisher's place, whose state looks like initials: "New York, NY, USA", "Cary, NC: SAS".
_PLACE = re.compile(r"[A-Z][a-z]+(?:\s[A-Z][a-z]+)?,\s[A-Z]{2}(?:,\sUSA|:)")
_PAGE_AND_YEAR = re.compile(rf"\d\s?\({YEAR}\)\s*\Z")
# Journals that print another journal's articles in English.
_TRANSLATED = re.compile(r"Sov(?:iet|\.)|JETP|Russ(?:ian|\.)|Usp|Dokl|Engl|[Tt]ransl|Int\.\sEd|\(E\)")
_UNFINISHED = re.compile(rf"(?:[,:&-]|[\s-]{CAPITAL}\.)\Z")
# Authors and a title in Chinese, Japanese or Korean, which have no capitals and few spaces to go by.
_EAST_ASIAN_START = re.compile(
    rf"""
    (?: [\u3041-\ud7af]{{2,6}} \s?[,，、·・]\s? ){{0,30}} [\u3041-\ud7af]{{1,6}}     # "王小明, 李华"
    (?: \s?[(（]{YEAR}[a-z]?[)）] [.．,，]? \s? [「『“]? [^.．。]{{6}}                 # "（2019）「title"
      | [.．] \s? [^.．。]{{2,150}} [\[［][A-Z]{{1,2}}(?:/OL)?[\]］]                   # ". title[J]"
      | [:：,，] \s? [《「『“]                                                         # "：《title"
    )
    """,
    re.VERBOSE,
)
# A source of a word or two, with its date.
_LONGEST_SOURCE = 40
_REMARK_WORD = re.compile(
    r"""\b(?: [Ww]e | [Tt]his | [Tt]hese | [Ii]t | s?he | they | our | that | which | who | is | are | was | were | has
            | have | had | not | also | ist | sind | war | wurde | hat | nicht | auch | dass )\b""",
    re.VERBOSE,
)
# After "Smith et al. (2019)" in a remark: " showed that".
SENTENCE_GOES_ON = re.compile(rf"(?:\s?\({YEAR}[a-z]?\))?,?\s[a-z]+\s")
# How far a citation's date may be from its authors.
REACH = 450
# So many words between the authors and the date, or after both, are enough for a title.
_TITLE_WORDS = 4


def masked(text: str) -> str:
    """The text with underscores for its addresses, whose digits and stops would mislead."""
    return _ADDRESS.sub(lambda address: "_" * len(address[0]), text)


def is_remark(text: str) -> bool:
    """Whether these few words are a sentence of the author's, and no title. A title has one such word at most."""
    return len(_REMARK_WORD.findall(text)) > 1 + len(text) // 150


def is_open(text: str) -> bool:
    """Whether the text ends inside a bracket or a quotation."""
    tail = text[-REACH:]
    return any(tail.rfind(opening) > tail.rfind(closing) for opening, closing in ("()", "[]", "“”", "«»"))


def _after_byline(before: str) -> str:
    """A citation without its authors and year, if its style begins with both."""
    date = DATE.search(before)
    if not date or not date[0].isdigit() or len(_STOP.findall(before, 0, date.start())) > 1 + date.start() // 200:
        return before
    return before if len(_TITLE_WORD.findall(before, 0, date.start())) > date.start() // 100 else before[date.end() :]


def is_finished(before: str) -> bool:
    """Whether a citation could end here."""
    if _UNFINISHED.search(before[-4:]) or _SAME_WORK.search(before, max(0, len(before) - 30)) or is_open(before):
        return False
    rest = before if _EAST_ASIAN_START.match(before) else _after_byline(before)
    if len(WORD.findall(rest)) > 2 or _LOCATOR.search(before[-30:]):
        return True
    return bool(_ENDS_IN_NUMBER.search(rest[-20:])) or _ends_in_date(before)


def _ends_in_date(before: str) -> bool:
    """As in "J. Smith, Thesis (1990)", and unlike "Smith, J. (1990)"."""
    names = bylines.at(before)
    if not names or _DATE_FIRST.match(before + " ", names.end) or not DATE.search(before, names.end):
        return False
    # What follows the names may be more of them, in a form that was not recognised.
    titled = before.startswith(". ", names.end) or before.endswith("al.", 0, names.end)
    return titled or (names.initialled and len(before) - names.end <= _LONGEST_SOURCE)


def has_ended(before: str) -> bool:
    """Whether the citation has had its last part: pages, an address, or a date and at most a publisher."""
    tail = _after_byline(before)[-70:]
    return bool(_ENDS_IN_NUMBER.search(before[-20:]) or DATE.search(tail) or _LOCATOR.search(tail) or "__" in tail)


def repeats_numbers(before: str, after: str) -> bool:
    """Whether this is the same citation in another language or script."""
    ours = _NUMBER.findall(after[:REACH])
    if len(ours) > 2 and set(ours) <= set(_NUMBER.findall(before)):
        names = bylines.at(after)
        if not names:
            return True
        if any(word in before for word in re.findall(r"\w{3,}", after[: names.end])[:1]):
            # A translation names the journal in its own language too.
            journal = _CAPITALISED.findall(before)[-2:]
            return not all(word in after[names.end : REACH] for word in journal)
    latin = [sum(map(str.isascii, words)) > len(words) / 2 for words in map(WORD.findall, (before, after[:REACH]))]
    return latin[0] != latin[1] and bool(ours) and ours[0] in before


def names_body(text: str, names: Byline) -> bool:
    """Whether what was taken for the first authors is a publisher or a meeting."""
    return bool(BODY.search(text, 0, min(names.end, 30)))


def _is_work_after_date(before: str, rest: str, names: Byline, *, edited: bool) -> bool:
    """Whether `rest` completes a citation that begins as "Smith, J. (2019)." does."""
    if SENTENCE_GOES_ON.match(rest):
        return False
    words = len(WORD.findall(rest))
    if names.personal:
        return words >= _TITLE_WORDS or (words > 0 and bool(_LOCATOR.search(rest)))
    return words > _TITLE_WORDS and not edited and (len(SMALL_WORD.findall(rest)) > 1 or has_ended(before))


def _is_work_after_initials(before: str, after: str, names: Byline, date: re.Match[str], announced: bool) -> bool:
    """Whether a title, or a journal and its pages, stand between names such as "J. Smith" and the date."""
    between = after[names.end : date.start()]
    after_comma = between.startswith(",")
    if announced and after_comma and _ENDS_IN_NUMBER.search(before[-20:]):
        return True
    words = len(WORD.findall(between))
    surely_authors = announced or names.people > 1
    located = bool(_LOCATOR.search(after, names.end, date.end() + 20))
    if words < _TITLE_WORDS:
        return words > 0 and located and (surely_authors or after_comma)
    quoted = "“" in between[:3]
    return surely_authors or located or quoted or bool(SMALL_WORD.search(between))


def _is_work_after_full_names(after: str, names: Byline, date: re.Match[str]) -> bool:
    """Whether a title stands between names such as "Jane Smith" and the date. A publisher's name has that form too."""
    between = after[names.end : date.start()]
    if names.people < 3 and BODY.search(between, 0, 25):
        return False
    if not _BEFORE_TITLE.match(after, names.end - 1, names.end + 3):
        return False
    words = len(WORD.findall(between))
    if names.personal:
        return words >= _TITLE_WORDS
    return words > _TITLE_WORDS and len(SMALL_WORD.findall(between)) > 1


def _begins_work(before: str, after: str, announced: bool) -> bool:
    """`announced` says that a semicolon, a label or "see also" stands between the two."""
    if _EAST_ASIAN_START.match(after):
        return bool(DATE.search(after, 0, REACH)) and not repeats_numbers(before, after)
    names = bylines.at(after)
    if not names or names_body(after, names) or _PLACE.match(after) or repeats_numbers(before, after):
        return False
    # A mere line break parts two works only before what is plainly a person.
    if not (announced or names.initialled or before.endswith((".", ")", "]", "_")) or "et al" in after[: names.end]):
        return False
    editors = EDITORS.match(after, names.end)
    dated_first = _DATE_FIRST.match(after, editors.end() + 2 if editors else names.end)
    if dated_first:
        return _is_work_after_date(before, after[dated_first.end() :][:120], names, edited=bool(editors))
    date = DATE.search(after, names.end, names.end + REACH)
    if editors or not date or not has_ended(before):
        return False
    if names.initialled:
        return _is_work_after_initials(before, after, names, date, announced)
    return _is_work_after_full_names(after, names, date)


def _leans_on(before: str, after: str, semicolon: bool) -> bool:
    """Whether a citation follows that leaves out the authors or the journal of the one before."""
    own = after[:REACH].partition(";")[0]
    if _TRANSLATED.search(own[:60]):
        return False
    if repeats.LEADING.match(own):
        return repeats.is_bare(own) or (repeats.cites_anew(own) and not EDITORS.match(own, own.find(".") + 1))
    return semicolon and bool(_PAGE_AND_YEAR.search(before[-20:]) and repeats.NO_AUTHORS.match(own))


def _run_together(text: str, mask: str) -> list[str]:
    found, start = [], 0
    date = DATE.search(mask)
    for gap in BREAK.finditer(mask, date.end() if date else len(mask)):
        if date is None:
            break
        if gap.start() < date.end():
            continue
        before, after = mask[max(start, gap.start() - 4 * REACH) : gap.start()], mask[gap.end() :][: 8 * REACH]
        semicolon = bool(gap["semicolon"])
        begins = _leans_on(before, after, semicolon) or _begins_work(before, after, semicolon or bool(gap["lead"]))
        if begins and is_finished(before):
            found.append(text[start : gap.start()])
            start, date = gap.end(), DATE.search(mask, gap.end())
    return [*found, text[start:]]


def _part_letters(mask: str) -> list[re.Match[str]]:
    """The letters in "(a) … (b) …". The first may be missing, and a remark may come before it."""
    marks: list[re.Match[str]] = []
    for mark in _LETTER.finditer(mask):
        expected = ascii_lowercase[(ascii_lowercase.index(marks[-1][1]) + 1) % 26] if marks else "ab"
        before = mask[marks[-1].end() if marks else 0 : mark.start()].rstrip()
        if mark[1] not in expected:
            continue
        if mark[1] == "a" and not marks:
            if not before or before[-1] in ":.," or before.endswith("see"):
                marks.append(mark)
        elif DATE.search(before) and before[-1] in ".;,)]_0123456789":
            marks.append(mark)
    return marks


def _lettered(mask: str) -> list[tuple[int, int]]:
    """The spans of the lettered parts that cite a work."""
    marks = _part_letters(mask)
    if not marks:
        return []
    starts = [(0, 0), *(mark.span() for mark in marks), (len(mask), 0)]
    spans = [(start, end) for (_, start), (end, _) in pairwise(starts)]
    cited = [span for span in spans if DATE.search(mask, *span) or "__" in mask[slice(*span)]]
    named = any(bylines.at(mask, start) or repeats.LEADING.match(mask, start) for start, _ in cited if start)
    if not named and not (marks[0].start() == 0 and len(cited) > 1):
        return []
    # A part with neither a date nor an author is a remark.
    return [span for span in spans if span in cited or (span[0] and bylines.at(mask, span[0]))]


def parts(text: str) -> list[str]:
    """The text of each work in an entry."""
    mask = masked(text)
    spans = _lettered(mask) or [(0, len(text))]
    found = [part for start, end in spans for part in _run_together(text[start:end], mask[start:end])]
    if found == [text]:
        return found
    return [part.strip().rstrip(";,") for part in found if not repeats.is_bare(part)] or [text]
