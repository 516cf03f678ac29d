"""Dynamic programming: answers computed from the known table."""
