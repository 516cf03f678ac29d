"""Playing one run again and again with other seeds, and noting how it stands at each stop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.compiled import speed
from core.compiled.packing import Packed, Raised, new_block
from core.engine.course import NOTHING, Course, Notes
from core.engine.environment import Drawn
from core.engine.loop import Loop
from core.engine.pace import Pace
from core.engine.run import Run
from core.tables import StepSize
from core.worlds import World


class Wanted(NamedTuple):
    """What to note, besides the cursor."""

    stops: Ints
    tables: Sequence[str]  # up to two of the estimates
    always: bool  # whether those are needed at every stop, or only at the last
    groups: Callable[[World], list[Ints]]  # of pairs, whose visits are to be added up
    at_once: int  # the most stops to hold
    updates: bool = False  # whether to count them

    def notes(self, world: World, loop: Loop, seeds: int, stops: int) -> Notes:
        estimates, env = loop.agent.estimates(), loop.env
        one, two = (*(getattr(estimates, name) for name in self.tables), NOTHING, NOTHING)[:2]
        arms = np.asarray(env.arms.values) if isinstance(env, Drawn) else NOTHING
        counts = [x.n for x in loop.agent.parts() if self.updates and isinstance(x, StepSize)]
        return Notes(seeds, stops, (one, two, arms), self.always, self.groups(world), counts)


class Noted(NamedTuple):
    """Some stops of some seeds, all in one world. The arrays last until the next are played."""

    run: Run  # one that is in that world
    seeds: range
    stops: slice
    numbers: Floats  # [NOTED, then the groups, then the updates; seed; stop]
    tables: list[Floats]  # a row for each copy that was taken, as is the next
    arms: Floats | None  # their values, in a bandit

    @staticmethod
    def of(run: Run, seeds: range, stops: slice, notes: Notes) -> "Noted":
        numbers = np.asarray(notes.numbers).reshape(-1, notes.room)[:, : notes.taken]
        *tables, arms = (x.first(notes.copied) for x in (notes.one, notes.two, notes.three))
        numbers = numbers.reshape(len(numbers), len(seeds), -1)
        return Noted(run, seeds, stops, numbers, tables, arms if run.world.draw else None)


class Progress(NamedTuple):
    """Long work pauses every few milliseconds, to say how far it is."""

    seed: int
    steps: int
    episodes: int


class Seeds:
    """For one thread. `run` has not started."""

    def __init__(self, run: Run, wanted: Wanted, pace: Pace) -> None:
        self._run, self._wanted, self._pace, self._longest = run, wanted, pace, 0
        # One copy can serve every seed only if nothing but the generators sets them apart.
        differ = run.world.changes or run.knows_its_arms
        self._alike = speed.can_compile(run.learner) and not differ
        self._unplayed = run.loop
        self._batch: _Batch | None = None

    def play(self, seeds: range) -> Iterator[Noted | Progress]:
        """The stops of several seeds must fit in `at_once`. Those of one need not."""
        if self._alike and len(seeds) > 1:
            with suppress(Raised):  # by a user's code. One by one, Python can name the line
                yield from self._together(seeds)
                return
        for seed in seeds:
            yield from self._alone(seed)

    def _timing(self, left: int) -> Any:
        # An episode may be of any length, and the pace must not trust more than it has timed.
        return self._pace.timing(min(left, 4 * self._longest + 4096))

    def _alone(self, seed: int) -> Iterator[Noted | Progress]:
        run, wanted, done = self._run.with_seed(seed), self._wanted, 0
        while done < len(wanted.stops):
            stops, change = wanted.stops[done : done + wanted.at_once], run.world.next_change
            course = Course(run.loop, stops, wanted.notes(run.world, run.loop, 1, len(stops)))
            runner = speed.Runner(course, run.learner)
            while course.next_stop < len(stops):
                with self._timing(min(int(stops[-1, 0]), change) - run.steps) as size:
                    course.pause_at = run.steps + size
                    run.take(runner)
                self._longest = max(self._longest, run.steps)
                yield Progress(seed, run.steps, run.episodes)
                if run.steps >= change:
                    break
            if reached := course.next_stop:
                yield Noted.of(
                    run, range(seed, seed + 1), slice(done, done + reached), course.notes
                )
            if reached < len(stops):
                run.make_change()
            done += reached

    def _together(self, seeds: range) -> Iterator[Noted | Progress]:
        stops, played = self._wanted.stops, 0
        while seeds:
            if self._batch is None or self._batch.seeds < len(seeds):
                self._batch = _Batch(self._run, self._unplayed, self._wanted, len(seeds))
            batch, has_room = self._batch, True
            batch.begin(seeds)
            while has_room and (batch["more_seeds"] or batch["next_stop"] < len(stops)):
                left = int(stops[-1, 0]) * (batch["more_seeds"] + 1) - batch["steps"]
                with self._timing(left) as size:
                    has_room = batch.play(size)
                played += size - (batch["pause_at"] - batch["steps"])
                self._longest = max(self._longest, played)
                yield Progress(batch["seed"], batch["steps"], batch["episodes"])
            done = len(seeds) if has_room else batch["seed"] - seeds.start
            notes = batch.course.notes
            notes.taken = done * len(stops)
            notes.copied = notes.taken if notes.always else done
            if done:
                yield Noted.of(self._run, seeds[:done], slice(0, len(stops)), notes)
            if not has_room:  # that seed begins again, and it and the later ones have more
                batch.packed.unpack()
                self._unplayed, self._batch = self._unplayed.copy(), None
                self._unplayed.agent.grow(like=batch.course.loop.agent)
            seeds = seeds[done:]


class _Batch:
    """Building a run for each seed would cost more than a short seed does. So all that a run
    writes lies in two blocks, and compiled code starts over by copying them."""

    def __init__(self, run: Run, unplayed: Loop, wanted: Wanted, seeds: int) -> None:
        rows, loop = _in_one_block(unplayed)
        notes = wanted.notes(run.world, loop, seeds, len(wanted.stops))
        self.seeds, self.course = seeds, Course(loop, wanted.stops, notes, rows)
        self.packed = packed = Packed(self.course, again=True)
        self._function = speed.compiled(packed.layout, run.learner.is_own)
        self._block, self._blank = packed.block.data, packed.block.copy()
        own = "seed", "more_seeds", "reseeds", "pause_at", "next_stop"
        self._slots = {name: packed.slot(self.course, name) for name in own}
        self._slots |= {name: packed.slot(loop.cursor, name) for name in ("steps", "episodes")}

    def __getitem__(self, name: str) -> int:
        return self._block[self._slots[name]]

    def begin(self, seeds: range) -> None:
        self.packed.block[:] = self._blank
        for name, value in (("seed", seeds.start), ("more_seeds", len(seeds) - 1), ("reseeds", 1)):
            self._block[self._slots[name]] = value

    def play(self, steps: int) -> bool:
        """Take so many more steps, over all the seeds. False if the agent needs more room."""
        assert self._function is not None
        self._block[self._slots["pause_at"]] = self["steps"] + steps
        return self._function(self.packed)


def _in_one_block(loop: Loop) -> tuple[Ints, Loop]:
    """A copy whose writable rows are views of one block."""

    def room(array: NDArray[Any]) -> int:
        return (array.nbytes // 16 + 1) * 2

    block = new_block(sum(map(room, loop.learnt())))
    used = 0

    def moved(array: NDArray[Any]) -> NDArray[Any]:
        nonlocal used
        view: NDArray[Any] = np.ndarray(array.shape, array.dtype, block, 8 * used)
        view[...], used = array, used + room(array)
        return view

    return block, loop.copy(moved)
