"""Sentences that claim nothing: greetings, questions and opinions. When in doubt, a sentence is a claim."""

import re

from kg_verify.language import discourse
from kg_verify.language.word_classes import CLASS_OF
from kg_verify.normalise.identifiers import WHOLE_YEAR

_GREETING = re.compile(
    r"""
    (?: (?:hello|hi|hey|greetings|good[ ](?:morning|afternoon|evening))(?:[ ]there)? | sure[ ]thing | got[ ]it
      | certainly|absolutely|definitely|exactly|gladly|enjoy|cheers|thanks|thank[ ]you|sorry|not[ ](?:quite|exactly)
      | no[ ]problem | you['’]re[ ]welcome | good[ ]luck | best[ ](?:regards|wishes) | happy[ ][a-z]+ing
      | have[ ]a[ ][a-z]+[ ]day | (?:that['’]s|that[ ]is|what)[ ]an?[ ][a-z]+[ ](?:question|topic|point)
    ) \W*
    """,
    re.I | re.VERBOSE,
)
# These begin a sentence about the conversation itself.
_CHAT = re.compile(
    r"""
    (?:please[ ]|just[ ])?
    (?: let[ ]me[ ](?:know|explain|help|give|break|walk|summari[sz]e|clarify) | feel[ ]free[ ]to
      | let['’]s[ ](?:take|look|dive|start|begin|explore|break|go) | (?:don['’]t|do[ ]not)[ ]hesitate
      | (?:i[ ])?hope[ ](?:this|that|these|it|you) | thanks?[ ](?:you[ ])?for | good[ ]luck[ ]with
      | (?:i['’]d[ ]be[ ]|i['’]m[ ]|i[ ]am[ ]|i[ ]would[ ]be[ ])?(?:happy|glad)[ ]to
      | if[ ]you(?:['’]d|[ ]would)?[ ](?:like|want|need|have)\b [^,]{0,150},[ ]
        (?:please[ ]|just[ ])?(?:let[ ]me|feel[ ]free|ask|i[ ]can|i['’]d|i['’]m|don['’]t)
      | i[ ](?:apologi[sz]e|can[ ](?:also[ ])?(?:help|provide|give|explain|go|expand|suggest))
      | (?:i['’]m[ ]|i[ ]am[ ])?sorry[ ]for | as[ ]an[ ]ai
      | i[ ](?:don['’]t|do[ ]not)[ ]have[ ](?:access|any|enough|information)
      | (?:be[ ]sure[ ]to[ ]|always[ ])?(?:verify|double-check)[ ](?:these|this|the|any)
    ) \b
    """,
    re.I | re.VERBOSE,
)
_PRESENTING = re.compile(r"(?i)(?:here|below)(?:['’]s| is| are| you go)\b|the following (?:is|are)\b")
# After one of these, a sentence may go on to claim something.
_SECOND_CLAUSE = re.compile(
    r"[:;—–] ?\w| - |, (?:and|but|who|which)\b|\b(?:because|since|although)\b| that \w| (?:is|was) an? "
)
_QUESTION = re.compile(
    r"""(?: who|whom|whose|what|when|where|why|how|which|any|anything|want|need|curious|interested|ready
          | (?:is|was|are|were|do|does|did|has|have|had|can|could|would|will|shall|should|may)(?:n['’]t)?
          | (?:in|on|at|for|to|from|by)[ ](?:what|which|whom)
        )\b""",
    re.I | re.VERBOSE,
)
_VIEW = r"(?:(?:I (?:think|feel|believe|find)(?: that)?|In my (?:opinion|view),?|Personally,?) )?"
_NAME = r"\*{0,2}[A-Z][\w'’.-]*(?: (?:of |the )?[A-Z][\w'’.-]*){0,5}\*{0,2}"
_LIKING = re.compile(
    rf"I (?:(?:really|highly|just|personally|absolutely) )?(?:love|like|adore|admire|enjoy|enjoyed|recommend|hate) "
    rf"(?:{_NAME}|it|them|him|(?:this|that|these|his|her|their)(?: [a-z]+)?)\W*"
)
_JUDGING = re.compile(
    rf"{_VIEW}(?:{_NAME}(?:['’]s [a-z]+)?|it|he|she|they|(?i:the|this|his|her|its|their) [a-z]+)"
    r"(?: is| was| are| were| remains|['’]s) (?P<judgement>[a-z ,-]+)[.!]*|What (?P<exclaimed>an? [a-z ,-]+)!"
)
_TASTES = {"good", "bad", "boring", "overrated", "underrated", "awesome", "fantastic", "inspiring", "incredible"}
_TASTES |= {"terrible", "worth", "must-read", "must-see", "masterpiece", "genius", "extraordinary", "delightful"}
# They name no kind of thing that a source could deny.
_EMPTY_NOUNS = {"read", "reading", "visit", "visiting", "story", "life", "legacy", "figure", "one", "topic", "choice"}


def _is_opinion(sentence: str) -> bool:
    if _LIKING.fullmatch(sentence):
        return not any(map(str.isdigit, sentence))
    judging = _JUDGING.fullmatch(sentence)
    if not judging or any(map(str.isdigit, sentence)):
        return False
    words = (judging["judgement"] or judging["exclaimed"]).replace(",", " ").split()
    content = [word for word in words if CLASS_OF.get(word) not in ("a", "and", "filler") and word not in _EMPTY_NOUNS]
    return bool(content) and all(word in _TASTES or CLASS_OF.get(word) == "praise" for word in content)


def _is_chat(sentence: str) -> bool:
    if _GREETING.fullmatch(sentence):
        return True
    opening = _CHAT.match(sentence) or _PRESENTING.match(sentence)
    if not opening or WHOLE_YEAR.search(sentence) or _SECOND_CLAUSE.search(sentence, opening.end()):
        return False
    # "Here are its moons, Io and Europa." claims them.
    return opening.re is _CHAT or sentence.endswith(":") or ", " not in sentence


def why(words: str) -> str:
    """Why the sentence claims nothing, or "" if it may claim something."""
    sentence = discourse.without_asides(words).strip(" ,")
    if not any(map(str.isalnum, sentence)):
        return "greeting"
    if sentence.rstrip("*!").endswith(("?", "？")) and _QUESTION.match(sentence.lstrip("*")):
        return "question"
    if _is_chat(sentence):
        return "greeting"
    return "opinion" if _is_opinion(sentence) else ""
