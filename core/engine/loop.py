"""The one loop. It is plain Python for single steps, and compiler.py compiles this very code.

All that it remembers lives in its arguments, so it can stop anywhere, even between two of Monte
Carlo's updates, and go on later at either speed.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from core.arrays import Floats, Indices, Ints
from core.cursor import QUERY, RUNNING, TERMINATED, TOLD, TRUNCATED, Cursor
from core.dice import Odds, draw, scramble
from core.experience import Experience
from core.kernel import kernel, unsigned
from core.learners.base import Learner

NEVER = 2**62  # a limit that is never reached


class Environment(NamedTuple):
    """The world, arranged for sampling. A learner never sees it."""

    first_pair: Indices
    pair_state: Indices
    outcomes: Odds  # a row for each pair
    next_state: Indices
    reward: Floats
    starts: Indices
    start_odds: Odds  # one row
    loss: Floats  # V*(s) − Q*(s, a), for the regret
    gamma: float
    cutoff: int
    tape: Experience  # moves to make before any are sampled


class Tally(NamedTuple):
    """What the loop writes down about the samples."""

    visits: Ints  # for each pair
    # The latest moves, in rings whose length is a power of two
    pair: Indices
    reward: Floats
    next_state: Indices
    ended: Ints  # the number of the step, if an episode ended with it


# play(env, m, c, tally, steps, episodes, updates)
Loop = Callable[[Environment, Any, Cursor, Tally, int, int, int], None]


@kernel
def draw_start(env: Environment, c: Cursor) -> None:
    if c.tape < len(env.tape.pair):
        c.state = env.pair_state[env.tape.pair[c.tape]]
    else:
        c.state = env.starts[draw(c, env.start_odds, 0)]


@kernel
def in_ring(tally: Tally, c: Cursor) -> int:
    """The place of the latest step."""
    return unsigned(c.steps & (len(tally.pair) - 1))


@kernel
def end_episode(env: Environment, c: Cursor, tally: Tally) -> None:
    tally.ended[in_ring(tally, c)] = c.steps
    c.episodes += 1
    c.truncated += c.end == TRUNCATED
    c.returns += c.G
    draw_start(env, c)


@kernel
def write_down(tally: Tally, c: Cursor, a: int, r: float, s2: int) -> None:
    i = in_ring(tally, c)
    tally.pair[i], tally.reward[i], tally.next_state[i] = a, r, s2
    tally.visits[a] += 1
    c.t += 1


def first_cursor(env: Environment, seed: int) -> Cursor:
    c = Cursor(dice=scramble(seed))
    draw_start(env, c)
    return c


def build_loop(learner: Learner) -> Loop:
    """The loop around one learner's functions."""
    choose, observe, finish, update = (
        learner.choose,
        learner.observe,
        learner.finish,
        learner.update,
    )

    @kernel
    def walk(env: Environment, m: Any, c: Cursor, tally: Tally) -> None:
        if c.end != RUNNING:
            c.t, c.G, c.discount = 0, 0.0, 1.0
        s = c.state
        if c.tape < len(env.tape.pair):
            tape, row = env.tape, c.tape
            a, r, s2, cut = tape.pair[row], tape.reward[row], tape.next_state[row], tape.last[row]
            c.tape, c.told, c.choice = row + 1, c.told + 1, TOLD
        else:
            a = choose(m, c, s)
            outcome = draw(c, env.outcomes, a)
            r, s2, cut = env.reward[outcome], env.next_state[outcome], c.t + 1 >= env.cutoff
        a, s2 = unsigned(a), unsigned(s2)
        write_down(tally, c, a, r, s2)
        c.G += c.discount * r
        c.regret += c.discount * env.loss[a] if c.discount > 0 else 0.0  # 0 × ∞ is 0
        c.discount *= env.gamma
        terminal = env.first_pair[s2] == env.first_pair[s2 + 1]
        c.state, c.end = s2, TERMINATED if terminal else TRUNCATED if cut else RUNNING
        observe(m, c, s, a, r, s2)
        if c.end != RUNNING:
            end_episode(env, c, tally)
            finish(m, c)

    @kernel
    def query(env: Environment, m: Any, c: Cursor, tally: Tally) -> None:
        a = unsigned(choose(m, c, 0))
        outcome = draw(c, env.outcomes, a)
        r, s2 = env.reward[outcome], env.next_state[outcome]
        c.t, c.choice = 0, QUERY
        write_down(tally, c, a, r, s2)
        observe(m, c, env.pair_state[a], a, r, s2)

    @kernel
    def back_up(env: Environment, m: Any, c: Cursor, tally: Tally) -> None:
        update(m, c)

    step = {"dp": back_up, "simulator": query}.get(learner.family, walk)

    @kernel
    def play(
        env: Environment, m: Any, c: Cursor, tally: Tally, steps: int, episodes: int, updates: int
    ) -> None:
        """Go on until `steps` or `episodes` in all, then until `updates` of those due are made."""
        while not c.halt:
            there = c.steps >= steps or c.episodes >= episodes
            while c.made < (min(c.due, updates) if there else c.due):
                update(m, c)
                c.made += 1
            if there:
                return
            c.due = c.made = 0
            c.steps += 1
            step(env, m, c, tally)

    return play
