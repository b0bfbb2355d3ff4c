"""Readers of reference lists: BibTeX, .bbl, and the exports of reference managers and databases."""
