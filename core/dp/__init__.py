"""Dynamic programming: answers computed from the known table."""

from core.dp.bellman import ties, weighted_sum
from core.dp.exact.answers import improvements, read_policy, solve, solve_soft
from core.dp.exact.evaluate import evaluate_many, occupancy, reachable
from core.dp.exact.solution import Solution

__all__ = [
    "Solution",
    "evaluate_many",
    "improvements",
    "occupancy",
    "reachable",
    "read_policy",
    "solve",
    "solve_soft",
    "ties",
    "weighted_sum",
]
