"""The table `P[s][a] = [(probability, next state, reward, done), ...]` as an MDP.

There `done` belongs to a transition; here an episode ends in a terminal state. So a state that
play from the start enters only with `done` becomes terminal. A state that is entered both with and
without `done` needs two states, and its name stays with the one that play from the start meets:

- If play goes on from it, its `done` transitions lead to one extra terminal state, `done`.
- If only another start leads to it without `done`, its rows move to a copy, `NAME/live`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from core.errors import InputError
from core.mdp import MDP, Row, check_size, start_distribution
from core.worlds.layouts import DONE, LIVE
from core.worlds.outcomes import added_up

NESTED_BYTES = (900, 900)  # for a state and a transition, as Python objects


class Outcome(NamedTuple):
    probability: float
    next_state: Hashable
    reward: float
    done: bool


Table = dict[Hashable, dict[Hashable, list[Outcome]]]
Start = dict[Hashable, float]


def table_of(P: Any) -> Table:
    """Read nested dicts or lists. Outcomes that cannot happen are left out."""
    transitions = sum(len(row) for _, actions in _items(P) for _, row in _items(actions))
    check_size(len(P), transitions, NESTED_BYTES)
    table: Table = {
        s: {a: merged(row) for a, row in _items(actions) if len(row)} for s, actions in _items(P)
    }
    for s, actions in table.items():
        for a, outcomes in actions.items():
            if not outcomes:
                raise InputError(f"In state {s}, action {a} has probabilities that sum to 0.")
            if strays := [o.next_state for o in outcomes if o.next_state not in table]:
                raise InputError(f"In state {s}, action {a} leads to {strays[0]}, which P lacks.")
    return table


def merged(row: Iterable[Any]) -> list[Outcome]:
    """One action's outcomes, with those that an agent cannot tell apart added together."""
    total: dict[tuple[Hashable, float, bool], float] = defaultdict(float)
    for p, s2, r, done in row:
        total[s2, float(r), bool(done)] += float(p)
    return [Outcome(p, *outcome) for outcome, p in total.items() if p]


def mdp_of(table: Table, start: Start, gamma: float, actions: Sequence[str] = ()) -> MDP:
    """Every state that is not terminal has the value that value iteration on the table gives."""
    ended_in = {o.next_state for s in table for row in table[s].values() for o in row if o.done}
    terminal = (ended_in - reachable(table, start)) | {s for s in table if not table[s]}
    met = reachable(table, table.keys() - terminal)
    copied = [s for s in table if s in terminal and s in met and table[s]]
    names = {s: str(s) for s in table}
    live = {s: names[s] for s in table if s not in terminal} | {s: f"{s}{LIVE}" for s in copied}
    end, taken = DONE, set(names.values())
    while end in taken:
        end += "'"

    def arrival(s2: Hashable, done: bool) -> str:
        if done:
            return names[s2] if s2 in terminal else end
        return live.get(s2, names[s2])

    rows = added_up(
        Row(name, str(a), arrival(s2, done), p, r)
        for s, name in live.items()
        for a, outcomes in table[s].items()
        for p, s2, r, done in outcomes
    )
    extra = [end] if any(row.next_state == end for row in rows) else []
    mdp = MDP.from_rows(
        iter(rows),  # a list would have the type of every row checked
        terminal=[*(names[s] for s in terminal), *extra],
        gamma=gamma,
        states=list(names.values()),
        actions=actions,
    )
    weights = [start.get(s, 0.0) for s in table] + [0.0] * (mdp.n_states - len(table))
    return replace(mdp, start=start_distribution(mdp.states, mdp.terminal, weights))


def reachable(table: Table, start: Iterable[Hashable]) -> set[Hashable]:
    """The states in which an agent can be asked to act."""
    found, frontier = set(start), list(start)
    while frontier:
        for outcomes in table[frontier.pop()].values():
            new = {o.next_state for o in outcomes if not o.done} - found
            found |= new
            frontier += new
    return found


def _items(rows: Any) -> Iterable[tuple[Any, Any]]:
    return sorted(rows.items()) if isinstance(rows, Mapping) else enumerate(rows)
