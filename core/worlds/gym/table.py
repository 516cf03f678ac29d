"""Gymnasium's table `P[s][a] = [(probability, next state, reward, done), ...]` as an MDP.

There `done` belongs to a transition; here an episode ends in a terminal state. So a state that
play enters only with `done` becomes terminal, and whatever rows it has are dropped. If play also
goes on from such a state, its `done` transitions lead to one extra state instead.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isclose
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Discrete

from core import limits
from core.errors import InputError
from core.mdp import MDP, Row, start_odds
from core.worlds.outcomes import added_up

GAMMA = 0.99
DONE = "done"
_TRIAL_STEPS = 300
_TRIAL_RESETS = 1000

Table = dict[int, dict[int, list[tuple[float, int, float, bool]]]]


def mdp_of(env: Env[Any, Any]) -> MDP:
    table = _table(env)
    start = _start(env, table)
    _check_against_play(env, table)

    in_play = _in_play(table, start)
    outcomes = [(s, a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    ended_in = {s2 for *_, s2, _, done in outcomes if done}
    terminal = (ended_in | {s for s in table if not table[s]}) - in_play
    rows = added_up(
        Row(str(s), str(a), DONE if done and s2 in in_play else str(s2), p, r)
        for s, a, p, s2, r, done in outcomes
        if s not in terminal
    )
    extra = [DONE] if any(row.next_state == DONE for row in rows) else []
    mdp = MDP.from_rows(
        rows, terminal=[*map(str, terminal), *extra], gamma=GAMMA, states=list(map(str, table))
    )
    weights = [start.get(s, 0.0) for s in table] + [0.0] * len(extra)
    return replace(mdp, start=start_odds(mdp.states, mdp.terminal, weights))


def _items(rows: Any) -> Iterable[tuple[Any, Any]]:
    return sorted(rows.items()) if isinstance(rows, Mapping) else enumerate(rows)


def _table(env: Env[Any, Any]) -> Table:
    """P in plain Python numbers, without the outcomes that cannot happen."""
    P = getattr(env.unwrapped, "P", None)
    spaces = (env.observation_space, env.action_space)
    if P is None or not all(isinstance(space, Discrete) for space in spaces):
        raise InputError("It has no transition table (P), so its exact values cannot be known.")
    limits.check("states", len(P), limits.STATES)
    return {
        int(s): {
            int(a): [(float(p), int(s2), float(r), bool(done)) for p, s2, r, done in outcomes if p]
            for a, outcomes in _items(actions)
            if len(outcomes)
        }
        for s, actions in _items(P)
    }


def _start(env: Env[Any, Any], table: Table) -> dict[int, float]:
    odds = getattr(env.unwrapped, "initial_state_distrib", None)
    if odds is not None:
        if not np.sum(odds) > 0:
            raise InputError("It has no state to start in.")
        return {s: float(p) for s, p in zip(table, odds, strict=True) if p}
    seen = {int(env.reset(seed=None if i else 0)[0]) for i in range(_TRIAL_RESETS)}
    if len(seen) > 1:
        raise InputError("It starts at random, and does not give the odds (initial_state_distrib).")
    return dict.fromkeys(seen, 1.0)


def _in_play(table: Table, start: Iterable[int]) -> set[int]:
    """The states in which an agent can be asked to act."""
    found, frontier = set(start), list(start)
    while frontier:
        for outcomes in table[frontier.pop()].values():
            new = {s2 for _, s2, _, done in outcomes if not done} - found
            found |= new
            frontier += new
    return found


def _check_against_play(env: Env[Any, Any], table: Table) -> None:
    """Refuse an environment whose `step` does something that its table leaves out."""
    inner: Any = env.unwrapped
    # Too rare for a short trial to meet, so it is asked for by name.
    if getattr(inner, "fickle_passenger", False) and getattr(inner, "fickle_probability", 1):
        raise InputError(
            "Its table does not describe it: a fickle passenger changes destination, "
            "which the table leaves out. Use fickle_passenger=false."
        )
    s = int(env.reset(seed=0)[0])
    for draw in np.random.default_rng(0).random(_TRIAL_STEPS):
        a = list(table[s])[int(draw * len(table[s]))]
        s2, r, done, truncated, _ = env.step(a)
        if not any(
            (to, ends) == (s2, done) and isclose(pays, float(r), rel_tol=1e-6)
            for _, to, pays, ends in table[s][a]
        ):
            raise InputError(
                f"Its table does not describe it: action {a} in state {s} led to {s2} with the "
                f"reward {r} and terminated={done}, which the table leaves out."
            )
        s = int(env.reset()[0] if done or truncated else s2)
