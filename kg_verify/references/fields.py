"""Compares a citation with one version of its work. A check is one function, and one row of `CHECKS`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from kg_verify.graph import authority
from kg_verify.model import Finding
from kg_verify.normalise import authors, identifiers, names, titles, venues
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import Relation
from kg_verify.references.case import Case
from kg_verify.references.codes import finding
from kg_verify.resolve.values import Version, show

# ACM's library shows these for works that it did not publish, and never registered them.
UNREGISTERED_DOI = "10.5555/"
# Styles and exports cut author lists, though none this short.
_LONG_LIST = 7


class Pairing(NamedTuple):
    """A citation, the version that it is held against, and all the work's versions."""

    case: Case
    version: Version
    versions: list[Version]
    relation: Relation

    @property
    def stand_in(self) -> bool:
        """Whether the citation names a version that the graph lacks, whose details may rightly differ."""
        if self.case.preprint:
            return not self.version.preprint
        return bool(self.case.venue) and self.relation is not Relation.SAME and not self.ruled_out

    @property
    def ruled_out(self) -> bool:
        """Whether the work cannot also have appeared in the cited venue."""
        case, version = self.case, self.version
        if not case.venue or self.relation is not Relation.DIFFERENT:
            return False
        if case.coverage or (not version.preprint and version.value("doi") == (case.cited.doi or "")):
            return True
        if version.preprint or case.venue.track == "workshop" or case.cited.type in ("book", "thesis", "report"):
            return False
        known = venues.identify_venue(version.value("venue"))
        # A paper may go from a workshop to a conference and on to a journal, but not to a second conference.
        conferences = case.venue.kind == "Conference" and (
            known.kind == "Conference" or version.value("year") == case.cited.year
        )
        return not known.track and (
            conferences or (known.kind != "" and case.cited.year == version.value("year") and bool(case.venue.kind))
        )

    def say(self, field: str, code: str, message: str) -> list[Finding]:
        cited, expected = getattr(self.case.cited, field), self.version.value(field)
        return [finding(field, code, message, show(cited), expected and show(expected), self.version.sources(field))]

    def agrees(self, field: str, same: Callable[[Any], bool]) -> list[Finding] | None:
        """No findings if the resolved value agrees, a note if only another credible one does, and None if none does."""
        votes = self.version.credible(field)
        vote = next((vote for vote in votes if same(vote.value)), None)
        if vote is None:
            return None
        if any(vote.witness is other.witness for other in self.version.pools(field)[0].votes):
            return []
        return self.say(
            field, "sources-differ", f"Sources differ, and {vote.witness.snapshot.source} has the cited value."
        )

    def elsewhere(self, field: str) -> Iterable[Any]:
        """The values of the work's other versions."""
        return (vote.value for other in self.versions if other is not self.version for vote in other.credible(field))

    @property
    def revised(self) -> bool:
        """Whether this is a preprint that may have had earlier versions, of which dumps say nothing."""
        return self.version.preprint and all(w.record.revisions != 1 for w in self.version.witnesses)


# A check gives None where no source can speak to the field.
Outcome = list[Finding] | None


def _title(pair: Pairing) -> Outcome:
    cited = pair.case.cited.title or ""
    if (found := pair.agrees("title", lambda known: titles.compare(cited, known) is Likeness.SAME)) is not None:
        return found
    likeness = max(titles.compare(cited, vote.value) for vote in pair.version.credible("title"))
    if likeness is Likeness.SHORTENED:
        return pair.say("title", "title-shortened", "The titles differ only by a subtitle.")
    if any(titles.compare(cited, other) >= Likeness.SHORTENED for other in pair.elsewhere("title")):
        return pair.say("title", "other-version", "The cited title is that of another version of the work.")
    if likeness is Likeness.MISSPELT:
        if pair.stand_in or (pair.revised and pair.case.preprint):
            return pair.say(
                "title", "unconfirmed", "The title differs by one letter from another version's. See the cited one."
            )
        return pair.say("title", "title-misspelt", "The title differs by one letter.")
    if pair.stand_in:
        return pair.say(
            "title", "unconfirmed", "The version that the graph holds has another title. See the cited one."
        )
    if pair.revised and pair.case.preprint and pair.case.identifies(pair.version):
        overlap = titles.overlap(titles.words(cited), titles.words(pair.version.value("title")))
        if overlap >= 0.4 and all(found.severity == "note" for found in _authors(pair) or ()):
            if overlap < 0.7:
                return pair.say(
                    "title", "other-version", "The preprint with this id and these authors now has another title."
                )
            return pair.say(
                "title", "unconfirmed", "The preprint's latest title differs. See its earlier versions on arXiv."
            )
    return pair.say("title", "title-differs", "The title is not the work's.")


def _listed(people: Iterable[str]) -> str:
    shown = [names.display(name) for name in people]
    return ", ".join(shown[:6]) + (f" and {len(shown) - 6} more" if len(shown) > 6 else "")


