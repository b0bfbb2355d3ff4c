"""What a column's heading says: a relation, and perhaps a unit or a year."""

import re
from functools import cached_property

from kg_verify.language import relations, word_forms
from kg_verify.language.relations import Relation
from kg_verify.normalise import quantities

NAME_WORDS = {"name", "title", "label", "fullname", "nom", "nombre", "nome", "naam", "titel"}
DATE_WORDS = {"date", "year"}
# Words that leave a name the thing's own: "full name", "name (English)".
_OWN_NAME = {"full", "common", "display", "primary", "preferred", "english", "en", "eng"}
_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_CODE_WORDS = {"code", "symbol", "ticker", "abbreviation", "abbr", "slug", "iso", "sku"}
_TIME_WORDS = DATE_WORDS | {"season", "start", "from", "since"}
_BRACKETED = re.compile(r"(?s)(.+?)\s*[(\[]([^()\[\]]*)[)\]]")
# Without brackets, only units that are not also words or abbreviations count: "temp_min" is not in minutes.
_UNIT_AT_END = re.compile(
    r"(?i)(.+?)[ _,]+(?:in[ _])?((?:usd|eur|gbp)?[ _]?(?:millions?|billions?|thousands)(?:[ _](?:usd|eur|gbp))?"
    r"|km2|km²|m2|m²|sq[ _](?:km|mi)|km|cm|mm|m|ft|feet|met(?:re|er)s|miles|kg|mg|g|grams|lbs?|tonnes|ml|mph|kph"
    r"|seconds|minutes|mins|hours|usd|eur|gbp|%)"
)
# After other words, "m" may be millions or men.
_LENGTHS = {"height", "length", "width", "depth", "elevation", "altitude", "distance", "diameter", "radius", "span"}
_YEAR_AT_END = re.compile(r"(.*[^\W\d_].*?)(?:[ _,]+in)?[ _,(\[]*(?<!\d)((?:1[6-9]|20)\d\d)[)\]]?")
_SCALES = {
    "thousand": r"thousands?|'?000s?|1,?000s|k",
    "million": r"millions?|mn|mill?\.?|mio\.?|m",
    "billion": r"billions?|bn|b",
}
_CURRENCY = re.compile(r"(?i)US ?\$|[$€£]|(?<![a-z])(?:usd|eur|gbp)")
_CURRENCY_CODES = {"$": "USD", "€": "EUR", "£": "GBP"}
_PARTS_OF_PLACE = ("city", "town", "state", "province", "region", "country")
_PLACE_OF = re.compile(r"(birth|born|death|died) (?:city|town|country)|(?:city|town|country) of (birth|death)")


def unit_of(text: str) -> str:
    """A heading's unit as it would follow a number: "$m" is "million USD". Empty if it is not known to be one."""
    text = re.sub(r"(?i)^in ", "", text.replace("_", " ").strip())
    currency = _CURRENCY.search(text)
    code = _CURRENCY_CODES.get(currency[0][-1], currency[0].upper()) if currency else ""
    rest = re.sub(r"(?i)\bof\b", "", _CURRENCY.sub("", text)).strip(" ,")
    if code and not rest:
        return code
    if code or len(rest) > 1:
        for scale, spellings in _SCALES.items():
            if re.fullmatch(spellings, rest, re.I):
                return f"{scale} {code}".strip()
    return next((unit for unit in (text, text.lower()) if not unit[:1].isdigit() and quantities.parse(f"2 {unit}")), "")


class Heading:
    def __init__(self, title: str) -> None:
        self.is_iri = title.startswith(("http://", "https://", "<http"))
        self.whole = re.sub(r"(?<=.) #\d+$", "", title)
        bracketed = _BRACKETED.fullmatch(self.whole)
        self.noun, self.bracket = bracketed.groups() if bracketed and not self.is_iri else (self.whole, "")
        self.text = word_forms.words_of(self.noun)
        self.words = self.text.split()
        # Of a path in JSON, the last step.
        self.last = word_forms.words_of(self.noun.rpartition(".")[2]) or self.text

    @cached_property
    def relations(self) -> list[Relation]:
        """Those of the ontology that it may mean."""
        return [relation for relation, _ in relations.built_in().named(self.plainer or self.noun)]

    def means(self, *names: str) -> bool:
        """Whether it means one of these relations, or a narrower one."""
        wider = relations.built_in().wider
        return any(name in names for one in self.relations for name in (one.name, *wider(one.name)))

    @cached_property
    def plainer(self) -> str:
        """The ontology's name for a heading that it would not know: "Released_Year" is "release date"."""
        lexicon = relations.built_in()
        if self.is_iri or lexicon.named(self.noun):
            return ""
        if place := _PLACE_OF.fullmatch(self.text):
            return "birth place" if (place[1] or place[2]).startswith("b") else "death place"
        # "headquarters.city" is where the headquarters are.
        whole = self.noun.rpartition(".")[0]
        if self.last in _PARTS_OF_PLACE and any(one.range == "Place" for one, _ in lexicon.named(whole)):
            return whole
        rest = [word for word in self.words if word not in DATE_WORDS]
        if len(rest) == 1 < len(self.words) and (rest[0].endswith("ed") or rest[0] == "born"):
            dates = {one.label for one in lexicon.evoked(rest[0]) if one.range == "Date"}
            return dates.pop() if len(dates) == 1 else ""
        return ""

    @cached_property
    def is_fixed_date(self) -> bool:
        """Whether it is a date that a thing has only one of, such as that of its birth."""
        return any(one.range == "Date" for one in (*self.relations, *relations.built_in().evoked(self.text)))

    @property
    def means_date(self) -> bool:
        return self.is_fixed_date or "date" in self.words

    @property
    def is_id(self) -> bool:
        return not self.words or self.words[-1] in _ID_WORDS

    @property
    def is_code(self) -> bool:
        return not _CODE_WORDS.isdisjoint(self.words)

    @property
    def dates_a_row(self) -> bool:
        return not _TIME_WORDS.isdisjoint(self.words) and not self.means("birth-date", "death-date", "founding-date")

    @property
    def names_a_holder(self) -> bool:
        """Whether it names who has a relation, as "winner" and "player" do, and not the relation's value."""
        lexicon = relations.built_in()
        return lexicon.is_noun(self.words) and any(swapped for _, swapped in lexicon.named(self.noun))

    @property
    def is_own_name(self) -> bool:
        """Whether it says "name" or "title", and does not say whose."""
        words = set(self.words)
        return bool(words & NAME_WORDS) and words <= NAME_WORDS | _OWN_NAME

    @property
    def owner(self) -> "Heading":
        """Without "name" or "id": "director" of "director_name"."""
        return Heading(" ".join(word for word in self.words if word not in NAME_WORDS | _OWN_NAME | _ID_WORDS))

    def of_numbers(self) -> tuple[str, str, str]:
        """The relation, the unit and the year of a column of numbers.

        Brackets that hold neither stay in the relation, since "population (urban)" is not the population.
        """
        noun, unit, year = self.noun, unit_of(self.bracket), ""
        if not unit:
            noun = self.whole
        if dated := _YEAR_AT_END.fullmatch(noun):
            noun, year = dated.groups()
        if not unit and (ending := _BRACKETED.fullmatch(noun) or _UNIT_AT_END.fullmatch(noun)):
            is_length = _LENGTHS.intersection(word_forms.words_of(ending[1]).split())
            unit = unit_of(ending[2]) if is_length or ending[2].lower() != "m" else ""
            noun = ending[1] if unit else noun
        return noun, unit, year
