"""The built-in worlds, and the one way to load any world."""

import re
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from core import visitor
from core.errors import InputError, require_extra, unknown
from core.language import later, tr
from core.options import plain
from core.worlds.bandit import BANDIT
from core.worlds.blackjack import BLACKJACK
from core.worlds.car_rental import CAR_RENTAL
from core.worlds.cliff import CLIFF
from core.worlds.corridor import CORRIDOR
from core.worlds.execution import EXECUTION
from core.worlds.four_by_three import FOUR_BY_THREE
from core.worlds.frozen_lake import FROZEN_LAKE
from core.worlds.gambler import GAMBLER
from core.worlds.gridworld import GRIDWORLD
from core.worlds.hedging import HEDGING
from core.worlds.infinite_variance import INFINITE_VARIANCE
from core.worlds.max_bias import MAX_BIAS
from core.worlds.mazes import BLOCKING_MAZE, DYNA_MAZE, SHORTCUT_MAZE
from core.worlds.pole import POLE
from core.worlds.portfolio import PORTFOLIO
from core.worlds.random_walk import RANDOM_WALK
from core.worlds.recycling_robot import RECYCLING_ROBOT
from core.worlds.river_swim import RIVER_SWIM
from core.worlds.small_grid import SMALL_GRID
from core.worlds.student import STUDENT
from core.worlds.windy import WINDY
from core.worlds.world import Blueprint, World

TOPICS = {
    "First steps": (CORRIDOR, STUDENT, RECYCLING_ROBOT),
    "Dynamic programming": (GRIDWORLD, SMALL_GRID, FOUR_BY_THREE, FROZEN_LAKE, CAR_RENTAL, GAMBLER),
    "Monte Carlo": (BLACKJACK, INFINITE_VARIANCE),
    "Temporal differences": (RANDOM_WALK, WINDY, CLIFF, MAX_BIAS, POLE),
    "Planning": (DYNA_MAZE, BLOCKING_MAZE, SHORTCUT_MAZE),
    "Exploration": (BANDIT, RIVER_SWIM),
    "Finance": (EXECUTION, PORTFOLIO, HEDGING),
}
WORLDS = {blueprint.name: blueprint for topic in TOPICS.values() for blueprint in topic}

__all__ = ["TOPICS", "WORLDS", "World", "load_world"]


KINDS = later(
    "a .toml world file, a .csv table or log, an .npz file of P and R, FILE.py:NAME or gym:ID"
)

_PYTHON = re.compile(r"(.+?\.py)(?:[:：]([^:：/\\]*))?", re.IGNORECASE)


def load_world(source: str | PathLike[str] = "corridor", /, **settings: Any) -> World:
    """Load a built-in world by name, a .toml, .csv or .npz file, "FILE.py:NAME" or "gym:ID".

    Settings are the world's parameters, `gamma`, `start` and `horizon`. A Python file is run, and
    so is the module in "gym:MODULE:ID", so a name that came from someone else goes to `open_world`.
    """
    if not isinstance(source, str | PathLike):
        raise InputError(f"A world is a built-in name, {KINDS}; not {type(source).__name__}.")
    name = fspath(source)
    # The loaders are imported only when needed, to keep the start quick.
    if module := _gym_module(name):
        from core.worlds.python_files import look_in_present_folder

        look_in_present_folder(module)
        world = _gym_world(name, settings)
    elif "\0" not in name and (python := _PYTHON.fullmatch(name.strip())):
        from core.worlds.python_files import python_world

        world = python_world(python[1], (python[2] or "").strip(), settings)
    else:
        world = open_world(name, settings)
    world.blueprint.refuse_idle(world.settings)
    return world


def open_world(source: str | PathLike[str], settings: Mapping[str, Any]) -> World:
    """`load_world`, but it runs no user's code, and takes stored settings that have no effect."""
    name = fspath(source)
    word = plain(name).casefold()
    if word in WORLDS:
        return WORLDS[word].make(**settings)
    if _gym_module(name) or _PYTHON.fullmatch(name.strip()):
        raise InputError(
            tr(
                "{name!r} would run code, so it can be named only in a command or in Python.",
                name=name[-60:],
            )
        )
    if word.startswith("gym:"):
        visitor.admit(name)  # even a registered ID imports a module
        return _gym_world(name, settings)
    if "\0" not in name and (Path(name).suffix or len(Path(name).parts) > 1):
        return _read_file(name, settings).make(**settings)
    raise unknown("world", name, WORLDS)


def _gym_world(name: str, settings: Mapping[str, Any]) -> World:
    require_extra(tr("A gym: world"), "gym")
    from core.worlds.gym_ids import gym_world

    return gym_world(plain(name)[4:], settings)


def _gym_module(name: str) -> str:
    """The MODULE of gym:MODULE:ID, or ""."""
    name = plain(name)
    return name[4:].rpartition(":")[0] if name.casefold().startswith("gym:") else ""


def _read_file(path: str, settings: Mapping[str, Any]) -> Blueprint:
    visitor.admit(path)
    suffix = Path(path).suffix.lower()
    if suffix in (".csv", ".tsv", ".npz"):
        from core.worlds.data_files import read_csv_world, read_npz_world

        return read_npz_world(path, settings) if suffix == ".npz" else read_csv_world(path)
    from core.worlds.files import read_blueprint

    try:
        return read_blueprint(path)  # a world file may have any name
    except InputError as error:
        if suffix == ".toml" or not Path(path).is_file():
            raise
        raise InputError(
            tr(
                "{path} is not a kind of file that valuelab reads. A world is {kinds}. Read "
                "as a world file: {error}",
                path=path,
                kinds=tr(KINDS),
                error=error,
            )
        ) from None
