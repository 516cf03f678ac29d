"""What a sweep varies: whose setting it is, and its values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import limits
from core.errors import InputError, unknown
from core.language import tr
from core.learners import Spec
from core.options import Option, Value, parse_number, plain
from core.worlds import World
from core.worlds.common import GAMMA, HORIZON

POINTS = Option("the number of values", 2, "in FIRST:LAST:N", 2, limits.SWEPT, "integer")


@dataclass(frozen=True)
class Swept:
    name: str
    values: list[Value]
    of_world: bool

    @staticmethod
    def of(over: Mapping[str, Any], world: World, learners: Sequence[Spec]) -> "Swept":
        """`world.alpha` and `learner.alpha` say whose it is, where both have one."""
        if not isinstance(over, Mapping) or len(over) != 1:
            raise InputError('Sweep over one setting, as in over={"alpha": [0.1, 0.5]}.')
        ((typed, given),) = over.items()
        owner, _, name = plain(str(typed)).rpartition(".")
        worlds: dict[str, Option | None] = {o.name: o for o in world.blueprint.parameters}
        worlds |= {"gamma": GAMMA, "horizon": HORIZON, "start": None}
        owners: dict[str, Mapping[str, Option | None]] = {
            "world": worlds,
            "learner": {o.name: o for spec in learners for o in spec.learner.options},
        }
        having = [who for who in owners if name in owners[who] and owner in ("", who)]
        if len(having) > 1:
            raise InputError(
                tr(
                    "{name} is a parameter of {world} and an option of a learner. Sweep over "
                    "world.{name} or learner.{name}.",
                    name=name,
                    world=world.name,
                )
            )
        if not having:
            error = unknown("setting to sweep over:", str(typed), [*worlds, *owners["learner"]])
            raise (
                error
                if learners
                else InputError(tr("{error} An option needs its learner too.", error=error))
            )
        option = owners[having[0]][name]
        values = [str(x) if option is None else option.parse(x) for x in _listed(given)]
        if len(set(values)) < len(values):
            raise InputError(tr("A value of {name} is given twice.", name=name))
        swept = Swept(name, values, having == ["world"])
        if learners and not any(map(swept.changes, learners)):
            raise InputError(
                tr(
                    "{name} would have no effect on {learners:list}. Leave out the {name} after "
                    "the learner's name.",
                    name=name,
                    learners=[str(spec) for spec in learners],
                )
            )
        return swept

    def changes(self, spec: Spec) -> bool:
        """Whether this learner's score depends on the value. Its own choice comes first."""
        has = any(option.name == self.name for option in spec.learner.options)
        return self.of_world or (has and self.name not in spec.chosen)

    def learner(self, spec: Spec, value: Value) -> Spec:
        return spec.having({self.name: value}) if self.changes(spec) and not self.of_world else spec

    def world(self, world: World, value: Value) -> World:
        return world.changed(**{self.name: value}) if self.of_world else world


def _listed(given: object) -> list[object]:
    """Values from a program, or typed as `0.1,0.5` or as `0:1:21`, which is 21 from 0 to 1."""
    if isinstance(given, str):
        values = [x for item in plain(given).replace("、", ",").split(",") for x in _spaced(item)]
    elif isinstance(given, Iterable):
        values = [x for x, _ in zip(given, range(limits.SWEPT + 1), strict=False)]
    else:
        raise InputError(f"The values to sweep over must be a list, not {type(given).__name__}.")
    if not values:
        raise InputError(tr("Give the values to sweep over, as in alpha=0.1,0.5 or p=0:1:21."))
    limits.check("values in a sweep", len(values), limits.SWEPT)
    return values


def _spaced(item: str) -> list[object]:
    parts = item.strip().split(":")
    if len(parts) == 1 or parts[0].isalpha():  # a schedule such as linear:1:0.1:500 is one value
        return [item.strip()] * bool(item.strip())
    if len(parts) != 3:
        raise InputError(
            tr("Write {item!r} as FIRST:LAST:N, like 0:1:21 for 21 values.", item=item[:40])
        )
    spaced = np.linspace(
        parse_number(parts[0]), parse_number(parts[1]), int(POINTS.parse(parts[2]))
    )
    return [float(f"{x:.12g}") for x in spaced.tolist()]  # 0.15, not 0.15000000000000002
