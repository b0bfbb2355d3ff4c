"""Pure functions that clean and compare one kind of value each."""
