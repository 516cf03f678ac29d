"""A world file's parameters, and the numbers that may refer to them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from core import limits
from core.errors import InputError, unknown
from core.language import later, tr
from core.options import Option, parse_number
from core.toml_files import at, convert
from core.worlds.common import COMMON
from core.worlds.files.schema import Amount, Parameter, WorldFile
from core.worlds.names import checked_name

REST = "rest"
_ONE_MINUS = "1-"
_NUMBER = Option("", 0.0, "any number that a file may hold")
_PROBABILITY = replace(_NUMBER, low=0, high=1)


def value_of(amount: Amount, values: Mapping[str, float]) -> float:
    """The number that a checked amount stands for."""
    if not isinstance(amount, str):
        return amount
    name = amount.removeprefix(_ONE_MINUS)
    return values[name] if name == amount else 1 - values[name]


class Unused(Option):
    """A parameter that nothing in the file refers to, so that to set it would change nothing."""


class Parameters:
    """A parameter's range follows from its use: as a probability, it lies from 0 to 1."""

    def __init__(self, declared: Mapping[str, Any]) -> None:
        self._declared: dict[str, Parameter] = {}
        self._probabilities: set[str] = set()
        self._used: set[str] = set()
        for key, given in declared.items():
            with at(f"parameters: {key!r:.60}"):
                name = checked_name(key)
                misplaced = name in WorldFile.__struct_fields__ and isinstance(given, list)
                if name.casefold() in (*COMMON, REST) or misplaced:
                    raise InputError(
                        tr(
                            "This cannot name a parameter. The world's own keys belong at the top, "
                            "above every [heading]."
                        )
                    )
                if not name.isidentifier():
                    raise InputError(
                        tr("Use letters, digits and _ in its name, and a letter first.")
                    )
                table = given if isinstance(given, dict) else {"default": given}
                self._declared[name] = convert(table, Parameter)

    def __contains__(self, name: str) -> bool:
        return name in self._declared

    def add(self, option: Option, default: float) -> None:
        self._declared[option.name] = Parameter(default, option.about)

    def amount(self, given: Amount, *, probability: bool = False) -> Amount:
        """Check an amount. The result is a number, the name of a parameter, or 1-NAME."""
        if probability and isinstance(given, str):
            name = re.sub(r"^[1１]\s*[-−－]\s*", "", given.strip())
            if name != given.strip() and name.isidentifier():
                return f"{_ONE_MINUS}{self.amount(name, probability=True)}"
        if isinstance(given, str) and (name := checked_name(given)).isidentifier():
            if name not in self._declared:
                raise unknown("parameter", name, [*self._declared, *[REST] * probability])
            if probability:
                self._probabilities.add(name)
            return name
        return _number(given, _PROBABILITY if probability else _NUMBER)

    def use(self, amounts: Iterable[Amount | None]) -> None:
        """Note the amounts that the world is built from."""
        self._used.update(a.removeprefix(_ONE_MINUS) for a in amounts if isinstance(a, str))

    def options(self) -> tuple[Option, ...]:
        """Call this once every amount has been seen. The main parameter is the first one used."""
        options = []
        for name, declared in self._declared.items():
            with at(f"parameters: {name!r}"):
                option = _option(name, declared, name in self._probabilities)
            if name not in self._used:
                option = Unused(name, option.default, "nothing uses it", step=option.step)
            options.append(option)
        return tuple(sorted(options, key=lambda option: isinstance(option, Unused)))


def _number(given: Amount, within: Option) -> float:
    within = replace(within, name=tr("It"))  # the message already names the place
    return float(within.parse(parse_number(given) if isinstance(given, str) else given))


def _option(name: str, declared: Parameter, probability: bool) -> Option:
    widest = _PROBABILITY if probability else _NUMBER
    with at("low"):
        low = widest.low if declared.low is None else _number(declared.low, widest)
    with at("high"):
        above_low = replace(widest, low=low)
        high = widest.high if declared.high is None else _number(declared.high, above_low)
    default = _number(declared.default, replace(widest, low=low, high=high))
    step = 0.05 if probability else 0.01 if 0 < abs(default) < 0.5 else 0.5
    if declared.step is not None:
        with at("step"):
            step = _number(declared.step, replace(_NUMBER, low=1 / limits.MAGNITUDE))
    about = checked_name(
        declared.about or (later("a probability") if probability else later("a reward"))
    )
    return Option(name, default, about, low, high, step=step)
