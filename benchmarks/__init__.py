"""Timings of the library and the course. Run them with ``python -m benchmarks``."""
