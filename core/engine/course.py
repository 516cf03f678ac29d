"""What compiled code is handed: a loop, where it is to stop, and what to note there.

So a whole run of a comparison, or a whole batch of its seeds, is one call from Python.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints, offsets
from core.compiled.packing import Playable
from core.engine.loop import NEVER, RUNNING, Loop
from core.parts import IntRow, Part, constant, integers, row
from core.sampling import scramble

# The cursor's numbers that are noted at each stop. `ended` is the steps of the finished episodes.
NOTED = "steps episodes truncated state regret returns rewards optimal ended".split()  # noqa: SIM905
NOTHING = np.zeros(0)


class Copies(Part):
    """Copies of one table, laid end to end."""

    def __init__(self, table: Floats, room: int) -> None:
        self.table, self.copies = row(table), row(np.empty(room * len(table)))

    def take(self, k: int) -> None:
        size = len(self.table)
        for i in range(size):
            self.copies[k * size + i] = self.table[i]

    def first(self, n: int) -> Floats:
        return np.asarray(self.copies)[: n * len(self.table)].reshape(n, len(self.table))


class Notes(Part):
    """Room for so many stops. Each has the cursor, the visits to each group of pairs, and
    the sum of up to two rows that count updates.

    It also copies three tables: at each stop if `always`, or else at the last of each seed.
    """

    taken: int = 0
    copied: int = 0

    def __init__(
        self,
        seeds: int = 0,
        stops: int = 0,
        tables: Sequence[Floats] = (NOTHING,) * 3,
        always: bool = False,
        groups: Sequence[Ints] = (),
        counts: Sequence[IntRow] = (),
    ) -> None:
        self.room, self.always = seeds * stops, always
        self.numbers = row(np.empty((len(NOTED) + len(groups) + 1) * self.room))
        self.counts, self.more_counts = (*counts, integers(0), integers(0))[:2]
        self.pairs = constant(np.concatenate([NOTHING, *groups]), np.int64)
        self.first_of_group = constant(offsets(np.array([len(x) for x in groups], int)))
        self.one, self.two, self.three = (Copies(x, self.room if always else seeds) for x in tables)

    def take(self, loop: Loop, last: bool) -> None:
        c, numbers, i, n = loop.cursor, self.numbers, self.taken, self.room
        numbers[i], numbers[i + n], numbers[i + 2 * n] = c.steps, c.episodes, c.truncated
        numbers[i + 3 * n], numbers[i + 4 * n], numbers[i + 5 * n] = c.state, c.regret, c.returns
        numbers[i + 6 * n], numbers[i + 7 * n] = c.rewards, c.optimal
        numbers[i + 8 * n] = c.steps - c.t * (c.end == RUNNING)
        for group in range(len(self.first_of_group) - 1):
            visits = 0
            for j in range(self.first_of_group[group], self.first_of_group[group + 1]):
                visits += loop.history.visits[self.pairs[j]]
            numbers[i + (9 + group) * n] = visits
        updates = 0
        for j in range(len(self.counts)):
            updates += self.counts[j]
        for j in range(len(self.more_counts)):
            updates += self.more_counts[j]
        numbers[len(numbers) - n + i] = updates
        self.taken += 1
        if self.always or last:
            loop.agent.refresh()
            self.one.take(self.copied)
            self.two.take(self.copied)
            self.three.take(self.copied)
            self.copied += 1


class Course(Playable):
    next_stop: int = 0
    pause_at: int = NEVER  # steps after which to return for now

    # For a batch of seeds. All the rows that the loop writes are then views of `rows`.
    seed: Annotated[int, np.uint64] = 0
    more_seeds: int = 0
    reseeds: bool = False  # whether to begin by starting over with `seed`

    def __init__(
        self, loop: Loop, stops: ArrayLike, notes: Notes | None = None, rows: Ints | None = None
    ) -> None:
        """`stops` has a row of (steps, episodes, backups) for each."""
        self.stops, self.notes = row(np.array(stops, np.int64).ravel()), notes or Notes()
        self.rows: IntRow = integers(0) if rows is None else row(rows)
        self.blank = constant(np.array(self.rows))
        self.loop = loop  # last, since it is the part that `again` starts over

    def aim(self, steps: int, episodes: int, backups: int) -> None:
        """Begin again, with this in place of its one stop."""
        self.stops[0], self.stops[1], self.stops[2], self.next_stop = steps, episodes, backups, 0

    def play(self) -> bool:
        """False if the agent needs more room."""
        loop, c = self.loop, self.loop.cursor
        if self.reseeds:
            for i in range(len(self.rows)):
                self.rows[i] = self.blank[i]
            loop.agent.rng.state, self.reseeds = scramble(self.seed), False
            loop.env.reseed(self.seed)
            loop.draw_start()
        while 3 * self.next_stop < len(self.stops):
            i = 3 * self.next_stop
            steps, episodes = self.stops[i], self.stops[i + 1]
            if not loop.play(min(steps, self.pause_at), episodes, self.stops[i + 2]):
                return False
            if not (c.steps >= steps or c.episodes >= episodes or c.converged):
                break
            self.next_stop += 1
            if self.notes.room:
                self.notes.take(loop, i + 3 == len(self.stops))
        return True

    def again(self) -> bool:
        if not self.more_seeds or 3 * self.next_stop < len(self.stops):
            return False
        self.seed, self.more_seeds, self.reseeds = self.seed + 1, self.more_seeds - 1, True
        self.next_stop, self.pause_at = 0, self.pause_at - self.loop.cursor.steps
        return True
