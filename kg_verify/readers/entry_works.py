"""The works in one entry of a list, or in one footnote, which may lean on the work before."""

import re
from string import ascii_lowercase

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.readers import freetext
from kg_verify.readers.citations import repeats, styles

# Nearly every entry has one date and no "(b)", and so needs no closer look.
_DATE = re.compile(r"[12](?<![\d/]\d)\d{3}(?!\d)|[Ii]n press|npublished|to appear|b\) |bid\.|bd\.|ам же|arXiv:[a-z]")
_SEVERAL = "looks like another work, which has to be given apart"
_LONGEST_QUOTE = 120


def _parts(raw: str) -> list[str]:
    first = _DATE.search(raw)
    if not first or not _DATE.search(raw, first.end() + 1) or len(raw) > freetext.MAX_CHARACTERS:
        return [raw]
    from kg_verify.readers.citations import cuts

    return cuts.parts(raw)


def keyed(works: list[Reference], label: str) -> list[Reference]:
    """Keys the works 12, 12b, 12c and so on, since the text cites the entry as 12. After 12z comes 12aa."""
    for place, cited in enumerate(works):
        rounds, letter = divmod(place, len(ascii_lowercase))
        cited.key = label + ascii_lowercase[letter] * (rounds + 1) if label and place else label
    return works


def read(raw: str, label: str, previous: Reference | None, *, printed: bool = False) -> list[Reference]:
    """A reference for each work in the entry, keyed by its label. There is always at least one."""
    if previous and repeats.is_bare(raw):
        return [replace(previous, key=label, remarks=[f"“{raw.strip()}” was read as the work before it."])]
    works: list[Reference] = []
    for part in _parts(raw):
        text = repeats.written_out(part, previous, same_entry=bool(works)) if previous else part
        previous = styles.read(text, printed=printed)
        works.append(previous)
    return keyed(works, label)


def several_works(other: str) -> str:
    """The problem with an entry that has one row, though the text `other` in it looks like another work."""
    quoted = " ".join(other.split())
    quoted = quoted if len(quoted) <= _LONGEST_QUOTE else quoted[:_LONGEST_QUOTE] + "…"
    return f"“{quoted}” {_SEVERAL}"


def read_one(raw: str) -> Reference:
    """An entry that has to give exactly one row."""
    first, *others = _parts(raw)
    if others:
        return replace(styles.read(first), raw=raw, problem=several_works(others[0]))
    return styles.read(raw)


def works_in(entry: Reference) -> list[Reference]:
    """The works of an entry that `read_one` found several in, or else the entry itself."""
    if not (entry.problem or "").endswith(_SEVERAL):
        return [entry]
    place = {field: getattr(entry, field) for field in ("file", "key", "line", "guessed_encoding")}
    return [replace(cited, **place) for cited in read(entry.raw, "", None)]


def read_note(text: str, label: str, previous: Reference | None) -> list[Reference]:
    """A reference for each full citation in a footnote. `previous` is the last work of the notes before it."""
    from kg_verify.readers.citations import footnote_citations

    if len(text) > freetext.MAX_CHARACTERS:
        return keyed([freetext.read(text)], label)
    works: list[Reference] = []
    for clause in footnote_citations.clauses(text):
        full = repeats.written_out(clause, previous, same_entry=bool(works)) if previous else clause
        works += footnote_citations.read(full)
        previous = works[-1] if works else previous
    return keyed(works, label)
