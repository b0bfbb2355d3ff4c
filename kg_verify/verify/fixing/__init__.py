"""`fix`: `plans` decide what to change, `formats` write it, and `run` keeps it if the entry then is right."""
