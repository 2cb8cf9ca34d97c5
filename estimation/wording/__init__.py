"""Results as sentences and tables of text."""
