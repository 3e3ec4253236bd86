"""The table model: from a paper's tables to their legends."""
