"""The words of a line of Markdown, with asterisks for all kinds of emphasis and for links."""

import html
import re
from urllib.parse import unquote

from kg_verify.normalise import identifiers
from kg_verify.normalise.text import as_seen

EMOJI = "\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23fa\ufe0f\u200d\u20e3\U0001f000-\U0001faff"
_ANY_MARK = re.compile(rf"[\[<_*`&\\>{EMOJI}]")
_ADDRESS = r"\((?P<address>(?:[^()\s]|\([^()\s]{0,100}\)){0,2000}+)(?: \"[^\"]{0,200}\")?\)"
_PICTURE = re.compile(rf"!\[[^\[\]]{{0,300}}\]{_ADDRESS}")
_LINK = re.compile(
    rf"(?P<open>[*\"“(]{{0,4}})\[(?P<text>(?:[^\[\]]|\[\d{{1,3}}\]){{1,400}}+)\]{_ADDRESS}(?P<close>\)?)"
)
# The text of a link that only says where a claim is from: "1", "source", "en.wikipedia.org".
_SOURCE = re.compile(
    r"(?i)\W*(?:\d{1,3}|source|link|here|pdf|paper|wikipedia|(?:[a-z-]+\.)+(?:com|org|net|edu|gov))\W*"
)
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?m)^[ \t]*+(?:>[ ]?)+(?=\D)", ""),
        (r"(?i)</?(?:b|strong)>", "**"),
        (r"(?i)</?(?:i|em|cite)>", "*"),
        (r"(?i)<br ?/?>", ", "),
        (r"(?i)<sup>\[?\d{1,3}\]</sup>|</?(?:a|p|u|span|div|sub|li|ul|ol|code|mark|small)\b[^<>]{0,300}>", ""),
        (r"<(https?://[^<>\s]{1,2000})>", r"\1"),
        (r"(?<![\w\\/])__(?=\S)([^_]{1,400})__(?!\w)", r"**\1**"),
        (r"(?<![\w\\/])_(?=\S)([^_]{1,400})_(?!\w)", r"*\1*"),
        (r"\*{3}([^*]{1,400})\*{3}", r"**\1**"),
        (r"\\([\\*_|$#.()\[\]~&-])", r"\1"),
        (rf"(?<=\*)[{EMOJI}]++ | [{EMOJI}]++(?=\*)", ""),
        (rf"\d\ufe0f?\u20e3|[`{EMOJI}]", ""),
    )
]
_ENTITY = re.compile(r"&#?\w{2,8};")


def _identifier(address: str) -> str:
    address = unquote(address)
    if arxiv := identifiers.arxiv(address):
        return f"arXiv:{arxiv}"
    doi = identifiers.doi_in_url(address)
    return f"doi:{doi}" if doi else ""


def _link(link: re.Match[str]) -> str:
    before, text, after = link["open"], link["text"], link["close"]
    identifier = _identifier(link["address"])
    cue = f" ({identifier})" if identifier else ""
    if _SOURCE.fullmatch(text):
        return cue if (before, after) == ("(", ")") else f"{before}{cue}{after}"
    if identifier and (identifiers.arxiv(text, labelled=False) or identifiers.arxiv(text) or identifiers.doi(text)):
        return f"{before}{identifier}{after}"
    if before.strip("("):
        # It is in emphasis or quotation marks already, and the identifier goes after those.
        return f"{before}{text.strip('*')}\1{cue}\1{after}"
    return f"{before}*{text.strip('*_')}*{cue}{after}"


# A link's identifier, as `_link` sets it off, and the marks that close around the link.
_CUE_INSIDE = re.compile('\1([^\1]*)\1([*"”]*)')


def words(written: str) -> str:
    """On one line."""
    written = as_seen(written).replace("\0", " ").replace("\1", " ")
    if _ANY_MARK.search(written):
        if "](" in written:
            written = _CUE_INSIDE.sub(r"\2\1", _LINK.sub(_link, _PICTURE.sub("", written)))
        for pattern, replacement in _REPLACEMENTS:
            written = pattern.sub(replacement, written)
        written = _ENTITY.sub(lambda entity: html.unescape(entity[0]), written)
    return " ".join(written.split())
