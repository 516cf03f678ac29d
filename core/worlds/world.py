"""A world (an MDP, its layout and its settings), and the blueprint that it is made from."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import ArrayLike

from core.arguments import checked
from core.arrays import Ints, frozen
from core.errors import InputError, require_extra, unknown
from core.language import tr
from core.mdp import MDP
from core.options import Option, Value
from core.worlds.arms import Arms, Draw
from core.worlds.changes import CHANGE, Scheduled, after_each, check_reached, parse_changes, written
from core.worlds.common import COMMON, GAMMA, HORIZON, Built, Demo
from core.worlds.constructors import Constructors
from core.worlds.grids import build_map
from core.worlds.horizon import with_horizon
from core.worlds.layouts import LIVE, Grid, Layout
from core.worlds.maps import EDITS, START, GridMap, read_cells, spell_cells

if TYPE_CHECKING:
    from core.worlds.to_gym import WorldEnv


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A family of worlds: `build` takes a value for each parameter, by keyword."""

    name: str
    about: str
    build: Callable[..., Built | tuple[MDP, Layout]]
    parameters: tuple[Option, ...] = ()  # the first is the main one, which [ and ] move
    demo: Demo = field(default_factory=Demo)
    horizon: int | None = None  # unless the user sets another, or "none"
    source: str | None = None  # what `load_world` knows it by, if not by its name
    from_python: bool = False  # so no lesson can name it: loading it again would run code
    implied: Callable[[Mapping[str, Any]], Mapping[str, Value]] | None = None  # by other settings
    changes: tuple[str, ...] = ()  # as given to --change, unless the user gives others
    notes: tuple[str, ...] = ()  # on parts of its file that have no effect
    left_out: frozenset[str] = frozenset()  # states of the log it was counted from, which it lacks
    # Raises InputError for a setting that would have no effect. `make` does not ask, since a
    # stored lesson may hold one.
    refuse_idle: Callable[[Mapping[str, Any]], None] = lambda settings: None

    @staticmethod
    def fixed(
        name: str,
        about: str,
        built: Built,
        notes: Sequence[str] = (),
        source: str | None = None,
        left_out: frozenset[str] = frozenset(),
    ) -> "Blueprint":
        """For a user's world that has no parameters. `source` is its data file, if it has one."""
        choices = built.mdp.n_actions.max() > 1
        return Blueprint(
            name,
            about,
            lambda: built,
            demo=Demo(("q-learning",)) if choices else Demo(),
            source=source,
            from_python=source is None,
            notes=tuple(notes),
            left_out=left_out,
        )

    def make(self, /, **settings: Any) -> "World":
        """Build the world. Besides its parameters, settings may hold gamma, start, horizon and
        change."""
        settings = {name: value for name, value in settings.items() if value is not None}
        options = {option.name: option for option in self.parameters}
        takes_changes = CHANGE not in options  # a world file may have a parameter of that name
        changes = parse_changes(settings.get(CHANGE, self.changes) if takes_changes else ())
        if takes_changes and CHANGE in settings:
            settings[CHANGE] = written(changes)
        for name in settings:
            if name not in options and name not in (*COMMON, EDITS, CHANGE):
                raise unknown(tr("parameter of {name}:", name=self.name), name, [*options, *COMMON])
        chosen = {**(self.implied(settings) if self.implied else {}), **settings}
        values = {name: o.parse(chosen.get(name, o.default)) for name, o in options.items()}

        base, layout, own_horizon, draw = Built(*self.build(**values))
        if EDITS in settings:
            base, layout = build_map(_map_of(self.name, layout).edited(read_cells(settings[EDITS])))
        steps = HORIZON.parse(settings.get("horizon", own_horizon or self.horizon or "none"))
        horizon = None if steps == "none" else int(steps)
        if "gamma" in settings:
            base = replace(base, gamma=float(GAMMA.parse(settings["gamma"])))
        mdp = base if horizon is None else with_horizon(base, horizon)
        world = World(self, mdp, layout, values, settings, base, horizon, draw).drawn(0)
        world = _starting_in(world, str(settings["start"])) if "start" in settings else world
        return _changing(world, changes) if changes else world


