"""The records behind a result, and how far they can be relied on for an edit."""

from functools import cached_property

from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Reference, Work
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve import work_versions
from kg_verify.resolve.work_versions import FIELDS, Version
from kg_verify.store import authority
from kg_verify.store.reader import Reader
from kg_verify.verify.fixing.amendments import CannotFix
from kg_verify.verify.references import presentable
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.pairing import Pairing


def versions_of(work: Work, reader: Reader) -> tuple[Version, list[Version]]:
    """The version that a resolved work describes, and all the work's versions."""
    record, near = work.sources[0].record, Neighbourhood(reader)
    near.fetch([record])
    versions = work_versions.versions(near.cluster(record), reader.snapshots)
    own = next(version for version in versions if any(witness.iri == record for witness in version.witnesses))
    return own, [version for version in versions if version is own or version.credible("title")]


class Grounds:
    """A cited entry, and the version of its work that it is to agree with."""

    def __init__(self, cited: Reference, version: Version, versions: list[Version], reader: Reader) -> None:
        self.cited, self.version, self.versions, self.reader = cited, version, versions, reader
        self.case = CitationCase(cited, reader)
        self.pair = Pairing(self.case, version, versions)
        self.work = presentable.work(version)

    @cached_property
    def is_cited_version(self) -> bool:
        """Whether the entry names this very version, by its venue or an identifier."""
        if self.case.preprint != self.version.preprint:
            return False
        return self.pair.relation is VenueRelation.SAME or self.case.identifies(self.version)

    @property
    def url(self) -> str | None:
        return next((witness.record.url for witness in self.version.witnesses if witness.record.url), None)

    def is_corroborated(self, field: str) -> bool:
        """Whether two independent sources have the value, for any of the work's versions."""
        value, same = self.version.value(field), FIELDS[field][1]
        votes = (vote for version in self.versions for vote in version.credible(field))
        return len({vote.witness.origin for vote in votes if same(vote.value, value)}) > 1

    def require(self, field: str) -> None:
        """Raises unless there is a value to write."""
        value = getattr(self.work, field, None)
        if not value:
            raise CannotFix(f"No source gives a value for its {field}.")
        guessed = any(source.name in self.reader.guessed_encodings for source in self.version.sources(field))
        if guessed and not work_versions.show(value).isascii():
            raise CannotFix(f"The encoding of the source of its {field} was guessed. Load that with --encoding.")

    def doubts(self, field: str) -> list[str]:
        """What speaks against writing the field's value, whatever the entry has."""
        self.require(field)
        votes = self.version.credible(field)
        if self.version.pools(field)[0].authority < authority.TO_CONTRADICT:
            return [f"Only a source that is often wrong gives its {field}."]
        # One record may give two values, such as the years of the online and the printed article.
        agreeing = {vote.witness.iri for vote in self.version.pools(field)[0].votes}
        if any(vote.witness.iri not in agreeing for vote in votes):
            return [f"The sources differ on its {field}."]
        return []
