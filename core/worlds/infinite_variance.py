"""Sutton and Barto, Example 5.5: ordinary importance sampling can have infinite variance.

Always going left is worth exactly 1. Seen from random moves, an episode of k lefts has the
importance ratio 2^k, which grows too fast for the rarity of long episodes to make up for it.
"""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint


def build(p: float) -> tuple[MDP, Chain]:
    rows = [Row("s", "left", "s", p), Row("s", "left", "win", 1 - p, 1), Row("s", "right", "end")]
    return MDP.from_rows(rows, terminal=["win", "end"], states=["win", "s", "end"]), Chain()


INFINITE_VARIANCE = Blueprint(
    "infinite-variance",
    "One loop, on which importance sampling may never settle.",
    build,
    parameters=(Option("p", 0.9, "the chance that left stays put", 0, 0.99),),
    demo=Demo(("off-policy-mc:sampling=ordinary,visits=first",), policy="left"),
)
