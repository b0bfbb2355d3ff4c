"""The check of the title."""

from functools import partial

from kg_verify.normalise import titles
from kg_verify.normalise.text import one_in_latin
from kg_verify.normalise.titles import Likeness
from kg_verify.verify.references.fields import authors
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# A retitled preprint keeps some of its words. One that keeps nearly all may as well be cited with a word wrong.
_RETITLED = 0.4
_NEARLY_THE_SAME = 0.7


def _cites_earlier_preprint(pair: Pairing) -> bool:
    """With no venue, a year before the publication's is that of a preprint, which the graph lacks."""
    if pair.case.venue or pair.version.preprint:
        return False
    return pair.cited.year == (pair.version.value("year") or 0) - 1


def _retitled(pair: Pairing, cited: str) -> FieldFindings:
    """A milder finding, if a revised preprint may have had the cited title before."""
    if not (pair.revised and pair.case.preprint):
        return None
    overlap = titles.overlap(titles.words(cited), titles.words(pair.version.value("title")))
    same_people = all(found.severity == "note" for found in authors.author_list(pair) or ())
    if not same_people or overlap < _RETITLED:
        return None
    if overlap < _NEARLY_THE_SAME and pair.case.identifies(pair.version):
        return pair.say("title", "other-version", "The preprint with this id and these authors now has another title.")
    return pair.say("title", "unconfirmed", "The preprint's latest title differs. See its earlier versions.")


def title(pair: Pairing) -> FieldFindings:
    cited = pair.cited.title or ""
    say = partial(pair.say, "title")
    agreeing = pair.agrees("title", lambda known: titles.compare(cited, known) is Likeness.SAME)
    if agreeing is not None:
        return agreeing
    likeness = max(titles.compare(cited, vote.value) for vote in pair.version.credible("title"))
    if likeness is Likeness.SHORTENED:
        return say("title-shortened", "The titles differ only by a subtitle or a leading word.")
    if any(titles.compare(cited, other) >= Likeness.SHORTENED for other in pair.elsewhere("title")):
        return say("other-version", "The cited title is that of another version of the work.")
    if pair.stand_in or _cites_earlier_preprint(pair):
        return say("unconfirmed", "The version that the graph holds has another title. See the cited one.")
    if all(one_in_latin(cited, vote.value) for vote in pair.version.credible("title")):
        return say("unconfirmed", "The source has the title in another script. See the work itself.")
    if retitled := _retitled(pair, cited):
        return retitled
    if likeness is Likeness.MISSPELT:
        return say("title-misspelt", "The title differs by one letter.")
    return say("title-differs", "The title is not the work's.")
