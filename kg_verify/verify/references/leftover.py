"""Text beside a matched work that could be another reference, and so must not pass with it unseen."""

import re

from kg_verify.model import Reference, Work
from kg_verify.normalise import identifiers, titles
from kg_verify.readers import freetext

# Less than this after a title is a venue and its numbers.
_SHORTEST = 45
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


def find(cited: Reference, work: Work) -> str:
    """The part of a written-out reference that the work does not account for, if it reads like a citation."""
    text, addresses = freetext.prepare(cited.raw)
    if doi := _second_doi(cited, work, addresses):
        return doi
    title_end = text.find(cited.title) + len(cited.title) if cited.title and cited.title in text else 0
    if len(text) - title_end - len(cited.venue or "") // 2 < _SHORTEST:
        return ""
    from kg_verify.readers.citations import splitting

    known = set(titles.words(f"{work.title} {work.venue}"))
    for rest in splitting.possible_works(text, title_end):
        words = titles.words(rest)
        if sum(word not in known for word in words) > len(words) / 2:
            return rest
    return ""
