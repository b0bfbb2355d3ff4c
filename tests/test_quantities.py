"""Units, and dates of every precision."""

import random
import subprocess
import sys

import pytest

from kg_verify.normalise import quantities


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
    ],
)
def test_agreement(claimed, known, agreed):
    assert quantities.agrees(quantities.parse(claimed), quantities.parse(known)) is agreed


@pytest.mark.parametrize(
    "text", ["5 stars", "3 in", "12 a", "7 Up", "50 Cent", "3 M", "4 pm", "4K", "12L", "20th Century"]
)
def test_other_words_are_no_units(text):
    assert quantities.parse(text) is None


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


def test_pint_waits_for_a_unit():
    code = (
        "import sys; from kg_verify.normalise import quantities as q;"
        "list(q.find('In 1990, 80 people paid $5, or 3%.')); assert 'pint' not in sys.modules;"
        "q.parse('5 ml'); assert 'pint' in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
