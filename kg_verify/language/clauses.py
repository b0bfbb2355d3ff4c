"""Clauses, read from left to right. What the grammar has no place for is kept as not understood."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, product

from kg_verify.language import relations
from kg_verify.language.logic import IS, IS_A, IS_IN, Atom, Logic, Period, Term, Triple, Variable, Wording
from kg_verify.language.old_tokens import Token
from kg_verify.language.phrases import STARTS, Phrase, Phrases
from kg_verify.language.relations import DIRECT, Lexicon
from kg_verify.normalise import entity_names

_PAUSES = (",", "(", ")", "–", "—", "-", ":")
_STOPS = (";", ".", "!", "?")
_PAST = {"was", "were", "had", "did", "been", "became"}
# Stems of verbs that leave it to a noun to name the relation.
_PLAIN_VERBS = {"be", "locat", "situat", "lie", "find", "come", "belong", "fall", "have"}
_MOST_COMBINATIONS = 100


class _Clauses(Phrases):
    def __init__(
        self, tokens: list[Token], lexicon: Lexicon, topic: Token | None, periods: dict[Token, Period]
    ) -> None:
        super().__init__(tokens, lexicon, topic)
        self._periods = periods
        # What the predicate has said that has no period yet, and a period that stood before its predicate.
        self._undated: list[Atom] = []
        self._fronted: Period | None = None
        # The clause's subject, and those that the predicate being read may be said of.
        self.main: Term | None = None
        self._subjects: list[Term] = []
        self._verb: tuple[str, ...] = ()
        self._object: Term | None = None
        self._negated = self._past = self._restricting = self._has_predicate = False
        self._start = 0
        # What a relative clause leaves out: "the company that Jane founded".
        self._gap: Term | None = None
        # Says of another thing what was just said of one.
        self._again: Callable[[Phrase], None] | None = None
        self._earlier: Term | None = None
        # Verbs that share the next one's object: "wrote and directed".
        self.shared: list[tuple[str, ...]] = []
        self._links: dict[Term, Atom] = {}

    def _state(self, readings: list[Triple]) -> None:
        self._mark(self.say(self._start, *readings, describing=self._restricting))

    def _mark(self, atom: Atom) -> None:
        atom.negated, atom.past, atom.end = self._negated, self._past, max(atom.end, self.peek(-1).end)
        # In "In 2010 Ann was its CEO, and Bo is now", the year is only Ann's.
        first = all(other.period is not self._fronted for other in self.atoms)
        if self._fronted and (first or atom.past or self._fronted.start):
            atom.period = self._fronted
        elif not atom.period:
            self._undated.append(atom)

    def _period(self) -> None:
        """It belongs to what was just said, or else to the subject ("the mayor in 2010"), or else to what follows."""
        token, joined = self.peek(), self.peek(-1).kind == "and"
        atoms, self._undated = self._undated, []
        if not atoms and not self._verb and self.main in self._links:
            atoms = [self._links[self.main]]
        if atoms and not joined:
            self.at += 1
            for atom in atoms:
                atom.period, atom.end = self._periods[token], max(atom.end, token.end)
        elif any(later.kind in ("word", "be", "have") for later in self.tokens[self.at :]):
            self._fronted = self._periods[token]
            self.at += 1
        else:
            self.skip()

    def _near(self) -> list[Term]:
        """What a modifier may belong to, the nearest first."""
        named = (term for term in (self.last, self._object, *self._subjects, self.main) if term)
        return list(dict.fromkeys(term for term in named if not (isinstance(term, Token) and term.value)))

    def _take_object(self, subjects: list[Term], wording: Wording, others: list[tuple[Term, Wording]]) -> bool:
        def state(found: Phrase) -> None:
            readings = [Triple(subject, wording, found.term) for subject in subjects]
            # "lies in the state of Texas" says that Texas is its state.
            if found.noun and (wording.preposition != "" or (isinstance(found.term, Token) and found.term.value)):
                plain = relations.stem(wording.words[0]) in _PLAIN_VERBS
                readings += [Triple(subject, Wording(found.noun), found.term) for subject in subjects if plain]
            self._state(readings + [Triple(subject, other, found.term) for subject, other in others])
            for verb in shared:
                self._state([Triple(subject, wording._replace(words=verb), found.term) for subject in subjects])

        shared, self.shared = self.shared, []
        if found := self.phrase():
            state(found)
            self._again = state
            self._object = found.term if wording.preposition == "" else self._object
        return bool(found)

    def _equate(self, found: Phrase) -> None:
        """After "is"."""
        subject, term = self._subjects[0], found.term
        link = found.link or self._links.get(subject)
        if isinstance(term, Variable) and not found.link:
            if self.atoms and self.atoms[-1].readings[0][:2] == (term, IS_A):
                self.atoms.pop()
            noun = Token("name", term.text, self._start, self.peek(-1).end)
            self._state([Triple(subject, IS_A, noun)])
            term.equals.append(subject)
        elif isinstance(term, Variable) and found.link:
            term.equals.append(subject)
        elif isinstance(subject, Variable):
            subject.equals.append(term)
        else:
            measured = found.noun and isinstance(term, Token) and term.value
            self._state([Triple(subject, Wording(found.noun) if measured else IS, term)])
            return
        if link and (found.link or not isinstance(term, Variable)):
            link.describing, link.start = self._restricting, min(link.start, self._start)
            self._mark(link)
        elif self._negated and not isinstance(term, Variable):
            self.unread.append((self._start, self.peek(-1).end))

    def _be(self) -> bool:
        self._verb = ("is",)
        if (self.peek().word, self.peek(1).word) == ("used", "to") and self.peek(2).kind == "word":
            self.at += 2
            return self._act(1, passive=False)
        # In "Ann Lee is its CEO", it is not Ann Lee.
        if self.peek().kind == "its" and self.topic is self._subjects[0]:
            self.topic = self._earlier
        size = self.verb_length() or int(
            self.peek().kind == "word"
            and self.lexicon.is_verb([self.peek().word])
            and self.peek(1).kind == "preposition"
        )
        if self.peek().word in ("called", "named") and isinstance(self._subjects[0], Variable):
            self.at += 1
        elif size:
            return self._act(size, passive=not self.peek().word.endswith("ing"))
        link = self._links.get(self._subjects[0])
        # "Its headquarters are in Ulm" names them.
        if (
            link
            and self.peek().text in ("in", "at")
            and any(r.range == "Place" for r, _ in self.lexicon.meanings(link.readings[0].wording.sense[0]))
        ):
            self.at += 1
        if self.peek().kind == "preposition":
            return True
        if self.peek().kind == "value" and (self.peek(1).word, self.peek(2).word) == ("in", "length"):
            self.tokens[self.at + 1].kind = "word"
        # "where Rome is the capital"
        if not (found := self.phrase([self._gap] if self._gap else [])):
            return False
        self._gap = None if found.link else self._gap
        self._equate(found)
        self._again = self._equate
        return True

    def _have(self) -> bool:
        def state(found: Phrase) -> None:
            if found.link:
                self._mark(found.link)
                if isinstance(found.term, Variable) and found.term.noun:
                    found.link.readings.append(Triple(self._subjects[0], Wording(("has",), ""), found.term.noun))
                return
            wording = Wording(("has",), "")
            if self.peek().text == "as" and self.peek(1).kind in ("a", "the", "its"):
                self.at += 2
                wording = Wording(self.noun()[0])
            self._state([Triple(subject, wording, found.term) for subject in self._subjects])

        self._verb = ("has",)
        if found := self.phrase(self._subjects, has=True):
            state(found)
            self._again = state
        return bool(found)

    def _act(self, size: int, *, passive: bool) -> bool:
        self._verb = tuple(word for _ in range(size) if (token := self.take("word")) for word in token.word.split())
        self._past |= not passive and (self._verb[0].endswith("ed") or relations.is_irregular(self._verb[0]))
        following = self.peek()
        if (
            following.kind == "and"
            and self.verb_length(1)
            and self.peek(1 + self.verb_length(1)).kind in (*STARTS, "preposition")
        ):
            self.shared.append(self._verb)
            self.at += 1
            return self._act(self.verb_length(), passive=passive)
        if following.kind in STARTS and not self.verb_length():
            dated = following.value and following.value.kind == "date"
            naming = passive or self._verb[0] in ("called", "named", "nicknamed")
            return self._take_object(
                self._subjects, Wording(self._verb, "in" if dated else DIRECT if naming else ""), []
            )
        stranded = following.kind == "preposition" and self.peek(1).kind not in STARTS
        if self._gap and (stranded or following.kind != "preposition" or not passive):
            self.at += stranded
            preposition = following.text if stranded else "in" if passive else ""
            gap, self._gap, self._object = self._gap, None, self._gap
            self._state(
                [Triple(self._subjects[0], Wording(self._verb, one), gap) for one in dict.fromkeys((preposition, "in"))]
            )
        elif following.kind != "preposition":
            # "has died" says that there is a place or a date of it.
            self._state([Triple(self._subjects[0], Wording(self._verb, one), Variable("")) for one in ("in", "", "by")])
        return True

    def _predicate(self, subjects: list[Term]) -> None:
        before, self._start, self._subjects = self.at, self.peek().start, subjects
        self._object = self._again = auxiliary = None
        self._negated = self._past = False
        self._undated = []
        while token := self.take("be", "have", "do", "not"):
            self._negated ^= token.kind == "not"
            self._past |= token.word in _PAST
            auxiliary = auxiliary if token.kind == "not" else token
        if (self.peek().word, self.peek(1).word) == ("used", "to") and not auxiliary:
            self.at, self._past = self.at + 2, True
        # "Its clubs include A and B" names them.
        lists = self.peek().word in ("include", "includes") and subjects[0] in self._links and self.take("word")
        if lists or (auxiliary and auxiliary.kind == "be"):
            understood = self._be()
        elif (
            auxiliary and auxiliary.kind == "have" and not (self.verb_length() and not self.peek().word.endswith("ing"))
        ):
            understood = self._have()
        else:
            understood = self.peek().kind == "word" and self._act(self.verb_length() or 1, passive=False)
        if not understood:
            self.at = before
            self.skip()

    def _preposition(self) -> None:
        preposition, near, before = self.peek().word, self._near(), self.at
        paused = self.peek(-1).kind in _PAUSES
        first = self.peek(-1).kind in ("word", "be", "not", "and") and self._verb and not self._again
        self._start = self._start if first else self.peek().start
        self.at += 1
        if preposition == "with" and not self.main:
            self.main = Variable("")
            near, first = [self.main], False
        # "the Antioquia region of Colombia"
        preposition = "in" if preposition == "of" and not first else preposition
        if preposition == "in" and self.peek().word == "it" and self._verb == ("has",):
            self.at += 1
            return
        if preposition == "with" and not first and near:
            self._subjects, self._negated = near, False
            understood = self._have()
        else:
            # After "founded Acme", it is Acme that was founded in some year.
            subjects = [self._object, *self._subjects] if self._object else self._subjects
            beside = [] if first else [(term, Wording(("is",), preposition)) for term in near[:1]]
            if (
                not self._verb
                or (self._verb in (("is",), ("has",)) and not first)
                or (paused and preposition == "from")
            ):
                subjects, wording = near, Wording(("is",), preposition)
            else:
                wording = Wording(self._verb, preposition)
                # But the year in "won the prize in 1903" is not the prize's. It is of this winning of it.
                if isinstance(self._object, Token) and not relations.built_in().meanings(wording.sense[0]):
                    subjects, wording = self._subjects, Wording((*self._verb, *self._object.word.split()), preposition)
            understood = bool(subjects) and self._take_object(subjects, wording, beside)
        if not understood:
            self.at = before
            self.skip()

    def _finite(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind in ("be", "have", "do", "not") or bool(self.verb_length(ahead))

    def _clause_follows(self) -> bool:
        """Whether what starts here is a subject with a verb of its own."""
        saved = self.at, len(self.atoms), len(self.unread), self.last
        found = self.phrase()
        participle = self.peek().word.endswith(("ed", "ing")) and self.peek(1).text == "by"
        acts = self.peek().kind == "word" and self.peek().word.endswith("s")
        follows = bool(found) and (self._finite() or acts) and not participle
        self.at, self.last = saved[0], saved[3]
        del self.atoms[saved[1] :], self.unread[saved[2] :]
        return follows

    def _subject(self, owners: list[Term], found: Phrase | None = None) -> Term | None:
        if not (found := found or self.phrase(owners)):
            return None
        self._links |= {found.term: found.link} if found.link else {}
        members, start = [found.term], self.at
        while (
            self.peek().kind in (",", "and")
            and self.peek(1 + (self.peek(1).kind == "and")).kind == "name"
            and not found.link
        ):
            joined = self.peek().kind == "and" or self.peek(1).kind == "and"
            self.at += 2 + (self.peek(1).kind == "and")
            members.append(self.peek(-1))
            if joined:
                self.last = Variable(" and ".join(member.text for member in members), equals=members)
                return self.last
        self.at = start
        return found.term

    def _new_clause(self) -> None:
        waiting = self.main if isinstance(self.main, Variable) and not self.main.text else None
        if not (subject := self._subject([self.topic] if self.topic else [])):
            self.skip()
            return
        if waiting:
            waiting.equals.append(subject)
        self.main, self._subjects, self._verb, self._again = subject, [subject], (), None
        self._has_predicate = self._negated = self._restricting = False
        self._object = self._gap = None
        self._earlier = self.topic if self.topic is not subject else None
        if isinstance(subject, Token) or subject not in self._links:
            self.topic = subject
        else:
            owners = (term for atom in self.atoms[::-1] for term in atom.readings[0][::2] if isinstance(term, Token))
            self.topic = next(owners, self.topic)

    def _relative(self, kind: str) -> None:
        paused, near = self.peek(-2).kind in _PAUSES, self._near()
        self._restricting = not paused and isinstance(self.last, Variable)
        if not near:
            self.at -= 1
            self.skip()
        elif kind == "which" and (self._finite() or (self.peek().kind == "word" and not self._clause_follows())):
            self._predicate(near[: 3 if paused else 2])
        elif subject := self._subject(near, self.owned(near[:2]) if kind == "whose" else None):
            self._gap = None if subject in self._links or kind == "whose" else near[0]
            self._predicate([subject])
            # "where X is located"
            if self._gap:
                self._gap = None
                self.unread.append((self._start, self.peek(-1).end))

    def _continuation(self) -> None:
        """A noun phrase after a comma or "and": the next of a list, a wider place, or another name for the last."""
        previous, joined, start = self.last, self.peek(-1).kind == "and", self.peek().start
        listed = joined or any(
            token.kind == "and" for token in self.tokens[self.at + 1 : self.at + 6 : 1] if self._verb
        )
        has = self._verb == ("has",) and (joined or self.peek().kind != "name")
        if not previous or not (found := self.phrase(self._subjects if has else [], has=has)):
            self.skip()
        elif self._again and (joined or has or (listed and isinstance(found.term, Token) and not found.noun)):
            self._again(found)
            if not (joined or has):
                self.atoms[-1].readings.append(Triple(previous, IS_IN, found.term))
        elif isinstance(found.term, Variable) or isinstance(previous, Variable) or found.term.text.islower():
            saved, self._subjects, self._start = (self._subjects, self._negated), [previous], start
            self._negated = False
            self._equate(found)
            self._subjects, self._negated = saved
            self.last = previous
        elif (
            isinstance(self.main, Variable)
            and self.main in self._links
            and not self._has_predicate
            and not self.main.equals
            and self.peek().kind == ","
        ):
            # "The founder of Acme, Jane Doe, ..."
            self.main.equals.append(found.term)
        else:
            wider = [
                atom.readings[0]._replace(object=found.term)
                for atom in self.atoms[-1:]
                if atom.readings[0].object is previous
            ]
            self.say(start, Triple(previous, IS_IN, found.term), *wider, Triple(previous, IS, found.term))
            self.last = previous

    def _verb_follows(self) -> None:
        before, token = self.peek(-1), self.peek()
        if not self.main:
            # "Born in Ulm, Einstein ..."
            self.main = Variable("")
            self._predicate([self.main])
            return
        size = self.verb_length()
        modifies = size and (
            token.word.endswith("ing")
            or (
                (token.word.endswith("ed") or relations.is_irregular(token.word))
                and (self.peek(size).kind == "preposition" or token.word in ("called", "named"))
            )
        )
        if before.kind == "and" or (self.peek(-2).kind, before.kind) == ("and", ","):
            subjects = [*self._subjects[:1], self.main]
        elif modifies and self.last is not self.main:
            subjects = self._near()
            self._restricting = before.kind != "," and isinstance(self.last, Variable)
        else:
            subjects, self._restricting = [self.main], False
            self._has_predicate = self._has_predicate or not modifies or before.kind != ","
        self.doubtful &= before.kind not in ("and", ",")
        self._predicate(list(dict.fromkeys(subjects)))

    def _step(self) -> None:
        token, before = self.peek(), self.peek(-1)
        if self.take(*_STOPS):
            self.main, self._verb, self._subjects, self._again, self.last = None, (), [], None, None
            self._undated, self._fronted = [], None
        elif token.kind == "period":
            self._period()
        elif self.take(*_PAUSES, "and"):
            pass
        elif self.take("which", "where", "whose"):
            self._relative(token.kind)
        elif token.kind == "preposition" and self.peek(1).kind == "which":
            self.at += 2
            self._relative("where")
        elif token.kind == "preposition":
            self._preposition()
        elif self._finite() and (self.main or self.peek(1).kind in ("preposition", "value")):
            self._verb_follows()
        elif token.kind not in STARTS:
            self.skip()
        elif (
            not self.main
            or (
                not self.main.text
                and before.kind == ","
                and not (self.peek(1).kind == "," and entity_names.region(token.text))
            )
            or (before.kind in ("and", ",") and self._has_predicate and self._clause_follows())
        ):
            self._new_clause()
        elif token.kind == "word" and (self.last is self.main and not self._verb and before.kind != ","):
            self._verb_follows()
        elif before.kind in ("and", "name", *_PAUSES) or (before.kind == "word" and token.kind == "name"):
            self._continuation()
        else:
            self.skip()

    def read(self) -> None:
        while self.at < len(self.tokens):
            before = self.at
            self._step()
            if self.at == before:
                self.skip()


def _meant(term: Term, depth: int = 0) -> list[Term]:
    if isinstance(term, Variable) and term.equals and depth < 6:
        return [meant for other in term.equals for meant in _meant(other, depth + 1)]
    return [term]


def _expanded(atom: Atom) -> Iterator[Atom]:
    """With names in place of what was equated with them, and once for each of a group."""
    terms = list(dict.fromkeys(term for reading in atom.readings for term in (reading.subject, reading.object)))
    for chosen in islice(product(*map(_meant, terms)), _MOST_COMBINATIONS):
        meant, one = dict(zip(terms, chosen, strict=True)), copy(atom)
        one.readings = [Triple(meant[s], wording, meant[o]) for s, wording, o in atom.readings]
        yield one


def parse(
    tokens: list[Token], lexicon: Lexicon, topic: Token | None = None, periods: dict[Token, Period] | None = None
) -> Logic:
    """`topic` is what the sentence before was about. `periods` has the meaning of each token of that kind."""
    periods = periods or {}
    clauses = _Clauses(tokens, lexicon, topic, periods)
    clauses.read()
    clauses.unread += [(tokens[0].start, tokens[-1].end)] if clauses.shared else []
    atoms = [one for atom in clauses.atoms for one in _expanded(atom)]
    used = {term for atom in atoms for reading in atom.readings for term in (reading.subject, reading.object)}
    # A name that no statement is about has not been understood.
    idle = [(t.start, t.end) for t in tokens if t.kind in ("name", "value") and t not in used]
    placed = {atom.period for atom in atoms}
    idle += [(token.start, token.end) for token, period in periods.items() if period not in placed]
    unread = sorted({*clauses.unread, *(span for span in idle if not any(a <= span[0] < b for a, b in clauses.unread))})
    about = _meant(clauses.topic) if clauses.topic else []
    return Logic(atoms, unread, about[0] if len(about) == 1 and isinstance(about[0], Token) else None)
