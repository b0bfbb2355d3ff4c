"""Verdicts on claims, part by part."""
