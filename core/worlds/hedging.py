"""Hedging a call that we have sold, on a binomial tree. Without a cost, the best hedge is delta.

Holding h, choose the hedge h′. The price S and the call's price C then move, and the reward is
−(h′ΔS − ΔC)² − cost·S·|h′ − h|. The hedge held matters, and is in the state, only with a cost.
"""

import numpy as np

from core.arrays import frozen
from core.mdp import MDP, Row
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Tree
from core.worlds.world import Blueprint

STRIKE = 100.0  # and the price at the start
MOVE = 2.0
PERIODS = 4
HEDGES = (0.0, 0.25, 0.5, 0.75, 1.0)


def price(t: int, ups: int) -> float:
    return STRIKE + MOVE * (2 * ups - t)


def call(t: int, ups: int) -> float:
    """The risk-neutral price: with no interest and equal moves, up and down weigh the same."""
    if t == PERIODS:
        return max(price(t, ups) - STRIKE, 0.0)
    return (call(t + 1, ups + 1) + call(t + 1, ups)) / 2


def delta(t: int, ups: int) -> float:
    return (call(t + 1, ups + 1) - call(t + 1, ups)) / (2 * MOVE) if t < PERIODS else 0.0


def build(p: float, cost: float) -> tuple[MDP, Tree]:
    def holds(t: int) -> bool:
        return cost > 0 and t < PERIODS

    def name(t: int, ups: int, h: float) -> str:
        return f"t{t}/u{ups}" + (f"/h{h:g}" if holds(t) else "")

    nodes = [(t, ups) for t in range(PERIODS + 1) for ups in range(t + 1)]
    C = {node: call(*node) for node in nodes}
    states = [(t, ups, h) for t, ups in nodes for h in (HEDGES if t and holds(t) else [0.0])]
    rows = []
    for t, ups, h in states[: -PERIODS - 1]:
        for hedge in HEDGES:
            fee = cost * price(t, ups) * abs(hedge - h)
            for after, chance, move in ((ups + 1, p, MOVE), (ups, 1 - p, -MOVE)):
                miss = hedge * move - (C[t + 1, after] - C[t, ups])
                to = name(t + 1, after, hedge)
                rows.append(Row(name(t, ups, h), f"{hedge:g}", to, chance, 0 - miss**2 - fee))
    names = [name(*state) for state in states]
    mdp = MDP.from_rows(rows, terminal=names[-PERIODS - 1 :], start=names[:1], states=names)

    time, up_moves, held = (frozen(np.array(column)) for column in zip(*states, strict=True))
    S, calls, deltas = (
        frozen(np.array([f(t, ups) for t, ups, _ in states])) for f in (price, call, delta)
    )
    return mdp, Tree(
        strike=STRIKE,
        time=time,
        ups=up_moves,
        price=S,
        call=calls,
        delta=deltas,
        held=held if cost > 0 else None,
        hedges=frozen(np.array(HEDGES)),
    )


HEDGING = Blueprint(
    "hedging",
    "Hedge a call that you have sold, on a binomial tree.",
    build,
    parameters=(
        Option("p", 0.5, "the chance that the price moves up", 0, 1),
        Option("cost", 0.0, "the cost of a trade, as a share of its value", 0, 1, step=0.005),
    ),
    # From 0, Q-learning's values would begin exact.
    demo=Demo(("q-learning:initial=1", "sarsa"), metric="start_gap"),
)