def _authors(pair: Pairing) -> Outcome:
    cited = pair.case.cited.authors
    if not pair.version.credible("authors"):
        return None
    lists = {vote.value for vote in pair.version.credible("authors")}
    best = min((authors.align(cited, known) for known in sorted(lists)), key=lambda alignment: alignment.differences)
    if not best.differences:
        return (
            pair.agrees("authors", lambda known: not authors.align(cited, known).differences) if best.matched else None
        )
    if any(not authors.align(cited, other).differences for other in pair.elsewhere("authors")):
        return pair.say("authors", "other-version", "The cited authors are those of another version of the work.")
    kinds = [
        ("authors-differ", best.invented and f"Not among the work's authors: {_listed(best.invented)}."),
        (
            "authors-differ",
            " ".join(f"{names.display(a)} is {names.display(b)} on the work." for a, b in best.renamed[:6]),
        ),
        ("authors-missing", best.dropped and f"Left out: {_listed(best.dropped)}."),
        (
            "authors-misspelt",
            " ".join(f"{names.display(a)} is spelled {names.display(b)}." for a, b in best.misspelt[:6]),
        ),
        ("authors-reordered", best.reordered and "The authors are in another order."),
    ]
    message = " ".join(str(text) for _, text in kinds if text)
    if (
        len(cited) >= _LONG_LIST
        and len(best.dropped) > 2
        and any(not authors.align(cited, known[: len(cited)]).differences for known in lists)
    ):
        return pair.say("authors", "authors-cut", f"The list stops after {len(cited)} names, without “et al.”.")
    # People join a paper between versions, and now and then leave it. Their given names do not change.
    few = not best.renamed and len(best.invented) <= best.recognised // 3 and len(best.dropped) <= best.recognised
    if few and pair.stand_in and pair.case.preprint and not best.invented and not best.misspelt:
        return pair.say(
            "authors", "other-version", f"The publication's list differs from the cited preprint's. {message}"
        )
    earlier = pair.revised and (pair.case.preprint or not (pair.case.venue or best.invented or best.misspelt))
    if few and (pair.stand_in or earlier):
        return pair.say(
            "authors", "unconfirmed", f"{message} The cited version is not the one in the graph: see its own list."
        )
    return pair.say("authors", next(code for code, text in kinds if text), message)


def _year(pair: Pairing) -> Outcome:
    case, cited, known = pair.case, pair.case.cited.year or 0, pair.version.value("year")
    if (found := pair.agrees("year", lambda year: year == cited)) is not None:
        return found
    if pair.version.preprint and cited == known - 1 and (pair.version.value("arxiv") or "")[2:5] == "01.":
        return []  # What is submitted in late December gets an id of January.
    if not case.venue and not case.cited.doi and abs(known - cited) == 1 and not pair.version.preprint:
        return pair.say(
            "year", "unconfirmed", "The publication is a year off. Add the venue, or the id of the preprint."
        )
    if (
        pair.relation is Relation.SAME
        and case.venue
        and cited - known in map(venues.seeds().year_shift, case.venue.ids)
    ):
        message = "The meeting was in another year, but its papers also bear the cited one. Cite the meeting's year."
        return pair.say(
            "year", "other-version" if case.cited.volume and _volume(pair) == [] else "unconfirmed", message
        )
    if case.preprint and pair.stand_in:  # A preprint comes out before its publication, or about then.
        return (
            None
            if -4 <= cited - known <= 1
            else pair.say("year", "year-differs", "The year is far from the publication's.")
        )
    if pair.stand_in:
        return None
    if pair.version.witnesses[0].record.type == "book":
        return pair.say("year", "other-version", "The graph holds another edition of the book.")
    if pair.version.preprint and cited > known:
        if cited in pair.elsewhere("year"):
            return []
        if pair.revised and all(witness.record.revisions is None for witness in pair.version.witnesses):
            message = "The preprint first appeared earlier, and its later versions are undated here. See them on arXiv."
            return pair.say("year", "unconfirmed", message)
    return pair.say("year", "year-differs", "The year is not the work's.")


def _venue(pair: Pairing) -> Outcome:
    case, version = pair.case, pair.version
    if not case.venue or (case.preprint and not version.preprint):
        return None
    if pair.relation is Relation.SAME:
        return []
    if not version.credible("venue") and not version.preprint:
        return None
    if pair.relation is Relation.OTHER_TRACK:
        return pair.say("venue", "venue-track", "The work appeared in another track of the meeting.")
    if pair.ruled_out:
        sources = ", ".join(sorted({fact.source for fact in case.coverage}))
        listed = f" {sources} lists the cited venue for {case.cited.year} in full, without it." if sources else ""
        return pair.say(
            "venue",
            "venue-differs",
            ("Only a preprint is known." if version.preprint else "The work appeared elsewhere.") + listed,
        )
    if pair.relation is Relation.UNSURE and (case.identifies(version) or (case.cited.pages and _pages(pair) == [])):
        return None
    return pair.say(
        "venue", "unconfirmed", "The work was found, but not in this venue. Load a source that lists the venue."
    )


