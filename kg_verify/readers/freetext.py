"""Reads the fields of a reference that is written out as text, in any style."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import author_text, identifiers, tex_fonts, venues
from kg_verify.normalise.names import PARTICLE
from kg_verify.normalise.tex import detex
from kg_verify.normalise.text import plain
from kg_verify.readers import details, tagger, written_years

# The informal reader is imported only for texts that need it, since its patterns are slow to compile.
if TYPE_CHECKING:
    from kg_verify.readers.informal.work_mentions import WorkMention

# Room for a thousand authors.
MAX_CHARACTERS = 20_000
_LINE_NUMBER = re.compile(r"\s*(\d{1,4})\s")
_LABEL = re.compile(
    r"""
    \A\s*
    (?:[-*•]\s+)?             # A bullet
    (?: \[[\w+]{1,12}\]       # "[12]", "[ABC+20]"
      | \(\d{1,3}\)           # "(12)"
      | \d{1,3}[.)] (?!\d)    # "12.", but not the start of a DOI
      | \d{1,3} (?=[ ][A-Z])  # The number in "12 Smith"
    )?
    \s*
    """,
    re.VERBOSE,
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,500})\]\((https?://[^\s)]+)\)")
_EMPHASIS = re.compile(r"\*{1,3}(?=\S)([^*]{1,500})\*{1,3}|(?<!\w)_(?=\S)([^_]{1,500})_(?!\w)")
_LOOSE_ACCENT = re.compile(r"\s?([´¨˜ˆˇ˘˙˚¸˝])\s?(?=[^\W\d])")
# An address goes on after a break if it stopped at a separator, and what follows is no word, year or new address.
_ADDRESS = re.compile(
    rf"""
    (?: \b
        (?: URL | doi | DOI | Available(?:[ ]at|[ ]from|[ ]online(?:[ ]at)?)? | Retrieved[ ]from )
        :?\s*
    ){{0,3}}                                                                    # "Available at: "
    (?P<address>
        (?: https?:\s?//\s? | www\. | \b{identifiers.BROKEN_DOI_PREFIX}/ ) \S*  # "https://a.org/", "10.1000/x"
        (?:
            (?<=[/_=.-]) \s                                                     # A break after a separator
            (?! https?: | doi | arXiv | \d{{4}}[a-z]?[.,)]*(?:\s|$) )           # Not before "doi" or "2020."
            (?: (?<=[/_=-]\s) (?=\S*[\d/.-]\w)                                  # The rest of "a.org/ Paper.pdf"
              | (?=[a-z\d]\S*[\d/])                                             # The rest of "www.arxiv. org/abs"
            )
            \S+
        )*
    )
    """,
    re.VERBOSE,
)
_STAND_IN = "A new approach to the analysis of data"
_REST_OF_SENTENCE = re.compile(r"(?:,| \()[^.]*[a-z]{3}(?=\. )")
_AFTER_DATE = re.compile(r"\((?:\d{4}[a-z]?|n\.d\.)\)\. (\w.*?)(?:\.(?: |$)| \(|$)")
_JOURNAL = re.compile(r"\.? (?![Vv]ol\b|[Vv]olume\b|[Nn]o\b)([A-Z][^\d(;:]{2,80}?)[.,]? \(?\d")
# The authors that follow a title.
_BYLINE = re.compile(
    rf"""
    ["”'’.?!]* \s*                                              # The end of the title
    (?:[,(–—-]\s*)?
    (?: by[ ] | Authors?:[ ] | (?<=[,(–—-]) | (?<=[,–—-][ ]) )  # "by ", or just that comma, bracket or dash
    (
        (?!In[ ])                                               # "In" begins a venue
        (?:
            (?: [^\W\d_a-z]\.                                   # "J."
              | [^\W\d_a-z][^\W\d_]*                            # "Smith"
              | and | & | et[ ]al\b\.?
              | {PARTICLE}                                      # "van"
              | [,;'’-]
            ) [ ]?
        )+
    )
    """,
    re.VERBOSE,
)
_BEFORE_VENUE = re.compile(r"\A(?:Presented|Published|Appeared|Accepted) (?:at|in|to) (?:the )?")
_BY_NAME = re.compile(r" by (?=[A-Z]\S* [A-Z]|[A-Z]\S* et al)")
# Markdown's emphasis and links, arrows, and emoji.
_CHAT_MARKS = re.compile(r"(?<!\w)\*[^\s*,][^*]+\*|\]\(|\s[·→]\s|[\U0001f300-\U0001faff]|(?<!\S)_[^\W_][^_]+_(?!\w)")
# A bar between two cells: not one in quotation marks, or before the rest of a sentence.
_PIPE = re.compile(r'\A(?:[^"“|]|"[^"]*"|“[^”]*”)*+(?<= )\| (?![a-z]{3,} [a-z])')
# A word or two before a colon, where a field may begin.
_MAY_LABEL = re.compile(r"(?:\A|[\n;(*]|[.,–—-] )\W{0,4}\w+(?: \w+|\(s\))?[* ]{0,12}[:：](?!/)")
# No initials, and more words than a name has before the first stop, comma or "and".
_MAY_LEAD_WITH_TITLE = re.compile(r"(?!\S+(?: \S+){0,2}[.,] |\S+ \S+ and )(?!.{0,40}\b[A-Z][.,])")
# In Markdown that runs on as "**Title** by Mara Quill", a line break in the middle of a word, a phrase or the names.
_BYLINE = re.compile(r"\*\sby\s")
_WRAP = re.compile(r"(?:(?<=[^\W\d][,-])|(?<=\band)|(?<=\bby))\n(?=\w)|(?<=\w)\n(?=[a-z(]|\w+(?:,| and\b| \(\d))")
_PMID = re.compile(r"\bPMID:?\s*(\d+)", re.I)
_ARXIV = re.compile(r"(?:arXiv:\s?|abs/)(?:\d{4}\.\s?\d{4,5}|[a-z.A-Z-]+/\d{7})(?:v\d+)?(?: ?\[[\w.-]+\])?", re.I)


class Prepared(NamedTuple):
    """The text on one line and without its addresses, which are kept apart."""

    text: str
    addresses: list[str]


def without_line_numbers(text: str) -> str:
    """Text without the numbers in its margin, if they count on from line to line."""
    lines = text.strip().splitlines()
    numbers = (_LINE_NUMBER.match(line) for line in lines)
    if len(lines) > 1 and all(a and b and int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbers)):
        return "\n".join(_LINE_NUMBER.sub("", line, count=1) for line in lines)
    return text


@lru_cache(maxsize=512)
def prepare(raw: str) -> Prepared:
    text = re.sub(r"-(?<=[a-z]-)\s*\n\s*(?=[a-z])", "-", without_line_numbers(tex_fonts.ligatures(raw)))
    text = text if text.isascii() else unicodedata.normalize("NFKC", _LOOSE_ACCENT.sub("", text))
    addresses = [link[2] for link in _MARKDOWN_LINK.finditer(text)]
    text = _LABEL.sub("", " ".join(_MARKDOWN_LINK.sub(r"\1", text).split()))
    if "\\" in text or "{" in text:
        text = detex(text)
    elif "<" in text or "&" in text:
        text = plain(text)
    if "/" in text or "www." in text:
        addresses += [match["address"].replace(" ", "") for match in _ADDRESS.finditer(text)]
        text = _ADDRESS.sub("", text)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(lambda match: match[1] or match[2], text)
    return Prepared(text.strip(), addresses)


def taggable(text: str) -> str:
    """Prepared text without the digits of identifiers, which would pass for years and pages."""
    return _ARXIV.sub(lambda match: "arXiv" if match[0][1] in "rR" else "", _PMID.sub("", details.PMCID.sub("", text)))


def _mend(fields: dict[str, str], text: str) -> None:
    """What the tagger, which sees only nearby words, cannot."""
    # What follows a year in brackets and a full stop is the title.
    if "title" not in fields and "volume" not in fields and (sentence := _AFTER_DATE.search(text)):
        fields["title"] = sentence[1]
        if fields.get("venue", "\0") in sentence[1]:
            del fields["venue"]
    title = fields.get("title", "")
    before, _, after = text.partition(title) if title else ("", "", "")
    # A title that follows a full stop runs to the next, if a venue comes after that.
    if before.rstrip()[-1:] in (".", ":") and (rest := _REST_OF_SENTENCE.match(after)):
        later, journal = after[rest.end() :], _JOURNAL.match(after, rest.end())
        if fields.get("venue", "\0") in later or (journal and "volume" in fields and fields["volume"] in later):
            fields["title"], after = title + rest[0], later
            if fields.get("venue", "") not in later:
                del fields["venue"]
    # A volume is some venue's.
    if "venue" not in fields and "volume" in fields and (journal := _JOURNAL.match(after)):
        fields["venue"] = journal[1]
    # A venue that is known by name is one, wherever it stands after the title.
    for part in re.split(r"[.,;()\d]+", after)[:6] if "venue" not in fields else ():
        if venues.identify(_BEFORE_VENUE.sub("", part.strip())).ids:
            fields.setdefault("venue", part.strip())
    if "venue" in fields:
        fields["venue"] = _BEFORE_VENUE.sub("", fields["venue"])


def _with_fields(cited: Reference, text: str, stand_in: str = "") -> Reference:
    text, mistyped_year = written_years.without_mistyped(taggable(text))
    fields = tagger.tag(text)
    # What the tagger took for more of a known title is the venue.
    if stand_in and (more := fields.get("title", "").partition(stand_in)[2].strip(" .,;")):
        fields.setdefault("venue", more)
    _mend(fields, text)
    written_years.mend_year_in_title(fields, text)
    # Styles that print no title give a volume or a page. Without those, the one name in the text is the title.
    untitled = fields.keys().isdisjoint({"title", "volume", "pages"}) and not cited.arxiv
    if untitled and "venue" in fields and venues.identify(fields["venue"]).kind not in ("Journal", "Repository"):
        fields["title"] = fields.pop("venue")
    year = identifiers.year(fields.get("year", "")) or identifiers.year(fields.get("venue", ""))
    cited = replace(
        cited,
        title=fields.get("title"),
        authors=author_text.split(fields.get("author", "")),
        year=None if mistyped_year else year,
        unread_year=mistyped_year,
        venue=fields.get("venue") or ("arXiv" if cited.arxiv else None),
        volume=fields.get("volume"),
        pages=identifiers.pages(fields.get("pages", "")) or None,
    )
    return details.add_written(cited, text)


def _authors_first(after: str) -> tuple[str, str]:
    """(authors, the rest) from what follows a title that comes first."""
    match = _BYLINE.match(after)
    parts = match[1].split(",") if match else []
    named = list(takewhile(lambda part: not venues.identify(part).kind, parts))
    if not match or not named:
        return "", after
    return ",".join(named).rstrip(" ,.") + ". ", ". " + ",".join(parts[len(named) :]) + after[match.end() :]


def around_title(cited: Reference, before: str, after: str) -> Reference:
    """The other fields, once the title's place is known. A plain title stands in, which the tagger cannot mistake."""
    if not any(map(str.isalpha, before)):
        before, after = _authors_first(after)
    closed = after if after.lstrip()[:1] in tuple('.,;"”[(') else "." + after.lstrip("?!")
    return _with_fields(cited, before + _STAND_IN + closed, _STAND_IN)


def is_styled(raw: str) -> bool:
    """Whether a text begins as the entries of a bibliography do, and labels none of its fields."""
    from kg_verify.readers.informal import name_lists

    return name_lists.opens_entry(_LABEL.sub("", raw[:400]).lstrip("*_")) and not _has_labels(raw)


def _has_labels(raw: str) -> bool:
    if "|" in raw and _PIPE.match(raw):
        return True
    if not _MAY_LABEL.search(raw):
        return False
    from kg_verify.readers.informal import field_labels

    return not field_labels.named_in(raw).isdisjoint({"work", "authors"})


def passage(raw: str) -> str:
    """The text for an informal reading, in which a line break parts two fields unless the text was only wrapped."""
    if _has_labels(raw):
        return raw
    if "*" not in raw:
        return raw.replace("\n", " ")
    return _WRAP.sub(" ", raw) if _BYLINE.search(raw) else raw


def mention_in(raw: str) -> "WorkMention | None":
    """The informal reading of a text, unless it is in a style that the tagger knows."""
    if len(raw) > MAX_CHARACTERS:
        return None
    marked = _CHAT_MARKS.search(raw) or _has_labels(raw)
    if not (marked or _MAY_LEAD_WITH_TITLE.match(raw)) or is_styled(raw):
        return None
    from kg_verify.readers.informal import name_lists, work_mentions

    mention = work_mentions.first(passage(raw))
    if marked or not mention:
        return mention
    # In plain text, only a title that comes first is no printed style's. Publishers look like names too.
    if not mention.title_first or mention.doubtful or name_lists.has_initials(mention.authors):
        return None
    return mention if name_lists.is_cut_short(mention.authors) or venues.identify(mention.venue).ids else None


def mention_of(cited: Reference) -> "WorkMention | None":
    """The informal reading that a reference's fields come from, if they come from one."""
    if cited.type is not None or cited.problem or cited.page is not None:
        return None
    mention = mention_in(cited.raw)
    # Only in typed text is more read informally than that.
    if mention or cited.line is None or is_styled(cited.raw):
        return mention
    from kg_verify.readers.informal import work_mentions

    found = work_mentions.mentions(passage(cited.raw))
    return next((mention for mention in found if _unmarked(mention.title) == (cited.title or "")), None)


def _identified(raw: str, text: str, addresses: list[str]) -> Reference:
    dois = (
        identifiers.doi(address) if address[:3] == "10." else identifiers.doi_in_url(address) for address in addresses
    )
    doi, arxiv = identifiers.split_doi(next(filter(None, dois), ""))
    pmid, pmcid = _PMID.search(text), details.PMCID.search(text)
    return Reference(
        raw=raw,
        doi=doi or None,
        arxiv=arxiv or identifiers.arxiv(re.sub(r"(?<=\d{4}\.) (?=\d{4})", "", " ".join([text, *addresses]))) or None,
        pmid=pmid[1] if pmid else None,
        pmcid=pmcid[1] if pmcid else None,
        url=next((address.rstrip(".,;") for address in addresses if address[:3] != "10."), None),
    )


def from_mention(raw: str, mention: "WorkMention") -> Reference:
    from kg_verify.readers.informal import name_lists

    cited, mention = _identified(raw, *prepare(mention.address)), replace(mention, **mention.strays)
    year = identifiers.year(mention.year or mention.venue)
    cited = replace(
        cited,
        title=_unmarked(mention.title) or None,
        authors=name_lists.split(mention.authors),
        year=year,
        unread_year=None if year else written_years.without_mistyped(raw)[1],
        venue=_unmarked(mention.venue) or ("arXiv" if cited.arxiv else None),
        volume=mention.volume or None,
        pages=identifiers.pages(mention.pages) or None,
    )
    return details.add_written(cited, raw)


def _unmarked(value: str) -> str:
    return plain(detex(value) if "\\" in value or "{" in value else value).replace("*", "").replace("\0", "")


def read(raw: str, *, printed: bool = False) -> Reference:
    """`printed` says that the text is an entry of a list on a page, and so no informal mention."""
    if len(raw) > MAX_CHARACTERS:
        return Reference(raw=raw[:200], problem=f"it is longer than {MAX_CHARACTERS:,} characters")
    if not printed and (mention := mention_in(raw)):
        return from_mention(raw, mention)
    text, addresses = prepare(raw)
    cited = _identified(raw, text, addresses)
    first = _with_fields(cited, text)
    before, title, after = text.partition(_BY_NAME.split(first.title or "")[0] or "\0")
    # Chatbots put the title first, and the tagger then overlooks the authors.
    if title and not first.authors and not any(map(str.isalpha, before)) and _authors_first(after)[0]:
        return replace(around_title(cited, before, after), title=title)
    return first
