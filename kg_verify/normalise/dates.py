"""Dates and stretches of years, as sentences, tables and RDF write them."""

import re

from kg_verify.normalise.measures import Value

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAMES = (
    "Jan(?:uary)?", "Feb(?:ruary)?", "Mar(?:ch)?", "Apr(?:il)?", "May", "June?", "July?", "Aug(?:ust)?",
    "Sep(?:t|tember)?", "Oct(?:ober)?", "Nov(?:ember)?", "Dec(?:ember)?",
)  # fmt: skip
# Case matters even in a pattern that otherwise ignores it, since "may" and "march" are verbs.
MONTH = rf"(?-i:{'|'.join(_MONTH_NAMES)})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ZONE = r"Z|[+-]\d\d:\d\d"
_BEFORE_CHRIST = r"(?-i:BCE?|B\.C\.(?:E\.)?)"
_OF_OUR_ERA = r"(?-i:AD|CE|A\.D\.)"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_NUMBER_OF = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
# Which years of a decade are surely meant: the first, and how many. Of a century, ten times as many are.
_PARTS = {"early": (0, 4), "mid": (4, 3), "late": (7, 3)}
_YEARS_IN = {"decade": 10, "quarter": 25, "half": 50}
# For a verbose pattern that ignores case.
PATTERN = rf"""
    (?P<iso>
        [-+]?\d{{4}}-\d\d?(?:-\d\d?)?? | \d{{4}}[/.]\d\d?[/.]\d\d?          # "2020-03", "2020/3/14"
      | (?:-\d\d|-?\d{{3}}) -[01]\d-[0-3]\d                                 # "910-09-11"
    )
    (?P<clock> T[\d:.+Z-]+ | [ ]00:00(?::00)? | {_ZONE} )?                  # "T09:30Z", which is ignored
  | (?P<year> -0\d{{3}} | 00\d\d | -?\d{{4}}(?={_ZONE}) ) (?:{_ZONE})?      # "-0383", "0079", "1952Z"
  | (?P<digits> \d\d?[/.-]\d\d?[/.-]\d{{4}} )                               # "14.3.2020"
  | (?P<spelt>
      (?: (?:the[ ])? {_DAY} [ -] (?:of[ ])? )?                             # "the 14th of "
      {MONTH}                                                               # "March"
      (?: [ ] (?:the[ ])? {_DAY} )?                                         # " 14"
      (?:,[ ]?|[ -]) (?:of[ ]|in[ ])?
      (?:
          \d{{4}}                                                           # ", 2020"
        | \d{{3}} (?=$|[.;)])                                               # " 910", but not "in May 910 people"
        | \d{{1,3}} (?=[ ](?:{_BEFORE_CHRIST}|{_OF_OUR_ERA}))               # " 44" before " BC"
      )
    ) (?: [ ] (?:{_BEFORE_CHRIST}|{_OF_OUR_ERA}) )?
  | (?:the[ ])? (?: (?P<part> {"|".join(_PARTS)} ) [ -] )?                  # "the early "
    (?P<decade> [12]\d\d0 | [1-9]\d0(?=s[ ](?:{_BEFORE_CHRIST}|{_OF_OUR_ERA})) ) ['’]?(?-i:s)  # "1870s"
    (?: [ ] (?:{_BEFORE_CHRIST}|{_OF_OUR_ERA}) )?
  | (?:the[ ])?
    (?: (?P<third> {"|".join(_PARTS)} ) [ -]                                # "the late "
      | (?P<nth> {"|".join(_ORDINALS.split()[:10])} | last ) [ ] (?P<piece> decade|half|quarter ) [ ]of[ ]the[ ]
    )?
    (?P<century> \d\d?(?:st|nd|rd|th) | {"|".join(_NUMBER_OF)} )
    [ -] (?-i:century) (?: [ ] (?:{_BEFORE_CHRIST}|{_OF_OUR_ERA}) )?        # "4th century BC"
  | (?P<counted> [1-9]\d{{0,3}} ) [ ]? (?:{_BEFORE_CHRIST}|{_OF_OUR_ERA})   # "384 BC"
  | {_OF_OUR_ERA} [ ] (?P<of_era> [1-9]\d{{0,3}} )                          # "AD 79"
"""


