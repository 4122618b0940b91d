"""Run chalkproof beside its peers: `python -m benchmarks`."""
