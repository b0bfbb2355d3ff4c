"""A preview of a load as text. All but the mapping is in comments, so that the whole can be saved as a mapping file."""

from collections.abc import Iterator

from kg_verify.model.previews import LoadPreview, PreviewedEntity
from kg_verify.reports.terminal import count, safe, shortened

_LONGEST_VALUE = 70
_MOST_RELATIONS = 100


def _entity(entity: PreviewedEntity) -> Iterator[str]:
    yield ""
    yield entity.name
    for fact in entity.facts:
        qualifiers = "; ".join(f"{key}: {shortened(value, _LONGEST_VALUE)}" for key, value in fact.qualifiers.items())
        yield f"  {fact.relation}: {shortened(fact.value, _LONGEST_VALUE)}" + (
            f"  ({qualifiers})" if qualifiers else ""
        )


def _comments(preview: LoadPreview) -> Iterator[str]:
    entities = "1 entity" if preview.entity_count == 1 else f"{preview.entity_count:,} entities"
    yield f"{preview.file}: {count(preview.fact_count, 'fact')} about {entities}. Nothing was written."
    yield from preview.remarks
    yield from (f"{skipped.place}: skipped: {skipped.reason}" for skipped in preview.skipped)
    listed = [f"{name} ({number:,})" for name, number in preview.relations.items()]
    yield f"Relations: {', '.join(listed[:_MOST_RELATIONS])}{' …' if len(listed) > _MOST_RELATIONS else ''}"
    for entity in preview.entities:
        yield from _entity(entity)


def preview_lines(preview: LoadPreview) -> Iterator[str]:
    yield from (f"# {safe(line)}".rstrip() for line in _comments(preview))
    if preview.mapping:
        yield ""
        yield "# How it was read. Save this, change it, and pass it to --mapping."
        yield from preview.mapping.split("\n")
