"""The operations that the web app, the HTTP API and the agent tools share, run in worker processes."""
