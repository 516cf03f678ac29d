"""The exact solver on large maps, beside QuantEcon."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.maps import KINDS, lake
from benchmarks.rows import Row, quickest, timed
from core import load_world
from core.dp import evaluate_many, solve, solve_soft
from core.policy import greedy_policy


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


def beside_quantecon():
    """Both already compiled."""
    for n, kind in product((100, 300), KINDS):
        mdp = lake(n * n, kind)
        yield Row(f"{n}×{n} map, {kind}", ours(mdp), "QuantEcon", quantecon(mdp), target=2)


def beyond_the_optimum():
    """What SARSA is measured against, and the gaps of a comparison."""
    worlds = {name: load_world(name).mdp for name in ("car-rental", "pole")}
    for name, mdp in {**worlds, "100×100 map": lake(100 * 100, "cheap holes")}.items():
        soft = min(timed(solve_soft, replace(mdp), 0.1)[0] for _ in range(3))
        yield Row(f"Best ε-soft values, {name}", soft, "the optimum", ours(mdp), target=None)
    for name, mdp in worlds.items():
        policies = greedy_policy(mdp, np.random.default_rng(0).random((40, mdp.n_pairs)))
        together, _ = quickest(evaluate_many, mdp, policies)
        singly = sum(timed(evaluate_many, mdp, pi[None])[0] for pi in policies)
        yield Row(f"40 policies' values, {name}", together, "one by one", singly, target=2)


def _new_process(code, cache, *launcher):
    script = f"from benchmarks.solver import *; {code}"
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    return timed(
        subprocess.check_output, [*launcher, sys.executable, "-c", script], env=environment
    )


def first_use():
    """A whole new process, on a 100×100 map."""
    mdp = "lake(100 * 100, 'costly holes')"
    peer = f"as_discrete_dp({mdp}).solve('mpi', epsilon=1e-7, max_iter=10**6)"
    with tempfile.TemporaryDirectory() as cache:
        for work in ("First solve, empty cache", "First solve, filled cache"):
            mine, theirs = (_new_process(code, cache)[0] for code in (f"solve({mdp})", peer))
            yield Row(work, mine, "QuantEcon", theirs, target=None)


def memory():
    """The peak of a new process. Needs Linux or macOS."""
    # A process inherits its parent's peak, so a small one stands in between.
    between = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    unit = 2**20 if sys.platform == "darwin" else 2**10
    with tempfile.TemporaryDirectory() as cache:
        for gamma in (0.99, 1):
            code = f"solve(lake(300 * 300, 'costly holes', {gamma}))"
            megabytes = int(_new_process(code, cache, sys.executable, "-c", between)[1]) / unit
            yield Row(f"Memory for a 300×300 map, γ = {gamma}", megabytes, "limit", 1024, "MB")


def rows():
    yield from beside_quantecon()
    yield from beyond_the_optimum()
    yield from first_use()
    yield from memory()
