"""Selling a block of shares, after Almgren and Chriss: haste moves the price, and delay is risky.

In state (t, q), sell u and keep q′ = q − u. The price then moves by ξ = ±1, and the reward is

    −impact·u² − permanent·u·q′ + sigma·ξ·q′ − risk·sigma²·q′²
"""

import numpy as np

from core import limits
from core.arrays import frozen
from core.mdp import MDP, check_size
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Schedule
from core.worlds.outcomes import columns
from core.worlds.world import Blueprint


def build(
    risk: float, impact: float, permanent: float, sigma: float, shares: int, periods: int
) -> tuple[MDP, Schedule]:
    amounts = np.arange(shares + 1)
    limits.check("transitions", 2 * periods * len(amounts) ** 2, limits.TRANSITIONS)
    check_size(periods * len(amounts), (periods - 1) * len(amounts) ** 2)
    # One state at the start, one for each amount in each later period, and one at the end.
    time = np.concatenate([[0], np.arange(1, periods).repeat(len(amounts)), [periods]])
    held = np.concatenate([[shares], np.tile(amounts, periods - 1), [0]])
    t, q, u, xi = time[:, None, None], held[:, None, None], amounts[:, None], np.array([1, -1])
    kept = q - u
    table = columns(
        np.where(t < periods - 1, kept >= 0, (kept == 0) & (t < periods)),  # the last sells all
        next_state=1 + t * len(amounts) + kept,
        probability=0.5,
        reward=-impact * u**2
        - permanent * u * kept
        + sigma * xi * kept
        - risk * (sigma * kept) ** 2,
    )
    mdp = MDP.from_arrays(
        states=[f"t{t}/q{q}" for t, q in zip(time.tolist(), held.tolist(), strict=True)],
        actions=[str(amount) for amount in range(shares + 1)],
        **table,
        terminal=[len(time) - 1],
        start=time == 0,
    )
    return mdp, Schedule(time=frozen(time), shares=frozen(held), sold=frozen(amounts))


EXECUTION = Blueprint(
    "execution",
    "Sell shares: haste moves the price, and delay is risky.",
    build,
    parameters=(
        Option("risk", 0.0, "the aversion to holding shares while prices move", 0, 100, step=0.1),
        Option("impact", 1.0, "the passing effect of a sale on its own price", 0, 100, step=0.1),
        Option("permanent", 0.0, "the lasting effect of a sale on the price", 0, 100, step=0.1),
        Option("sigma", 1.0, "the price's move in one period", 0, 100, step=0.1),
        Option("shares", 12, "the shares to sell", 1, 1000, "integer", step=1),
        Option("periods", 4, "the periods in which to sell them", 1, 1000, "integer", step=1),
    ),
    demo=Demo(("q-learning", "simulator-model"), metric="rms_error"),
)
