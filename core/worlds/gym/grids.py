"""Maps for the Gymnasium environments whose states are the cells of one."""

from typing import Any

import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv

from core.arrays import frozen
from core.mdp import MDP
from core.worlds.layouts import MOVES, START, Grid, Layout


def layout_of(env: Any, mdp: MDP) -> Layout:
    """Gymnasium numbers every cell, so here a cliff cell has a state, though none leads to it."""
    if isinstance(env, FrozenLakeEnv):
        marks = np.array(env.desc, dtype="U1")
        marks[marks == "F"] = ""
        moves = ("left", "down", "right", "up")
        entered = marks.ravel()[np.minimum(mdp.next_state, marks.size - 1)]
        paid, jumps = {mark: mdp.reward[entered == mark] for mark in "GH"}, {}
    elif isinstance(env, CliffWalkingEnv):
        marks, jumps = np.full(env.shape, ""), {"C": START}
        marks[-1] = [START, *"C" * (env.shape[1] - 2), "G"]
        # Only a fall leads to the start from further than the next cell.
        row, column = np.divmod(mdp.pair_state[mdp.outcome_pair], marks.shape[1])
        fell = (mdp.next_state == env.start_state_index) & (row == 2) & (column > 0)
        paid = dict.fromkeys(jumps, mdp.reward[fell])
        moves = ("up", "right", "down", "left")
    else:
        return Layout()
    if (mdp.n_states, len(mdp.actions)) != (marks.size, len(moves)):  # a subclass may differ
        return Layout()
    # A wrapper or a subclass may have changed what the marks pay, or where play starts.
    rewards = {mark: float(r[0]) for mark, r in paid.items() if r.any() and (r == r[0]).all()}
    if not jumps:
        marks[marks == START] = ""
        marks[(marks == "") & (mdp.start.reshape(marks.shape) > 0)] = START
    return Grid(
        cells=frozen(np.arange(marks.size).reshape(marks.shape)),
        marks=frozen(marks),
        rewards=rewards,
        jumps=jumps,
        directions=tuple(MOVES[move] for move in moves),
    )
