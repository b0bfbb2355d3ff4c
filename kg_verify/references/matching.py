"""Decides whether a candidate is the work that a citation means, however wrongly it is cited."""

from typing import Any, NamedTuple

from kg_verify.model import OTHERS
from kg_verify.normalise import authors, identifiers, names, titles
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import Relation
from kg_verify.references.case import Case
from kg_verify.resolve.values import Version

# A title with this many content words is hardly ever given to two works.
_DISTINCTIVE = 5


class Evidence(NamedTuple):
    """How a citation resembles a work, over all its versions. None stands for what could not be compared."""

    identified: bool
    likeness: Likeness | None
    title_overlap: float
    author_overlap: float | None
    authors_recognised: int
    years_apart: int | None
    venue: Relation
    placed: bool

    @property
    def score(self) -> float:
        """For ranking candidates."""
        title = 1.0 if self.likeness else 0.8 * self.title_overlap
        near = 0.1 * (self.years_apart == 0) + 0.15 * (self.venue is Relation.SAME)
        return 1.5 * title + (self.author_overlap or 0) + 0.3 * self.identified + 0.3 * self.placed + near


def weigh(case: Case, versions: list[Version]) -> Evidence:
    cited = case.cited

    def values(field: str) -> set[Any]:
        return {vote.value for version in versions for vote in version.credible(field)}

    known = values("title") if cited.title else set()
    title = cited.title or ""
    likeness = max((titles.compare(title, other) for other in known), default=None)
    overlap = 1.0 if likeness else max((titles.overlap(titles.words(title), titles.words(t)) for t in known), default=0)
    persons = any(name != OTHERS and not names.parse(name).group for name in cited.authors)
    aligned = [authors.align(cited.authors, people) for people in values("authors")] if persons else []
    best = max(aligned, key=lambda alignment: alignment.overlap, default=None)
    return Evidence(
        any(map(case.identifies, versions)),
        likeness,
        overlap,
        best and best.overlap,
        best.recognised if best else 0,
        min((abs(cited.year - year) for year in values("year")), default=None) if cited.year else None,
        max(map(case.relation, versions)),
        bool(cited.pages)
        and cited.volume in values("volume")
        and identifiers.first_page(cited.pages or "") in map(identifiers.first_page, values("pages")),
    )


def is_cited_work(case: Case, e: Evidence) -> bool:
    people = e.author_overlap
    if e.likeness is None:  # Cited without a title, or known only from a notice.
        return e.identified and people != 0 or e.placed and bool(people) and e.venue is not Relation.DIFFERENT
    if e.identified and (e.title_overlap >= 0.5 or (people or 0) >= 0.5):
        return True
    close_in_time = e.years_apart is None or e.years_apart <= 1
    same_outlet = e.venue is Relation.SAME and not case.preprint and close_in_time
    distinctive = len(titles.stems(titles.words(case.cited.title or ""))) >= _DISTINCTIVE
    if e.likeness:
        if people is None:
            return same_outlet or e.likeness is not Likeness.SHORTENED and (distinctive or e.years_apart == 0 and not case.venue)
        if people >= 0.3 or distinctive and e.authors_recognised:
            return True
        # The same title by other people may be another work, which the graph need not hold.
        separate_kind = case.cited.type in ("book", "thesis", "report") or (e.years_apart or 0) > 3 and not case.coverage
        return e.likeness is not Likeness.SHORTENED and (same_outlet or distinctive and not separate_kind)
    # A reworded title. The fewer the authors that tie the two together, the more of the title has to.
    if not people or not close_in_time and e.title_overlap < 0.75:
        return same_outlet and distinctive and e.title_overlap >= 0.85
    team = e.authors_recognised if people >= 0.75 else 0
    needed = 0.15 if team >= 4 else 0.25 if team == 3 else 0.4 if team == 2 else 0.6 if team else 0.75
    return e.title_overlap >= needed
