"""Tells what only names a preprint, and may go with it, from the author's own links and remarks."""

import re
from collections.abc import Iterable

from kg_verify.verify.fixing.amendments import CannotFix

_SERVER = re.compile(r"rxiv|preprint|\bcorr\b|ssrn", re.I)
# The pieces of such a value, as people and reference managers write them.
_MENTION = re.compile(
    r"""(?: (?:https?://)? (?:www\.|export\.|papers\.)? (?:[a-z]{1,8}rxiv\.org|ssrn\.com) (?:/[^\s{};,]*+)?
          | (?:https?://(?:dx\.)?doi\.org/)? 10\.48550/
          | [a-z]{1,8}rxiv | (?:pre|e-?)prints? | corr | abs/ | available | online | at | \\?url | [\s:.,;{}]
          | \d{4}\.\d{4,5}(?:v\d+)? | [a-z.-]{2,16}/\d{7}(?:v\d+)?  # "2003.01234", "hep-th/9901001"
          | \[[\w.-]++(?:,\s?[\w.-]++)*+\]                          # "[cs, stat]"
          | number: | version:\s*\d+ | type:\s*article              # Zotero's extra fields
        )++""",
    re.I | re.VERBOSE,
)
_LINK = re.compile(r"(?:https?://|www\.|(?<=\\url\{))[^\s{}\"]++")


def is_only_mention(value: str) -> bool:
    return bool(_SERVER.search(value) and _MENTION.fullmatch(value))


def require_no_other_link(removed: Iterable[str]) -> None:
    """Raises if one of the values that go with the old venue has a link that may be the author's."""
    if not all(is_only_mention(link) for value in removed for link in _LINK.findall(value)):
        raise CannotFix("A field that describes the old venue has a link in it, which would be lost.")
