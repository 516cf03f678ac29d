"""`@checked` holds a public function's arguments to its annotations, so that a wrong type is an
InputError that names the parameter. What an annotation leaves open, the function checks itself."""

import inspect
from collections import abc
from collections.abc import Callable
from functools import wraps
from numbers import Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from core.errors import InputError, unknown
from core.options import parse_value

Function = TypeVar("Function", bound=Callable[..., Any])
WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    type: "a class",
    PathLike: "a path",
    np.ndarray: "an array",
    abc.Mapping: "a dict",
    abc.Sequence: "a list",
    abc.Iterable: "a list",
    abc.Callable: "a function",
}


def checked(function: Function) -> Function:
    every = inspect.signature(function).parameters.values()
    hints = {p.name: Any if p.annotation is p.empty else p.annotation for p in every}
    names = [p.name for p in every if p.kind <= p.POSITIONAL_OR_KEYWORD]
    keywords = [p.name for p in every if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    rest = [p.name for p in every if p.kind is p.VAR_POSITIONAL]
    any_keyword = any(p.kind is p.VAR_KEYWORD for p in every)

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        args, kwargs = tuple(map(_bare, args)), {k: _bare(x) for k, x in kwargs.items()}
        given = list(zip(names + rest * len(args), args, strict=False))
        for name, value in kwargs.items():
            if name in keywords:
                given.append((name, value))
            elif not any_keyword:
                raise unknown("keyword", name, (k for k in keywords if k not in ("self", "cls")))
        for name, value in given:
            if not _fits(value, hints[name]):
                raise InputError(f"{name} must be {_words(hints[name])}, not {_found(value)}.")
        return function(*args, **kwargs)

    return cast(Function, call)


def _bare(value: Any) -> Any:
    """An array of no dimensions, as `np.load` gives for a number, is that number."""
    return value.item() if isinstance(value, np.ndarray) and not value.ndim else value


def _fits(value: Any, hint: Any) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Any, object) or not (isinstance(kind, type) or kind is Union):
        return True
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind in (int, float):  # as `Option` reads them: 1e6 is whole, and "1/3" is a number
        number = parse_value(value) if isinstance(value, str) else value
        return isinstance(number, Real) and (kind is float or _is_whole(number))
    if kind is bool:
        return isinstance(value, int | np.bool_) and value in (0, 1)
    if kind in (abc.Sequence, abc.Iterable):
        if isinstance(value, str | bytes) or not np.iterable(value):
            return False
        if isinstance(value, abc.Iterator):  # to look at its items would use them up
            return kind is abc.Iterable
        return parts[0] in (Any, object) or all(_fits(item, parts[0]) for item in value)
    if kind is abc.Mapping and isinstance(value, kind):
        return parts[0] is Any or all(_fits(key, parts[0]) for key in value)
    return isinstance(value, cast(type, kind))


def _is_whole(number: Any) -> bool:
    return bool(abs(number) < float("inf") and number % 1 == 0)


def _words(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(dict.fromkeys(_words(part) for part in parts if part is not NoneType))
    words = WORDS.get(kind) or f"{'an' if kind.__name__[0] in 'AEIM' else 'a'} {kind.__name__}"
    if kind in (abc.Sequence, abc.Iterable) and parts[0] not in (Any, object):
        return f"{words} (each item {_words(parts[0])})"
    return words


def _found(value: object) -> str:
    if value is None or isinstance(value, str | float | bool):
        return repr(value)[:40]
    return f"this {type(value).__name__}"
