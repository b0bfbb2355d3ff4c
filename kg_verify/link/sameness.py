"""Whether a claimed value and a stated one are the same, are known to differ, or may be either."""

import re
from functools import lru_cache
from itertools import product

from kg_verify.language import word_forms
from kg_verify.language.relations import Relation
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names, general_names, name_variants, quantities, units
from kg_verify.normalise.entity_names import key
from kg_verify.normalise.name_variants import NameVariant
from kg_verify.normalise.quantities import Value
from kg_verify.normalise.text import STOP_WORDS, fold
from kg_verify.store import facts

_AWARDS = {"prize", "award", "medal"}
# What a prize is given for. Any other word may be its own name, and an Ig Nobel Prize is no Nobel Prize.
_FIELDS = "peace physics chemistry medicine literature economics mathematics fiction poetry drama history music"
# Of these relations' values, "lung cancer" is a kind of "cancer". Elsewhere a vice president is no president.
_WITH_KINDS = re.compile(r"instrument|cause|condition|disease|genre")
_NO_KIND = re.compile(r"\b(?:non|anti|post|pseudo|bass|air|science)\b")
# A cell that stands in for a value.
_NO_VALUE = re.compile(r"(?i)(?:unknown|various|multiple|unspecified|not known|tb[ad])\b")
_STATE = re.compile(r"\b(?:Empire|Republic|Confederation|Reich)\b")
_CODE = re.compile(r"[A-Z]{2,5}")
_COMPASS = re.compile(r"\b(north|south|east|west)ern\b")
_FORMS_OF_VALUES = {"party": ("{}ic", "{}s"), "genre": ("{} music",), "language": ("{} language",)}
# A value of more words is a text, which may say anything.
_LONGEST_NAME = 14
# Spellings are compared for so many of an entity's names.
_MOST_NAMES = 4
_CACHED = 1 << 14


@lru_cache(_CACHED)
def _words(name: str) -> tuple[str, ...]:
    return tuple(map(word_forms.singular, word_forms.words_of(name).split()))


def words(name: str) -> set[str]:
    return set(_words(name))


def _usual(thing: Referent) -> str:
    return general_names.usual(entity_names.country_of(thing.name) or thing.name)


def _is_same_person(goal: Referent, value: Referent) -> bool:
    """Whether the claim leaves out a middle name of the value's, or the value one of the claimed person's."""
    if not goal.iris:
        return any(name_variants.likeness(goal.name, name) == NameVariant.CLOSE for name in value.names or [value.name])
    return not value.iris and any(name_variants.likeness(value.name, name) == NameVariant.CLOSE for name in goal.names)


def same_name(goal: Referent, value: Referent) -> bool:
    """Whether the two are the same by their names. That cannot make two of the graph's entities one."""
    ours, theirs = _usual(goal), _usual(value)
    same_key = key(ours) == key(theirs)
    if goal.iris and value.iris:
        # Except that "French" stands for France, and "USD" for the dollar, even if both are entities.
        renamed = (ours, theirs) != (goal.name, value.name)
        return renamed and (same_key or (", " in theirs and not value.identified and key(theirs) in goal.keys))
    plural = (ours.islower() or theirs.islower()) and words(ours) == words(theirs)
    if same_key or plural or _is_same_person(goal, value):
        return True
    keys: set[str | None] = {*value.keys, *entity_names.short_forms(theirs)}
    if not value.iris:  # A text may list several: "Ann, Bob and Cy".
        keys.update(map(key, re.split(r", (?:and )?| and |; ?", value.name)))
    if not goal.iris:
        keys.add(entity_names.family_name(theirs))
    return not goal.keys.isdisjoint(keys)


def _keys(thing: Referent) -> set[str]:
    """With that of its usual name. An alias of two letters is too often something else's as well."""
    return {one for one in thing.keys if len(one) > 2} | {key(thing.name), key(_usual(thing))}


def names_around(place: Referent) -> list[str]:
    """What a place's names say that it is or lies in. An alias may say more than its label: "Wheeler, Texas"."""
    longer = [name for name in place.names if name.startswith(f"{place.name}, ")]
    return list(dict.fromkeys(one for name in (place.name, *longer) for one in general_names.named_around(name)))


