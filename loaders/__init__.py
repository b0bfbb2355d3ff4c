"""One module a source. Each offers `FORMATS` through the entry-point group `kg_verify.sources`."""
