"""An answer: values, action values, best actions and a policy, as arrays and by name."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, frozen
from core.dp.bellman import TIE_TOLERANCE, action_values, first_pairs, ties, weighted_sum
from core.errors import listing
from core.mdp import MDP


@dataclass(frozen=True, eq=False)
class Solution:
    """Where no value exists, the arrays hold NaN and the fields by name hold None."""

    mdp: MDP = field(repr=False)
    V: Floats  # over states
    Q: Floats = field(repr=False)  # over pairs
    best: Bools = field(repr=False)  # over pairs: every action that ties for the largest Q
    pi: Floats = field(repr=False)  # over pairs: the policy that earns V

    @staticmethod
    def from_values(mdp: MDP, V: Floats, policy: Floats | None = None) -> "Solution":
        """Derive the rest from any V. Without a policy, choose one that is greedy."""
        Q = action_values(mdp, V)
        best = ties(mdp, Q)
        if policy is None:
            policy = np.zeros(mdp.n_pairs)
            policy[first_pairs(mdp, best)] = 1
        # Adding 0.0 makes a copy, and turns −0.0 into 0.0.
        return Solution(mdp, frozen(V + 0.0), frozen(Q + 0.0), frozen(best), frozen(policy + 0.0))

    @cached_property
    def values(self) -> dict[str, float | None]:
        return dict(zip(self.mdp.states, map(_or_none, self.V.tolist()), strict=True))

    @cached_property
    def q(self) -> dict[str, dict[str, float | None]]:
        q: dict[str, dict[str, float | None]] = {}
        named = self._named(np.ones(self.mdp.n_pairs, dtype=bool))
        for (state, action), value in zip(named, self.Q.tolist(), strict=True):
            q.setdefault(state, {})[action] = _or_none(value)
        return q

    @cached_property
    def best_actions(self) -> dict[str, list[str]]:
        best: dict[str, list[str]] = {}
        for state, action in self._named(self.best):
            best.setdefault(state, []).append(action)
        return best

    @cached_property
    def policy(self) -> dict[str, str] | None:
        """The action in each state, or None if the policy is stochastic."""
        taken = self.pi > 0
        return dict(self._named(taken)) if taken.sum() == (~self.mdp.terminal).sum() else None

    @cached_property
    def start_value(self) -> float | None:
        return _or_none(float(weighted_sum(self.mdp.start, self.V)) + 0.0)

    @cached_property
    def best_starts(self) -> list[str]:
        starts = np.flatnonzero((self.mdp.start > 0) & ~np.isnan(self.V))
        top = float(self.V[starts].max(initial=-np.inf))
        slack = TIE_TOLERANCE * abs(top) if math.isfinite(top) else 0
        return [self.mdp.states[s] for s in starts[self.V[starts] >= top - slack].tolist()]

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Which states have no finite value, and why."""
        reasons = (
            (np.isneginf(self.V), "The value of {} is −∞: the agent can fall into an endless "
             "loop that loses reward."),
            (np.isposinf(self.V), "The value of {} is +∞: the agent can reach an endless loop "
             "that gains reward."),
            (np.isnan(self.V), "No value exists for {}: the rewards go on for ever, up and down, "
             "and their sum never settles. Try γ < 1."),
        )  # fmt: skip
        return tuple(
            reason.format(listing([self.mdp.states[s] for s in np.flatnonzero(where).tolist()]))
            for where, reason in reasons
            if where.any()
        )

    def _named(self, pairs: Bools) -> list[tuple[str, str]]:
        mdp = self.mdp
        numbers = zip(mdp.pair_state[pairs].tolist(), mdp.pair_action[pairs].tolist(), strict=True)
        return [(mdp.states[s], mdp.actions[a]) for s, a in numbers]


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else value
