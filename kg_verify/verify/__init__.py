"""Verdicts on references, papers, claims and attributed sentences."""
