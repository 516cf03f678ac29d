"""The one place that decides whether a course is played as plain Python or compiled.

Python is used until a learner has kept it busy for a moment, and then for as long as the compiler
is at work in another process. Both speeds give the same bits, so nothing but the time depends on
the choice.
"""

import os
import sys
from collections import Counter
from collections.abc import Hashable
from threading import Lock, Semaphore
from time import thread_time
from typing import TYPE_CHECKING

from core.agent import Agent
from core.background import Task, cores
from core.compiled.packing import Layout, Packed, Playable, Raised
from core.compiled.recipe import edition

if TYPE_CHECKING:
    from core.compiled.machine import Function

PATIENCE = 0.1  # seconds of interpreting that make a learner worth compiling

enabled = os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")
_ready: dict[Hashable, "Function"] = {}  # by layout and edition
_compiling: dict[Layout, tuple[Hashable, Task[None]]] = {}  # one edition at a time
_busy: Counter[type] = Counter()  # microseconds that each learner has been interpreted
_wanted: set[type] = set()  # the learners that are worth compiling
_lock, _compilers = Lock(), Semaphore(cores())


def _forget_threads() -> None:
    """A forked process has none of its parent's, and would wait for them for ever."""
    global _lock, _compilers
    _lock, _compilers = Lock(), Semaphore(cores())
    _compiling.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_threads)


def compiled(layout: Layout, checked: bool, seconds: float | None = None) -> "Function | None":
    """Its machine code, after waiting this long at the most if it is not in the cache."""
    if not enabled:
        return None
    key = layout, edition(layout) if checked else None
    while key not in _ready:
        with _lock:
            if key not in _ready and layout not in _compiling:
                _order(key, layout, checked)
            pending = _compiling.get(layout)
        if pending is None or not pending[1].wait(seconds):
            break
        with _lock:
            if _compiling.get(layout) is pending:
                del _compiling[layout]
        if pending[0] == key:  # the faults of an earlier edition no longer matter
            pending[1].result()
    return _ready.get(key)


def _order(key: Hashable, layout: Layout, checked: bool) -> None:
    from core.compiled.machine import Order

    def compile() -> None:
        with _compilers:
            _ready[key] = order.from_compiler()

    if function := (order := Order(layout, checked)).from_cache():
        _ready[key] = function
    else:
        _compiling[layout] = key, Task.calling(compile, "compiling")


def can_compile(learner: type[Agent]) -> bool:
    return enabled and learner.compiles


def is_compiling() -> bool:
    return not all(task.done for _, task in list(_compiling.values()))


class Runner:
    """Plays a course again and again. It keeps the course packed, so that a short call is cheap."""

    def __init__(self, course: Playable, learner: type[Agent]) -> None:
        self._course, self._learner = course, learner
        self._packed: Packed | None = None
        self._function: Function | None = None

    def compile(self, seconds: float | None) -> bool:
        """Ask for the compiled form, and say whether it is there after this long."""
        if not can_compile(self._learner):
            return False
        _wanted.add(self._learner)
        if self._packed is None or not self._packed.repack():
            self._packed, self._function = Packed(self._course), None
        if self._function is None or self._learner.is_own:  # which may have been edited
            self._function = compiled(self._packed.layout, self._learner.is_own, seconds)
        return self._function is not None

    def play(self) -> bool:
        """At whichever speed is best now."""
        learner = self._learner
        wanted = learner in _wanted or _busy[learner] > PATIENCE * 1e6
        if wanted and self.compile(0) and (has_room := self._attempt()) is not None:
            return has_room
        began = thread_time()
        try:
            return self._course.play()
        finally:
            _busy[learner] += round(1e6 * (thread_time() - began))

    def _attempt(self) -> bool | None:
        """Play compiled. If a user's code raises, put everything back and return None: only Python
        can name the line, so it must come to the same place with the same random numbers."""
        packed, function, is_own = self._packed, self._function, self._learner.is_own
        assert packed is not None
        assert function is not None
        saved = [(x, x.copy()) for x in (packed.block, *self._course.learnt())] if is_own else []
        try:
            return function(packed)
        except Raised:
            if not is_own:
                raise
            for array, before in saved:
                array[...] = before
            return None
        finally:  # Ctrl+C arrives just here, and must not part the numbers from the tables
            packed.unpack()
