"""The Lessons page. A lesson is one file here and one line in registry.py."""
