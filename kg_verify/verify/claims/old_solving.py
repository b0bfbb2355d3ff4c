"""Finds what a sentence's names and descriptions stand for, so that the graph bears out as much of it as it can."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.language.logic import IS, IS_A, Atom, Term, Triple, Variable, Wording
from kg_verify.language.old_tokens import Token
from kg_verify.language.relations import Relation, generic_nouns
from kg_verify.link import sameness
from kg_verify.link.entities import Referent, unlinked
from kg_verify.model import ClaimVerdict
from kg_verify.normalise import entity_names
from kg_verify.resolve import fact_votes, terms, timing
from kg_verify.resolve.fact_votes import Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.timing import When
from kg_verify.resolve.votes import Vote, pooled
from kg_verify.store.authority import TO_VERIFY
from kg_verify.verify.claims import relation_verdict
from kg_verify.verify.claims.parts import OTHER_TIME, UNDECIDED
from kg_verify.verify.claims.relation_verdict import Judged, RelationJudge

_MOST_CANDIDATES = 12
# How many statements are tried for one sentence.
_BUDGET = 600
# Words that make a noun mean something else: a vice president is no president.
_OTHERWISE = {"vice", "deputy", "assistant", "former", "ex", "non", "fake", "anti"}
# Nouns that stay true of someone when the term is over.
_LASTING = {"graduate", "alumnus", "alumna", "alma", "winner", "recipient", "laureate", "founder", "veteran"}

# None for a description that nothing fits.
Bound = dict[Term, Referent | None]


class AtomVerdict(NamedTuple):
    atom: Atom
    reading: Triple
    judged: Judged
    bound: Bound
    # The other entities that one of its names may mean.
    candidates: tuple[Referent, ...] = ()


def _count(outcomes: list[AtomVerdict], verdict: str) -> int:
    return sum(outcome.judged.verdict == verdict for outcome in outcomes)


def _promise(outcomes: list[AtomVerdict]) -> tuple[int, int, int]:
    """Of two namesakes that nothing is decided of, the one who had the value at another time is meant."""
    at_other_times = sum(outcome.judged.reason == OTHER_TIME for outcome in outcomes)
    return _count(outcomes, "supported"), -_count(outcomes, "unknown"), at_other_times


def _terms(atom: Atom) -> tuple[Term, Term]:
    return atom.readings[0].subject, atom.readings[0].object


def _undecided(outcomes: list[AtomVerdict], term: Term, reason: str) -> list[AtomVerdict]:
    """Withdraws the refutations that rest on one choice for a term."""
    return [
        one._replace(judged=one.judged._replace(verdict="unknown", confidence=UNDECIDED, reason=reason))
        if one.judged.verdict == "refuted" and (isinstance(term, Variable) or term in _terms(one.atom))
        else one
        for one in outcomes
    ]


def _passed_over(reading: Triple, found: AtomVerdict) -> bool:
    """A less likely subject is tried only where the graph says nothing of a likelier one."""
    other_subject = reading.subject is not found.reading.subject and reading.wording == found.reading.wording
    return other_subject and bool(found.judged.beside or found.judged.against)


def _improves(reading: Triple, judged: Judged, found: AtomVerdict) -> bool:
    """A later reading wins if it is supported, or if it decides what was unknown of the same subject."""
    if judged.verdict == "supported":
        return True
    decides = found.judged.verdict == "unknown" and judged.verdict != "unknown"
    return decides and reading.subject is found.reading.subject


class OldSolver:
    """For one sentence."""

    def __init__(self, knowledge: Knowledge, atoms: list[Atom]) -> None:
        self._knowledge = knowledge
        self._relations = RelationJudge(knowledge)
        self._atoms = atoms
        self._budget = _BUDGET

    def _meanings(self, wording: Wording) -> list[tuple[Relation, bool]]:
        sense, swapped = wording.sense
        return [(relation, swapped != other) for relation, other in self._knowledge.lexicon.meanings(sense)]

    def _when(self, atom: Atom) -> When:
        """A description is of the time that the sentence names: "In 2010, the mayor of Ulm lived in Bonn"."""
        words = {word for reading in atom.readings for word in reading.wording.words}
        period = atom.period
        if atom.describing and not period:
            period = next((other.period for other in self._atoms if other.period and other.period.at), None)
        return When(atom.past or "former" in words or not _LASTING.isdisjoint(words), period)

    def _holding(self, start: Referent, relation: str, swapped: bool, when: When) -> list[Vote[Stated]]:
        votes = self._knowledge.gather(start, relation, swapped).votes
        return timing.sift(votes, when, swapped=swapped).holding

    def _candidates(self, token: Token) -> list[Referent]:
        """The entities that a name may mean, or else the country of a word such as "French", or else the bare text."""
        linker = self._knowledge.linker
        names_kind = any(atom.readings[0][1:] == (IS_A, token) for atom in self._atoms)
        found = [] if token.value or names_kind else linker.candidates(token.text)
        if found:
            return found
        if country := entity_names.country_of(token.text):
            found = linker.candidates(country)
        return found or [unlinked(token.text, token.value)]

    def _kinds(self, thing: Referent, when: When) -> Iterator[tuple[set[str], Vote[Stated]]]:
        """Words for what it is: its types, what its relations show, and the relations that it is the value of."""
        knowledge = self._knowledge
        stated = knowledge.implied(fact_votes.credible(self._holding(thing, "type", False, when)), "subclass")
        yield from ((sameness.words(vote.value.name), vote) for vote in stated)
        if not thing.iris:
            return
        for iri, outward in knowledge.store.properties(thing.iris):
            for relation, backward in knowledge.lexicon.homes(iri):
                has = outward != backward
                nouns = knowledge.lexicon.nouns(relation.name, swapped=has)
                if has:
                    nouns += relation.subjects
                # "Mercury (planet)" and "Béarnaise sauce" say it themselves.
                nouns += re.findall(r"(?<=\()[^()]*(?=\)$)|(?<= )[a-z]+$", thing.name)
                for vote in fact_votes.credible(self._holding(thing, relation.name, not has, when))[:1]:
                    yield from ((sameness.words(noun), vote) for noun in nouns)

    def _kind(self, thing: Referent, noun: str, atom: Atom) -> Judged:
        # A noun that only introduces a name, or that stays true, may be from any time.
        lasting = atom.describing or not _LASTING.isdisjoint(sameness.words(noun))
        when = When(past=True) if lasting and not atom.period else self._when(atom)
        every = sameness.words(noun)
        wanted = set(every)
        backing = []
        if atom.describing and len(every) > 1:
            wanted -= sameness.words(noun.split()[-1]) & generic_nouns()
        for words, vote in self._kinds(thing, when):
            # A "test pilot" is a pilot, but a "vice president" is no president.
            narrower = (
                wanted <= words
                and _OTHERWISE.isdisjoint(words)
                and vote.value != thing
                and words == sameness.words(vote.value.name)
            )
            if words & wanted and (words <= every or narrower):
                wanted -= words
                backing.append(vote)
            if not wanted:
                break
        typed = self._knowledge.gather(thing, "type")
        if wanted:
            return Judged(beside=tuple(typed.votes[:5]), queries=tuple(typed.queries))
        return self._exists(backing, typed.queries)

    @staticmethod
    def _exists(votes: list[Vote[Stated]], queries: list[str]) -> Judged:
        pool = pooled([vote for vote in votes if vote.authority >= TO_VERIFY])
        if not pool.votes:
            return Judged(queries=tuple(queries))
        return Judged("supported", relation_verdict.chance(pool), tuple(pool.votes), queries=tuple(queries))

    def _between(self, subject: Referent, wording: Wording, value: Referent, atom: Atom) -> Judged:
        if wording in (IS_A, IS):
            kind = self._kind(subject, value.name, atom)
            if kind.backing or wording == IS_A:
                return kind
            if subject.iris & value.iris and not atom.period:
                return Judged("supported", 0.95, reason="Both are names of one entity.")
            # "is French" says where it is from. Anything else after "is" may be its name.
            is_place = entity_names.country_of(value.name) or entity_names.region(value.name)
            wording = Wording(("is",), "from") if is_place else Wording(("name",))
        return self._related(subject, wording, value, self._when(atom))

    def _related(self, subject: Referent, wording: Wording, value: Referent, when: When) -> Judged:
        """The verdict by whichever of the wording's meanings the graph says most for."""
        meanings = self._meanings(wording)
        if not meanings:
            return Judged(reason=f"No relation is known as “{wording}”.")
        sides = [
            (value, relation, subject) if swapped else (subject, relation, value) for relation, swapped in meanings
        ]
        each = [self._relations.judge(start, relation, goal, when) for start, relation, goal in sides]
        # The graph may have the other side only as text.
        each += [
            self._relations.reverse(goal, relation, start, when) for start, relation, goal in sides if not start.iris
        ]
        return relation_verdict.best(each)

    def _options(
        self, start: Referent, wording: Wording, backward: bool, when: When
    ) -> tuple[dict[Referent, Judged], bool, list[str]]:
        """What the other side of a statement can be, whether those are all, and the queries."""
        found: dict[Referent, list[Vote[Stated]]] = {}
        whole = True
        queries: list[str] = []
        for relation, swapped in self._meanings(wording):
            gathered = self._knowledge.gather(start, relation.name, swapped != backward)
            votes = self._holding(start, relation.name, swapped != backward, when)
            if swapped == backward:
                votes = fact_votes.credible(votes)
            along = self._knowledge.along(relation) if swapped == backward and wording.preposition else None
            for vote in self._knowledge.implied(votes, along, when):
                found.setdefault(vote.value, []).append(vote)
            whole = whole and not gathered.cut
            queries += gathered.queries
        options = {thing: self._exists(votes, queries) for thing, votes in found.items()}
        return {thing: judged for thing, judged in options.items() if judged.backing}, whole, queries

    def _reading(self, atom: Atom, reading: Triple, bound: Bound) -> Judged:
        subject, value = bound.get(reading.subject), bound.get(reading.object)
        if subject and value:
            return self._between(subject, reading.wording, value, atom)
        known, other = (subject, reading.object) if subject else (value, reading.subject)
        unsaid = isinstance(other, Variable) and other.definite and reading.wording.preposition is not None
        if not known or other in bound or unsaid or not self._lone(other):
            return Judged(reason="What it is said of was not found.")
        options, _, queries = self._options(known, reading.wording, not subject, self._when(atom))
        if options:
            return self._exists([vote for judged in options.values() for vote in judged.backing][:5], queries)
        listed = None if atom.period else self._listed_without(known, reading.wording, not subject)
        if listed:
            return Judged(
                "refuted",
                relation_verdict.chance(pooled([listed])),
                queries=tuple(queries),
                reason=f"{listed.witness.document.source} is complete, and has none.",
            )
        return Judged(queries=tuple(queries))

    def _listed_without(self, thing: Referent, wording: Wording, backward: bool) -> Vote[Stated] | None:
        """A statement from a complete description of the thing, if it has never had the relation."""
        knowledge = self._knowledge
        sides = [(relation, swapped != backward) for relation, swapped in self._meanings(wording)]
        stated = (vote for relation, swapped in sides for vote in knowledge.gather(thing, relation.name, swapped).votes)
        if any(map(terms.has_time, stated)):
            return None
        return next(filter(None, (knowledge.whole_description(thing, *side) for side in sides)), None)

    def _lone(self, term: Term) -> bool:
        """Whether the sentence only says that there is such a thing."""
        return isinstance(term, Variable) and sum(term in _terms(atom) for atom in self._atoms) <= 1

    def _best_reading(self, atom: Atom, bound: Bound) -> AtomVerdict:
        found: AtomVerdict | None = None
        for reading in atom.readings:
            if found and _passed_over(reading, found):
                continue
            ends = (reading.subject, reading.object)
            named: Bound = {term: self._candidates(term)[0] for term in ends if isinstance(term, Token)}
            judged = self._reading(atom, reading, named | bound)
            if not found or _improves(reading, judged, found):
                found = AtomVerdict(atom, reading, judged, named | bound)
            if judged.verdict in ("supported", "disputed"):
                break
        assert found
        return found

    def _denied(self, atom: Atom, judged: Judged) -> Judged:
        """The verdict on a negated atom, from the verdict on what it denies."""
        if judged.verdict not in ("supported", "refuted"):
            return judged
        if any(isinstance(term, Variable) and not (term.definite or self._lone(term)) for term in _terms(atom)):
            return Judged(queries=judged.queries, reason="It is not clear what is denied.")
        opposite: ClaimVerdict = "refuted" if judged.verdict == "supported" else "supported"
        return judged._replace(verdict=opposite, backing=judged.against, against=judged.backing)

    def _outcome(self, atom: Atom, bound: Bound) -> AtomVerdict:
        self._budget -= 1
        found = self._best_reading(atom, bound)
        return found._replace(judged=self._denied(atom, found.judged)) if atom.negated else found

    def _open(self, atom: Atom, bound: Bound) -> list[Term]:
        return [term for term in _terms(atom) if term not in bound and not self._lone(term)]

    def _choose(self, term: Term, tries: Iterator[list[AtomVerdict]], size: int, whole: bool) -> list[AtomVerdict]:
        """The best of a term's `size` candidates. It refutes only if they are `whole`, all tried, and all refute."""
        each = []
        for outcomes in tries:
            each.append(outcomes)
            if _count(outcomes, "supported") == len(outcomes) or self._budget < 0:
                break
        chosen = max(each, key=_promise)
        # A name is also settled by the rest of the sentence. A description may fit any of its candidates.
        rivals = [
            one for one in each if isinstance(term, Variable) or _count(one, "supported") == _count(chosen, "supported")
        ]
        if whole and len(each) == size and all(_count(one, "refuted") for one in rivals):
            return chosen
        return _undecided(chosen, term, f"“{term.text}” may be something else, of which it is true.")

    def _named(self, token: Token, atoms: list[Atom], bound: Bound) -> list[AtomVerdict]:
        things = self._candidates(token)
        if len(things) == 1:
            return self.solve(atoms, bound | {token: things[0]})
        tries = (self.solve(atoms, bound | {token: thing}) for thing in things[:_MOST_CANDIDATES])
        chosen = self._choose(token, tries, len(things), True)
        return [
            one._replace(candidates=one.candidates or tuple(things)) if token in _terms(one.atom) else one
            for one in chosen
        ]

    def _referent(self, term: Term, bound: Bound) -> Referent | None:
        """What a term is bound to, or else the likeliest meaning of a name."""
        found = bound.get(term)
        if not found and isinstance(term, Token):
            return self._candidates(term)[0]
        return found

    def _described(self, atom: Atom, term: Term, rest: list[Atom], bound: Bound) -> list[AtomVerdict]:
        """Solves the rest for each thing that the atom's description fits; empty if it fits none."""
        for reading in atom.readings:
            backward = reading.subject is term
            start = self._referent(reading.object if backward else reading.subject, bound)
            if not start or term not in reading:
                continue
            options, whole, _ = self._options(start, reading.wording, backward, self._when(atom))
            if reading.wording.preposition:  # "died in a city" does not mean the date.
                options = {thing: judged for thing, judged in options.items() if not thing.value}
            if options:
                self._budget -= 1
                each = ((bound | {term: thing}, judged) for thing, judged in options.items())
                tries = (
                    [AtomVerdict(atom, reading, judged, chosen), *self.solve(rest, chosen)] for chosen, judged in each
                )
                definite = isinstance(term, Variable) and term.definite and atom.describing
                return self._choose(term, tries, len(options), whole and definite)
        return []

    def _can_bind(self, atom: Atom, bound: Bound) -> bool:
        """Whether the graph can be asked what the atom's one open term is."""
        return len(self._open(atom, bound)) == 1 and not atom.negated and atom.readings[0].wording not in (IS, IS_A)

    def _by_description(self, atoms: list[Atom], bound: Bound) -> list[AtomVerdict]:
        """Binds one description, by the first atom that gives it candidates."""
        usable = [atom for atom in atoms if self._can_bind(atom, bound)]
        for atom in sorted(usable, key=lambda one: (not one.describing, one.readings[0].subject not in bound)):
            [term] = self._open(atom, bound)
            rest = [other for other in atoms if other is not atom]
            if found := self._described(atom, term, rest, bound):
                return found
            if atom.describing:
                return self.solve(atoms, bound | {term: None})
        return self.solve(atoms, bound | {term: None for atom in atoms for term in self._open(atom, bound)})

    def solve(self, atoms: list[Atom], bound: Bound) -> list[AtomVerdict]:
        """Binds the names first, then judges the atoms that have no open term, and then binds a description."""
        if not atoms:
            return []
        for atom in atoms:
            for term in self._open(atom, bound):
                if isinstance(term, Token):
                    return self._named(term, atoms, bound)
        ready = [atom for atom in atoms if not self._open(atom, bound)]
        if not ready:
            return self._by_description(atoms, bound)
        outcomes = [self._outcome(atom, bound) for atom in ready]
        return outcomes + self.solve([atom for atom in atoms if atom not in ready], bound)


def solve(knowledge: Knowledge, atoms: list[Atom]) -> list[AtomVerdict]:
    """An outcome for each atom, in their order."""
    found = sorted(OldSolver(knowledge, atoms).solve(atoms, {}), key=lambda outcome: atoms.index(outcome.atom))
    denials = [outcome for outcome in found if outcome.atom.negated]
    # "was not founded in 1990 by Jane" is true if either is not so.
    if len(denials) > 1 and _count(denials, "refuted") < len(denials):
        for outcome in denials:
            found[found.index(outcome)] = _undecided([outcome], Variable(""), "It is not clear what is denied.")[0]
    return found
