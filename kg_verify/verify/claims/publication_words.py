"""Reads a sentence about publications: its works, people, venues and years, and the words that relate them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kg_verify.language import relations
from kg_verify.language.old_tokens import CLASS_OF
from kg_verify.link import mentions
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.mentions import Mention
from kg_verify.normalise import names, venues
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.text import fold

# A row a cue: its words, in any inflection.
_CUES = {
    "author": "write author coauthor cowrite cowrote pen introduce propose present publish describe develop create"
    " invent contribute credit list release produce",
    "appear": "appear come out accept print date venue year publication proceedings feature include carry post"
    " host debut",
    "first": "first lead",
    "last": "last final",
    "second": "second",
    "third": "third",
    "sole": "sole solely single alone",
    "together": "together collaborate collaborator collaboration joint jointly along share",
    "cite": "cite reference citation refer bibliography",
    "retract": "retract retraction withdraw withdrew withdrawn",
    "preprint": "preprint",
    "plain": "paper work article study title entitle call name version conference journal meeting researcher one among"
    " person people its their back since later already least with worked authorship byline manuscript then other both"
    " team",
}
_CUE_OF = {relations.stem(word): cue for cue, words in _CUES.items() for word in words.split()}
_TOKEN = re.compile(
    r"\0+|['’]s\b|n['’]t\b|\w+?(?=n['’]t\b)|et al\b\.?|(?:[^\W\d_]\.)+(?:-\w\.)?"
    r"|\w+(?:(?:[-/&+]|['’](?!s\b))\w+)*|[^\s\"“”*]"
)
# Here "work" is a verb, and what follows it is no author.
_EMPLOYED = re.compile(r"work(?:s|ed|ing)? (?:for|at|in|as|under)\b")
_CITED_YEAR = re.compile(rf"{YEAR}[a-z]?")
_IN_VENUE = {"of", "on", "the", "for", "&", ":", "(", "-", "."}
_VENUE_WORDS = {"Advances", "Conference", "Journal", "Meeting", "Proceedings", "Symposium", "Transactions", "Workshop"}
_BEFORE_VENUE = {"at", "in", "to", "conference", "journal", "of"}


@dataclass(eq=False)
class Item:
    # work, person, venue, year, others, cue, not, word for what is not understood, or a class of function words.
    kind: str
    text: str
    start: int
    end: int
    cue: str = ""
    works: tuple[Cluster, ...] = ()
    # How a work is mentioned.
    by: str = ""


def _classified(match: re.Match[str], found: dict[int, Mention], text: str) -> Item:
    written, start, end = match[0], *match.span()
    if mention := found.get(start):
        return Item("work", text[start:end].strip("\"“”‘’'*"), start, end, works=tuple(mention.works), by=mention.by)
    word = fold(written).replace(" ", "")
    cue = _CUE_OF.get(relations.stem(word), "") or next(
        (
            _CUE_OF.get(relations.stem(part), "")
            for part in fold(written).split()[:1]
            if part in ("first", "single", "last")
        ),
        "",
    )
    if written.startswith("et al") or word in ("colleagues", "others"):
        return Item("others", written, start, end)
    if _CITED_YEAR.fullmatch(written):
        return Item("year", written[:4], start, end)
    if not word or written in ("'s", "’s"):
        return Item("mark", written, start, end)
    if _EMPLOYED.match(text, start):
        return Item("word", written, start, end)
    named = not written.islower()
    named |= written in names.PARTICLES and text[end : end + 2].strip().isupper() and written not in CLASS_OF
    return Item("name" if named else "cue" if cue else CLASS_OF.get(word, "word"), written, start, end, cue)


def _opens_plainly(items: list[Item]) -> bool:
    """Whether the first word has a capital only because it is first. "He et al." and "An Wang" are people."""
    first, second = items[0], items[1] if len(items) > 1 else items[0]
    word = fold(first.text)
    common = bool(first.cue) or word in CLASS_OF or word == "among"
    person = second.kind == "others" or (
        second.kind == "name"
        and CLASS_OF.get(word) not in ("preposition", "the", "filler")
        and word != "among"
        and not venues.identify(second.text).ids
    )
    return first.kind == "name" and common and not person


def _person_end(items: list[Item], at: int) -> int:
    for end in range(at + 1, len(items)):
        if items[end].kind != "name" and items[end].text not in names.PARTICLES:
            break
        at = end if items[end].kind == "name" else at
    return at


def _venue_end(items: list[Item], at: int, text: str) -> int | None:
    """Where the venue that starts here ends, if one does."""

    def identity(first: int, last: int) -> venues.Identity:
        return venues.identify(text[items[first].start : items[last].end])

    before = next((fold(item.text) for item in reversed(items[:at]) if item.kind != "the"), "")
    end = _person_end(items, at)
    # The "J." of a person's name is no journal.
    initialled = any(item.text.endswith(".") for item in items[at : end + 1])
    worded = not _VENUE_WORDS.isdisjoint(item.text for item in items[at : end + 1])
    certain = worded or before in ("at", "in")
    if not certain and (initialled or not (before in _BEFORE_VENUE or identity(at, end).kind)):
        return None
    closed = False
    for last in range(end + 1, len(items)):
        item = items[last]
        if item.kind == "name":
            # "ICML and ICLR" are two, and "Speech and Signal Processing" is one.
            if (
                closed
                and identity(at, end).ids
                and set(identity(at, end).ids) <= set(identity(at, _person_end(items, last)).ids)
            ):
                break
            end, closed = last, False
        elif item.text in ("and", ",", "in"):
            closed = True
            if item.text == "," and not identity(at, end).kind:
                break
        elif item.text not in _IN_VENUE and not item.text[0].isdigit():
            break
    end += end + 1 < len(items) and items[end + 1].text == ")" and "(" in text[items[at].start : items[end].end]
    return end if certain or identity(at, end).kind else None


def _named(items: list[Item], text: str) -> Iterator[Item]:
    at = 0
    while at < len(items):
        if (item := items[at]).kind == "name":
            venue = _venue_end(items, at, text)
            first, at = at, _person_end(items, at) if venue is None else venue
            yield from (inner for inner in items[first:at] if inner.kind == "year")
            item = Item(
                "person" if venue is None else "venue", text[item.start : items[at].end], item.start, items[at].end
            )
        yield item
        at += 1


def _with_citations(items: list[Item], near: Neighbourhood, text: str) -> list[Item]:
    """ "Vaswani et al. (2017)" is a work, unless the sentence goes on to name the work that it means."""
    kinds = "".join(
        {"person": "p", "others": "o", "year": "y", "and": "&"}.get(
            item.kind, item.text[0] if item.text in "(),&" else "."
        )
        for item in items
    )
    found = list(re.finditer(r"p(?:o|&p)?(?:\(y\)|(?<=o),?y)", kinds))
    named = (
        sum(item.kind == "work" for item in items)
        + sum(item.kind == "person" for item in items)
        - sum(m[0].count("p") for m in found)
    )
    verbs = {item.cue for item in items}
    if (
        named
        and not verbs & {"cite", "preprint"}
        and (
            any(item.kind == "work" for item in items)
            or "introduc" in {relations.stem(fold(i.text)) for i in items}
            or "propos" in {relations.stem(fold(i.text)) for i in items}
        )
    ):
        return items
    for match in reversed(found):
        span = items[match.start() : match.end()]
        people, year = (
            [item.text for item in span if item.kind == "person"],
            next(int(i.text) for i in span if i.kind == "year"),
        )
        works = tuple(mentions.cited_as(near, people, year))
        items[match.start() : match.end()] = [
            Item("work", text[span[0].start : span[-1].end], span[0].start, span[-1].end, works=works, by="citation")
        ]
    return items


def _with_short_names(items: list[Item], near: Neighbourhood) -> list[Item]:
    """A name such as BERT is a work, if a title begins with it and a colon."""
    wanted = 1 + any(item.cue == "cite" for item in items)
    people = [item for item in items if item.kind == "person"]
    # Those least like a person's come first.
    for item in sorted(people, key=lambda item: (item.text.istitle(), " " in item.text, -item.start)):
        at = items.index(item)
        followed = at + 1 < len(items) and items[at + 1].kind == "others"
        if sum(one.kind == "work" for one in items) < wanted and not followed:
            others = [other.text for other in people if other is not item]
            if works := mentions.called(near, item.text, others):
                items[at] = replace(item, kind="work", works=tuple(works), by="name")
    for at, item in enumerate(items):
        if item.kind == "work" and item.by == "title" and not item.works and len(item.text.split()) < 4:
            items[at] = replace(
                item, works=tuple(mentions.called(near, item.text, [one.text for one in people])), by="name"
            )
    return items


def read(text: str, near: Neighbourhood) -> list[Item]:
    found = {mention.start: mention for mention in mentions.titled(near, text)}
    masked = text
    for mention in found.values():
        masked = masked[: mention.start] + "\0" * (mention.end - mention.start) + masked[mention.end :]
    items = [
        _classified(match, found, text)
        for match in _TOKEN.finditer(re.sub(r"\[\d+\]", lambda mark: " " * len(mark[0]), masked))
    ]
    if items and _opens_plainly(items):
        items[0] = replace(items[0], kind="cue" if items[0].cue else CLASS_OF.get(fold(items[0].text), "filler"))
    return _with_short_names(_with_citations(list(_named(items, text)), near, text), near)
