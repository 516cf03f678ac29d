"""Saved moments to rewind from: spaced by the work done, and thinned with age."""

from typing import NamedTuple

from core.engine.footprint import held, learnt
from core.engine.moment import Moment

GAP = 0.02  # seconds of work between two, which is what a step back may have to replay
COPYING = 2**28  # bytes for each second of work, at the most, or copying would take over
MOST = 32
FEWEST = 3  # the first, the latest, and one to undo the latest change from
BYTES = 256 * 2**20  # a large world gets fewer snapshots, and a slower step back

# (entries in the log, moves into the last, updates after those)
Position = tuple[int, int, int]


class Snapshot(NamedTuple):
    position: Position
    work: float  # seconds that it took to get here
    moment: Moment
    parts: dict[int, int]  # what it holds, counted once, since it never changes

    @staticmethod
    def of(position: Position, work: float, moment: Moment) -> "Snapshot":
        copy = moment.copy()
        return Snapshot(position, work, copy, held(copy.runs))


class Snapshots:
    def __init__(self, first: Moment, position: Position = (0, 0, 0)) -> None:
        self.earliest = position
        self._kept = [Snapshot.of(position, 0.0, first)]
        self._work = 0.0

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, position: Position, moment: Moment, seconds: float) -> None:
        """Count some work, and keep this moment if replaying up to it would take a while."""
        self._work += seconds
        since = self._work - self._kept[-1].work
        if since < GAP or since < learnt(moment.runs) / COPYING:
            return
        self._kept.append(Snapshot.of(position, self._work, moment))
        while len(self) > MOST or (len(self) > FEWEST and self._size(moment) > BYTES):
            del self._kept[min(range(1, len(self._kept) - 1), key=self._missed)]

    def _size(self, now: Moment) -> int:
        """The bytes that only the later snapshots keep alive: estimates, and worlds of the past."""
        first, *later = (snapshot.parts for snapshot in self._kept)
        anyway = first | held(now.runs)
        parts = {part: size for own in later for part, size in own.items()}
        return sum(size for part, size in parts.items() if part not in anyway)

    def _missed(self, i: int) -> float:
        """The gap that dropping a snapshot would leave, for its age."""
        before, after = self._kept[i - 1].work, self._kept[i + 1].work
        return (after - before) / (self._work - before)

    def restore(self, position: Position) -> tuple[Position, Moment]:
        """The latest snapshot that is not past this position. Later ones are forgotten."""
        while self._kept[-1].position > position:
            self._kept.pop()
        position, self._work, moment, _ = self._kept[-1]
        return position, moment.copy()
