"""A run's steps within one world: playing them, showing their updates, and being told moves."""

import copy
from collections.abc import Callable
from typing import Self

import numpy as np

from core import limits
from core.compiled.speed import Runner
from core.engine.course import Course
from core.engine.environment import NO_MOVES, Given
from core.engine.footprint import learnt
from core.engine.guard import guarded
from core.engine.latest import Latest
from core.engine.loop import HOLD, NEVER, RUNNING
from core.engine.state import RunState
from core.errors import InputError
from core.experience import Experience
from core.language import tr


class Stepping(RunState):
    _kept: tuple[Course, Runner] | None = None

    def copy(self) -> Self:
        """An independent run that would go on just as this one."""
        twin = copy.copy(self)
        twin.loop, twin._kept = self.loop.copy(), None
        return twin

    def with_seed(self, seed: int) -> Self:
        """A run like this one, which has not started, but for its seed."""
        twin = copy.copy(self)
        twin._seed = seed
        if self.world.draw is not None:
            twin._configure(self.world, self.spec, self.options)
        twin.loop, twin._kept = twin.new_loop(seed), None
        return twin

    def has_reached(self, steps: int, episodes: int) -> bool:
        return self.steps >= steps or self.episodes >= episodes or self.converged

    def catch_up(self) -> None:
        """Make every update that is due, with no one watching."""
        if self.cursor.unlearnt or self.pending:
            self._go(self.steps, NEVER, NEVER)

    def show(self, updates: int) -> None:
        """Watch the agent learn from the latest move, and make so many of the updates after it."""
        c = self.cursor
        if c.unlearnt:
            with guarded(self.loop, self.world.mdp):
                self._latest = Latest.watch(self.loop, self._choice())
            self._latest = self._latest.showing(self.agent, updates)
        elif self._latest is not None and updates > self._latest.made:
            self._latest = self._latest.showing(self.agent, updates)
        if self.agent.backups_due() and updates > self.made:
            self._go(self.steps, NEVER, updates)

    def _go(self, steps: int, episodes: int, backups: int) -> None:
        loop, c = self.loop, self.cursor
        if self._latest is not None:
            self._latest = self._latest.showing(self.agent, NEVER)
        if steps > c.steps and not self.has_reached(steps, episodes):
            self._latest = None
        just_a_move = backups == HOLD and steps == c.steps + 1 and not (c.unlearnt or self.pending)
        if just_a_move:
            self._with_room(lambda: loop.play(steps, episodes, backups))
        else:
            course, runner = self._course()
            course.aim(steps, episodes, backups)
            self.take(runner)

    def take(self, runner: Runner) -> None:
        """Play a course that was made for this run's loop."""
        self._with_room(runner.play)

    def _with_room(self, play: Callable[[], bool]) -> None:
        with guarded(self.loop, self.world.mdp):
            while not play():
                limits.check_memory(f"what {self.spec} has to remember", 2 * learnt([self]))
                self.agent.grow()
        self._follow_drift()

    def _course(self) -> tuple[Course, Runner]:
        if self._kept is None:
            course = Course(self.loop, [0, 0, 0])
            self._kept = course, Runner(course, self.learner)
        return self._kept

    def compile(self, seconds: float | None = None) -> bool:
        """Make the compiled loop ready, and say whether there is one. If it takes longer than
        `seconds`, the compiler goes on in the background."""
        return self._course()[1].compile(seconds)

    @property
    def in_episode(self) -> bool:
        return self.learner.walks and self.cursor.end == RUNNING and self.cursor.t > 0

    def interrupt(self) -> None:
        """Make the pending updates, and cut off the episode that is under way."""
        self.show(NEVER)
        if self.in_episode:
            self.loop.end_episode()
            self.loop.draw_start()
            with guarded(self.loop, self.world.mdp):
                self.agent.end_episode()
            self.show(NEVER)
        self._stale = self.steps, self.made

    @property
    def given_left(self) -> int:
        """The typed, driven or loaded moves that it has yet to make."""
        return self.loop.env.given.size - self.cursor.next_given

    def feed(self, experience: Experience, *, continues: bool = False) -> None:
        """Make these moves before sampling any more. Unless they go on from where the agent
        stands and `continues` is set, they begin a new episode."""
        if not self.learner.walks:
            raise InputError(
                tr("{name} does not learn from given episodes.", name=self.learner.name)
            )
        experience.check_fit(self.world)
        c, env, mdp = self.cursor, self.loop.env, self.world.mdp
        left = NO_MOVES if continues else env.given.from_row(c.next_given)
        moves = Experience._make(map(np.concatenate, zip(left, experience, strict=True)))
        stays = c.state == mdp.pair_state[moves.pair[0]]
        if not (stays and (continues or self.given_left)):
            self.interrupt()
        elif continues and self.in_episode and self._latest is not None:
            self.show(NEVER)
            if self.agent.overrule(c.s, c.a, c.r, c.s2, int(moves.pair[0] - mdp.first_pair[c.s2])):
                self._latest.take_back(self.agent)
        env.given, c.next_given = Given(moves), 0
        self.loop.draw_start()
