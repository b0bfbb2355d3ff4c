"""OpenAlex: snapshot partitions and the API's replies. Its sources give venue names, and people come with works."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import JsonItems, Lines
from kg_verify.model import OTHERS, Deleted, KgVerifyError, Notice, Record, Reference, Signature, Venue, WorkType
from kg_verify.net.endpoints import Endpoint, Limits
from kg_verify.normalise import identifiers, titles
from kg_verify.normalise.values import day, dig, signature, text, venue
from kg_verify.online import services
from kg_verify.online.services import HITS, ById, Reply, Service
from kg_verify.refreshing import feeds
from kg_verify.refreshing.feeds import Feed, Need, Piece, Release

if TYPE_CHECKING:
    from kg_verify.net.client import Client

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
# The ids that stand for any author who is unknown or deleted.
_NOBODY = ("A9999999999", "A5317838346")


def _venue(source: Any) -> Venue | None:
    names = [dig(source, "display_name"), dig(source, "abbreviated_title"), *(dig(source, "alternate_titles") or ())]
    return venue(*map(text, names), issns=dig(source, "issn") or ())


def _abstract(inverted: Any) -> str:
    places = ((at, word) for word, found in inverted.items() for at in found) if isinstance(inverted, dict) else ()
    return text(" ".join(word for _, word in sorted(places)))


def _signature(authorship: Any) -> Signature:
    number = text(dig(authorship, "author", "id")).rpartition("/")[2]
    person = "" if number in _NOBODY else number
    places = (text(dig(place, "display_name")) for place in dig(authorship, "institutions") or ())
    return signature(text(dig(authorship, "author", "orcid")), places, person, openalex=person)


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
        signatures=tuple(map(_signature, item.get("authorships") or ())),
        openalex=identifier,
    )


def _deleted(line: str) -> Iterator[Deleted]:
    """A row of deleted or of merged works. The work that another was merged into comes in a partition."""
    first, *_, last = line.replace('"', "").split(",")
    yield Deleted(first.rpartition("/")[2], last.strip()[:10])


_SIGNS = (r"\A\s*[\[{]", r'"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/[A-Z]\d', r'"(?:display_name|title)"\s*:')
FORMATS = [
    Format("openalex", _SIGNS, JsonItems("results"), convert),
    Format("openalex", (r'\A"?(?:work_id"?,"?deleted_date|id"?,"?merge_into_id)',), Lines(), _deleted),
]

_BUCKET = Endpoint("openalex-dump", "https://openalex.s3.amazonaws.com/data/jsonl/works", Limits(10))
_MANIFEST = "manifest.json"
# The second is not in every release.
_REMOVALS = ("deleted_ids.csv.gz", "merged_ids.csv.gz")
_PARTITION = re.compile(r"updated_date=(\d{4}-\d\d-\d\d)/[\w-]+\.gz\Z")


def _needed(manifest: bytes, since: date | None) -> tuple[date, dict[str, int], int]:
    """The release's date, the size of each partition that has changed, and the number of their records."""
    try:
        described = msgspec.json.decode(manifest)
        files = [
            (_PARTITION.findall(f["url"])[0], f["url"].rpartition("/works/")[2], f["meta"]) for f in described["files"]
        ]
        changed = [(path, meta) for updated, path, meta in files if updated >= str(since or "")]
        sizes = {path: int(meta["content_length"]) for path, meta in changed if _PARTITION.fullmatch(path)}
        if not files or len(sizes) < len(changed):
            raise ValueError
        return date.fromisoformat(described["date"][:10]), sizes, sum(meta["record_count"] for _, meta in changed)
    except (ValueError, LookupError, TypeError, msgspec.DecodeError):
        raise KgVerifyError("OpenAlex's manifest is not in the expected form.") from None


def _latest(need: Need) -> Release:
    client = need.client(_BUCKET)
    manifest = client.fetch(f"/{_MANIFEST}")
    released, sizes, records = _needed(manifest, need.since)
    # A first load has nothing to remove, and the list of deletions is long.
    removals = {name: client.describe(f"/{name}", optional=name != _REMOVALS[0]) for name in _REMOVALS if need.held}
    wanted = sizes | {name: found.size for name, found in removals.items() if found}

    def fetch(path: str, folder: Path) -> Path:
        return client.save(f"/{path}", folder / path.replace("/", "-"), size=wanted[path])

    def confirm() -> None:
        if client.fetch(f"/{_MANIFEST}") != manifest:
            raise KgVerifyError(
                "OpenAlex published a release during the refresh. The graph is unchanged: run it again."
            )

    pieces = [Piece(partial(fetch, path), size) for path, size in wanted.items()]
    return Release(str(released), f"release of {released}", released, pieces, records, confirm=confirm)


def _on_disk(path: Path, need: Need) -> Release | None:
    folder = next((f for f in (path, path / "works", path / "data/jsonl/works") if (f / _MANIFEST).is_file()), None)
    if not folder:
        return None
    released, sizes, records = _needed((folder / _MANIFEST).read_bytes(), need.since)
    for name, size in sizes.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise KgVerifyError(f"{folder / name} is missing, or does not have the size that the manifest states.")
    files = [folder / name for name in (*sizes, *(_REMOVALS if need.held else ())) if (folder / name).is_file()]
    return Release(str(released), f"release of {released}", released, list(map(feeds.stored, files)), records)


FEED = Feed((_BUCKET,), _latest, vast=True, on_disk=_on_disk)

_FIELDS = (
    "id,doi,title,type,publication_year,updated_date,ids,biblio,primary_location,authorships,is_retracted,"
    "abstract_inverted_index"
)


def _works(client: "Client", query: dict[str, object], credits: int) -> list[Record]:
    reply = client.json("/works", query | {"corpus": "all", "select": _FIELDS}, cost=credits)
    return services.records(client, convert, client.listed(reply, "results"))


def _by_doi(client: "Client", dois: list[str]) -> Reply:
    listed = "|".join(doi for doi in dois if not {",", "|"} & set(doi))
    return Reply(_works(client, {"filter": f"doi:{listed}", "per_page": 100}, 1) if listed else [])


def _search(client: "Client", cited: Reference) -> list[Record]:
    return _works(client, {"search.title": services.title(cited), "per_page": HITS}, 10)


_API = Endpoint(
    "openalex", "https://api.openalex.org", Limits(10, 2, 1000), with_key=Limits(30, 4, 10_000),
    key_as="Authorization: Bearer ",
)  # fmt: skip
SERVICE = Service(_API, {"doi": ById(50, _by_doi)}, _search)
