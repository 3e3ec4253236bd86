"""The web pages and the SPARQL endpoint. They show what `browse` and `graph` return."""
