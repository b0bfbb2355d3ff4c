"""The RDF store, its search index and their generations on disk."""