def placed_in(place: Referent, wider: Referent) -> bool:
    """Whether a place is or lies in the other by its name, as "Wheeler, TX" does in Texas, and Bavaria in Germany."""
    named = names_around(place)
    around = [state for name in named for state in general_names.states_with_code(name)]
    for name in general_names.enclosing(named if place.identified else [*named, _usual(place)]):
        # What is in a country on two continents may be in either.
        level = entity_names.region(name)
        if not (level and level.level == "continent") or name in named or _has_one_continent(named):
            around.append(name)
    if place.identified and wider.identified:  # Namesakes are two places.
        around = [name for name in around if key(name) != key(place.name)]
    return not _keys(wider).isdisjoint(map(key, around))


def _has_one_continent(names: list[str]) -> bool:
    levels = [region.level for region in map(entity_names.region, general_names.enclosing(names)) if region]
    return levels.count("continent") == 1


@lru_cache(_CACHED)
def _content(name: str) -> tuple[str, ...]:
    plain = _COMPASS.sub(r"\1", fold(name))
    return tuple(word_forms.singular(word) for word in plain.split() if word not in STOP_WORDS)


def _is_kind_of_award(goal: Referent, value: Referent) -> bool:
    """Whether the claim names the prize in other words, or the whole family of prizes: "a Nobel Prize"."""
    ours, theirs = _content(goal.name), _content(value.name)
    if _AWARDS.isdisjoint(theirs) or theirs[0] in _AWARDS or not set(ours) <= set(theirs):
        return False
    if theirs[0] not in ours:  # "The Peace Prize" leaves out whose it is.
        names_field = len(ours) == 2 and not _AWARDS.isdisjoint(ours) and not set(ours).isdisjoint(_content(_FIELDS))
        return names_field and not goal.identified
    is_family = len(set(ours) - _AWARDS) == 1 or (ours[-1] in _AWARDS and ours == theirs[: len(ours)])
    return is_family or set(ours) | _AWARDS == set(theirs) | _AWARDS or " or " in value.name


def _is_short_for(goal: Referent, value: Referent, relation: Relation) -> bool:
    """Whether one leaves out what the relation makes plain: "Oxford" for the university, "the peso" for Chile's."""
    forms: tuple[str, ...] = name_variants.PLACE_FORMS
    if relation.name in ("education", "employer", "affiliation", "party", "record-label", "membership"):
        forms += name_variants.INSTITUTION_FORMS
    forms += _FORMS_OF_VALUES.get(relation.name, ())
    plain = {key(value.name), *entity_names.short_forms(value.name), key(_usual(value))}
    if not plain.isdisjoint(map(key, name_variants.lengthened(goal.name, forms))):
        return True
    if not value.identified and not goal.keys.isdisjoint(map(key, name_variants.lengthened(value.name, forms))):
        return True
    if goal.identified and value.identified:
        return False
    if general_names.is_currency(value.name) and _content(goal.name) == _content(_usual(value))[-1:]:
        return True
    return not plain.isdisjoint(map(key, name_variants.turned(goal.name)))


def _is_borne_out(goal: Referent, value: Referent, relation: Relation) -> bool:
    """Whether the value is the claimed thing in other words, a part of the claimed place, or a kind of it."""
    if relation.range == "Place" and placed_in(value, goal):
        return True
    if _is_kind_of_award(goal, value) or _is_short_for(goal, value, relation):
        return True
    ours, theirs = _content(goal.name), _content(value.name)
    if entity_names.region(goal.name.rpartition(" ")[2]) and not entity_names.region(goal.name):
        return ours == theirs and not entity_names.region(value.name)  # "North Africa", "Northern Africa"
    is_kind = value.name.islower() and bool(ours) and theirs[-len(ours) :] == ours and not _NO_KIND.search(value.name)
    return is_kind and bool(_WITH_KINDS.search(relation.label))


