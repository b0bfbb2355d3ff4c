"""Finds the full citations among a footnote's commentary, in Chicago, OSCOLA, Bluebook and German styles."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kg_verify.model import Reference
from kg_verify.normalise import author_text, identifiers, venues
from kg_verify.normalise.identifiers import YEAR
from kg_verify.normalise.names import PARTICLE
from kg_verify.readers import details, freetext
from kg_verify.readers.citations import bluebook, bylines, cuts, german, sparse_citations, styles
from kg_verify.readers.citations.bylines import CAPITAL
from kg_verify.readers.citations.cuts import BRACKETED_YEAR, is_remark

_CLAUSE_END = re.compile(
    rf"""
      ;\s(?!\d)
    | (?: (?<![\w“"‘-]){cuts.SIGNAL} | \((?:citing|quoting|reviewing)\s | (?<=[)\]]),\swith\s )
      (?= [*_]? (?:{CAPITAL}|{PARTICLE}|id|ders|dies|[“‘"]) )
    """,
    re.VERBOSE,
)
_NAME_START = re.compile(rf"(?<![\w'’./-])(?:{CAPITAL}|{PARTICLE}\s|[“‘\"](?=\w))")
_SENTENCE_START = re.compile(r"\A|(?<=\w\w[.:?!])\s|(?<=[)”]\.)\s")
_ADDRESS_ENDS_SENTENCE = re.compile(r"_{5}>?\.\s")
_AFTER_NAMES = r"(?:,?[ ](?:eds?\.|\((?:eds?|Hrsg|Hgg?)\.?\)))?"
_PIN = r"(?:[,:]?[ ](?:at[ ]|pp?\.[ ]?)?\d+(?:[–-]\d+)?)"
_QUOTED = re.compile(
    rf"""
    (?: {_AFTER_NAMES} [,:.]? [ ] )?
    (?: (?P<single>[‘']) | [“"«] ) [ ]? (?P<title>.{{4,300}}?) [,.]? [ ]? (?(single)[’']|[”"»])
    ,?[ ] (?=in[ ]|[^a-z])
    """,
    re.VERBOSE,
)
# What may follow a quoted title.
_HOSTS = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        # "(2005) 121(3) LQR 45"
        rf"""[(\[](?P<year>{YEAR})[)\]][ ] (?:(?P<volume>\d+)[ ]?(?:\([\d–-]+\))?[ ])?
             (?P<venue>{CAPITAL}[^\d;]{{1,100}}?)[ ] (?P<pages>\d+)""",
        # "in J Smith (ed), Tides (OUP 2009)", "in Tides, ed. Jane Smith (London: Gull, 2009)"
        rf"""in[ ] (?:[^()]{{3,150}}\(eds?\.?\),[ ])? (?P<venue>[^()]{{3,200}}?)
             (?:,[ ](?:eds?\.|edited|trans\.|vol\.)[^()]{{0,150}})? [ ]{BRACKETED_YEAR}""",
        # "Journal of Tides 12, no. 3 (May 2001): 45"
        rf"""(?P<venue>{CAPITAL}[^\d()]{{1,120}}?) ,?[ ](?:vol\.[ ])?(?P<volume>\d{{1,4}})
             (?:(?:,[ ]nos?\.[ ]|[.:])[\d–/-]+)? [ ]{BRACKETED_YEAR}""",
    )
]
_TITLE = rf"(?P<title>(?:{CAPITAL}|\d(?!\w*[ ]ed))(?:[^().;]|\.(?![ ]{CAPITAL}\w)){{2,250}}?)"
# What may follow the authors, where no title is quoted.
_UNQUOTED = [
    re.compile(rf"{_AFTER_NAMES},[ ]{pattern}", re.VERBOSE)
    for pattern in (
        # "Tides, Harv. L. Rev. 89 (1976) 1685"
        rf"""{_TITLE},[ ] (?P<venue>{CAPITAL}[^\d(),;]{{1,80}}?)[ ] (?P<volume>\d{{1,3}})[ ]
             \((?P<year>{YEAR})(?:/\d+)?\) (?=[,:]?[ ](?:S\.[ ])?\d)""",
        # "Gezeiten, NJW 2004, 123"
        rf"(?:{_TITLE},[ ])? (?P<venue>[A-Z][a-z]{{0,4}}[A-Z]\w{{0,5}}\.?)[ ] (?P<year>{YEAR}) ,[ ](?:S\.[ ])? \d+",
        # "Tides, 2nd ed. (London: Gull, 2009)"
        rf"""{_TITLE} (?:,[ ](?:eds?\.|trans\.|vol\.|rev\.|\d+\w*[ ](?:ed|vols))[^()]{{0,100}})?
             (?:[ ]\d{{1,3}}(?:[–-]\d+)? {_PIN}{{0,5}})? [ ]{BRACKETED_YEAR}""",
    )
]
# The rest of a German citation: ", Titel, in: Zeitschrift 12 (2004), S. 33–58", ": Titel, Berlin 2004".
_GERMAN = re.compile(
    rf"""
    {_AFTER_NAMES} [,:][ ]
    (?P<rest> (?:{CAPITAL}|[„»\d]) (?:(?!{YEAR}\))[^;]){{2,400}}?
        (?: [,.][ ][Ii]n:[ ] [^;]{{2,300}}? {YEAR}\)? (?:,[ ](?:H\.|Heft|Nr\.)[ ]\d+)?
            (?:,[ ](?:Sp?\.[ ]?)?\d+(?:[–-]\d+)?)?
          | [,.][ ] (?:\d+\.[ ]Aufl\.|{CAPITAL}[^\d,;()]{{2,50}}?) [ ]\d?{YEAR} (?=,[ ](?:Sp?\.|Rn\.|§|pp?\.|\d)|\.|\Z)
        )
    )
    """,
    re.VERBOSE,
)
# A book that a sentence mentions: "in her History of Tides (London: Gull, 2009)".
_MENTIONED = re.compile(
    rf"""
    (?!In[ ])
    (?P<title> {CAPITAL}[\w'’-]* [:,]? (?:[ ](?:{CAPITAL}[\w'’-]*|\d+|of|the|and|an?|in|on|to|for|from)[:,]?){{1,25}} )
    [ ]\( (?: [^():]{{2,40}}:[ ][^():]{{2,60}} | [^():]{{0,50}}(?:Press|UP) ) ,?[ ](?P<year>{YEAR}) \)
    """,
    re.VERBOSE,
)
_ADDRESS_NEXT = re.compile(rf"{_PIN}{{0,2}}[,.]?[ ]<?(?:(?:doi|DOI):?[ ]?)?_{{5,}}")
_CITED_BEFORE = re.compile(r"\((?:n|wie Anm|Anm|Fn|note)\.? ?\d|\b(?:supra|op\. ?cit|loc\. ?cit|a\. ?a\. ?O)\b")
# "Quill, Renn, & Orlo (2021)" points to the list.
_ONLY_NAMES = re.compile(rf"(?:\S+, )+(?:&|and) \S+ \({YEAR}[a-z]?\)\W*")
# What follows the authors in a reference list: a stop, a year or a title.
_AFTER_LISTED_NAMES = re.compile(rf"[.,:]|\s\({YEAR}|\s{CAPITAL}|\s{YEAR}\.")
# Between a title and its venue: ". In Proceedings of the ".
_LONGEST_GAP = 40
_SENTENCE_END = re.compile(r"(?<=[\d)_])\.(?:\s(?![\d_]|doi|DOI|arXiv|URL|Vol|No|[PpSСТ]p?\.|[–—№-])|\Z)|\Z")


def _fields(cited: Reference, people: str, found: dict[str, str | None]) -> Reference:
    cited = replace(
        cited,
        title=found.get("title"),
        authors=author_text.split(people),
        year=identifiers.year(found.get("year") or ""),
        venue=found.get("venue"),
        volume=found.get("volume"),
        pages=found.get("pages"),
    )
    return details.add_written(cited, cited.raw)


def _cited(text: str, mask: str, start: int, end: int) -> tuple[Reference, int]:
    """A first reading of the span, which takes in an address that follows it; and where that ends."""
    address = _ADDRESS_NEXT.match(mask, end)
    end = address.end() if address else end
    return freetext.read(text[start:end]), end


def _with_quoted_title(text: str, mask: str, start: int, names_end: int) -> tuple[Reference, int] | None:
    quoted = _QUOTED.match(mask, names_end)
    if not quoted:
        return None
    people, title = text[start:names_end], quoted["title"]
    for pattern in _HOSTS:
        if host := pattern.match(mask, quoted.end()):
            cited, end = _cited(text, mask, start, host.end())
            return _fields(cited, people, host.groupdict() | {"title": title}), end
    if not people:
        return None
    end = next(_SENTENCE_END.finditer(mask, quoted.end())).start()
    if not cuts.DATE.search(mask, quoted.end(), min(end, quoted.end() + 200)) or is_remark(mask[quoted.end() : end]):
        return None
    after = freetext.prepare(text[quoted.end() : end]).text
    cited = freetext.around_title(freetext.read(text[start:end]), f"{people}. ", f". {after}")
    return replace(cited, title=title, authors=author_text.split(people), pages=None), end


def _with_plain_title(text: str, mask: str, start: int, names_end: int) -> tuple[Reference, int] | None:
    people = text[start:names_end]
    for pattern in _UNQUOTED:
        found = pattern.match(mask, names_end)
        if not found or is_remark(found[0]) or ", in: " in found[0]:
            continue
        # With no publisher, no given name and few words, this is a short form or a remark.
        if found[0].endswith(f"({found['year']})") and " " not in people and len(found[0].split()) < 7:
            continue
        cited, end = _cited(text, mask, start, found.end())
        return _fields(cited, people, found.groupdict()), end
    if (found := _GERMAN.match(mask, names_end)) and not is_remark(found[0]):
        cited, end = _cited(text, mask, start, found.end())
        if read := german.after_authors(cited, people, found["rest"]):
            whole = "-" in (read.pages or "") or mask.startswith((" ff", ", hier", " ("), found.end())
            return replace(read, pages=read.pages if whole else None), end
    return None


def _citation_at(text: str, mask: str, start: int) -> tuple[Reference, int] | None:
    if case := bluebook.COURT_CASE.match(mask, start):
        # A court's reporter is no venue, though its initials may be one's.
        return _fields(freetext.read(text[start : case.end()]), "", case.groupdict() | {"venue": None}), case.end()
    readings = list(filter(None, (bylines.at(mask, start), bylines.surnames(mask, start))))
    if article := bluebook.article_after(mask, readings):
        cited, end = _cited(text, mask, start, article.end())
        return _fields(cited, text[start : article.start()], article.groupdict()), end
    for names in readings:
        for end in reversed(names.ends):
            if found := _with_quoted_title(text, mask, start, end):
                return found
        for end in names.before_title(mask):
            if found := _with_plain_title(text, mask, start, end):
                return found
    return _with_quoted_title(text, mask, start, start)


def _is_title_and_venue(cited: Reference, text: str, start: int) -> bool:
    """With no authors, only a title on its own before a well-known venue is a citation."""
    alone = text.startswith((f"{cited.title}. ", f"{cited.title}, "), start)
    after = start + len(cited.title or "")
    beside = 0 <= text.find(cited.venue or "", after) - after <= _LONGEST_GAP
    return alone and beside and len((cited.title or "").split()) > 2 and bool(venues.identify(cited.venue or "").ids)


def _is_whole(cited: Reference, written: str, *, initialled: bool) -> bool:
    """Whether a sentence says enough to be a citation. After a name with initials, any title will do."""
    title_words = len((cited.title or "").split())
    placed = cited.venue or cited.doi or cited.arxiv or cited.type
    located = bool(cited.volume and cited.pages)
    if initialled:
        return title_words > 0 or located
    return bool((title_words > 1 and placed) or located) and not is_remark(written)


def _as_in_a_list(text: str, mask: str, start: int) -> tuple[Reference, int] | None:
    """A citation in the style of a reference list, as in "Smith, J. (2001). Tides. Gull Press"."""
    names = bylines.at(mask, start)
    named = bool(names and _AFTER_LISTED_NAMES.match(mask, names.end))
    date = cuts.DATE.search(mask, start, start + cuts.REACH)
    if not date or not (named or start == 0):
        return None
    # The full stop in "Smith, J. (2001). " does not end the citation.
    dated_first = names and date.start() < names.end + 4
    end = next(_SENTENCE_END.finditer(mask, date.end() + len("). ") if dated_first else date.end())).start()
    cited = styles.read(text[start:end])
    if (named and cited.authors) or mask[start] in '“"[':
        is_citation = _is_whole(cited, mask[start:end], initialled=bool(names and names.initialled))
    else:
        is_citation = _is_title_and_venue(cited, text, start)
    return (cited, end) if is_citation else None


def _dated(text: str, mask: str, sentences: set[int]) -> Iterator[tuple[int, int, Reference]]:
    """Each citation that has a date, after its start and end."""
    last_date = max((date.start() for date in cuts.DATE.finditer(mask)), default=0)
    done = 0
    for start in sorted({0} | {name.start() for name in _NAME_START.finditer(mask, 0, last_date)}):
        if start < done or not cuts.DATE.search(mask, start, start + cuts.REACH):
            continue
        found = _citation_at(text, mask, start) or (_as_in_a_list(text, mask, start) if start in sentences else None)
        if not found and (book := _MENTIONED.match(mask, start)):
            found = _fields(freetext.read(text[start : book.end()]), "", book.groupdict()), book.end()
        if found and not _CITED_BEFORE.search(found[0].raw) and not bluebook.is_dated_by_a_page(found[0]):
            cited, done = found
            yield start, done, cited


def _sparse(text: str, mask: str, starts: Iterable[int], end: int) -> Iterator[Reference]:
    """The citations that begin a sentence at one of the `starts`, and reach to an address or else to the `end`."""
    done = 0
    for start in sorted(starts):
        limit = min(end, start + 2 * cuts.REACH)
        address = _ADDRESS_ENDS_SENTENCE.search(mask, start, limit)
        written = text[start : address.end() if address else limit].strip()
        if start >= done and not _CITED_BEFORE.search(written) and (cited := sparse_citations.read(written)):
            done = start + len(written)
            yield cited


def _in_clause(text: str) -> Iterator[Reference]:
    mask = cuts.masked(text)
    sentences = {start.end() for start in _SENTENCE_START.finditer(mask)}
    dated = list(_dated(text, mask, sentences))
    if not dated and (cited := freetext.read(text)) and (cited.doi or cited.arxiv or cited.pmid):
        yield cited if not is_remark(mask) else Reference(raw=text, doi=cited.doi, arxiv=cited.arxiv, pmid=cited.pmid)
        return
    done = 0
    for start, end, cited in dated:
        yield from _sparse(text, mask, sentences.intersection(range(done, start)), start)
        if not _ONLY_NAMES.fullmatch(cited.raw):
            yield cited
        done = end
    yield from _sparse(text, mask, sentences.intersection(range(done, len(text))), len(text))


def clauses(note: str) -> Iterator[str]:
    """The note cut at semicolons and at words such as "see also", but not within brackets or a list of authors."""
    note = " ".join(note.replace("*", "").split())
    mask, start = cuts.masked(note), 0
    for end in _CLAUSE_END.finditer(mask):
        before = mask[max(start, end.start() - cuts.REACH) : end.start()]
        among_names = not re.search(r"\d|__|\b[a-z]{4}", before) or (before[-1:] == "." and before[-3:-2] in " .")
        if not (end[0][0] == ";" and (among_names or cuts.is_open(before) or before[-1:] == " ")):
            yield note[start : end.start()].strip()
            start = end.end()
    yield note[start:].strip()


def read(clause: str) -> list[Reference]:
    """The full citations in a clause. A page that is only pointed to is not taken for the work's pages."""
    return [cited for part in cuts.parts(clause) for cited in _in_clause(part)]
