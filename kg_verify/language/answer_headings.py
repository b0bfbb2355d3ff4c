"""What a heading, a label or a line that leads in says about the lines under it."""

import re

from kg_verify.language.splitting import CITATION_MARK
from kg_verify.normalise.identifiers import WHOLE_YEAR

# A heading of these words alone divides what is said of one subject, and names no other.
_SECTION_WORDS = set(
    """
    a an the and & of some few more other main key major quick brief short basic general notable important
    interesting fun additional personal early later overview summary introduction background conclusion fact facts
    detail details information info profile biography life career education history legacy death achievements
    accomplishments contributions highlights awards honours honors recognition geography economy demographics
    statistics publication metadata at glance
    """.split()  # noqa: SIM905
)
# With one of these, words in capitals are a label and not a name.
_LABEL_WORDS = _SECTION_WORDS - {"a", "an", "the", "and", "&", "of", "at", "life", "general", "major"} | set(
    """
    name date place year birth born died known founded published official total first author authors title venue
    works city language languages population area code currency capital ceo doi gdp isbn hq id number mater by for
    """.split()  # noqa: SIM905
)
_LONGEST_LABEL = 4
_NUMBERING = re.compile(r"^(?:\d{1,3}(?:\.\d{1,2})*[.)]|\d{1,2}(?:\.\d{1,2})+|[IVX]{1,4}[.)]) +")
_MARKS = re.compile(rf"[*\"“”]|(?<!#)#++$|{CITATION_MARK}")
_LIFE_SPAN = re.compile(r" \(\d{4} ?[-–—] ?\d{4}\)$")
# "Key facts about X", "Here is an overview of X", "Who was X?"
_ABOUT = re.compile(
    r"""(?: .{0,80}? \b (?: (?:overview|summary|profile|biography|timeline|rundown)[ ]of
                          | (?:facts|details|information|things|know)[ ](?:about|on) )
          | about | (?:who|what)[ ](?:is|was|are|were)
        ) [ ](?P<subject>(?:the[ ])?(?-i:[A-Z0-9]).*)""",
    re.I | re.VERBOSE,
)
_BOLD_LABEL = re.compile(r"(\*{1,2})(?P<label>[^*:]{1,60})(?::\1|\1 ?:)(?= |$)")
_LEAD = re.compile(
    r"(\*{1,2})(?P<emphasised>[^*]{1,300})\1(?=$| ?[:(,.—–]| - |(?<=[:.]\*\*) )|(?P<label>[^:*]{1,40}): "
)
_VERB = re.compile(
    r"[\w*)] (?:is|was|are|were|has|have|had|won|wrote|led|made|became|built|took|lies|[a-z]{2,20}ed)\b[ :]"
)
# The start of "Acme was founded by:" or of "Ulm borders the following towns:", which each item of a list completes.
_TO_COMPLETE = re.compile(
    r"""(?P<start>\S+[ ].*?)
        (?: [ ](?:the[ ]following|these)(?:[ ][a-z]+){0,2}
          | (?P<link>[ ](?:include[sd]?|is|are|was|were|by|in|with|to|from|at))
        ) :""",
    re.VERBOSE,
)
_LONGEST_ITEM = 6
_QUESTION_WORD = re.compile(r"(?i)(?:who|what|when|where|why|how)\b")


def _only_divides(name: str) -> bool:
    return all(word in _SECTION_WORDS for word in name.lower().replace(",", " ").split())


def without_numbering(words: str) -> str:
    """The number may stand inside the emphasis."""
    if words.startswith("**") and _NUMBERING.match(words[2:]):
        return "**" + _NUMBERING.sub("", words[2:])
    return _NUMBERING.sub("", words)


def _bare(words: str) -> str:
    return _NUMBERING.sub("", _MARKS.sub("", words).strip()).rstrip(" :：?!")


def about(words: str) -> str:
    """The "X" of "Key facts about X", if they have that form."""
    found = _ABOUT.fullmatch(_bare(words))
    return found["subject"].removesuffix(".") if found else ""


def subject(words: str) -> str:
    """What the lines under these words are about. It is "" if that is still what the lines before were about."""
    name = about(words) or _bare(words)
    first, *rest = re.split(r": | [-–—] ", name, maxsplit=1)
    if rest and _only_divides(rest[0]):
        name = first
    return "" if _only_divides(name) else _LIFE_SPAN.sub("", name)


def lead(words: str) -> str:
    """The name, title or label that a bullet starts with, if it is set off from the rest."""
    found = _LEAD.match(words)
    return (found["emphasised"] or found["label"]) if found else ""


def record_name(words: str) -> str:
    """The "X" of "Title: X", which the labelled lines after it are about."""
    label, _, value = words.partition(": ")
    return subject(value) if label.lower() in ("title", "name", "paper") else ""


def states_something(words: str) -> bool:
    """Whether a heading is also a claim, as "BERT (Devlin et al., 2019)" is."""
    plain = _MARKS.sub("", words).strip()
    if _QUESTION_WORD.match(plain) or not any(map(str.isalpha, plain)):
        return False
    return bool(WHOLE_YEAR.search(plain) or " et al" in plain or _VERB.search(plain))


def completed(lead_in: str, item: str) -> str:
    """The sentence that a short item of a list makes with the line that leads in, or else the item."""
    found = _TO_COMPLETE.fullmatch(lead_in)
    if not found or len(item.split()) > _LONGEST_ITEM or re.search("[:—–]| - ", item) or states_something(item):
        return item
    return f"{found['start']}{found['link'] or ''} {item}"


def is_bare_name(words: str) -> bool:
    """Whether words with no mark of a heading may be one."""
    parts = words.split()
    is_title = all(word[0].isupper() or word in _SECTION_WORDS for word in parts)
    return 0 < len(parts) <= 2 * _LONGEST_LABEL and is_title and words[-1].isalnum() and not re.search("[:,]", words)


def is_attribute(text: str) -> bool:
    """Whether the words are known to label a value, as "Date of Birth" does."""
    words = text.strip("*: ").lower().split()
    return 0 < len(words) <= _LONGEST_LABEL and (words[0] in _LABEL_WORDS or words[-1] in _LABEL_WORDS)


def _is_label(text: str) -> bool:
    return is_attribute(text) or (len(text.split()) <= _LONGEST_LABEL and text[1:] == text[1:].lower())


def with_plain_label(words: str) -> str:
    """ "**Born:** 1867" as "Born: 1867". A name or a title keeps its emphasis, which shows where it ends."""
    found = _BOLD_LABEL.match(words)
    if not found:
        return words
    label = found["label"].strip()
    marks = "" if _is_label(label) else found[1]
    return f"{marks}{label}{marks}:{words[found.end() :]}"
