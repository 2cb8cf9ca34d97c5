"""The charts of a regression."""
