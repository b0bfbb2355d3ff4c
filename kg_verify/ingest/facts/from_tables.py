"""Tables and JSON as facts: a row an entity or an event, or a row a subject, a predicate and an object."""

import re
from pathlib import Path

from kg_verify.files.decoding import InputFile
from kg_verify.ingest.facts.read_facts import FactFile, Problem, Reading, Remark
from kg_verify.ingest.facts.tabular import json_values, text_grids
from kg_verify.ingest.facts.tabular.cell_terms import term
from kg_verify.ingest.facts.tabular.grid import Grid
from kg_verify.model import KgVerifyError
from kg_verify.readers import signatures

__all__ = ["EXTENSIONS", "JSON_EXTENSIONS", "is_json", "read", "term"]

EXTENSIONS = (".csv", ".tsv", ".tab", ".xlsx")
JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson", ".geojson")


def is_json(start: str) -> bool:
    """Whether text begins with an object, or with a list of objects or lists."""
    return bool(re.match(r'\s*(?:\{\s*["}]|\[\s*[\[{])', start))


def _lists_papers(grid: Grid) -> bool:
    words = {word for column in grid.columns.values() for word in column.heading.words}
    by_authors = not words.isdisjoint(("author", "authors")) and not words.isdisjoint(("venue", "journal"))
    return "title" in words and ("doi" in words or by_authors)


def _grids(file: InputFile, *, mapped: bool) -> tuple[list[Grid], list[Problem | Remark]]:
    from kg_verify.ingest.facts.tabular.json_grids import JsonGrids

    if signatures.is_office(file.data):
        grids = list(text_grids.of_workbook(file))
    elif is_json(file.text):
        value, problems = json_values.parse(file.text, file.name)
        finder = JsonGrids(file.name)
        if not (grids := list(finder.find(value))):
            raise KgVerifyError(f"{file.name}: the JSON holds neither records in a known form nor objects with facts.")
        if not mapped and _lists_papers(grids[0]):
            raise KgVerifyError(
                f"{file.name}: the file has bibliographic records in no known form. Convert them to CSL-JSON or BibTeX,"
                " or give a --mapping to load them as plain facts."
            )
        remarks = [Remark(f"“{path}” holds lists within lists, which were not read.") for path in finder.passed_over]
        return grids, [*problems, *remarks]
    else:
        grids = list(text_grids.of_text(file))
    if not grids:
        raise KgVerifyError(f"{file.name}: the table has no two columns.")
    return grids, []


def read(given: FactFile) -> Reading:
    # These import pydantic, which a load of records does without.
    from kg_verify.ingest.facts.tabular import table_mapping, table_plan
    from kg_verify.ingest.facts.tabular.row_facts import RowFacts

    path = given.options.mapping
    written = table_mapping.MappingFile.from_toml(Path(path)) if path else table_mapping.MappingFile()
    file = given.whole()
    grids, notes = _grids(file, mapped=bool(path))
    yield from notes
    if written.tables and written.tables.keys().isdisjoint([given.path.name, *(grid.name for grid in grids)]):
        yield Remark("none of the mapping's `tables` is named after this file or one of its tables.")
    for grid in grids:
        if not grid.lines:
            yield from grid.problems
            continue
        name = (grid.name or given.path.name) if len(grids) > 1 else ""
        grid.topic = name or given.path.name.partition(".")[0]
        mapping = written.tables.get(grid.name) or written.tables.get(given.path.name) or written
        plan = table_plan.plan(grid, mapping, f"{file.name}, {name}" if name else file.name)
        if not mapping.subject and table_plan.names_nothing(plan):
            yield Problem(grid.lines[0], "no column of this table names its rows. Put a `subject` in a mapping")
            continue
        given.mappings.append("\n".join(table_mapping.as_toml(plan.mapping, name)))
        yield from (Remark(f"in “{name}”, {remark}" if name else remark) for remark in plan.remarks)
        yield from RowFacts(plan, given.source).read()
    given.guessed_encoding = file.guessed_encoding
