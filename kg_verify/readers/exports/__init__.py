"""Readers of formats that give each field by name."""
