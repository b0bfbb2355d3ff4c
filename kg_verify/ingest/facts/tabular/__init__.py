"""Tables and JSON as they are published."""
