"""Sweeping through the states, one backup at a time. A method supplies only its backup."""

from typing import Any

import numpy as np

from core.agent import Agent
from core.arrays import Bools
from core.events import Backup
from core.mdp import MDP
from core.parts import Part, Task, integers
from core.tables import StateTable


class Sweep(Part):
    """The new values go into `values`. V, which the backups read, takes each at once if the sweep
    is in place, and otherwise all of them when the next sweep begins."""

    forgets = ("done", "delta", "scale")  # half a sweep of another world proves nothing
    per_state, renews = ("values",), (*forgets, "order", "size", "state", "old")

    size: int = 0  # the first so many states of `order` are swept
    number: int = 0  # of the sweeps that have ended
    done: int = 0  # states backed up in this sweep
    delta: float = 0.0  # the largest change in it
    scale: float = 0.0  # the largest value in it
    state: int = 0  # the latest,
    old: float = 0.0  # and the value that it had

    def __init__(self, task: Task) -> None:
        self.in_place = bool(task.options.get("in_place", True))
        self.order = integers(task.mdp.n_states, np.uint32)
        self.values = StateTable(task).entries

    def cover(self, states: Bools, backward: bool = False) -> None:
        order = np.flatnonzero(states)[:: -1 if backward else 1]
        np.asarray(self.order)[: len(order)], self.size = order, len(order)

    def next_state(self, V: StateTable) -> int:
        if self.done == 0 or self.done == self.size:
            self.done, self.delta, self.scale = 0, 0.0, 0.0
            for s in range(0 if self.in_place else len(self.values)):
                V[s] = self.values[s]
        return self.order[self.done]

    def store(self, V: StateTable, s: int, value: float) -> None:
        self.state, self.old, self.values[s] = s, V[s], value
        if self.in_place:
            V[s] = value
        self.delta = max(self.delta, abs(value - self.old))
        self.scale = max(self.scale, abs(value))
        self.done += 1
        self.number += self.done == self.size

    def as_read(self, V: StateTable, s: int) -> float:
        """V(s) as the latest backup read it."""
        return self.old if s == self.state else V[s]

    @property
    def current(self) -> int:
        """The sweep of the latest backup, counting from 1."""
        return self.number + (self.done < self.size)

    def event(self, mdp: MDP, **working: Any) -> Backup:
        return Backup(
            table="V",
            state=mdp.states[self.state],
            old=self.old,
            new=self.values[self.state],
            index=self.done,
            total=self.size,
            sweep=self.current,
            **working,
        )


class Sweeper(Agent):
    V: StateTable
    sweep: Sweep

    def backup(self, s: int) -> float:
        """The new value of state s."""
        raise NotImplementedError

    def back_up(self) -> bool:
        sweep = self.sweep
        s = sweep.next_state(self.V)
        sweep.store(self.V, s, self.backup(s))
        self.end_backup(sweep.done == sweep.size)
        return sweep.done == sweep.size

    def end_backup(self, ends_sweep: bool) -> None:
        pass
