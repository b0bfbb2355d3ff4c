"""EndNote's XML, Word's sources, and the reference lists of JATS articles and GROBID's TEI."""

import re
from collections.abc import Iterator
from typing import cast

from lxml.etree import _Element as Element

from kg_verify.model import OTHERS, Reference
from kg_verify.normalise import author_text, identifiers
from kg_verify.normalise.values import content, person
from kg_verify.readers import entries, entry_works, same_works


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
        issue=_first(record, "number"),
        note=_first(record, "notes"),
        publisher=_first(record, "publisher"),
        address=_first(record, "pub-location"),
        edition=_first(record, "edition"),
        isbn=_first(record, "isbn"),
    )


def _jats_people(citation: Element) -> Iterator[str]:
    for name in citation.iter("name", "string-name", "collab", "etal"):
        group = name.getparent()
        if group is None or group.get("person-group-type", "author") == "author":
            written = person(_first(name, "surname"), _first(name, "given-names")) or content(name)
            yield OTHERS if name.tag == "etal" else f"{{{written}}}" if name.tag == "collab" else written


def _jats_citation(citation: Element, key: str) -> Reference:
    title, source = _first(citation, "article-title", "chapter-title", "data-title"), _first(citation, "source")
    if not title and not source:
        cited = entry_works.read_one(content(citation))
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
        issue=_first(citation, "issue"),
        article_number=_first(citation, "elocation-id") if _first(citation, "fpage") else "",
        pmcid=_first(citation, "pub-id[@pub-id-type='pmcid']", "pub-id[@pub-id-type='pmc']"),
        note=_first(citation, "comment"),
        institution=_first(citation, "institution"),
        publisher=_first(citation, "publisher-name"),
        address=_first(citation, "publisher-loc", "conf-loc"),
        edition=_first(citation, "edition"),
    )


def _citations(ref: Element) -> list[Element]:
    """One element for each work. A work may be given twice: in fields, and as it is printed."""
    found: list[Element] = []
    for child in ref:
        if child.tag == "citation-alternatives":
            found += list(child)[:1]
        elif str(child.tag).endswith("citation"):
            found.append(child)
        else:
            found += _citations(child)
    return found


def _jats(ref: Element) -> list[Reference]:
    key = _first(ref, "label").strip("[].") or ref.get("id", "")
    works = same_works.distinct(_jats_citation(citation, key) for citation in _citations(ref) or [ref])
    return entry_works.keyed(works, key)


def _tei(item: Element) -> Reference:
    key = item.get("{http://www.w3.org/XML/1998/namespace}id", "")
    # GROBID's fields are a reading too. Its raw string can be read again with a candidate in hand.
    if raw := content(item) if item.tag == "bibl" else _first(item, "note[@type='raw_reference']"):
        cited = entry_works.read_one(raw)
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
        issue=_first(item, ".//biblScope[@unit='issue']"),
        pmcid=_first(item, ".//idno[@type='PMCID']"),
        note=_first(item, "note"),
        institution=_first(item, "monogr/respStmt/orgName"),
        publisher=_first(item, ".//imprint/publisher"),
        address=_first(item, ".//imprint/pubPlace"),
    )


def _word_people(source: Element) -> Iterator[str]:
    for role in source.findall("Author/Author") or source.findall("Author/Editor"):
        for name in role.iterfind("NameList/Person"):
            yield person(_first(name, "Last"), f"{_first(name, 'First')} {_first(name, 'Middle')}".strip())
        # People put all the authors into this field to keep Word from rearranging them.
        if group := _first(role, "Corporate"):
            yield from author_text.split(group) if re.search(r"[,;]| et al", group) else [f"{{{group}}}"]


def _word_source(source: Element) -> Reference:
    return entries.reference(
        key=_first(source, "Tag"),
        kind=_first(source, "SourceType"),
        title=_first(source, "Title"),
        people=_word_people(source),
        date=_first(source, "Year"),
        venue=_first(source, "JournalName", "ConferenceName", "PeriodicalTitle", "BookTitle"),
        volume=_first(source, "Volume"),
        pages=_first(source, "Pages"),
        doi=_first(source, "DOI") or identifiers.doi(_first(source, "StandardNumber")),
        url=_first(source, "URL"),
        issue=_first(source, "Issue"),
        note=_first(source, "Comments"),
        institution=_first(source, "Institution"),
        publisher=_first(source, "Publisher"),
        address=_first(source, "City"),
        edition=_first(source, "Edition"),
    )


def _works(element: Element, parent: str) -> list[Reference]:
    match parent, element.tag:
        case "records", "record":
            return [endnote(element)]
        case "ref-list", "ref":
            return _jats(element)
        case "listBibl", "biblStruct" | "bibl":
            return [_tei(element)]
        case "Sources", "Source":
            return [_word_source(element)]
    return []


def read(root: Element) -> Iterator[Reference]:
    """`root` has tags without namespaces."""
    for listing in root.iter("records", "ref-list", "listBibl", "Sources"):
        for element in listing:
            for cited in _works(element, listing.tag):
                cited.line = cast(int, element.sourceline)
                yield cited
