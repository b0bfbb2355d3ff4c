"""Turns of phrase around a claim that add nothing to it: "Believe it or not", "as you may know", "[3]"."""

import re

_ASIDES = re.compile(r"\[\^?\d+(?:[,–-] ?\d+)*\]|\bin fact\b", re.I)


def without_asides(text: str) -> str:
    """With spaces in their place, so that offsets stay."""
    return _ASIDES.sub(lambda aside: " " * len(aside[0]), text)
