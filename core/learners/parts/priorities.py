"""What prioritized sweeping keeps besides its model: a queue, and the ways into each state."""

from collections.abc import Container
from typing import Self

import numpy as np

from core.matching import Matching
from core.parts import Growing, Part, Task, floats, integers


class PriorityQueue(Part):
    """Pairs, the highest priority first. It is a binary heap whose places count from 1: the pair
    at place k comes before those at 2k and 2k + 1."""

    forgets = renews = ("heap", "place", "length")
    per_pair = ("priority",)

    def __init__(self, task: Task) -> None:
        n = task.mdp.n_pairs
        self.heap, self.place, self.priority = integers(n + 1), integers(n), floats(n)
        self.length = integers(1)  # in a row, so that it goes back with the heap on the screen

    def __len__(self) -> int:
        return self.length[0]

    def push(self, pair: int, priority: float) -> None:
        """A pair that is waiting already keeps the higher of its two priorities."""
        k = self.place[pair]
        if k == 0:
            k = self.length[0] = self.length[0] + 1
        elif priority <= self.priority[pair]:
            return
        self.priority[pair] = priority
        while k > 1 and self.priority[self.heap[k // 2]] < priority:
            self._put(k, self.heap[k // 2])
            k //= 2
        self._put(k, pair)

    def pop(self) -> int:
        heap, priority, n = self.heap, self.priority, self.length[0] - 1
        first, last, k = heap[1], heap[n + 1], 1
        while 2 * k <= n:
            child = 2 * k + int(2 * k < n and priority[heap[2 * k + 1]] > priority[heap[2 * k]])
            if priority[heap[child]] <= priority[last]:
                break
            self._put(k, heap[child])
            k = child
        self._put(k, last)
        self.place[first], self.length[0] = 0, n
        return first

    def _put(self, k: int, pair: int) -> None:
        self.heap[k], self.place[pair] = pair, k

    def waiting_pairs(self) -> dict[int, float]:
        return {pair: self.priority[pair] for pair in self.heap[1 : len(self) + 1]}

    def keep(self, pairs: Container[int]) -> None:
        """Take all the others out."""
        waiting, self.length[0] = self.waiting_pairs(), 0
        for pair, priority in waiting.items():
            self.place[pair] = 0
            if pair in pairs:
                self.push(pair, priority)

    def renumber(self, new: Self, match: Matching) -> None:
        waiting = match.pair[list(self.waiting_pairs())]
        super().renumber(new, match)
        for pair in waiting[waiting >= 0].tolist():
            self.push(pair, self.priority[pair])


class Links(Growing):
    """The pairs that lead to one state form a linked list. Number 0 ends a list."""

    def __init__(self, room: int) -> None:
        self.capacity = room
        self.pair, self.following = integers(room, np.uint32), integers(room, np.uint32)


class Predecessors(Part):
    """For each state, the pairs that have been seen to lead to it."""

    renews = ("head", "links")

    links: Links

    def __init__(self, task: Task) -> None:
        self.head = integers(task.mdp.n_states, np.uint32)
        self.links = Links(len(task.mdp.reward) + 3)

    def adopt(self, new: Self, world_changed: bool) -> None:
        if world_changed:
            vars(self).update(vars(new))

    def add(self, pair: int, s2: int) -> None:
        links, k = self.links, self.head[s2]
        while k and links.pair[k] != pair:
            k = links.following[k]
        if not k:
            k = links.size = links.size + 1
            links.pair[k], links.following[k], self.head[s2] = pair, self.head[s2], k
