"""The check of the author list."""

from collections.abc import Iterator
from functools import partial

from kg_verify.normalise import authors, names
from kg_verify.normalise.authors import Alignment
from kg_verify.normalise.text import one_in_latin
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# Styles and exports cut author lists, though none shorter than this.
_LONG_LIST = 7
_SHOWN = 6
# The weight that a list needs to correct a spelling, since scraped or typed lists have misspelt names of their own.
_TO_CORRECT_SPELLING = 0.85


def _listed(people: list[str]) -> str:
    more = f" and {len(people) - _SHOWN} more" if len(people) > _SHOWN else ""
    return ", ".join(map(names.display, people[:_SHOWN])) + more


def _differences(found: Alignment) -> Iterator[tuple[str, str]]:
    """(code, sentence) for each difference, the gravest first."""
    if found.invented:
        yield "authors-differ", f"Not among the work's authors: {_listed(found.invented)}."
    for cited, known in found.renamed[:_SHOWN]:
        yield "authors-differ", f"{names.display(cited)} is {names.display(known)} on the work."
    if found.dropped:
        yield "authors-missing", f"Left out: {_listed(found.dropped)}."
    for cited, known in found.misspelt[:_SHOWN]:
        yield "authors-misspelt", f"{names.display(cited)} is spelled {names.display(known)}."
    if found.reordered:
        yield "authors-reordered", "The authors are in another order."


def _may_have_changed(pair: Pairing, found: Alignment) -> bool:
    """People join a paper between versions, and now and then leave it. Their given names do not change."""
    if found.renamed:
        return False
    joined, left, stayed = len(found.invented), len(found.dropped), found.recognised
    # A publication that the graph lacks may have up to twice the authors.
    if pair.stand_in and not pair.case.preprint and not left and joined <= stayed:
        return True
    return joined <= stayed // 3 and left <= stayed


def _by_another_version(pair: Pairing, found: Alignment, message: str) -> FieldFindings:
    """A milder finding, if the cited list may be that of a version which the graph lacks."""
    if not _may_have_changed(pair, found):
        return None
    say = partial(pair.say, "authors")
    all_known = not found.invented and not found.misspelt
    if pair.stand_in and pair.case.preprint and all_known:
        return say("other-version", f"The publication's list differs from the cited preprint's. {message}")
    cites_preprint = pair.case.preprint or (all_known and not pair.case.venue)
    if pair.stand_in or (pair.revised and cites_preprint):
        return say("unconfirmed", f"{message} The graph may not hold the cited version: see its own list.")
    return None


def author_list(pair: Pairing) -> FieldFindings:
    cited = pair.cited.authors
    say = partial(pair.say, "authors")

    def same(known: tuple[str, ...]) -> bool:
        return not authors.align(cited, known).differences

    lists = sorted({vote.value for vote in pair.version.credible("authors")})
    if not lists:
        return None
    best = min((authors.align(cited, known) for known in lists), key=lambda alignment: alignment.differences)
    if not best.differences:
        return pair.agrees("authors", same) if best.matched else None
    if any(map(same, pair.elsewhere("authors"))):
        return say("other-version", "The cited authors are those of another version of the work.")
    if len(cited) >= _LONG_LIST and len(best.dropped) > 2 and any(same(known[: len(cited)]) for known in lists):
        return say("authors-cut", f"The list stops after {len(cited)} names, without “et al.”.")
    if all(one_in_latin("".join(cited), "".join(known)) for known in lists):
        return say("unconfirmed", "The source has the names in another script. See the work itself.")
    codes, sentences = zip(*_differences(best), strict=True)
    message = " ".join(sentences)
    one_misspelling = best.differences == len(best.misspelt) == 1
    if one_misspelling and pair.version.pools("authors")[0].weight < _TO_CORRECT_SPELLING:
        return say("unconfirmed", f"{message} The one source may be at fault: see the work itself.")
    return _by_another_version(pair, best, message) or say(codes[0], message)
