"""DOIs, arXiv ids and other short values, each in one spelling."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote, unquote

# The fields that identify a work, and what a message calls each.
SCHEMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id"}

# Pieces for the patterns of other modules: a year that a work can have, and a DOI up to its slash.
YEAR = r"(?:1[5-9]|20)\d\d"
_REGISTRANT = r"\d{4,9}(?:\.\d+)*"
DOI_PREFIX = rf"10\.{_REGISTRANT}"
# The same, where the end of a line may have left a space in it.
BROKEN_DOI_PREFIX = rf"10\.\s?{_REGISTRANT}\s?"

_DOI = re.compile(rf"{DOI_PREFIX}/\S+")
_ARXIV = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,12}(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_BARE_ARXIV = re.compile(_ARXIV, re.I)
_LABELLED_ARXIV = re.compile(
    rf"(?:arxiv(?:\.\s?org/\s?(?:abs|pdf|html)/|\s+(?:preprint|e-?prints?))?|\babs/)[\s:.,/\[]{{0,4}}{_ARXIV}", re.I
)
_ARXIV_DOI = "10.48550/arxiv."
# A year that is no part of a longer number, and one that is no part of a range either.
WHOLE_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
LONE_YEAR = re.compile(rf"(?<![\d–-]){YEAR}(?![\d–-])")
# A year with a digit too many, or a letter for a digit: "20116", "2O19".
MISTYPED_YEAR = r"(?:(?:19|20|22)\d{3}|(?=\d{0,3}[OolI])(?:[1lI]9|2[0Oo])[\dOolI]{2})"
# A year field may hold a slip such as 2106, which has to be read in order to be reported.
_YEAR_IN_FIELD = re.compile(rf"(?<!\d)(?:{YEAR}|2\d\d\d)(?!\d)")
_DASHES = re.compile(r"\s*[-‐-―−]+\s*")


def doi(text: str) -> str:
    """The DOI in a field or URL, in lower case; empty if there is none."""
    if "%" in text:
        text = unquote(text)
    match = _DOI.search(text.replace("\\", "").replace("{", "").replace("}", ""))
    if not match:
        return ""
    found = match[0].lower().rstrip(".,;")
    for opening, closing in ("()", "[]", "<>"):
        if found.endswith(closing) and found.count(closing) > found.count(opening):
            found = found[:-1].rstrip(".,;")
    return found


def is_short_doi(text: str) -> bool:
    """Whether it is an alias from shortdoi.org, such as "10/zq9x", which only doi.org can resolve."""
    return bool(re.fullmatch(r"(?:(?:doi:|(?:https?://)?(?:dx\.)?doi\.org/) ?)?10/[a-z\d]{2,10}", text, re.I))


def doi_in_url(url: str) -> str:
    """The DOI of a resolver's URL. Publishers' URLs add suffixes that cannot be told from the DOI."""
    return doi(url) if "doi.org/" in url or "doi.ieeecomputersociety.org/" in url else ""


def arxiv(text: str, *, labelled: bool = True) -> str:
    """An arXiv id without its version. Unless the field is known to hold one, it must be labelled as arXiv's."""
    match = (_LABELLED_ARXIV if labelled else _BARE_ARXIV).search(text)
    return re.sub(r"\.[a-z]{2}/", "/", match[1].lower()) if match else ""


def split_doi(found: str) -> tuple[str, str]:
    """(DOI, arXiv id). arXiv's own DOIs only spell its ids another way."""
    if found.startswith(_ARXIV_DOI) and (identifier := arxiv(found)):
        return "", identifier
    return found, ""


def key(found: str) -> str:
    """A DOI with its scheme, as records name each other."""
    found, identifier = split_doi(found)
    return f"doi:{found}" if found else f"arxiv:{identifier}"


def doi_url(found: str) -> str:
    return f"https://doi.org/{quote(found, errors='replace')}"


def arxiv_year(identifier: str) -> int:
    """The year of the first version, which the id spells out."""
    year = int(identifier.rpartition("/")[2][:2])
    return year + (1900 if "/" in identifier and year > 90 else 2000)


def pmid(text: str) -> str:
    """A spreadsheet may have grouped its digits, or rounded it to an exponent, which loses it."""
    text = re.sub(r"(?<=\d)[,.'\s](?=\d{3}\b)", "", unicodedata.normalize("NFKC", text))
    match = re.search(r"[1-9][0-9]{0,8}", text)
    return match[0] if match and not re.search(r"(?i)\de\+?\d", text) else ""


def year(text: str) -> int | None:
    match = _YEAR_IN_FIELD.search(text)
    return int(match[0]) if match else None


def pages(text: str) -> str:
    """A page range with one hyphen, and its last page in full: "217–64" is "217-264"."""
    first, _, last = _DASHES.sub("-", text.strip()).partition("-")
    if first.isdecimal() and last.isdecimal() and len(last) < len(first):
        last = first[: -len(last)] + last
    return f"{first}-{last}" if last and last != first else first


def first_page(text: str) -> str:
    return pages(text).partition("-")[0].lower()


@lru_cache(maxsize=4096)
def number(text: str) -> str:
    """The number in a volume such as "vol. 12(3)", or the text if it has none."""
    match = re.search(r"[1-9]\d*", text)
    return match[0] if match else text.lower()


def orcid(text: str) -> str:
    """The ORCID in a field or an address; empty if there is none."""
    match = re.search(r"(?<![\d-])(000\d)-?(\d{4})-?(\d{4})-?(\d{3}[\dX])(?![\d-])", text.upper())
    return "-".join(match.groups()) if match else ""
