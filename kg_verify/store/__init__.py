"""The graph: its triples, its search index, and the live records and decisions that are kept beside them."""
