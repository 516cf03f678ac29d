"""Growing wealth in a market with two regimes. Without a cost, the best weight is Kelly's.

In state (regime, h), choose the weight f of the risky asset. It moves by X = ±50%, the regime
may change, and the reward is ln(1 + fX) − cost·|f − h|.
"""

import numpy as np

from core.arrays import frozen
from core.mdp import MDP
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Regimes
from core.worlds.outcomes import columns
from core.worlds.world import Blueprint

REGIMES = ("bull", "bear")
WEIGHTS = frozen(np.arange(6) / 5)
# The four outcomes of a period.
RISES = np.array([True, True, False, False])
PERSISTS = np.array([True, False, True, False])


def build(
    bull_up: float, bear_up: float, bull_stays: float, bear_stays: float, cost: float
) -> tuple[MDP, Regimes]:
    ups, stays = (bull_up, bear_up), (bull_stays, bear_stays)
    regime, held = np.arange(2).repeat(len(WEIGHTS)), np.tile(WEIGHTS, 2)
    now, h, f = regime[:, None, None], held[:, None, None], WEIGHTS[:, None]
    up, stay = np.array(ups)[now], np.array(stays)[now]
    table = columns(
        True,
        next_state=np.where(PERSISTS, now, 1 - now) * len(WEIGHTS)
        + np.arange(len(WEIGHTS))[:, None],
        probability=np.where(RISES, up, 1 - up) * np.where(PERSISTS, stay, 1 - stay),
        reward=np.log1p(f * np.where(RISES, 0.5, -0.5)) - cost * np.abs(f - h),
    )
    actions = [f"{weight:g}" for weight in WEIGHTS]
    mdp = MDP.from_arrays(
        states=[f"{name}/{weight}" for name in REGIMES for weight in actions],
        actions=actions,
        **table,
        start=(regime == 0) & (held == 0),
        gamma=0.9,
    )
    return mdp, Regimes(
        names=REGIMES,
        up=ups,
        persists=stays,
        regime=frozen(regime),
        held=frozen(held),
        weights=WEIGHTS,
    )


PORTFOLIO = Blueprint(
    "portfolio",
    "Choose how much to risk in a bull or a bear market.",
    build,
    parameters=(
        Option("bull_up", 0.7, "the chance that the asset rises in a bull market", 0, 1),
        Option("bear_up", 0.45, "the chance that it rises in a bear market", 0, 1),
        Option("bull_stays", 0.9, "the chance that a bull market lasts another period", 0, 1),
        Option("bear_stays", 0.8, "the chance that a bear market does", 0, 1),
        Option("cost", 0.0, "the cost of changing the weight by 1", 0, 10),
    ),
    demo=Demo(("q-learning", "simulator-model")),
)
