"""The check of the author list."""

from collections.abc import Iterator
from functools import partial

from kg_verify.normalise import authors, names
from kg_verify.normalise.authors import Alignment
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# Styles and exports cut author lists, though none shorter than this.
_LONG_LIST = 7
_SHOWN = 6
# Lists that were scraped or typed have misspelt names of their own.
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


def author_list(pair: Pairing) -> FieldFindings:
    cited, say = pair.cited.authors, partial(pair.say, "authors")

    def same(known: tuple[str, ...]) -> bool:
        return not authors.align(cited, known).differences

    if not (lists := sorted({vote.value for vote in pair.version.credible("authors")})):
        return None
    best = min((authors.align(cited, known) for known in lists), key=lambda alignment: alignment.differences)
    if not best.differences:
        return pair.agrees("authors", same) if best.matched else None
    if any(map(same, pair.elsewhere("authors"))):
        return say("other-version", "The cited authors are those of another version of the work.")
    if len(cited) >= _LONG_LIST and len(best.dropped) > 2 and any(same(known[: len(cited)]) for known in lists):
        return say("authors-cut", f"The list stops after {len(cited)} names, without “et al.”.")
    codes, sentences = zip(*_differences(best), strict=True)
    message = " ".join(sentences)
    if best.differences == len(best.misspelt) == 1 and pair.version.pools("authors")[0].weight < _TO_CORRECT_SPELLING:
        return say("unconfirmed", f"{message} The one source may be at fault: see the work itself.")
    grown = pair.stand_in and not pair.case.preprint and not best.dropped and len(best.invented) <= best.recognised
    # People join a paper between versions, and now and then leave it. Their given names do not change.
    if not best.renamed and (
        grown or (len(best.invented) <= best.recognised // 3 and len(best.dropped) <= best.recognised)
    ):
        all_known = not best.invented and not best.misspelt
        if pair.stand_in and pair.case.preprint and all_known:
            return say("other-version", f"The publication's list differs from the cited preprint's. {message}")
        if pair.stand_in or (pair.revised and (pair.case.preprint or (all_known and not pair.case.venue))):
            return say("unconfirmed", f"{message} The graph may not hold the cited version: see its own list.")
    return say(codes[0], message)
