"""What is still worth asking about a reference, given what the judge makes of it so far."""

from datetime import date, timedelta

from kg_verify.model import Result
from kg_verify.normalise import identifiers
from kg_verify.store import authority, live_records
from kg_verify.store.reader import Reader
from kg_verify.verify.references import questions
from kg_verify.verify.references.citation import CitationCase

# A snapshot this old may lack a correction.
_STALE = timedelta(365)


def _origins(result: Result, reader: Reader) -> set[str]:
    """The independent sources that have lately described the work."""
    assert result.work
    loaders = {snapshot.source: snapshot.loader for snapshot in reader.snapshots.values()}
    fresh = (source.name for source in result.work.sources if source.date >= str(date.today() - _STALE))
    return {authority.original(loaders.get(name) or live_records.loader_of(name)) for name in fresh}


def settled(result: Result, reader: Reader) -> bool:
    if result.reference.problem or result.verdict == "verified":
        return True
    if not result.work or result.verdict == "unverifiable":
        return False
    if result.verdict == "retracted":
        return True
    searched = set(map(authority.original, reader.answers(questions.of_search(result.reference))))
    # The work may also have appeared where it is cited, in a version that only a search finds.
    elsewhere = any(found.field == "venue" and found.severity != "note" for found in result.findings)
    return len(_origins(result, reader)) > 1 and (len(searched) > 1 or not elsewhere)


def status_unknown(result: Result) -> bool:
    """Whether the work is known only from look-ups, whose word on retractions expires."""
    return bool(
        result.work and all(live_records.loader_of(source.name) != source.name for source in result.work.sources)
    )


def identifiers_of(result: Result, scheme: str, reader: Reader) -> list[str]:
    """The cited identifier, and the found work's."""
    if scheme == "arxiv-version":
        unsure = any(f.field in ("title", "authors") for f in result.findings) and result.verdict != "verified"
        sources = result.work.sources if result.work and unsure else []
        latest = reader.records([source.record for source in sources]).values()
        return [f"{r.arxiv}v{n}" for r in latest for n in range(1, min(r.revisions or 0, 30)) if r.arxiv]
    values = {getattr(result.reference, scheme), result.work and getattr(result.work, scheme)}
    return [value for value in values if value and (scheme != "doi" or identifiers.doi(value) == value)]


def indexes(case: CitationCase) -> list[str]:
    """The services to search for a reference, in order."""
    if case.cited.title:
        return authority.search_order(case.kind)
    if case.cited.authors and case.cited.pages:
        return [name for name in authority.search_order("other") if authority.loader(name).finds_by_pages]
    return []


def worth_asking(service: str, scheme: str, answers: dict[str, bool]) -> bool:
    """Whether a service can add to what others have answered about an identifier."""
    if not authority.loader(service).registers:
        return True
    registered = any(found and authority.loader(name).registers for name, found in answers.items())
    return not registered and authority.registry(scheme) not in answers


def knows_retractions(service: str) -> bool:
    """Whether it is one of those that are asked about a work's retraction."""
    asked_first = any(name == service for name, _ in authority.rounds()[0])
    return asked_first and "status" in authority.loader(service).by_field
