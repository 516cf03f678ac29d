"""Experience, and how a step that someone wrote down is matched to an outcome of the world."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import limits
from core.arrays import Bools, Floats, Ints, frozen
from core.errors import InputError
from core.language import listed, tr
from core.mdp import MDP
from core.worlds.world import World

COLUMNS = ("episode", "state", "action", "reward", "next_state")


class Experience(NamedTuple):
    """Episodes laid end to end. Each array has one entry a transition."""

    pair: Ints
    reward: Floats
    next_state: Ints
    last: Bools  # true where an episode ends, in a terminal state or short of one

    def check_fit(self, world: World) -> None:
        """Compiled code checks no indices, so experience made for another world stops here."""
        mdp, (pair, reward, next_state, last) = world.mdp, self
        if not len(pair):
            raise InputError(tr("There are no moves to learn from."))
        if not (
            len(pair) == len(reward) == len(next_state) == len(last)
            and 0 <= pair.min() <= pair.max() < mdp.n_pairs
            and 0 <= next_state.min() <= next_state.max() < mdp.n_states
            and (last[:-1] | (next_state[:-1] == mdp.pair_state[pair[1:]])).all()
        ):
            raise InputError(tr("This experience does not fit the world {name}.", name=world.name))

    def is_possible_in(self, world: World) -> bool:
        """Whether the world can make every move, and pays just that reward for it."""
        mdp, rows = world.mdp, np.arange(len(self.pair))
        o = mdp.first_outcome[self.pair]
        while len(rows):  # try each row's next outcome, until it is the row's own
            unpaid = (mdp.reward[o] != self.reward[rows]) & ~mdp.noisy[self.pair[rows]]
            other = (mdp.next_state[o] != self.next_state[rows]) | unpaid
            rows, o = rows[other], o[other] + 1
            if (o == mdp.first_outcome[self.pair[rows] + 1]).any():
                return False
        return True


def from_moves(
    pair: ArrayLike, reward: ArrayLike, next_state: ArrayLike, ends: Sequence[int]
) -> Experience:
    """`ends` holds, for each episode, the number of transitions up to and including its last."""
    last = np.zeros(np.shape(pair), dtype=bool)
    last[np.asarray(ends, dtype=np.int64) - 1] = True
    columns = (
        np.array(pair, np.int64),
        np.array(reward, float),
        np.array(next_state, np.int64),
        last,
    )
    return Experience._make(map(frozen, columns))


def outcomes_to(mdp: MDP, s: int, pair: int | None, s2: int) -> list[int]:
    """The outcomes that lead from s to s′, by this pair or else by any."""
    pairs = mdp.pairs(s) if pair is None else range(pair, pair + 1)
    first = int(mdp.first_outcome[pairs.start])
    reached = mdp.next_state[first : mdp.first_outcome[pairs.stop]].tolist()
    if found := [o for o, other in enumerate(reached, first) if other == s2]:
        return found
    by = "" if pair is None else tr(" by {action!r}", action=mdp.action_name(pair))
    possible = listed([repr(mdp.states[other]) for other in sorted(set(reached))])
    raise InputError(
        tr(
            "There is no move from {here!r}{by} to {there!r}. It can reach {possible}.",
            here=mdp.states[s],
            by=by,
            there=mdp.states[s2],
            possible=possible,
        )
    )


def paying(mdp: MDP, outcomes: list[int], reward: float) -> list[int]:
    """The outcomes that pay this reward. A spreadsheet may have kept only six digits of it."""
    if abs(reward) <= limits.MAGNITUDE and (anything := noisy(mdp, outcomes)):
        return anything
    distance = [abs(float(mdp.reward[o]) - reward) for o in outcomes]
    nearest = min(distance)
    if nearest > 1e-5 * abs(reward) + 1e-9:
        return []
    return [o for o, d in zip(outcomes, distance, strict=True) if d == nearest]


def noisy(mdp: MDP, outcomes: list[int]) -> list[int]:
    """The outcomes that can pay any number."""
    return [] if mdp.noise is None else [o for o in outcomes if mdp.noisy[mdp.outcome_pair[o]]]


def rewards_of(mdp: MDP, outcomes: Iterable[int]) -> list[str]:
    """The different rewards of these outcomes, for a message."""
    return list(dict.fromkeys(f"{mdp.reward[o] + 0.0:.10g}" for o in outcomes))


def wrong_reward(mdp: MDP, outcomes: list[int], written: str) -> InputError:
    pays = tr(" or ").join(rewards_of(mdp, outcomes)[:8])
    pays = (
        tr("{noun} within ±{most:g}", noun=tr("a number"), most=limits.MAGNITUDE)
        if noisy(mdp, outcomes)
        else pays
    )
    return InputError(
        tr("This move pays {pays}, not {written!r}.", pays=pays, written=written[:40])
    )
