"""Only a part of Wikidata is fetched, or is in truthy data. A verdict that the rest might overturn is taken back."""

from kg_verify.model import ClaimPart, Evidence
from kg_verify.normalise import entity_names
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.store.live_entities import SOURCE, VOICE, LiveEntities
from kg_verify.store.live_records import is_expired
from kg_verify.verify.claims import wikidata_needs
from kg_verify.verify.claims.parts import leave_open

_FOUNDED_ONCE = "An organisation is taken to have been founded once."
# An organisation has one of the first relations, or is a value of one of the second. A place has one of the third.
_OF_ORGANISATIONS = {"headquarters", "founder", "ceo", "employees", "members", "students", "industry"}
_TO_ORGANISATIONS = {"membership", "employer", "education", "affiliation", "party", "record-label", "team"}
_OF_PLACES = {"population", "capital", "area", "border", "head-of-state", "head-of-government", "currency"}


def _fetched(parts: list[ClaimPart]) -> list[Evidence]:
    return [one for part in parts for one in part.evidence if one.source == SOURCE]


def rests_on_expired(parts: list[ClaimPart], kept: LiveEntities) -> bool:
    copies = (kept.copy(one.iris[0] or "") for one in _fetched(parts))
    return any(copy and is_expired(copy.time) for copy in copies)


def link_pages(parts: list[ClaimPart]) -> None:
    """A fetched entity's document is named for its page."""
    for one in _fetched(parts):
        one.url = one.document.removesuffix(f": {VOICE}")


def _accuses(part: ClaimPart) -> bool:
    """A denial is supported by the refutation of what it denies."""
    return part.verdict in ("refuted", "disputed") or (part.negated and part.verdict == "supported")


def _other_values(part: ClaimPart) -> list[Evidence]:
    """The evidence against the value that a part names, whether it states or denies it."""
    return [one for one in part.evidence if one.stance == ("for" if part.negated else "against")]


def _founds_organisation(knowledge: Knowledge, one: Evidence) -> bool:
    subject, property, _ = one.iris
    lexicon = knowledge.lexicon
    if not subject or all(relation.name != "founding-date" for relation, _ in lexicon.homes(property or "")):
        return False
    has, is_value_of = set[str](), set[str]()
    for iri, outward in knowledge.store.properties(knowledge.linker.entity(subject).iris):
        for relation, backward in lexicon.homes(iri):
            (has if outward != backward else is_value_of).add(relation.name)
    is_place = bool(has & _OF_PLACES or entity_names.region(one.subject))
    return not is_place and bool(has & _OF_ORGANISATIONS or is_value_of & _TO_ORGANISATIONS)


def discount_truthy(knowledge: Knowledge, parts: list[ClaimPart]) -> None:
    """A best-ranked value rules out no other, except for an organisation's founding. A town may have had several."""
    for part in filter(_accuses, parts):
        others = _other_values(part)
        best_ranked = [one for one in others if one.rank == "best"]
        if best_ranked and all(_founds_organisation(knowledge, one) for one in best_ranked):
            part.reason = f"{part.reason} {_FOUNDED_ONCE}".strip()
        elif others and others == best_ranked:
            leave_open(part, "Truthy data has only the best-ranked value, and Wikidata may have this one as well.")


class FetchedDoubts:
    def __init__(self, knowledge: Knowledge, kept: LiveEntities) -> None:
        self._knowledge, self._kept = knowledge, kept

    def _all_bearers(self, forms: list[str]) -> set[str]:
        """Empty unless the name was searched for, and all that bear it were fetched."""
        searches = [self._kept.search(form) for form in forms]
        if not all(search and search.complete for search in searches):
            return set()
        return {iri for search in searches if search for iri in search.iris}

    def _of_names(self, names: list[list[str]], spoken_of: set[str | None]) -> str:
        """The entities that the evidence speaks of have to be ones that a search for a name gave."""
        anchored = False
        for forms in names:
            meant = [thing for thing in self._knowledge.linker.candidates(forms[0]) if thing.iris & spoken_of]
            bearers = self._all_bearers(forms)
            # A name that was not found may be a part of a longer one that was.
            in_longer = any(forms[0] in other[0] and self._all_bearers(other) & spoken_of for other in names)
            if any(thing.iris.isdisjoint(bearers) for thing in meant) and not in_longer:
                return f"“{forms[0]}” may be something else in Wikidata, which was not fetched."
            anchored |= bool(meant)
        return "" if anchored else "Wikidata was not searched for what it is said of."

    def _of_places(self, against: list[Evidence]) -> str:
        """A place of which only the name is known may lie in the claimed one."""
        lexicon = self._knowledge.lexicon
        for one in against:
            _, property, value = one.iris
            is_place = any(relation.range == "Place" for relation, _ in lexicon.homes(property or ""))
            if is_place and value and one.source == SOURCE:
                copy = self._kept.copy(value)
                if not (copy and copy.whole):
                    return f"Where {one.object} lies was not fetched from Wikidata."
        return ""

    def withdraw(self, parts: list[ClaimPart], sentences: list[str]) -> None:
        """The parts are those of the last sentence."""
        subjects = {one.iris[0] for one in _fetched(parts)}
        for part in filter(_accuses, parts):
            own = _fetched([part])
            if not own:
                continue
            spoken_of = subjects | {one.iris[2] for one in own}
            reason = self._of_names(wikidata_needs.names(sentences), spoken_of) or self._of_places(_other_values(part))
            if reason:
                leave_open(part, reason)
