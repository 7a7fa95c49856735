"""Run `python -m benchmarks --help` in the checkout. docs/performance.md has the method."""
