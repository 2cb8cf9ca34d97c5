"""Data that are still to come."""
