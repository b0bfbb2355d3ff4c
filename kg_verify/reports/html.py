"""Results as one HTML file that loads nothing and runs no script."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

import jinja2

from kg_verify.model import Answer, Paper
from kg_verify.normalise import authors
from kg_verify.reports import summary
from kg_verify.reports.overview import Overview
from kg_verify.reports.summary import Dates, PaperTally


def environment(*loaders: jinja2.BaseLoader) -> jinja2.Environment:
    """With the reports' templates, and those of any other loaders."""
    every = jinja2.ChoiceLoader([jinja2.PackageLoader(__package__, ""), *loaders])
    made = jinja2.Environment(loader=every, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    made.globals.update(summary=summary, people=authors.display)
    return made


def _macros(name: str) -> Any:
    return environment().get_template(name).module


def answers(found: list[Answer]) -> str:
    return str(_macros("attribution.html").page([sentence for answer in found for sentence in answer.sentences]))


def report(papers: Iterable[Paper], dates: Dates) -> Iterator[str]:
    parts = _macros("report.html")
    # The ranking comes first and is known last, so the papers wait on disk.
    with tempfile.TemporaryFile() as spool:
        kept: list[tuple[PaperTally, int, int, int]] = []
        overview = Overview()
        for paper in papers:
            overview.add(paper)
            results = sorted(paper.results, key=summary.urgency)
            section = str(parts.paper(len(kept), paper, results)).encode(errors="replace")
            kept.append((PaperTally.of(paper), len(kept), spool.tell(), spool.write(section)))
        kept.sort(key=lambda entry: entry[0].need)
        ranked = [(number, tally) for tally, number, _, _ in kept]
        counts = summary.total([tally for _, tally in ranked])
        yield str(parts.top(ranked, counts, overview, date.today(), summary.as_of(dates())))
        for _, _, offset, size in kept:
            spool.seek(offset)
            yield spool.read(size).decode()
    yield "</main></body></html>\n"
