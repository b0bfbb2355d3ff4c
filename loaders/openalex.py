"""OpenAlex: snapshot partitions and the API's replies. Its sources give venue names; its authors are passed over."""

from collections.abc import Iterator
from typing import Any

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems
from kg_verify.model import OTHERS, Notice, Record, Venue, WorkType
from kg_verify.normalise import identifiers, titles
from kg_verify.normalise.values import day, dig, text, venue

_TYPES: dict[str, WorkType] = {
    "article": "article",
    "journal-article": "article",
    "review": "article",
    "letter": "article",
    "conference-paper": "paper",
    "proceedings-article": "paper",
    "book-chapter": "chapter",
    "book": "book",
    "dissertation": "thesis",
    "report": "report",
    "preprint": "preprint",
    "posted-content": "preprint",
    "dataset": "dataset",
}
# The lengths at which the API's lists and the snapshot cut an author list.
_CUT_AT = (100, 5000)


def _venue(source: Any) -> Venue | None:
    names = [dig(source, "display_name"), dig(source, "abbreviated_title"), *(dig(source, "alternate_titles") or ())]
    return venue(*map(text, names), issns=dig(source, "issn") or ())


def _abstract(inverted: Any) -> str:
    places = ((at, word) for word, found in inverted.items() for at in found) if isinstance(inverted, dict) else ()
    return text(" ".join(word for _, word in sorted(places)))


def convert(item: dict[str, Any]) -> Iterator[Record | Venue]:
    identifier = item["id"].rpartition("/")[2]
    if identifier.startswith("S") and (source := _venue(item)):
        yield source
    if not identifier.startswith("W"):
        return
    title = text(item.get("title") or item.get("display_name"))
    people = [text(a.get("raw_author_name") or dig(a, "author", "display_name")) for a in item.get("authorships") or ()]
    first, last = (text(dig(item, "biblio", key)) for key in ("first_page", "last_page"))
    # The flag is also set on notices, and on any title that starts with the word.
    retracted = (
        item.get("is_retracted") and item.get("type") != "retraction" and not titles.words(title).startswith("retract")
    )
    yield Record(
        identifier,
        _TYPES.get(text(item.get("type")), "other"),
        title,
        authors=(*people, OTHERS) if len(people) in _CUT_AT else tuple(people),
        year=identifiers.year(text(item.get("publication_year"))),
        venue=_venue(dig(item, "primary_location", "source") or item.get("host_venue")),
        volume=text(dig(item, "biblio", "volume")),
        issue=text(dig(item, "biblio", "issue")),
        pages=first and f"{first}-{last}",
        doi=item.get("doi") or "",
        pmid=identifiers.pmid(text(dig(item, "ids", "pmid"))),
        notices=(Notice("", "retraction"),) if retracted else (),
        cites=tuple(item.get("referenced_works") or ()),
        abstract=_abstract(item.get("abstract_inverted_index")),
        modified=day(item.get("updated_date")),
    )


_SIGNS = (r"\A\s*[\[{]", r'"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/[A-Z]\d', r'"(?:display_name|title)"\s*:')
FORMATS = [Format("openalex", _SIGNS, JsonItems("results"), convert)]
