"""The part of CSL-JSON that Crossref's records share with reference managers' exports."""

from collections.abc import Callable
from typing import Any

from kg_verify.model import Record, Reference, Signature, WorkType
from kg_verify.normalise import identifiers, titles
from kg_verify.normalise.tex import detex
from kg_verify.normalise.values import dig, person, signature, text, venue
from kg_verify.readers import entries

_TYPES: dict[str, WorkType] = {
    "article-journal": "article",
    "journal-article": "article",
    "paper-conference": "paper",
    "proceedings-article": "paper",
    "chapter": "chapter",
    "book-chapter": "chapter",
    "book": "book",
    "monograph": "book",
    "edited-book": "book",
    "reference-book": "book",
    "proceedings": "proceedings",
    "thesis": "thesis",
    "dissertation": "thesis",
    "report": "report",
    "posted-content": "preprint",
    "dataset": "dataset",
}
# A detail of a reference, and the CSL variable that holds it.
_DETAILS = {
    "pmcid": "PMCID", "note": "note", "publisher": "publisher", "series": "collection-title", "edition": "edition",
    "address": "publisher-place", "chapter": "chapter-number", "isbn": "ISBN", "issn": "ISSN",
}  # fmt: skip


def strings(value: Any) -> list[str]:
    return [text(item) for item in (value if isinstance(value, list) else [value]) if item]


def _written_year(date: Any) -> str:
    """The forms with "year" are Pandoc's."""
    forms = (("date-parts", 0, 0), ("raw",), ("literal",), ("year",), (0, "year"))
    written = date if isinstance(date, str | int) else next(filter(None, (dig(date, *path) for path in forms)), None)
    return text(written)


def _year(date: Any) -> int | None:
    return identifiers.year(_written_year(date))


def _names(people: Any, clean: Callable[[Any], str]) -> tuple[str, ...]:
    """A file that is written by hand may have one name in place of a list, and a name as a string."""
    people = people if isinstance(people, list) else [people]
    return tuple(clean(name) if isinstance(name, str) else _name(name, clean) for name in people if name)


def _name(name: dict[str, Any], clean: Callable[[Any], str]) -> str:
    if group := clean(name.get("name")):
        return f"{{{group}}}"
    family = " ".join(
        filter(None, (clean(name.get(key)) for key in ("dropping-particle", "non-dropping-particle", "family")))
    )
    return person(family, clean(name.get("given"))) or clean(name.get("literal"))


def _signature(name: Any) -> Signature:
    places = dig(name, "affiliation")
    named = [dig(place, "name") for place in places] if isinstance(places, list) else []
    return signature(str(dig(name, "ORCID") or ""), (text(one) for one in named if isinstance(one, str)))


def _signatures(people: Any) -> tuple[Signature, ...]:
    """Crossref adds ORCIDs and affiliations to CSL's names."""
    listed = [name for name in people if name] if isinstance(people, list) else []
    if any(isinstance(name, dict) and (name.get("ORCID") or name.get("affiliation")) for name in listed):
        return tuple(map(_signature, listed))
    return ()


def record(identifier: str, item: dict[str, Any], clean: Callable[[Any], str] = text) -> Record:
    """`clean` makes plain text of titles and names."""
    title, subtitle = clean(item.get("title")), clean(item.get("subtitle"))
    whole = f"{title}: {subtitle}" if subtitle and subtitle.lower() not in title.lower() else title
    years = [year for key in ("published-print", "issued", "published-online") if (year := _year(item.get(key)))]
    # Crossref lists a chapter's series before its book.
    names = strings(item.get("container-title"))[::-1]
    for key in ("container-title-short", "short-container-title", "journalAbbreviation"):
        names += strings(item.get(key))
    names += strings(dig(item, "event", "name")) + strings(dig(item, "event", "acronym"))
    return Record(
        identifier,
        _TYPES.get(text(item.get("type")), "other"),
        whole,
        other_titles=(title, *strings(item.get("original-title"))),
        authors=_names(item.get("author"), clean),
        editors=_names(item.get("editor"), clean),
        year=years[0] if years else None,
        other_years=tuple(years),
        venue=venue(
            *map(clean, names or strings(dig(item, "institution", 0, "name"))), issns=strings(item.get("ISSN"))
        ),
        volume=text(item.get("volume")),
        issue=text(item.get("issue")),
        pages=text(item.get("page") or item.get("article-number")),
        doi=str(item.get("DOI") or ""),
        pmid=identifiers.pmid(text(item.get("PMID"))),
        abstract=text(item.get("abstract")),
        signatures=_signatures(item.get("author") or item.get("editor")),
    )


def _without_tex(value: Any) -> str:
    """CSL-JSON that was converted from BibTeX often keeps some of its markup."""
    found = text(value)
    return detex(found) if "{" in found or "\\" in found or "$" in found else found


def exported(item: dict[str, Any]) -> Record:
    """An item as a reference manager writes it."""
    found = record(text(item.get("id") or item.get("DOI")), item, _without_tex)
    found.id = found.id or titles.key(found.title)
    found.url = str(item.get("URL") or "")
    found.doi = found.doi or identifiers.doi_in_url(found.url)
    found.arxiv = identifiers.arxiv(f"{found.url} {text(item.get('number'))}")
    return found


def reference(item: Any) -> Reference:
    try:
        found = exported(item)
    except (AttributeError, TypeError, ValueError):
        return Reference(raw=str(item)[:200], problem="it is not a CSL-JSON item")
    return entries.reference(
        key=text(item.get("citation-key") or item.get("id")),
        kind=found.type,
        title=found.title,
        people=found.people,
        date=str(found.year or _written_year(item.get("issued"))),
        venue=found.venue.name if found.venue else "",
        volume=found.volume,
        pages=found.pages,
        doi=found.doi,
        pmid=found.pmid,
        url=found.url,
        arxiv=found.arxiv,
        issue=found.issue,
        article_number=text(item.get("article-number") or (found.type == "article" and item.get("number")) or ""),
        editor="; ".join(found.editors) if found.authors else "",
        **{name: text(item.get(variable)) for name, variable in _DETAILS.items()},
    )
