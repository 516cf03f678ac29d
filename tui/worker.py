"""Whatever moves the classroom runs in the background, because a user's agent may hang or fail.

An action is a generator that runs on the screen's thread. It hands its work on the classroom to
`Worker.call`, and goes on when that is done. Actions run one at a time, in the order given.
"""

import copy
from collections import deque
from collections.abc import Callable, Generator, Sequence
from time import perf_counter, sleep
from typing import NamedTuple, TypeVar, cast

from core import Classroom, InputError, Run, Setup, visitor
from core.background import Task
from core.compiled import speed
from core.engine.classroom import Job
from core.engine.entries import Entry
from core.engine.moment import Moment
from core.engine.pace import SLICE
from core.engine.snapshots import Position

T = TypeVar("T")
Action = Generator[Task[object], None, T]  # yields each task that it has to wait for

LONGEST_WAIT = 0.5  # seconds that the screen waits for a task, before it says that it is busy
AHEAD = 0.1  # seconds that a new picture has to itself, before its learners are compiled
SEARCH = 1.0  # seconds spent, after a long job has failed, to find the very step that fails


class StepFailed(Exception):
    """An InputError stopped the classroom part-way, and it has been put back to before that."""


class Progress(NamedTuple):
    log: Sequence[Entry]
    moment: Moment
    compiling: bool = False

    def copy(self) -> "Progress":
        return Progress(tuple(self.log), self.moment.copy(), self.compiling)


