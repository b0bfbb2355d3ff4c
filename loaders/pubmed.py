"""PubMed XML: baseline files and efetch replies."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import XmlElements
from kg_verify.model import OTHERS, Notice, NoticeKind, Record
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import content, day, person, venue

_NOTICES: dict[str, NoticeKind] = {
    "RetractionIn": "retraction",
    "ExpressionOfConcernIn": "concern",
    "ErratumIn": "correction",
}


def _name(author: Element) -> str:
    if group := content(author.find("CollectiveName")):
        return f"{{{group}}}"
    return person(
        content(author.find("LastName")), content(author.find("ForeName")) or content(author.find("Initials"))
    )


def _notices(citation: Element) -> Iterator[Notice]:
    kinds = set()
    for link in citation.iterfind("CommentsCorrectionsList/CommentsCorrections"):
        if kind := _NOTICES.get(link.get("RefType", "")):
            kinds.add(kind)
            yield Notice("", kind, identifiers.doi(content(link.find("RefSource"))))
    if "retraction" not in kinds and citation.find(".//PublicationType[.='Retracted Publication']") is not None:
        yield Notice("", "retraction")


def convert(element: Element) -> Iterator[Record]:
    citation = element[0]
    # A book's fields lie where an article has them, one level up.
    article = next(citation.iterfind("Article"), citation)

    def at(path: str, start: Element = article) -> str:
        return content(start.find(path))

    title = (at("ArticleTitle") or at("Book/BookTitle")).removesuffix(".")
    if title.startswith("[") and title.endswith("]"):  # A translation.
        title = title[1:-1]
    people = [_name(author) for author in article.iterfind("AuthorList/Author") if author.get("ValidYN") != "N"]
    revised = "-".join(at(f"DateRevised/{part}", citation) for part in ("Year", "Month", "Day"))
    yield Record(
        at("PMID", citation),
        "chapter" if article is citation else "article",
        title,
        other_titles=(at("VernacularTitle").removesuffix("."),),
        authors=(*people, OTHERS) if article.find("AuthorList[@CompleteYN='N']") is not None else tuple(people),
        year=identifiers.year(at(".//PubDate/Year") or at(".//PubDate/MedlineDate")),
        other_years=tuple(
            year for date in article.iterfind("ArticleDate/Year") if (year := identifiers.year(content(date)))
        ),
        venue=venue(
            at("Journal/Title") or at("Book/BookTitle"),
            at("Journal/ISOAbbreviation"),
            at("MedlineJournalInfo/MedlineTA", citation),
            issns=[at("Journal/ISSN"), at("MedlineJournalInfo/ISSNLinking", citation)],
        ),
        volume=at("Journal/JournalIssue/Volume"),
        issue=at("Journal/JournalIssue/Issue"),
        pages=at("Pagination/MedlinePgn"),
        doi=at("PubmedData/ArticleIdList/ArticleId[@IdType='doi']", element) or at("ELocationID[@EIdType='doi']"),
        pmid=identifiers.pmid(at("PMID", citation)),
        notices=tuple(_notices(citation)),
        cites=tuple(
            f"https://pubmed.ncbi.nlm.nih.gov/{content(cited)}"
            for cited in element.iterfind("PubmedData/ReferenceList//ArticleId[@IdType='pubmed']")
        ),
        abstract=" ".join(content(part) for part in article.iterfind("Abstract/AbstractText")),
        modified=day(revised),
    )


FORMATS = [
    Format("pubmed", (r"\A\s*<", r"<PubmedArticleSet[\s>]"), XmlElements("PubmedArticle", "PubmedBookArticle"), convert)
]
