"""What a Word paragraph's style and automatic numbering say of it."""

import re
from collections import Counter

from lxml.etree import _Element as Element

from kg_verify.files.xml import attribute

_HEADING = re.compile(r"heading|berschrift|titre|t.?tulo|bibliography ?title", re.I)
_BIBLIOGRAPHY = re.compile(r"bibliography|literaturverzeichnis", re.I)
_CONTENTS = re.compile(r"\btoc ?\d", re.I)
# How many styles that one is based on are followed.
_LONGEST_CHAIN = 10


def _value(element: Element | None, path: str) -> str:
    return "" if element is None else attribute(element.find(path), "val")


class WordStyles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("style")}
        self._lists = {attribute(instance, "numId"): instance for instance in numbering.iter("num")}
        self._levels = {
            (attribute(definition, "abstractNumId"), attribute(level, "ilvl")): level
            for definition in numbering.iter("abstractNum")
            for level in definition.iter("lvl")
        }
        self._counts = Counter[tuple[str, str]]()

    def _name(self, paragraph: Element) -> str:
        """A style's id is in the user's language, and its name in English."""
        identifier = _value(paragraph, "pPr/pStyle")
        return f"{identifier} {_value(self._styles.get(identifier), 'name')}"

    def _setting(self, paragraph: Element, path: str) -> str:
        value, style = _value(paragraph, f"pPr/{path}"), self._styles.get(_value(paragraph, "pPr/pStyle"))
        for _ in range(_LONGEST_CHAIN):
            if value or style is None:
                break
            value, style = _value(style, f"pPr/{path}"), self._styles.get(_value(style, "basedOn"))
        return value

    def is_heading(self, paragraph: Element) -> bool:
        # Level 9 is body text.
        return bool(_HEADING.search(self._name(paragraph))) or self._setting(paragraph, "outlineLvl") not in ("", "9")

    def is_bibliography(self, paragraph: Element) -> bool:
        return bool(_BIBLIOGRAPHY.search(self._name(paragraph)))

    def is_contents(self, paragraph: Element) -> bool:
        return bool(_CONTENTS.search(self._name(paragraph)))

    def is_raised(self, run: Element) -> bool:
        if not len(run) or run[0].tag != "rPr":
            return False
        style = self._styles.get(_value(run, "rPr/rStyle"))
        return (_value(run, "rPr/vertAlign") or _value(style, "rPr/vertAlign")) == "superscript"

    def next_marker(self, paragraph: Element) -> tuple[str, int]:
        """A list item's number or bullet, and its depth. Paragraphs are to be given in their order."""
        identifier, depth = self._setting(paragraph, "numPr/numId"), self._setting(paragraph, "numPr/ilvl") or "0"
        if identifier in ("", "0") or not re.fullmatch("[0-8]", depth):
            return "", 0
        instance = self._lists.get(identifier)
        level = self._levels.get((_value(instance, "abstractNumId"), depth))
        if not _value(level, "numFmt").startswith("decimal"):
            return "-", int(depth)
        self._counts[identifier, depth] += 1
        self._counts[identifier, str(int(depth) + 1)] = 0
        overrides = () if instance is None else instance.iter("lvlOverride")
        restarts = (_value(one, "startOverride") for one in overrides if attribute(one, "ilvl") == depth)
        start = next(restarts, "") or _value(level, "start")
        first = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
        return f"{first + self._counts[identifier, depth] - 1}.", int(depth)
