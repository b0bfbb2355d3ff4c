"""An answer, written back out with a citation for each supported sentence that lacks a right one."""

import re

from kg_verify.model import Attribution, Citation


def _entry(citation: Citation) -> str:
    return " ".join(" ".join(filter(None, (citation.title, citation.url or citation.source))).split())


def with_citations(text: str, sentences: list[Attribution], taken: int) -> str:
    """The answer's own words and markers stay. New numbers begin after `taken`."""
    numbers = {
        one.source: one.marker for sentence in sentences for one in sentence.citations if (one.marker or "")[:1] == "["
    }
    pieces, entries, copied = [], [], 0
    for sentence in sentences:
        if sentence.verdict != "supported" or sentence.as_cited == "supported":
            continue
        worth = [one for one in sentence.citations if one.verdict == "supported" and one.parts["retraction"] > 0.5]
        for one in (one for one in worth if one.source not in numbers):
            numbers[one.source] = f"[{(taken := taken + 1)}]"
            entries.append(f"{numbers[one.source]} {_entry(one)}")
        place = sentence.start + len(re.sub(r"[.!:。！]+$", "", sentence.text))
        pieces += [text[copied:place], " " * bool(worth) + "".join(str(numbers[one.source]) for one in worth)]
        copied = place
    written = "".join([*pieces, text[copied:]])
    return written.rstrip("\n") + "\n\n" + "".join(f"{entry}\n" for entry in entries) if entries else written
