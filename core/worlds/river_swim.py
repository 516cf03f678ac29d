"""River swim, in Osband's version: a small sure reward downstream hides a large one upstream."""

from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint


def build(p: float, states: int) -> tuple[MDP, Chain]:
    last = states - 1
    rows = []
    for s in range(states):
        rows.append(Row(str(s), "left", str(max(s - 1, 0)), reward=0.005 if s == 0 else 0))
        back_stay_on = {0: (0, 0.4, 0.6), last: (0.4, 0.6, 0)}.get(s, (0.05, 0.95 - p, p))
        for to, chance in enumerate(back_stay_on, s - 1):
            if chance:
                rows.append(Row(str(s), "right", str(to), chance, reward=1 if s == last else 0))
    return MDP.from_rows(rows, start=["0"]), Chain()


RIVER_SWIM = Blueprint(
    "river-swim",
    "Swim upstream to a large reward, or rest for a tiny one.",
    build,
    parameters=(
        Option("p", 0.35, "the chance of gaining on the current in midstream", 0, 0.95),
        Option("states", 6, "the length of the river", 2, 1000, "integer", step=1),
    ),
    demo=Demo(("ucbvi", "q-learning"), metric="regret"),
    horizon=20,
)