def _are_known_to_differ(goal: Referent, value: Referent) -> bool:
    """Whether they are two countries, states or currencies, however alike their names, or a father and his son."""
    ours, theirs = entity_names.region(_usual(goal)), entity_names.region(_usual(value))
    if ours and theirs and ours.level == theirs.level != "region":
        return True
    if general_names.is_currency(goal.name) and general_names.is_currency(value.name):
        return True
    marks = name_variants.ordinals(goal.name), name_variants.ordinals(value.name)
    return all(marks) and marks[0].isdisjoint(marks[1])


def _may_stand_for(code: str, thing: Referent) -> bool:
    """Whether a code may be an abbreviation of a name that is none."""
    if not _CODE.fullmatch(code.replace(".", "")) or len(key(thing.name)) <= len(key(code)):
        return False
    if general_names.is_currency(code):
        return _content(_usual(unlinked(code)))[-1] in _content(thing.name)
    letters = iter(key(thing.name))
    # The codes of countries and languages come from any language: "CH", "DEU".
    return bool(entity_names.region(_usual(thing))) or all(letter in letters for letter in key(code))


def _is_forerunner(state: Referent, country: Referent) -> bool:
    """Whether it is named after the country, as the Russian Empire is after Russia."""
    adjective, _, rest = state.name.partition(" ")
    return bool(_STATE.search(rest)) and key(entity_names.country_of(adjective) or "") == key(_usual(country))


def _may_be_same(goal: Referent, value: Referent) -> bool:
    """Whether one name is part of the other, or another spelling of it. Two entities need a name in common."""
    if _are_known_to_differ(goal, value):
        return False
    if not _keys(goal).isdisjoint(_keys(value)):
        return True
    ours, theirs = set(_content(goal.name)), set(_content(value.name))
    if goal.identified and value.identified:
        return ours == theirs
    if (ours - name_variants.TITLES or ours) <= theirs or (theirs - name_variants.TITLES or theirs) <= ours:
        # A single letter is a stop word, and a symbol too.
        return bool(ours and theirs)
    for one, other in ((goal, value), (value, goal)):
        if not one.identified and (_may_stand_for(one.name, other) or name_variants.likeness(one.name, other.name)):
            return True
    if _is_forerunner(value, goal):
        return True
    if general_names.is_currency(value.name) and ours <= set(_content(_usual(value))):
        return True
    bare = [general_names.named_around(one.name.partition(", ")[0]) for one in (goal, value)]
    pairs = product([*bare[0], *goal.names[:_MOST_NAMES]], [*bare[1], *value.names[:_MOST_NAMES]])
    return any(name_variants.spelt_alike(*pair) for pair in pairs if min(map(len, pair)) > 2)


def is_unnamed(thing: Referent) -> bool:
    """Whether it is known only by an identifier, so that it may have any name."""
    identified = (iri for iri in thing.iris if not facts.only_named(iri))
    return any(thing.name == facts.local_name(iri) and facts.is_identifier(iri) for iri in identified)


def _says_nothing(value: Referent) -> bool:
    is_text = not value.iris and value.name.count(" ") >= _LONGEST_NAME
    return is_text or is_unnamed(value) or (not value.identified and bool(_NO_VALUE.match(value.name)))


def same_value(claimed: Value, stated: Value, relation: Relation) -> bool | None:
    """A bare 303 does not bear out "303 °C", since it may be in kelvins."""
    agreed = quantities.agrees(claimed, stated)
    if agreed and claimed.unit[0] and not stated.unit[0]:
        return units.is_plain(claimed.unit, _words(relation.label)) or None
    return agreed


def matches(goal: Referent, value: Referent, relation: Relation) -> bool | None:
    """None where the two cannot be compared, or may be the same thing. That is no ground for a refutation."""
    if goal.value and value.value:
        return same_value(goal.value, value.value, relation)
    if not goal.iris.isdisjoint(value.iris) or same_name(goal, value):
        return True
    if goal.value or value.value:
        return None
    if _is_borne_out(goal, value, relation):
        return True
    return None if _says_nothing(value) or _may_be_same(goal, value) else False
