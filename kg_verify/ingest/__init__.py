"""From dump files to records in the graph."""
