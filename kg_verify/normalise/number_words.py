"""Numbers that are written in words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORTH = {word: number for number, word in enumerate(_SMALL.split())}
_WORTH |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12
}  # fmt: skip
_DIGIT = "|".join(_SMALL.split()[1:10])
_TO_99 = rf"(?: (?:{_TENS.replace(' ', '|')}) (?:[ -](?-i:{_DIGIT})\b)? | {_SMALL.replace(' ', '|')} )"
_COUNTED = r"(?-i:dozen|hundred|thousand|million|billion|trillion|decade|century|hour)\b"
# For a verbose pattern that ignores case. A scale or a unit may follow.
PATTERN = rf"""
    (?: (?:a|{_DIGIT}) [ ](?-i:hundred) [ ](?:and[ ])? (?-i:{_TO_99})\b     # "two hundred and five"
      | (?:a|{_DIGIT}) [ ](?-i:hundred) (?=[ ](?:thousand|million|billion)) # "two hundred" before " million"
      | {_TO_99} (?:[ ]and[ ]a[ ]half)?                                     # "forty-six", "two and a half"
      | (?:half[ ]|a[ ]quarter[ ]of[ ])? an? (?=[ ]{_COUNTED})              # "half a" before " million"
    )
    (?! [ ]of\b | -(?:first|second|thirds?|quarters?|half|\w+ths?)\b )      # Not "one of" or "twenty-first"
"""


def read(written: str) -> float:
    """The number that a match of `PATTERN` is."""
    words = re.split("[ -]", written.casefold())
    if "quarter" in words:
        return 0.25
    number = 0.5 if "half" in words else 0
    if "hundred" in words:
        return 100 * _WORTH.get(words[0], 1) + sum(_WORTH.get(word, 0) for word in words[2:])
    if words in (["a"], ["an"]):
        return 1
    return number + sum(_WORTH.get(word, 0) for word in words)
