"""Web addresses of works: which identifiers one spells out, and which other addresses lead to the same page."""

import re
from urllib.parse import unquote

from kg_verify.normalise import identifiers

_START = re.compile(r"\A(?:https?://)?(?:www\.)?", re.I)
_ANTHOLOGY = re.compile(
    r"""
    (?:aclanthology\.(?:org|info/papers)|aclweb\.org/anthology) /
    (?:[A-Z]/[A-Z]\d\d/)?                                         # The folders of old addresses
    ( [A-Z]\d\d-\d{4} | \d{4}\.[a-z\d]+-[a-z\d]+\.\d+ )           # "N19-1423", "2020.acl-main.1"
    """,
    re.I | re.VERBOSE,
)
_DBLP = re.compile(r"dblp\.(?:org|uni-trier\.de|dagstuhl\.de)/rec/(?:bib(?:tex\d?)?/|html/)?([\w/-]+)", re.I)
_PUBMED = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(\d+)", re.I)
_OPENREVIEW = re.compile(r"openreview\.net/(?:forum|pdf)\?(?:[^#]*&)?id=([\w-]+)", re.I)
# What publishers put after a DOI in the address of a work's page.
_AFTER_DOI = re.compile(r"(?:\.pdf|/(?:full|abstract|pdf|meta|html))?/?(?:[?#&].*)?\Z")
# Proceedings that have a paper's PDF, or a mirror, beside the page that sources list.
_FORMS = [
    (re.compile(r"(proceedings\.mlr\.press/v\d+/[\w-]+)(?:/[\w-]+)?\.pdf"), r"\1.html"),
    (re.compile(r"(openaccess\.thecvf\.com/[\w/]+)/papers/([^/]+)\.pdf"), r"\1/html/\2.html"),
    (
        re.compile(r"\w+\.n(?:eur)?ips\.cc/(?:paper_files/)?paper/(\d+)/\w+/(\w+)-(?:Abstract|Paper)([\w-]*)\.\w+"),
        r"proceedings.neurips.cc/paper/\1/hash/\2-Abstract\3.html",
    ),
]
_ANTHOLOGY_DOIS = ("10.18653/v1/", "10.3115/v1/")


def _first(pattern: re.Pattern[str], url: str) -> str:
    found = pattern.search(url)
    return found[1] if found else ""


def anthology_id(url: str) -> str:
    found = _first(_ANTHOLOGY, url)
    return found.lower() if found[:1].isdigit() else found.upper()


def dblp_key(url: str) -> str:
    return _first(_DBLP, url)


def identifiers_in(url: str) -> dict[str, str]:
    """The DOI, arXiv id or PMID that an address spells out, by its scheme."""
    doi, arxiv = identifiers.split_doi(_AFTER_DOI.sub("", identifiers.doi(url), count=1))
    found = {"doi": doi, "arxiv": arxiv or identifiers.arxiv(url), "pmid": _first(_PUBMED, url)}
    return {scheme: value for scheme, value in found.items() if value}


def anthology_dois(url: str) -> list[str]:
    """The DOIs that the ACL Anthology may have made from the id in an address."""
    found = anthology_id(url)
    return [prefix + found.lower() for prefix in _ANTHOLOGY_DOIS] if found else []


def page(url: str) -> str:
    """One spelling for the addresses of a page, without a scheme."""
    if found := anthology_id(url):
        return f"aclanthology.org/{found}"
    if found := dblp_key(url):
        return f"dblp.org/rec/{found}"
    if found := _first(_OPENREVIEW, url):
        return f"openreview.net/forum?id={found}"
    plain = _START.sub("", unquote(url.strip())).partition("#")[0].rstrip("/")
    for other_form, usual in _FORMS:
        if found_form := other_form.fullmatch(plain):
            return found_form.expand(usual)
    return plain


def spellings(url: str) -> list[str]:
    """The ways that a source may have written an address."""
    plain = page(url)
    forms = (plain.replace("/forum?", "/pdf?"), plain.replace(".cc/paper/", ".cc/paper_files/paper/"))
    paths = dict.fromkeys([plain, f"{plain}/", f"www.{plain}", *forms])
    return [f"{scheme}://{path}" for path in paths for scheme in ("https", "http")]
