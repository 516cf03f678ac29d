"""The world that a result is drawn in."""

from collections.abc import Sequence
from typing import NamedTuple

from core.mdp import MDP
from core.worlds import World
from core.worlds.layouts import Layout


class Backdrop(NamedTuple):
    """As much of a world as a plot needs. Unlike a world, it can always be pickled."""

    name: str
    mdp: MDP
    layout: Layout
    states: Sequence[str]  # those that the layout describes

    @staticmethod
    def of(world: World | MDP) -> "Backdrop":
        if isinstance(world, MDP):
            return Backdrop(f"MDP {world.basis}".strip(), world, Layout(), world.states)
        return Backdrop(world.title, world.mdp, world.layout, world.base.states)
