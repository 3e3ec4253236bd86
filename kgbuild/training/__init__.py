"""Corpora, distant supervision, training and evaluation."""
