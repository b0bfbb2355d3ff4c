"""EndNote's XML, and the reference lists of JATS articles and GROBID's TEI."""

from collections.abc import Callable, Iterator
from typing import cast

from lxml import etree
from lxml.etree import _Element as Element

from kg_verify.files import xml
from kg_verify.model import OTHERS, Reference
from kg_verify.normalise.values import content, person
from kg_verify.readers import entries, freetext


def _first(element: Element, *paths: str) -> str:
    return next((text for path in paths if (text := content(element.find(path)))), "")


def _attribute(element: Element, path: str, name: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get(name, "")


def endnote(record: Element) -> Reference:
    return entries.reference(
        key=_first(record, "label", "rec-number"),
        kind=_attribute(record, "ref-type", "name"),
        title=_first(record, "titles/title"),
        people=map(content, record.iterfind("contributors/authors/author")),
        date=_first(record, "dates/year", "dates"),
        venue=_first(record, "titles/secondary-title", "periodical/full-title"),
        volume=_first(record, "volume"),
        pages=_first(record, "pages"),
        doi=_first(record, "electronic-resource-num"),
        url=_first(record, "urls/related-urls/url"),
    )


def _jats_people(citation: Element) -> Iterator[str]:
    for name in citation.iter("name", "string-name", "collab", "etal"):
        group = name.getparent()
        if group is None or group.get("person-group-type", "author") == "author":
            written = person(_first(name, "surname"), _first(name, "given-names")) or content(name)
            yield OTHERS if name.tag == "etal" else f"{{{written}}}" if name.tag == "collab" else written


def _jats(ref: Element) -> Reference:
    key = _first(ref, "label").strip("[].") or ref.get("id", "")
    citation = next((child for child in ref.iter() if str(child.tag).endswith("citation")), ref)
    title, source = _first(citation, "article-title", "chapter-title", "data-title"), _first(citation, "source")
    if not title and not source:
        cited = freetext.read(content(citation))
        cited.key = key
        return cited
    kind = citation.get("publication-type") or citation.get("citation-type", "")
    whole_work = not title and "journal" not in kind
    return entries.reference(
        key=key,
        kind="chapter" if title and kind == "book" else kind,
        title=source if whole_work else title,
        people=_jats_people(citation),
        date=_first(citation, ".//year"),
        venue="" if whole_work else source or _first(citation, "conf-name"),
        volume=_first(citation, "volume"),
        pages=_first(citation, "fpage", "elocation-id"),
        last_page=_first(citation, "lpage"),
        doi=_first(citation, "pub-id[@pub-id-type='doi']"),
        pmid=_first(citation, "pub-id[@pub-id-type='pmid']"),
        url=_first(citation, ".//ext-link", ".//uri"),
    )


def _tei(item: Element) -> Reference:
    key = item.get("{http://www.w3.org/XML/1998/namespace}id", "")
    # GROBID's fields are a reading too. Its raw string can be read again with a candidate in hand.
    if raw := _first(item, "note[@type='raw_reference']"):
        cited = freetext.read(raw)
        cited.key = key
        return cited
    title, source = _first(item, "analytic/title"), _first(item, "monogr/title")
    journal = item.find("monogr/title[@level='j']") is not None
    names = item.findall("analytic/author/persName") or item.findall("monogr/author/persName")
    return entries.reference(
        key=key,
        kind="article" if journal else "",
        title=title or ("" if journal else source),
        people=(person(_first(name, "surname"), " ".join(map(content, name.iterfind("forename")))) for name in names),
        date=_attribute(item, ".//imprint/date", "when") or _first(item, ".//imprint/date"),
        venue=source if title or journal else "",
        volume=_first(item, ".//biblScope[@unit='volume']"),
        pages=_attribute(item, ".//biblScope[@unit='page']", "from") or _first(item, ".//biblScope[@unit='page']"),
        last_page=_attribute(item, ".//biblScope[@unit='page']", "to"),
        doi=_first(item, ".//idno[@type='DOI']"),
        pmid=_first(item, ".//idno[@type='PMID']"),
        url=_attribute(item, ".//ptr", "target") or _first(item, ".//idno[@type='arXiv']"),
    )


_LISTS: dict[str, Callable[[Element], Reference]] = {
    ".//records/record": endnote,
    ".//ref-list/ref": _jats,
    ".//listBibl/biblStruct": _tei,
}


def read(text: str, name: str) -> Iterator[Reference]:
    root = etree.Element("document")
    root.append(xml.parse(text.lstrip().encode(), name, "utf-8"))
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    for path, convert in _LISTS.items():
        for element in root.iterfind(path):
            cited = convert(element)
            cited.line = cast(int, element.sourceline)
            yield cited
