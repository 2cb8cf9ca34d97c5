"""Several groups against each other."""
