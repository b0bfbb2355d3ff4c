"""The graph as a property graph in Neo4j, and a user's own property graph as facts."""
