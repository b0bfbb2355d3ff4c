"""Results written for people and programs."""
