"""Connections to live services, dumps, web pages and Neo4j. A shared graph's own are in `store.remote`."""
