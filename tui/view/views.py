"""Which panels each view shows, from the top down, and the rank of each.

When rows are short, the panel of the highest rank is left out first. To add a panel, write its
`Panel`, name it in `PANEL_NAMED` and in `frame.PANELS`, and give it a rank in some views.
"""

from collections.abc import Mapping
from typing import NamedTuple

from core import World
from tui.view.frame import Frame
from tui.view.panels import actions, best, history, path, picture, returns, table, updates
from tui.view.panels.base import Panel
from tui.view.pictures import picture_of

Ranks = Mapping[str, int]

PANEL_NAMED: dict[str, Panel] = {
    "picture": picture.PICTURE,
    "path": path.PATH,
    "table": table.TABLE,
    "best": best.BEST,
    "actions": actions.ACTIONS,
    "update": updates.UPDATE,
    "error": history.ERROR,
    "chart": history.CHART,
    "curve": history.CURVE,
    "returns": returns.RETURNS,
}

# A large screen has these across its whole width, these on the right, and the rest on the left.
ACROSS, RIGHT = ("picture", "path"), {"returns": 0, "chart": 1, "curve": 2}


class Extra(NamedTuple):
    """A panel that is added below the others, if they have all their rows and more are left."""

    name: str
    rank: int
    spare: int  # rows that must be left
    rows: int | None = None  # a fixed height, so that nothing jumps about from state to state


class View(NamedTuple):
    ranks: Ranks
    selecting: Ranks | None = None  # in place of those, while a state is selected
    left: Ranks | None = None  # a large screen's left column, if it is not simply the rest
    extras: tuple[Extra, ...] = ()
    columns: bool = True  # whether a large screen has two
    map: bool = True  # whether it keeps a picture that shows values itself, such as a heat map


_CURVE = Extra("curve", 9, spare=23)

VIEWS = {
    "layer": View(  # stands for each layer of the picture
        {"picture": 0, "path": 2, "actions": 3, "best": 5, "update": 1, "error": 4},
        selecting={"picture": 0, "path": 4, "best": 7, "actions": 1, "update": 3, "error": 6},
        extras=(_CURVE,),
    ),
    "values": View(
        {"picture": 1, "path": 4, "table": 0, "best": 5, "update": 2, "error": 3},
        selecting={
            "picture": 3, "path": 6, "table": 0, "best": 7, "actions": 1, "update": 4, "error": 5
        },
        left={"table": 0, "best": 3, "update": 1, "actions": 4, "error": 2},
        extras=(Extra("actions", 8, spare=7, rows=9), _CURVE),
        map=False,
    ),
    "chart": View({"picture": 1, "chart": 0}, columns=False, map=False),
    "curve": View({"picture": 1, "curve": 0}, columns=False, map=False),
    "returns": View({"picture": 0, "returns": 1}, columns=False),
    "actions": View(
        {"picture": 2, "path": 3, "actions": 0, "update": 1},
        selecting={"picture": 4, "path": 5, "actions": 1, "update": 3},
    ),
}  # fmt: skip


def views(frame: Frame) -> list[str]:
    """The views that `v` goes through. The first is the default."""
    layers = picture_of(frame.world).layers
    unused = {"layer"} if frame.controllers else {"layer", "returns"}
    return [*layers, *(name for name in VIEWS if name not in unused)]


def view_named(name: str) -> View:
    return VIEWS.get(name, VIEWS["layer"])


def ranks_of(world: World, name: str, selected: int | None) -> Ranks:
    """The panels of a view, for this world and this selected state."""
    view = view_named(name)
    ranks = dict(view.ranks if selected is None else view.selecting or view.ranks)
    if picture_of(world).layers and not view.map:
        del ranks["picture"]
    return ranks
