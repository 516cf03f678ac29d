"""The arguments of an environment's constructor, as a world's parameters."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

import numpy as np

from core import visitor
from core.errors import InputError
from core.language import later
from core.options import Option, Value, parse_value, plain
from core.worlds.common import COMMON

NONE = "none"
UNSET = "unset"  # in place of the default, where a signature gives none


class Argument(Option):
    """A parameter that only the environment can check, such as map_name or desc."""

    @property
    def allowed(self) -> str:
        return "a value, or a list of them"

    def parse(self, given: object) -> Value:
        visitor.admit_setting(given, self.default)
        return cast(Value, given)


def options_of(
    constructor: Callable[..., Any], registered: Mapping[str, Any], settings: Iterable[str]
) -> tuple[Option, ...]:
    """Numbers come first, since keys can move them."""
    defaults: dict[str, Any] = {}
    for name, parameter in inspect.signature(constructor).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:  # it takes anything, so pass on what was set
            defaults |= {setting: UNSET for setting in settings if setting not in defaults}
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            defaults[name] = UNSET if parameter.default is parameter.empty else parameter.default
    options = [
        _option(name, default)
        for name, default in {**defaults, **registered}.items()
        if name not in ("render_mode", "change", *COMMON)
    ]
    return tuple(sorted(options, key=lambda o: ("number", "flag", "word").index(o.kind)))


def _option(name: str, default: Any) -> Option:
    about = later("passed to the environment")
    if isinstance(default, bool):
        return Option(name, default, about, kind="flag")
    if isinstance(default, float):
        is_chance = name.endswith(("_rate", "_probability")) and 0 <= default <= 1
        return Option(name, default, about, 0, 1) if is_chance else Option(name, default, about)
    return Argument(name, str(as_typed(default)), about, kind="word")


def as_typed(value: Any) -> Any:
    """None or a list as a user would type it, so that a form can show it and a replay hold it."""
    if value is None:
        return NONE
    if isinstance(value, list | tuple):
        for text in (",".join(map(str, value)), repr(value)):
            try:
                if list(read_argument(text)) == list(value):
                    return text
            except (InputError, TypeError, ValueError):
                continue
    if isinstance(value, np.ndarray) and value.dtype.kind in "SU":  # a lake's own `desc`
        return as_typed(value.astype(str).tolist())
    return value


def arguments(options: Iterable[Option], values: Mapping[str, Value]) -> dict[str, Any]:
    """What to pass to the constructor: each value that is not the default."""
    given: dict[str, Any] = {}
    for option in options:
        value = values[option.name]
        if isinstance(value, str | float | bool) and value == option.default:
            continue
        try:
            given[option.name] = read_argument(value) if isinstance(value, str) else value
        except InputError as error:
            raise InputError(f"{option.name}: {error}") from None
    return given


def read_argument(text: str) -> Any:
    """A value, values with commas between them, or a literal of Python or JSON. No code is run."""
    text = plain(text)
    if not set(text) & set("[](){}\"'“”‘’"):
        return [_word(w) for w in text.split(",") if w.strip()] if "," in text else _word(text)
    try:
        return ast.literal_eval(_BareWords().visit(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f'{text[:40]!r} cannot be read. Write a list as ["SF", "HG"] or as SF,HG.'
        ) from None


def _word(text: str) -> Value | None:
    return None if text.strip().lower() in (NONE, "null") else parse_value(text)


class _BareWords(ast.NodeTransformer):
    """Reads JSON's true and null, fractions, and words whose quotes a shell has taken off."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_word(node.id))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        number = parse_value(ast.unparse(node))
        return ast.Constant(number) if isinstance(number, float) else node
