"""Brings a source up to date with its dump."""
