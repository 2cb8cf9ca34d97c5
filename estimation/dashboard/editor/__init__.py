"""Editing a scenario."""
