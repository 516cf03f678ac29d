"""Many seeds through `core.compare`: beside JAX and NumPy, and on the two textbook figures."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np

import core
from benchmarks import peer_numpy
from benchmarks.dense import dense
from benchmarks.rows import Row, quickest
from core.dp import reachable
from core.engine.truth import rms

ALPHA, EPSILON = 0.1, 0.1
WORK = {
    "TD, corridor": ("corridor", "td"),
    "Q-learning, cliff": ("cliff", "q-learning"),
    "Q-learning, 8×8 lake": ("gym:FrozenLake8x8-v1", "q-learning"),
}
FIGURES = {  # world, learners, seeds, episodes
    "MC and TD, random walk": (
        "random-walk", ["mc:alpha=0.02,initial=0.5", "td:alpha=0.05,initial=0.5"], 1000, 100
    ),
    "SARSA and Q-learning, cliff": ("cliff", ["sarsa:alpha=0.5", "q-learning:alpha=0.5"], 200, 500),
}  # fmt: skip
SHAPES = (1000, 10_000, (2, 3)), (10_000, 500, (2, 2))  # seeds, steps and the ratios asked for
WITHOUT_GAPS = ["rms_error", "max_error", "q_error", "return", "regret"]


def settings(learner: str) -> dict[str, object]:
    return {"alpha": ALPHA} | ({"policy": "random"} if learner == "td" else {"epsilon": EPSILON})


def _jax(function: str, cores, *work):
    if cores:
        os.sched_setaffinity(0, cores)  # before JAX counts them
    from benchmarks import peer_jax

    return quickest(getattr(peer_jax, function), *work)


def jax_at_its_best(function: str, *work):
    """(seconds, result). Its threads can slow it threefold, so it is also tried on one core."""
    one = [{min(os.sched_getaffinity(0))}] if sys.platform == "linux" else []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        tries = [pool.submit(_jax, function, cores, *work).result() for cores in (None, *one)]
    return min(tries, key=lambda timing: timing[0])


def beside_peers(name: str, seeds: int = 1000, steps: int = 10_000) -> dict[str, float]:
    """Seconds for one of WORK, by contestant. The peers only learn, and measure nothing."""
    source, learner = WORK[name]
    world = core.load_world(source)
    options = settings(learner) | {"cutoff": steps}
    options |= {"seeds": seeds, "steps": steps, "checkpoints": 1}
    seconds = {}
    for label, metrics in (("valuelab", None), ("valuelab without gaps", WITHOUT_GAPS)):
        seconds[label], result = quickest(
            core.compare, world, [learner], metrics=metrics, **options
        )
    ours = result.learners[0].curves["rms_error"].mean[0]
    exact = core.solve(world, "random" if learner == "td" else None).V
    scored = reachable(world.mdp) & ~world.mdp.terminal
    work = dense(world), learner, seeds, steps, ALPHA, EPSILON
    for label, (taken, V) in (
        ("JAX vmap", jax_at_its_best("run_seeds", *work)),
        ("NumPy", quickest(peer_numpy.run_seeds, *work)),
    ):
        seconds[label], errors = taken, rms((V - exact)[:, scored])
        if abs(errors.mean() - ours) > 6 * errors.std() / np.sqrt(seeds) + 1e-6:
            raise AssertionError(
                f"{label} did other work: its error is {errors.mean()}, not {ours}"
            )
    return seconds


def textbook_figure(name: str) -> dict[str, float]:
    """Seconds for one of FIGURES, once compiled."""
    source, learners, seeds, episodes = FIGURES[name]
    world, size = core.load_world(source), {"seeds": seeds, "episodes": episodes}
    command = [sys.executable, "-m", "tui", "compare", source]
    command += [f"--learner={x}" for x in learners] + [f"--{k}={v}" for k, v in size.items()]
    return {
        "without gaps": quickest(core.compare, world, learners, metrics=WITHOUT_GAPS, **size)[0],
        "with gaps": quickest(core.compare, world, learners, **size)[0],
        "whole command": quickest(subprocess.run, command, check=True, capture_output=True)[0],
    }


def rows():
    for (seeds, steps, targets), name in product(SHAPES, WORK):
        seconds, millions = beside_peers(name, seeds, steps), seeds * steps / 1e6
        peer = min(("JAX vmap", "NumPy"), key=seconds.get)
        ours, lean, theirs = (
            millions / seconds[k] for k in ("valuelab", "valuelab without gaps", peer)
        )
        yield Row(
            f"{seeds:,} × {steps:,} steps: {name}", ours, peer, theirs, "M steps/s", targets[0]
        )
        yield Row("The same without the gaps", lean, peer, theirs, "M steps/s", targets[1])
    for name in FIGURES:
        seconds = textbook_figure(name)
        yield Row(f"{name}, without gaps", seconds["without gaps"], "limit", 1)
        yield Row(f"{name}, with gaps", seconds["with gaps"], "limit", 3)
        yield Row("The whole command", seconds["whole command"], "limit", 3, target=None)
