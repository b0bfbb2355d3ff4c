"""Colour and safe text for a terminal. Rich takes about a millisecond a line, which is as long as a check does."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "cyan": "1;36"}


def safe(text: object) -> str:
    """Text from a file or a record, on one line and unable to steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def styled(text: object, style: str) -> str:
    """The command line strips the colour again where its output is no terminal."""
    return f"\x1b[{_CODES[style]}m{safe(text)}\x1b[0m"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return f"{text[: most - 1]}…" if len(text) > most else text
