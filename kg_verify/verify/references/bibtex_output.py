"""A resolved work in BibTeX."""

import re

from kg_verify.model import OTHERS, Work, WorkType
from kg_verify.normalise import names, tex
from kg_verify.normalise.text import STOP_WORDS, fold
from kg_verify.verify.references import presentable

_CAPITALS = re.compile(r"(?<![\w\\{])\w+[A-Z]\w*")
# A kind of work's type of entry, and the field for its venue.
TYPES: dict[WorkType, tuple[str, str]] = {
    "article": ("article", "journal"),
    "paper": ("inproceedings", "booktitle"),
    "chapter": ("incollection", "booktitle"),
    "book": ("book", "series"),
    "proceedings": ("proceedings", "series"),
    "thesis": ("phdthesis", "school"),
    "report": ("techreport", "institution"),
}


def title_words(text: str, *, ascii_only: bool) -> str:
    """With braces round the words whose capitals a style must keep."""
    return _CAPITALS.sub(r"{\g<0>}", tex.escape(text, ascii_only=ascii_only))


def written(field: str, value: str, *, ascii_only: bool) -> str | None:
    """The value of any field but the authors. None if BibTeX cannot hold it."""
    if field in ("doi", "url"):  # Styles print these verbatim, so they cannot be escaped.
        return None if re.search(r"[\\{}\s]|\^\^", value) else value
    if field == "title":
        return title_words(presentable.title(value), ascii_only=ascii_only)
    text = tex.escape(value, ascii_only=ascii_only)
    return text.replace("-", "--") if field == "pages" else text


def _name(name: str) -> str:
    if name == OTHERS:
        return name
    if presentable.is_group(name):
        return f"{{{tex.escape(name.strip('{}'), ascii_only=False)}}}"
    return tex.escape(", ".join(filter(None, presentable.parts(presentable.person(name)))), ascii_only=False)


def key(work: Work) -> str:
    word = next((word for word in fold(work.title or "", romanise=True).split() if word not in STOP_WORDS), "work")
    family = fold("".join(map(names.family_name, work.authors[:1])), romanise=True).replace(" ", "")
    return f"{family}{work.year or ''}{word[:20]}"


def entry(work: Work) -> str:
    kind, venue = TYPES.get(work.type, ("misc", "howpublished"))
    fields = {"title": "title", venue: "venue", "year": "year", "volume": "volume", "number": "issue"}
    fields |= {"pages": "pages", "doi": "doi", "eprint": "arxiv"}
    values: dict[str, str | None] = {"author": " and ".join(map(_name, work.authors))}
    for name, field in fields.items():
        # An arXiv id says where the preprint is.
        if (value := getattr(work, field)) and not (field == "venue" and work.type == "preprint" and work.arxiv):
            values[name] = written(field, str(value), ascii_only=False)
    values["archiveprefix"] = work.arxiv and "arXiv"
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in values.items() if value)
    return f"@{kind}{{{key(work)},\n{lines}}}\n"
