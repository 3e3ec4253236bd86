"""The store as a graph: read-only SQL and SPARQL, named queries and exports."""
