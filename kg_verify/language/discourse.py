"""Turns of phrase around a claim that add nothing to it: "Believe it or not", "as you may know", "[3]"."""

import re

from kg_verify.language.splitting import CITATION_MARK, QUOTED
from kg_verify.language.word_classes import CLASS_OF

# These open a sentence, and are set off by a mark. Without one they may start a name, as in "No Doubt".
_INTERJECTION = r"""
      yes|yeah?|y[eu]p|no|nope|nah|well|oh|ah|wow|hey|hm+|so|and|but|also|plus|true|correct|sure|ok(?:ay)?
    | alright|indeed|great|look|see|remember|note|again|besides|anyway|that[ ]said
    | (?:that|you)(?:['’]s|['’]re|[ ]is|[ ]are)[ ](?:absolutely[ ])?(?:true|right|correct) | i[ ]agree | you[ ]know
    | (?:great|good|excellent|interesting)[ ](?:question|point) | no[ ]doubt | guess[ ]what | fyi | btw | tl;?dr
    | (?:(?:here['’]s[ ])?(?:an?|another|one)[ ])?
      (?:fun|interesting|quick|key|little[- ]known|bonus|random|surprising|cool|side)[ ](?:fact|note|point)
    | (?:(?:the[ ])?short[ ])?answer | trivia | bottom[ ]line | long[ ]story[ ]short | simply[ ]put | put[ ]simply
    | in[ ](?:short|brief|summary|conclusion|particular|addition|contrast|essence|other[ ]words|any[ ]case)
    | to[ ](?:be[ ](?:clear|precise|exact|fair|honest|specific)|sum[ ]up|summari[sz]e|clarify|recap|conclude
             |answer[ ]your[ ]question|begin[ ]with)
    | (?:for|as)[ ](?:context|reference|background|starters|a[ ]reminder|a[ ]result) | by[ ](?:contrast|comparison)
    | on[ ](?:the[ ]other[ ]hand|the[ ]contrary|top[ ]of[ ]that|a[ ](?:side|related)[ ]note) | what['’]s[ ]more
    | if[ ]you(?:['’]re|[ ]are)?[ ](?:use|want|need|like|enjoy|work|new|interested|looking|curious)\b[^,;]{0,80}
    | after[ ]all | above[ ]all | all[ ]in[ ]all | last[ ]but[ ]not[ ]least | nevertheless | nonetheless
"""
# That the speaker or the hearer knows it. With "whether", "who" or "about" after it, nothing is stated.
_KNOWING = r"""
    (?: (?:i|we) (?:['’]ve|['’]m|[ ](?:have|had|do|am|was|all|just|also|recently|never|didn['’]?t|wasn['’]?t)){0,2}
      | (?:did|do|have|were|are|didn['’]t)[ ]you (?:[ ](?:also|ever))?
      | you[ ](?:may|might|probably)(?:[ ]already|[ ]not)? | (?:everyone|everybody)
    )
    [ ] (?: knows?|knew|heard|reali[sz]ed?|forgot|remember(?:ed)?|recall|learn(?:ed|t)|understand|understood|aware
          | found[ ]out | no[ ]idea | read(?=[ ](?:somewhere[ ])?that\b)(?:[ ]somewhere)?
        ) \b
    (?! [ ](?:if|whether|who|whom|what|when|where|why|how|which|about|of|any\w*|nothing|no|not)\b )
    (?: ,?[ ]that\b | [,:] )?
    | (?: (?:can|would)[ ]you[ ]believe | isn['’]t[ ]it[ ](?:true|amazing|interesting|fascinating) ) [ ]that\b
"""
_POINTING_OUT = r"""
      it(?:['’]s|[ ]is)[ ](?:also[ ])?
      (?: worth[ ](?:noting|mentioning|remembering|pointing[ ]out) | (?:well|widely)[- ]known | true | a[ ]fact
        | no[ ]secret | (?:important|interesting|useful)[ ]to[ ](?:note|remember|know|mention)
        | interesting | notable | noteworthy | remarkable
      ) [ ]that\b
    | it[ ]should[ ]be[ ]noted[ ]that\b | (?:it[ ])?turns[ ]out(?:[ ]that\b|,)?
    | (?:please[ ])?(?:note|remember|recall|(?:keep|bear)[ ]in[ ]mind)[ ]that\b
    | the[ ](?:fact|truth|answer)[ ]is(?:[ ]that\b|,)
"""
_OPENING = re.compile(
    rf"""
    [\s,]* (?:
        [*]{{0,2}} (?:{_INTERJECTION}) [*]{{0,2}} (?: [,:!]+ | \.+(?![ ]?\d) | [ ]?[—–] | [ ]-[ ] | $ ) [*]{{0,2}}
      | (?:first|second|third|next|last|right) [,.!]       # With a colon, these are labels
      | (?:yes|yeah|yep|well) (?=[ ](?!(?:is|was|are|were|has|had|and|over|under|before|after|into|known)\b))
      | (?:oh|so|and|but) (?=[ ](?-i:[a-z]) (?<![ ]f))     # Not "So far", nor a title such as "So Long"
      | (?P<knowing>{_KNOWING})
      | {_POINTING_OUT}
      | [*]{{0,2}} (?:(?:most|more|perhaps[ ]most|quite|rather|somewhat)[ ])?
        (?P<adverb>[a-z](?-i:[a-z]{{2,20}})ly) (?:[ ]enough|[ ]speaking)? [*]{{0,2}} , [*]{{0,2}}
    )
    """,
    re.I | re.VERBOSE,
)
# How adverbs end, and names such as Italy, July and Kelly do not.
_ADVERB = re.compile(
    r"(?:[a-z]{3}al|[ai]b|ous|ing|[a-z]e?d|[ae]nt|ful|less|[a-z]{2}[cmnrstuvg]e|lar|ear|[cfhrsx]t|ief|ank|imp|tru"
    r"|ain|ari|[kdpn][pn]?i)ly$"
)
# These give a time or a limit, or take the claim back.
_MEANINGFUL_ADVERBS = set(
    """
    previously formerly recently initially originally currently presently historically lately subsequently
    eventually temporarily briefly posthumously simultaneously concurrently immediately shortly annually yearly
    occasionally frequently periodically locally domestically regionally nationally internationally jointly
    hypothetically theoretically ostensibly nominally potentially conceivably plausibly reputedly putatively
    assumedly debatably questionably doubtfully improbably erroneously inaccurately ideally hopefully
    figuratively metaphorically fictionally mythically mythologically jokingly sarcastically alternatively
    wrongfully counterfactually unofficially approximately partly partially
    """.split()  # noqa: SIM905
)
_ANYWHERE = re.compile(
    r"""
    \b(?:
        believe[ ]it[ ]or[ ]not | of[ ]course | in[ ](?:actual[ ])?fact | as[ ]a[ ]matter[ ]of[ ]fact
      | for[ ](?:example|instance) | by[ ]the[ ]way | needless[ ]to[ ]say | for[ ]the[ ]record(?=,)
      | as[ ](?:you|we)[ ](?:(?:may|might|probably|all|already|well|likely)[ ]){0,2}(?:know|recall|remember)
      | as[ ](?:is[ ]well[ ]known|it[ ]happens|it[ ]turns[ ]out|(?:mentioned|noted)[ ](?:above|earlier|before))
      | amongst?[ ]others | among[ ](?:many[ ])?other[ ]things | among[ ](?:many[ ])?others
      | to[ ]name[ ](?:just[ ]|but[ ])?a[ ]few
      | as[ ]well(?![ ]as|[- ]known) | in[ ]addition(?![ ]to)
    )\b
    """,
    re.I | re.VERBOSE,
)
# It asks for agreement, so what stands before it is claimed.
TAG_QUESTION = re.compile(
    r""",[ ](?: right | correct | yes | no | you[ ]know
              | (?:is|was|are|were|do|does|did|has|have|had)(?:n['’]?t)?[ ](?:it|he|she|they|there)
            )\?""",
    re.I | re.VERBOSE,
)
_CITATION_MARK = re.compile(CITATION_MARK)
_COMMA_BEFORE = re.compile(r", ?$")

