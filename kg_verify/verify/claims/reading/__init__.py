"""Reads a sentence as statements. The graph guides it, so it need not understand every word."""
