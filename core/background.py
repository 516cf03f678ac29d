"""Work on a thread of its own, for a caller that must not wait for it.

Python cannot interrupt a thread. So the work is a generator, and can be stopped wherever it yields.
Work that hangs is left behind: its thread does not keep the program from ending.
"""

import os
import sys
import threading
from collections.abc import Callable, Generator
from subprocess import DEVNULL, PIPE, Popen
from time import perf_counter
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)
R = TypeVar("R")

_unfinished: dict["Task[object]", None] = {}  # a set that keeps the order of starting


class Task(Generic[T]):
    """Starts at once. Any thread may read `latest`, `done` and `error`.

    If the work goes on changing what it has yielded, give a function that can `copy` it. Copying
    takes time, so `latest` is then renewed only after it has been read.
    """

    def __init__(
        self,
        work: Generator[T, None, object],
        name: str = "task",
        copy: Callable[[T], T] | None = None,
    ) -> None:
        self.name, self.done = name, False
        self.error: BaseException | None = None
        self._latest: T | None = None
        self._read, self._stopping, self._yielded_at = True, False, perf_counter()
        self._changed = threading.Condition()
        _unfinished[self] = None
        threading.Thread(target=self._run, args=(work, copy), name=name, daemon=True).start()

    @staticmethod
    def calling(function: Callable[[], R], name: str = "task") -> "Task[R]":
        """A task that makes one call, and yields its result."""
        return Task((function() for _ in range(1)), name)

    @property
    def latest(self) -> T | None:
        """What the work yielded last; None until it has."""
        self._read = True
        return self._latest

    @property
    def silent_for(self) -> float:
        """The seconds since the work started, or last yielded."""
        return perf_counter() - self._yielded_at

    def stop(self) -> None:
        """Close the generator at its next yield. This does not wait for that."""
        self._stopping = True

    def wait(self, seconds: float | None = None, until: Callable[[], bool] = lambda: False) -> bool:
        """Wait for the end, or for `until()` to hold after a yield. False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: self.done or until(), seconds)

    def result(self) -> T | None:
        """Wait for the end. Return what the work yielded last, or raise what it raised."""
        self.wait()
        if self.error is not None:
            raise self.error
        return self._latest

    def _run(self, work: Generator[T, None, object], copy: Callable[[T], T] | None) -> None:
        try:
            for value in work:
                if copy is None or self._read:
                    self._latest, self._read = value if copy is None else copy(value), False
                with self._changed:
                    self._yielded_at = perf_counter()
                    self._changed.notify_all()
                if self._stopping:
                    work.close()
        except BaseException as error:  # even sys.exit(), which would end the thread unnoticed
            self.error = error
        with self._changed:
            del _unfinished[self]
            self.done = True
            self._changed.notify_all()


def unfinished(name: str | None = None) -> list[Task[object]]:
    """The tasks that are still at work, oldest first: all, or those of one name."""
    return [task for task in list(_unfinished) if name in (None, task.name)]


def start_process(module: str) -> Popen[bytes]:
    """Call a module's `main` in a new Python, with pipes to and from it.

    `multiprocessing` would run the user's script again. In a session of its own, the process is
    spared the Ctrl+C that is meant for this one.
    """
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    command = [sys.executable, "-c", start, *map(os.path.abspath, sys.path)]
    env = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env, start_new_session=True)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
