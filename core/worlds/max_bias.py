"""Maximization bias (Sutton and Barto, Example 6.7): the best of many noisy guesses looks good.

A bet pays its mean ± 1, which is easy to follow by hand. The book's are normal, as with `normal=1`.
"""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint


def build(mean: float, actions: int, normal: int) -> tuple[MDP, Chain]:
    rows = [Row("A", "left", "B"), Row("A", "right", "stop")]
    for bet in (f"bet{i}" for i in range(1, actions + 1)):
        if normal:
            rows.append(Row("B", bet, "end", reward=mean, noise=1))
        else:
            rows += [Row("B", bet, "end", 0.5, mean + luck) for luck in (1, -1)]
    line = ["end", "B", "A", "stop"]
    return MDP.from_rows(rows, terminal=["end", "stop"], start=["A"], states=line), Chain()


MAX_BIAS = Blueprint(
    "max-bias",
    "Stop for nothing, or try noisy bets that lose on average.",
    build,
    parameters=(
        Option("mean", -0.1, "the mean reward of a bet", -10, 10),
        Option("actions", 10, "the bets on offer in B", 1, 1000, "integer", step=1),
        Option("normal", 0, "1 draws a bet's reward from N(mean, 1)", 0, 1, "integer", step=1),
    ),
    demo=Demo(("q-learning:alpha=0.1", "double-q:alpha=0.1"), metric="regret", episodes=300),
)
