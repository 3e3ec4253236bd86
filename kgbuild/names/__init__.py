"""What every stage knows of names: their words, spellings and usual forms."""
