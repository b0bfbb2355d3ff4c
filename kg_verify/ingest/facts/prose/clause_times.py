"""When a clause's fact held: "from 2003 to 2011", "since 2019", "in 2010", or at some time in the past."""

from kg_verify.ingest.facts.prose.noun_phrases import Proposed
from kg_verify.ingest.facts.prose.word_lists import FORMER, STARTING
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.normalise import dates
from kg_verify.store.qualifiers import Qualifiers

_FIELD_AFTER = {
    **dict.fromkeys(("from", "since", "between"), "start"),
    **dict.fromkeys(("until", "till", "through"), "end"),
    **dict.fromkeys(("in", "on", "during", "of"), "at"),
}
_OTHER_TIMES = {"after", "before", "following", "despite"}


def _belongs(word: Word, verb: Word) -> bool:
    for above in word.above():
        if above is verb:
            return True
        if above.is_verb or above.lower in _OTHER_TIMES or (above.role in ("appos", "conj") and not above.span):
            return False
    return False


def _written(proposal: Proposed, words: list[Word]) -> dict[str, str]:
    """The dates of the clause, by the field that each fills. There are none if two would fill the same."""
    found: dict[str, str] = {}
    for word in words:
        value = word.span.value if word.span and word.span.kind == "date" else None
        if value is None or word.previous is None or not _belongs(word, proposal.anchor):
            continue
        before = word.previous.lower
        field = "end" if "start" in found and before in ("to", "and", "–", "-") else _FIELD_AFTER.get(before)
        if before == "of" and not (word.previous.previous and word.previous.previous.lower == "as"):
            continue
        if field in found:
            return {}
        if field:
            # A decade, or a bound such as "before 2010", stays as it is written.
            found[field] = dates.iso(value) if value.span == 1 and not value.bound else word.text
    return found


def _is_former(proposal: Proposed) -> bool:
    anchor = proposal.anchor
    nouns = [anchor, *anchor.children, *filter(None, [anchor.head])]
    own = [noun for noun in nouns if noun is anchor or (noun.is_noun and noun.lemma in proposal.wording.split())]
    return any(word.lower in FORMER for noun in own for word in noun.modifiers())


def qualifiers(proposal: Proposed, words: list[Word], *, changes: bool) -> Qualifiers:
    """`changes` says whether the relation's values come and go, so that the past tense ends one."""
    verb = proposal.anchor
    if proposal.object.kind == "date":
        return Qualifiers()
    written = _written(proposal, words) if verb.is_verb else {}
    start, end, at = (written.get(field, "") for field in ("start", "end", "at"))
    if verb.lemma in STARTING and proposal.wording != "married to":
        return Qualifiers(start or at, end)
    if verb.lemma == "graduate":
        return Qualifiers(start, end or at)
    past = any(word.tag == "VBD" for word in (verb, *verb.below("aux", "auxpass"))) and verb.role != "acl"
    # A count from a given year is still the latest one until there is another.
    over = changes and past and not (at and proposal.object.is_value)
    once = bool(verb.says("advmod") & {"formerly", "previously", "once", "originally"}) or _is_former(proposal)
    # What was "previously bought" stays bought.
    once = once and (changes or verb.lemma in ("be", "locate") or not verb.is_verb)
    return Qualifiers(start, end, at, ended=(over or once) and not end)
