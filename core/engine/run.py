"""One learner in one world, with its own random generator."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from core import limits
from core.arguments import checked
from core.engine.changing import Changing
from core.engine.choices import either_spelling, refuse_unused
from core.engine.cutoff import CUTOFF
from core.engine.loop import HOLD, NEVER, TRUNCATED
from core.engine.pace import Pace
from core.engine.report import Report, named, report
from core.errors import InputError
from core.events import Backup, Event, Update
from core.experience import Experience, parse_paths, read_experience
from core.language import counted, later, tr
from core.learners import LearnerLike, Spec
from core.mdp import MDP
from core.options import Option
from core.policy import PolicyLike
from core.worlds import World

SEED = Option("seed", 0, "the seed of the random generator", 0, 2**53, "integer")
STEPS = Option("steps", 0, "samples", 0, limits.STEPS, "integer")
EPISODES = Option("episodes", 0, "episodes", 0, limits.STEPS, "integer")

LONG = 20_000  # steps that are sure to be worth compiling for
TRAIL = 64  # moves that a run remembers, unless it is asked for more
UNCUT = later("cutoff would have no effect, since given episodes are never cut off. Leave it out.")


def budget(steps: object, episodes: object) -> dict[str, int]:
    """Whichever of the two were given, checked, by name."""
    given = ((STEPS, steps), (EPISODES, episodes))
    return {option.name: int(option.parse(n)) for option, n in given if n is not None}


class Run(Changing):
    """`Run(world, "td", policy="random", alpha=0.1, seed=0)`

    Given `paths` or `experience`, it learns from those episodes and samples none. Further
    keywords are the learner's options. `regret=True` solves for the optimum to count the regret.
    `trail` is how many of the latest moves `recent` can return; lengthen it for `recording`.
    With `behaviour`, an off-policy learner follows that policy, and `policy` is the one evaluated.
    """

    @checked
    def __init__(
        self,
        world: World | MDP,
        learner: LearnerLike = "td",
        *,
        policy: PolicyLike | None = None,
        behaviour: PolicyLike | None = None,
        seed: int = 0,
        cutoff: int | None = None,
        paths: str | Sequence[str] | None = None,
        experience: Experience | str | PathLike[str] | None = None,
        regret: bool = False,
        trail: int = TRAIL,
        **options: Any,
    ) -> None:
        world, spec = World.of(world), Spec.load(learner)
        behaviour = either_spelling(behaviour, options.pop("behavior", None))
        refuse_unused(
            [spec], {"policy": policy, "behaviour": behaviour, "cutoff": cutoff, **options}
        )
        if cutoff is not None and not (paths is None and experience is None):
            raise InputError(tr(UNCUT))
        cutoff, seed = None if cutoff is None else int(CUTOFF.parse(cutoff)), int(SEED.parse(seed))
        super().__init__(world, spec, options, policy, seed, cutoff, regret, trail, behaviour)
        self.longest_slice = NEVER if trail == TRAIL else len(self.loop.history.pair)
        if paths is not None:
            self.learn_from(parse_paths(world, [paths] if isinstance(paths, str) else paths))
        if experience is not None:
            self.learn_from(experience)

    @checked
    def learn_from(self, experience: Experience | str | PathLike[str]) -> None:
        """Take these episodes, or a file's, in place of samples."""
        if not isinstance(experience, Experience):
            experience = read_experience(self.world, experience)
        self.feed(experience)
        self.samples = False

    @property
    def values(self) -> dict[str, float | None] | None:
        """The estimate of each state's value, by name."""
        return named(self.world.mdp, self.V)

    def report(self) -> Report:
        """The estimates beside the exact answer."""
        return report(self)

    # Going forward

    @checked
    def events(self, *, steps: int | None = None, episodes: int | None = None) -> Iterator[Event]:
        """Take single steps, and yield what each did. With no limit it goes on while it can."""
        stop = self._limits(steps, episodes)
        while self.pending or not self.has_reached(*stop):
            moved = self.step()
            if moved and self.move is not None:
                yield self.move
            if isinstance(event := self.update, Update | Backup):
                yield event
            elif event is not None and self.cursor.end == TRUNCATED and not self.pending:
                yield event  # the episode was cut off and taught nothing, which needs saying

    def step(self) -> bool:
        """Make one pending update, or else one move. Says whether it was a move."""
        move = not self.pending
        self.seek(self.steps + move, NEVER, 0 if move else self.made + 1)
        return move

    @checked
    def advance(self, *, steps: int | None = None, episodes: int | None = None) -> None:
        """Take this many more samples or episodes, with their updates, as fast as possible."""
        for _ in self.advancing(steps=steps, episodes=episodes):
            pass

    def advancing(self, *, steps: int | None = None, episodes: int | None = None) -> Iterator[None]:
        """`advance`, pausing every few milliseconds."""
        if steps is None and episodes is None and self.samples:
            raise InputError("Say how far to go, with steps or episodes.")
        last_step, last_episode = self._limits(steps, episodes)
        if min(last_step - self.steps, last_episode - self.episodes) >= LONG:
            self.compile(0)
        pace = Pace()
        while self.pending or not self.has_reached(last_step, last_episode):
            with pace.timing(min(last_step - self.steps, self.longest_slice)) as size:
                self._play(self.steps + size, last_episode, NEVER)
            yield

    def _limits(self, steps: int | None, episodes: int | None) -> tuple[int, int]:
        c, more = self.cursor, budget(steps, episodes)
        self.check_supply(more)
        last_step = c.steps + more.get("steps", NEVER)
        if not self.samples:
            last_step = min(last_step, c.steps + self.given_left)
        return last_step, c.episodes + more.get("episodes", NEVER)

    def check_supply(self, more: Mapping[str, int]) -> None:
        """Refuse a budget that the given episodes would run out before."""
        if self.samples or not more:
            return
        ends = self.loop.env.given.from_row(self.cursor.next_given).last
        left = {"steps": len(ends), "episodes": int(np.count_nonzero(ends))}
        if all(n > left[unit] for unit, n in more.items()):
            unit = next(iter(more))
            raise InputError(
                tr(
                    "{unit} is {asked:,}, but the given experience has only {has} left. Leave "
                    "{unit} out to learn from all of it."
                    if self.steps
                    else "{unit} is {asked:,}, but the given experience has only {has}. "
                    "Leave {unit} out to learn from all of it.",
                    unit=unit,
                    asked=more[unit],
                    has=counted(left[unit], unit[:-1]),
                )
            )

    def seek(self, steps: int, episodes: int = NEVER, updates: int = NEVER) -> None:
        """Go to these totals, watch the last move, and make so many of the updates after it."""
        self.travel(steps, episodes)
        self.show(updates)

    def travel(self, steps: int, episodes: int = NEVER) -> None:
        """Go to these totals, but stop before the agent learns from the last move."""
        if not self.learner.compiles:
            if steps > self.steps + 1:
                self._play(steps - 1, episodes, HOLD)
            if not self.has_reached(steps, episodes):  # a plain agent may learn even as it acts
                self.catch_up()
                self.agent.refresh()
        if not self.has_reached(steps, episodes):
            self._play(steps, episodes, HOLD)

    def _play(self, steps: int, episodes: int, backups: int) -> None:
        """The world makes each of its changes just before the move that is the first to meet it."""
        while self.world.next_change < steps:
            self._go(self.world.next_change, episodes, backups)
            if self.has_reached(steps, episodes):
                return
            self.make_change()
        self._go(steps, episodes, backups)

    def recording(self, pauses: Iterable[object]) -> Iterator[Experience]:
        """The moves that this run makes between the pauses of, say, `advancing`."""
        seen = self.steps
        for _ in pauses:
            yield self.recent(self.steps - seen)
            seen = self.steps
