"""What the web app's pages are made of, beyond the results themselves."""

from pathlib import Path

import jinja2

from kg_verify.model import Paper
from kg_verify.readers import signatures
from kg_verify.reports import html, profile_text, status_text, why_text
from kg_verify.reports.overview import Overview
from kg_verify.reports.summary import PaperTally, total, urgency
from kg_verify.reports.terminal import count
from kg_verify.reports.why_text import record_name
from kg_verify.store.user_query import MEDIA_TYPES
from kg_verify.verify.references import bibtex_output

__all__ = ["MEDIA_TYPES", "Overview", "PaperTally", "cuttings", "record_name", "templates", "total", "urgency"]


def templates(loader: jinja2.BaseLoader) -> jinja2.Environment:
    """An environment with the loader's templates, those of the reports, and the functions that word results."""
    made = html.environment(loader)
    made.globals.update(
        status_text=status_text, why_text=why_text, profile_text=profile_text, count=count, bibtex=bibtex_output.entry
    )
    return made


def cuttings(paper: Paper, most: int) -> dict[str, bytes]:
    """If the paper is a PDF: a picture of each reference where it stands, by its text, the problems first."""
    data = Path(paper.file).read_bytes()
    if not signatures.is_pdf(data):
        return {}
    from kg_verify.readers.documents import pdf

    cited = [result.reference for result in sorted(paper.results, key=urgency)[:most]]
    return {one.raw: png for one, png in zip(cited, pdf.cuttings(data, cited), strict=True) if png}
