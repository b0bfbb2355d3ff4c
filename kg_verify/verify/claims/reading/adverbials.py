"""The words that say when, for how long, how often or at what age: "from 2000 to 2014", "twice", "aged 27"."""

from typing import Literal, NamedTuple

from kg_verify.language.tokens import Token
from kg_verify.verify.claims.reading.draft import Draft

# A plain number is a year only from here on.
_FIRST_YEAR = 1000
_DASHES = "–|-|—"
# A row a phrase, the longest first. A word in capitals stands for a value, and names the field that it fills.
_PHRASES = [
    tuple(set(choices.split("|")) for choices in phrase.split())
    for phrase in (
        f"from START to|until|till|through|{_DASHES} END",
        f"in|during|between START {_DASHES} END",
        "between START and END",
        f"START {_DASHES} END",
        "at|by the end|start|beginning of AT",
        "in|by the year AT",
        "as of AT",
        "up until|to END",
        "back in AT",
        "in|on|during the AT",
        "in|on|during|for AT",
        "since START",
        "until|till END",
        "at the age of AGE",
        "at age|aged AGE",
        "aged AGE",
        "lived to be LIFE",
        "lived to the age of LIFE",
        "LIFE old at his|her death",
        "LIFE at his|her death",
        "LIFE old at the time of his|her death",
        "at AGE old",
        "AGE of age",
        "AGE years old",
        "AGE old",
        "for DURATION",
        "TIMES times|terms",
    )
]
_HOW_OFTEN = {"twice": "2", "thrice": "3"}


class Adverbial(NamedTuple):
    """In the terms of a Statement."""

    at: str = ""
    start: str = ""
    end: str = ""
    measure: Literal["value", "count", "duration", "age"] = "value"
    amount: str = ""
    # Whether an age is that at which someone died.
    at_death: bool = False

    def fields(self) -> dict[str, str]:
        given = {"at": self.at, "start": self.start, "end": self.end}
        if self.amount:
            given |= {"measure": self.measure, "amount": self.amount}
        return {name: said for name, said in given.items() if said}


def is_date(token: Token) -> bool:
    value = token.value
    if not (value and value.dated):
        return False
    return value.kind != "number" or (value.parts[0] >= _FIRST_YEAR and "," not in token.text)


def is_length_of_time(token: Token) -> bool:
    return token.value is not None and token.value.unit[0] == "second"


def _fits(token: Token, choices: set[str]) -> bool:
    if choices & {"START", "END", "AT"}:
        return is_date(token)
    if "DURATION" in choices:
        return is_length_of_time(token)
    if choices & {"AGE", "LIFE", "TIMES"}:
        return token.value is not None and not is_date(token) and (not token.value.unit[0] or is_length_of_time(token))
    return token.text.lower() in choices


def _adverbial(filled: dict[str, str]) -> Adverbial:
    if "AGE" in filled:
        return Adverbial(measure="age", amount=filled["AGE"])
    if "LIFE" in filled:
        return Adverbial(measure="age", amount=filled["LIFE"], at_death=True)
    if "DURATION" in filled:
        return Adverbial(measure="duration", amount=filled["DURATION"])
    if "TIMES" in filled:
        return Adverbial(measure="count", amount=filled["TIMES"])
    return Adverbial(filled.get("AT", ""), filled.get("START", ""), filled.get("END", ""))


def _phrase_at(tokens: list[Token], at: int) -> tuple[Token, Adverbial] | None:
    """Its last token, and what it says."""
    token = tokens[at]
    if token.word in _HOW_OFTEN:
        return token, Adverbial(measure="count", amount=_HOW_OFTEN[token.word])
    if is_date(token) and token.word.startswith(("before", "after", "between")):
        return token, Adverbial(at=token.text)
    following = "".join(one.text for one in tokens[at + 1 : at + 2])
    if is_length_of_time(token) and following == "as":
        return token, Adverbial(measure="duration", amount=token.text)
    if not at and is_date(token) and following == ":":  # A line of a timeline.
        return tokens[at + 1], Adverbial(at=token.text)
    if at and tokens[at - 1].kind == "be" and following == "when" and _fits(token, {"AGE"}):  # "was 60 when"
        return token, Adverbial(measure="age", amount=token.text)
    for phrase in _PHRASES:
        run = tokens[at : at + len(phrase)]
        if len(run) == len(phrase) and all(map(_fits, run, phrase)):
            # In "in the 1994 film", the year is the film's.
            after = [one.kind for one in tokens[at + len(phrase) : at + len(phrase) + 1]]
            if run[-2].kind == "the" and run[-1].text.isdigit() and after in (["word"], ["name"]):
                return None
            return run[-1], _adverbial({min(choices): one.text for choices, one in zip(phrase, run, strict=True)})
    return None


def join(draft: Draft) -> dict[Token, Adverbial]:
    """Makes a token of the kind `time` of each."""
    found: dict[Token, Adverbial] = {}
    if not any(token.value or token.word in _HOW_OFTEN for token in draft.tokens):
        return found
    at = 0
    while at < len(draft.tokens):
        if not draft.tokens[at].used and (phrase := _phrase_at(draft.tokens, at)):
            last, adverbial = phrase
            found[draft.join(draft.tokens[at].start, last.end, "time")] = adverbial
        at += 1
    return found
