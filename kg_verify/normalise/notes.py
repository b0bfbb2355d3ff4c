"""What the free text of a field such as `note` or `howpublished` claims about where a work appeared."""

import re

from kg_verify.normalise import identifiers, venues

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
# What may stand around the work's own address, as opposed to that of its code or data.
_AROUND_ADDRESS = re.compile(r"\W*(?:(?:online|available|url|at|on|from|retrieved)\W+){0,4}(?:accessed\b.*)?", re.I)
_LABELLED_ID = re.compile(r"doi: ?(?P<doi>10\.\S+)|PMID: ?(?P<pmid>\d+)", re.I)
_OF_OTHER_VERSION = re.compile(
    r"""
    \b(?: submi\w+ | under[ ]review | rejected | also | see | cf | extended | reprint\w*
      | translat\w+ | errat\w+ | originally | previously | cited | featured | comments?[ ]on | reply
      | (?:preliminary|earlier|previous|later|short(?:er)?|long(?:er)?|full|journal|conference|workshop)[ ]version
    )\b
    """,
    re.I | re.VERBOSE,
)
_PUBLISHED_IN = re.compile(
    r"""
    \b(?: (?:published|presented) (?![ ]by) | appear(?:s|ed)? | accepted | forthcoming | in[ ]press )
    (?: [ ]online | [ ](?:as|for) (?:[ ][\w-]+){1,4}? )?  # "as a conference paper", "for publication"
    [ ](?:in|at|to|by):?[ ](?:the[ ])?
    """,
    re.I | re.VERBOSE,
)
# Words that speak of a copy, of the work's state or of the kind of talk, and not of a place.
_REMARK = re.compile(
    r"""
    \b(?: access\w* | retrieved | visited | available | online | url | web\w* | internet | electronic | print | pdf
      | cd | dvd | e-?prints? | pre-?prints? | manuscript | draft | unpublished | preparation | to[ ]appear
      | in[ ]press | forthcoming | accepted | published | revised | version | progress | oral | poster | spotlight
      | talk | paper | award | code | software | github | data(?:set)?
    )\b
    """,
    re.I | re.VERBOSE,
)
# Reference managers keep what they have no field for in a note, under labels.
_PUBLISHER = re.compile(r"\b(?:Publisher|Place): .*")
_PART_BREAK = re.compile(r"[;:()\[\]]|\. (?=[A-Z][a-z]{4})|\b(?:at|in|as|with)\b|\A[Ii]n\b")
_DATE = re.compile(r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)\S*,? \d")
# "Cell 12(3), 45-67"
_JOURNAL_AND_PAGES = re.compile(r"[A-Z][A-Za-z.& ]{2,80},? \d{1,4} ?(?:\(\d+\))?[,:] ?(?:pp\. ?)?\d+ ?[-–]+ ?\d")
_REPORT = re.compile(
    r"\b(?:tech(?:nical|\.)? ?(?:rep|memo)|(?:ph\.? ?d\.?|master'?s|doctoral) (?:thesis|diss)|patent\b)", re.I
)
# Words with a capital. "Review article" is a remark, and "Review of Coastal Studies" a journal.
_WORDS_OF_NAME = 3


def own_address(text: str) -> str | None:
    """The address or identifier that a text gives for the work itself."""
    if labelled := _LABELLED_ID.match(text):
        doi, pmid = identifiers.doi(labelled["doi"] or ""), labelled["pmid"]
        return identifiers.doi_url(doi) if doi else pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}"
    address = _ADDRESS.search(text)
    return address[0].rstrip(".,;") if address and _AROUND_ADDRESS.fullmatch(text.replace(address[0], " ")) else None


def names_report(text: str) -> bool:
    """Whether a text says that the work is a technical report, a thesis or a patent."""
    return bool(_REPORT.search(text)) and not _OF_OTHER_VERSION.search(text)


def _statement(text: str) -> str:
    """The text, unless it is about another version of the work."""
    return "" if _OF_OTHER_VERSION.search(text) else _PUBLISHER.sub("", _ADDRESS.sub("", text)).strip()


def _is_full_name(text: str) -> bool:
    """Whether it reads as "Journal of …" or "… Conference on …" does."""
    capitalised = sum(word[0].isupper() for word in text.split())
    return capitalised >= _WORDS_OF_NAME and bool(venues.identify(text).kind)


def _is_name(text: str) -> bool:
    if not text[:1].isupper() or _DATE.match(text) or not venues.identify(text).phrases:
        return False
    return _is_full_name(text) or not _REMARK.search(text)


def _known_venue(text: str) -> str | None:
    """The part of a text that names a known journal, meeting or preprint server. arXiv has a field of its own."""
    for part in (text, *_PART_BREAK.split(text)):
        for name in (part.strip(" .,"), _REMARK.sub("", part).strip(" .,")):
            identity = venues.identify(name)
            general = identity.kind == "Series" or "arxiv" in identity.ids or _REMARK.fullmatch(name)
            if identity.ids and not general:
                return name
    return None


def announced_venue(text: str) -> str | None:
    """The venue after words such as "Published in"."""
    text = _statement(text)
    announced = _PUBLISHED_IN.search(text)
    rest = text[announced.end() :] if announced else ""
    name = _PART_BREAK.split(rest)[0].strip()
    return _known_venue(rest) or (name if _is_name(name) and not venues.identify(name).ids else None)


def named_venue(text: str, *, any_name: bool) -> str | None:
    """The venue that a text names. With `any_name`, the text is meant to name one, so an unknown name is a venue's."""
    text = _statement(text)
    if found := announced_venue(text) or _known_venue(text):
        return found
    if venues.identify(text).ids or not _is_name(text):
        return None
    return text if any_name or _is_full_name(text) or _JOURNAL_AND_PAGES.match(text) else None
