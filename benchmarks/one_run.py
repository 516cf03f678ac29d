"""One long run: beside a C loop, JAX and plain Python; its memory; and stepping back."""

import random
from statistics import median

import psutil

import core
from benchmarks import peer_c
from benchmarks.dense import dense
from benchmarks.rows import Row, quickest, timed
from benchmarks.seeds import ALPHA, EPSILON, WORK, jax_at_its_best, settings

STEPS = 20_000_000


def python_td(steps, p=0.5):
    """TD on the corridor and nothing else, as tight as Python allows."""
    V, uniform, s = [0.0] * 5, random.Random(0).random, 1
    for _ in range(steps):
        s2 = s + 1 if uniform() < 0.5 else s - 1 if s > 1 else 4 if uniform() < p else 1
        if s2 == 4:
            V[s] += ALPHA * (10 - V[s])
            s = 1 if uniform() < 0.5 else 2
        else:
            V[s] += ALPHA * (V[s2] - 1 - V[s])
            s = s2


def rate(function, steps):
    return steps / quickest(function, steps)[0] / 1e6


def rows():
    for name, (source, learner) in WORK.items():
        world = core.load_world(source)
        options = settings(learner) | {"cutoff": 100_000}
        ours = rate(lambda n: core.Run(world, learner, **options).advance(steps=n), STEPS)  # noqa: B023
        work = dense(world), learner, STEPS, ALPHA, EPSILON
        for label, (seconds, _), target in (
            ("C", quickest(peer_c.run, *work), 0.5),
            ("JAX scan", jax_at_its_best("run", *work), 2),
        ):
            yield Row(name, ours, label, STEPS / seconds / 1e6, "M steps/s", target)
        if learner == "td":
            yield Row(name, ours, "tight Python", rate(python_td, STEPS // 20), "M steps/s", 10)

    room, process = core.Classroom(core.Setup.of(core.load_world("corridor"))), psutil.Process()
    room.play(steps=10_000_000)
    early = process.memory_info().rss / 2**20
    room.play(steps=90_000_000)
    late = process.memory_info().rss / 2**20
    yield Row("Memory after 100M steps, MC and TD", late, "after 10M", early, "MB", 0.98)
    backs = [1000 * timed(room.back)[0] for _ in range(200)]
    yield Row("Step back after 100M steps, slowest of 200", max(backs), "limit", 50, "ms")
    yield Row("The same, median", median(backs), "limit", 50, "ms")
