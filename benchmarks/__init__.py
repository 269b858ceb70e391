"""Benchmarks beside the peers. Run them with ``sh benchmarks/run``."""
