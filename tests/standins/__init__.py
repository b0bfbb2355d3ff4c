"""Loopback servers that answer as the live services are documented to, faults included."""
