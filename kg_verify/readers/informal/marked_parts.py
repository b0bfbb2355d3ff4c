"""Finds the parts that the writer has marked: addresses, labelled values, and spans in quotation marks or emphasis.

Markdown parsers give no offsets within a line, and quotation marks count as much as emphasis, so none is used here.
"""

import re
from itertools import groupby
from typing import cast

from kg_verify.normalise.identifiers import DOI_PREFIX, YEAR
from kg_verify.readers.informal import field_labels, name_lists, outlet_parts
from kg_verify.readers.informal.citation_part import PartKind
from kg_verify.readers.informal.masked_text import HIDDEN, MaskedText

_ADDRESS = re.compile(
    rf"""
      (?<=\]) \( (?P<target>(?:[^\s()\[]|\([^\s()]{{0,80}}\))++) (?:[ ]"[^"]{{0,300}}")? \)  # A link's target
    | (?: https?:// | www\. | \b(?:doi:?[ ]?)?{DOI_PREFIX}/ ) (?:[^\s|<>()\[\]*]|\([^\s()]{{0,80}}\)){{0,500}} [\w/]
    | \barXiv (?:[ ]preprint)? (?:[ ]arXiv)? [:* ]{{1,4}} (?:\d{{4}}\.\d{{4,5}}|[a-z.-]+/\d{{7}}) (?:v\d+)?
    | \bPMID:?[ ]?\d+
    """,
    re.I | re.VERBOSE,
)
# What says nothing of the work.
_MARKER = re.compile(
    r"""
      \[ \^? \d{1,3} (?:[,–-][ ]?\d{1,3})* \] | 【[^】]{0,40}】  # "[3]", "[^3]", "【3†source】"
    | \[ \d{4}\.\d{4,5} \]                                       # How the title of an arXiv page begins
    | (?:\A|(?<=\A\*\*)) \#? \d{1,3} [.):] (?=[ ])               # The number of an item
    """,
    re.VERBOSE,
)
_SPANS = {
    "quote": re.compile(
        r"""
          “ (?:[^“”]|“[^“”]{1,100}”){1,500}+ ”
        | „ [^“”„]{1,500} [”“]
        | (?<!\w) " (?=\S) [^"]{1,500} "
        | [«《「] [^»》」]{1,500} [»》」]
        | (?<![\w"“]) ['‘] (?=\w) (?:[^'‘’]|(?<=\w)['’](?=\w)){8,500}+ ['’] (?!\w)  # Apostrophes may be inside
        """,
        re.VERBOSE,
    ),
    "link": re.compile(r"\[(?:[^\[\]]|\[[^\[\]]{0,40}\]){1,500}+\](?=\0)"),
    "bold": re.compile(r"\*\*(?=\S)(?:[^*]|\*(?!\*)){1,500}+\*\*+"),
    "italic": re.compile(r"(?<![*\w])\*(?=[^\s*])[^*]{1,500}(?<=\S)\*"),
}
_EDGES = ' *`"“”„«»《》「」[],.'
# Signs that a span holds more of a citation than its title.
_HOLDS_FIELD = re.compile(
    rf"""
      \0 | \bet[ ]al\b
    | [(\[] [^()]{{0,60}} \b{YEAR}[a-z]? [)\]]                    # "(ICSE 2021)"
    | (?:[,.–—|·-][ ]|\A) {YEAR} (?:\W*\Z|[:,.]|[ ][–—-])         # ", 2021"
    """,
    re.VERBOSE,
)
_HOLDS_SPAN = re.compile(r"[\"”*] (?:by|[–—(-])|[:,–—-] [\"“*]")
# A page's title, with the name of its site.
_NAMES_SITE = re.compile(r" \| | - \S+\Z")
# After a labelled value: a dash, a bracket that holds another part, or a sentence.
_END_OF_VALUE = re.compile(r"\s[–—·-]\s|\([^()]*\Z|(?<=[a-z]{3})\. (?=[A-Z]\w* [a-z])")


def find_addresses(text: MaskedText) -> None:
    for address in _ADDRESS.finditer(text.text):
        if HIDDEN not in text.free[address.start() : address.end()]:
            text.take(*address.span(), "address", address["target"] or address[0])
    for marker in _MARKER.finditer(text.free):
        text.hide(*marker.span())


def find_labels(text: MaskedText) -> None:
    """A label's value runs to the next label, or to the end of its line or cell."""
    limit = len(text.free)
    for label in reversed(list(field_labels.LABEL.finditer(text.free))):
        start = label.end()
        value = re.match(r"\s*[^|\n]*", text.free[start:limit])
        assert value
        text.labels[start : start + value.end()] = field_labels.fields(label["name"])[:1] * value.end()
        text.hide(*label.span("name"))
        text.hide(label.end("name"), start, " ")
        limit = label.start()


def _holds_more(inner: str, mark: str) -> bool:
    if mark == "quote":
        return " et al" in inner
    if _HOLDS_FIELD.search(inner) or _HOLDS_SPAN.search(inner) or (mark == "link" and _NAMES_SITE.search(inner)):
        return True
    byline = name_lists.is_team(inner) or (name_lists.is_list(inner) and name_lists.has_initials(inner))
    return byline or outlet_parts.holds_venue(inner)


def find_spans(text: MaskedText) -> None:
    """A marked span is one part, unless it holds fields or another span that could be the title."""
    spans = [(*span.span(), mark) for mark, pattern in _SPANS.items() for span in pattern.finditer(text.free)]
    for start, end, mark in sorted(spans, key=lambda span: (span[0], -span[1])):
        written = text.free[start:end]
        inner = (written[1:-1] if written[0] in "'‘" else written).strip(_EDGES)
        if HIDDEN in (written[0], written[-1]) or not re.search(r"\w", inner):
            continue
        if text.labels[start] not in ("", "work", "source"):
            continue
        if HIDDEN in inner or _holds_more(inner, mark):
            text.marks[start:end] = [mark] * (end - start)
        else:
            quoted = re.match(r'\W*["“].*["”]\W*\Z', written)
            text.take(start, end, "words", inner, "quote" if quoted else mark)


def find_labelled_values(text: MaskedText) -> None:
    """What is left of a labelled byline or venue, after the parts that were known by their form."""
    start = 0
    for field, characters in groupby(text.labels):
        end = start + len(list(characters))
        value = re.search(r"[^\W_][^\0]*", text.free[start:end]) if field else None
        if value:
            written = _END_OF_VALUE.split(value[0])[0].rstrip(_EDGES.rstrip(".") + "(;")
            left = start + value.start()
            has_venue = any(part.kind == "venue" and start <= part.start < end for part in text.parts)
            if field in ("authors", "volume", "pages"):
                text.take(left, left + len(written), cast(PartKind, field))
            elif field == "venue" and not has_venue and written[:1].isupper():
                text.take(left, left + len(written), "venue", written.rstrip("."))
        start = end
