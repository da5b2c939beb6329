"""Benchmarks. Each module has `measure()`, which yields its figures."""
