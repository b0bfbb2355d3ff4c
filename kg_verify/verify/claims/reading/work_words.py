"""The words with which English speaks of publications."""

import re

# A row a role, with each word in all its forms.
_ROLES = {
    # Said only of writing.
    "wrote": "write writes wrote written writing authored coauthored coauthoring cowrote cowritten cowrites penned",
    # Said of what a work brings in, and of many other things.
    "made": "introduce introduces introduced introducing propose proposes proposed proposing describe describes "
    "described develop developed develops created invented devised designed coined formulated unveiled "
    "contributed collaborated led originates originated stems",
    "published": "publish publishes published publishing present presents presented presenting release released "
    "releases posted uploaded accepted accepts printed carried featured",
    "appeared": "appear appears appeared appearing came comes come dates dated dating debuted premiered "
    "landed followed arrived",
    "author": "author authors coauthor coauthors authorship byline",
    "paper": "paper papers article articles publication publications study manuscript report work works "
    "contribution contributions effort submission piece",
    "preprint": "preprint preprints",
    "cites": "cite cites cited citing references referenced",
    "retracted": "retracted withdrawn",
    "place": "venue conference journal proceedings year date",
    # They claim nothing of their own here.
    "plain": "titled entitled title called named list lists listed credit credits credited include includes "
    "included out back due original people person researchers researcher team version along jointly see "
    "namely name names counts features goes",
    # They are not checked, and do not part a work from what is said of it.
    "noun": "model method algorithm architecture agent dataset benchmark framework system optimizer optimiser "
    "technique approach library backbone oral spotlight poster survey",
}
ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
VERBS = frozenset({"wrote", "made", "published", "appeared"})
# Whoever does this "in" a work is more likely its reader.
FINDING = frozenset({"found", "identified", "discovered", "spotted", "pointed", "fixed", "corrected", "uncovered"})
# Whoever does this "in" a work is its author.
SAYING = re.compile(
    r"(?:show|argu|demonstrat|prov|report|explain|observ|suggest|not|deriv|defin|analy[sz])(?:e?s|ed?|n)?"
)
# The starts of words for using a work, for receiving it, and for the things that are made from it.
OTHER_MATTER = re.compile(
    r"""
      us(?:e|ing) | appl[yi] | adopt | adapt | exten[ds] | improv | buil[dt] | based | (?:re)?implement | reproduc
    | replicat | (?:re|pre)?train | fine | tun(?:e|ing) | distil | compress | prun | port | modif | combin | replac
    | evaluat | test | benchmark | compar | outperform | beat | surpass | analy[sz] | stud(?:ied|ies) | prob(?:e|ing)
    | attack | br[eo]a?k | critici | critique | challeng | question | refut | prais | review | reject | turned | submit
    | cit(?:e|ing) | discuss | mention | cover | revisit | explain | summari | translat | t(?:each|aught) | read
    | inspir | influenc | spawn | spark | dominat | populari[sz] | w[io]n(?:s|ning)?$ | receiv | hono | nominat | award
    | prize | follow | sequel | successor | variant | code | tutorial | talk | keynote | demo$ | workshop | survey
    | course | lecture | blog | thesis | book | ideas? | flaw | error | updat | revis | supersed | deploy | integrat
    | recommend
    """,
    re.VERBOSE,
)
# Said of a list of authors.
LIST_ENDS = dict.fromkeys(["begin", "start", "open", "head", "top", "lead"], 1) | dict.fromkeys(
    ["end", "close", "conclude", "finishe", "round"], -1
)
POSITIONS = {
    "first": 1,
    "lead": 1,
    "primary": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "last": -1,
    "senior": -1,
    "final": -1,
}
OF_PRODUCTS = frozenset({"released", "created", "developed", "invented", "designed", "unveiled"})
SOLE = frozenset({"sole", "only", "single", "solo", "lone"})
TEAM = frozenset({"colleagues", "collaborators", "coworkers", "coauthors", "others", "team", "students"})
VENUE_WORDS = frozenset(
    {
        "conference",
        "journal",
        "meeting",
        "proceedings",
        "symposium",
        "transactions",
        "workshop",
        "workshops",
        "letters",
        "annals",
    }
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
NUMBERS = {word: at for at, word in enumerate([*_NUMBERS.split(), "eighteen", "nineteen", "twenty"], 1)}

# How the first work's date stands to the second's.
ORDERS = {
    "less": r"before|prior to|ahead of|(?:an )?(?:earlier|older|sooner)(?: \w+)? than|(?:pre-?|ante)dat(?:es?|ed)"
    r"|preced(?:es?|ed)(?! by)|followed by|already (?:been )?\w+(?: out)? (?:when|by the time)",
    "more": r"after|(?:a )?(?:later|newer|younger|more recent(?:ly)?)(?: \w+)? than|post-?dat(?:es?|ed)|preceded by",
    "same": r"(?:in )?the same year(?: as)?",
}

# Only a sentence about publications has these.
SURE_SIGN = re.compile(
    r"\bet al\b|\b(?:paper|preprint|arxiv|doi|retracted|proceedings)s?\b|\b10\.\d{4}|\b(?:first|lead|senior)[ -]author",
    re.I,
)
# A sentence without any of these is not read at all.
ANY_SIGN = re.compile(
    r"""
      ["“*|—–] | \ -\ | ‘ | (?<!\w)'                      # A title in marks, or the cells of a row
    | [(\[] [^()\[\]]* (?:\d{4}|[A-Z]{3})                 # "(Quill, 2019)"
    | [A-Z]{3}\w* ,?\ ?['’]? \d\d                         # "ICSE 2021"
    | \b(?: (?i:author|co-?author|co-?wr|publi|venue|journal|conference|year:|title:|article)
          | wr[io]t | penned | introduc | propos | present | appear | accepted | describ | developed | cit(?:e|ing)
          | referenc | came\ out | dates\ (?:from|back) | due\ to | (?:is|was)\ by | colleagues | collaborat
          | pre-?date | preceded | behind | owe | withdrawn | worked\ together | work\ (?:of|by) | originat )
    | \b[A-Z]\.[ ,] .* \d{4}                              # "M. Quill. Tides. 2019"
    | \b[^\W\d]+[A-Z\d] .*                                # "SimCLR is older than"
      \b(?: released | created | invented | older | newer | younger | recent | earlier | later | before | after
          | already | from | by | (?:at|to)\ [A-Z]\w*[A-Z] )\b
    """,
    re.VERBOSE,
)
