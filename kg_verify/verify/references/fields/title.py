"""The check of the title."""

from functools import partial

from kg_verify.normalise import titles
from kg_verify.normalise.titles import Likeness
from kg_verify.verify.references.fields import authors
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# A retitled preprint keeps some of its words. One that keeps nearly all may as well be cited with a word wrong.
_RETITLED, _NEARLY_THE_SAME = 0.4, 0.7


def title(pair: Pairing) -> FieldFindings:
    cited, say = pair.cited.title or "", partial(pair.say, "title")
    if (found := pair.agrees("title", lambda known: titles.compare(cited, known) is Likeness.SAME)) is not None:
        return found
    likeness = max(titles.compare(cited, vote.value) for vote in pair.version.credible("title"))
    if likeness is Likeness.SHORTENED:
        return say("title-shortened", "The titles differ only by a subtitle or a leading word.")
    if any(titles.compare(cited, other) >= Likeness.SHORTENED for other in pair.elsewhere("title")):
        return say("other-version", "The cited title is that of another version of the work.")
    # With no venue, a year before the publication's is that of a preprint, which the graph lacks.
    earlier = (
        not pair.case.venue and not pair.version.preprint and pair.cited.year == (pair.version.value("year") or 0) - 1
    )
    if pair.stand_in or earlier:
        return say("unconfirmed", "The version that the graph holds has another title. See the cited one.")
    if pair.revised and pair.case.preprint:
        overlap = titles.overlap(titles.words(cited), titles.words(pair.version.value("title")))
        same_people = all(found.severity == "note" for found in authors.author_list(pair) or ())
        if same_people and _RETITLED <= overlap < _NEARLY_THE_SAME and pair.case.identifies(pair.version):
            return say("other-version", "The preprint with this id and these authors now has another title.")
        if same_people and overlap >= _RETITLED:
            return say("unconfirmed", "The preprint's latest title differs. See its earlier versions.")
    if likeness is Likeness.MISSPELT:
        return say("title-misspelt", "The title differs by one letter.")
    return say("title-differs", "The title is not the work's.")
