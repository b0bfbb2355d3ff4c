"""Wikidata as it is downloaded: entity JSON, dump lines and RDF."""
