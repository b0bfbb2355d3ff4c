"""Settles what the sources say of a work."""
