"""Turn a folder of machine-learning papers into a knowledge graph of results."""

__version__ = "0.1.0"
