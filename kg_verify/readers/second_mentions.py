"""Tells a second mention of a work from a reference of its own."""

from collections import defaultdict
from collections.abc import Iterator

from kg_verify.model import OTHERS, Reference
from kg_verify.normalise import authors, names, titles, venues
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.readers import freetext


def _keys(cited: Reference) -> Iterator[str]:
    """What two citations of one work have in common."""
    title = cited.title or ""
    yield from (titles.key(form) for form in (title, *titles.short_forms(title)) if form)
    yield from filter(None, (cited.doi, cited.arxiv))
    if cited.authors:
        yield f"{names.family_name(cited.authors[0])} {cited.year}"


def _has_title(cited: Reference) -> bool:
    mention = freetext.mention_of(cited)
    return bool(cited.title) and not (mention and "title" in mention.doubtful)


def _title_agrees(cited: Reference, known: Reference) -> bool:
    if not _has_title(cited):
        return _has_title(known) or cited.title == known.title
    # Words in quotation marks before "(Quill, 2021)" are as often quoted from a listed work as they are a title.
    points = cited.authors and cited.year and not cited.venue and known.type is None and freetext.is_styled(known.raw)
    return bool(points) or titles.compare(cited.title or "", known.title or "") >= Likeness.SHORTENED


def _says_nothing_else(cited: Reference, known: Reference) -> bool:
    """Whether checking the known citation checks this one too."""
    if not _title_agrees(cited, known):
        return False
    if any(getattr(cited, field) not in (None, getattr(known, field)) for field in ("year", "doi")):
        return False
    if cited.arxiv and known.arxiv and cited.arxiv != known.arxiv:
        return False
    if cited.venue and not cited.arxiv:
        ours, theirs = venues.identify(cited.venue), venues.identify(known.venue or "")
        if venues.relate(ours, theirs) is not VenueRelation.SAME:
            return False
    people = [*cited.authors[:1], OTHERS] if OTHERS in known.authors else cited.authors
    return not cited.authors or not authors.align(people, known.authors).differences


def _fullness(cited: Reference) -> tuple[bool, int]:
    return _has_title(cited), len(cited.authors) + sum(map(bool, (cited.year, cited.venue, cited.doi, cited.arxiv)))


def new(mentioned: list[Reference], listed: list[Reference]) -> list[Reference]:
    """The mentions that say something which neither a listed reference nor a fuller mention does."""
    by_key = defaultdict[str, list[Reference]](list)
    kept = set()
    ranked = sorted(mentioned, key=_fullness, reverse=True)
    for at, cited in enumerate([*listed, *ranked] if mentioned else []):
        keys = list(_keys(cited))
        if at >= len(listed) and any(_says_nothing_else(cited, known) for key in keys for known in by_key[key][:20]):
            continue
        kept.add(id(cited))
        for key in keys:
            by_key[key].append(cited)
    return [cited for cited in mentioned if id(cited) in kept]
