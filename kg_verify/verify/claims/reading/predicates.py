"""What a verb group says by itself: its voice, its tense, and whether it is negated."""

from kg_verify.language import word_forms
from kg_verify.language.relations import Lexicon
from kg_verify.language.senses import DIRECT
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.attachments import Predicate
from kg_verify.verify.claims.reading.verb_marking import is_past_form
from kg_verify.verify.claims.reading.word_groups import VerbGroup


def stem_of(verb: str) -> str:
    return " ".join(map(word_forms.stem, verb.split()))


def _stems(verbs: str) -> set[str]:
    return set(map(stem_of, verbs.split(",")))


# Verbs for the moment at which something starts or ends, and not for the time that it lasts.
STARTING = _stems(
    "became,became part,joined,signed,elected,appointed,hired,acquired,bought,took over,sworn in,inaugurated,wed,"
    "tied the knot,entered,acceded,admitted,enrolled,adopted,converted,settled,succeeded,replaced,"
    "took office,assumed office,assumed,began,started"
)
LEAVING = _stems("left office,stepped down,resigned")
ENDING = LEAVING | _stems("graduated,ended")
# What is said of a term of office.
OF_A_TERM = {"began", "started", "ended", "lasted", "ran"}
# They say no more than "is" or "has".
LIKE_IS = _stems("became,remained,elected,appointed,sworn in,took over,took place")
LIKE_HAS = _stems(
    "boasts,possesses,holds,carries,bears,sports,enjoys,counts,reaches,got,earned,received,reported,recorded,posted"
)
# Before a number and its noun, they give all that there is of it.
TOTALLING = LIKE_HAS | _stems("won,scored,runs,totals,contains,comprises,seats,houses,enrols,enrolls,spans,offers")
# Before "group 17", they say which is its own.
PLACING = _stems("is,belongs,sits,lies,falls,located,found")
# The graph's date is of one hiring, and "was hired by Acme in 1998" may be about another.
BY_ONE_EMPLOYER = "hire-date"
_PAST = {"was", "were", "had", "did", "been", "spent", "served", "held", "assumed", "once", "used to", *OF_A_TERM}
_FORMERLY = {"formerly", "previously"}


def is_one_of(verb: Token, stems: set[str]) -> bool:
    return stem_of(verb.word) in stems


def wording(verb: Token, preposition: str) -> Wording:
    return Wording(tuple(verb.word.split()), preposition)


def takes_date(under: Predicate, lexicon: Lexicon) -> bool:
    """As "born" does. After any other verb, a date says when the rest held."""
    meanings = (side for verb in under.verbs for side in wording(verb, "in").meanings(lexicon))
    return any(relation.range == "Date" and relation.name != BY_ONE_EMPLOYER for relation, _ in meanings)


def says_what_it_is(verb: Token, preposition: str, lexicon: Lexicon) -> bool:
    """As "served as" and "is considered" do."""
    meant = {relation.name for relation, _ in wording(verb, preposition or DIRECT).meanings(lexicon)}
    return not meant.isdisjoint(("type", "office", "occupation"))


def absorb_verb(under: Predicate, *, like_has: bool = False) -> None:
    """Reads a predicate's verb as "is" or "has"."""
    under.marks += under.verbs
    under.verbs, under.kind = [], "has" if like_has else "is"


def of(group: VerbGroup, *, participle: bool) -> Predicate:
    """A `participle` has no helper, and is passive all the same: "founded by"."""
    found = Predicate(marks=list(group.helpers))
    found.negated = sum(helper.kind == "not" for helper in group.helpers) % 2 == 1
    helpers = [helper.kind for helper in group.helpers if helper.kind != "not"]
    if group.verb and group.verb.word == "found" and "do" in helpers:
        group.verb.word = "founded"  # Not the past of "find".
    first_word = group.verb.word.split()[0] if group.verb else ""
    if group.verb:
        is_active_form = first_word.endswith("ing") or not (is_past_form(first_word) or "be" in helpers)
        passive = ("be" in helpers or participle) and not is_active_form
        found.verbs, found.kind = [group.verb], "passive" if passive else "active"
    elif helpers[-1:] == ["have"]:
        found.kind = "has"
    if ("be" not in helpers and is_past_form(first_word)) or any(one.word in _PAST for one in group.helpers):
        found.tense = "past"
    for adverb in group.adverbs:
        if adverb.word in _FORMERLY | _PAST:
            found.tense = "former" if adverb.word in _FORMERLY else "past"
            found.marks.append(adverb)
    if group.verb and is_one_of(group.verb, LIKE_IS):
        absorb_verb(found)
    return found
