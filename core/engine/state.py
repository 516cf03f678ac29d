"""What a run is made of, and what it has learnt. stepping.py, changing.py and run.py make it go."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from core import limits
from core.agent import Agent, Estimates
from core.arrays import Floats, Ints
from core.compiled.rules import refuse_code, refuse_contents
from core.dp import read_policy
from core.engine.behaviour import read_behaviour
from core.engine.cutoff import cutoff_for, long_return
from core.engine.environment import Drawn, environment_for
from core.engine.latest import Latest
from core.engine.loop import RUNNING, TRUNCATED, Cursor, History, Loop, loop_for
from core.engine.truth import GroundTruth
from core.errors import InputError
from core.events import Backup, Choice, Move, Update, Wait
from core.experience import Experience
from core.explain.step import Sample, Step
from core.language import tr
from core.learners import Spec
from core.parts import Task
from core.policy import PolicyLike, is_optimal
from core.text import SYMBOLS, setting
from core.worlds import World

SETTING_UP = 70  # bytes a transition, at the peak of making a run


class RunState:
    def __init__(
        self,
        world: World,
        spec: Spec,
        options: Mapping[str, Any],
        policy: PolicyLike | None,
        seed: int,
        cutoff: int | None,
        regret: bool,
        trail: int,
        behaviour: PolicyLike | None = None,
    ) -> None:
        usual = spec.learner.default_policy(world.blueprint.demo.policy)
        self._policy = usual if policy is None else policy
        self.behaviour = behaviour
        self._seed, self._cutoff, self._regret, self._trail = seed, cutoff, regret, trail
        self._configure(world, spec, options)
        self.loop = self.new_loop(seed)
        self.samples = True  # False once it has been given episodes in place of its own
        self._latest: Latest | None = None  # the latest move, if it was watched
        self._stale = 0, 0  # the steps and updates at which there is nothing to explain

    def _configure(self, world: World, spec: Spec, defaults: Mapping[str, Any]) -> None:
        world = world.drawn(self._seed)
        if world.drifts and spec.learner.knows_model:
            raise InputError(
                tr(
                    "{name} takes no samples, so the arms would never drift. Set drift to 0, or "
                    "choose a learner such as q-learning.",
                    name=spec.learner.name,
                )
            )
        self.world, self.spec, self.learner = world, spec, spec.learner
        self.options = spec.options({k: v for k, v in defaults.items() if v is not None})
        limits.check_memory("a run in a world of this size", SETTING_UP * len(world.mdp.reward))
        policy = read_policy(world.mdp, self._policy)
        b = read_behaviour(world.mdp, self.learner, self.behaviour, policy)
        if b is not None:  # then it is the behaviour that explores
            self.options.pop("epsilon", None)
        self.truth = GroundTruth(world.mdp, self.learner, self.options, policy, b)
        self.cutoff = cutoff_for(self.truth, world.horizon, self._cutoff)
        self._env = environment_for(world, self.cutoff.steps, self._regret)
        if self.learner.exploring_starts:
            self._env.start_in(self.truth.scored.astype(float))
        length = long_return(self.truth, world.horizon)
        self._task = Task(
            world.mdp, policy, world.horizon, self.cutoff, length, self.options, self._seed, None, b
        )

    def new_loop(self, seed: int) -> Loop:
        """The loop of a run like this one that has not started."""
        agent = self.learner(self._task._replace(seed=seed))
        if agent.is_own and agent.compiles:
            refuse_contents(agent)
            refuse_code(agent)
        env = self._env.copy()
        env.reseed(seed)
        return loop_for(agent, env, History(self.world.mdp.n_pairs, self._trail))

    @property
    def knows_its_arms(self) -> bool:
        """Whether the agent was made from rewards that another seed would draw otherwise."""
        reads = self.learner.knows_model or self.learner.reads_rewards
        optimal = any(is_optimal(x) for x in (self._policy, self.behaviour) if x is not None)
        return self.world.draw is not None and (reads or optimal)

    def _follow_drift(self) -> None:
        """Keep `world` and `truth` those of this very step."""
        env = self.loop.env
        if isinstance(env, Drawn) and env.arms.values != self.world.base.reward.data:
            self.world = self.world.paying(env.arms.values)
            self.truth = replace(self.truth, mdp=self.world.mdp)

    # What it has learnt

    @property
    def agent(self) -> Agent:
        return self.loop.agent

    @property
    def cursor(self) -> Cursor:
        return self.loop.cursor

    @property
    def steps(self) -> int:
        return self.cursor.steps

    @property
    def episodes(self) -> int:
        return self.cursor.episodes

    @property
    def visits(self) -> Ints:
        """The samples of each pair."""
        return np.asarray(self.loop.history.visits)

    @property
    def made(self) -> int:
        """Of the updates that followed the latest move, those that have been made."""
        return self.cursor.backups + (self._latest.made if self._latest else 0)

    @property
    def pending(self) -> int:
        """Those that are still due before the next move."""
        return self.agent.backups_due() + (self._latest.unshown if self._latest else 0)

    @property
    def converged(self) -> bool:
        return self.cursor.converged

    @property
    def estimates(self) -> Estimates:
        self.agent.refresh()
        return self.agent.estimates()

    @property
    def step_size(self) -> str | None:
        """The rule for α, if it has one in use."""
        return None if self.truth.target is None else self.agent.step_size

    @property
    def V(self) -> Floats | None:
        return self.truth.values(self.estimates)

    # The latest step

    def _choice(self) -> Choice:
        c = self.cursor
        if self.learner.queries:
            return "query"
        return "told" if c.was_told else self.agent.choice(c.s, c.a)

    @property
    def move(self) -> Move | None:
        """The latest sample, if it was watched: `advance` does not watch."""
        c, mdp = self.cursor, self.world.mdp
        if self._latest is None:
            return None
        return Move(
            step=c.steps,
            episode=c.episodes + (c.end == RUNNING),
            state=mdp.states[c.s],
            action=mdp.action_name(mdp.first_pair[c.s] + c.a),
            reward=c.r,
            next_state=mdp.states[c.s2],
            terminated=c.done,
            truncated=c.end == TRUNCATED,
            choice=self._latest.choice,
        )

    @property
    def update(self) -> Update | Backup | Wait | None:
        """What the latest step did to the estimates, unless the settings have changed since."""
        c, mdp, made = self.cursor, self.world.mdp, self.made
        if self._stale == (c.steps, made):
            return None
        if c.backups or self.learner.knows_model:
            return self.agent.explain_backup(mdp)
        if self._latest is None:
            return None
        move, ended = Sample(c.s, c.a, c.r, c.s2), c.end != RUNNING
        step = Step(mdp, move, ended, self._latest.writes, made, made + self.pending)
        return self.agent.explain(step) if step.writes else Wait(self.agent.explain_wait(step))

    def recent(self, moves: int) -> Experience:
        """The latest moves, as far back as the trail goes."""
        return self.loop.history.recent(moves, self.steps)


_SPEAKING = "visits", "sampling"  # options whose values need no name, as in "MC first"


def set_apart(run: RunState, runs: Sequence[RunState]) -> list[str]:
    """The options in which a run differs from others of the same learner, as in α=0.1."""
    twins = [other for other in runs if other.learner.name == run.learner.name]
    if (origin := run.spec.origin) and any(twin.spec.origin != origin for twin in twins):
        return [Path(origin.file).name]  # two students may give their classes one name
    return [
        str(value) if name in _SPEAKING else f"{SYMBOLS.get(name, name)}={setting(value)}"
        for name, value in run.options.items()
        if any(repr(twin.options.get(name)) != repr(value) for twin in twins)
    ]
