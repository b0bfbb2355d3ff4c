"""The English words that change how a sentence is read for triples."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HONORIFICS = _set("Mr Mrs Ms Dr Prof Sir Dame")
# spaCy takes much that is named after somebody for a person.
NAMED_AFTER = _set(
    "Airport Avenue Award Bank Bridge Building Center Centre City Club College County FC F.C. Group Hospital Hotel "
    "Institute Island Lab Labs Memorial Monument Museum Prize River Road School Square Stadium Street Tower University"
)
RANKS = _set(
    "Admiral Bishop Brigadier Captain Chief Colonel Congressman General Judge Justice Lieutenant Major Marshal "
    "Secretary Senator Sergeant"
)
# An abstract's labels, which may stand before a sentence with no colon.
SECTIONS = _set(
    "AND AIM AIMS BACKGROUND CONCLUSION CONCLUSIONS CONTEXT DESIGN FINDINGS INTERPRETATION INTRODUCTION MATERIALS "
    "METHOD METHODS OBJECTIVE OBJECTIVES PARTICIPANTS PURPOSE RESULTS SETTING"
)
# Small words that stand inside names.
PARTICLES = _set("& de del della di da do dos du van von der den la le las los el al bin ibn upon y")

MALE = _set("man boy father grandfather son grandson brother uncle nephew husband king prince")
FEMALE = _set("woman girl mother grandmother daughter sister aunt niece wife widow queen princess")
PEOPLE = MALE | FEMALE | _set("person child cousin friend colleague teacher student successor")
FIRMS = _set("company firm corporation organisation organization")
# "The city of Ulm" is Ulm.
PLACES = _set("city town village state country province region county island district")
# "The Ruhr region" is the Ruhr, but "the Acme building" is not Acme.
CLASSIFIERS = _set(
    "region area state province district league label club band family order genus company brand genre album film "
    "novel journal"
)
LATER = _set("second third fourth fifth sixth seventh eighth ninth tenth")
# These point at something else in the text, or say next to nothing.
VAGUE = LATER | _set(
    "other another same such several many various numerous few more most less some certain similar different "
    "previous next following latter further additional own first last only one lot "
    "number part kind type sort way thing time year month day week example result case use member series variety "
    "range group total name"
)
# To be one of these is to be so of something, and is no kind of thing.
RELATIONAL = _set(
    "competitor rival subsidiary partner friend ally successor predecessor ingredient version assistant nominee "
    "candidate choice recipient son daughter brother sister wife husband father mother"
)
FORMER = _set("former ex then late")
CURRENT = _set("current present new")
# What follows them is not so, or not yet.
UNREAL = _set("future potential possible alleged would-be supposed proposed planned fake likely")

COPULAS = _set("be become remain")
NAMING = _set("call name title entitle")
PHASES = _set("begin start continue")
# These say nothing without the rest of their clause.
LIGHT = _set(
    "do get take give put keep let see say tell find add bring turn set go come leave ask call show offer provide "
    "allow help need want mean seem feel consider describe note try fail rank inform place send name"
)
# Verbs for the moment at which something starts, and not for the time that it lasts.
STARTING = _set("become join elect appoint succeed replace marry")

SAYING = _set(
    "say claim believe think argue allege write report tell add note state announce insist suggest warn deny explain "
    "assert contend speculate"
)
# A study that "shows that" something is so asserts it.
ESTABLISHING = _set("show demonstrate confirm find")
HEARSAY = _set("reportedly allegedly supposedly purportedly falsely wrongly mistakenly according")
HEDGES = _set(
    "perhaps maybe possibly probably likely unlikely apparently presumably seemingly almost nearly hardly potentially "
    "rarely seldom incorrectly erroneously"
)
CONDITIONS = _set("if unless whether")
DENYING = _set("no neither nor never not n't")
