"""Holds sentences against the passages of texts, with neural models."""
