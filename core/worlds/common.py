"""What every world has: the settings that all take, a first showing, and a table with a layout."""

from dataclasses import dataclass
from typing import NamedTuple

from core import limits
from core.mdp import MDP
from core.options import Option
from core.worlds.arms import Draw
from core.worlds.layouts import Layout

GAMMA = Option("gamma", 1.0, "the discount", 0, 1)
HORIZON = Option(
    "horizon",
    "none",
    "the steps after which the task ends",
    1,
    limits.HORIZON,
    "integer",
    ("none",),
    1,
)
COMMON = ("gamma", "start", "horizon")  # the settings that every world takes


@dataclass(frozen=True)
class Demo:
    """What makes a good first showing of a world. Users' own choices come first."""

    learners: tuple[str, ...] = ("mc", "td")  # as given to --learner, options included
    policy: str = "random"
    metric: str | None = None  # what a comparison of control learners opens on
    episodes: int | None = None  # in each run, when the screen compares these learners
    steps: int | None = None  # in place of episodes


class Built(NamedTuple):
    """What `build` gives. Most give only the first two."""

    mdp: MDP
    layout: Layout
    horizon: int | None = None  # in place of the blueprint's, where it depends on the parameters
    draw: Draw | None = None  # if each seed has mean rewards of its own
