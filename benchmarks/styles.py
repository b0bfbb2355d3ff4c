"""Writes a work out in the common citation styles, and damages it as PDFs do. None of it makes a citation wrong."""

import re
import textwrap
from typing import NamedTuple

from kg_verify.normalise import names, tex


class Citation(NamedTuple):
    title: str
    # Pairs of (given, family).
    authors: list[tuple[str, str]]
    year: int
    venue: str = ""
    volume: str = ""
    pages: str = ""
    doi: str = ""
    arxiv: str = ""
    journal: bool = False


def split_name(name):
    family, comma, given = name.partition(", ")
    if comma:
        return given, family
    words = name.split()
    start = next((i for i, word in enumerate(words) if i and word in names.PARTICLES), len(words) - 1)
    return " ".join(words[:start]), " ".join(words[start:])


def _initials(given, stop=".", gap=" "):
    return gap.join(word[0].upper() + stop for word in re.split(r"[\s.-]+", given) if word)


NAMES = {
    "full": lambda given, family: f"{given} {family}",
    "inverted": lambda given, family: f"{family}, {given}",
    "initials": lambda given, family: f"{_initials(given)} {family}",
    "apa": lambda given, family: f"{family}, {_initials(given)}",
    "lncs": lambda given, family: f"{family}, {_initials(given, gap='')}",
    "vancouver": lambda given, family: f"{family} {_initials(given, '', '')[:2]}",
    "capitals": lambda given, family: f"{family.upper()} {_initials(given, '')}",
}

# A row a style: the first name's form, the others' form, what precedes the last name, and the pattern.
# A part in <> is left out if its field is empty.
STYLES = {
    "apa": ("apa", "apa", ", & ", "{author} ({year}). {title}.< {In}{venue}><, {volume}><, {pages}>.< https://doi.org/{doi}>"),
    "ieee": ("initials", "initials", ", and ", "{author}, “{title},”< {in}{venue},>< vol. {volume},>< pp. {pages},> {year}.< doi: {doi}.>"),
    "ieee-plain": ("initials", "initials", " and ", '{author}, "{title},"< {in}{venue},> {year}<, pp. {pages}>.'),
    "acm": ("full", "full", ", and ", "{author}. {year}. {title}.< {In}{venue}><, {volume}><. {pages}>.< https://doi.org/{doi}>"),
    "acl": ("full", "full", ", and ", "{author}. {year}. {title}.< {In}{venue}><, pages {pages}>."),
    "natbib": ("full", "full", ", and ", "{author}. {title}.< {In}{venue},>< volume {volume},>< pp. {pages},> {year}.< doi: {doi}.>"),
    "plain": ("initials", "initials", ", and ", "{author}. {title}.< {In}{venue},>< pages {pages},> {year}."),
    "icml": ("apa", "apa", ", and ", "{author} {title}.< {In}{venue},>< pp. {pages},> {year}."),
    "vancouver": ("vancouver", "vancouver", ", ", "{author}. {title}.< {venue}.> {year}<;{volume}><:{pages}>.< doi:{doi}>"),
    "chicago": ("inverted", "full", ", and ", "{author}. {year}. “{title}.”< {In}{venue}>< {volume}><: {pages}>."),
    "nature": ("apa", "apa", " & ", "{author} {title}.< {venue}>< {volume},>< {pages}> ({year})."),
    "lncs": ("lncs", "lncs", ", ", "{author}: {title}.< {In:}{venue}><, vol. {volume}><, pp. {pages}> ({year})"),
    "elsevier": ("initials", "initials", ", ", "{author}, {title},< {in:}{venue},> {year}<, pp. {pages}>."),
    "gbt7714": ("capitals", "capitals", ", ", "{author}. {title}[{mark}]{//}<{venue},> {year}<, {volume}><: {pages}>."),
    "inverted": ("inverted", "inverted", ", and ", "{author}. {title}.< {In}{venue},>< pp. {pages},> {year}."),
    "bmc": ("vancouver", "vancouver", ", ", "{author}: {title}.< {venue}.> {year}<; {volume}><: {pages}>."),
    "markdown": ("full", "full", ", ", "3. {author} ({year}). **{title}**.< *{venue}*.>< [Link](https://doi.org/{doi})>"),
    "chatbot": ("full", "full", " and ", '- **"{title}"** by {author} ({year})<, *{venue}*>'),
}  # fmt: skip


def author_text(people, first, others, last, limit=99):
    written = [NAMES[others if i else first](*person).strip(", ") for i, person in enumerate(people[:limit])]
    if len(people) > limit:
        return ", ".join(written) + (", et al." if limit > 1 else " et al.")
    return ", ".join(written[:-1]) + last + written[-1] if len(written) > 1 else written[0]


def write(citation, style, limit=99):
    """The text, and the fields that stand in it."""
    first, others, last, pattern = STYLES[style]
    c = citation
    fields = {
        "author": author_text(c.authors, first, others, last, limit),
        "title": c.title,
        "year": str(c.year),
        "venue": f"arXiv preprint arXiv:{c.arxiv}" if c.arxiv else c.venue,
        "volume": c.volume,
        "pages": c.pages.replace("-", "–"),
        "doi": c.doi,
    }
    meeting = not c.journal and not c.arxiv
    words = {word: f"{word} " * meeting for word in ("In", "in", "In:", "in:")}
    words |= {"mark": "C" if meeting else "J", "//": "//" if meeting else ". "}
    pattern = re.sub(
        r"<([^<>]*)>", lambda m: m[1] if all(fields.get(n, 1) for n in re.findall(r"{(.*?)}", m[1])) else "", pattern
    )
    text = re.sub(r"{(.*?)}", lambda m: (fields | words)[m[1]], pattern)
    return re.sub(r"(?<=[.?!])\.", "", text), {
        name: value for name, value in fields.items() if f"{{{name}}}" in pattern
    }


def bibtex(citation, key="k", form="inverted"):
    c = citation
    fields = {
        "title": c.title,
        "author": " and ".join(NAMES[form](*person).strip(", ") for person in c.authors),
        "journal" if c.journal or c.arxiv else "booktitle": f"arXiv preprint arXiv:{c.arxiv}" if c.arxiv else c.venue,
        "year": str(c.year),
        "volume": c.volume,
        "pages": c.pages.replace("-", "--"),
    }
    lines = [f"  {name} = {{{tex.escape(value, ascii_only=False)}}},\n" for name, value in fields.items() if value]
    lines += [f"  doi = {{{c.doi}}},\n"] * bool(c.doi)
    return f"@{'article' if c.journal or c.arxiv else 'inproceedings'}{{{key},\n{''.join(lines)}}}\n"


def damage(text, rng):
    """Wraps lines, hyphenates a word and uses ligatures."""
    body, *address = re.split(r"(?= https?://| doi| \[Link)", text, maxsplit=1)
    body = body.replace("fi", "ﬁ").replace("fl", "ﬂ")
    body = "\n".join(textwrap.wrap(body, rng.randint(45, 90), break_long_words=False))
    if long_words := list(re.finditer(r"[a-z]{9,}", body)):
        at = rng.choice(long_words).start() + 4
        body = f"{body[:at]}-\n{body[at:]}"
    return body + "".join(address)
