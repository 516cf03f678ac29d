"""What a user's @compilable class may do and hold. It needs no Numba, so a class is refused when
a run is made, and not only once the run has gone on for long enough to be compiled."""

import dis
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from inspect import isfunction
from itertools import chain, pairwise
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from core.errors import InputError
from core.own.errors import AgentError, Place, is_users
from core.parts import Part

REFUSAL = "This cannot be compiled."
USUAL = "Compiled methods can use numbers, loops, math, self.rng and the declared tables."
OTHER_BITS = "Its last digits would differ from Python's."
POWER = f"{OTHER_BITS} Write x * x, math.sqrt(x) or math.exp(y * math.log(x))."
OUR_CAUSES = r"(\w+ began as|Only a number|An array of over) .*\."
CALLED = ("act", "learn", "observe", "end_episode", "plan", "backups_due", "back_up")

# NumPy's functions that round nothing, or that round as `math` does
EXACT = {"abs", "all", "any", "argmax", "argmin", "inf", "isfinite", "isinf", "isnan", "max"}
EXACT |= {"maximum", "min", "minimum", "nan", "pi", "sign", "sqrt"}
PYTHONS_OWN = math.gamma, math.hypot, math.lgamma  # `math` leaves the rest to the C library
SUMS = {"sum", "mean", "prod", "std", "var"}
MAKING = ("BUILD_LIST", "BUILD_MAP", "BUILD_CONST_KEY_MAP", "BUILD_SET")


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def attributes(cls: type) -> dict[str, object]:
    """Its own and those that it inherits, as they stand in the classes' bodies."""
    return {name: x for base in cls.__mro__[-2::-1] for name, x in vars(base).items()}


def reached(
    classes: Iterable[type], first: Sequence[str]
) -> tuple[list[FunctionType], list[FunctionType]]:
    """The methods that the first may come to call, judged by their names, and plain functions."""
    methods: list[FunctionType] = []
    helpers: list[FunctionType] = []
    namespaces, names = [attributes(cls) for cls in dict.fromkeys(classes)], list(first)

    def follow(function: FunctionType, found: list[FunctionType]) -> None:
        if function in found or function.__module__.startswith(("numpy", "numba", "random")):
            return
        found.append(function)
        used = names_in(function.__code__)
        names.extend(name for name in used if name not in names)
        for helper in filter(isfunction, outside(function)):
            follow(helper, helpers)

    for name in names:  # the list grows on the way
        for namespace in namespaces:
            if isfunction(method := namespace.get(name)):
                follow(method, methods)
    return methods, helpers


