"""Legends from a language model. Only `client` needs the `openai` package or a network."""
