"""A resolved work in BibTeX."""

import re
from collections.abc import Iterator

from kg_verify.model import OTHERS, Explanation, Found, Work
from kg_verify.normalise import names, tex
from kg_verify.normalise.text import STOP_WORDS, fold

_CAPITALS = re.compile(r"(?<![\w\\{])\w+[A-Z]\w*")
# A kind of work's type of entry, and the field for its venue.
_TYPES = {
    "article": ("article", "journal"),
    "paper": ("inproceedings", "booktitle"),
    "chapter": ("incollection", "booktitle"),
    "book": ("book", "series"),
    "proceedings": ("proceedings", "series"),
    "thesis": ("phdthesis", "school"),
    "report": ("techreport", "institution"),
}


def written(field: str, work: Work, ascii_only: bool) -> str | None:
    """A field's value, or None where the evidence does not give one."""
    value = getattr(work, field)
    if not value or (field == "venue" and work.type == "preprint"):
        return None
    if field == "authors":
        people = [(name.strip("{}"), name.startswith("{") or (" and " in name and name != OTHERS)) for name in value]
        return " and ".join(
            ("{%s}" if group else "%s") % tex.escape(name, ascii_only=ascii_only) for name, group in people
        )
    if field == "doi":  # Styles print it verbatim, so it cannot be escaped.
        return None if re.search(r"[\\{}]", value) else str(value)
    text = tex.escape(str(value), ascii_only=ascii_only)
    return (
        _CAPITALS.sub(r"{\g<0>}", text) if field == "title" else text.replace("-", "--") if field == "pages" else text
    )


def entry(work: Work) -> str:
    kind, venue = _TYPES.get(work.type, ("misc", "howpublished"))
    fields = {"author": "authors", "title": "title", venue: "venue", "eprint": "arxiv"}
    fields |= {name: name for name in ("year", "volume", "pages", "doi")}
    lines = [f"  {name} = {{{value}}},\n" for name, field in fields.items() if (value := written(field, work, False))]
    word = next((word for word in fold(work.title or "", romanise=True).split() if word not in STOP_WORDS), "work")
    family = fold("".join(map(names.family_name, work.authors[:1])), romanise=True).replace(" ", "")
    archive = "  archiveprefix = {arXiv},\n" * bool(work.arxiv)
    return f"@{kind}{{{family}{work.year or ''}{word[:20]},\n{''.join(lines)}{archive}}}\n"


def found(explanation: Explanation) -> Iterator[Found]:
    for work in explanation.works:
        yield from (Found(one.work, entry(one.work), work.notices) for one in work.versions if one.work.title)
