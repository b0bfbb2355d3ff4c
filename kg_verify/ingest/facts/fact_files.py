"""Tells which files hold facts, and which reader reads each."""

from collections.abc import Callable
from pathlib import Path

from kg_verify.ingest import dumps, formats
from kg_verify.ingest.facts import from_rdf, from_tables, from_wikidata
from kg_verify.ingest.facts.read_facts import FactFile, Reading
from kg_verify.readers.documents import prose

_RECORD_FILES = (".tar.gz", ".tgz", ".tar", ".zip", ".bib")
READERS: dict[str, Callable[[FactFile], Reading]] = {
    "rdf": from_rdf.read,
    "table": from_tables.read,
    "wikidata": from_wikidata.read,
}


def kind_of(file: Path, *, text: bool, named: bool) -> str | None:
    """The kind of facts in a file: "prose", or a key of READERS. None for records and for anything else."""
    name = file.name.lower().removesuffix(".gz")
    if name.endswith(".xlsx"):
        return "table"
    if text and name.endswith(prose.EXTENSIONS):
        return "prose"
    if file.name.lower().endswith(_RECORD_FILES):
        return None
    for member in dumps.members(file):
        if member.name != str(file):
            break
        if from_wikidata.recognises(member):
            return "wikidata"
        syntax, format = from_rdf.syntax(member), formats.recognise(member)
        if syntax and (not format or format.loader == "own"):
            return "rdf"
        if not format and member.head and not formats.is_page(member):
            return "table" if name.endswith(from_tables.EXTENSIONS) else "prose" if text and named else None
    return None
