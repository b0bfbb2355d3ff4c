"""Invented Word and OpenDocument files, from pieces of their XML."""

import json
from xml.sax.saxutils import escape, quoteattr

from tests.documents import zipped

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="urn:r" xmlns:mc="urn:mc"'
_ODT = 'xmlns:office="urn:office" xmlns:text="urn:text" xmlns:table="urn:table" xmlns:draw="urn:draw" xmlns:style="urn:style" xmlns:xlink="urn:xlink"'


def run(text):
    return f"<w:r><w:t>{escape(text)}</w:t></w:r>"


def paragraph(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def field(code, shown="", data=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{data and f"<w:fldData>{data}</w:fldData>"}</w:fldChar></w:r>'
    separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("separate", "end"))
    return f"{begin}<w:r><w:instrText>{escape(code)}</w:instrText></w:r>{separate}{run(shown)}{end}"


def citation(*items):
    return "CSL_CITATION " + json.dumps({"citationItems": [{"itemData": item} for item in items]})


def docx(*body, footnotes=(), endnotes=(), parts=None):
    """A note's id is its place, from 1. `parts` are further files, whose XML may use the prefix w."""
    members = {"word/document.xml": f"<w:document><w:body>{''.join(body)}</w:body></w:document>", **(parts or {})}
    for kind, notes in (("footnote", footnotes), ("endnote", endnotes)):
        written = (f'<w:{kind} w:id="{n}">{paragraph(note)}</w:{kind}>' for n, note in enumerate(notes, 1))
        members[f"word/{kind}s.xml"] = f"<w:{kind}s>{''.join(written)}</w:{kind}s>"
    declared = {name: xml.replace(">", f" {_WORD}>", 1) for name, xml in members.items()}
    return zipped({"[Content_Types].xml": "<Types/>", **declared})


def odt_paragraph(text):
    return f"<text:p>{escape(text)}</text:p>"


def odt_note(text):
    return f'<text:p>So.<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>{odt_paragraph(text)}</text:note-body></text:note></text:p>'


def odt_mark(code):
    return f"<text:p>So <text:reference-mark-start text:name={quoteattr(code)}/>(Quill, 2021)</text:p>"


def odt(*body, styles=""):
    content = f"<office:document-content {_ODT}>{styles}<office:body><office:text>{''.join(body)}</office:text></office:body></office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
