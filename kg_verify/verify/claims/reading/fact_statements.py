"""The steps by which a sentence is read for what it says of anything but publications."""

from kg_verify.verify.claims.reading import (
    adverbials,
    attaching,
    common_names,
    comparing,
    compounds,
    degrees,
    describing,
    idioms,
    leftovers,
    name_spans,
    paraphrases,
    word_groups,
)
from kg_verify.verify.claims.reading.complements import NARROWED
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.equations import Equations
from kg_verify.verify.claims.reading.graph_guide import GraphGuide
from kg_verify.verify.claims.reading.grounding import Grounder
from kg_verify.verify.claims.reading.pronouns import Antecedents
from kg_verify.verify.claims.reading.referents import Referents
from kg_verify.verify.claims.reading.saying import Sayer
from kg_verify.verify.claims.reading.sentence_outline import Outline
from kg_verify.verify.claims.reading.word_groups import NounGroup


def _with_owners(groups: list[NounGroup]) -> list[NounGroup]:
    """The owners inside a group, such as "its" and "Peru's", come before it."""
    found: dict[NounGroup, None] = {}
    for group in groups:
        inside = [group.owner] if group.owner and group.owner not in groups else []
        found |= dict.fromkeys([*_with_owners(inside), group])
    return list(found)


def read(draft: Draft, guide: GraphGuide) -> None:
    lexicon, referents = guide.lexicon, Referents(draft, guide)
    of_works = len(draft.said)
    # Link first, and type each span.
    name_spans.join(draft, lexicon, guide.knowledge.linker.known)
    idioms.join(draft)
    paraphrases.rewrite(draft, lexicon)
    outline = Outline(lexicon, adverbials.join(draft))
    graded = degrees.join(draft, lexicon)
    # Note what each span may be said of.
    attaching.attach(word_groups.of(draft, lexicon), outline)
    compounds.join(outline)
    outline.groups = _with_owners(outline.groups)
    antecedents = Antecedents(draft, outline, referents)
    antecedents.resolve()
    equations = Equations(comparing.with_superlatives(outline.found), lexicon)
    spoken_of = {end for made in outline.found for end in (made.anchor, made.predicate.restricts)}
    for group in outline.groups:
        if group not in equations.filling:
            common_names.settle(group, guide, is_spoken_of=group in spoken_of)
    # Choose the relations.
    grounder = Grounder(guide, referents, graded)
    words = {token.word for token in draft.tokens}
    grounder.ground([*describing.describe(outline, equations), *equations.others], words)
    Sayer(draft, outline, guide, referents, graded).say(grounder)
    for token in grounder.unrelated:
        token.used = False
    for at, said in enumerate(draft.said[of_works:], of_works):
        if leftovers.narrowing(draft, said):
            draft.said[at] = said._replace(doubt=said.doubt or NARROWED)
    antecedents.remember()
