"""Puts questions to the services side by side, and writes what comes back into the live records."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from kg_verify.ingest import formats
from kg_verify.model import Record
from kg_verify.net.client import Client
from kg_verify.net.endpoints import Unavailable
from kg_verify.net.settings import Settings
from kg_verify.online import wikidata_api
from kg_verify.online.services import Service
from kg_verify.store.live_records import LiveRecords

# The records, and for each question whether the service had anything.
Answer = tuple[list[Record], dict[str, bool]]
_log = logging.getLogger(__name__)


class _Pending(NamedTuple):
    service: str
    questions: list[str]


class Asker:
    """Each service has its own threads. The live records are used by the calling thread only."""

    def __init__(self, live: LiveRecords, settings: Settings) -> None:
        modules = formats.loaders()
        self.services: dict[str, Service] = {n: m.SERVICE for n, m in modules.items() if hasattr(m, "SERVICE")}
        self.services[wikidata_api.ENDPOINT.name] = Service(wikidata_api.ENDPOINT)
        feeds = (module.FEED for module in modules.values() if hasattr(module, "FEED"))
        settings.expect({*self.services, *(endpoint.name for feed in feeds for endpoint in feed.endpoints)})
        clients = {name: Client(service.endpoint, settings) for name, service in self.services.items()}
        self.clients = {name: client for name, client in clients.items() if client.enabled}
        self._live = live
        self._threads = {name: ThreadPoolExecutor(client.limits.concurrency) for name, client in self.clients.items()}
        self._pending: dict[Future[Answer], _Pending] = {}
        self._open: set[tuple[str, str]] = set()
        self._booked = dict.fromkeys(self.clients, 0)
        # Why a service did not answer a question in this run.
        self.failures: dict[tuple[str, str], str] = {}

    def close(self) -> None:
        for name, client in self.clients.items():
            self._threads[name].shutdown(wait=False, cancel_futures=True)
            client.close()

    def begin(self) -> None:
        self.failures = {}
        for name, client in self.clients.items():
            client.revive()
            self.book(name)

    def book(self, name: str) -> None:
        """Shares the day's spending with other runs."""
        client = self.clients[name]
        if client.limits.daily is not None:
            spent = client.spent
            total = self._live.spend(name, spent - self._booked[name])
            client.count(total - spent)
            self._booked[name] = total

    @property
    def outstanding(self) -> int:
        return len(self._pending)

    def asked(self, service: str, question: str) -> bool:
        """Whether there is nothing to gain from asking."""
        return service not in self.clients or (service, question) in self.failures or (
            service in self._live.answers(question)
        )  # fmt: skip

    def ask(self, service: str, questions: Iterable[str], work: Callable[[Client], Answer]) -> None:
        """Starts on questions, unless they are under way."""
        if fresh := [question for question in questions if (service, question) not in self._open]:
            self._open.update((service, question) for question in fresh)
            self._pending[self._threads[service].submit(work, self.clients[service])] = _Pending(service, fresh)

    def answered(self) -> Iterator[list[str]]:
        """The questions that are done with, as they come. More may be asked meanwhile."""
        while self._pending:
            for future in wait(self._pending, return_when=FIRST_COMPLETED).done:
                service, questions = self._pending.pop(future)
                self._open.difference_update((service, question) for question in questions)
                try:
                    records, answers = future.result()
                except Unavailable as error:
                    _log.debug("%s", error)
                    self.failures.update(((service, question), error.reason) for question in questions)
                else:
                    self._live.remember(self.services[service].loader or service, records, service, answers)
                self.book(service)
                yield questions
