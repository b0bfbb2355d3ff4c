"""What a citation says of its venue, beyond the name: how sure the name is, and the track that it points to."""

import re
from functools import lru_cache

from kg_verify.model import Reference
from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.venues import Identity

# No journal shares a name this long with a meeting, unless the citation has a volume to suggest one.
_LONG_NAME = 4
_SHORT_ACRONYM = 3
# The next word of an abbreviated name: "CHI. TRIB.", "Chi. Trib.".
_NEXT_WORD = r"\.[ -]?(?!URL|DOI|ISBN)([A-Z]{2,}\b|[A-Z][a-z]{0,4}(?=\.))"
_SERIES = re.compile(r"workshop (?:and|&) conference proceedings", re.I)
_MORE_WORDS = re.compile(r"(?:[,:]| (?:and|in|&) )[A-Za-z ,&-]{1,100}")
_PAGES = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")
_NOT_ACCEPTED = re.compile(r"\b(?:submitted|submission|under review|in review|rejected|withdrawn)\b", re.I)
# A workshop in an address or a DOI: "/CVPR2023W/", "/ICCV_2017_workshops/", "cvprw59228".
_WORKSHOP_CODE = re.compile(rf"(?<=[a-z]){identifiers.YEAR}w\b|\b(?:cvpr|iccv|wacv|icdm)w\d", re.I)


def _is_cut_short(cited: Reference) -> bool:
    """Whether a short acronym in free text is only the start of the name."""
    name = cited.venue or ""
    if cited.type is not None or len(name) > _SHORT_ACRONYM:
        return False
    after = re.search(rf"\b{re.escape(name)}{_NEXT_WORD}", cited.raw)
    return bool(after and not venues.identify(f"{name} {after[1]}").ids)


def is_meeting(venue: Identity, has_volume: bool = False) -> bool:
    """Whether a name is a meeting's, and not that of a journal or a book with the same words."""
    if venue.meeting or venue.kind != "Conference":
        return venue.meeting
    return not has_volume and len(venue.phrases[0].words) >= _LONG_NAME


def cites_meeting(cited: Reference, venue: Identity) -> bool:
    if cited.type == "paper":
        return venue.kind != "Journal" or not venue.ids
    return is_meeting(venue, bool(cited.volume)) and not _is_cut_short(cited)


def _beside_title(cited: Reference) -> str:
    """All of free text that follows the title, or an entry's venue and notes."""
    _, title, rest = cited.raw.partition(cited.title or "\n") if cited.type is None else ("", "", "")
    notes = (cited.other_fields.get(name, "") for name in ("note", "howpublished", "addendum", "series"))
    return rest if title else " ".join([cited.venue or "", *notes])


def whole_name(cited: Reference) -> str:
    """The venue with the words that follow it in free text, which the reading may have cut off."""
    name = cited.venue or ""
    rest = _beside_title(cited).partition(name)[2] if name and cited.type is None else ""
    more = _MORE_WORDS.match(rest)
    return name + more[0] if more else name


def is_submission(cited: Reference) -> bool:
    """Whether the citation only says that the work was sent to the venue."""
    anonymous = [name.lower().split()[:1] for name in cited.authors] == [["anonymous"]]
    return anonymous or bool(_NOT_ACCEPTED.search(_beside_title(cited)))


def track_elsewhere(cited: Reference) -> str:
    """The track that the address, the DOI or a remark names, where the venue's name has none."""
    address = f"{cited.url or ''} {cited.doi or ''}"
    if _WORKSHOP_CODE.search(address):
        return "workshop"
    # The last part of an address may repeat the title.
    words = re.sub(r"[\W_]+", " ", f"{(cited.url or '').rstrip('/').rpartition('/')[0]} {cited.doi or ''}")
    remarks = " ".join(word for word in _beside_title(cited).split() if "/" not in word and "@" not in word)
    return venues.track_in(f"{words} {_SERIES.sub('', remarks)}")


@lru_cache(maxsize=1 << 14)
def page_span(pages: str) -> range:
    """The page numbers, or none if they are not plain numbers."""
    found = _PAGES.fullmatch(pages)
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
