"""The ligatures, dashes and accents of TeX's bitmap (Type 3) fonts, which a PDF gives only as places in the font."""

import re

# Each stands for one character, so that offsets stay as they are.
_T1 = str.maketrans("\x1b\x1c\x1d\x1e\x1f\x15\x16\x10\x11\x19", "ﬀﬁﬂﬃﬄ–—“”ı")
_OT1 = str.maketrans('\x0b\x0c\x0e\x0f\x10\x12\x13\x14\x15\x18\x19\x1c\x7f{|\\"', "ﬀﬁﬃﬄı`´ˇ˘¸ßø¨–—“”")
_T1_SIGN = re.compile(r"[\x1b-\x1f][a-z]{2}|\d\x15\d")
_OT1_SIGN = re.compile(r"[\x0b\x0c\x0e\x0f][a-z]{2}|\r[a-z]{2}|\d\{\d")


def restored(text: str) -> str:
    """Which of TeX's two layouts the fonts have, if either, is told by where such codes stand inside words."""
    t1, ot1 = len(_T1_SIGN.findall(text)), len(_OT1_SIGN.findall(text))
    if not t1 and not ot1:
        return text
    if t1 > ot1:
        return text.translate(_T1)
    # The place of "fl" is that of a carriage return.
    return re.sub(r"\r(?!\n)", "ﬂ", text).translate(_OT1)


def ligatures(text: str) -> str:
    """For text that was copied out of such a PDF, where the other layout's codes could be line ends or braces."""
    return text.translate(_T1) if _T1_SIGN.search(text) else text
