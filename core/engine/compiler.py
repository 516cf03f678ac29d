"""Compiling a learner's loop with Numba, which is imported here and only when it is needed."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core import kernel
from core.arrays import Floats, Ints
from core.cursor import NEEDS_ROOM, Cursor
from core.engine.loop import Environment, Loop, Tally, build_loop
from core.engine.memory import record_type
from core.learners.base import Learner


class Checkpoints(NamedTuple):
    """Places to stop, and room to copy the cursor and the estimates at each.

    Taking them inside compiled code makes a whole run of a comparison one call from Python.
    """

    stops: Ints  # rows of (steps, episodes, updates)
    cursors: NDArray[np.void]  # no rows: copy nothing
    sources: tuple[Floats, Floats]  # two of the learner's own arrays; either may be empty
    copies: tuple[Floats, Floats]  # for each source, one row a checkpoint


# compiled(env, m, c, tally, checkpoints, first) -> how many checkpoints have been reached.
# That is fewer than all if the memory needs room: grow it, and call again from there.
Compiled = Callable[[Environment, Any, Cursor, Tally, Checkpoints, int], int]

# Reference counting is half the loop's time, and no kernel allocates. `_nrt` is private to Numba.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

ready: dict[Learner, Compiled] = {}
_lock = threading.Lock()
_NO_CURSORS, _NO_SOURCE, _NO_COPY = (
    np.zeros(0, record_type(Cursor)[0]),
    np.zeros(0),
    np.zeros((0, 0)),
)


def one_stop(steps: int, episodes: int, updates: int) -> Checkpoints:
    stops = np.array([[steps, episodes, updates]])
    return Checkpoints(stops, _NO_CURSORS, (_NO_SOURCE, _NO_SOURCE), (_NO_COPY, _NO_COPY))


@cache
def interpreted(learner: Learner) -> Loop:
    return build_loop(learner)


def compiled(learner: Learner, example: tuple[Any, ...]) -> Compiled:
    """The compiled loop, for arguments of the types of `example`: packed (env, m, c, tally)."""
    with _lock:
        if learner not in ready:
            from numba.extending import register_jitable

            function = _through_checkpoints(learner)
            while kernel.unregistered:
                register_jitable(forceinline=True, **OPTIONS)(kernel.unregistered.pop())
            loop = kernel.compile_and_cache(function, **OPTIONS)
            loop(*example, one_stop(0, 0, 0), 1)  # goes nowhere, but compiles
            ready[learner] = loop
    return ready[learner]


def _through_checkpoints(learner: Learner) -> Compiled:
    play = interpreted(learner)

    def run(env: Environment, m: Any, c: Cursor, tally: Tally, at: Checkpoints, first: int) -> int:
        for k in range(first, len(at.stops)):
            play(env, m, c, tally, at.stops[k, 0], at.stops[k, 1], at.stops[k, 2])
            if c.halt == NEEDS_ROOM:
                return k
            if len(at.cursors):
                at.cursors[k] = c
                for which in range(2):
                    for i in range(len(at.sources[which])):
                        at.copies[which][k, i] = at.sources[which][i]
        return len(at.stops)

    # Numba's cache notices edits to this file only, and two learners must not share a cache file.
    run.__qualname__ = f"{learner.name.replace('-', '_')}_{_source_digest()}"
    return run


@cache
def _source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(kernel.__file__).parent.rglob("*.py")))
    kernels = b"".join(source for source in sources if b"@kernel" in source or b"Index =" in source)
    return hashlib.sha256(kernels).hexdigest()[:12]
