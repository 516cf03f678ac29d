"""A world: an MDP, how it is laid out, and the settings that it was built from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.errors import unknown
from core.mdp import MDP, start_odds
from core.options import Option, Value
from core.worlds.layouts import Layout

GAMMA = Option("gamma", 1.0, "the discount", 0, 1)


@dataclass(frozen=True)
class Demo:
    """What makes a good first showing of a world. Users' own choices come first."""

    learners: tuple[str, ...] = ("mc", "td")  # as given to --learner, options included
    policy: str = "random"


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A family of worlds: `build` takes a value for each parameter, by keyword."""

    name: str
    about: str
    build: Callable[..., tuple[MDP, Layout]]
    parameters: tuple[Option, ...] = ()  # the first is the main one, which [ and ] move
    demo: Demo = Demo()
    cutoff: int | None = None  # a time limit of the world's own

    def make(self, **settings: Any) -> "World":
        """Build the world. Besides its parameters, settings may hold gamma and start."""
        settings = {name: value for name, value in settings.items() if value is not None}
        options = {option.name: option for option in self.parameters}
        for name in settings.keys() - {*options, "gamma", "start"}:
            raise unknown(f"parameter of {self.name}:", name, options)
        values = {name: o.parse(settings.get(name, o.default)) for name, o in options.items()}
        mdp, layout = self.build(**values)
        if "gamma" in settings:
            mdp = replace(mdp, gamma=float(GAMMA.parse(settings["gamma"])))
        if "start" in settings:
            odds = np.arange(mdp.n_states) == mdp.state_index(str(settings["start"]))
            mdp = replace(mdp, start=start_odds(mdp.states, mdp.terminal, odds))
        return World(self, mdp, layout, values, settings)


@dataclass(frozen=True, eq=False)
class World:
    """Immutable: to change a parameter is to make another world."""

    blueprint: Blueprint = field(repr=False)
    mdp: MDP = field(repr=False)
    layout: Layout = field(repr=False)
    parameters: Mapping[str, Value]  # the value of every parameter
    settings: Mapping[str, Any]  # only what the user chose

    @property
    def name(self) -> str:
        return self.blueprint.name

    def changed(self, **settings: Any) -> "World":
        """The same world with other settings. None puts a setting back to its default."""
        return self.blueprint.make(**{**self.settings, **settings})
