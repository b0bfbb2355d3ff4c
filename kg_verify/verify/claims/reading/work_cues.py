"""The works of a sentence, each with the cues that the linker needs."""

from kg_verify.language.statements import Named
from kg_verify.link import work_linker, work_names
from kg_verify.normalise import names
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_details
from kg_verify.verify.claims.reading.draft import Draft
from kg_verify.verify.claims.reading.work_brackets import Subject
from kg_verify.verify.claims.reading.work_roles import RoleFinder
from kg_verify.verify.claims.reading.work_spans import WorkSpan
from kg_verify.verify.claims.reading.work_subjects import SubjectFinder
from kg_verify.verify.claims.reading.work_titles import SpanFinder

MOST_SUBJECTS = 12


def spans_of(draft: Draft, reader: Reader) -> list[WorkSpan]:
    return RoleFinder(SpanFinder(draft, reader).spans, draft.text, reader).spans


def _name_in(span: WorkSpan, people: list[str], reader: Reader) -> str:
    """Of "using sparse routing", the longest end that one of the first author's titles has."""
    if span.kind != "phrase" or not people:
        return span.text
    family = names.family_name(people[0])
    ends = [" ".join(token.text for token in span.tokens[at:]) for at in range(len(span.tokens))]
    return next((end for end in ends if reader.with_words([*work_names.telling(end), family], 1)), span.text)


def with_cues(subject: Subject, spans: list[WorkSpan], reader: Reader) -> Named:
    """A work's name with all that the sentence affirms of it as cues."""
    span = subject.span
    if span and span.term and work_linker.link(reader, span.term).works:
        return span.term
    said = [one.fields for clause in subject.clauses for one in work_details.details(clause) if not one.negated]
    people = [one for one in said if isinstance(one.get("object"), Named) and one["object"].kind == "person"]
    people.sort(key=lambda one: one.get("position") != 1)
    places = [one for one in said if one["relation"] == "venue"]
    years = [one["at"] for one in places if one["at"]] + [one["object"] for one in said if one["relation"] == "year"]
    about = [one.text for one in spans if one.kind in ("word", "phrase") or one is span or one in subject.aliases]
    authors = list(dict.fromkeys(one["object"].name for one in people))
    earlier = span.term if span and span.term else Named(name=_name_in(span, authors, reader) if span else "")
    return Named(
        name=earlier.name,
        kind="work",
        authors=earlier.authors or tuple(authors),
        year=earlier.year or (int(years[0]) if years else None),
        venue=earlier.venue or (places[0]["object"] if places else ""),
        about="" if span and span.kind == "title" else " ".join(about),
    )


def works_in(spans: list[WorkSpan], reader: Reader) -> list[Named]:
    """What may be works, whether or not anything is claimed of them."""
    found = [with_cues(subject, spans, reader) for subject in SubjectFinder(spans).subjects[:MOST_SUBJECTS]]
    return [named for named in found if named.name or named.year]
