"""What an HTML element is for, by the names that publishers, converters and wikis give it."""

import re

from lxml.etree import _Element as Element

BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li",
    "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_UNSEEN_TAGS = {"head", "script", "style", "nav", "template", "svg", "select", "annotation", "annotation-xml"}
# Controls and back links, and text for screen readers.
_UNSEEN = re.compile(
    r"backlink|backref|footnote-back|editsection|headerlink|ltx_bib_cited|ltx_note_mark|ltx_tag_note"
    r"|sr-only|visually-?hidden"
)
_BIBLIOGRAPHY = re.compile(r"(?:references|ref(?:erence)?s?[-_]?list|bibliography|bib-?list|bib-body|\brefs)(?![^\s])")
_ENTRY = re.compile(r"(?:\bref|reference|citation|entry|bibitem|listitem)(?:-content|-item)?(?![^\s])")
_NOTE = re.compile(r"\b(?:doc-(?:foot|end)note|ltx_note_content|footnote-item)(?![^\s])")
# Pandoc's "fn1", GitHub's "user-content-fn-1", Word's "ftn1", LibreOffice's "sdfootnote1", Wikipedia's "cite_note-1".
_NOTE_ID = re.compile(r"(?:user-content-)?(?:fn[-:]\S+|(?:fn|ftn|edn|(?:sd)?(?:foot|end)note-?)\d+|cite_note-.+)")
# The words of a link that a site puts beside an entry.
_SERVICE = re.compile(
    r"""
    \W*
    (?: (?:view|show|open|go[ ]to|search|find|download|free|back[ ]to|return[ ]to|jump[ ]up)\b [\w ]{0,25}
      | google[ ]scholar | cross[ ]?ref | pub[ ]?med(?:/ncbi|[ ]central|[ ]abstract)? | medline | scopus
      | pmc(?:[ ]free[ ]article)? | web[ ]of[ ]science | worldcat | openurl
      | (?:crossref[ ]|publisher[ ])?full[ ]?text | abstract | article | chapter | book | pdf | link
      | doi | cas | ads | isi | math | mathscinet
    )
    \W*
    """,
    re.I | re.VERBOSE,
)
_BACK_LINK = re.compile(r"[\W\d\ufe0e]*|\W*[ivx]+\W*")


def _names(element: Element) -> str:
    return " ".join(element.get(name, "") for name in ("class", "role", "id")).lower()


def _short_text(element: Element) -> str | None:
    """None if there is too much of it for a link's label."""
    text = ""
    for count, part in enumerate(element.itertext()):
        text += str(part)
        if count > 20 or len(text) > 500:
            return None
    return " ".join(text.split())


def is_unseen(element: Element) -> bool:
    classes = element.get("class", "")
    # LaTeXML's label of an entry may be "Quill et al. (2021)", which repeats it.
    if "ltx_tag_bibitem" in classes or "ltx_role_refnum" in classes:
        return not re.fullmatch(r"\[[^\[\]]*\]|\(?\d+\W?", _short_text(element) or "")
    return element.tag in _UNSEEN_TAGS or (element.tag not in ("body", "html") and bool(_UNSEEN.search(classes)))


def is_heading(element: Element) -> bool:
    return element.tag in ("h1", "h2", "h3", "h4", "h5", "h6") or element.get("role") == "heading"


def is_bibliography(element: Element) -> bool:
    return element.tag in ("ol", "ul", "dl", "div", "section", "table") and bool(_BIBLIOGRAPHY.search(_names(element)))


def is_entry(element: Element) -> bool:
    """For an element inside a bibliography."""
    return element.tag in ("li", "dd") or (element.tag == "div" and bool(_ENTRY.search(_names(element))))


def is_abstract(element: Element) -> bool:
    """For an element inside an entry: an index's record of the work, which opens on a click."""
    return element.tag == "div" and bool(re.search(r"(?:abstract|record)(?!\S)", element.get("class", ""), re.I))


def is_citation(element: Element) -> bool:
    """A wiki's full citation, wherever it stands."""
    return element.tag == "cite" and "citation" in element.get("class", "").split()


def is_note(element: Element) -> bool:
    named = element.tag in ("li", "div", "p", "aside") and _NOTE_ID.fullmatch(element.get("id", ""))
    return bool(named or _NOTE.search(_names(element)))


def is_control(element: Element) -> bool:
    """Whether a link or a button in an entry or a note is no part of its words."""
    text = _short_text(element) if element.tag in ("a", "button") else None
    if text is None:
        return False
    leads_back = element.get("href", "").startswith("#") and _BACK_LINK.fullmatch(text)
    # A title may begin as a control does, but has more words.
    return bool(leads_back or (len(text.split()) <= 4 and _SERVICE.fullmatch(text)))


def is_contents_item(element: Element) -> bool:
    """A list item that is nothing but a link to a place on the page."""
    if element.tag != "li" or len(element) != 1 or (element.text or "").strip():
        return False
    link = element[0]
    inward = link.tag == "a" and link.get("href", "").startswith("#") and not (link.tail or "").strip()
    return inward and len(_short_text(link) or "-" * 60) < 60
