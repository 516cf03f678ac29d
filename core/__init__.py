"""The headless library."""
