"""Tells a file's kind by its content."""

import re
from pathlib import PurePath

# How the error reads for a file that was understood, and has nothing to check.
NO_REFERENCES = "found no references"
LATEX = re.compile(r"\\(?:document(?:class|style)|bibliography|addbibresource)\s*[\[{]")
BIBTEX = re.compile(r"^[ \t]*@[ \t]*[A-Za-z][\w-]*\s*[{(]", re.M)
YAML_LIST = re.compile(
    r"""
      ^[ ]* (?: [^\s\#-][^\n]{0,200}:(?:[ ]+&\S+)?[ ]*\n[ ]+ | -[ ]+ )    # An entry's key, or the dash of a CSL item
      (?:id|type|title|author|editor|abstract|date|accessed|url|DOI|parent):\s  # and one of its fields
    """,
    re.M | re.VERBOSE,
)
_HTML_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)\b", re.I | re.DOTALL
)
_HTML_FRAGMENT = re.compile(r"\s*+<(?:p|div|h[1-6]|article|section|main|ol|ul|table)[\s>]", re.I)
_JATS = re.compile(r"<(?:ref-list|front|back)\b")
_TYPST = re.compile(
    r'^#(?:bibliography\(|(?:set|show) [\w.]+[(:]|show:|(?:import|include) "[^"\n]*(?:\.typ|:[\d.]+)")', re.M
)
_PANDOC = re.compile(r"\[-?@\w|^(?:bibliography|references):", re.M)
_BY_KEY = re.compile(r"(?<![A-Za-z\d])@[\w{]|\\cite|^(?:bibliography|references):|\{\{< *include|\bchild *[=:]", re.M)
MARKDOWN_SUFFIXES = {".md", ".markdown", ".qmd", ".rmd"}
# Documents that may include other files, or cite from them.
SOURCE_SUFFIXES = {".tex", ".typ", *MARKDOWN_SUFFIXES}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
OFFICE_SUFFIXES = {".doc", ".docx", ".odt", ".fodt"}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg"}
# Files that are there for their references.
LIST_SUFFIXES = {".bib", ".bbl", ".ris", ".nbib", ".enw", ".ciw", ".nxml"}
YAML_SUFFIXES = {".yml", ".yaml"}
# Files that may hold references, or any other data.
DATA_SUFFIXES = {".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".xml", *YAML_SUFFIXES}
# The files of a folder that are read. One that the user names is read whatever its suffix.
SUFFIXES = {".pdf", ".txt"}.union(
    SOURCE_SUFFIXES, HTML_SUFFIXES, OFFICE_SUFFIXES, PICTURE_SUFFIXES, LIST_SUFFIXES, DATA_SUFFIXES
)
PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


def is_pdf(head: bytes) -> bool:
    return b"%PDF-" in head[:1024]


def is_office(head: bytes) -> bool:
    """Word, Excel and OpenDocument files are zip files. Other archives are unpacked before a reader sees them."""
    return head.startswith(b"PK\x03\x04")


def is_html(text: str, name: str) -> bool:
    """Markdown may begin with a tag too, and a JATS article with the same one."""
    if _HTML_PAGE.match(text):
        return True
    if PurePath(name).suffix.lower() in HTML_SUFFIXES:
        return bool(re.search(r"</\w+>|<br", text, re.I))
    enclosed = _HTML_FRAGMENT.match(text) and text.rstrip().endswith(">")
    return bool(enclosed) and not _JATS.search(text) and not re.search(r"\n\n[^\s<]", text)


def is_latex(text: str, name: str) -> bool:
    """Markdown may show some LaTeX, and a LaTeX file may leave its preamble and bibliography to others."""
    suffix = PurePath(name).suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        return False
    return bool(LATEX.search(text)) or (suffix == ".tex" and "\\begin{document}" in text)


def is_typst(text: str, name: str) -> bool:
    """An answer in Markdown may show some Typst between fences."""
    return name.lower().endswith(".typ") or bool(_TYPST.search(text.partition("```")[0]))


def is_yaml(text: str, name: str) -> bool:
    """Unless it is named so, it has to begin as a list of references does, and have no text below it."""
    if PurePath(name).suffix.lower() in YAML_SUFFIXES:
        return bool(YAML_LIST.search(text)) or text.startswith("references:")
    start = re.sub(r"\A(?:(?:#.*|---|references:|)[ ]*\n)*+", "", text[:10_000])
    return bool(YAML_LIST.match(start)) and not re.search(r"(?m)^(?![\s#.-]|\S+:\s|$)", text)


def may_cite_by_key(text: str, name: str) -> bool:
    """Whether it is worth reading as Pandoc's Markdown. Other formats have "@" too, so they need a plainer sign."""
    suffix = PurePath(name).suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        return bool(_BY_KEY.search(text))
    return suffix not in SUFFIXES - {".txt"} and bool(_PANDOC.search(text)) and not LATEX.search(text)


def needs_native_code(head: bytes) -> bool:
    """Whether a file that starts so is read by a library that a bad one can hang or crash."""
    return is_pdf(head) or head.startswith(PICTURES)
