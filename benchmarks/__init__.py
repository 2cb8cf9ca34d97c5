"""Timings. `python -m benchmarks [SECTION ...]` prints them; docs/performance.md explains them."""
