"""HALLMARK on an empty graph with --online. The services are stand-ins that hold the corpus's records near each entry."""

import os
import tempfile
from collections import Counter
from pathlib import Path

import kg_verify
from benchmarks import accuracy, datasets
from kg_verify.link import candidates
from kg_verify.link.identity import Neighbourhood
from kg_verify.normalise import names
from kg_verify.readers.dispatch import read_one
from kg_verify.store.embedded import generation_reader
from kg_verify.verify.references import checker
from tests.standins import indexes, settings
from tests.standins.server import Server


def _works(texts, labels):
    """The real registries know a right reference's identifiers, so they are added where the corpus lacks them."""
    with generation_reader.opened(datasets.graph()) as graph:
        near = Neighbourhood(graph)
        near.fetch(iri for text in texts for iri in candidates.seeds(near, read_one(text)))
        right = (read_one(text) for text, wrong in zip(texts, labels, strict=True) if not wrong)
        for result in checker.check(right, graph):
            if result.work and not result.flagged:
                record = near.records[result.work.sources[0].record]
                record.doi, record.arxiv = (
                    record.doi or result.reference.doi or "",
                    record.arxiv or result.reference.arxiv or "",
                )
    for r in near.records.values():
        within = (
            "semantic-scholar openalex "
            + "dblp" * (r.type != "preprint")
            + " arxiv" * bool(r.arxiv)
            + " crossref doi" * bool(r.doi)
        )
        people = tuple(map(names.display, r.people))
        yield indexes.Work(
            r.title, within, people, r.year, r.venue.name if r.venue else "", r.type == "paper", r.doi, r.arxiv
        )


def main():
    texts, labels = zip(*datasets.citations("hallmark-dev"), strict=True)
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        indexes.serve(server, list(_works(texts, labels)))
        os.environ["KG_VERIFY_SETTINGS"] = str(file := Path(folder, "settings.toml"))
        # The cited addresses are real ones, and must not be fetched.
        file.write_text(settings.text(server, services={"web": {"enabled": False}, "openalex": {"daily": 10**6}}))

        def run(name, graph, chosen):
            server.log.clear()
            with kg_verify.open_graph(Path(folder, graph), online=True) as opened:
                verdicts = [result.verdict for result in opened.check_references(chosen)]
            print(f"{name}: {len(server.log)} requests {dict(Counter(request.service for request in server.log))}")
            return verdicts

        print(accuracy.scores(run("all", "all", texts), labels))
        run("all, again", "all", texts)
        for name, wrong in (("50 right references", 0), ("50 references, a tenth wrong", 5), ("a fifth wrong", 10)):
            chosen = []
            for identified, size in ((True, 30), (False, 20)):
                pool = [
                    (t, w)
                    for t, w in zip(texts, labels, strict=True)
                    if bool(read_one(t).doi or read_one(t).arxiv) == identified
                ]
                bad = wrong * size // 50
                chosen += [t for t, w in pool if w][:bad] + [t for t, w in pool if not w][: size - bad]
            run(f"{name}, 30 with identifiers", name, chosen)


if __name__ == "__main__":
    main()