def _locator(pair: Pairing, field: str, code: str, message: str, same: Callable[[str], bool]) -> Outcome:
    if pair.version.preprint or pair.case.preprint or pair.relation in (Relation.DIFFERENT, Relation.OTHER_TRACK):
        return None
    if (found := pair.agrees(field, same)) is not None or pair.relation is not Relation.SAME:
        return found
    # Proceedings are often numbered twice: by the publisher, and in the open copy or the series.
    if (
        venues.identify_venue(pair.version.value("venue")).kind == "Conference"
        or pair.version.witnesses[0].record.type != "article"
    ):
        return pair.say(field, "renumbered", f"{message} Proceedings are often numbered in more than one way.")
    return pair.say(field, code, message)


def _volume(pair: Pairing) -> Outcome:
    cited = identifiers.number(pair.case.cited.volume or "")
    return _locator(
        pair, "volume", "volume-differs", "The volume differs.", lambda known: identifiers.number(known) == cited
    )


def _pages(pair: Pairing) -> Outcome:
    cited = identifiers.first_page(pair.case.cited.pages or "")
    found = _locator(
        pair, "pages", "pages-differ", "The pages differ.", lambda known: identifiers.first_page(known) == cited
    )
    # An article number and a count from page 1 are two ways to say where an article is.
    known = pair.version.value("pages")
    return (
        None
        if found
        and not all(
            "-" in p and p.partition("-")[0].isdigit() and p[:2] != "1-" for p in (known, pair.case.cited.pages)
        )
        else found
    )


def _same_number(doi: str, url: str) -> bool:
    """Publishers end a DOI with what ends the address of the work's page."""
    number = url.lower().rstrip("/").rpartition("/")[2]
    return len(number) > 3 and doi.endswith((f".{number}", f"/{number}"))


def _unknown_doi(pair: Pairing, cited: str) -> Outcome:
    case = pair.case
    if pair.relation is Relation.SAME and case.doi_prefix and not case.doi_fits_venue:
        return pair.say("doi", "identifier-inconsistent", f"The venue's DOIs begin with {case.doi_prefix}.")
    if pair.relation is Relation.SAME and case.doi_fits_venue:
        if any(_same_number(cited, witness.record.url) for witness in pair.version.witnesses):
            return pair.say(
                "doi",
                "identifier-form",
                "No source lists the DOI, but it has the venue's prefix and the work's number.",
            )
    return pair.say("doi", "unconfirmed", "The work was found, but no source knows this DOI. Try it at doi.org.")


def _identifier(field: str, name: str) -> Callable[[Pairing], Outcome]:
    def check(pair: Pairing) -> Outcome:
        cited = getattr(pair.case.cited, field)
        if (found := pair.agrees(field, lambda known: known == cited)) is not None:
            return found
        if cited in pair.elsewhere(field):
            if (
                field == "doi"
                and not pair.case.preprint
                and not any(v.preprint and v.value(field) == cited for v in pair.versions)
            ):
                return pair.say(
                    field, "identifier-inconsistent", "The DOI is that of the work's version in another venue."
                )
            return []
        if field == "doi" and cited.startswith(UNREGISTERED_DOI):
            return pair.say(field, "identifier-form", "DOIs under 10.5555 are ACM's own labels, and do not resolve.")
        if any(f"{field}:{cited}" in witness.record.versions for v in pair.versions for witness in v.witnesses):
            return []
        if (field == "arxiv" and any(pair.elsewhere(field))) or (pair.version.credible(field) and not pair.stand_in):
            return pair.say(field, "identifier-differs", f"The work has another {name}.")
        return _unknown_doi(pair, cited) if field == "doi" else None

    return check


# A row a field: its check, and whether that needs a known value to be run.
CHECKS: dict[str, tuple[Callable[[Pairing], Outcome], bool]] = {
    "title": (_title, True),
    "authors": (_authors, True),
    "year": (_year, True),
    "venue": (_venue, False),
    "volume": (_volume, True),
    "pages": (_pages, True),
    "doi": (_identifier("doi", "DOI"), False),
    "arxiv": (_identifier("arxiv", "arXiv id"), False),
    "pmid": (_identifier("pmid", "PubMed id"), False),
}


class Comparison(NamedTuple):
    pair: Pairing
    findings: list[Finding]
    compared: list[str]


def _within_authority(found: Finding, pair: Pairing) -> Finding:
    """A source that is too weak to contradict a citation can only raise a doubt."""
    pools = pair.version.pools(found.field)
    if found.severity == "note" or not pools or pools[0].authority >= authority.TO_CONTRADICT:
        return found
    message = f"{found.message} Only a source that is often wrong says so. Load Crossref, DBLP or PubMed to settle it."
    return finding(found.field, "weak-source", message, found.cited, found.expected, found.sources)


def compare(pair: Pairing) -> Comparison:
    findings, compared = [], []
    for field, (check, needs_value) in CHECKS.items():
        if getattr(pair.case.cited, field) and (not needs_value or pair.version.credible(field)):
            outcome = check(pair)
            if outcome is not None:
                compared.append(field)
                findings += [_within_authority(found, pair) for found in outcome]
    return Comparison(pair, findings, compared)
