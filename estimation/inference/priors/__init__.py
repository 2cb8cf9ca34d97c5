"""Stating, revising and questioning a prior."""
