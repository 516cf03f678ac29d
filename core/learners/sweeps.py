"""What the DP methods share: the Bellman sum, and sweeping through the states in order."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from core.arrays import Floats, Indices, frozen, indices
from core.cursor import Cursor
from core.events import Backup
from core.kernel import kernel
from core.learners.base import Context, Task
from core.learners.working import LOOKAHEAD, spell_choice, spell_lookahead
from core.options import Option

IN_PLACE = Option("in_place", False, "use each new value at once, in one array", kind="flag")

# A sweep that moves no value by more than this share of the largest has only moved round-off.
SETTLED = 1e-14
# Actions this close to the best, as a share of the largest value, are tied.
TIED = 1e-10


class KnownModel(NamedTuple):
    order: Indices  # the non-terminal states
    first_pair: Indices
    first_outcome: Indices
    probability: Floats
    reward: Floats
    next_state: Indices
    gamma: float


@dataclass(slots=True)
class Progress:
    starts_over: ClassVar[bool] = True  # half a sweep of another world proves nothing

    done: int = 0  # states backed up in this sweep
    delta: float = 0.0  # the largest change in it
    scale: float = 0.0  # the largest value in it


class Sweep(NamedTuple):
    model: KnownModel
    in_place: bool
    before: Floats  # the values that the Bellman sums read
    at: Progress


def new_sweep(task: Task) -> Sweep:
    mdp = task.mdp
    model = KnownModel(
        indices(np.flatnonzero(~mdp.terminal)),
        indices(mdp.first_pair),
        indices(mdp.first_outcome),
        frozen(mdp.probability),
        frozen(mdp.reward),
        indices(mdp.next_state),
        mdp.gamma,
    )
    return Sweep(model, task.options["in_place"], task.state_values(), Progress())


@kernel
def next_state(sweep: Sweep, V: Floats, c: Cursor) -> int:
    """The state to back up now. The array that is read catches up only now, for `explain`."""
    if sweep.at.done in (0, len(sweep.model.order)):
        sweep.at.done, sweep.at.delta, sweep.at.scale = 0, 0.0, 0.0
        for s in range(len(V)):
            sweep.before[s] = V[s]
    elif sweep.in_place:
        sweep.before[c.entry] = V[c.entry]
    return int(sweep.model.order[sweep.at.done])


@kernel
def lookahead(sweep: Sweep, a: int) -> float:
    """q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)]"""
    model, q = sweep.model, 0.0
    for o in range(model.first_outcome[a], model.first_outcome[a + 1]):
        q += model.probability[o] * (
            model.reward[o] + model.gamma * sweep.before[model.next_state[o]]
        )
    return q


@kernel
def expected(sweep: Sweep, pi: Floats, s: int) -> float:
    """Σ π(a | s) q(s, a)"""
    v = 0.0
    for a in range(sweep.model.first_pair[s], sweep.model.first_pair[s + 1]):
        if pi[a] > 0:
            v += pi[a] * lookahead(sweep, a)
    return v


@kernel
def best(sweep: Sweep, Q: Floats, s: int) -> float:
    """max q(s, a). Each q is kept in Q, from which the screen draws the arrows."""
    v = -np.inf
    for a in range(sweep.model.first_pair[s], sweep.model.first_pair[s + 1]):
        Q[a] = lookahead(sweep, a)
        v = max(v, Q[a])
    return v


@kernel
def store(sweep: Sweep, V: Floats, c: Cursor, s: int, v: float) -> bool:
    """Set V(s), and say whether that ended the sweep."""
    c.entry, c.old = s, V[s]
    V[s] = v
    sweep.at.delta = max(sweep.at.delta, abs(v - c.old))
    sweep.at.scale = max(sweep.at.scale, abs(v))
    sweep.at.done += 1
    ended = sweep.at.done == len(sweep.model.order)
    c.episodes += ended
    return ended


@kernel
def settled(sweep: Sweep) -> bool:
    return sweep.at.delta <= SETTLED * sweep.at.scale


def describe_backup(m: Any, x: Context, pi: Floats | None) -> Backup:
    """The event for the latest backup: a sum weighted by `pi`, or without one a maximum."""
    mdp, sweep, s = x.mdp, m.sweep, int(x.c.entry)
    q = {a: lookahead(sweep, a) for a in mdp.pairs(s) if pi is None or pi[a] > 0}
    formula, numbers = spell_choice(q, pi)
    shown, top = list(q), max(q.values())
    if pi is None:  # where room is short, the best come first
        shown.sort(key=lambda a: -q[a])
    greedy = (a for a in q if pi is None and top - q[a] <= TIED * abs(top))
    n = len(sweep.model.order)
    return Backup(
        table="V",
        state=mdp.states[s],
        old=float(x.c.old),
        new=float(m.V[s]),
        formula=f"{formula},  {LOOKAHEAD}",
        numbers=numbers,
        remarks=tuple(spell_lookahead(mdp, sweep.before, a, q[a]) for a in shown[:8]),
        index=sweep.at.done,
        total=n,
        sweep=x.c.episodes + (sweep.at.done < n),
        greedy=tuple(map(mdp.action_name, greedy)),
    )
