"""All that goes into a part's machine code, as bytes.

The compiler runs in another process and sees nothing else. So the same recipe always gives the
same code, whatever has been edited since, and the cache can know the code by it.

Numba copies into the machine code each global that a function reads, and each function that it
calls. So a function is sent with the present values of its names, wherever those came from:
another module, a notebook's cell or an environment variable.
"""

import hashlib
import io
import marshal
import pickle
import sys
from collections import namedtuple
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, IntEnum
from functools import cache, partial
from importlib import import_module
from inspect import isfunction
from types import CellType, CodeType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from core.compiled.packing import Array, Layout, Row
from core.compiled.rules import attributes, names_in, reached
from core.own.errors import is_users
from core.parts import Growing, Part

ENTERED = "play", "again", "__getitem__", "__setitem__", "__len__"  # with no name in the code
PLAIN = NoneType, int, float, complex, str, bytes, range, slice, np.generic, np.ufunc, Enum

functions: list[FunctionType] = []  # those that have been read back, which Numba must be told of


def recipe(layout: Layout, checked: bool) -> bytes:
    """A byte that says whether it is `checked`, and then the pickled layout."""
    file = io.BytesIO()
    _Writer(file, reached(_classes(layout), ENTERED)[0]).dump(layout)
    return bytes([checked]) + file.getvalue()


def edition(layout: Layout) -> Hashable:
    """The user's share of the recipe, which a script or a notebook may change at any time. It is
    far quicker to work out than the whole."""
    bodies = tuple(
        (name, x)
        for base in _own_classes(layout)
        for name, x in vars(base).items()
        if isinstance(x, (int, float, FunctionType))
    )
    _Writer(file := io.BytesIO(), []).dump(_own_methods(layout, bodies))
    return bodies, hashlib.sha256(file.getvalue()).digest()


@cache
def _own_classes(layout: Layout) -> list[type]:
    bases = (base for cls in _classes(layout) for base in cls.__mro__[:-1])
    return [base for base in bases if not base.__module__.startswith("core.")]


@cache
def _own_methods(layout: Layout, bodies: tuple[tuple[str, object], ...]) -> list[FunctionType]:
    methods = reached(_classes(layout), ENTERED)[0]
    return [x for x in methods if any(x is own for _, own in bodies)]


def _classes(layout: Layout) -> Iterator[type]:
    yield layout.cls
    for _, kind in layout.fields:
        yield from _classes(kind) if isinstance(kind, Layout) else ()


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, methods: list[FunctionType]) -> None:
        super().__init__(file)
        self._methods = set(methods)

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):
            if _in_library(thing.__name__):
                return import_module, (thing.__name__,)
            return _module, (thing.__name__, vars(thing))
        if isinstance(thing, CodeType):
            # Later formats depend on reference counts. This one cannot hold a constant slice.
            bare = thing.replace(co_consts=(None,) * len(thing.co_consts))
            return _code, (marshal.dumps(bare, 2), thing.co_consts)
        if not isinstance(thing, type | FunctionType) or _is_library_code(thing):
            return NotImplemented
        if thing in (Layout, Row, Array, Growing, _module, _code, _blank, _fill):  # sent by name
            return NotImplemented
        if isfunction(thing):
            return _blank, (thing.__code__,), _values(thing), None, None, _fill
        return self._class(thing)

    def _class(self, cls: Any) -> Any:
        if issubclass(cls, Part):
            used = {
                name: x
                for name, x in attributes(cls).items()
                if isinstance(x, int | float) or (isfunction(x) and x in self._methods)
            }
            return type, (cls.__name__, (Growing,) * issubclass(cls, Growing), used)
        if issubclass(cls, Enum):
            members = {name: x.value for name, x in cls.__members__.items()}
            return IntEnum if issubclass(cls, int) else Enum, (cls.__name__, members)
        if issubclass(cls, tuple):
            made = partial(namedtuple, defaults=tuple(cls._field_defaults.values()))
            return made, (cls.__name__, cls._fields)
        if issubclass(cls, Exception):
            return type, (cls.__name__, (Exception,), {})
        return NotImplemented


def _values(function: FunctionType) -> tuple[object, ...]:
    """Of its globals, its closure and its defaults."""
    names, scope = names_in(function.__code__), function.__globals__
    closure = (cell.cell_contents for cell in function.__closure__ or ())
    given = dict(zip(function.__code__.co_freevars, closure, strict=True))
    defaults = function.__defaults__, function.__kwdefaults__
    return _usable(scope, names), _usable(given, [*given, *names]), *defaults


def _usable(
    scope: dict[str, Any], names: Sequence[str], within: tuple[ModuleType, ...] = ()
) -> dict[str, Any]:
    """What is left out could not be compiled. If the code does read it, Numba says where."""
    usable = {}
    for name in names:
        value = scope.get(name, scope)
        if isinstance(value, ModuleType) and not _in_library(value.__name__):
            if value not in within:
                inner = _usable(vars(value), names, (*within, value))
                usable[name] = _module(value.__name__, inner)
        elif _is_usable(value := getattr(value, "py_func", value)):  # as under @numba.njit
            usable[name] = value
    return usable


def _module(name: str, values: dict[str, Any]) -> ModuleType:
    vars(module := ModuleType(name)).update(values)
    return module


def _is_usable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_usable, value))
    if isinstance(value, np.ndarray):
        return not value.dtype.hasobject
    if isinstance(value, ModuleType):
        return _in_library(value.__name__)
    if isinstance(value, type) and not _is_library_code(value):
        return issubclass(value, Enum | Exception) or hasattr(value, "_field_defaults")
    return isinstance(value, (*PLAIN, FunctionType)) or _is_library_code(value)


def _is_library_code(value: Any) -> bool:
    """Whether a library offers this very function or class under its own name."""
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    return _in_library(module) and getattr(sys.modules.get(module), name, None) is value


def _in_library(module: str) -> bool:
    """Whether a version number stands for its code. A user may name a module `code`, too."""
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    standard = package in sys.stdlib_module_names and not (file.endswith(".py") and is_users(file))
    return standard or package in ("numba", "numpy")


# In the compiler's process. A function is made in two steps, since it may name itself.


def _code(bare: bytes, constants: tuple[object, ...]) -> Any:
    return marshal.loads(bare).replace(co_consts=constants)


def _blank(code: CodeType) -> FunctionType:
    return FunctionType(code, {}, closure=tuple(CellType() for _ in code.co_freevars))


def _fill(function: FunctionType, values: tuple[Any, ...]) -> None:
    scope, given, function.__defaults__, function.__kwdefaults__ = values
    function.__globals__.update(scope)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        cell.cell_contents = given.get(name)
    functions.append(function)
