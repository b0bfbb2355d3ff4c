"""Measures how a citation resembles a candidate work. The rules in `matching` decide from these measures alone."""

from typing import Any, NamedTuple

from kg_verify.model import OTHERS
from kg_verify.normalise import authors, identifiers, names, titles
from kg_verify.normalise.authors import Alignment
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.fields import url


class TitleResemblance(NamedTuple):
    # None if either side has no title.
    likeness: Likeness | None
    # The share of content words in common, or 1 for titles that are alike.
    overlap: float
    # How many content words the cited title has.
    words: int
    # Whether the titles agree up to a colon, where a work has its name.
    same_name: bool
    # Whether one title is the other with something before or after it.
    contained: bool
    # Whether the titles have different numbers, as the parts and years of a series do.
    numbered_apart: bool


class TeamResemblance(NamedTuple):
    # The share of names in common. None if either side names no person.
    overlap: float | None
    # How many cited people are the work's, however they are spelled.
    recognised: int
    # Whether the same people are listed, in the same order.
    same: bool
    # Whether people were only added, or only left out.
    nested: bool


class Resemblance(NamedTuple):
    """How a citation resembles a work, over all its versions."""

    case: CitationCase
    title: TitleResemblance
    team: TeamResemblance
    # None if either side has no year.
    years_apart: int | None
    venue: VenueRelation
    # Whether a cited identifier is the work's.
    identified: bool
    # Whether the work has a DOI or an arXiv id, and the citation gives another.
    identified_apart: bool
    # Whether the cited volume and first page are the work's.
    placed: bool
    # Whether the work has pages, and the citation gives others.
    paged_apart: bool
    # The types of the work's versions.
    types: set[str]
    # Whether a page or a program is cited, and not the work's own page or a paper's file.
    web_page: bool

    @property
    def score(self) -> float:
        """For ranking the candidates. The title counts most, then the authors, then all other details together."""
        details = (self.identified, self.placed, self.years_apart == 0, self.venue is VenueRelation.SAME)
        return bool(self.title.likeness) / 2 + self.title.overlap + (self.team.overlap or 0) + sum(details) / 8


def _of_title(cited: str | None, known: set[str]) -> TitleResemblance:
    if not cited or not known:
        return TitleResemblance(None, 0, 0, False, False, False)
    words = titles.words(cited)
    content = len(titles.stems(words))
    likeness = max(titles.compare(cited, other) for other in known)
    if likeness:
        return TitleResemblance(likeness, 1.0, content, False, False, False)
    return TitleResemblance(
        likeness,
        max(titles.overlap(words, titles.words(other)) for other in known),
        content,
        any(titles.same_name(cited, other) for other in known),
        any(titles.contains(words, titles.words(other)) for other in known),
        all(titles.numbers(cited) != titles.numbers(other) for other in known),
    )


def _of_team(cited: list[str], known: set[tuple[str, ...]]) -> TeamResemblance:
    aligned: list[Alignment] = []
    if any(name != OTHERS and not names.parse(name).group for name in cited):
        aligned = [authors.align(cited, people) for people in known]
    aligned = [alignment for alignment in aligned if alignment.recognised or alignment.differences]
    if not aligned:
        return TeamResemblance(None, 0, False, False)
    best = max(aligned, key=lambda alignment: alignment.overlap)
    same = any(alignment.matched and alignment.differences == len(alignment.misspelt) for alignment in aligned)
    nested = bool(best.matched) and not best.renamed and bool(best.invented) != bool(best.dropped)
    return TeamResemblance(best.overlap, best.recognised, same, nested and not same)


def _is_other_page(case: CitationCase, versions: list[Version]) -> bool:
    return case.web_page and not case.address.lower().endswith(".pdf") and not url.is_own(case.address, versions)


def measure(case: CitationCase, versions: list[Version]) -> Resemblance:
    cited = case.cited

    def values(field: str) -> set[Any]:
        return {vote.value for version in versions for vote in version.credible(field)}

    first_pages = set(map(identifiers.first_page, values("pages"))) if cited.pages else set()
    same_pages = bool(first_pages) and identifiers.first_page(cited.pages or "") in first_pages
    return Resemblance(
        case,
        title=_of_title(cited.title, values("title")),
        team=_of_team(cited.authors, values("authors")),
        years_apart=min((abs(cited.year - year) for year in values("year")), default=None) if cited.year else None,
        venue=max(map(case.relation, versions)),
        identified=any(map(case.identifies, versions)),
        identified_apart=any(
            getattr(cited, field) and values(field) - {getattr(cited, field)} for field in ("doi", "arxiv")
        ),
        placed=same_pages and cited.volume in values("volume"),
        paged_apart=bool(first_pages) and not same_pages,
        types={version.witnesses[0].record.type for version in versions},
        web_page=_is_other_page(case, versions),
    )
