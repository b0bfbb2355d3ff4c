"""A graph in a local folder: Oxigraph and Tantivy, in generations."""
