"""The check of the author list."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from kg_verify.link import other_names
from kg_verify.link.other_names import Attestation
from kg_verify.model import OTHERS
from kg_verify.normalise import authors, names, titles
from kg_verify.normalise.authors import Alignment
from kg_verify.normalise.text import one_in_latin
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# Styles and exports cut author lists, though to no fewer than seven names, and not for the sake of one or two.
_LONG_LIST = 7
_FEWEST_CUT = 3
_SHOWN = 6
# With more names wrong than this, it is not that somebody has two.
_MOST_OTHER_NAMES = 2
# Between versions, one person may be replaced for every two who stay, and by a namesake for every nine.
_STAYING_PER_NEWCOMER = 2
_STAYING_PER_NAMESAKE = 9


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


def _by_group(pair: Pairing, cited: list[str]) -> FieldFindings:
    """For names that the record lacks and that stand for its people. The title may say that the work is theirs."""
    # A group often names its work after itself, and adds a version's number.
    title = re.sub(r"\d+", "", f" {titles.words(pair.version.value('title') or '')} ")
    if any(f" {names.proper_name(name)} " in title for name in cited):
        return []
    message = f"No source names {_listed(cited)} on this work. Cite its authors, or see the work itself."
    return pair.say("authors", "unconfirmed", message)


def _others(known: tuple[str, ...], author: str) -> list[str]:
    return [name for name in known if name != author]


def _is_usual(pair: Pairing, author: str, known: tuple[str, ...]) -> bool:
    """Whether another work of the team has the name as this one does, so that it is no slip of one record."""
    return other_names.works_with(pair.case.reader, author, _others(known, author)) > 1


def _suspects(found: Alignment) -> list[tuple[str, str]]:
    """Pairs of (cited, known) that may be one person: with one family name, or with one given name."""
    suspects = [*found.renamed, *found.misspelt]
    if len(found.invented) == len(found.dropped) == 1 and names.same_given_name(found.invented[0], found.dropped[0]):
        suspects.append((found.invented[0], found.dropped[0]))
    return suspects


def _other_names(pair: Pairing, found: Alignment, known: tuple[str, ...]) -> dict[str, tuple[str, Attestation]]:
    """For each cited name that the graph knows as another name of an author: that author, and how surely."""
    suspects = _suspects(found)
    attested = {}
    for cited, author in suspects if len(suspects) <= _MOST_OTHER_NAMES else ():
        if attestation := other_names.other_name(pair.case.reader, cited, author, _others(known, author)):
            attested[cited] = (author, attestation)
    return attested


def _by_other_names(pair: Pairing, attested: dict[str, tuple[str, Attestation]]) -> FieldFindings:
    pairs = " ".join(
        f"{names.display(cited)} is {names.display(author)} in the source." for cited, (author, _) in attested.items()
    )
    if all(attestation is Attestation.SURE for _, attestation in attested.values()):
        return pair.say("authors", "other-name", f"{pairs} The graph knows both names as one person's.")
    return pair.say("authors", "unconfirmed", f"{pairs} Both names have these co-authors, and may be one person's.")


def _may_have_changed(found: Alignment, known: tuple[str, ...]) -> bool:
    """People join a paper between versions, or leave it. A list that has done much of both is made up."""
    joined, left, stayed = len(found.invented), len(found.dropped), found.matched + len(found.misspelt)
    if not stayed or len(found.renamed) * _STAYING_PER_NAMESAKE > stayed:
        return False
    if not joined or found.recognised == len(known):
        return True
    return joined * _STAYING_PER_NEWCOMER <= stayed and left <= stayed


def _may_cite_another_version(pair: Pairing, found: Alignment) -> bool:
    if pair.stand_in or pair.cites_earlier_version or pair.provisional:
        return True
    if pair.cited.type == "other" and not (pair.case.venue or pair.cited.doi or pair.version.preprint):
        return True  # A @misc entry claims no publication, and may be the preprint.
    # With no venue, no version is named. Someone whom the team does not know is then not taken for a newcomer.
    return pair.revised and (pair.case.preprint or not (pair.case.venue or found.invented or found.misspelt))


def _is_doubtful_spelling(pair: Pairing, found: Alignment, known: tuple[str, ...]) -> bool:
    """Whether one name differs slightly, and only one weak source spells it that way."""
    if found.differences > 1 or not found.misspelt or pair.well_attested("authors"):
        return False
    return not _is_usual(pair, found.misspelt[0][1], known)


def _is_doubtful_order(pair: Pairing, found: Alignment, known: tuple[str, ...]) -> bool:
    """Publishers and indexes often differ on the order after the first author."""
    return found.differences == 1 and found.reordered and bool(names.match(pair.cited.authors[0], known[0]))


def _is_doubtful_addition(pair: Pairing, found: Alignment, known: tuple[str, ...]) -> bool:
    """Whether the source may lack an author: one person more is cited, who does write with the others."""
    if found.differences > 1 or not found.invented:
        return False
    return other_names.works_with(pair.case.reader, found.invented[0], known) > 0


def _differing(pair: Pairing, known: tuple[str, ...]) -> FieldFindings:
    say, cited = partial(pair.say, "authors"), pair.cited.authors
    found = authors.align(cited, known)
    if attested := _other_names(pair, found, known):
        cited = [attested[name][0] if name in attested else name for name in cited]
        found = authors.align(cited, known)
        if not found.differences:
            return _by_other_names(pair, attested)
    codes, sentences = zip(*_differences(found), strict=True)
    message = " ".join(sentences)
    if _may_cite_another_version(pair, found) and _may_have_changed(found, known):
        return say("unconfirmed", f"{message} The graph may not hold the cited version: see its own list.")
    if any(doubt(pair, found, known) for doubt in (_is_doubtful_spelling, _is_doubtful_order, _is_doubtful_addition)):
        return say("unconfirmed", f"{message} The source may be at fault: see the work itself.")
    return say(codes[0], message)


def _is_cut(short: Sequence[str], full: Sequence[str]) -> bool:
    if len(short) < _LONG_LIST or len(full) - len(short) < _FEWEST_CUT:
        return False
    return not authors.align(short, full[: len(short)]).differences


def _agreeing(pair: Pairing, known: tuple[str, ...], found: Alignment) -> FieldFindings:
    cited = pair.cited.authors
    named = [name for name in cited if name != OTHERS]
    if not found.matched:
        return _by_group(pair, named) if named else None
    if found.matched < min(len(named), len(known)):
        places = authors.places(named, known)
        groups = [name for at, name in enumerate(named) if at not in places and names.parse(name).group]
        if groups and (doubt := _by_group(pair, groups)):
            return doubt
    for name, author in authors.turned_round(cited, known)[:_MOST_OTHER_NAMES]:
        if _is_usual(pair, author, known) and not other_names.works_with(
            pair.case.reader, name, _others(known, author)
        ):
            message = f"{names.display(name)} is {names.display(author)} on this work and others. See the work itself."
            return pair.say("authors", "unconfirmed", message)
    return pair.agrees("authors", lambda other: not authors.align(cited, other).differences)


def author_list(pair: Pairing) -> FieldFindings:
    cited = pair.cited.authors
    say = partial(pair.say, "authors")

    def same(known: tuple[str, ...]) -> bool:
        return not authors.align(cited, known).differences

    lists = sorted({vote.value for vote in pair.version.credible("authors")})
    if not lists:
        return None
    known = min(lists, key=lambda other: authors.align(cited, other).differences)
    best = authors.align(cited, known)
    if not best.differences:
        return _agreeing(pair, known, best)
    if any(map(same, pair.elsewhere("authors"))):
        return say("other-version", "The cited authors are those of another version of the work.")
    if any(_is_cut(cited, other) for other in lists):
        return say("authors-cut", f"The list stops after {len(cited)} names, without “et al.”.")
    if _is_cut(known, cited):
        return say("unconfirmed", f"The source's list stops after {len(known)} names. See the work itself.")
    if all(one_in_latin("".join(cited), "".join(other)) for other in lists):
        return say("unconfirmed", "The source has the names in another script. See the work itself.")
    if authors.names_nobody(known):
        return say("unconfirmed", f"The source names only {_listed(list(known))}. See the work itself.")
    return _differing(pair, known)
