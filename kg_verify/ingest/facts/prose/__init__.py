"""The steps from an English sentence to its triples. `from_prose` runs them."""
