"""The exact solver: beside QuantEcon on large maps, and beside itself as the job grows."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np

from core.dp import evaluate_many, solve
from core.policy import greedy_policy
from core.worlds import load_world
from core.worlds.grids import Cell, map_world

KINDS = {
    "cheap holes": {"hole": -1, "step": -0.04, "slip": 0.2},
    "costly holes": {"hole": -100, "step": -1, "slip": 0.2},
    "ice": {"hole": -1, "step": -0.001, "slip": 2 / 3},
}


def lake(size, hole, step, slip, gamma=0.99):
    """A slippery square map, one cell in twenty a hole, with the goal in the far corner."""
    cells = np.where(np.random.default_rng(size).random((size, size)) < 0.05, "H", ".")
    cells[0, 0], cells[-1, -1] = "S", "G"
    kinds = {"H": Cell(hole, terminal=True), "G": Cell(1, terminal=True)}
    rows = ["".join(row) for row in cells]
    return map_world(rows, kinds, step_reward=step, slip=slip, gamma=gamma)[0]


def timed(function, *args, **options):
    began = time.perf_counter()
    result = function(*args, **options)
    return time.perf_counter() - began, result


def ours(mdp):
    """The quickest of three solves, each of a copy about which nothing is remembered."""
    return min(timed(solve, replace(mdp))[0] for _ in range(3))


def as_discrete_dp(mdp):
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    ends = np.flatnonzero(mdp.terminal)  # it needs an action in every state
    pair = np.concatenate([mdp.outcome_pair, mdp.n_pairs + np.arange(len(ends))])
    p = np.concatenate([mdp.probability, np.ones(len(ends))])
    return DiscreteDP(
        np.bincount(pair, p * np.pad(mdp.reward, (0, len(ends)))),
        csr_matrix((p, (pair, np.concatenate([mdp.next_state, ends])))),
        mdp.gamma,
        np.concatenate([mdp.pair_state, ends]),
        np.pad(mdp.pair_action, (0, len(ends))),
    )


def quantecon(mdp):
    """Its best time to 1e-9. Its policy iteration is left out: on these maps it is far slower."""
    problem, exact = as_discrete_dp(mdp), solve(mdp).V
    epsilon = 2e-9 * np.abs(exact).max()  # it promises values within half its epsilon
    times = []
    for method in ("value_iteration", "modified_policy_iteration"):
        problem.solve(method, max_iter=2)  # compile
        for _ in range(3 if method.startswith("modified") else 1):  # the one that usually wins
            seconds, result = timed(problem.solve, method, epsilon=epsilon, max_iter=10**6)
            np.testing.assert_allclose(result.v, exact, rtol=0, atol=epsilon)
            times.append(seconds)
    return min(times)


def measure() -> list[tuple[str, float, float]]:
    """(work, our seconds, QuantEcon's seconds), both already compiled."""
    maps = {f"{n}×{n} map, {kind}": lake(n, **KINDS[kind]) for n in (100, 300) for kind in KINDS}
    return [(f"Solve a {name}", ours(mdp), quantecon(mdp)) for name, mdp in maps.items()]


def _new_process(code, cache, *launcher):
    script = f"from benchmarks.solver import *; {code}"
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    return timed(
        subprocess.check_output, [*launcher, sys.executable, "-c", script], env=environment
    )


def measure_first_use() -> list[tuple[str, float, float]]:
    """(work, our seconds, QuantEcon's seconds) for a whole new process on a 100×100 map."""
    mdp = "lake(100, **KINDS['costly holes'])"
    peer = f"as_discrete_dp({mdp}).solve('mpi', epsilon=1e-7, max_iter=10**6)"
    with tempfile.TemporaryDirectory() as cache:
        return [
            (work, _new_process(f"solve({mdp})", cache)[0], _new_process(peer, cache)[0])
            for work in ("First solve, empty Numba cache", "First solve, filled Numba cache")
        ]


def measure_memory() -> list[tuple[str, float, float]]:
    """(work, peak megabytes of a new process, megabytes allowed). Needs Linux or macOS."""
    # A process inherits its parent's peak, so a small one stands in between.
    between = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    unit = 2**20 if sys.platform == "darwin" else 2**10
    rows = []
    with tempfile.TemporaryDirectory() as cache:
        for gamma in (0.99, 1):
            code = f"solve(lake(300, **KINDS['costly holes'], gamma={gamma}))"
            megabytes = int(_new_process(code, cache, sys.executable, "-c", between)[1]) / unit
            rows.append((f"Memory for a 300×300 map, γ = {gamma}", megabytes, 1024.0))
    return rows


def measure_growth() -> list[tuple[str, float, float]]:
    """(work, seconds at ten times the size, ten times the seconds at the usual size)."""
    cliff = load_world("cliff").mdp

    def policies(count):
        noise = np.random.default_rng(0).normal(0, 0.4, (count, cliff.n_pairs))
        return timed(evaluate_many, cliff, greedy_policy(cliff, solve(cliff).Q + noise))[0]

    def horizon(steps):
        return ours(load_world("frozen-lake", horizon=steps).mdp)

    def undiscounted(states):
        return ours(lake(round(states**0.5), **KINDS["costly holes"], gamma=1))

    jobs = (
        ("Evaluate 20,000 cliff policies", policies, 20_000),
        ("Solve the lake with horizon 10,000", horizon, 10_000),
        ("Solve a 300×300 map, γ = 1", undiscounted, 90_000),
    )
    return [(work, job(size), 10 * job(size // 10)) for work, job, size in jobs]


if __name__ == "__main__":
    for table in (measure, measure_first_use, measure_memory, measure_growth):
        for work, mine, other in table():
            print(f"{work:42} {mine:9.3f} {other:9.3f} {other / mine:6.1f}×", flush=True)
