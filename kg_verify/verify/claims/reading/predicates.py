"""What a verb group says by itself: its voice, its tense, and whether it is negated."""

from kg_verify.language import relations
from kg_verify.language.relations import DIRECT, Lexicon
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.attachments import Predicate
from kg_verify.verify.claims.reading.chunks import NounGroup, VerbGroup, is_past_form


def _stems(verbs: str) -> set[str]:
    return {" ".join(map(relations.stem, verb.split())) for verb in verbs.split(",")}


# Verbs for the moment at which something starts or ends, and not for the time that it lasts.
STARTING = _stems("became,joined,signed,elected,appointed,acquired,bought,took over,sworn in,wed,entered,adopted")
ENDING = _stems("graduated")
# They say no more than "is" or "has".
_LIKE_IS = _stems("became,remained,elected,appointed,sworn in,took over")
LIKE_HAS = _stems("boasts,possesses,holds,carries,bears,sports,features,enjoys,counts,totals,measures,reaches,got")
_PAST = {"was", "were", "had", "did", "been"}
_FORMERLY = {"formerly", "previously"}


def verb_stem(verb: Token) -> str:
    return " ".join(map(relations.stem, verb.word.split()))


def wording(verb: Token, preposition: str) -> Wording:
    return Wording(tuple(verb.word.split()), preposition)


def takes_date(verb: Token, lexicon: Lexicon) -> bool:
    """As "born" does. After any other verb, a date says when the rest held."""
    return any(relation.range == "Date" for relation, _ in wording(verb, "in").meanings(lexicon))


def says_what_it_is(verb: Token, preposition: str, lexicon: Lexicon) -> bool:
    """As "served as" and "is considered" do."""
    meant = {relation.name for relation, _ in wording(verb, preposition or DIRECT).meanings(lexicon)}
    return bool(meant & {"type", "office", "occupation"})


def of(group: VerbGroup, subjects: list[NounGroup], adverbs: list[Token], *, participle: bool) -> Predicate:
    """`adverbs` are those that stand in or just before the group."""
    found = Predicate(subjects, marks=[helper for helper in group.helpers if helper.kind == "not"])
    found.negated = len(found.marks) % 2 == 1
    kinds = [helper.kind for helper in group.helpers if helper.kind != "not"]
    verb = group.verb
    if verb:
        passive = ("be" in kinds or participle) and not verb.word.split()[0].endswith("ing")
        found.verbs, found.kind = [verb], "passive" if passive else "active"
    elif kinds[-1:] == ["have"]:
        found.kind = "has"
    finite_past = verb is not None and "be" not in kinds and is_past_form(verb.word.split()[0])
    if finite_past or any(helper.word in _PAST for helper in group.helpers):
        found.tense = "past"
    for adverb in adverbs:
        if adverb.word in _FORMERLY or adverb.word == "once":
            found.tense = "former" if adverb.word in _FORMERLY else "past"
            found.marks.append(adverb)
    if verb and verb_stem(verb) in _LIKE_IS:
        found.verbs, found.kind, found.marks = [], "is", [*found.marks, verb]
    return found
