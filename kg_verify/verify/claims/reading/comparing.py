"""Which relation a comparative or a superlative is about, and the Comparison that it makes."""

from dataclasses import replace
from typing import Any

from kg_verify.language import generic_nouns, relations, word_forms
from kg_verify.language.relations import Lexicon
from kg_verify.language.statements import Comparison, Term
from kg_verify.language.tokens import Token
from kg_verify.language.wordings import Wording
from kg_verify.verify.claims.reading.attachments import EQUALS, HAS, Attachment, Attempt
from kg_verify.verify.claims.reading.degrees import Degree
from kg_verify.verify.claims.reading.relation_choice import Choice, RelationChooser


def with_superlatives(found: list[Attachment]) -> list[Attachment]:
    """ "X is the largest" and "the largest is X" rank X."""
    ranked = []
    for made in found:
        ends = [made.anchor, made.filler] if made.attempts[0].wording in (EQUALS, HAS) else []
        for one, other in zip(ends, ends[::-1], strict=True):
            if one and other and one.head and one.head.kind == "superlative":
                made = replace(made, attempts=[made.attempts[0]._replace(anchor=other)], filler=None, degree=one.head)
                one.stands_for = other
        ranked.append(made)
    return ranked


def _is_kind(made: Attachment, degree: Degree) -> bool:
    """Whether the noun says what is ranked ("country"), and not by what ("mass")."""
    return made.wording == EQUALS and (degree.kind == "superlative" or generic_nouns.is_generic(degree.noun))


def _wordings(made: Attachment, degree: Degree, lexicon: Lexicon) -> list[Wording]:
    verb = made.attempts[0].wording
    if degree.respect:
        return [Wording(degree.respect)]
    by_verb = [] if verb in (EQUALS, HAS) else [verb, verb._replace(preposition="for"), verb._replace(preposition="in")]
    if degree.noun and not _is_kind(made, degree):
        both = [Wording((*degree.noun, *verb.words))] if by_verb else []
        return [Wording(degree.noun), *both]
    graded = [Wording(tuple(relation.label.split())) for relation, _ in lexicon.graded(degree.adjective)]
    return by_verb or graded


def choose(made: Attachment, degree: Degree | None, chooser: RelationChooser, lexicon: Lexicon) -> Choice | None:
    """The first of the relations that the words may mean that the graph has for the subject."""
    if not degree or degree.kind == "same":  # "born before Bo"
        dated = Wording(made.attempts[0].wording.words, "in")
        labels = [relation.label for relation, _ in dated.meanings(lexicon) if relation.range == "Date"]
        wordings = [Wording(tuple(label.split())) for label in labels]
    else:
        wordings = _wordings(made, degree, lexicon)
    choices = [chooser.choose([Attempt(made.anchor, one)], None) for one in wordings]
    had = [choice for choice in choices if choice and choice.backing != "nothing" and not choice.side[1]]
    if not had:
        return None
    dates = [choice for choice in had if choice.side[0].range == "Date"]
    others = [choice.side for choice in had if choice.side != had[0].side and choice not in dates]
    return had[0]._replace(rivals=tuple(others))


def _means_more(degree: Degree, choice: Choice, lexicon: Lexicon) -> bool:
    graded = lexicon.graded(degree.adjective)
    opposite = dict(graded).get(choice.side[0], graded[0][1] if graded else False)
    return degree.more != opposite


def _of_dates(word: Token, degree: Degree | None, other: Term | None) -> Comparison:
    if degree:
        return Comparison.model_validate({"order": "same", "than": other, "precision": degree.noun[0]})
    gap = word.text.rpartition(" ")[0] if word.text.endswith(f" {word.word}") else ""
    return Comparison(order="less" if word.word == "before" else "more", than=other, by=gap)


def fields(
    made: Attachment, choice: Choice, degree: Degree | None, other: Term | None, *, is_numeric: bool
) -> dict[str, Any]:
    """Those of the Statement."""
    assert made.degree
    if not degree or degree.kind == "same":
        return {"comparison": _of_dates(made.degree, degree, other)}
    more = _means_more(degree, choice, relations.built_in())
    counts = not (degree.adjective or is_numeric or choice.side[0].range) and "".join(degree.noun).endswith("s")
    lasts = degree.adjective == "long" and choice.side[0].name == "office"
    measure = "count" if counts else "duration" if lasts else "value"
    if degree.kind == "comparative":
        return {
            "measure": measure,
            "comparison": Comparison(order="more" if more else "less", than=other, by=degree.by),
        }
    among = " ".join(degree.noun) if _is_kind(made, degree) else degree.among
    ranking = Comparison(order="most" if more else "least", among=word_forms.singular(among), within=degree.within)
    return {"measure": measure, "comparison": ranking}


def of_times(word: Token, degree: Degree | None, other: Term) -> dict[str, Any]:
    """For "won it before Bo did" and "was mayor longer than Bo"."""
    if degree and degree.kind == "comparative":
        return {"measure": "duration", "comparison": Comparison(order="more", than=other, by=degree.by)}
    return {"measure": "time", "comparison": _of_dates(word, degree, other)}
