"""Loads facts about anything, from RDF, tables and prose."""
