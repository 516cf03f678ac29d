"""The one model: a finite Markov decision process, stored as a sparse table.

A *pair* is a state together with one of its actions. Each pair has *outcomes*: with
probability p(s′, r | s, a) the agent moves to s′ and is paid r. Both levels are ragged rows:

    pairs of state s       first_pair[s]    <= a < first_pair[s + 1]
    outcomes of pair a     first_outcome[a] <= o < first_outcome[a + 1]

So V is an array over states, and Q and a policy are arrays over pairs. A terminal state is a
state without pairs: arriving there ends the episode, and it is worth 0.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core import limits
from core.arguments import checked
from core.arrays import Bools, Floats, Ints, frozen, offsets, reduce_rows
from core.errors import InputError, unknown
from core.language import later, tr
from core.options import plain

SUM_TOLERANCE = 1e-9  # 0.7 + 0.2 + 0.1 is not quite 1 in floating point
WRITTEN_TOLERANCE = 1.0001e-3  # nor is three times 0.333, as people write it

_NO_PROBABILITY = later("In state {state!r}, action {action!r} has the probability {x:.12g}.")
_TOO_LARGE = later(
    "In state {state!r}, action {action!r} has the reward {x:g}; it must be within ±{most:g}."
)
_WRONG_SUM = later(
    "In state {state!r}, action {action!r} has probabilities that sum to {x:.12g}, not 1. "
    'If they are rounded, use fractions such as 1/3, or "rest" for one of them in a file.'
)

# Peak bytes for a state and for a transition, measured over building a world and solving it.
LOOPING_BYTES = (900, 150)  # loops need a sparse factorisation
TIMED_BYTES = (300, 130)  # under a horizon, one backward pass solves it


class Row(NamedTuple):
    """One outcome of one action, by name."""

    state: str
    action: str
    next_state: str
    probability: float = 1.0
    reward: float = 0.0
    noise: float = 0.0  # the standard deviation of the reward, which is then normal


@dataclass(frozen=True, eq=False)
class MDP:
    """Build one with `from_rows` or `from_arrays`: compiled code trusts the checks they make."""

    states: tuple[str, ...]
    actions: tuple[str, ...]
    first_pair: Ints
    pair_action: Ints  # for each pair, its place in `actions`
    first_outcome: Ints
    probability: Floats  # never 0: an outcome that cannot happen is left out
    next_state: Ints
    reward: Floats
    start: Floats  # the chance that an episode starts in each state
    gamma: float
    policies: Mapping[str, Bools] = field(default_factory=dict)  # by name: the pairs that it takes
    noise: Floats | None = None  # if any reward is normal: the standard deviation round each
    counted: int = 0  # if the chances are only estimates: the logged moves they were counted from

    @property
    def n_states(self) -> int:
        return len(self.first_pair) - 1

    @property
    def n_pairs(self) -> int:
        return len(self.pair_action)

    @property
    def exact(self) -> str:
        """The word for this table's own answer. A table counted from a log has no exact one."""
        return "estimated" if self.counted else "exact"

    @property
    def basis(self) -> str:
        """For a heading: what a counted table rests on. Empty for a table that is known."""
        return tr("estimated from {n:# move}", n=self.counted) if self.counted else ""

    def same_shape(self, other: "MDP") -> bool:
        """Whether estimates made in one have a meaning in the other."""
        return (
            (self.states, self.actions) == (other.states, other.actions)
            and np.array_equal(self.first_pair, other.first_pair)
            and np.array_equal(self.pair_action, other.pair_action)
        )

    @cached_property
    def n_actions(self) -> Ints:
        """How many actions each state offers."""
        return frozen(np.diff(self.first_pair))

    @cached_property
    def terminal(self) -> Bools:
        return frozen(np.equal(self.n_actions, 0))

    @cached_property
    def pair_state(self) -> Ints:
        """The state of each pair."""
        return frozen(np.repeat(np.arange(self.n_states), self.n_actions))

    @cached_property
    def outcome_pair(self) -> Ints:
        """The pair of each outcome."""
        return frozen(np.repeat(np.arange(self.n_pairs), np.diff(self.first_outcome)))

    @cached_property
    def noisy(self) -> Bools:
        """The pairs whose reward may be any number."""
        if self.noise is None:
            return frozen(np.zeros(self.n_pairs, bool))
        return frozen(reduce_rows(np.logical_or, self.noise > 0, self.first_outcome))

    def pairs(self, s: int) -> range:
        return range(self.first_pair[s], self.first_pair[s + 1])

    def outcomes(self, a: int) -> range:
        return range(self.first_outcome[a], self.first_outcome[a + 1])

    def action_name(self, a: int) -> str:
        return self.actions[int(self.pair_action[a])]

    def per_state(self, ufunc: np.ufunc, over_pairs: NDArray[Any]) -> NDArray[Any]:
        """Reduce over each state's actions: `per_state(np.maximum, Q)` is V. Terminals give 0."""
        return reduce_rows(ufunc, over_pairs, self.first_pair)

    def state_index(self, name: str) -> int:
        """The state with this name. Letter case and width count only where they must."""
        if name in self._state_indices:
            return self._state_indices[name]
        return _find("state", name, self.states)

    def pair_index(self, s: int, action: str) -> int:
        """The pair for this action in state s."""
        offered = [self.action_name(a) for a in self.pairs(s)]
        return self.pairs(s)[
            _find(tr("action in state {state}:", state=self.states[s]), action, offered)
        ]

    def starting_in(self, s: int) -> "MDP":
        """The same MDP, with every episode starting in state s."""
        there = np.arange(self.n_states) == s
        return replace(self, start=start_distribution(self.states, self.terminal, there))

    @cached_property
    def _state_indices(self) -> dict[str, int]:
        return {name: s for s, name in enumerate(self.states)}

    @staticmethod
    @checked
    def from_rows(
        rows: Iterable[Row],
        *,
        terminal: str | Sequence[str] = (),
        start: str | Sequence[str] | Mapping[str, float] = (),
        gamma: float = 1.0,
        states: Sequence[str] = (),
        actions: Sequence[str] = (),
    ) -> "MDP":
        """Build from named rows. Without `start`, any non-terminal state starts an episode.

        States are numbered in the order of `states`, then in the order that they first appear.
        So are actions. `start` may give weights, and a state named twice starts twice as often.
        """
        rows = list(rows)
        terminal = [terminal] if isinstance(terminal, str) else terminal
        start = [start] if isinstance(start, str) else start
        mentioned = [*states, *(r.state for r in rows), *(r.next_state for r in rows), *terminal]
        index = {name: s for s, name in enumerate(dict.fromkeys(mentioned))}
        offered = dict.fromkeys([*actions, *(r.action for r in rows)])
        action_index = {name: a for a, name in enumerate(offered)}
        chances = np.zeros(len(index))
        for name in start:
            if name not in index:
                raise unknown("start state", name, index)
            chances[index[name]] += start[name] if isinstance(start, Mapping) else 1
        return MDP.from_arrays(
            states=tuple(index),
            actions=tuple(offered),
            state=[index[r.state] for r in rows],
            action=[action_index[r.action] for r in rows],
            next_state=[index[r.next_state] for r in rows],
            probability=[r.probability for r in rows],
            reward=[r.reward for r in rows],
            noise=[r.noise for r in rows],
            terminal=[index[name] for name in terminal],
            start=chances if start else None,
            gamma=gamma,
        )

    @staticmethod
    def from_arrays(
        *,
        states: Sequence[str],
        actions: Sequence[str],
        state: ArrayLike,
        action: ArrayLike,
        next_state: ArrayLike,
        probability: ArrayLike,
        reward: ArrayLike,
        noise: ArrayLike = 0.0,
        terminal: ArrayLike = (),
        start: ArrayLike | None = None,
        gamma: float = 1.0,
    ) -> "MDP":
        """Build from five columns with one entry an outcome, in any order.

        `terminal` lists state numbers, and `start` gives each state a weight.
        """
        s, a, s2, ends = (np.asarray(x, np.int64) for x in (state, action, next_state, terminal))
        p, r = (np.asarray(x, np.float64) for x in (probability, reward))
        check_size(len(states), len(s))
        if not len(s):
            raise InputError(tr("A world needs at least one transition."))
        if not s.shape == a.shape == s2.shape == p.shape == r.shape:
            raise InputError("The five columns of a table must have the same length.")
        for column, names in ((s, states), (s2, states), (ends, states), (a, actions)):
            if len(column) and not 0 <= column.min() <= column.max() < len(names):
                raise InputError("The table refers to a state or an action that has no name.")
        sigma = np.asarray(noise, np.float64)
        in_range = (sigma >= 0) & (sigma <= limits.MAGNITUDE)
        if sigma.shape not in ((), s.shape) or not in_range.all():
            raise InputError(
                f"noise must be a number from 0 to {limits.MAGNITUDE:g}, or one for each outcome."
            )
        sigma = np.broadcast_to(sigma, s.shape)
        if not 0 <= gamma <= 1:
            raise InputError(f"gamma must be a number from 0 to 1, not {gamma}.")

        key = s * len(actions) + a
        if (key[1:] < key[:-1]).any():
            order = np.argsort(key, kind="stable")
            key, s2, p, r = key[order], s2[order], p[order], r[order]
            sigma = sigma[order] if sigma.any() else sigma
        first = np.flatnonzero(np.concatenate([[True], key[1:] != key[:-1]]))

        def refuse(bad: Bools, keys: Ints, values: Floats, fault: str) -> None:
            if bad.any():
                i = int(bad.argmax())
                s, a = divmod(int(keys[i]), len(actions))
                raise InputError(
                    tr(
                        fault,
                        state=states[s],
                        action=actions[a],
                        x=values[i],
                        most=limits.MAGNITUDE,
                    )
                )

        refuse(~((p >= 0) & (p <= 1 + WRITTEN_TOLERANCE)), key, p, _NO_PROBABILITY)
        refuse(~(np.abs(r) <= limits.MAGNITUDE), key, r, _TOO_LARGE)
        total = np.add.reduceat(p, first)
        refuse(np.abs(total - 1) > WRITTEN_TOLERANCE, key[first], total, _WRONG_SUM)

        possible = p > 0
        n_outcomes = np.add.reduceat(possible, first, dtype=np.int64)
        pair_state, pair_action = np.divmod(key[first], len(actions))
        n_actions = np.bincount(pair_state, minlength=len(states))
        _check_terminals(states, n_actions, ends)
        return MDP(
            states=tuple(states),
            actions=tuple(actions),
            first_pair=frozen(offsets(n_actions)),
            pair_action=frozen(pair_action),
            first_outcome=frozen(offsets(n_outcomes)),
            # Rescaled, or a rounding error would leak value away at γ = 1.
            probability=frozen(p[possible] / np.repeat(total, n_outcomes)),
            next_state=frozen(s2[possible]),
            reward=frozen(r[possible]),
            start=start_distribution(states, n_actions == 0, start),
            gamma=float(gamma),
            noise=frozen(sigma[possible]) if sigma.any() else None,
        )


