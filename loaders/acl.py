"""The ACL Anthology's XML, one file a collection."""

import re
from collections.abc import Iterator
from typing import Any

from lxml.etree import _Element as Element

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.formats import Format, Malformed
from kg_verify.ingest.framing import XmlElements
from kg_verify.model import KgVerifyError, Notice, NoticeKind, Record, Signature
from kg_verify.net.endpoints import Endpoint
from kg_verify.normalise import identifiers, venues
from kg_verify.normalise.values import content, day, person, signature, venue
from kg_verify.refreshing import feeds
from kg_verify.refreshing.feeds import Feed, Need, Release

_NOTICES: dict[str, NoticeKind] = {"retracted": "retraction", "removed": "withdrawal", "erratum": "correction"}
_VOLUME = re.compile(rb"<volume\s[^>]*>")
_META = re.compile(rb"(?s)<meta>.*?</meta>")


class _Papers:
    """Items are (collection id, volume element without its papers, paper), so that one bad paper spoils no volume."""

    _volumes, _papers = XmlElements("volume"), XmlElements("paper")

    def split(self, member: Member) -> Iterator[tuple[str, Any]]:
        collection = re.search(r"""<collection\s[^>]*?\bid=["']([^"']+)""", member.start)
        if not collection:
            raise KgVerifyError(f"{member.name}: <collection> has no id.")
        return ((collection[1], chunk) for chunk in self._volumes.split(member))

    def items(self, chunk: tuple[str, Any]) -> Iterator[tuple[int, Any]]:
        collection, (encoding, namespaces, line, data) = chunk
        for text in data.split(b"</volume>"):
            if (start := _VOLUME.search(text)) and (meta := _META.search(text)):
                [(_, volume)] = self._volumes.items((encoding, namespaces, line, start[0] + meta[0] + b"</volume>"))
                for at, paper in self._papers.items((encoding, namespaces, line, text)):
                    damage = next((part for part in (paper, volume) if isinstance(part, Malformed)), None)
                    yield at, damage or (collection, volume, paper)
            elif start:
                yield line, Malformed("the volume has no <meta>")
            line += text.count(b"\n")


def _identifier(collection: str, volume: str, paper: str) -> str:
    if collection[0].isdigit():
        return f"{collection}-{volume}.{paper}"
    # Before 2020 volume and paper share four digits, and collections with many volumes give the volume two.
    digits = 2 if collection[0] == "W" or collection == "C69" or (collection == "D19" and int(volume) >= 5) else 1
    return f"{collection}-{int(volume):0{digits}}{int(paper):0{4 - digits}}"


def _signature(author: Element) -> Signature:
    places = map(content, author.iterfind("affiliation"))
    return signature(author.get("orcid", ""), places, author.get("id", ""))


def convert(item: tuple[str, Element, Element]) -> Iterator[Record]:
    collection, volume, paper = item
    meta = volume[0]
    journal = volume.get("type") == "journal"
    name = content(meta.find("booktitle"))
    short = [code.upper() for element in meta.iterfind("venue") if (code := content(element)) not in ("ws", "findings")]
    if journal:
        name = content(meta.find("journal-title")) or re.sub(r",? Volume.*", "", name)
    # A workshop that is filed under its host's code is not the host.
    if meta.find("venue[.='ws']") is not None and not venues.identify(name).track:
        short = [code for code in short if not venues.identify(code).ids or venues.identify(name).ids]
    yield Record(
        _identifier(collection, volume.get("id", ""), paper.get("id", "")),
        "article" if journal else "paper",
        content(paper.find("title")),
        authors=tuple(person(content(a.find("last")), content(a.find("first"))) for a in paper.iterfind("author")),
        year=identifiers.year(content(paper.find("year")) or content(meta.find("year"))),
        venue=venue(name, *short),
        volume=content(meta.find("journal-volume")),
        pages=content(paper.find("pages")),
        doi=content(paper.find("doi")),
        notices=tuple(Notice(day(child.get("date")), _NOTICES[child.tag]) for child in paper if child.tag in _NOTICES),
        abstract=content(paper.find("abstract")),
        signatures=tuple(map(_signature, paper.iterfind("author"))),
        modified=day(paper.get("ingest-date") or volume.get("ingest-date")),
    )


FORMATS = [Format("acl", (r"\A\s*<", r"<collection\s[^>]*\bid="), _Papers(), convert)]

# The BibTeX export is smaller, but does not mark retractions.
_REPOSITORY = Endpoint("acl-dump", "https://codeload.github.com/acl-org/acl-anthology/tar.gz/refs/heads/master")


def _latest(need: Need) -> Release:
    release = feeds.replaced_file(need.client(_REPOSITORY), "acl-anthology.tar.gz", 140_000)
    return release._replace(complete=True, only=r"\A[^/]+/data/xml/[^/]+\.xml\Z")


FEED = Feed((_REPOSITORY,), _latest)
