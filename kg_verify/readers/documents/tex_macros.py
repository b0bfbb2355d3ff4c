"""An author's own TeX macros. Those that lead to a command of interest are written out, and no line moves."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kg_verify.normalise.text import line_breaks
from kg_verify.readers.tex_syntax import group_ends

_DEEPEST = 12
# A text may grow by this many characters, so that macros that call each other come to an end.
_MOST_GROWTH = 2_000_000
_LONGEST_OPTION = 1000
_COMMAND = re.compile(r"\\([a-zA-Z@]+)|\\.")
_NAME = r"\s*\{?\s*\\([a-zA-Z@]+)\s*\}?\s*"
_DEFINITION = re.compile(
    rf"""
      \\(?:(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand)\*? {_NAME}      # \newcommand{{\see}}[2][p]
        (?:\[\s*(?P<count>\d)\s*\]\s* (?:\[(?P<default>[^\]]{{0,200}})\]\s*)?)? (?=[{{\\])
    | \\(?:New|Renew|Provide|Declare)(?:Expandable)?DocumentCommand {_NAME}     # \NewDocumentCommand\see{{o m}}
        \{{(?P<types>(?:[^{{}}]|\{{[^{{}}]*+\}}){{0,200}}+)\}}\s* (?=\{{)
    | \\[egx]?def \s*\\([a-zA-Z@]+)\s* (?P<parameters>[^{{}}\n]{{0,80}}+)\s* (?=\{{)        # \def\see[#1]#2
    | \\(?:let(?![a-zA-Z])|(?:New|Renew|Declare)CommandCopy|LetLtxMacro) {_NAME} =?\s* (?=[{{\\])      # \let\see=\cite
    """,
    re.VERBOSE,
)
_TYPE = re.compile(r"[mvgso]|O\{(?P<default>[^{}]*)\}|t(?P<token>\S)|[dDrR](?P<pair>\S\S)(?:\{[^{}]*\})?")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\?[^{}]")
_SPACE = re.compile(r"\s*")


class _Parameter(NamedTuple):
    """What its argument starts and ends with. Without either, that is a group or one token."""

    opening: str = ""
    closing: str = ""
    default: str = ""


class _Macro(NamedTuple):
    parameters: list[_Parameter]
    body: str


def _typed_parameter(kind: re.Match[str]) -> _Parameter:
    if kind["pair"]:
        return _Parameter(*kind["pair"])
    if kind[0][0] in "oO":
        return _Parameter("[", "]", kind["default"] or "")
    return _Parameter("*" if kind[0] == "s" else kind["token"] or "")


def _parameters(head: re.Match[str]) -> list[_Parameter]:
    if head["types"]:
        return list(map(_typed_parameter, _TYPE.finditer(head["types"])))
    if head["parameters"]:
        before, *closings = map(str.strip, re.split(r"#\d", head["parameters"]))
        return [_Parameter("" if number else before, closing) for number, closing in enumerate(closings)]
    optional = [] if head["default"] is None else [_Parameter("[", "]", head["default"])]
    return optional + [_Parameter()] * (int(head["count"] or 0) - len(optional))


def _argument(text: str, at: int, parameter: _Parameter, ends: dict[int, int]) -> tuple[str, int]:
    """The argument that starts at an offset, and the offset after it."""
    start = space.end() if (space := _SPACE.match(text, at)) else at
    if not text.startswith(parameter.opening, start):
        return parameter.default, at
    start += len(parameter.opening)
    if parameter.closing:
        end = text.find(parameter.closing, ends.get(start, start), start + _LONGEST_OPTION)
        return (text[start:end], end + len(parameter.closing)) if end >= 0 else (parameter.default, at)
    if parameter.opening:
        return "", start
    if start in ends:
        return text[start + 1 : ends[start] - 1], ends[start]
    token = _TOKEN.match(text, start)
    return (token[0], token.end()) if token else ("", at)


def _definitions(text: str) -> Iterator[tuple[re.Match[str], str, _Macro, int]]:
    """Each definition's head, the macro's name, the macro, and the offset after it."""
    ends, at = None, 0
    while head := _DEFINITION.search(text, at):
        ends = group_ends(text) if ends is None else ends
        body, at = _argument(text, head.end(), _Parameter(), ends)
        name = next(filter(None, head.group(1, 4, 6, 8)))
        yield head, name, _Macro(_parameters(head), body.replace("\n", " ")), at


def _called(macro: _Macro, arguments: list[str]) -> str:
    """An argument that the body has no use for is kept, since another definition may be the one that counts."""
    given = {f"#{number}": argument.replace("\n", " ") for number, argument in enumerate(arguments, 1)}
    unused = "".join(f"\\relax {value}" for mark, value in given.items() if "\\" in value and mark not in macro.body)
    return re.sub(r"#\d", lambda mark: given.get(mark[0], ""), macro.body) + unused


def commands_in(text: str) -> set[str]:
    return set(_COMMAND.findall(text)) - {""}


class Macros:
    """`of_interest` tells the commands that the caller looks for, and `is_fixed` those never to be written out."""

    def __init__(self, of_interest: Callable[[str], object], is_fixed: Callable[[str, str], bool]) -> None:
        self._of_interest, self._is_fixed = of_interest, is_fixed
        self._defined: dict[str, list[_Macro]] = defaultdict(list)
        # By a command's name, the macros that use it.
        self._users: dict[str, dict[str, _Macro]] = defaultdict(dict)
        self._wanted: dict[str, _Macro] = {}

    def __len__(self) -> int:
        return len(self._defined) + len(self._wanted)

    def _want(self, name: str, macro: _Macro) -> None:
        queue = [(name, macro)]
        self._wanted[name] = macro
        for used, _ in queue:
            users = [user for user in self._users[used].items() if user[0] not in self._wanted]
            self._wanted.update(users)
            queue += users

    def learn(self, text: str) -> str:
        """Takes in a text's definitions, and returns the text without them."""
        pieces, at = [], 0
        for head, name, macro, end in _definitions(text):
            # A class prints what a renewed command holds, such as an abstract, with no call in the text.
            printed = head[0].startswith("\\renew") and not macro.parameters
            pieces += [text[at : head.start()], line_breaks(head[0])]
            at = head.end() if printed else end
            pieces.append(line_breaks(text[head.end() : at]))
            used = commands_in(macro.body)
            if name in used or self._is_fixed(name, macro.body):
                continue
            self._defined[name].append(macro)
            for other in used:
                self._users[other][name] = macro
            if any(other in self._wanted or self._of_interest(other) for other in used):
                self._want(name, macro)
        return "".join(pieces) + text[at:]

    def made_of(self, is_known: Callable[[str], object]) -> set[str]:
        """The macros that use known commands only."""
        bodies = {name: " ".join(macro.body for macro in macros) for name, macros in self._defined.items()}
        return {name for name, body in bodies.items() if all(map(is_known, commands_in(body)))}

    def spelt_out(self, argument: str) -> str:
        """A path or a list of keys, with the text of the macros that stand for a part of it."""

        def text(command: re.Match[str]) -> str:
            macros = self._defined.get(command[1])
            return macros[-1].body if macros and not macros[-1].parameters else command[0]

        for _ in range(_DEEPEST):
            if "\\" in argument and len(argument) < _LONGEST_OPTION:
                argument = re.sub(r"\\([a-zA-Z@]+)(?:\{\}|\s*)", text, argument)
        return argument

    def _expanded_once(self, text: str, room: int) -> str:
        pieces, at, ends = [], 0, None
        for command in _COMMAND.finditer(text):
            macro = self._wanted.get(command[1])
            if not macro or command.start() < at:
                continue
            ends = group_ends(text) if ends is None else ends
            arguments, end = [], command.end()
            for parameter in macro.parameters:
                argument, end = _argument(text, end, parameter, ends)
                arguments.append(argument)
            if (size := len(macro.body) + macro.body.count("#") * (end - command.end())) > room:
                break
            pieces += [text[at : command.start()], _called(macro, arguments), line_breaks(text[command.end() : end])]
            at, room = end, room - size
        return "".join(pieces) + text[at:]

    def expanded(self, text: str) -> str:
        longest = 10 * len(text) + _MOST_GROWTH
        for _ in range(_DEEPEST):
            before, text = text, self._expanded_once(text, longest - len(text))
            if text == before:
                break
        return text
