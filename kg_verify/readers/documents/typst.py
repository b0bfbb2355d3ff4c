"""A Typst project: the works that its text cites, from its BibTeX or Hayagriva files."""

import re

from kg_verify.model import Paper
from kg_verify.readers import signatures
from kg_verify.readers.bibliography import bibtex, yaml_lists
from kg_verify.readers.documents import keyed
from kg_verify.readers.documents.citation_keys import EVERY_ENTRY
from kg_verify.readers.documents.keyed import KeyedDocument, KeyedText
from kg_verify.readers.folder import InputFolder
from kg_verify.readers.layout import typed

_UNTYPESET = re.compile(
    r"""
      (?P<kept> https?://[^\s"\])>]* | [(:,=][ ]*"(?:[^"\\\n]|\\.){0,500}" )  # "//" and "/*" here begin no comment
    | \\[@\#`/]                                                               # An escaped sign
    | (?P<fence>`{3,}) (?P<raw>.*?) (?:(?P=fence)|\Z) | `[^`]*`               # Raw text
    | //[^\n]* | /\*.*?(?:\*/|\Z)                                             # Comments
    """,
    re.DOTALL | re.VERBOSE,
)
_KEY = r"\w(?:[\w:.-]*[\w-])?"
_USE = re.compile(
    rf"""
      https?://[^\s"\])>]*  # An address, which cites nothing
    | (?P<glued>[A-Za-z\d"/])? @(?P<reference>{_KEY})                                # @quill2021
    | \bcite\( [^()<"]{{0,200}} (?: <(?P<label>{_KEY})> | (?:label\(\s*)?"(?P<text>[^"\n]+)" )  # cite(<quill2021>)
    | <(?P<other>{_KEY})>                                                            # Perhaps for the author's function
    """,
    re.VERBOSE,
)
_STRING = re.compile(r'"([^"\n]{1,250})"')
_NAMED = re.compile(rf'(?:(?<![(,])(?<![(,] )<|")({_KEY})[>"]|^[ \t]*({_KEY}):', re.M)
# Packages that number figures and equations make labels of their own.
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|tab|eqt?|sec|lst|alg|img|thm|app|ch(?:ap)?)(?:ure|le|tion|ter)?[-:_]", re.I)
_INCLUDE = re.compile(r'(?:#|^[ \t]*|[\[{(:,=;][ \t]*)(include|import)\b[ (]*(?:"([^"\n]+)"(?![ ]*\+))?', re.M)
# A call, or a template's argument such as `bibliography-file: "works.yml"`.
_BIBLIOGRAPHY = re.compile(
    r"\bbibliography(?:\.with)?(?P<call>\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))|\bbib[\w-]{0,30}:.{0,250}"
)
_FOOTNOTE = re.compile(r"#footnote\[")
_LINK = re.compile(r'#link\("([^"\n]+)"\)(?:\[([^\[\]]*)\])?')
_STYLED = re.compile(r"#(?:emph|strong|smallcaps)\[([^\[\]]*)\]")


def _typeset(text: str) -> str:
    return _UNTYPESET.sub(lambda match: match["kept"] or keyed.blank(match[0]), text)


def _as_markdown(text: str) -> str:
    """Headings, lists and links as typed text has them, line for line."""
    text = _STYLED.sub(r"\1", _LINK.sub(lambda link: f"{link[2] or ''} {link[1]}".strip(), text))
    text = re.sub(r"(?m)^#heading\b[^\[\n]*\[([^\]\n]*)\]", r"= \1", text)
    text = re.sub(r"(?m)^#.*|<[\w:.-]+>$", "", text)
    return re.sub(r"(?m)^=+ ", "# ", text)


def _follow(document: KeyedDocument, source: KeyedText, text: str) -> None:
    for match in _INCLUDE.finditer(text):
        command, written = match.groups()
        if written and (found := document.find(written, source.path)):
            document.include(found)
        elif written and command == "include":
            document.missing(written, source, match.start())
        elif command == "include" and re.match(r'"|[\w.]+ *(?:[+)}\]]|\n)', text[match.end() : match.end() + 100]):
            # Which files a computed path stands for is unknown, and so is what they cite.
            document.cite(EVERY_ENTRY, source, match.start(), sure=False)


def _bibliographies(document: KeyedDocument, source: KeyedText, text: str) -> list[tuple[str, int]]:
    """Reads the files that the source names. Returns the names and places of those that a call misses."""
    missing = []
    for match in _BIBLIOGRAPHY.finditer(text):
        if re.search(r"\bfull:\s*true", match[0]):
            document.cite(EVERY_ENTRY, source, match.start())
        for written in _STRING.findall(match[0]):
            if written.lower().endswith((".bib", ".yml", ".yaml")):
                if found := document.find(written, source.path, document.main.path):
                    document.add_bibliography(found)
                elif match["call"] or "bibliography(" in match[0]:
                    missing.append((written, match.start()))
    # The name may reach the call through a variable.
    for written in _STRING.findall(text):
        if written.endswith(".bib") and (found := document.find(written, source.path, document.main.path)):
            document.add_bibliography(found)
    return missing


def _written_in(document: KeyedDocument, source: KeyedText) -> None:
    """A bibliography that is given as raw text in the source."""
    for block in _UNTYPESET.finditer(source.text):
        text = "\n" * (source.line(block.start()) - 1) + re.sub(r"\A\w+", "", block["raw"]) if block["raw"] else ""
        if signatures.BIBTEX.search(text):
            document.define(bibtex.read(text), source)
        elif signatures.YAML_LIST.search(text):
            document.define(yaml_lists.read(text, source.file.name), source)


def _citations(document: KeyedDocument, source: KeyedText, text: str, names: set[str]) -> None:
    """`names` are the project's labels, and the words that a glossary may make labels of."""
    for use in _USE.finditer(text):
        key = use["reference"] or use["label"] or use["text"] or use["other"]
        if not key:
            continue
        unknown = key not in names and not _CROSS_REFERENCE.match(key) and key.partition(":")[0] not in names
        sure = use["label"] or use["text"] or (use["reference"] and not use["glued"] and unknown)
        document.cite(key, source, use.start(), sure=bool(sure))
    for string in _STRING.finditer(text):
        if string[1] != EVERY_ENTRY:
            document.cite(string[1], source, string.start(), sure=False)


def read(main: KeyedText, folder: InputFolder | None) -> Paper:
    document, texts = KeyedDocument(main, folder), []
    for source in document.sources:
        texts.append(_typeset(source.text))
        _follow(document, source, texts[-1])
    names = {label or word for text in texts for label, word in _NAMED.findall(text)}
    missing = []
    for source, text in zip(document.sources, texts, strict=True):
        missing += [(written, source, place) for written, place in _bibliographies(document, source, text)]
        if re.search(r"\bbibliography\(\s*bytes\(", text):
            _written_in(document, source)
        _citations(document, source, text, names)
        notes = list(keyed.bracketed(text, _FOOTNOTE))
        for place, note in notes:
            document.add_note(_as_markdown(" " + " ".join(note.split())), source, place)
        plain = _as_markdown(keyed.without(text, notes))
        document.add_typed(typed.from_text(plain, source.file.name).references, plain, source)
    for written, source, place in missing:
        # A template's own default need not exist.
        if source is main or not document.has_bibliography:
            document.missing(written, source, place)
    return document.paper()
