"""Whether a clause asserts what it says, denies it, leaves it open or gives it as somebody else's word."""

from kg_verify.ingest.facts.prose.noun_phrases import Proposed
from kg_verify.ingest.facts.prose.word_lists import CONDITIONS, DENYING, ESTABLISHING, HEARSAY, HEDGES, SAYING
from kg_verify.ingest.facts.prose.word_tree import Word
from kg_verify.store.facts import Modality


def _is_denied(word: Word) -> bool:
    """ "Not only" is no denial."""
    denials = [one for one in word.children if one.lower in DENYING and one.role != "cc"]
    return any(one.following is None or one.following.lower not in ("only", "just") for one in denials)


def _own(word: Word) -> Modality:
    """By the words that depend on this one."""
    small = word.says("advmod", "prep", "mark", "amod")
    if small & HEARSAY or any(one.lemma in SAYING for one in word.below("parataxis")):
        return "reported"
    # "Can be found in" is a plain statement.
    is_modal = any(one.tag in ("MD", "TO") and one.lower != "can" for one in word.below("aux"))
    is_conditional = any(one.says("mark") & CONDITIONS for one in word.below("advcl"))
    return "hedged" if is_modal or is_conditional or small & (HEDGES | CONDITIONS) else "stated"


def _is_quoted(inner: Word, outer: Word) -> bool:
    """Whether a clause is what another's subject says or thinks."""
    if inner.role not in ("ccomp", "csubj") and not (inner.role == "acl" and inner.below("mark")):
        return False
    if outer.lemma in ESTABLISHING:
        return _is_denied(outer) or _own(outer) != "stated"
    # The parser takes the first of two clauses side by side for the object of the second, as in "It did, Ann said".
    comes_first = inner.role == "ccomp" and inner.index < outer.index and not inner.below("mark")
    return not (comes_first and outer.below("attr", "dobj", "prep", "agent") and outer.lemma not in SAYING)


def _inherited(word: Word) -> Modality:
    """By the clauses that this one is part of."""
    if any(inner.head and _is_quoted(inner, inner.head) for inner in (word, *word.above())):
        return "reported"
    if word.role == "pcomp":
        return "hedged"
    outer = word.head
    if outer is None or not (word.is_verb and outer.is_verb) or word.role not in ("conj", "xcomp"):
        return "stated"
    if word.below("nsubj", "nsubjpass"):
        return "stated" if outer.role == "ROOT" else _own(outer)
    # "Did not buy or sell" denies both verbs, and "did not buy, but sold" one.
    shares_denial = _is_denied(outer) and "but" not in outer.says("cc") and not word.below("aux", "auxpass")
    return "hedged" if shares_denial or "or" in outer.says("cc") else _own(outer)


def _in_doubt(word: Word, verb: Word) -> bool:
    """Whether an end is one of two alternatives, or has its own "not" or "perhaps"."""
    for one in (word, *word.above()):
        if one.is_verb:
            break
        if one.says("cc") & {"or", "nor"} or _is_denied(one) or one.says("advmod") & HEDGES:
            return True
        if one.previous and one.previous.lower in DENYING and one.previous.head is not verb:
            return True
    return False


def _denies_less(proposal: Proposed) -> bool:
    """ "Did not buy it in 2010" and "is not the only founder" do not deny the bare fact."""
    complements = proposal.anchor.below("dobj", "attr", "acomp", "prep", "agent", "advcl", "advmod", "npadvmod")
    ends = (proposal.subject.word, proposal.object.word)
    if len(complements) > 1 or any(word.below("prep", "conj") or word.role == "conj" for word in ends):
        return True
    return any(len(one.below("prep")) > 1 or one.below("amod") for one in complements)


def modality(proposal: Proposed, *, is_question: bool) -> Modality:
    anchor = proposal.anchor
    for found in (_inherited(anchor), _own(anchor)):
        if found != "stated":
            return found
    if not anchor.is_verb:
        return "stated"
    if is_question or "longer" in anchor.says("advmod") or "or" in anchor.says("cc"):
        return "hedged"
    if any(_in_doubt(end.word, anchor) for end in (proposal.subject, proposal.object)):
        return "hedged"
    if _is_denied(anchor):
        return "hedged" if _denies_less(proposal) else "negated"
    return "stated"
