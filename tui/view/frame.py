"""All that one drawing of the screen may read: a moment of the classroom, and how to show it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from core import Backup, Solution, Update, Wait, World, solve
from core.arrays import Bools, Floats, Ints
from core.dp import ties
from core.engine.curve import Curve, Point, measure
from core.engine.entries import Drive, Play, Tell
from core.engine.moment import Moment
from core.engine.report import diverged, warning
from core.engine.run import Run
from core.engine.state import set_apart
from core.experience import Experience
from core.language import tr
from tui.view.styles import learner_style

Kind = TypeVar("Kind")

# What can be hidden. Hiding the exact answer hides all that would give it away, errors included.
PANELS = (
    "picture",
    "path",
    "table",
    "best",
    "actions",
    "update",
    "error",
    "chart",
    "curve",
    "returns",
)
SECRETS = frozenset({"parameters", "exact"})


def first_few(items: list[Kind], most: int, wanted: int) -> list[Kind]:
    """The first `most` items, or as many that end with the one at `wanted`. At least one."""
    first = max(0, wanted - max(most, 1) + 1)
    return items[first : first + max(most, 1)]


@dataclass(frozen=True)
class Display:
    """Choices about what to show. None of them touches a run."""

    view: str | None = None  # one of layout.views; None for the world's first
    hidden: frozenset[str] = frozenset()  # of PANELS and SECRETS
    focus: int = 0  # the learner that comes first where there is no room for all
    selected: int | None = None  # a state
    mode: Literal["watch", "drive", "select", "draw"] = "watch"
    cursor: tuple[int, int] = (0, 0)  # while drawing: the row and column of the cell to set
    action: int = 0  # while driving: the action under the cursor, counted within its state
    pointer: str | None = None  # a panel that is pointed at
    tolerance: float | None = None  # ε, for the first hit; None for the world's default
    message: tuple[str, str] | None = None  # text and style, until the next key
    zoom: bool = False  # the picture alone
    paper: bool = False  # for a handout, which has no colours to explain


@dataclass(frozen=True, eq=False)
class Frame:
    moment: Moment
    display: Display = Display()
    status: str = "paused"  # in the reader's language, so only to be shown
    moving: float = 1.0  # how far the agent has come in its latest move, from 0 to 1
    running: bool = False
    hurried: bool = False  # whether the steps go by too fast to be read
    ticking: bool = False  # whether it plays at a set speed

    @cached_property
    def world(self) -> World:
        return self.moment.world

    @property
    def playing(self) -> bool:
        return self.hurried or self.ticking

    def shows(self, part: str) -> bool:
        return part not in self.display.hidden

    @cached_property
    def has_choices(self) -> bool:
        """False in a reward process: with one action in every state, there is no policy."""
        return bool(self.world.mdp.n_actions.max() > 1)

    @property
    def follows_policy(self) -> bool:
        """Whether the given policy is in use. Policy iteration only starts from it."""
        given = (seen for seen in self.learners if seen.run.learner.follows_policy)
        return any(not (seen.chooses and seen.run.steps) for seen in given)

    @cached_property
    def optimum(self) -> Solution:
        return solve(self.world)

    @property
    def warning(self) -> str:
        """Why a learner will not reach the exact values. If those are hidden, only divergence."""
        runs = (seen.run for seen in self.learners if self.shows("exact") or seen.diverged)
        return " ".join(dict.fromkeys(filter(None, map(warning, runs))))

    @cached_property
    def learners(self) -> list["RunView"]:
        return [RunView(self, i) for i in range(len(self.moment.runs))]

    @property
    def focus(self) -> "RunView":
        return self.learners[self.display.focus % len(self.learners)]

    @property
    def at_work(self) -> "RunView":
        """The learner in focus or, once its sweeps have settled, one that goes on."""
        return next((x for x in (self.focus, *self.learners) if not x.run.converged), self.focus)

    def close(self) -> None:
        """Let go of its learners, which refer back to it, so that its tables are freed at once."""
        for name in ("learners", "agents", "controllers"):
            vars(self).pop(name, None)

    def in_view(self, most: int) -> list["RunView"]:
        """As many learners as there is room for, the one in focus among them."""
        return first_few(self.learners, most, self.focus.index)

    @cached_property
    def agents(self) -> list["RunView"]:
        """One learner for each agent: prediction learners all watch the same one."""
        walkers = [seen for seen in self.learners if seen.run.learner.walks]
        watching = [seen for seen in walkers if seen.run.learner.follows_policy]
        watching = [seen for seen in watching if seen.run.truth.behaviour is None]
        return [seen for seen in walkers if seen not in watching[1:]]

    @cached_property
    def controllers(self) -> list["RunView"]:
        """The control learners: each walks, and chooses its own actions."""
        return [seen for seen in self.agents if seen.chooses and self.has_choices]

    @cached_property
    def subject(self) -> int:
        """The state to keep in view: the selected one, or where the learner in focus is at work."""
        if self.display.selected is not None:
            return self.display.selected
        if self.display.mode == "drive":
            return int(self.moment.lead.cursor.state)
        seen = self.at_work
        return next(
            s for s in (seen.changed, seen.origin, int(seen.run.cursor.state)) if s is not None
        )


@dataclass(frozen=True, eq=False)
class RunView:
    """One run, as the panels need it. Arrays are over the states and pairs of `world.mdp`."""

    frame: Frame
    index: int

    @property
    def run(self) -> Run:
        return self.frame.moment.runs[self.index]

    @property
    def curve(self) -> Curve:
        return self.frame.moment.curves[self.index]

    @property
    def style(self) -> str:
        return learner_style(self.index)

    @cached_property
    def title(self) -> str:
        """Its name, with what sets it apart from another of its kind."""
        return " ".join([tr(self.run.learner.title), *set_apart(self.run, self.frame.moment.runs)])

    @cached_property
    def V(self) -> Floats | None:
        return self.run.V

    @cached_property
    def exact(self) -> Solution | None:
        """What it should converge to."""
        return self.run.truth.exact(self.run.estimates)

    def part(self, kind: type[Kind]) -> Kind | None:
        """Its traces, say, if it has any. Every box and cell asks, so they are listed once."""
        return next((part for part in self._parts if isinstance(part, kind)), None)

    @cached_property
    def _parts(self) -> list[object]:
        return list(self.run.agent.parts())

    @cached_property
    def diverged(self) -> bool:
        return diverged(self.run)

    @cached_property
    def point(self) -> Point:
        return measure(self.run, self.curve.watched, self.V)

    @cached_property
    def points(self) -> tuple[Point, ...]:
        """Its history, up to this very step."""
        return (*self.curve.points, self.point)

    @property
    def chooses(self) -> bool:
        """Whether it looks for a policy, rather than evaluating a given one."""
        return self.run.truth.followed is None

    @property
    def recounted(self) -> bool:
        """Whether its α depends on a count n, which a change of the world has started over."""
        return self.curve.recounted and "n" in (self.run.step_size or "")

    @cached_property
    def policy(self) -> Floats:
        return self.run.truth.policy(self.run.estimates)

    @cached_property
    def greedy(self) -> Bools:
        """The pairs that it likes best, with every tie."""
        mdp = self.frame.world.mdp
        return np.asarray(self.policy == mdp.per_state(np.maximum, self.policy)[mdp.pair_state])

    @cached_property
    def undecided(self) -> Bools:
        """The states where it still ties all of several actions."""
        mdp = self.frame.world.mdp
        return np.asarray(mdp.per_state(np.logical_and, self.greedy) & (mdp.n_actions > 1))

    @cached_property
    def right(self) -> Bools:
        """The optimal pairs and, if its target is ε-soft, the best ε-soft ones too."""
        soft = self.exact if self.run.truth.target == "epsilon_soft" else None
        return self.frame.optimum.best if soft is None else self.frame.optimum.best | soft.best

    @cached_property
    def wrong(self) -> Bools:
        """The pairs that it prefers although they are not right. None while that is a secret."""
        preferred = self.greedy & ~self.undecided[self.frame.world.mdp.pair_state]
        return np.asarray(preferred & ~self.right & self.frame.shows("exact"))

    def favourites(self, s: int) -> list[int]:
        """`greedy` for one state, which in a large world is far quicker."""
        first, stop = self.frame.world.mdp.first_pair[s : s + 2].tolist()
        merits = self._merits[first:stop].tolist()
        top = max(merits) if merits else None
        return [a for a, merit in enumerate(merits, first) if merit == top]

    def favourite_among(self, pairs: Ints) -> Bools:
        """`favourites` for many states at once. `pairs` has a row for each, with all its pairs."""
        merits = self._merits[pairs]
        return np.asarray(merits == np.fmax.reduce(merits, axis=1, keepdims=True))

    @cached_property
    def _merits(self) -> Floats | Bools:
        """For each pair, a number that is highest where its policy is likeliest."""
        _, Q, H, pi = tables = self.run.estimates
        if pi is None and Q is not None and self.run.learner.knows_model:
            return ties(self.frame.world.mdp, Q)
        known = next((table for table in (pi, H, Q) if table is not None), None)
        return self.run.truth.policy(tables) if known is None else known

    def preferred(self, s: int, favourites: list[int] | None = None) -> list[int]:
        """Its favourites in s, or none while it ties all of several actions."""
        favourites = self.favourites(s) if favourites is None else favourites
        return [] if 1 < len(favourites) == self.frame.world.mdp.n_actions[s] else favourites

    def mistakes(self, s: int, favourites: list[int] | None = None) -> list[int]:
        """`wrong` for one state. Passing its `favourites` saves finding them again."""
        shown = self.preferred(s, favourites) if self.frame.shows("exact") else []
        return [a for a in shown if not self.right.item(a)]

    @cached_property
    def path(self) -> Experience:
        """The latest moves of its episode; for a simulator learner, its latest query."""
        run = self.run
        # After a path is typed, the agent is shown at its start, without the last episode.
        told = isinstance(self.frame.moment.entry, Tell) and run.learner.walks
        done = not (run.in_episode or self.frame.moment.pending) if told else False
        return run.recent(0 if done else run.cursor.t)

    @property
    def origin(self) -> int | None:
        """The state that its latest move left."""
        return (
            int(self.frame.world.mdp.pair_state[self.path.pair[-1]])
            if len(self.path.pair)
            else None
        )

    @cached_property
    def agent(self) -> int | None:
        """Where its agent stands. It stays in a terminal state until the next move."""
        run = self.run
        if not run.learner.walks:
            return None
        return int(self.path.next_state[-1] if len(self.path.pair) else run.cursor.state)

    @cached_property
    def update(self) -> Update | Backup | Wait | None:
        return self.run.update

    @cached_property
    def acted(self) -> bool:
        """Whether the latest step was its own too, and not just another learner's late update."""
        moment = self.frame.moment
        if isinstance(moment.entry, Drive):
            return self.run.learner.walks
        if not isinstance(moment.entry, Play):
            return False
        # During play a step is a move with all its updates, so every learner takes part in it.
        return not self.run.converged if self.frame.running else moment.took_part(self.index)

    @cached_property
    def changed(self) -> int | None:
        """The state whose entry the latest step changed."""
        if self.acted and isinstance(self.update, Update | Backup):
            return self.frame.world.mdp.state_index(self.update.state)
        return None
