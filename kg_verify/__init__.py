"""Checks references against a knowledge graph, offline, with evidence for every verdict. See docs/python.md."""

from kg_verify.api import Graph, drop, extract, extract_papers, load, open_graph, open_sample
from kg_verify.ingest.options import LoadOptions
from kg_verify.model import (
    FLAGGED,
    Correction,
    Explanation,
    Finding,
    KgVerifyError,
    LoadReport,
    Paper,
    Reference,
    Result,
    Status,
    Verdict,
    Work,
)

__all__ = [
    "FLAGGED",
    "Correction",
    "Explanation",
    "Finding",
    "Graph",
    "KgVerifyError",
    "LoadOptions",
    "LoadReport",
    "Paper",
    "Reference",
    "Result",
    "Status",
    "Verdict",
    "Work",
    "drop",
    "extract",
    "extract_papers",
    "load",
    "open_graph",
    "open_sample",
]
