"""Train the table model from labelled tables."""
