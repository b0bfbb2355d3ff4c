"""Cleans a record that a loader has made, so that all sources spell their values alike."""

from kg_verify.model import Notice, Record, Signature
from kg_verify.normalise import identifiers, titles, venues

_UNSIGNED = Signature()


def _listable(people: tuple[str, ...]) -> tuple[str, ...]:
    """The names without empty ones and without semicolons, which the store separates names with."""
    if all(people) and ";" not in "".join(people):
        return people
    cleaned = (name.replace(";", ",").strip(", ") for name in people)
    return tuple(name for name in cleaned if name)


def _tidy_people(record: Record) -> None:
    """Each name that is kept has a signature, or none has."""
    listed = record.people
    record.authors = _listable(record.authors)
    record.editors = () if record.authors else _listable(record.editors)
    if record.signatures.count(_UNSIGNED) == len(record.signatures):
        record.signatures = ()
    elif not len(record.signatures) == len(listed) == len(record.people):
        signed = dict(enumerate(record.signatures))
        record.signatures = tuple(signed.get(at, _UNSIGNED) for at, name in enumerate(listed) if _listable((name,)))


def _split_title_and_doi(record: Record) -> None:
    """A title's "RETRACTED:" becomes a notice, and arXiv's own DOI an arXiv id."""
    record.title, status = titles.split_status(record.title)
    if status:
        record.notices += (Notice("", "withdrawal" if status == "withdrawn" else "retraction"),)
    if record.doi:
        record.doi, arxiv = identifiers.split_doi(identifiers.doi(record.doi))
        record.arxiv = record.arxiv or arxiv


def _drop_repeats(record: Record) -> None:
    """What only repeats another field is not worth a triple."""
    if record.other_years:
        record.other_years = tuple(year for year in record.other_years if year != record.year)
    if record.other_titles:
        record.other_titles = tuple(title for title in record.other_titles if title and title != record.title)
    if record.url and (identifiers.doi_in_url(record.url) or "arxiv.org/" in record.url):
        record.url = ""


def finish(record: Record) -> Record:
    """Brings any loader's record into the one spelling that the graph holds."""
    if not record.id:
        raise ValueError("the record has no id")
    _split_title_and_doi(record)
    if not (record.title or record.doi or record.arxiv or record.pmid):
        raise ValueError("the record has neither a title nor an identifier")
    if record.venue and venues.identify_venue(record.venue).kind == "Repository":
        record.type = "preprint"
    if record.year is not None and not 1000 <= record.year < 3000:
        record.year = None
    _tidy_people(record)
    if record.pages:
        record.pages = identifiers.pages(record.pages)
    _drop_repeats(record)
    return record
