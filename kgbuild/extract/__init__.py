"""The document-level model: mentions, coreference, salient entities and relations."""