Span = tuple[int, int]


def _adds_nothing(adverb: str) -> bool:
    return bool(_ADVERB.search(adverb)) and adverb not in _MEANINGFUL_ADVERBS and CLASS_OF.get(adverb) != "hedge"


def _opening(text: str) -> tuple[int, bool]:
    """Where the turns of phrase at the start end, and whether one of them is like "Did you know"."""
    end, knowing = 0, False
    while found := _OPENING.match(text, end):
        if found["adverb"] and not _adds_nothing(found["adverb"].lower()):
            break
        if found["knowing"] and not found["knowing"][1:].islower():
            # It starts a title, such as "I Heard It Before".
            break
        end, knowing = found.end(), knowing or bool(found["knowing"])
    return end, knowing


def _with_commas(text: str, start: int, end: int) -> Span:
    """The commas that only set the phrase off."""
    before = _COMMA_BEFORE.search(text, max(0, start - 2), start)
    after = text[end : end + 1]
    if before and after in ("", ",", ".", "!", ";"):
        return before.start(), end + (after == ",")
    return start, end + (after == "," and not start)


def _inner(text: str) -> list[Span]:
    """The phrases that may stand anywhere. In a title they are words like any other."""
    phrases = [found for found in _ANYWHERE.finditer(text) if found[0][1:].islower()]
    if not phrases:
        return []
    quoted = {at for quote in QUOTED.finditer(text) for at in range(*quote.span())}
    return [_with_commas(text, *found.span()) for found in phrases if found.start() not in quoted]


def _blanked(text: str, spans: list[Span]) -> str:
    if not spans:
        return text
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def without_asides(text: str) -> str:
    """With spaces in their place, so that offsets stay."""
    marks = [found.span() for pattern in (_CITATION_MARK, TAG_QUESTION) for found in pattern.finditer(text)]
    text = _blanked(text, marks + _inner(text))
    end, knowing = _opening(text)
    if knowing and text.rstrip().endswith("?"):
        text = " ".join(text.rsplit("?", 1))
    return " " * end + text[end:]


def says_nothing(text: str) -> bool:
    """As "Yes, of course." does."""
    return not any(map(str.isalnum, without_asides(text)))
