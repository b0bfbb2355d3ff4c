"""Judges statements against the graph."""
