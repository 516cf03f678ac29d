"""The recycling robot (Sutton and Barto, Example 3.3).

The book leaves its numbers open. Its α and β are `stays_high` and `stays_low` here, since alpha
is a learner's step size.
"""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint

RESCUE = -3  # for a robot whose battery runs flat; it is then recharged


def build(stays_low: float, stays_high: float, search: float, wait: float) -> tuple[MDP, Chain]:
    rows = [
        Row("high", "search", "high", stays_high, search),
        Row("high", "search", "low", 1 - stays_high, search),
        Row("high", "wait", "high", reward=wait),
        Row("low", "search", "low", stays_low, search),
        Row("low", "search", "high", 1 - stays_low, RESCUE),
        Row("low", "wait", "low", reward=wait),
        Row("low", "recharge", "high"),
    ]
    return MDP.from_rows(rows, start=["high"], gamma=0.9), Chain()


RECYCLING_ROBOT = Blueprint(
    "recycling-robot",
    "Search for cans, wait for them, or recharge the battery.",
    build,
    parameters=(
        Option("stays_low", 0.4, "the chance that a low battery outlasts a search", 0, 1),
        Option("stays_high", 0.7, "the chance that a high battery stays high in a search", 0, 1),
        Option("search", 2.0, "the reward for searching", -100, 100, step=0.5),
        Option("wait", 1.0, "the reward for waiting", -100, 100, step=0.5),
    ),
    demo=Demo(("value-iteration",), policy="optimal"),
)
