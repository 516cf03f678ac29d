"""Maps for the Gymnasium environments whose states are the cells of one."""

from typing import Any

import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv

from core.arrays import frozen
from core.mdp import MDP
from core.worlds import cliff
from core.worlds.grids import lay_out, read_marks
from core.worlds.layouts import MOVES, Grid, Layout


def layout_of(env: Any, mdp: MDP) -> Layout:
    """Gymnasium numbers every cell, so here a cliff cell has a state, though none leads to it."""
    if isinstance(env, FrozenLakeEnv):
        marks = np.array(env.desc, dtype="U1")
        marks[marks == "F"] = ""
        moves = ("left", "down", "right", "up")
        entered = marks.ravel()[np.minimum(mdp.next_state, marks.size - 1)]
        paid = {mark: mdp.reward[entered == mark] for mark in "GH"}
        rewards, jumps = {mark: float(r[0]) for mark, r in paid.items() if r.any()}, {}
    elif isinstance(env, CliffWalkingEnv):
        same = lay_out(read_marks(cliff.MAP), cliff.CELLS)
        marks, rewards, jumps = same.marks, dict(same.rewards), dict(same.jumps)
        moves = ("up", "right", "down", "left")
    else:
        return Layout()
    if (mdp.n_states, len(mdp.actions)) != (marks.size, len(moves)):  # a subclass of its own mind
        return Layout()
    return Grid(
        cells=frozen(np.arange(marks.size).reshape(marks.shape)),
        marks=frozen(marks),
        rewards=rewards,
        jumps=jumps,
        directions=tuple(MOVES[move] for move in moves),
    )
