"""The arguments of an environment's constructor, as a world's parameters."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from core.options import Option, Value, parse_value
from core.worlds.world import COMMON

_UNSET = "none"


class Argument(Option):
    """A parameter that only the environment can check, such as map_name or desc."""

    @property
    def allowed(self) -> str:
        return "a value, or several with commas between them"

    def parse(self, given: object) -> Value:
        return cast(Value, given)


def options_of(
    constructor: Callable[..., Any], registered: Mapping[str, Any], settings: Iterable[str]
) -> tuple[Option, ...]:
    """Numbers come first, since keys can move them."""
    defaults: dict[str, Any] = {}
    for name, parameter in inspect.signature(constructor).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:  # it takes anything, so pass on what was set
            defaults |= {setting: None for setting in settings if setting not in defaults}
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            defaults[name] = None if parameter.default is parameter.empty else parameter.default
    options = [
        _option(name, default)
        for name, default in {**defaults, **registered}.items()
        if name not in ("render_mode", *COMMON)
    ]
    return tuple(sorted(options, key=lambda o: ("number", "flag", "word").index(o.kind)))


def _option(name: str, default: Any) -> Option:
    about = "passed to the environment"
    if isinstance(default, bool):
        return Option(name, default, about, kind="flag")
    if isinstance(default, float):
        is_chance = name.endswith(("_rate", "_probability")) and 0 <= default <= 1
        return Option(name, default, about, 0, 1) if is_chance else Option(name, default, about)
    if isinstance(default, list | tuple):
        default = ",".join(map(str, default))
    return Argument(name, _UNSET if default is None else str(default), about, kind="word")


def arguments(options: Iterable[Option], values: Mapping[str, Value]) -> dict[str, Any]:
    """What to pass to the constructor. Typed text is read as a value, or as a list of them."""
    given: dict[str, Any] = {}
    for option in options:
        value = values[option.name]
        if not isinstance(value, str):
            given[option.name] = value
        elif value != option.default:
            parts = [parse_value(part) for part in value.split(",") if part.strip()]
            given[option.name] = parts if "," in value else parse_value(value)
    return given
