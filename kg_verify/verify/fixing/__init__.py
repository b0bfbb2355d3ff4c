"""`fix`: `plans` decide what to change, `formats` write it, and `file_fix` keeps it if the entry then is right."""
