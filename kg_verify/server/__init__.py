"""Programs that keep running: the web app with its JSON API, and the tools for agents."""
