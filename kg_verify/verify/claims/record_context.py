"""What the records say of the works, people and venues that a question names, for a prompt."""

from collections.abc import Iterator
from itertools import zip_longest

from kg_verify.language import word_forms
from kg_verify.language.word_classes import CLASS_OF
from kg_verify.link import candidates, mentions, persons, work_linker
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.model import OTHERS, ContextFact, Source
from kg_verify.model.profiles import ListedWork, PersonProfile, VenueProfile
from kg_verify.normalise import authors
from kg_verify.normalise.text import STOP_WORDS, fold, terms
from kg_verify.resolve import notices, profiling
from kg_verify.resolve.work_versions import Version, versions
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.reading import work_cues
from kg_verify.verify.claims.reading.draft import Draft

_MOST_AUTHORS = 10
# Of the names in a question, and of the people who bear one.
_MOST_NAMES = 3
_MOST_LISTED = 5
_MOST_WORKS = 30


def _on_topic(near: Neighbourhood, question: str) -> list[Cluster]:
    """The works whose titles and authors have at least half of the question's words."""
    searched = terms(fold(question))
    words = {word_forms.singular(word) for word in searched if word not in STOP_WORDS and word not in CLASS_OF}
    iris = []
    for hit in near.reader.search(searched, 5):
        common = words & {*map(word_forms.singular, hit.title.split()), *hit.families}
        if len(words) > 1 and len(common) >= len(words) / 2:
            iris.append(hit.iri)
    near.fetch(iris)
    return candidates.clusters(near, iris)


def _source(source: Source) -> str:
    named = f"{source.name}, {source.date}"
    return f"{named} {source.url}" if source.url else named


def _of_version(version: Version) -> Iterator[ContextFact]:
    work = version.work()
    people = work.authors
    if len(people) > _MOST_AUTHORS:
        people = [*people[:_MOST_AUTHORS], OTHERS]
    doi = f"(doi:{work.doi})" if work.doi else ""
    place = " ".join(str(part) for part in (work.venue, work.year, doi) if part)
    said = [("status", found.message) for found in notices.findings(version) if found.severity == "error"]
    said += [("authors", authors.display(people)), ("published in", place)]
    sources = list(dict.fromkeys(map(_source, work.sources)))[:2]
    for relation, value in said:
        if value:
            yield ContextFact(f"“{work.title}”", relation, value, False, sources)


def _sources(works: list[ListedWork]) -> list[str]:
    """Without each record's address, since a person's works would not fit with them."""
    return list(dict.fromkeys(f"{one.name}, {one.date}" for work in works for one in work.sources))[:3]


def _of_person(person: PersonProfile, name: str) -> Iterator[ContextFact]:
    said = {
        "works in the graph": str(len(person.works)) + " or more" * person.cut,
        "identifiers": ", ".join(person.identifiers),
        "affiliations on their works": "; ".join(person.affiliations[:_MOST_LISTED]),
        "frequent co-authors": ", ".join(other for other, _ in person.coauthors[:_MOST_LISTED]),
    }
    sources = _sources(person.works)
    yield from (ContextFact(name, relation, value, False, sources) for relation, value in said.items() if value)
    for work in person.works[:_MOST_WORKS]:
        details = ", ".join(str(part) for part in (work.venue, work.year, "retracted" * work.retracted) if part)
        yield ContextFact(name, "wrote", f"“{work.title}” ({details})", False, _sources([work]))


def _of_people(near: Neighbourhood, name: str) -> list[ContextFact]:
    """Namesakes get a number each, and take turns so that one's works leave room for the others."""
    found = sorted(persons.find(near, name), key=lambda one: -len(one.works))[:_MOST_NAMES]
    each = []
    for number, one in enumerate(found, 1):
        notes = [f"no. {number}"] * (len(found) > 1) + ["by name only"] * (not one.person.identified)
        shown = f"{one.person.name} ({', '.join(notes)})" if notes else one.person.name
        each.append(_of_person(profiling.person(one, near.reader, []), shown))
    return [fact for turn in zip_longest(*each) for fact in turn if fact]


def _of_venue(venue: VenueProfile) -> Iterator[ContextFact]:
    sources = [f"{held.source}, {held.date}" for held in venue.holdings]
    for relation, values in (("also called", venue.other_names), ("ISSN", venue.issns)):
        if values:
            yield ContextFact(venue.name, relation, "; ".join(values[:_MOST_LISTED]), False, sources[:3])
    for held, source in zip(venue.holdings, sources, strict=True):
        years = f", from {held.years[0]} to {held.years[-1]}" if held.years else ""
        yield ContextFact(venue.name, "in the graph", f"{held.records:,} records{years}", False, [source])


def facts(reader: Reader, question: str, *, linked: bool) -> Iterator[ContextFact]:
    """A question that names nothing of the records, and is not `linked` to an entity either, is about a topic."""
    near = Neighbourhood(reader)
    spans = work_cues.spans_of(Draft(question), reader)
    links = [work_linker.link(reader, work) for work in work_cues.works_in(spans, reader)]
    works = [work for link in links for work in link.works[:_MOST_NAMES]]
    named: list[ContextFact] = []
    # A work's own facts name its people and its venue.
    if not works:
        whole = [question.strip(" ?.")]
        people = [person.text for span in spans for person in span.people]
        people += [span.text for span in spans if span.kind == "name"]
        venues = [span.text for span in spans if span.kind in ("venue", "unknown venue", "employer")]
        named += [fact for name in (people or whole)[:_MOST_NAMES] for fact in _of_people(near, name)]
        for name in [] if named else (venues or people or whole)[:_MOST_NAMES]:
            named += [fact for venue in profiling.venues_named(name, reader) for fact in _of_venue(venue)]
    if not (works or named or linked):
        works = mentions.in_part(near, question)[:_MOST_NAMES] or _on_topic(near, question)
    for work in works:
        credible = [version for version in versions(work, reader.snapshots) if version.credible("title")]
        for version in credible[:3]:
            yield from _of_version(version)
    yield from named
