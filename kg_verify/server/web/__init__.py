"""The web app, the JSON API and the SPARQL endpoint."""
