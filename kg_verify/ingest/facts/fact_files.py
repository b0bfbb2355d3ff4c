"""Tells which files hold facts, and which reader reads each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kg_verify.ingest import dumps, formats
from kg_verify.ingest.facts import from_rdf, from_tables, from_wikidata
from kg_verify.ingest.facts.read_facts import FactFile, FilteredOut, Problem, ReadFact, Reading
from kg_verify.model import KgVerifyError
from kg_verify.readers.documents import prose

_RECORD_FILES = (".tar.gz", ".tgz", ".tar", ".zip", ".bib")
# It lists the files of a dump.
_MANIFEST = "manifest.json"


def _usable(read: Callable[[FactFile], Reading], file: FactFile) -> Reading:
    """What a reader gives. A file that gives no facts is an error, unless the load's filters left them out."""
    anything, first_problem = False, None
    for found in read(file):
        anything = anything or isinstance(found, ReadFact | FilteredOut)
        if isinstance(found, Problem):
            first_problem = first_problem or found
        yield found
    if anything:
        return
    if first_problem:
        reason = first_problem.reason.removesuffix(".")
        raise KgVerifyError(f"{file.path}:{first_problem.line}: {reason}. The file gives no facts.")
    raise KgVerifyError(f"{file.path}: the file gives no facts.")


READERS: dict[str, Callable[[FactFile], Reading]] = {
    "rdf": partial(_usable, from_rdf.read),
    "table": partial(_usable, from_tables.read),
    "wikidata": partial(_usable, from_wikidata.read),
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
            is_json = name.endswith(from_tables.JSON_EXTENSIONS) and from_tables.is_json(member.start)
            if name.endswith(from_tables.EXTENSIONS) or (is_json and (named or name != _MANIFEST)):
                return "table"
            return "prose" if text and named else None
    return None
