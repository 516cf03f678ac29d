"""Letting an agent play, and keeping its moves and its table after every call."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Event, Thread, get_ident
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats
from core.checks.worlds import Trial
from core.language import tr
from core.mdp import MDP
from core.own import AgentError, Attempt, OwnAgent, blame
from core.own.errors import FAILURES
from core.own.isolation import Stopped, stop_thread

ABSENT = 1.2345e-300  # marks an entry that a dict lacks. NaN may be the agent's own work
MOST_NUMBERS = 10_000_000  # in all the tables that one recording keeps
PATIENCE = 5.0  # seconds for one move


class Step(NamedTuple):
    s: int
    a: int
    r: float
    s2: int
    done: bool
    last: bool  # of its episode: done, or cut off
    episode: int


@dataclass
class Recording:
    """Tables have a row for each state. V has one column, and Q one for each action."""

    trial: Trial
    table: str  # "V" or "Q"
    options: Mapping[str, Any]  # the value of each of the agent's options
    default: Floats  # what an absent entry is taken to be
    steps: list[Step] = field(default_factory=list)
    tables: list[Floats] = field(default_factory=list)  # three for each step, and a final one
    epsilons: list[float] = field(default_factory=list)  # attributes such as self.eps, at first
    epsilon_changed: bool = False  # one of them did
    error: AgentError | None = None
    failed_at: Attempt | None = None

    @property
    def mdp(self) -> MDP:
        return self.trial.world.mdp

    def before_act(self, t: int) -> Floats:
        return self.tables[min(3 * t, len(self.tables) - 1)]

    def before_learn(self, t: int) -> Floats:
        return self.tables[min(3 * t + 1, len(self.tables) - 1)]

    def after_learn(self, t: int) -> Floats:
        return self.tables[3 * t + 2]

    def entry(self, t: int) -> tuple[int, int]:
        """The entry that step t teaches about."""
        return self.steps[t].s, self.steps[t].a if self.table == "Q" else 0

    def row(self, table: Floats, s: int) -> list[float]:
        """The estimates of the actions that s offers, or V(s) alone."""
        row: list[float] = table[s, : self.mdp.n_actions[s] or None].tolist()
        return row

    def attempt(self, t: int) -> Attempt:
        return Attempt(self.mdp, *self.steps[t][:4], step=t + 1)

    def filled(self, absent: Floats | float) -> "Recording":
        """With these values for the entries that a dict lacked."""
        distinct = {id(table): table for table in self.tables}
        new = {key: np.where(table == ABSENT, absent, table) for key, table in distinct.items()}
        return replace(self, tables=[new[id(table)] for table in self.tables])


def record(agent: OwnAgent, table: str, trial: Trial, seed: int) -> Recording:
    """Play until the trial is over or the agent fails. Without `act`, moves are at random."""
    mdp, rng = agent.mdp, random.Random(seed)
    default = agent.table(table).reshape(mdp.n_states, -1)
    recording = Recording(trial, table, agent.options, default)
    recording.epsilons, numbers, moves, warming = _epsilons(agent), 0, 0, trial.warm_up > 0
    first_pair, first_outcome = mdp.first_pair.tolist(), mdp.first_outcome.tolist()

    def look() -> None:
        nonlocal numbers
        if not warming:
            now = agent.table(table, defaults=False, absent=ABSENT).reshape(default.shape)
            same = recording.tables and now.tobytes() == recording.tables[-1].tobytes()
            recording.tables.append(recording.tables[-1] if same else now)
            numbers += 0 if same else now.size

    def draw(chances: Floats) -> int:
        return rng.choices(range(len(chances)), chances.tolist())[0]

    s, episode, length, move = draw(mdp.start), 1, 0, None
    with agent.playing(), _time_limit(lambda: moves):
        try:
            look()
            while (length or len(recording.steps) < trial.steps) and numbers < MOST_NUMBERS:
                moves, length = moves + 1, length + 1
                move = Attempt(mdp, s, step=moves)
                a = agent.act(s) if agent.signature.acts else rng.randrange(mdp.n_actions[s])
                look()
                pair = first_pair[s] + a
                o = first_outcome[pair]
                o += draw(mdp.probability[o : first_outcome[pair + 1]])
                r, s2 = mdp.reward.item(o), mdp.next_state.item(o)
                r += 0.0 if mdp.noise is None else rng.gauss(0, mdp.noise.item(o))
                done, move = mdp.terminal.item(s2), Attempt(mdp, s, a, r, s2, moves)
                agent.learn(s, a, r, s2, done)
                look()
                if last := done or length == trial.cutoff:
                    agent.end_episode()
                if not warming:
                    recording.steps.append(Step(s, a, r, s2, done, last, episode))
                warming = warming and moves < trial.warm_up
                look()
                s = draw(mdp.start) if last else s2
                episode, length = episode + last, 0 if last else length
        except (*FAILURES, Stopped) as error:
            recording.error, recording.failed_at = blame(error, move), move
            if isinstance(error, Stopped):
                problem = tr(
                    "It was still in one move after {patience:g} seconds. Does a loop never end?",
                    patience=PATIENCE,
                )
                recording.error = AgentError(problem, recording.error.place, recording.error.move)
            del recording.tables[3 * len(recording.steps) + 1 :]
    recording.epsilon_changed = _epsilons(agent) != recording.epsilons
    return recording


def _epsilons(agent: OwnAgent) -> list[float]:
    attributes = getattr(agent.instance, "__dict__", {}).items()
    named = [x for name, x in attributes if re.search("(?i)(?<![a-z])eps|epsilon", name)]
    return [x for x in named if isinstance(x, int | float)]


@contextmanager
def _time_limit(progress: Callable[[], int]) -> Iterator[None]:
    """Raise Stopped in this thread when `progress` stands still for too long."""
    thread, finished = get_ident(), Event()

    def watch() -> None:
        seen, waits = progress(), 0
        while not finished.wait(PATIENCE / 10):
            seen, waits = progress(), waits + 1 if progress() == seen else 0
            if waits == 10:
                stop_thread(thread)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