def _years(first: int, span: int, before_christ: bool) -> Value:
    return Value("years", (2 - first - span if before_christ else first,), span=span)


def _part(whole: Value, part: str) -> Value:
    """The early, mid or late years. Its edges are soft."""
    first, count = _PARTS[part.casefold()]
    tenth = whole.span // 10
    return Value("years", (whole.parts[0] + first * tenth,), slack=tenth, span=count * tenth)


def _decade(match: re.Match[str], before_christ: bool) -> Value:
    first = int(match["decade"])
    # "The late 1800s" are those of a century, but not "the late 2000s".
    is_century = match["part"] and first % 100 == 0 and first < 2000
    whole = _years(first, 100 if is_century else 10, before_christ)
    return _part(whole, match["part"]) if match["part"] else whole


def _century(match: re.Match[str], before_christ: bool) -> Value | None:
    number = _NUMBER_OF.get(match["century"].casefold()) or int(re.sub(r"\D", "", match["century"]) or 0)
    if not number:
        return None
    whole = _years(100 * number - 99, 100, before_christ)
    if match["piece"]:
        span = _YEARS_IN[match["piece"].casefold()]
        passed = span * (_NUMBER_OF.get(match["nth"].casefold(), 100 // span) - 1)
        # People count these from the year 0 of a century, and calendars from its year 1.
        return Value("years", (whole.parts[0] - 1 + passed,), slack=1, span=span) if passed < 100 else None
    return _part(whole, match["third"]) if match["third"] else whole


def _iso(match: re.Match[str]) -> Value | None:
    written = match["iso"] or match["year"]
    numbers = [int(number) for number in re.findall(r"^-\d+|\d+", written)]
    # Wikidata writes 00 for a month or a day that is not known.
    while match["clock"] and len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    found = _valid(numbers)
    padded = numbers[2:] == [1] and (match["clock"] or "").startswith("T00:00:00")
    # -0383 is 384 BC, but 383 BC to those who have no year 0.
    return found and found._replace(slack=int(numbers[0] < 0), padded=padded)


def _valid(numbers: list[int]) -> Value | None:
    if len(numbers) == 1:
        return Value("years", tuple(numbers))
    valid = 0 < numbers[1] <= 12 and numbers[-1] <= 31 and len(numbers) <= 3
    return Value("date", tuple(numbers)) if valid else None


def _in_digits(written: str) -> Value | None:
    first, second, year = map(int, re.findall(r"\d+", written))
    # With dots the day always comes first. With slashes or hyphens it may be either.
    day_first = first > 12 or "." in written
    found = _valid([year, second, first] if day_first else [year, first, second])
    return found and found._replace(swappable=not day_first and second <= 12 and first != second)


def read(match: re.Match[str]) -> Value | None:
    """The value of a match of `PATTERN`; None if there is no such day."""
    before_christ = bool(re.search(f"{_BEFORE_CHRIST}$", match[0]))
    if match["iso"] or match["year"]:
        return _iso(match)
    if match["digits"]:
        return _in_digits(match["digits"])
    if match["spelt"]:
        *days, year = map(int, re.findall(r"\d+", match["spelt"]))
        month = _MONTHS.index(re.findall(MONTH, match["spelt"])[0][:3].lower()) + 1
        return _valid([1 - year if before_christ else year, month, *days])
    if match["decade"]:
        return _decade(match, before_christ)
    if match["century"]:
        return _century(match, before_christ)
    return _years(int(match["counted"] or match["of_era"]), 1, before_christ)


def iso(value: Value) -> str:
    """A date or one year in ISO 8601, as precise as it is."""
    year, *rest = map(int, value.parts)
    return "-".join([f"{year:05}" if year < 0 else f"{year:04}", *(f"{part:02}" for part in rest)])
