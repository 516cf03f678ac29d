"""Saved moments to rewind from: spaced by the work done, and thinned with age."""

from typing import NamedTuple

import numpy as np

from core.engine.memory import learnt_leaves
from core.engine.moment import Moment
from core.engine.pace import SLICE

MOST = 32
BYTES = 256 * 2**20  # a large world gets fewer snapshots, and a slower step back

# (entries in the log, moves into the last, updates after those)
Position = tuple[int, int, int]


class Snapshot(NamedTuple):
    position: Position
    work: float  # seconds that it took to get here
    moment: Moment


class Snapshots:
    def __init__(self, first: Moment, position: Position = (0, 0, 0)) -> None:
        self.earliest = position
        self._kept = [Snapshot(position, 0.0, first.copy())]
        self._work = 0.0

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, position: Position, moment: Moment, seconds: float) -> None:
        """Count some work, and keep this moment if replaying up to it would take a while."""
        self._work += seconds
        if self._work - self._kept[-1].work < SLICE / 2:
            return
        size = _size(moment)
        if self._work - self._kept[-1].work < size / 2**28:  # copying must not take over
            return
        self._kept.append(Snapshot(position, self._work, moment.copy()))
        while len(self._kept) > min(MOST, max(3, BYTES // size)):
            del self._kept[min(range(1, len(self._kept) - 1), key=self._missed)]

    def _missed(self, i: int) -> float:
        """The gap that dropping a snapshot would leave, for its age."""
        before, after = self._kept[i - 1].work, self._kept[i + 1].work
        return (after - before) / (self._work - before)

    def restore(self, position: Position) -> tuple[Position, Moment]:
        """The latest snapshot that is not past this position. Later ones are forgotten."""
        while self._kept[-1].position > position:
            self._kept.pop()
        position, self._work, moment = self._kept[-1]
        return position, moment.copy()


def _size(moment: Moment) -> int:
    leaves = learnt_leaves(tuple((run.memory, run.tally) for run in moment.runs))
    return sum(leaf.nbytes for leaf in leaves if isinstance(leaf, np.ndarray))