class Worker:
    """Owns the classroom. While it is `running`, draw `moment` and leave `room` alone.

    `failed` is told of a step that fails, and `refused` of bad input that was found too late to
    be raised to whoever gave it.
    """

    def __init__(
        self, room: Classroom, failed: Callable[[str], None], refused: Callable[[str], None]
    ) -> None:
        self.room, self._failed, self._refused = room, failed, refused
        self.job: Job | None = None  # long play, which goes on whenever no action needs the room
        self._actions: deque[Action[None]] = deque()
        self._awaited: Task[object] | None = None  # by the first of the actions
        self._playing: Task[Progress] | None = None  # the task that works on the job
        self._shown: Progress | None = None  # a copy, for as long as a task has the room
        self._compiled_for: Setup | None = None
        self._ahead: Task[None] | None = None

    @property
    def moment(self) -> Moment:
        return self.room.now if self._shown is None else self._shown.moment

    @property
    def compiling(self) -> bool:
        return self._shown is not None and self._shown.compiling

    @property
    def running(self) -> bool:
        return bool(self._actions) or self._playing is not None

    @property
    def fast(self) -> bool:
        return self.job is not None or self._playing is not None

    @property
    def stuck(self) -> bool:
        """Whether one step is taking longer than the screen waits."""
        task = self._awaited or self._playing
        return task is not None and not task.done and task.silent_for >= LONGEST_WAIT

    @property
    def job_ended(self) -> bool:
        return self._playing is not None and self._playing.done and not self._actions

    # For the screen's thread. None of these waits for longer than LONGEST_WAIT on one task.

    def submit(self, action: Action[None], seconds: float | None = None) -> None:
        """Do an action after those before it. If that is at once, its InputError is raised."""
        self._actions.append(action)
        self._carry_on(LONGEST_WAIT if seconds is None else seconds, action)

    def tick(self) -> None:
        """Go on with the actions whose tasks have ended, and take up the job's progress."""
        self._carry_on(0, None)
        if self._playing is not None:
            self._shown = self._playing.latest or self._shown

    def compile_ahead(self) -> None:
        """Have the present learners ready by the time that someone fast-forwards."""
        moment = self.moment
        # A room full of visitors would all start compilers at once.
        if moment.setup is self._compiled_for or visitor.is_here():
            return
        self._compiled_for = moment.setup

        def work(runs: list[Run]) -> Generator[None, None, None]:
            sleep(AHEAD)
            for run in runs:
                yield
                run.compile(0)

        if self._ahead is not None:
            self._ahead.stop()
        self._ahead = Task(work([run.copy() for run in moment.runs if run.learner.compiles]))

    def close(self) -> None:
        """Forget the actions and the job. A task that hangs keeps the room for ever."""
        self._actions.clear()
        if self._playing is not None:
            self._playing.stop()
        self.job = self._playing = self._awaited = None

    def successor(self) -> "Worker":
        """Close this one, and give a worker with a classroom of its own, at the moment shown."""
        room, shown = self.room, self._shown
        self.close()
        if shown is not None:
            room = copy.copy(room)
            room.resume(shown.log, shown.moment)
        return Worker(room, self._failed, self._refused)

    def _carry_on(self, seconds: float, submitted: Action[None] | None) -> None:
        try:
            while self._actions and self._ready(seconds):
                action = self._actions.popleft()
                try:
                    self._awaited = next(action, None)
                except StepFailed as error:
                    self.close()  # the keys typed meanwhile were meant for another moment
                    self._failed(str(error))
                except InputError as error:
                    if action is submitted:
                        raise
                    self._refused(str(error))
                if self._awaited is not None:
                    self._actions.appendleft(action)
        finally:
            if self.job is not None and not self.running:
                self._shown = Progress(self.room.log, self.room.now).copy()
                self._playing = Task(self._play(self.job), copy=Progress.copy)

    def _ready(self, seconds: float) -> bool:
        task = self._awaited
        if task is not None and not task.wait(min(seconds, LONGEST_WAIT - task.silent_for)):
            return False
        self._awaited = None
        return True

    # For actions, with `yield from`

    def interrupt(self) -> Action[None]:
        """Take the room back from the job, which will go on afterwards unless it is dropped."""
        if (task := self._playing) is not None:
            task.stop()
            yield task
            self._playing = self._shown = None
            task.result()

    def call(self, work: Callable[[Classroom], T]) -> Action[T]:
        yield from self.interrupt()
        self._shown = Progress(self.room.log, self.room.now).copy()
        task = Task.calling(lambda: work(self.room))
        yield task
        self._shown = None
        return cast(T, task.result())

    def step(self, work: Callable[[Classroom], T], several: bool = False) -> Action[T]:
        """`call`, for work that an error would leave half done: one step, or `several` onward."""

        def guarded(room: Classroom) -> T:
            log, good = list(room.log), room.position
            try:
                return work(room)
            except InputError as error:
                room.log = log
                self._recover(good, several)
                raise StepFailed(error) from error

        return self.call(guarded)

    # On a task's thread

    def _play(self, job: Job) -> Generator[Progress, None, None]:
        room, good = self.room, self.room.position

        try:
            # In Python one step's planning can take seconds, and no key could interrupt it.
            planners = [run for run in room.runs if run.learner.plans]
            while not all(x.compile(SLICE) for x in planners if speed.can_compile(x.learner)):
                yield Progress(room.log, room.now, compiling=True)
            while room.work(job):
                good = room.position
                yield Progress(room.log, room.now, speed.is_compiling())
        except InputError as error:
            self._recover(good, several=True)
            raise StepFailed(error) from error
        self.job = None

    def _recover(self, good: Position, several: bool) -> None:
        """Go back to a good position and, after `several` steps, on to just before the bad one."""
        try:
            self.room.rewind(good)
            if several:
                self.room.rewind(_before_failure(self.room))
        except InputError:  # the agent does not repeat what it did, so the log cannot be replayed
            shown = self._shown
            assert shown is not None
            self.room.resume(shown.log, shown.moment)


def _before_failure(room: Classroom) -> Position:
    """Take single steps until one fails. If none does in time, this is where the search began."""
    first, began = room.position, perf_counter()
    while perf_counter() - began < SEARCH:
        position = room.position
        try:
            if not room.fresh_step():
                break
        except InputError:
            return position
    return first
