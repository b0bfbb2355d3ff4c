"""A sentence as words, values and marks, each with its class."""

import re
from dataclasses import dataclass, field

from kg_verify.language.splitting import QUOTED
from kg_verify.language.word_classes import CLASS_OF
from kg_verify.normalise import quantities
from kg_verify.normalise.quantities import Value
from kg_verify.normalise.text import fold

_TOKEN = re.compile(
    r"""
      (?<=[\w.)"”*]) ['’]s\b                        # The "'s" of "Acme's"
    | (?<=s) ['’] (?!\w)                            # The apostrophe of "Jones'"
    | (?<=\w) n['’]t\b                              # The "n't" of "wasn't"
    | [\u3040-\u30ff\u3400-\u9fff]                  # One Chinese or Japanese character
    | et[ ]al\b\.?                                  # "et al."
    | (?:[^\W\d_]\.){2,} | [A-Z]\.[A-Z]\b             # "U.S.", "U.S"
    | [A-Z]\. (?=[ -]?[A-Z])                        # The "J." of "J. Smith"
    | (?:Inc|Ltd|Co|Corp|St|Jr|Sr|Dr|Prof)\.        # "Inc."
    | \w+? (?=n['’]t\b)                             # The "was" of "wasn't"
    | \d{4} (?=[ ]?[-–—][ ]?\d{4}\b)                # The "2000" of "2000–2014"
    | \d+(?:\.\d)? (?=/100?\b(?![/.]\d))            # The "8.7" of "8.7/10"
    | (?<=\w) -(?:born|based|winning)\b                     # The "-born" of "Ulm-born"
    | \w+ (?=-(?:born|based|winning)\b)                     # Its "Ulm"
    | \w+ (?: (?:[-–/.&]|['’](?!s\b)) \w+ )* [+#]*  # "word", "co-founder", "AT&T", "O'Brien", "C++"
    | [^\s"“”‘’'*`]                                 # Any other mark, except quotation marks and Markdown's
    """,
    re.VERBOSE,
)
_WITHOUT_APOSTROPHE = {"didnt", "doesnt", "dont", "isnt", "wasnt", "arent", "werent", "hasnt"}
# Not the nouns and adjectives that end so.
_ADVERB = re.compile(r"(?!(?:fami|anoma|monopo|dai|week|month|year|hour|quarter|ear|elder)ly)[a-z]{3,}(?<![bp])ly")
_BEFORE_SCALE = re.compile(r"(?<=\d)/(?=100?\b(?![/.]\d))")
# These limit only the word after them: "almost every", "a true classic".
_NO_HEDGE = re.compile(r"(?:almost|nearly) (?:every|all|any)|(?<=\ba )true ")
_QUOTATION_MARKS = "\"“”‘’'*"


@dataclass(eq=False)
class Token:
    # word, value, a class of CLASS_OF, "'s" or a punctuation mark. A reader joins words into a name, a work, and so on.
    kind: str
    text: str
    start: int
    end: int
    value: Value | None = None
    # The offsets of the words in quotation marks or emphasis that it is among.
    quote: tuple[int, int] | None = None
    # Whether a statement accounts for it.
    used: bool = False
    # In lower case, without accents.
    word: str = field(init=False)

    def __post_init__(self) -> None:
        self.word = fold(self.text).replace(" ", "" if self.text.lower().startswith("co-") else " ")


def _quotes(text: str) -> list[tuple[int, int]]:
    """The offsets of what stands inside each."""
    found = []
    for quote in QUOTED.finditer(text):
        start = quote.end() - len(quote[0].lstrip(_QUOTATION_MARKS))
        found.append((start, quote.start() + len(quote[0].rstrip(_QUOTATION_MARKS))))
    return found


def _kind(written: str, before: str) -> str:
    if written in ("'s", "’s", "'", "’"):
        return "be" if before in ("pronoun", "which", "filler") else "'s"
    if not any(map(str.isalnum, written)):
        return written
    # In capitals, "US" and "IT" are names.
    if len(written) > 1 and written.isupper():
        return "word"
    other = "adverb" if _ADVERB.fullmatch(written) else "word"
    return CLASS_OF.get(written.lower().replace("'", "").replace("’", ""), other)


def tokens(text: str) -> list[Token]:
    """Word by word. A number or a date may have several, which `values` finds."""
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        written, (start, end) = match[0], match.span()
        if written in _WITHOUT_APOSTROPHE:
            found += [Token(CLASS_OF[written[:-2]], written[:-2], start, end - 2), Token("not", "nt", end - 2, end)]
        elif written == "A" and found and not text[end : end + 2].strip(" .,;)"):  # "Its grade is A."
            found.append(Token("word", written, start, end))
        elif _NO_HEDGE.match(text, start):
            found.append(Token("praise" if written == "true" else "adverb", written, start, end))
        else:
            found.append(Token(_kind(written, found[-1].kind if found else ""), written, start, end))
    for start, end in _quotes(text):
        for token in found:
            if start <= token.start < end:
                token.quote = start, end
    return found


def values(text: str) -> dict[int, Token]:
    """The numbers and dates, by where they start."""
    found = quantities.find(_BEFORE_SCALE.sub(" ", text))
    return {start: Token("value", text[start:end], start, end, value) for start, end, value in found}
