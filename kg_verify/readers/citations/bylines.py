"""The list of people that a written-out citation begins with."""

import re
from itertools import pairwise
from typing import NamedTuple

from kg_verify.normalise.names import PARTICLE

# Anything but a small Latin, Greek or Cyrillic letter.
CAPITAL = r"[^\W\d_a-zß-ÿα-ωа-џ]"
_WORD = rf"{CAPITAL}(?:[\w'’´¨˜ˆˇ]|-\s?(?=\w))++(?<!\d)"
_FAMILY = rf"(?:{PARTICLE}\s){{0,2}}{_WORD}(?:\s(?:{PARTICLE}\s){{0,2}}{_WORD})?"
_INITIALS = rf"(?:(?:{CAPITAL}|Y[ua]|[CPT]h)(?:-\w)?\.\s?-?){{1,4}}(?<![\s-])"
# What may follow a name.
_CLOSED = r"""(?= \s*[,.;:&/(“"‘] | \s*\Z | \s(?:u\.|др\.|\d{4}\b)
                | \s(?:and|und|et|и)\s+ (?:[^a-z]|al|others|v[oa]n|d[ei]) )"""
_INITIALLED = re.compile(
    rf"""
      {_INITIALS} \s? {_FAMILY} {_CLOSED}                 # "J. K. Smith"
    | {_FAMILY} (?:,\s?|\s) {_INITIALS} (?:,?\sJr\.)?     # "Smith, J. K."
    | {_FAMILY} ,?\s {CAPITAL}{{1,3}} {_CLOSED}           # "Smith JK"
    | {_WORD} \s Collaboration                            # As sure a sign of an author as initials are
    """,
    re.VERBOSE,
)
_WRITTEN_OUT = re.compile(
    rf"""
      (?:{_WORD}|{CAPITAL}\b)                             # "Jane K. Smith"
      (?: \s (?:{_INITIALS}|{CAPITAL}\b|{PARTICLE}|{_WORD}) ){{0,3}} \s{_WORD}
      (?: ,?\s[JS]r\. | (?<!\s[JS]r) ) {_CLOSED}          # ", Jr."
    | {_FAMILY} ,\s {_WORD}                               # "Smith, Jane"
      (?: \s{_INITIALS} | (?:\s{_WORD})?{_CLOSED} )
    | {_FAMILY}                                           # "Smith et al.", "Smith/Jones"
      (?= ,?\set\.?\sal | \su\.\s?a\. | (?<![A-Z])\s?/ | \s(?:and|&)\s{_WORD},?\s\( )
    """,
    re.VERBOSE,
)
_SURNAME = re.compile(_FAMILY)
_BETWEEN = re.compile(r"\s*+[,;]?\s*+(?:(?:and|und|et|и)\s|[&/])\s*|\s*[,;]\s*")
_LAST_JOIN = re.compile(r",?\s*(?:[&/;]|(?:and|und|et|u\.)\s)")
_AND_OTHERS = re.compile(r",?\s*(?:et\.?\s?al\b\.?|and\sothers|u\.\s?a\.|и\sдр\.)")
# Words that open a title or a sentence, and no name.
_OPENER = re.compile(
    r"""
    (?: In | The | On | At | For | From | With | See | Also | As | But | Cf | Towards? | This | Unlike | While
      | Although | According | Both | Thus | However | Vgl | Siehe | Dazu | [Dd](?:er|ie|as) | Zu[mr]?
      | So | Näher | Ähnlich | Ebenso | Anders | Grundlegend | Ausführlich ) [\s,:]
    """,
    re.VERBOSE,
)
_IMPRINT = re.compile(
    r"""
      [A-Z]{2,6} ,?\s (?!Collab) [A-Z][a-z]{2}            # "ACM, New York"
    | [\w ]{2,20} ,\s (?:[A-Z]{2,3}|[A-Z]\.[A-Z]\.(?=:))  # "Cambridge, MA: "
      (?: : | [,.]?\s(?:USA|\d{4}\W*\Z|pp?\b) )
    """,
    re.VERBOSE,
)
_MOST_PEOPLE = 200


class Byline(NamedTuple):
    # Where each name ends. "Et al." counts as one.
    ends: list[int]
    # Whether the first name has initials, as the name of a publisher, a place or a title seldom has.
    initialled: bool

    @property
    def end(self) -> int:
        return self.ends[-1]

    @property
    def people(self) -> int:
        return len(self.ends)

    @property
    def personal(self) -> bool:
        return self.initialled or self.people > 1

    def before_title(self, text: str) -> list[int]:
        """Where the names may end if a comma and a title follow, which can pass for one more name. Likeliest first."""
        if self.initialled:
            return self.ends[:-3:-1]
        joined = [end for start, end in pairwise(self.ends) if _LAST_JOIN.match(text, start)]
        return [*reversed(joined), self.ends[0]]


def _name_end(text: str, start: int, forms: tuple[re.Pattern[str], ...]) -> int:
    names = (form.match(text, start) for form in forms)
    return max((name.end() for name in names if name), default=0)


def _list_ends(text: str, start: int, forms: tuple[re.Pattern[str], ...]) -> list[int]:
    ends: list[int] = []
    while len(ends) < _MOST_PEOPLE and not _OPENER.match(text, start) and (end := _name_end(text, start, forms)):
        ends.append(end)
        if others := _AND_OTHERS.match(text, end):
            return [*ends, others.end()]
        if not (between := _BETWEEN.match(text, end)):
            break
        start = between.end()
    return ends


def surnames(text: str, start: int) -> Byline | None:
    """Names with no given names, as footnotes have them: "Smith", "Smith/Jones"."""
    ends = _list_ends(text, start, (_SURNAME,))
    return Byline(ends, False) if ends else None


def at(text: str, start: int = 0) -> Byline | None:
    """The names that begin at `start`. Capitalised words that are no names may pass for some."""
    if _IMPRINT.match(text, start):
        return None
    # A list keeps to one form, so what follows "J. Smith, " in full is a title or a journal.
    short = _name_end(text, start, (_INITIALLED,))
    # In Cyrillic, initials are never a middle name's: the word after "Иванов И." is the title's.
    initialled = short >= _name_end(text, start, (_WRITTEN_OUT,)) or (short > 0 and "Ѐ" <= text[start] <= "ӿ")
    ends = _list_ends(text, start, (_INITIALLED,) if initialled else (_INITIALLED, _WRITTEN_OUT))
    return Byline(ends, initialled) if ends else None
