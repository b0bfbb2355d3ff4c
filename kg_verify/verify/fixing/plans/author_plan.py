"""Corrects a list of authors, name by name.

People change their names, and a record keeps the old one. So no name is replaced by one that may be the same person's.
"""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from kg_verify.link import other_names
from kg_verify.model import OTHERS
from kg_verify.normalise import authors, names
from kg_verify.normalise.authors import Alignment
from kg_verify.normalise.names import Match
from kg_verify.normalise.text import fold
from kg_verify.store import keys
from kg_verify.verify.fixing.amendments import Amendment, Author, CannotFix
from kg_verify.verify.fixing.plans.grounds import Grounds
from kg_verify.verify.fixing.words import is_typing_slip
from kg_verify.verify.references import presentable

_SEARCHED = 30
# A list with more wrong names than this is looked at by a person, and not searched for name by name.
_MOST_WRONG = 30


def _slip(cited: str, known: str) -> tuple[str, str] | None:
    """The one word of a name that is misspelt, folded, and the source's word for it."""
    ours = names.parse(cited).words
    theirs = {fold(word, romanise=True): word for word in re.split(r"[\s,.-]+", known)}
    pairs = [
        (word, right)
        for word in ours
        for folded, right in theirs.items()
        if min(len(word), len(folded)) > 2 and word not in theirs and folded not in ours
        if OSA.distance(word, folded) <= 2
    ]
    return pairs[0] if len(pairs) == 1 else None


def _team(name: str, grounds: Grounds) -> list[str]:
    """The work's authors who have another family name."""
    return [other for other in grounds.work.authors if names.family_name(other) != names.family_name(name)]


def _joint_records(name: str, grounds: Grounds) -> list[str]:
    """Records with the family name and that of another author of the work."""
    families = sorted(set(keys.families(_team(name, grounds))))
    hits = grounds.reader.with_words([names.family_name(name)], _SEARCHED, preferring=families)
    return [hit.iri for hit in hits if not set(hit.families).isdisjoint(families)]


def _may_have_written_with_team(name: str, grounds: Grounds) -> bool:
    """Initials and one co-author are enough here, since a namesake costs only an edit."""
    versions = (version for version in grounds.versions if version is not grounds.version)
    records = {*_joint_records(name, grounds), *(witness.iri for version in versions for witness in version.witnesses)}
    for listed in grounds.reader.authors(records).values() if records else ():
        named = any(names.match(name, other) is Match.SAME for other in listed)
        if named and authors.align(_team(name, grounds), listed).matched:
            return True
    return False


def _spelling_doubt(cited: str, known: str, grounds: Grounds) -> str | None:
    shown = names.display(cited)
    slip = _slip(cited, known)
    if not slip:
        return f"{shown} may be how the person writes the name."
    wrong, right = slip[0], fold(slip[1], romanise=True)
    if right in fold(presentable.parts(known).given, romanise=True).split() and not is_typing_slip(wrong, right):
        return f"{shown} may be the person's present name."
    if _may_have_written_with_team(cited, grounds):
        return f"Another record of these authors has the spelling {shown}."
    if not (
        grounds.is_corroborated("authors") or other_names.works_with(grounds.reader, known, _team(known, grounds)) > 1
    ):
        return f"Only one record has the spelling {names.display(known)}."
    return None


def _may_be_one_person(cited: str, known: str, *, same_place: bool) -> bool:
    """They share a name, as after a marriage. In the same place of the list, an initial is enough."""
    ours, theirs = names.parse(cited).words, names.parse(known).words
    if any(len(word) > 1 and word in theirs for word in ours):
        return True
    given = sorted((*ours[:1], *theirs[:1]), key=len)
    return same_place and len(given) == 2 and given[0] == given[1][0]


def _stranger_doubt(name: str, absent: list[str], grounds: Grounds) -> str | None:
    """Why a cited person whom the record lacks may be an author all the same."""
    at, known = grounds.cited.authors.index(name), grounds.work.authors
    shown = names.display(name)
    for other in absent:
        same_place = known[at : at + 1] == [other]
        attested = same_place and other_names.other_name(grounds.reader, name, other, _team(other, grounds))
        if attested or _may_be_one_person(name, other, same_place=same_place):
            return f"{shown} and {names.display(other)} may be two names of one person."
    if _may_have_written_with_team(name, grounds):
        return f"{shown} has written with these authors, and the source may have left the name out."
    if not absent and len(_joint_records(name, grounds)) >= _SEARCHED:
        return f"The source may have left {shown} out: the name is too common to tell."
    return None


