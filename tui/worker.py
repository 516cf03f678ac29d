"""Long play on a thread of its own, so that the screen only draws and keys never wait."""

import gc
from collections.abc import Sequence
from threading import Event, Thread
from time import perf_counter

from core import Classroom, Run
from core.engine.classroom import Job
from core.engine.pace import PATIENCE, SLICE

COMPILING = "compiling"  # the name of such a thread


class Compiling:
    """Compiles on yet another thread: that cannot be interrupted, and stopping must not wait."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._done = Event()
        self._error: Exception | None = None
        copies = [run.copy() for run in runs]
        Thread(target=self._compile, args=(copies,), name=COMPILING, daemon=True).start()

    def wait(self, seconds: float) -> None:
        if self._done.wait(seconds) and self._error is not None:
            raise self._error

    def _compile(self, runs: list[Run]) -> None:
        try:
            for run in runs:
                run.compile()
            gc.freeze()  # Numba's many objects stay, and looking through them would cost two frames
        except Exception as error:
            self._error = error
        self._done.set()


class Worker:
    """Owns the classroom from when it is made until `stop` returns. Meanwhile draw `shown`."""

    def __init__(self, room: Classroom, job: Job) -> None:
        self.room, self.job = room, job
        self.shown = room.now.copy()
        self.compiling = self.finished = False
        self._error: Exception | None = None
        self._stopping, self._wanted = False, True
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    def want_frame(self) -> None:
        """Ask for `shown` to be brought up to date after the slice that is under way."""
        self._wanted = True

    def stop(self) -> None:
        self._stopping = True
        self._thread.join()
        if self._error is not None:
            raise self._error

    def _work(self) -> None:
        began, compiler = perf_counter(), None
        try:
            while not self._stopping and self.room.work(self.job):
                if self._wanted:
                    self.shown, self._wanted = self.room.now.copy(), False
                if perf_counter() - began > PATIENCE and not self.room.compiled:
                    # Go on slowly meanwhile: a short job is then done before the compiler is.
                    compiler = compiler or Compiling(self.room.runs)
                    for _ in range(4):  # the compiler needs the interpreter too, so give it most
                        compiler.wait(0 if self._stopping else SLICE)
                self.compiling = compiler is not None and not self.room.compiled
            self.finished = not self._stopping
        except Exception as error:  # raised again by `stop`, on the thread that can report it
            self._error, self.finished = error, True
