"""Text beside a matched work that could be another reference, and so must not pass with it unseen."""

import re

from msgspec.structs import replace

from kg_verify.model import FLAGGED, Reference, Result, Work
from kg_verify.normalise import identifiers, titles
from kg_verify.readers import entry_works, freetext
from kg_verify.verify.references import confidence
from kg_verify.verify.references.codes import finding

# Less than this after a title is a venue and its numbers.
_SHORTEST = 35
# A reference may give the identifier of its erratum, its data or its preprint as well.
_RELATED = re.compile(r"errat|corrig|correct|retract|data|code|supplement|preprint|version|original", re.I)


def _second_doi(cited: Reference, work: Work, addresses: list[str]) -> str:
    own = work.doi or cited.doi or ""
    for address in addresses if own and len(addresses) > 1 else ():
        doi, _ = identifiers.split_doi(identifiers.doi(address))
        # A line break may cut a DOI short, and a publisher's address may lengthen it.
        unrelated = doi and not any(known and (doi[:-2] in known or known in doi) for known in (own, cited.doi))
        if unrelated and not _RELATED.search(cited.raw.replace(cited.title or "", "")):
            return address
    return ""


def _find(cited: Reference, work: Work) -> str:
    """The part of a written-out reference that the work does not account for, if it reads like a citation."""
    # The rest of an informal mention's lines was searched for other works when they were read.
    if cited.line is not None and freetext.mention_of(cited):
        return ""
    text, addresses = freetext.prepare(cited.raw)
    if doi := _second_doi(cited, work, addresses):
        return doi
    title_end = text.find(cited.title) + len(cited.title) if cited.title and cited.title in text else 0
    if len(text) - title_end - len(cited.venue or "") // 2 < _SHORTEST:
        return ""
    from kg_verify.readers.citations import uncut_works

    known = set(titles.words(f"{work.title} {work.venue}").split())
    for rest in uncut_works.possible_works(text, title_end):
        words = titles.words(rest).split()
        if sum(word not in known for word in words) > len(words) / 2:
            return rest
    return ""


def noted(entry: Reference, results: list[Result]) -> Result:
    """The one result for an entry, given one for each work that was read in it. A flag on any of them stands."""
    result = next((result for result in results if result.verdict in FLAGGED), results[0])
    cited, problem = result.reference, entry.problem
    if cited.problem or (cited.type and not problem):
        return result
    if not problem and result.work and (other := _find(cited, result.work)):
        problem = entry_works.several_works(other)
    if not problem:
        return result
    unchecked = finding("entry", "leftover", f"This result is for only one work: {problem}.")
    result = replace(
        result, reference=replace(cited, raw=entry.raw, problem=problem), findings=[*result.findings, unchecked]
    )
    if result.verdict in FLAGGED:
        return result
    return replace(result, verdict="unverifiable", confidence=confidence.UNDECIDED, features={})
