"""Builds baseline.c with the system's compiler, and calls it."""

import ctypes as c
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.dense import Dense


class World(c.Structure):
    _fields_ = (
        *((name, c.c_int64) for name in ("actions", "outcomes", "starts")),
        *((name, c.c_void_p) for name in ("cumulative", "reward", "next", "start", "terminal")),
        ("gamma", c.c_double),
    )


@cache
def library() -> c.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "baseline.so"), Path(__file__).with_name("baseline.c")
        subprocess.run(
            ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", built], check=True
        )
        return c.CDLL(str(built))


def run(tables: Dense, learner: str, steps: int, alpha: float, epsilon: float) -> np.ndarray:
    """The estimate of each state's value after one run."""
    states, actions, outcomes = tables.next.shape
    pointers = (table.ctypes.data for table in tables[:5])
    world = c.byref(World(actions, outcomes, len(tables.start), *pointers, tables.gamma))
    table = np.zeros((states, 1 if learner == "td" else actions))
    arguments = world, c.c_void_p(table.ctypes.data), c.c_int64(steps), c.c_double(alpha)
    if learner == "td":
        library().td(*arguments, c.c_uint64(1))
    else:
        library().q_learning(*arguments, c.c_double(epsilon), c.c_uint64(1))
    return table.max(axis=1)
