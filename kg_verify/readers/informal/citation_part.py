"""One part of an informal citation, and what can be told from its words alone."""

import re
from functools import cached_property
from typing import Literal

from msgspec import Struct

from kg_verify.normalise.text import STOP_WORDS
from kg_verify.readers.informal import name_lists

PartKind = Literal["words", "authors", "venue", "year", "volume", "pages", "address"]
# A name of up to so many words may be what a work is known as, and not its title.
SHORT_NAME = 3
LONGEST_TITLE = 35
# What stays in lower case in a title whose other words have capitals.
SMALL_WORDS = STOP_WORDS | {
    "about", "across", "between", "beyond", "into", "not", "or", "over", "through", "towards", "under", "using", "vs.",
    "without",
}  # fmt: skip
# Words that only tie a citation's fields together: "which was published at".
_TIES = STOP_WORDS | {
    "also", "first", "her", "his", "it", "its", "later", "originally", "s", "see", "that", "their", "then", "this",
    "was", "which",
    "accepted", "appeared", "appears", "authored", "available", "called", "entitled", "presented", "published",
    "released", "titled", "written",
    "article", "conference", "journal", "main", "oral", "paper", "poster", "preprint", "proceedings", "spotlight",
    "study", "track", "work",
    "abstract", "code", "doi", "here", "link", "no", "online", "pdf", "url",
    "par", "por", "von",
}  # fmt: skip
# How a remark on a work reads, as a title seldom does.
_REMARK = re.compile(
    r"""
      \A (?:This|These|That|It|Its|They|Their|Here|There|If|I|You|Note|Let|Hope|Sure|Yes|Also) \b
    | \A The [ ] (?:authors?|paper|article) \b
    | \A [A-Z][a-z]+(?:ed|[^isu\W]s) [ ] (?:the|an?|that|how|why|what) [ ]      # "Introduces the"
    | \b (?:which|we|your|our|was|were|has|have|it|its|they|this|these|should|I) \b
    """,
    re.VERBOSE,
)


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word not in SMALL_WORDS and word[0].isalpha()]
    return sum(not word.islower() for word in words) > 0.75 * len(words)


def word_count(text: str) -> int:
    """Chinese and Japanese have a word in about two characters."""
    return len(text.split()) + sum(letter >= "\u2e80" for letter in text) // 2


class CitationPart(Struct, dict=True):
    start: int
    end: int
    kind: PartKind
    text: str
    # quote, link, bold or italic; "byline" for names that a sentence treats as people's; "known" for a work's title.
    mark: str = ""
    # The field that the label before it names.
    label: str = ""

    @cached_property
    def length(self) -> int:
        return word_count(self.text)

    @cached_property
    def title_case(self) -> bool:
        return is_title_case(self.text)

    @cached_property
    def is_names(self) -> bool:
        """Whether it is a byline, or could be one."""
        if self.kind != "words":
            return self.kind == "authors"
        return self.mark == "byline" or name_lists.is_plausible(self.text)

    @property
    def is_lone_name(self) -> bool:
        """Whether it could be one person's name, but as well that of a method or a team."""
        return self.kind == "words" and self.is_names and len(name_lists.people(self.text)) == 1

    @cached_property
    def is_tie(self) -> bool:
        return self.kind == "words" and _TIES.issuperset(re.findall(r"[^\W\d_]+", self.text.lower()))

    @cached_property
    def is_remark(self) -> bool:
        if self.kind != "words" or self.mark == "known" or self.title_case or name_lists.is_list(self.text):
            return False
        return bool(re.match(r"[a-z.,-]+(?!\S)", self.text) or (not self.mark and _REMARK.search(self.text)))

    @property
    def is_phrase(self) -> bool:
        """Whether its words could be a title."""
        return self.kind == "words" and not (self.is_tie or self.is_remark or self.is_names)
