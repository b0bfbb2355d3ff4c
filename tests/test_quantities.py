"""Units, and dates of every precision."""

import random
import subprocess
import sys

import pytest

from kg_verify.normalise import quantities, units


@pytest.mark.parametrize(
    ("claimed", "known", "agreed"),
    [
        ("0.005 litres", "5 ml", True),
        ("5 l", "5 ml", False),
        ("5 g", "5 ml", None),
        ("98.6 °F", "37 °C", True),
        ("0 °C", "32 degrees Fahrenheit", True),
        ("310 K", "37 degree Celsius", True),
        ("37 °F", "37 °C", False),
        ("37 degrees", "37 °C", None),
        ("20 ppm", "20 mg/kg", True),
        ("20 g/kg", "20 mg/kg", False),
        ("62 mph", "100 km/h", True),
        ("105 km²", "105.4 square kilometre", True),
        ("8,849 m", "8848.86 metre", True),
        ("29,032 feet", "8848.86 metre", True),
        ("3 miles", "5 km", None),
        ("1 g", "500 mg", False),
        ("at least 0.5 g", "500 mg", True),
        ("$2.5bn", "2500000000 United States dollar", True),
        ("$5m", "5 m", None),
        ("€5", "$5", None),
        ("11 March 1952", "1952-03-11-05:00", True),
        ("March 1952", "1952-03Z", True),
        ("1952", "+1952-00-00T00:00:00Z", True),
        ("11 March 1952", "1952-01-01T00:00:00Z", None),
        ("11 March 1952", "1952-01-01", False),
        ("11 September 910", "0910-09-11T00:00:00Z", True),
        ("79", "0079", True),
        ("384 BC", "-0383", True),
        ("383 BC", "-0383", None),
        ("384 AD", "-0383", False),
        ("15 March 44 BC", "-0043-03-15", True),
        ("the 4th century BC", "384 BC", True),
        ("the 1870s", "1874-03-01", True),
        ("1874", "1870s", None),
        ("1884", "1870s", False),
        ("the 1800s", "1850", None),
        ("the nineteenth century", "1870s", True),
        ("19th century", "1800", None),
        ("18th century", "1874", False),
        ("before 1900", "1870s", True),
        ("between 10,000 and 15,000", "12000", True),
        ("between 10,000 and 15,000", "15001", False),
        ("10,000-15,000", "10000", True),
        ("from 5 to 7 km", "6500 m", True),
        ("5–7 km", "6", True),
        ("5–7 km", "6000", None),
        ("2 to 3 million", "2400000", True),
        ("between 500,000 and 2 million", "400000", False),
        ("between $5 and $7 million", "$6,000,000", True),
        ("between 1950 and 1960", "1960-12-30", True),
        ("between 1950 and 1960", "1961-01-02", False),
        ("between 1950 and 1955", "1950s", None),
        ("between March 1950 and 4 May 1951", "1951-05-05", False),
        ("12000", "10,000–15,000", None),
        ("just under 700 km²", "688.2 km²", True),
        ("just under 700 km²", "120 km²", False),
        ("just over 700", "650", False),
        ("well over 700", "2000", True),
        ("upwards of 700", "699", False),
        ("over 600", "600", None),
        ("over 61", "61", False),
        ("500+", "620", True),
        ("some 4,200", "4260", True),
        ("an estimated 4,200", "4550", None),
        ("~4,200", "5200", False),
        ("close to 90%", "88.7 percent", True),
        ("forty-six", "46", True),
        ("three hundred and twelve", "312", True),
        ("two hundred thousand", "200000", True),
        ("two dozen", "24", True),
        ("half a million", "510000", True),
        ("half a million", "900000", False),
        ("two and a half hours", "150 min", True),
        ("2 hours and 15 minutes", "135 min", True),
        ("6 feet 2 inches", "1.88 m", True),
        ("about three hours", "171 min", True),
        ("about three hours", "100 min", False),
        ("a decade", "10.2 years", True),
        ("over two decades", "14 years", False),
        ("the early 1970s", "1972-05-01", True),
        ("the early 1970s", "1974", None),
        ("the mid-1970s", "1979", False),
        ("the late 1700s", "1788", True),
        ("the early 2000s", "2012", False),
        ("1960's", "1964", True),
        ("the late nineteenth century", "1820", False),
        ("the first decade of the 18th century", "1704", True),
        ("the first decade of the 18th century", "1804", False),
        ("the second half of the 18th century", "1777", True),
        ("2nd of July, 1971", "1971-07-02", True),
        ("4.2E10", "42000000000", True),
        ("197", "196.97", True),
        ("8", "8.4", False),
        ("6.5 million", "6580000", None),
        ("47,000", "47112", True),
        ("47,000", "47001000", False),
        ("47 million", "47.1", None),
        ("1.2 million square kilometres", "1221037", True),
        ("1.9 million square kilometres", "1221037", False),
        ("471,000 square miles", "1221037", None),
        ("more than 5 km", "9000", None),
        ("100 °C", "373.15", None),
        ("46 years", "1960", None),
        ("$5 million", "800000", None),
    ],
)
def test_agreement(claimed, known, agreed):
    assert quantities.agrees(quantities.parse(claimed), quantities.parse(known)) is agreed


@pytest.mark.parametrize(
    "text",
    [
        "5 stars",
        "3 in",
        "12 a",
        "7 Up",
        "50 Cent",
        "3 M",
        "4 pm",
        "4K",
        "12L",
        "20th Century",
        "3-1",
        "555-1234",
        "A Century",
        "7–2",
    ],
)
def test_other_words_are_no_units(text):
    assert quantities.parse(text) is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It ran from 1998 to 2005 as planned, and 2006–2016.", ["1998", "2005", "2006", "2016"]),
        ("It has between 200 and 300 employees.", ["between 200 and 300"]),
        ("It has 10,000–15,000 employees and 5-7 km of track.", ["10,000–15,000", "5-7 km"]),
        ("He ruled from 768 to 814.", ["768", "814"]),
        ("She won a second prize, one of twenty-first place.", []),
        ("They are 5 and 7 km long.", ["5", "7 km"]),
        ("Some 1990s films ran for an hour.", ["1990s", "an hour"]),
    ],
)
def test_values_in_a_sentence(text, found):
    assert [text[start:end] for start, end, _ in quantities.find(text)] == found


def test_any_mix_of_units_is_read_or_left_and_equals_itself():
    rng = random.Random(0)
    pieces = [
        "square ",
        "cubic ",
        "kilo",
        "metre",
        "m",
        "°C",
        "℉",
        "s",
        "/",
        " per ",
        "²",
        "2",
        "watt hour",
        "L",
        "feet",
        "mcg",
        " ",
    ]
    found = (quantities.parse("12 " + "".join(rng.choices(pieces, k=rng.randrange(1, 5)))) for _ in range(4000))
    values = [value for value in found if value]
    assert len(values) > 100 and all(quantities.agrees(value, value) for value in values)


@pytest.mark.parametrize("unit", ["m", "centimetres", "km", "km²", "square kilometres", "kg", "minutes", "years"])
def test_the_commonest_units_are_as_pint_has_them(unit):
    assert units.read(unit) == units.read(f"{unit}/mol")._replace(measure=units.read(unit).measure)
    assert units.read(f"{unit}/mol").measure == f"{units.read(unit).measure} / mole"


def test_pint_waits_for_a_unit():
    code = (
        "import sys; from kg_verify.normalise import quantities as q;"
        "list(q.find('In 1990, 80 people paid $5, or 3%, for 2 km.')); assert 'pint' not in sys.modules;"
        "q.parse('5 ml'); assert 'pint' in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
