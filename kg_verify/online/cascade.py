"""Asks about references step by step, each only until it is settled: identifiers, then indexes, then the web.

ontology/authority.ttl says which services are asked at each step.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from math import ceil

from kg_verify.model import Estimate, Progress, Record, Reference, Result
from kg_verify.net.client import Client
from kg_verify.normalise import titles, venues
from kg_verify.online import needs
from kg_verify.online.asking import Answer, Asker
from kg_verify.online.services import HITS, ById
from kg_verify.store import authority, keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references import checker, questions
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding

# The service that reads web pages, and the share of its title that a page must have in common with the cited one.
_WEB = "web"
_ALIKE = 0.6

_Key = tuple[object, ...]


def _key(cited: Reference) -> _Key:
    """The same for two citations that would be judged alike."""
    fields = ("title", "year", "venue", "volume", "pages", "doi", "arxiv", "pmid", "url", "type")
    return *(getattr(cited, name) for name in fields), *cited.authors


def _keys_of(record: Record) -> list[str]:
    return keys.of_identifiers(record.doi, record.arxiv, record.pmid) if record.title else []


def _by_id(how: ById, scheme: str, values: list[str], client: Client) -> Answer:
    reply = how.ask(client, values)
    found = {key for record in reply.records for key in _keys_of(record)}
    asked = {questions.of_identifier(scheme, value): value for value in values}
    return reply.records, {question: question in found or value in reply.existing for question, value in asked.items()}


class Cascade:
    def __init__(self, reader: Reader, asker: Asker) -> None:
        self._reader, self._asker = reader, asker
        self._open: dict[_Key, tuple[Reference, Result]] = {}
        # The (service, question) pairs that each reference has depended on.
        self._wanted: dict[_Key, set[tuple[str, str]]] = defaultdict(set)
        self._answers = 0
        self._progress: Progress | None = None

    def _judge(self, references: Iterable[Reference]) -> None:
        remaining = iter(references)
        while batch := list(islice(remaining, 1000)):
            for cited, result in zip(batch, checker.check(batch, self._reader), strict=True):
                if needs.settled(result, self._reader) and not needs.status_unknown(result):
                    self._open.pop(_key(cited), None)
                else:
                    self._open[_key(cited)] = cited, result

    def _wants(self, key: _Key, service: str, question: str) -> bool:
        self._wanted[key].add((service, question))
        return not self._asker.asked(service, question)

    def _identifiers(self, service: str, scheme: str) -> dict[str, list[_Key]]:
        """The identifiers to ask a service about, each with the references that wait for it."""
        found = defaultdict(list)
        for key, (_, result) in self._open.items():
            if (service, scheme) in authority.rounds()[0] or not needs.settled(result, self._reader):
                for value in needs.identifiers_of(result, scheme, self._reader):
                    question = questions.of_identifier(scheme, value)
                    worth_asking = needs.worth_asking(service, scheme, self._reader.answers(question))
                    if worth_asking and self._wants(key, service, question):
                        found[value].append(key)
        return found

    def _ask_identifiers(self) -> None:
        for pairs in authority.rounds():
            waiting: set[_Key] = set()
            for service, scheme in pairs:
                wanted = self._identifiers(service, scheme)
                waiting.update(key for found in wanted.values() for key in found)
                how, values = self._asker.services[service].by_id[scheme], list(wanted)
                for start in range(0, len(values), how.batch):
                    batch = values[start : start + how.batch]
                    asked = [questions.of_identifier(scheme, value) for value in batch]
                    self._asker.ask(service, asked, partial(_by_id, how, scheme, batch))
            for _ in self._asker.answered():
                self._report()
            self._judge([cited for key, (cited, _) in self._open.items() if key in waiting])

    def _search(self, service: str, cited: Reference, client: Client) -> Answer:
        search = self._asker.services[service].search
        assert search
        found = search(client, cited)
        # A hit is as good as a look-up of its identifier.
        answers = {key: True for record in found for key in _keys_of(record)}
        return found, answers | {questions.of_search(cited): bool(found)}

    def _venue(self, service: str, name: str, client: Client) -> Answer:
        lookup = self._asker.services[service].venues
        assert lookup
        wanted, listed = venues.identify(name), (record.venue for record in lookup(client, name) if record.venue)
        return [], {questions.of_venue(name): any(venues.same_name(wanted, venues.identify_venue(v)) for v in listed)}

    def _steps(self, result: Result) -> Iterator[tuple[str, str, Callable[[Client], Answer]]]:
        """(service, question, work) for each search that may settle a reference, in order."""
        cited = result.reference
        case, question = CitationCase(cited, self._reader), questions.of_search(cited)
        for service in needs.indexes(case):
            yield service, question, partial(self._search, service, cited)
        if result.work or case.coverage or not cited.title:
            return
        if cited.venue and case.kind in ("journal", "conference"):
            for service in self._reader.answers(question):
                if authority.loader(service).lists_venues:
                    yield service, questions.of_venue(cited.venue), partial(self._venue, service, cited.venue)
        if cited.url:
            page = f"page:{cited.url} {question}"
            yield _WEB, page, partial(self._web, page, cited, None)
        if _WEB in self._asker.clients:
            for engine in authority.search_order("page"):
                yield engine, question, partial(self._web, question, cited, engine)

    def _web(self, question: str, cited: Reference, engine: str | None, client: Client) -> Answer:
        services = self._asker.services
        addresses = pages(client, cited)[:HITS] if engine and (pages := services[engine].pages) else [cited.url or ""]
        read = services[_WEB].by_id["result" if engine else "url"].ask
        wanted = titles.words(cited.title or "")
        found = [
            r
            for r in read(self._asker.clients[_WEB], addresses).records
            if titles.overlap(wanted, titles.words(r.title)) >= _ALIKE
        ]
        return found, {question: bool(found)}

    def _next_search(self, key: _Key) -> str | None:
        """Starts a reference's next search, and returns the question."""
        if key in self._open and not needs.settled(result := self._open[key][1], self._reader):
            for service, question, work in self._steps(result):
                if self._wants(key, service, question):
                    self._asker.ask(service, [question], work)
                    return question
        return None

    def _ask_indexes(self) -> None:
        waiting: dict[str | None, list[_Key]] = defaultdict(list)
        for key in self._open:
            waiting[self._next_search(key)].append(key)
        for [question] in self._asker.answered():
            woken = waiting.pop(question, [])
            self._judge([self._open[key][0] for key in woken if key in self._open])
            for key in woken:
                waiting[self._next_search(key)].append(key)
            self._report()

    def _report(self) -> None:
        if self._progress:
            left = self._asker.outstanding
            self._answers += 1
            self._progress(self._answers, self._answers + left, f"{self._answers:,} look-ups")

    def _estimate(self) -> Estimate | None:
        """At best one request settles each reference, and at worst every index that suits it is searched."""
        asker, least, most, unsettled = self._asker, Counter[str](), Counter[str](), set[_Key]()
        for service, scheme in authority.rounds()[0]:
            wanted = self._identifiers(service, scheme)
            unsettled.update(key for found in wanted.values() for key in found)
            least[service] += ceil(len(wanted) / asker.services[service].by_id[scheme].batch)
        most, seen = most + least, set[tuple[str, str]]()
        for key, (_, result) in self._open.items():
            steps = () if needs.settled(result, self._reader) else self._steps(result)
            pairs = [(service, question) for service, question, _ in steps if not asker.asked(service, question)]
            if pairs and key not in unsettled and pairs[0] not in seen:
                least[pairs[0][0]] += 1
            most.update(service for service, _ in set(pairs) - seen)
            seen.update(pairs)
            unsettled.update([key] if pairs else ())
        if not unsettled:
            return None
        seconds = (
            max((n * asker.clients[name].interval for name, n in counts.items() if n), default=0)
            for counts in (least, most)
        )
        return Estimate(len(unsettled), least.total(), *map(ceil, seconds))

    def look_up(
        self,
        references: Iterable[Reference],
        estimated: Callable[[Estimate], None] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Fetches the live records that can settle the references."""
        self._open, self._wanted, self._answers, self._progress = {}, defaultdict(set), 0, progress
        self._asker.begin()
        self._judge(references)
        if estimated and (estimate := self._estimate()):
            estimated(estimate)
        self._ask_identifiers()
        self._ask_indexes()
        # What a search has found has identifiers, which tell of retractions and of earlier versions.
        self._judge([cited for cited, _ in self._open.values()])
        self._ask_identifiers()
        self._open = {}

    def check(self, references: list[Reference]) -> list[Result]:
        """The results for references that were looked up, with a note of each service that did not answer."""
        results = list(checker.check(references, self._reader))
        for cited, result in zip(references, results, strict=True):
            pairs = self._wanted.get(_key(cited), set()) & self._asker.failures.keys()
            reasons = {pair[0]: self._asker.failures[pair] for pair in sorted(pairs)}
            if result.verdict == "verified":  # Then only a retraction may have been missed.
                reasons = {name: why for name, why in reasons.items() if needs.knows_retractions(name)}
            if reasons:
                listed = "; ".join(f"{name} ({reason})" for name, reason in reasons.items())
                result.findings.append(finding("work", "source-unavailable", f"No answer from {listed}."))
        return results
