"""Finds the records that a citation refers to."""
