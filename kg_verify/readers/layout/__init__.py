"""Finds the references in lines of text, by their layout."""
