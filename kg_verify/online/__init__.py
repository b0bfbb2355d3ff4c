"""Looks up in live services what the graph cannot settle."""
