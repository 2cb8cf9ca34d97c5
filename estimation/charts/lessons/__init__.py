"""The pictures that only the lessons need."""
