"""A graph on servers: its triples in a SPARQL store, and its index in OpenSearch."""