@final
@dataclass(frozen=True, eq=False)
class World(Constructors):
    """Immutable: to change a parameter is to make another world.

    With a horizon, `mdp` has a copy of each state of `base` for each time, and `layout` still
    describes `base`. Without one, `mdp` is `base` and every state has time 0.
    """

    blueprint: Blueprint = field(repr=False)
    mdp: MDP = field(repr=False)
    layout: Layout = field(repr=False)
    parameters: Mapping[str, Value]  # the value of every parameter
    settings: Mapping[str, Any]  # only what the user chose
    base: MDP = field(repr=False)
    horizon: int | None
    draw: Draw | None = None
    seed: int | None = None  # that its mean rewards were drawn with, if they are drawn
    changes: tuple[Scheduled, ...] = ()  # those that it has yet to make
    following: "World | None" = field(default=None, repr=False)  # what the first makes of it

    @staticmethod
    def of(world: "World | MDP") -> "World":
        """A world as it is, or a bare MDP as a world."""
        if isinstance(world, World):
            return world
        if not isinstance(world, MDP):
            raise InputError(
                f"A world is needed, not {type(world).__name__}. Make one with core.load_world, "
                "or with World.from_arrays, from_dict, from_function, from_gym or from_experience."
            )
        return World._fixed("mdp", "An MDP from Python.", Built(world, Layout()))

    @classmethod
    def _fixed(
        cls,
        name: str,
        about: str,
        built: Built,
        notes: Sequence[str] = (),
        left_out: frozenset[str] = frozenset(),
        **settings: Any,
    ) -> "World":
        return Blueprint.fixed(name, about, built, notes, left_out=left_out).make(**settings)

    @checked
    def save(self, path: str | PathLike[str], *, replace: bool = False) -> None:
        """Write a world file that lists the transitions, as the parameters now make them."""
        from core.worlds.saving import write_world

        write_world(path, self.base, self.name, self.horizon, replace)

    @property
    def from_python(self) -> bool:
        """Whether it came from objects or code, and not from a name or a data file."""
        return self.blueprint.from_python

    @property
    def name(self) -> str:
        return self.blueprint.name

    @property
    def title(self) -> str:
        """The name for a result's heading, which says so if the table is only an estimate."""
        return f"{self.name} ({self.mdp.basis})" if self.mdp.counted else self.name

    @property
    def source(self) -> str:
        """`load_world(world.source, **world.settings)` gives a named or filed world again."""
        return self.blueprint.source or self.name

    @property
    def notes(self) -> tuple[str, ...]:
        return self.blueprint.notes

    @cached_property
    def place(self) -> Ints:
        """For each state, the state of `base` that it is a copy of."""
        return frozen(np.arange(self.mdp.n_states) % self.base.n_states)

    @cached_property
    def time(self) -> Ints:
        """For each state, the steps taken so far towards the horizon."""
        return frozen(np.arange(self.mdp.n_states) // self.base.n_states)

    def at(self, t: int) -> Ints:
        """For each state of `base`, its copy at time t (or at the horizon, if t is past it)."""
        return self._first_at(t) + np.arange(self.base.n_states)

    def state_at(self, name: str, t: int = 0) -> int:
        """The state with this name. With a horizon, a name without @T is taken at time t."""
        timed = self.horizon and re.fullmatch(r"(.+)[@＠](\d{1,18})", name.strip())
        if not timed or (name in self._names_with_at and timed[1] not in self.base.states):
            return self._first_at(t) + self.base.state_index(name)
        if int(timed[2]) > (self.horizon or 0):
            raise InputError(
                tr(
                    "{name!r} lies past the horizon, which is {horizon}.",
                    name=name[:60],
                    horizon=self.horizon,
                )
            )
        return self._first_at(int(timed[2])) + self.base.state_index(timed[1])

    def changed(self, /, **settings: Any) -> "World":
        """The same world with other settings. None puts a setting back to its default."""
        self.refuse_idle(settings)
        return self.remade(settings)

    def to_gym(self) -> "WorldEnv":
        """A Gymnasium environment, with the table `P` and `info["action_mask"]`."""
        require_extra("to_gym", "gym")
        from core.worlds.to_gym import WorldEnv

        if self.drifts:
            raise InputError(f"{self.name} drifts, so it has no fixed table. Set drift=0.")
        return WorldEnv(self.mdp)

    @property
    def has_map(self) -> bool:
        return isinstance(self.layout, Grid) and self.layout.map is not None

    @property
    def map(self) -> GridMap:
        """Raises InputError if it has none that can be drawn on."""
        return _map_of(self.name, self.layout)

    def with_cells(self, cells: Mapping[str, object]) -> "World":
        """The same world with cells of its map set anew: `with_cells({"2,3": "#"})`.

        A cell is given as a mark of the map, a reward, "goal", "pit", or such as "goal 10".
        """
        before, new = self.map, read_cells(cells)
        drawn = read_cells(self.settings[EDITS]) if EDITS in self.settings else {}
        world = self.remade({EDITS: spell_cells(drawn | new) or None, "start": None})
        # A new S takes the place of a start that was chosen by name.
        if "start" not in self.settings or (world.map.marks[before.marks != START] == START).any():
            return world
        start = self.base.states[int(self.base.start.argmax())]
        if start not in world.base.states or world.base.terminal[world.base.state_index(start)]:
            raise InputError(
                tr("Episodes start in {start}. Draw an S somewhere else first.", start=start)
            )
        return world.remade({"start": self.settings["start"]})

    def remade(self, settings: Mapping[str, Any]) -> "World":
        """`changed`, for settings that were stored and may have no effect."""
        return self.blueprint.make(**{**self.settings, **settings}).drawn(self.seed or 0)

    def drawn(self, seed: int) -> "World":
        """The world that a run with this seed starts in. Only a bandit depends on the seed."""
        if self.draw is None or seed == self.seed:
            return self
        return replace(self.paying(Arms(self.draw, self.base.n_pairs, seed).values), seed=seed)

    def paying(self, values: ArrayLike) -> "World":
        """The same bandit, with these values for its arms."""
        base = replace(self.base, reward=frozen(np.array(values, np.float64)))
        if self.horizon is None:
            return replace(self, base=base, mdp=base)
        in_time = frozen(np.tile(base.reward, self.horizon))
        return replace(self, base=base, mdp=replace(self.mdp, reward=in_time))

    @property
    def next_change(self) -> int:
        """The step after which it changes by itself: past any run's last, if it never does."""
        return self.changes[0].step if self.changes else 2**63 - 1

    @property
    def stages(self) -> list["World"]:
        """This world, and each that its changes will make of it."""
        return [self, *(self.following.stages if self.following else ())]

    def check_changes(self, steps: int | None) -> None:
        """Refuse a change of the user's that a run of so many steps would never meet."""
        if steps is not None and self.changes and CHANGE in self.settings:
            check_reached(self.changes[-1], steps)

    def from_step(self, step: int) -> "World":
        """The world as it is, for a run that enters it too late for some of its changes."""
        if self.next_change >= step:
            return self
        return self.remade({CHANGE: written(x for x in self.changes if x.step >= step)})

    @property
    def drifts(self) -> bool:
        return self.draw is not None and self.draw.drift > 0

    def refuse_idle(self, settings: Mapping[str, Any]) -> None:
        if settings:
            together = {**self.settings, **settings}
            self.blueprint.refuse_idle({k: v for k, v in together.items() if v is not None})

    @cached_property
    def _names_with_at(self) -> set[str]:
        return {name for name in self.base.states if "@" in name}

    def _first_at(self, t: int) -> int:
        return min(t, self.horizon or 0) * self.base.n_states


def _map_of(name: str, layout: Layout) -> GridMap:
    if isinstance(layout, Grid) and layout.map is not None:
        return layout.map
    why = tr("its moves are Gymnasium's own") if isinstance(layout, Grid) else tr("it is not a map")
    raise InputError(
        tr("{name} cannot be drawn on: {why}. Try a world such as frozen-lake.", name=name, why=why)
    )


def _changing(world: World, changes: tuple[Scheduled, ...]) -> World:
    """Every later world is built now, so that a bad change is refused before a run begins."""

    def make(settings: Mapping[str, Any]) -> World:
        made = world.blueprint.make(**settings)
        world.blueprint.refuse_idle(settings)
        return made

    *stages, following = after_each(changes, world.settings, make)
    for i, stage in reversed(list(enumerate(stages, 1))):
        settings = {**stage.settings, CHANGE: written(changes[i:])}
        following = replace(stage, settings=settings, changes=changes[i:], following=following)
    return replace(world, changes=changes, following=following)


def _starting_in(world: World, name: str) -> World:
    s, base = world.state_at(name), world.base
    place = int(world.place[s])
    if base.terminal[place] and (copy := base.states[place] + LIVE) in base.states:
        s += base.state_index(copy) - place
    base = base.starting_in(int(world.place[s]))
    return replace(world, base=base, mdp=world.mdp.starting_in(s) if world.horizon else base)
