"""Groups that share a population, whose centre and spread are integrated out."""
