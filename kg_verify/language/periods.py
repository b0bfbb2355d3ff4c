"""The words of a sentence that say when something was so: "from 2000 to 2014", "since 2019", "in 2010"."""

from collections.abc import Callable

from kg_verify.language import clauses
from kg_verify.language.logic import Atom, Logic, Period, Wording
from kg_verify.language.old_tokens import Token
from kg_verify.language.relations import Lexicon, noun_sense

# A plain number is a year only from here on.
_FIRST_YEAR = 1000
# A row a phrase: its words, with the field of a Period where a date stands. The longest come first.
_PHRASES = [
    *(("from", "START", word, "END") for word in ("to", "until", "till", "through", "–")),
    ("between", "START", "and", "END"),
    ("as", "of", "AT"),
    ("up", "until", "END"),
    ("since", "START"),
    ("until", "END"),
    ("till", "END"),
    *((word, "AT") for word in ("in", "on", "during")),
]
# Verbs for the moment at which something starts or ends, and not for the time that it lasts.
_STARTING = {"became", "joined", "signed", "elected", "appointed", "acquired", "bought", "succeeded", "replaced"}
_ENDING = {"graduated"}


def _is_date(token: Token) -> bool:
    value = token.value
    if not (value and value.dated):
        return False
    return value.kind != "number" or (value.parts[0] >= _FIRST_YEAR and "," not in token.text)


def _phrase_at(tokens: list[Token], at: int) -> tuple[list[Token], Period] | None:
    for phrase in _PHRASES:
        run = tokens[at : at + len(phrase)]
        pairs = list(zip(phrase, run, strict=False))
        fitting = [_is_date(token) if word.isupper() else token.text.lower() == word for word, token in pairs]
        if len(run) == len(phrase) and all(fitting):
            texts = {word: token.text for word, token in pairs}
            return run, Period(texts.get("START", ""), texts.get("END", ""), texts.get("AT", ""))
    return None


def _with_periods(tokens: list[Token], kept: set[Token]) -> tuple[list[Token], dict[Token, Period]]:
    """With one token in the place of each phrase, unless its date is among those `kept`."""
    found, periods, at = [], {}, 0
    while at < len(tokens):
        run, period = _phrase_at(tokens, at) or ([], Period())
        if run and run[-1] not in kept:
            found.append(Token("period", " ".join(token.text for token in run), run[0].start, run[-1].end))
            periods[found[-1]] = period
            at += len(run)
        else:
            found.append(tokens[at])
            at += 1
    return found, periods


def _dates_as_values(atoms: list[Atom], lexicon: Lexicon) -> set[Token]:
    """Those that are a relation's value, as in "was founded in 1990", and so do not say when it held."""
    found = set()
    for _, wording, value in (reading for atom in atoms for reading in atom.readings):
        meanings = [relation for relation, _ in lexicon.meanings(wording.sense[0])]
        # The relations that a graph adds to the ontology are named by their IRIs, and may have any values.
        takes_date = any(relation.range in ("Date", "Number") or ":" in relation.name for relation in meanings)
        if isinstance(value, Token) and takes_date and wording.words != ("is",):
            found.add(value)
    return found


def _read_former(atom: Atom, lexicon: Lexicon) -> None:
    """ "A former mayor" is a mayor whose term has ended, unless the graph has a relation of that very name."""
    for place, reading in enumerate(atom.readings):
        first, *rest = reading.wording.words or ("",)
        if first in ("former", "ex") and rest and not lexicon.meanings(noun_sense(reading.wording.words)):
            atom.readings[place] = reading._replace(wording=reading.wording._replace(words=tuple(rest)))
            atom.period = (atom.period or Period())._replace(ended=True)


def _read_event(atom: Atom, tokens: list[Token]) -> None:
    if not (atom.period and atom.period.at):
        return
    wording = atom.readings[0].wording
    verbs = {
        *wording.words,
        *(token.word for token in tokens if token.kind == "be" and atom.start <= token.start < atom.end),
    }
    # "Married Bo" is a wedding, and "was married to Bo" a marriage.
    if verbs & _STARTING or wording == Wording(("married",), ""):
        atom.period = atom.period._replace(event="start")
    elif verbs & _ENDING:
        atom.period = atom.period._replace(event="end")


def parse(
    tokens: list[Token], lexicon: Lexicon, topic: Token | None, timed: Callable[[Atom], bool] = lambda atom: True
) -> Logic:
    """What a sentence says, and when. "In 2010" is a period only if it is said of something that may be `timed`."""
    logic = clauses.parse(tokens, lexicon, topic)
    marked, periods = _with_periods(tokens, _dates_as_values(logic.atoms, lexicon))
    if periods:
        dated = clauses.parse(marked, lexicon, topic, periods)
        if all(timed(atom) for atom in dated.atoms if atom.period and atom.period.at):
            logic = dated
    for atom in logic.atoms:
        _read_former(atom, lexicon)
        _read_event(atom, tokens)
    return logic
