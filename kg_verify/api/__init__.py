"""The public operations. What only some of them need is imported by those, since start-up time is part of a check."""

from kg_verify.api.attributing import attribute, attribute_file
from kg_verify.api.extracting import extract, extract_papers
from kg_verify.api.graph import Graph, open_graph, open_sample, save_sample
from kg_verify.api.paths import graph_folder
from kg_verify.api.writing import drop, load, refresh, rollback

__all__ = [
    "Graph",
    "attribute",
    "attribute_file",
    "drop",
    "extract",
    "extract_papers",
    "graph_folder",
    "load",
    "open_graph",
    "open_sample",
    "refresh",
    "rollback",
    "save_sample",
]
