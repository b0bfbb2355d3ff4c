"""The public operations, and the only package that `cli` and `server` call.

What only some operations need is imported by those, since start-up time is part of a check.
"""

from kg_verify.api.attributing import attribute, attribute_file
from kg_verify.api.configuration import graph_folder, is_shared, online_by_default, own_config, project_config
from kg_verify.api.extracting import extract, extract_papers
from kg_verify.api.graph import Graph, open_graph, open_sample, save_sample
from kg_verify.api.previewing import preview
from kg_verify.api.writing import drop, load, refresh, repair, rollback
from kg_verify.files.decoding import InputFile
from kg_verify.ingest.options import LoadOptions, RefreshOptions
from kg_verify.readers.signatures import SOURCE_SUFFIXES
from kg_verify.resolve.work_versions import FIELDS
from kg_verify.review.deciding import needs_review
from kg_verify.review.settling import apply_decision
from kg_verify.store.embedded.soundness import is_damage
from kg_verify.store.reviews import subject_of, text_of
from kg_verify.verify.papers.inputs import OTHER_KIND
from kg_verify.verify.papers.runner import TIMEOUT
from kg_verify.verify.references.failing import FailOn, fails
from kg_verify.workers import Killable, log_for_debugging, spare_collections, worker_count

__all__ = [
    "FIELDS",
    "OTHER_KIND",
    "SOURCE_SUFFIXES",
    "TIMEOUT",
    "FailOn",
    "Graph",
    "InputFile",
    "Killable",
    "LoadOptions",
    "RefreshOptions",
    "apply_decision",
    "attribute",
    "attribute_file",
    "drop",
    "extract",
    "extract_papers",
    "fails",
    "graph_folder",
    "is_damage",
    "is_shared",
    "load",
    "log_for_debugging",
    "needs_review",
    "online_by_default",
    "open_graph",
    "open_sample",
    "own_config",
    "preview",
    "project_config",
    "refresh",
    "repair",
    "rollback",
    "save_sample",
    "spare_collections",
    "subject_of",
    "text_of",
    "worker_count",
]
