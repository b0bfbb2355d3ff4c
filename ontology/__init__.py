"""The vocabulary, shapes, source authority and seed venues, in Turtle."""
