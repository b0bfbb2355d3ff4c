"""Readers of papers: PDF, pictures, Word, LaTeX and running text."""
