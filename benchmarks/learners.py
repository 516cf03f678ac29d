"""Every learner's speed. Times are this thread's CPU time."""

import tempfile
from time import thread_time

import core
from benchmarks.maps import KINDS, write_map
from benchmarks.rows import Row
from core.learners import LEARNERS

WORLDS = ("corridor", "cliff", "frozen-lake")
ONE_STEP = ("td", "sarsa", "expected-sarsa", "double-q", "actor-critic", "simulator-q")


def rate(world: core.World, learner: str, seconds: float = 0.1) -> float:
    """Samples a second with default options, updates and planning included: the best of three.

    For a DP method it is backups a second, until it settles.
    """
    best = 0.0
    for seed in range(3):
        run = core.Run(world, learner, seed=seed)
        run.compile()
        began = thread_time()
        for _ in run.advancing(steps=10**12):
            if thread_time() - began > seconds:
                break
        best = max(best, run.steps / (thread_time() - began))
    return best


def whole_rate(world: core.World, learner: str, samples: int) -> float:
    """Samples a second over a run's first so many, for three seeds together. A planner slows down
    as its model grows, so a fixed time would flatter it."""
    seconds = 0.0
    for seed in range(3):
        run = core.Run(world, learner, seed=seed)
        run.compile()
        began = thread_time()
        run.advance(steps=samples)
        seconds += thread_time() - began
    return 3 * samples / seconds


def planners():
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            world = core.load_world(write_map(folder, 100 * 100, kind))
        standard = whole_rate(world, "q-learning", 10**6) / 1e6
        for learner, samples in (("ucbvi", 20_000), ("dyna-q", 10**6)):
            work = f"{learner}, first {samples:,} samples, 100×100 map, {kind}"
            own = whole_rate(world, learner, samples) / 1e6
            yield Row(work, own, "q-learning", standard, "M/s", None)


def rows():
    yield from planners()
    yield from every_learner()


def every_learner():
    """Beside Q-learning in the same world, for the world in which that ratio is the worst."""
    worlds = {name: core.load_world(name) for name in WORLDS}
    with tempfile.TemporaryDirectory() as folder:
        large = core.load_world(write_map(folder, 100 * 100))
    for group, target in ((worlds, 0.5), ({"100×100 map": large}, None)):
        standard = {name: rate(world, "q-learning") / 1e6 for name, world in group.items()}
        for learner in (name for name in LEARNERS if name != "q-learning"):
            own = {name: rate(world, learner) / 1e6 for name, world in group.items()}
            worst = min(group, key=lambda name: own[name] / standard[name])
            aim = target if learner in ONE_STEP else None
            yield Row(f"{learner}, {worst}", own[worst], "q-learning", standard[worst], "M/s", aim)
