"""Checks many inputs at once: folders and archives, in worker processes, with a way to resume."""
