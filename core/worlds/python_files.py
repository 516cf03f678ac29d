"""Worlds that take code to load. Only `load_world` comes here; a lesson or the screen cannot."""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from core import visitor
from core.errors import InputError, unknown
from core.language import later
from core.mdp import MDP
from core.options import Option, Value, parse_value
from core.own.errors import FAILURES, blame
from core.own.isolation import printing_aside
from core.own.loading import load_module
from core.text import listing
from core.worlds.common import Built
from core.worlds.names import remark
from core.worlds.world import Blueprint, World


def look_in_present_folder(module: str) -> None:
    """The folder goes last on the path, where it cannot hide a library that valuelab needs."""
    here = str(Path.cwd())
    if here not in sys.path and PathFinder.find_spec(module.partition(".")[0], [here]):
        sys.path.append(here)


def python_world(file: str, name: str, settings: Mapping[str, Any]) -> World:
    """`name` is a world, or a function that returns one. Without it, the file's only world."""
    module = load_module(file)
    worlds = [key for key, x in vars(module).items() if isinstance(x, World | MDP)]
    choices = worlds + [
        key
        for key, x in vars(module).items()
        if inspect.isfunction(x) and x.__module__ == module.__name__
    ]
    if not name and len(worlds or choices) != 1:
        has = listing(choices) or "no world and no function"
        raise InputError(f"{file} has {has}. Name a world, as in {file}:NAME.")
    name = name or choices[0]
    if name not in vars(module):
        raise unknown(f"world in {file}:", name, choices)
    found, source = vars(module)[name], f"{file}:{name}"
    world = _of_function(found, source, settings) if callable(found) else _checked(found, source)
    title = f"{Path(file).stem}:{name}"
    blueprint = replace(world.blueprint, name=title, source=source, from_python=True)
    return blueprint.make(**{**world.settings, **settings})


class Keyword(Option):
    """A keyword whose default does not show its range or its kind. The function judges it."""

    @property
    def allowed(self) -> str:
        return "whatever the function takes"

    def parse(self, given: Any) -> Any:
        visitor.admit_setting(given, self.default)
        typed = isinstance(given, str) and given != self.default
        return parse_value(given) if typed else given


def _of_function(function: Callable[..., Any], source: str, settings: Mapping[str, Any]) -> World:
    """The function's world, with its keywords as parameters."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        raise InputError(f"{source} is not a function that returns a world.") from None
    keywords = {
        p.name: p.default for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    # These settings are applied to the finished world, and must not be applied twice.
    ours = [name for name in ("start", "horizon") if name in keywords]
    options = [_option(name, keywords[name], settings) for name in keywords if name not in ours]

    def call(values: Mapping[str, Value]) -> World:
        whole = {  # a key press makes 4.0 of 4, which range() would refuse
            name: int(x)
            for name, x in values.items()
            if type(keywords[name]) is int and isinstance(x, float) and x.is_integer()
        }
        with printing_aside():
            try:
                made = function(**{**values, **whole})
            except InputError as error:
                raise InputError(f"{source}: {error}") from error
            except FAILURES as error:
                raise blame(error) from error
        return _checked(made, f"What {source} returns")

    chosen = {option.name: settings.get(option.name) for option in options}
    first = {
        o.name: o.parse(o.default if chosen[o.name] is None else chosen[o.name]) for o in options
    }
    world = call(first)

    def build(**values: Value) -> Built:
        same = all(x is first[name] or repr(x) == repr(first[name]) for name, x in values.items())
        made = world if same else call(values)
        return Built(made.base, made.layout, made.horizon, made.draw)

    inner = world.blueprint
    notes = remark("Left at the function's default, as valuelab has its own setting", ours)
    blueprint = Blueprint(
        source, inner.about, build, tuple(options), inner.demo, notes=(*inner.notes, *notes)
    )
    return replace(world, blueprint=blueprint, settings={})


def _option(name: str, default: Any, settings: Mapping[str, Any]) -> Option:
    about = later("a keyword of the function")
    if default is inspect.Parameter.empty:
        if settings.get(name) is None:
            raise InputError(f"The function needs {name}. Give it as --set {name}=VALUE.")
        default = Keyword(name, "", about).parse(settings[name])
    if isinstance(default, bool):
        return Option(name, default, about, kind="flag")
    if isinstance(default, int | float):
        return Option(name, default, about, step=1 if isinstance(default, int) else 0.05)
    return Keyword(name, default, about, kind="word")


def _checked(found: object, what: str) -> World:
    if not isinstance(found, World | MDP):
        raise InputError(
            f"{what} is {type(found).__name__}, not a world. "
            "Make one with core.World.from_arrays, from_dict, from_function or from_gym."
        )
    return World.of(found)
