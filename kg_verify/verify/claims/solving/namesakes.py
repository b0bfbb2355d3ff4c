"""Which bearer of a name is meant, and whether that is sure enough to refute on."""

from kg_verify.language.statements import Term, is_variable, name_of
from kg_verify.link.entities import Referent
from kg_verify.normalise import entity_names, name_variants
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.verify.claims.parts import OTHER_TIME
from kg_verify.verify.claims.solving import name_meanings, offices
from kg_verify.verify.claims.solving.outcomes import Outcome, count, fit

# A bearer of the name, and the outcomes if it is meant. They are none if it was not tried.
Tried = tuple[Referent, list[Outcome]]


def _borne_out(outcomes: list[Outcome]) -> int:
    """A denial that is false of a bearer points to it as much as a claim that is true of it."""
    return sum(one.affirmed == "supported" for one in outcomes)


def _promise(tried: Tried) -> tuple[int, ...]:
    """Of two that nothing is decided of, the one who had the value at another time is meant."""
    outcomes = tried[1]
    at_other_times = sum(one.judged.reason == OTHER_TIME for one in outcomes)
    return bool(outcomes), fit(outcomes), _borne_out(outcomes), -count(outcomes, "unknown"), at_other_times


def _is_subject(name: Term, outcome: Outcome) -> bool:
    """In "the founder of Acme", the name is what it is about, whichever side it stands on."""
    statement = outcome.asked.statement
    return name in outcome.asked.terms and (name != statement.object or is_variable(statement.subject))


def _is_unconfirmed_kind(name: Term, outcome: Outcome) -> bool:
    asked, judged = outcome.asked, outcome.judged
    is_otherwise = judged.verdict == "unknown" and bool(judged.beside) and judged.reason != OTHER_TIME
    return bool(asked.noun) and asked.statement.subject == name and is_otherwise


def _has_something_to_say(other: Referent, outcomes: list[Outcome]) -> bool:
    undecided = [one.judged for one in outcomes if one.judged.verdict == "unknown"]
    shown = [vote.witness.fact for judged in undecided for vote in judged.beside + judged.backing + judged.against]
    return any(not other.iris.isdisjoint((fact.subject, fact.object)) for fact in shown)


def _may_be_true_of(knowledge: Knowledge, name: Term, chosen: Tried, rival: Tried) -> bool:
    """Whether a namesake that the rest fits as well stands in the way of a refutation."""
    other, outcomes = rival
    if outcomes and (
        _borne_out(outcomes) < _borne_out(chosen[1]) or any(one.affirmed == "refuted" for one in outcomes)
    ):
        return False
    if _has_something_to_say(other, outcomes):
        return True
    plainly_meant = name_meanings.overshadows(knowledge, name_of(name), chosen[0], other)
    return not (plainly_meant or _is_country_of_office(knowledge, name, chosen))


def _may_be_denied_of(knowledge: Knowledge, name: Term, chosen: Tried, rival: Tried) -> bool:
    """Whether a denial that is false of one bearer may be meant of another."""
    other, outcomes = rival
    ours, theirs = ([one for one in each if not one.asked.statement.negated] for each in (chosen[1], outcomes))
    if _borne_out(theirs) < _borne_out(ours) or count(outcomes, "refuted"):
        return False
    return not name_meanings.overshadows(knowledge, name_of(name), chosen[0], other)


def _is_country_of_office(knowledge: Knowledge, name: Term, chosen: Tried) -> bool:
    """In "the Danish prime minister" the word stands for the country, and not for its language or its people."""
    meant, outcomes = chosen
    country = entity_names.country_of(name_of(name))
    meanings = [meaning for one in outcomes if name in one.asked.terms for meaning in one.asked.meanings]
    of_office = any(offices.is_office(knowledge, meaning.relation) for meaning in meanings)
    return of_office and entity_names.key(country or "") in meant.keys


def _own_bearer(name: Term, chosen: Tried, first: Tried) -> Referent | None:
    """The person who has just this name and of whom it is false, if it was borne out for one with a longer name."""
    key = entity_names.key(name_of(name))
    is_longer = entity_names.key(first[0].name) == key != entity_names.key(chosen[0].name)
    is_person = name_variants.person(name_of(name)) and name_variants.person(chosen[0].name)
    return first[0] if is_longer and is_person and count(first[1], "refuted") else None


def _is_another_work(name: Term, outcomes: list[Outcome]) -> bool:
    """If its year and all else that is said are wrong, it is likely a work of the same title that the graph lacks."""
    own = [one for one in outcomes if name == one.asked.statement.subject]
    return count(own, "refuted") == len(own) > 1 and any(one.asked.means("release-date") for one in own)


def settled(knowledge: Knowledge, name: Term, each: list[Tried], *, secure: bool) -> list[Outcome]:
    """The outcomes for the bearer that the rest of what is said fits best. Only a `secure` link refutes."""
    chosen = max(each, key=_promise)
    meant, outcomes = chosen
    rivals = [one for one in each if one is not chosen]
    reason = f"“{name_of(name)}” may be something else, of which it is true."
    if owner := _own_bearer(name, chosen, each[0]):
        reason = f"It is true of {meant.name}, and not of {owner.name}."
        return [one.left_open(reason) if name in one.asked.terms else one for one in outcomes]
    if not any("refuted" in (one.affirmed, one.judged.verdict) for one in outcomes):
        return outcomes
    is_subject = any(_is_subject(name, one) for one in outcomes)
    guessed = not secure or (is_subject and name_meanings.is_guess(knowledge, name, meant))
    # Where several bear the name, "the footballer" may be one more.
    guessed |= bool(rivals) and any(_is_unconfirmed_kind(name, one) for one in outcomes)
    guessed |= _is_another_work(name, outcomes)
    if guessed:
        reason = f"It is not sure that “{meant.name}” is meant."
    found = []
    for one in outcomes:
        # What is said of a variable may rest on any name.
        rests_on_name = name in one.asked.terms or any(map(is_variable, one.asked.terms))
        doubted = False
        if rests_on_name and one.affirmed == "refuted":
            doubted = guessed or any(_may_be_true_of(knowledge, name, chosen, rival) for rival in rivals)
        elif one.judged.verdict == "refuted" and _is_subject(name, one):
            doubted = guessed or any(_may_be_denied_of(knowledge, name, chosen, rival) for rival in rivals)
        found.append(one.left_open(reason) if doubted else one)
    return found
