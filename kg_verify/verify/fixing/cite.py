"""Answers `find` and `cite`: the works that a title or an identifier names, as entries for a bibliography."""

from collections.abc import Callable, Iterable, Iterator

from kg_verify.model import Explanation, Found, KgVerifyError, Provenance, Reference, Result, Work
from kg_verify.normalise import authors, titles, venues
from kg_verify.normalise.text import terms
from kg_verify.readers.dispatch import read_one
from kg_verify.store.reader import Reader
from kg_verify.verify.fixing.plans.grounds import versions_of
from kg_verify.verify.references import bibtex_output, csl_output, presentable, why
from kg_verify.verify.references.codes import finding

_SHOWN = 8
_LONGEST_QUERY = 500
# The overlap from which a title is suggested: about half of the words.
_NEAR = 0.5


def _found(work: Work, provenance: Provenance, reader: Reader) -> Found:
    clean = presentable.work(versions_of(work, reader)[0])
    return Found(work, bibtex_output.entry(clean), provenance.notices, csl_output.item(clean, bibtex_output.key(clean)))


def _titled(provenance: Provenance) -> list[Work]:
    return [version.work for version in provenance.versions if version.work.title]


def find(explanation: Explanation, reader: Reader) -> list[Found]:
    return [_found(work, provenance, reader) for provenance in explanation.works for work in _titled(provenance)]


def _described(work: Work) -> str:
    people = authors.display([*work.authors[:2], "others"] if len(work.authors) > 2 else work.authors)
    identifier = work.doi or (work.arxiv and f"arXiv:{work.arxiv}")
    return ". ".join(str(part).rstrip(".") for part in (people, work.title, work.venue, work.year, identifier) if part)


def _nothing_fits(query: str, reader: Reader) -> str:
    wanted = titles.words(query[:_LONGEST_QUERY])
    hits = reader.search(terms(wanted), _SHOWN)
    near = [hit.iri for hit in hits if titles.overlap(wanted, hit.title) >= _NEAR]
    records = reader.records(near) if near else {}
    similar = dict.fromkeys(f"  {records[iri].title}" for iri in near)
    said = "No work in the graph has that title or identifier. Give the whole title, or try --online."
    return "\n".join([f"{said} These are similar:", *similar]) if similar else said


def _rank(work: Work) -> tuple[bool, bool, int]:
    """The first full publication comes first."""
    return work.type == "preprint", venues.identify(work.venue or "").track not in ("", "findings"), work.year or 0


def _meant(works: list[Work], named: Reference, result: Result | None) -> Work:
    """The version that an identifier or a whole citation names, and else the publication."""
    if result and result.work:
        return result.work
    identified = [
        work
        for work in works
        if (named.doi and work.doi == named.doi)
        or (named.pmid and work.pmid == named.pmid)
        or (named.arxiv and work.type == "preprint" and work.arxiv == named.arxiv)
    ]
    return min(identified or works, key=_rank)


def to_look_up(query: str) -> Reference:
    """What to ask live services about."""
    named, cited = why.as_name(query.strip()), read_one(query)
    return cited if named.title and cited.authors and cited.year else named


def cite(query: str, reader: Reader, check: Callable[[Iterable[Reference]], Iterator[Result]]) -> Found:
    explanation = why.why(query, reader)
    candidates = [provenance for provenance in explanation.works if _titled(provenance)]
    if not candidates:
        raise KgVerifyError(_nothing_fits(query, reader))
    if len(candidates) > 1:
        listed = [f"  {_described(min(_titled(provenance), key=_rank))}" for provenance in candidates[:_SHOWN]]
        raise KgVerifyError(
            "\n".join([f"{len(candidates)} works fit. Give an identifier, or a whole citation:", *listed])
        )
    work = _meant(_titled(candidates[0]), why.as_name(query.strip()), explanation.result)
    found = _found(work, candidates[0], reader)
    [result] = check([read_one(found.bibtex)])
    if result.verdict not in ("verified", "retracted"):
        raise KgVerifyError(f"{_described(work)}: its entry would not be verified. {result.findings[0].message}")
    found.notices = [one for one in result.findings if one.field == "status" or one.code == "published"]
    if presentable.is_garbled(found.csl["title"]):
        found.notices.append(finding("title", "entry", "The source may have garbled the title's maths. See the work."))
    return found
