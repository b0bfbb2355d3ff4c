"""Lists every value that the sources give for each field of a work, with its weight, for `why`."""

from kg_verify.link.identity import Cluster
from kg_verify.model import Alternative, Provenance, Snapshot, SourceValue, VersionProvenance
from kg_verify.resolve import notices
from kg_verify.resolve.work_versions import FIELDS, Version, show, versions


def _alternatives(version: Version, field: str) -> list[Alternative]:
    return [
        Alternative(
            show(pool.votes[0].value),
            round(pool.weight, 3),
            any(vote in version.credible(field) for vote in pool.votes),
            [
                SourceValue(show(vote.value), vote.witness.source, vote.authority, round(vote.weight, 3))
                for vote in pool.votes
            ],
        )
        for pool in version.pools(field)
    ]


def explain(cluster: Cluster, snapshots: dict[str, Snapshot]) -> Provenance:
    found = versions(cluster, snapshots)
    return Provenance(
        [
            VersionProvenance(v.work(), {field: _alternatives(v, field) for field in FIELDS if v.pools(field)})
            for v in found
        ],
        cluster.links,
        [finding for version in found for finding in notices.findings(version)],
    )
