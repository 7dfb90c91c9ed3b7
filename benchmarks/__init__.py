"""Measurements of speed, memory and statistics. Run one as `python -m benchmarks.NAME`."""
