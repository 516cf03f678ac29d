"""What every form shares: names, the start, and states that turn out to be terminal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from core.arrays import Floats, frozen, offsets
from core.errors import InputError, unknown
from core.language import tr
from core.mdp import MDP, start_distribution
from core.toml_files import at
from core.worlds.outcomes import check_sum


def names_of(things: Iterable[object], kind: str) -> list[str]:
    """`str` of each, which must tell them apart."""
    names = [str(thing) for thing in things]
    if len(set(names)) < len(names):
        seen = set()
        for name in names:
            if name in seen:
                raise InputError(f"Two {kind} have the name {name[:60]!r}.")
            seen.add(name)
    return names


def weights_of(given: Any, states: Sequence[str], key: str) -> Floats:
    """A weight for each state, from one state, a list of states, a dict of chances or a vector."""
    given = given.tolist() if isinstance(given, np.ndarray) else given
    index = {name: s for s, name in enumerate(states)}
    by_number = not any(name.isdecimal() for name in states)  # else 1 could mean two states

    def place(state: object) -> int:
        if str(state) in index:
            return index[str(state)]
        if by_number and isinstance(state, Integral) and 0 <= int(state) < len(states):
            return int(state)
        raise unknown("state", str(state), states)

    weights = np.zeros(len(states))
    with at(key):
        if isinstance(given, Mapping):
            for state, p in given.items():
                if not isinstance(p, Real):
                    raise InputError(
                        f"The chance of {str(state)!r} must be a number, not {p!r:.40}."
                    )
                weights[place(state)] += float(p)
        elif isinstance(given, str) or not isinstance(given, Iterable) or str(given) in index:
            weights[place(given)] = 1
            return weights
        elif _is_vector(given := list(given), index):
            weights[:] = given
        else:
            np.add.at(weights, np.array([place(state) for state in given], np.int64), 1)
            return weights
        if key == "start":
            check_sum(float(weights.sum()))
    return weights


def _is_vector(given: list[Any], index: Mapping[str, int]) -> bool:
    """Whether a list has a number for each state, and is not a list of states."""
    if len(given) != len(index) or not all(isinstance(x, Real | np.bool_) for x in given):
        return False
    if not all(isinstance(x, Integral) and not isinstance(x, bool) for x in given):
        return set(map(str, given)) != index.keys()
    if sorted(given) == [0, 1]:
        raise InputError(
            f"{given} may list two states, or give each a weight. "
            "Name one state, or write the weights as 1.0 and 0.0."
        )
    return set(given) <= {0, 1}


def finished(mdp: MDP, start: Any = None, terminal: Any = None) -> MDP:
    """Episodes end in `terminal`, and in every absorbing state that pays nothing.

    Without `start`, they begin in any other state.
    """
    state = mdp.pair_state[mdp.outcome_pair]
    ends = np.ones(mdp.n_states, dtype=bool)
    ends[state[(mdp.next_state != state) | (mdp.reward != 0)]] = False
    if terminal is not None:
        ends |= weights_of(terminal, mdp.states, "terminal") != 0
    if ends.all():
        raise InputError(tr("Every state is terminal, or only loops and pays nothing."))
    weights = None if start is None else weights_of(start, mdp.states, "start")
    mdp = replace(mdp, start=start_distribution(mdp.states, ends, weights))
    if np.array_equal(ends, mdp.terminal):
        return mdp
    pairs, outcomes = ~ends[mdp.pair_state], ~ends[state]
    return replace(
        mdp,
        first_pair=frozen(offsets(mdp.n_actions * ~ends)),
        pair_action=frozen(mdp.pair_action[pairs]),
        first_outcome=frozen(offsets(np.diff(mdp.first_outcome)[pairs])),
        probability=frozen(mdp.probability[outcomes]),
        next_state=frozen(mdp.next_state[outcomes]),
        reward=frozen(mdp.reward[outcomes]),
    )
