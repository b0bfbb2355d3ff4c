"""The stems of verbs, the singulars of nouns, and the words of a property's name."""

import re
from functools import lru_cache

import snowballstemmer

from kg_verify.normalise.text import fold

_IRREGULAR = (
    "be is are was were been,have has had having,make made,write wrote written,build built,lead led,win won,buy bought,"
    "hold held,speak spoke spoken,know known knew,begin began begun,come came,go goes went gone,run ran,fly flew flown,"
    "fight fought,take took taken,sell sold,show shown,stand stood,sit sat,lie lay lies,fall fell,born,shoot shot,"
    "give gave given,teach taught,sing sang sung,draw drew drawn,spend spent,become became,find found,set,"
    "grow grew grown,leave left,meet met,rise rose risen,bear bore bears,do does did done,get got,keep kept,lose lost,"
    "pay paid,say said,see saw seen,send sent,think thought,tell told,drive drove driven,swear sworn,"
    "choose chose chosen,bring brought,break broke broken,beat beaten,lend lent,overtake overtook,oversee oversaw,"
    "undertake undertook,wed,laid,broadcast,founded founds founding,cofounded cofound"
)
_BASE = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()}
_stemmer = snowballstemmer.stemmer("english")


@lru_cache(maxsize=1 << 15)
def stem(verb: str) -> str:
    return _BASE.get(verb) or str(_stemmer.stemWord(verb))


def is_irregular(verb: str) -> bool:
    return _BASE.get(verb, verb) != verb or verb in ("born", "set", "broadcast", "laid", "wed")


@lru_cache(maxsize=1 << 15)
def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return re.sub(r"(?<=..)ies$", "y", noun)
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=ato)es$|(?<=..[^su])s$", "", noun)


@lru_cache(maxsize=1 << 15)
def words_of(name: str) -> str:
    """A property's name in words."""
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name))
