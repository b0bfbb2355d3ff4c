"""Runs of small words that do the job of one: "as well as" is "and", and "one of the" is "a"."""

import re

from kg_verify.verify.claims.reading.draft import Draft

_PREPOSITIONS = {"in terms of": "by", "out of": "of", "earlier than": "before", "later than": "after"}
# For each kind of token, the patterns of words that count as one.
_IDIOMS = {
    "and": ["as well as", "along with", "together with", "in addition to", "but also"],
    # "One of the founders", "one of its founders", "one of Acme's founders".
    "a": [r"(?:one of|among)(?: the|(?= (?:its|his|her|their)\b)|(?= [^,.]{1,40}['’]s ))"],
    "preposition": list(_PREPOSITIONS),
    # "Spent two years as mayor" is "was mayor for two years".
    "be": [r"(?:spent|served)(?= (?:\w+ ){1,3}(?:years?|months?|decades?|terms?) as\b)"],
    "filler": [
        *("not only", "what is (?:now|today)", "present-day", "went on to", "(?:is|are) used to", "the name of"),
        *("contrary to (?:popular|common) belief", "in total", "altogether", "best(?= known)", "way(?= back)"),
        r"there (?:is|are|was|were)(?= (?:an?|some|\d))",
        r"right(?= (?:before|after)\b)",
        r"directly(?= (?:before|after|succeeded|preceded|followed)\b)",
        r"first(?= (?:aired|broadcast|published|released|appeared|opened)\b)",
        r"a total of(?= [\d$€£])",
    ],
    "verb": ["in office"],
    "hedge": ["^(?:including|excluding|counting)"],
    "adverb": ["used to", r"first(?= (?:became|won|flew|\w+ed (?:in|on|as|by)\b))"],
    "praise": ["(?:most|more) (?:famous|influential|important|popular|celebrated|beloved)", "greatest", "finest"],
}
_ANY = re.compile("|".join(rf"\b(?P<{kind}>{'|'.join(each)})\b" for kind, each in _IDIOMS.items()), re.I)
# "It was Ann who founded Acme" says no more than the rest of it.
_CLEFT = re.compile(r"(It (?:was|is)) [A-Z][^,]{1,60}? (who|that) ")


def join(draft: Draft) -> None:
    for match in _ANY.finditer(draft.text):
        inside = [token for token in draft.tokens if match.start() < token.end and token.start < match.end()]
        free = all(not token.used and token.kind not in ("name", "work", "value") for token in inside)
        if inside and free and match.lastgroup:
            joined = draft.join(inside[0].start, inside[-1].end, match.lastgroup)
            if joined.kind == "preposition":
                joined.word = _PREPOSITIONS[joined.word]
    if cleft := _CLEFT.match(draft.text):
        for token in draft.tokens:
            if any(start <= token.start < end for start, end in (cleft.span(1), cleft.span(2))):
                token.kind = "filler"
