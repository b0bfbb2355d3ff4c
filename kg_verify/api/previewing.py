"""Shows what a load of facts would do."""

from kg_verify.api.configuration import StrPath
from kg_verify.ingest.options import LoadOptions
from kg_verify.model.previews import LoadPreview


def preview(*paths: StrPath, options: LoadOptions | None = None, entities: int = 3) -> list[LoadPreview]:
    """For each file of facts: how it would be read, and the facts of its first `entities`. Nothing is written."""
    from kg_verify.ingest.dumps import place
    from kg_verify.ingest.facts import fact_preview

    found = []
    for path in paths:
        with place(path) as local:
            found += fact_preview.previews(local, options or LoadOptions(), entities)
    return found
