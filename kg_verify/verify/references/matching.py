"""Decides whether a candidate is the work that a citation means, however wrongly it is cited."""

from typing import Any, NamedTuple

from kg_verify.model import OTHERS
from kg_verify.normalise import authors, identifiers, names, titles
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.references.citation import CitationCase

# A title with this many content words is hardly ever given to two works.
_DISTINCTIVE = 5


class Resemblance(NamedTuple):
    """How a citation resembles a work, over all its versions. None stands for what could not be compared."""

    identified: bool
    likeness: Likeness | None
    title_overlap: float
    # Whether the titles agree up to a colon, where a work has its name.
    same_name: bool
    contained: bool
    author_overlap: float | None
    authors_recognised: int
    # Whether the same people are listed, in the same order.
    same_team: bool
    years_apart: int | None
    venue: VenueRelation
    placed: bool
    # Whether the work has a DOI or an arXiv id, and the citation gives another.
    identified_apart: bool
    # Whether every version is a paper in a journal or at a meeting.
    only_papers: bool

    @property
    def score(self) -> float:
        """For ranking candidates."""
        title = 1.0 if self.likeness else 0.8 * self.title_overlap
        near = 0.1 * (self.years_apart == 0) + 0.15 * (self.venue is VenueRelation.SAME)
        return 1.5 * title + (self.author_overlap or 0) + 0.3 * self.identified + 0.3 * self.placed + near


def weigh(case: CitationCase, versions: list[Version]) -> Resemblance:
    cited = case.cited

    def values(field: str) -> set[Any]:
        return {vote.value for version in versions for vote in version.credible(field)}

    known = values("title") if cited.title else set()
    title = cited.title or ""
    likeness = max((titles.compare(title, other) for other in known), default=None)
    overlap = 1.0 if likeness else max((titles.overlap(titles.words(title), titles.words(t)) for t in known), default=0)
    persons = any(name != OTHERS and not names.parse(name).group for name in cited.authors)
    aligned = [authors.align(cited.authors, people) for people in values("authors")] if persons else []
    aligned = [alignment for alignment in aligned if alignment.recognised or alignment.differences]
    best = max(aligned, key=lambda alignment: alignment.overlap, default=None)
    return Resemblance(
        any(map(case.identifies, versions)),
        likeness,
        overlap,
        ":" in title
        and any(":" in t and titles.key(t.partition(":")[0]) == titles.key(title.partition(":")[0]) for t in known),
        not likeness and any(titles.contains(titles.words(title), titles.words(other)) for other in known),
        best and best.overlap,
        best.recognised if best else 0,
        any(a.matched and a.differences == len(a.misspelt) for a in aligned),
        min((abs(cited.year - year) for year in values("year")), default=None) if cited.year else None,
        max(map(case.relation, versions)),
        bool(cited.pages)
        and cited.volume in values("volume")
        and identifiers.first_page(cited.pages or "") in map(identifiers.first_page, values("pages")),
        any(getattr(cited, field) and values(field) - {getattr(cited, field)} for field in ("doi", "arxiv")),
        all(version.witnesses[0].record.type in ("article", "paper") for version in versions),
    )


def is_cited_work(case: CitationCase, e: Resemblance) -> bool:
    people = e.author_overlap
    if e.likeness is None:  # Cited without a title, or known only from a notice.
        return (e.identified and people != 0) or (e.placed and bool(people) and e.venue is not VenueRelation.DIFFERENT)
    if e.identified and (e.title_overlap >= 0.5 or (people or 0) >= 0.5):
        return True
    if case.monograph and e.only_papers and e.venue is not VenueRelation.SAME:
        return False
    close_in_time = e.years_apart is None or e.years_apart <= 1
    same_outlet = e.venue is VenueRelation.SAME and not case.preprint and close_in_time
    distinctive = len(titles.stems(titles.words(case.cited.title or ""))) >= _DISTINCTIVE
    if e.likeness:
        if people is None:
            return same_outlet or (
                e.likeness is not Likeness.SHORTENED
                and (distinctive or (e.years_apart == 0 and e.venue is not VenueRelation.DIFFERENT))
            )
        if e.likeness is not Likeness.SAME and not e.same_team and (e.identified_apart or not close_in_time):
            return False
        if people >= 0.3 or (e.authors_recognised and (distinctive or (e.likeness is Likeness.SAME and close_in_time))):
            return True
        # The same title by other people may be another work, which the graph need not hold.
        separate_kind = (
            case.monograph
            or case.cited.type == "report"
            or ((e.years_apart or 0) > 3 and not (case.coverage or e.venue is VenueRelation.SAME))
        )
        return e.likeness is not Likeness.SHORTENED and (same_outlet or (distinctive and not separate_kind))
    return _is_reworded(case, e, same_outlet and distinctive)


def _is_reworded(case: CitationCase, e: Resemblance, same_outlet: bool) -> bool:
    """The same people write many papers on one subject, so another title needs all else to point to this work."""
    elsewhere = e.venue is VenueRelation.DIFFERENT and not case.preprint
    signs_of_another = e.identified_apart + elsewhere + (e.years_apart != 0) + (not e.same_team)
    content = len(titles.stems(titles.words(case.cited.title or "")))
    if e.author_overlap is None and not (case.cited.authors or same_outlet):
        return False
    if (
        e.same_name
        and not e.identified_apart
        and (e.years_apart or 0) <= 2
        and (e.title_overlap >= 0.7 or (e.author_overlap or 0) >= 0.5)
    ):
        return True
    if e.contained and e.author_overlap != 0 and not e.identified_apart and (e.years_apart or 0) + elsewhere <= 1:
        return bool(e.author_overlap) or e.years_apart == 0 or e.title_overlap >= 0.7
    if not e.author_overlap:
        return (e.title_overlap >= 0.85 and same_outlet) or (
            e.title_overlap >= 0.9 and content >= 8 and not case.cited.doi
        )
    if signs_of_another:
        needed = 0.6 + 0.1 * signs_of_another
        return e.author_overlap >= 0.3 and not e.identified_apart and e.title_overlap > needed
    team = min(e.authors_recognised, 4 if OTHERS not in case.cited.authors else 2)
    return e.title_overlap >= (0.6, 0.6, 0.4, 0.25, 0.15)[team]