@cache
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that it names."""
    inner = (names_in(x) for x in code.co_consts if isinstance(x, CodeType))
    return tuple(dict.fromkeys(chain(code.co_names, *inner)))


def outside(function: FunctionType) -> Iterator[object]:
    """The values that a function may read from its own module and from others."""
    used = names_in(function.__code__)
    for value in map(function.__globals__.get, used):
        yield from map(vars(value).get, used) if isinstance(value, ModuleType) else [value]


def refuse_code(agent: Part) -> None:
    """Refuse the first line that would not compile, or that would then give other bits."""
    parts = list(agent.parts())
    fields = {name for part in parts for name in vars(part)}
    methods, helpers = reached(map(type, parts), CALLED)
    for function in (*methods, *helpers):
        if is_users(file := function.__code__.co_filename):
            for step, cause in _faults(function, fields):
                line = step.positions and step.positions.lineno
                place = Place(file, line or function.__code__.co_firstlineno)
                raise AgentError(f"{REFUSAL} {cause}", place)


def _faults(function: FunctionType, fields: set[str]) -> Iterator[tuple[dis.Instruction, str]]:
    value: object = None  # of the global name, or the module's attribute, that was just loaded
    for before, step in pairwise(_instructions(function.__code__)):
        name, owner, value = step.argval, value, None
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(name)
        elif isinstance(owner, ModuleType) and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            value = getattr(owner, name, None)
        built_in = name if step.opname == "LOAD_GLOBAL" and value is None else None
        home = _home(value)
        if home.split(".")[0] == "random" or home.startswith("numpy.random"):
            # Numba would draw from a generator of its own, which no seed of ours decides.
            yield step, "Draw with self.rng.random() or self.rng.integers(n)."
        elif step.opname in MAKING or built_in in ("list", "dict", "set", "sorted"):
            yield step, f"It makes a list, a dict or a set. {USUAL}"
        elif built_in in ("print", "super"):
            yield step, f"It calls {name}(). {USUAL}"
        elif step.opname == "STORE_ATTR" and name not in fields:
            yield step, f"Declare {name} in the class, as in `{name}: float = 0.0`."
        elif built_in == "pow" or value is math.pow or step.argrepr in ("**", "**="):
            # Compilers have short cuts for whole and half powers, but for no others.
            if not (isinstance(before.argval, float) and before.argval % 0.5):
                yield step, POWER
        elif any(value is own for own in PYTHONS_OWN):
            yield step, f"It calls {name}(). {OTHER_BITS}"
        elif built_in == "round" and _arguments(function.__code__, step) > 1:
            yield step, f"{OTHER_BITS} Write round(x * 100) / 100 for round(x, 2)."
        elif home.startswith("numpy") and callable(value) and name not in EXACT:
            yield step, f"It calls NumPy's {name}. {USUAL}"
        elif "CALL" in step.opname and step.arg == 0 and before.argval in SUMS:
            yield before, f"{OTHER_BITS} Write {before.argval}() as a loop."


def _arguments(code: CodeType, load: dis.Instruction) -> int:
    """How many are given to the function that this loads. Its call starts at the same column."""
    start = load.positions and load.positions[::2]
    calls = (x for x in _instructions(code) if x.opname in ("CALL", "CALL_KW"))
    return next((x.arg or 0 for x in calls if x.positions and x.positions[::2] == start), 0)


def cannot_compile(message: str, users_fault: bool) -> InputError:
    """Numba's message runs to pages. Keep the innermost of the user's lines, and our own cause."""
    if not users_fault:
        cause = message.strip().partition("\n")[0] or "it ended without an answer"
        return InputError(f"The compiler failed: {cause}. NUMBA_DISABLE_JIT=1 does without it.")
    lines = re.findall(r'File "([^"]+)", line (\d+)| at (\S.*?) \((\d+)\)', message)
    named = ((Path(a or c), int(b or d)) for a, b, c, d in lines)  # a notebook's cell is no file
    places = (Place(str(x.resolve() if x.exists() else x), line) for x, line in named)
    ours = re.search(OUR_CAUSES, message)
    place = next((x for x in places if is_users(x.file)), None)
    return AgentError(f"{REFUSAL} {ours[0] if ours else USUAL}", place)


def _home(value: object) -> str:
    """The module that a function, a generator or a generator's method comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    return type(getattr(value, "__self__", value)).__module__


def refuse_contents(agent: Part) -> None:
    """Stepping back copies only numbers, arrays and parts, so nothing else may change."""
    for part in agent.parts():
        kind = type(part)
        own = [base for base in kind.__mro__[:-1] if not base.__module__.startswith("core.")]
        shared = {k: x for base in own for k, x in vars(base).items() if not k.startswith("__")}
        for name, value in (vars(part) if own else {}).items():
            if not _is_copied(value):
                what = type(value).__name__
                what = f"an array of {value.dtype}" if what == "ndarray" else f"a {what}"
                raise AgentError(
                    f"{kind.__name__}.{name} is {what}. A @compilable class can hold only numbers, "
                    "our tables, and NumPy arrays of float64, int64 or bool. For anything else, "
                    "write a plain class."
                )
        for name, value in shared.items():
            if isinstance(value, dict | list | set) and name not in vars(Part):
                raise AgentError(
                    f"{kind.__name__}.{name} is a {type(value).__name__} that all runs would "
                    "share. Use a tuple for constants, or write a plain class."
                )


def _is_copied(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.name in ("float64", "int64", "bool")
    if isinstance(value, tuple):  # so it must be constant all the way down
        return all(isinstance(x, int | float | str) for x in value)
    return isinstance(value, Part | memoryview | int | float | np.integer | np.bool_ | str | None)
