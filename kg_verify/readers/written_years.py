"""Years in free text that the tagger mistakes: a mistyped one, and one that is part of the title."""

import re
from datetime import date

from kg_verify.normalise import identifiers
from kg_verify.normalise.identifiers import LONE_YEAR, MISTYPED_YEAR

# Where a year stands: "(20116)", or ", 2O19." at the end of a sentence.
_MISTYPED = re.compile(rf"(?<=\(){MISTYPED_YEAR}(?=\))|(?<=[,.] )(?<!\bp\. )(?<!pp\. ){MISTYPED_YEAR}(?=[.;)]|\Z)")
_LATER_DATE = re.compile(r"\b(?:access|retriev|visit|view|cited|updated|reprint|original)", re.I)
_STAND_IN = "2000"


def without_mistyped(text: str) -> tuple[str, str | None]:
    """The text with a real year in place of a mistyped one, and the mistyped one; unless the text has a year."""
    mistyped = _MISTYPED.search(text)
    if not mistyped or LONE_YEAR.search(text):
        return text, None
    return text[: mistyped.start()] + _STAND_IN + text[mistyped.end() :], mistyped[0]


def mend_year_in_title(fields: dict[str, str], text: str) -> None:
    """In "Towns of the coast, 2032. Tide Office, 2021", the first year ends the title and the second is the date."""
    year, title = identifiers.year(fields.get("year", "")), fields.get("title", "")
    before, _, after = text.partition(str(year))
    if not year or title not in before:
        return
    later = LONE_YEAR.findall(_LATER_DATE.split(after)[0])
    if not later or int(later[-1]) == year or later[-1] in (fields.get("pages"), fields.get("volume")):
        return
    this_year = date.today().year
    ends_title = bool(title) and before.endswith(f"{title}, ")
    before_venue = fields.get("venue", "\0") in after
    if (year > this_year >= int(later[-1]) and (before_venue or ends_title)) or (ends_title and "volume" in fields):
        fields["year"] = later[-1]
        if ends_title:
            fields["title"] = f"{title}, {year}"
