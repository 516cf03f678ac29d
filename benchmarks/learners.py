"""Every learner's speed: on built-in worlds, and on any other. Times are this thread's CPU time."""

from time import thread_time

import core
from core.learners import LEARNERS

WORLDS = ("corridor", "cliff", "frozen-lake")
SAMPLING = [name for name, learner in LEARNERS.items() if learner.family != "dp"]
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


def rates(world: core.World, learners: list[str] = SAMPLING) -> dict[str, float]:
    return {name: rate(world, name) for name in learners}


def beside_q_learning(measured: dict[str, float]) -> dict[str, float]:
    """How many times as long as Q-learning each one-step learner takes. The aim is at most 2."""
    return {name: measured["q-learning"] / measured[name] for name in ONE_STEP}


def longest_pause(world: core.World, learner: str, steps: int) -> float:
    """The most seconds for which a fast-forward leaves keys and Ctrl+C waiting."""
    run = core.Run(world, learner)
    run.compile()
    longest, last = 0.0, thread_time()
    for _ in run.advancing(steps=steps):
        longest, last = max(longest, thread_time() - last), thread_time()
    return longest
