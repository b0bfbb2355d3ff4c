"""For sources that cite by key, such as LaTeX: the entries that the keys stand for."""

from collections.abc import Iterable

from kg_verify.model import Reference

# As a key, it cites every entry.
EVERY_ENTRY = "*"


def by_key(entries: Iterable[Reference]) -> dict[str, Reference]:
    """Entries by their key. Of a repeated key, the first counts."""
    defined: dict[str, Reference] = {}
    for entry in entries:
        defined.setdefault(entry.key, entry)
    return defined


def cited_entries(keys: Iterable[str], defined: dict[str, Reference]) -> list[Reference]:
    """In the order of their first citation. A key's case counts only where it tells two entries apart."""
    cited = dict.fromkeys(keys)
    if EVERY_ENTRY in cited:
        return list(defined.values())
    spelt = {key.lower(): key for key in reversed(defined)}
    own = dict.fromkeys(key if key in defined else spelt.get(key.lower()) for key in cited)
    return [defined[key] for key in own if key is not None]


def undefined(citations: dict[str, Reference], defined: Iterable[str]) -> list[Reference]:
    """A row for each key without an entry. `citations` has, for each key, a row with the place of its first use."""
    cited = {key: row for key, row in citations.items() if key != EVERY_ENTRY}
    known = set(map(str.lower, defined))
    rows = [row for key, row in cited.items() if key.lower() not in known]
    for row in rows:
        row.remarks.append(f"The key is undefined: {len(cited) - len(rows)} of {len(cited)} cited keys have an entry.")
    return rows


def uncited_notes(checked: Iterable[Reference], defined: dict[str, Reference]) -> list[str]:
    """Says how many entries of the bibliography are not checked."""
    seen = {entry.key for entry in checked}
    uncited = [entry.key for key, entry in defined.items() if key not in seen]
    if not uncited:
        return []
    examples = ", ".join(uncited[:5]) + (", …" if len(uncited) > 5 else "")
    return [
        f"Not cited, and so not checked: {len(uncited):,} of the bibliography's {len(defined):,} entries ({examples})."
    ]
