"""Playing one run again and again with other seeds, on the compiled loop.

Building a `Run` for each seed would cost more than a short seed does. So a player keeps all that
a run writes in one block of bytes, and starting over is one copy.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.cursor import CONVERGED, NEEDS_ROOM, Cursor
from core.engine import compiler
from core.engine.loop import first_cursor
from core.engine.memory import grow, pack, record_type
from core.engine.pace import Pace
from core.engine.run import Run

CURSOR, _read_cursor = record_type(Cursor)
MARGIN = 128  # bytes. Threads that write within a cache line of each other slow each other down.


class Player:
    """For one thread. `run` is compiled and has not started; `tables` names up to two arrays."""

    def __init__(self, run: Run, tables: list[str], pace: Pace) -> None:
        self._env, self._loop = run.env, compiler.ready[run.learner]
        self._tables, self._pace, self._longest = tables, pace, 0
        unplayed = pack((run.memory, run.tally))[0], np.zeros(1, CURSOR)
        self._settle(unplayed, unplayed)

    def _settle(self, unplayed: Any, present: Any) -> None:
        self._blank, self._unplayed = _in_one_block(unplayed)
        self._block, self._present = _in_one_block(present)
        (self._memory, self._tally), self._cursors = self._present
        self._cursor = self._cursors[0]
        sources = [getattr(self._memory, name) for name in self._tables] + [np.zeros(0)] * 2
        self._sources = sources[0], sources[1]

    def start(self, seed: int) -> None:
        """Become what `Run(..., seed=seed)` is before its first step."""
        self._block[:] = self._blank
        self._cursors[0] = _read_cursor(first_cursor(self._env, seed))

    def play(
        self, stops: Ints, cursors: NDArray[np.void], copies: tuple[Floats, Floats]
    ) -> Iterator[tuple[int, int]]:
        """Go through the stops, copying the cursor and the tables at each.

        Long work pauses every few milliseconds, to yield the steps and the episodes so far.
        """
        last_step, last_episode, _ = stops[-1].tolist()
        k, steps, near = 0, int(self._cursor["steps"]), stops.copy()
        while True:
            # An episode may be of any length, and the pace must not trust more than it has timed.
            with self._pace.timing(min(last_step - steps, 4 * self._longest + 4096)) as size:
                np.minimum(stops[:, 0], steps + size, out=near[:, 0])
                at = compiler.Checkpoints(near, cursors, self._sources, copies)
                written = self._loop(self._env, self._memory, self._cursor, self._tally, at, k)
            c = self._cursor
            steps, episodes, halt = int(c["steps"]), int(c["episodes"]), c["halt"]
            self._longest = max(self._longest, steps)
            if halt == NEEDS_ROOM:
                c["halt"] = 0
                self._settle(grow(self._unplayed), grow(self._present))
            elif steps >= last_step or episodes >= last_episode or halt == CONVERGED:
                return
            # Stops beyond the slice were written too soon, and will be written again.
            k = min(written, int(((stops[:, 0] <= steps) | (stops[:, 1] <= episodes)).sum()))
            yield steps, episodes


def _in_one_block(tree: Any) -> tuple[NDArray[np.uint8], Any]:
    """A copy of a packed tree whose writable parts are views of one block."""

    def room(leaf: Any) -> int:
        if isinstance(leaf, tuple):
            return sum(map(room, leaf))
        writable = isinstance(leaf, np.ndarray | np.void) and leaf.flags.writeable
        return (leaf.nbytes // 16 + 1) * 16 if writable else 0

    block, used = np.zeros(room(tree) + 2 * MARGIN, np.uint8), MARGIN

    def moved(leaf: Any) -> Any:
        nonlocal used
        if isinstance(leaf, tuple):
            return tuple.__new__(type(leaf), [moved(part) for part in leaf])
        if not (size := room(leaf)):
            return leaf
        view = np.ndarray(leaf.shape, leaf.dtype, block, used)
        view[...], used = leaf, used + size
        return view[()] if isinstance(leaf, np.void) else view

    return block, moved(tree)
