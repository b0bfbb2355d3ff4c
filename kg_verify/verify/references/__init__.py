"""Judges a reference against the resolved work."""
