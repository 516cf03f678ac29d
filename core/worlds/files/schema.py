"""The keys of a world file."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct, field

from core.language import tr
from core.mdp import MDP
from core.worlds.layouts import Layout
from core.worlds.names import checked_name, remark

Name = str | int
Amount = float | str  # a number, a fraction in quotes, a parameter's name, or "1-p"
Builder = Callable[[Mapping[str, float]], tuple[MDP, Layout]]


class Transition(Struct, kw_only=True):
    state: Name = field(name="from")
    action: Name | None = None
    to: Name
    probability: Amount = 1.0
    reward: Amount = 0.0


class Parameter(Struct):
    default: Amount
    about: str = ""
    low: Amount | None = None
    high: Amount | None = None
    step: Amount | None = None


class CellKind(Struct):
    reward: Amount | None = None
    terminal: bool = False
    to: str | None = None
    exit: bool = False
    leaving: bool = False


class Map(Struct):
    map: str | list[str]
    step_reward: Amount | None = None
    slip: Amount | None = None
    bump: Literal["step", "cell"] | float = "step"
    wind: list[int] = field(default_factory=list)
    gusts: Amount | None = None
    start: str | None = None
    cells: dict[str, Any] = field(default_factory=dict)  # each a CellKind


class WorldFile(Struct):
    name: str | None = None
    about: str = ""
    gamma: Amount = 1.0
    horizon: int | None = None
    counted: int | None = None
    start: Name | list[Name] | dict[str, Amount] = field(default_factory=list)
    terminal: Name | list[Name] = field(default_factory=list)
    states: list[Name] = field(default_factory=list)
    layout: Literal["list", "chain"] | None = None
    parameters: dict[str, Any] = field(default_factory=dict)  # each an Amount or a Parameter
    transitions: list[Transition] | None = None
    grid: Map | None = None


def repeats(key: str, names: Iterable[str]) -> list[str]:
    counts = Counter(names)
    return remark(
        tr("Given twice under {key}, but counted once", key=key),
        (n for n in counts if counts[n] > 1),
    )


def checked_names(given: Name | Iterable[Name]) -> list[str]:
    return [checked_name(name) for name in ([given] if isinstance(given, str | int) else given)]