def _list_doubt(found: Alignment, absent: list[str], grounds: Grounds) -> str | None:
    """What speaks for the cited list as a whole."""
    cited, corroborated = grounds.cited.authors, grounds.is_corroborated("authors")
    surplus = len(found.invented) - len(absent)
    ends_with_surplus = surplus > 1 and set(cited[-surplus:]) <= set(found.invented)
    if (
        OTHERS in grounds.work.authors
        or surplus >= max(found.recognised, 1)
        or (ends_with_surplus and not corroborated)
    ):
        return "The source's list of authors may be cut short."
    if len(cited) == 1 and not found.recognised:
        return f"{names.display(cited[0])} may be a group that stands for the authors."
    if found.reordered and found.differences == 1 and not _order_is_sure(grounds):
        return "Catalogues often differ from the work itself in the order of its authors."
    return None


def _order_is_sure(grounds: Grounds) -> bool:
    """Only a wrong first author counts, and not on the word of one publisher's list."""
    wrong_first = names.match(grounds.cited.authors[0], grounds.work.authors[0]) is not Match.SAME
    return wrong_first and (grounds.is_corroborated("authors") or grounds.version.is_curated("authors"))


def _doubts(found: Alignment, absent: list[str], grounds: Grounds) -> Iterator[str | None]:
    for cited, _ in found.renamed:
        yield f"{names.display(cited)} may be the person's present name."
    yield _list_doubt(found, absent, grounds)
    if len(found.invented) + len(found.misspelt) > _MOST_WRONG:
        yield "Very many of its names differ."
    yield from (_spelling_doubt(cited, known, grounds) for cited, known in found.misspelt)
    yield from (_stranger_doubt(name, absent, grounds) for name in found.invented)


def _corrected(cited: list[str], known: list[str], found: Alignment, places: dict[int, int]) -> list[Author]:
    invented, dropped, replaced = set(found.invented), set(found.dropped), dict(found.renamed + found.misspelt)
    misspelt, taken = {name for name, _ in found.misspelt}, set(places.values())
    dropped_words = {word for name in dropped for word in names.parse(name).words if len(word) > 1}
    # Each name with its place in the known list. A group, which has none, stays behind the name before it.
    listed: list[tuple[int, Author]] = []
    for at, name in enumerate(cited):
        if name in replaced and at in places:
            slip = _slip(name, replaced[name]) if name in misspelt else None
            listed.append((places[at], Author(at, respelt=slip) if slip else Author(None, replaced[name])))
        elif at in places:
            # With an "and" missing, one name holds words of the people who seem to be left out.
            run_together = dropped_words & {*names.parse(name).words} - {*names.parse(known[places[at]]).words}
            listed.append((places[at], Author(None, known[places[at]]) if run_together else Author(at)))
        elif name == OTHERS:
            listed.append((len(known), Author(at)))
        elif name not in invented:
            listed.append((listed[-1][0] if listed else -1, Author(at)))
        elif OTHERS in cited and at < len(known) and at not in taken:
            dropped.add(known[at])  # A list that ends in "others" stays as long as it was.
    listed += [(at, Author(None, name)) for at, name in enumerate(known) if name in dropped and at not in taken]
    return [author for _, author in sorted(listed, key=lambda pair: pair[0])]


def correct(grounds: Grounds, change: Amendment) -> Alignment:
    change.doubts += grounds.doubts("authors")
    cited, known = grounds.cited.authors, grounds.work.authors
    found, places = authors.align(cited, known), authors.places(cited, known)
    change.authors = _corrected(cited, known, found, places)
    written = (author.name.strip("{}") + "".join(author.respelt or ()) for author in change.authors)
    if any(map(presentable.is_garbled, written)):
        raise CannotFix("The source has a name with signs that no name has.")
    taken = set(places.values())
    absent = [name for at, name in enumerate(known) if at not in taken and name != OTHERS]
    if doubt := next(filter(None, _doubts(found, absent, grounds)), None):
        change.doubts.append(doubt)
    return found