def check_size(states: int, transitions: int, each: tuple[int, int] = LOOPING_BYTES) -> None:
    """Refuse a world that is too large. Call it before making arrays of that size."""
    limits.check("states", states, limits.STATES)
    limits.check("transitions", transitions, limits.TRANSITIONS)
    limits.check_memory(
        f"a world of {states:,} states and {transitions:,} transitions",
        states * each[0] + transitions * each[1],
    )


def start_distribution(states: Sequence[str], terminal: Bools, weights: ArrayLike | None) -> Floats:
    """A checked start distribution. Without weights it is even over the non-terminal states."""
    chances = np.array(~terminal if weights is None else weights, dtype=np.float64)
    if chances.shape != terminal.shape or not ((chances >= 0).all() and 0 < chances.sum() < np.inf):
        raise InputError("The start needs a weight for each state, and one of them above 0.")
    if len(ends := np.flatnonzero(terminal & (chances > 0))):
        raise InputError(
            tr("An episode cannot start in the terminal state {state!r}.", state=states[ends[0]])
        )
    chances /= chances.sum()
    return frozen(chances)


def _check_terminals(states: Sequence[str], n_actions: Ints, declared: Ints) -> None:
    """A state without actions is most often a misspelling, so it must be declared terminal."""
    terminal = np.zeros(len(states), dtype=bool)
    terminal[declared] = True
    for wrong, fault in (
        (terminal & (n_actions > 0), tr("A terminal state cannot have actions")),
        (~terminal & (n_actions == 0), tr("A state without actions must be listed as terminal")),
    ):
        if wrong.any():
            names = [repr(states[s]) for s in np.flatnonzero(wrong).tolist()]
            raise InputError(tr("{what}: {names:list}.", what=fault, names=names))


def _find(kind: str, name: str, names: Sequence[str]) -> int:
    if name in names:
        return names.index(name)
    wanted = plain(name).casefold()
    alike = [i for i, other in enumerate(names) if plain(other).casefold() == wanted]
    if len(alike) != 1:
        raise unknown(kind, name, names)
    return alike[0]
