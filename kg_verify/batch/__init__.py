"""Many inputs at once: folders, archives, workers and resuming."""
