"""Measuring learners against the exact answer, over many seeds. See docs/metrics.md."""
