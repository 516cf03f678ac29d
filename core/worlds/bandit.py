"""The ten-armed testbed (Sutton and Barto, section 2.3). Each pull is an episode of one step.

Exercise 2.5, where the arms start equal and wander apart, is spread = 0 and drift = 0.01.
"""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.arms import Draw
from core.worlds.common import Built, Demo
from core.worlds.layouts import DONE, Bandit
from core.worlds.world import Blueprint


def build(mean: float, arms: int, spread: float, drift: float) -> Built:
    rows = [Row("pull", str(arm), DONE, reward=mean, noise=1) for arm in range(1, arms + 1)]
    return Built(MDP.from_rows(rows, terminal=[DONE]), Bandit(), draw=Draw(mean, spread, drift))


BANDIT = Blueprint(
    "bandit",
    "Find the arm that pays best, from noisy rewards.",
    build,
    parameters=(
        Option("mean", 0.0, "the mean of the arms' values", -1000, 1000, step=1),
        Option("arms", 10, "the arms to choose from", 2, 1000, "integer", step=1),
        Option("spread", 1.0, "the standard deviation of the arms' values", 0, 1000, step=0.25),
        Option("drift", 0.0, "the same for each value's change in a step", 0, 10, step=0.01),
    ),
    demo=Demo(
        ("q-learning:alpha=1/n", "ucb"),
        metric="reward",
        episodes=1000,
    ),
)
