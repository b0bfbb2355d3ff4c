"""Markdown, R Markdown and Quarto that cite by key, as Pandoc reads them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it import MarkdownIt

from kg_verify.files import yaml_values
from kg_verify.files.yaml_values import as_list
from kg_verify.model import Paper
from kg_verify.normalise.identifiers import YEAR
from kg_verify.readers.bibliography import yaml_lists
from kg_verify.readers.documents import keyed, tex_citations
from kg_verify.readers.documents.keyed import KeyedDocument, KeyedText
from kg_verify.readers.folder import InputFolder

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference", "html_block"])
_METADATA = re.compile(r"(?:\A\s*|(?<=\n\n))---[ \t]*\n(?=[\w#\"'])(?P<yaml>(?:(?!---|\.\.\.).*\n)++)(?:---|\.\.\.)")
_DECLARES = re.compile(r"^(?:bibliography|references|nocite|metadata-files)[ ]*:", re.M)
# Where a project keeps the settings of all its pages. Bookdown has them in its first page.
_PROJECT_FILES = ("_metadata.yml", "_quarto.yml", "_quarto.yaml", "myst.yml")
_FIRST_PAGE = "index.Rmd"
_UNTYPESET = re.compile(
    r"""
      (?<!`) (`++) (?:[^`\n]|\n(?!\n)|(?!\1)`++){1,1000}? \1 (?!`)  # Code in a line
    | <!-- .*? (?:-->|\Z)
    | <(style|script)\b .*? (?:</\2>|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)
_KEY = re.compile(
    r"""
      (?:https?://|mailto:) [^\s\])>]*                                      # An address, which cites nothing
    | \[@[\w-]+\]\(                                                         # A link to somebody's page
    | (?<![A-Za-z\d\\/]) @
      (?: \{(?P<braced>[^{}\s]+)\} | (?P<key>\w(?:\w|[:.\#$%&+?<>~/-](?=\w))*) )  # @{a odd key}, @quill:2021
    """,
    re.VERBOSE,
)
# "[see @quill2021, p. 3]", but not the words of a link.
_BRACKETS = re.compile(r"\[[^\[\]]*\](?![(:]|\[[^@\]]*\])")
_CROSS_REFERENCE = re.compile(
    r"(?:fig|tbl|tab|eq|sec|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)[-:]|ref$", re.I
)
# "{#sup-map}" and "#| label: sup-map" name things, "(@good)" an example and "[@mara]: https://…" a link.
_LABEL = re.compile(r"\{[^{}#\n]{0,200}#([\w:.-]+)|\| label: *([\w:.-]+)|^ *\(@([\w-]+)\) |^ *\[@([\w-]+)\]: ", re.M)
_INCLUDE = re.compile(
    r"""
      \{\{<[ ]*include[ ]+["']?(?P<quarto>[^"'<>\n]*[^"'<>\s])["']?[ ]*>\}\}  # {{< include _methods.qmd >}}
    | \bchild[ ]*[=:][ ]*(?P<knitr>c\([^()]*\)|["'][^"'\n]+["']|[\w./-]+\.[Rq]md)     # child = "methods.Rmd"
    """,
    re.VERBOSE,
)
# The lines of a chunk of code that end up in the document.
_PRINTED = re.compile(r"\[@|cap(?:tion)?\s*[=:]|\bchild\s*[=:]|\| label:")
_UNPRINTED = re.compile(r"(?ms)^[ \t]*```+[ ]?\{.*?(?:^[ \t]*```|\Z)|<!--.*?(?:-->|\Z)|\{\{<[^<>]*>\}\}")
_INLINE_NOTE = re.compile(r"\^\[")


def _without_code(text: str) -> str:
    lines = text.split("\n")
    for block in _BLOCKS.parse(text):
        if block.type not in ("fence", "code_block") or not block.map or block.info.startswith("{="):
            continue
        start, end = block.map
        above = next((lines[at] for at in range(start - 1, max(-1, start - 4), -1) if lines[at].strip()), "")
        # Pandoc indents the later paragraphs of notes, definitions and lists that CommonMark does not know.
        if block.type == "code_block" and re.match(r"\[\^|[:~] |\s|\(?[\w@#]{1,4}[.)] |<", above):
            continue
        for number in range(start, min(end, len(lines))):
            printed = block.info.startswith("{") and _PRINTED.search(lines[number])
            lines[number] = lines[number].replace("`", " ") if printed else " " * len(lines[number])
    return _UNTYPESET.sub(lambda match: keyed.blank(match[0]), "\n".join(lines))


def _metadata(source: KeyedText, text: str) -> Iterator[tuple[dict[str, Any], int]]:
    """Each block of settings in the text that bears on citations, with its place."""
    for block in _METADATA.finditer(text):
        if declared := _DECLARES.search(block["yaml"]):
            placed = "\n" * (source.line(block.start("yaml")) - 1) + block["yaml"]
            for settings in yaml_values.documents(placed, source.file.name):
                if isinstance(settings, dict):
                    yield settings, block.start("yaml") + declared.start()


def _settings_of(source: KeyedText) -> Iterator[tuple[dict[str, Any], int]]:
    if source.path.suffix not in (".yml", ".yaml"):
        yield from _metadata(source, source.text)
        return
    for settings in yaml_values.documents(source.text, source.file.name):
        # Quarto takes a setting for the project, for a book or for one format.
        nested = [settings]
        for level in nested:
            if isinstance(level, dict):
                yield level, max(0, source.text.find("bibliography"))
                nested += level.values()


def _apply(document: KeyedDocument, source: KeyedText, settings: dict[str, Any], place: int) -> None:
    for written in map(str, as_list(settings.get("bibliography"))):
        # R may compute the name: `r here("works.bib")`.
        for name in re.findall(r"[\"']([^\"']+\.bib)[\"']", written) or [written]:
            beside = (source.path, document.main.path)
            if found := document.find(name, *beside) or document.find(f"{name}.bib", *beside):
                document.add_bibliography(found)
            elif name.lower() not in ("true", "false"):
                document.missing(name, source, place)
    if isinstance(settings.get("references"), list):
        entries = list(yaml_lists.csl_items(settings["references"]))
        document.define(entries, source)
    for key in re.findall(r"@(\*|[^\s,;\]'\"]+)", " ".join(map(str, as_list(settings.get("nocite"))))):
        document.cite(key, source, place)


def _shared_settings(document: KeyedDocument) -> Iterator[KeyedText]:
    """The files of settings in the folders above the page."""
    main = document.main.path.resolve()
    for beside in (main, *main.parents):
        yield from (document.open(found) for name in _PROJECT_FILES if (found := document.find(name, beside)))
    if main.suffix.lower() == ".rmd" and (first := document.find(_FIRST_PAGE, main)) and first != main:
        yield document.open(first)


def _configure(document: KeyedDocument, source: KeyedText, blocks: Iterator[tuple[dict[str, Any], int]]) -> None:
    for settings, place in blocks:
        _apply(document, source, settings, place)
        for written in map(str, as_list(settings.get("metadata-files"))):
            if found := document.find(written, source.path):
                for more, at in _settings_of(other := document.open(found)):
                    _apply(document, other, more, at)


def _follow(document: KeyedDocument, source: KeyedText, text: str) -> None:
    for match in _INCLUDE.finditer(text):
        for written in (
            [match["quarto"]] if match["quarto"] else re.findall(r"[^\"'(), ][^\"'(),]*\.\w*md", match["knitr"])
        ):
            if found := document.find(written, document.main.path, source.path):
                document.include(found)
            else:
                document.missing(written, source, match.start())


def _citations(document: KeyedDocument, source: KeyedText, text: str, labels: set[str]) -> None:
    """Outside brackets, a word after "@" that has no entry is a handle, unless it has a year as keys do."""
    in_brackets = {
        group.start() + sign.start() for group in _BRACKETS.finditer(text) for sign in re.finditer("@", group[0])
    }
    for match in _KEY.finditer(text):
        if key := match["braced"] or match["key"]:
            likely = match.start() in in_brackets or (document.has_bibliography and re.search(rf"\D{YEAR}", key))
            sure = likely and key not in labels and not _CROSS_REFERENCE.match(key)
            document.cite(key, source, match.start(), sure=bool(sure))
    for command in tex_citations.commands(text):
        for key in tex_citations.arguments(command)[0]:
            document.cite(key, source, command.start(), sure=document.has_bibliography)


def _guess_bibliography(document: KeyedDocument) -> None:
    """It is named on Pandoc's command line, then, and mostly lies beside the text."""
    main = document.main.path
    for name in sorted(file.name for file in main.parent.glob("*.bib")):
        if found := document.find(name, main):
            document.add_bibliography(found)


def _body(text: str) -> str:
    """Without settings, comments and code that is run. The rest may be a typed list, even if it is fenced."""
    text = _METADATA.sub(lambda block: keyed.blank(block[0]) if re.match(r"[\w-]+:", block["yaml"]) else block[0], text)
    text = _UNPRINTED.sub(lambda part: keyed.blank(part[0]), text)
    # A line that begins "@quill2021 (p. 3)" is no BibTeX entry.
    text = re.sub(r"(?m)^[ \t]*@(?!\w+\s*[{(][^\s,]*,\s*\w+\s*=)", "", text)
    # Attributes, as in "# References {.unnumbered}", and the fences of a division.
    return re.sub(r"(?m)\{[#.-][^{}\n]*\}[ ]*$|^:::.*", "", text)


def read(main: KeyedText, folder: InputFolder | None, read_typed: Callable[[str, str], Paper]) -> Paper | None:
    """None if it turns out to cite nothing by key. `read_typed` finds the references that are written out."""
    document, texts = KeyedDocument(main, folder), []
    for source in document.sources:
        texts.append(_without_code(source.text))
        _follow(document, source, texts[-1])
        _configure(document, source, _metadata(source, texts[-1] if source is not main else source.text))
    for source in _shared_settings(document):
        _configure(document, source, _settings_of(source))
    labels = {"".join(label) for text in texts for label in _LABEL.findall(text)}
    for source, text in zip(document.sources, texts, strict=True):
        _citations(document, source, text, labels)
    if document.cited_keys and not document.has_bibliography and not document.misses_files and folder:
        _guess_bibliography(document)
    # Without a bibliography, "[@mara]" is somebody's handle.
    cites = any(re.search(r"[\d:]", key) for key in document.cited_keys)
    if not (cites or document.has_bibliography or document.misses_files or len(texts) > 1):
        return None
    for source, text in zip(document.sources, texts, strict=True):
        notes = list(keyed.bracketed(text, _INLINE_NOTE))
        for place, note in notes:
            document.add_note(note, source, place)
        body = _body(keyed.without(source.text, notes))
        document.add_typed(read_typed(body, source.file.name).references, body, source)
    return document.paper()
