"""What a user's class asks for, and what it can do."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

from core import visitor
from core.errors import InputError, unknown
from core.options import Option, parse_value, plain
from core.own.errors import AgentError, place_of
from core.text import listing

SUPPLIED = ("n_states", "n_actions", "gamma", "rng", "actions", "seed")
METHODS = {"act": ("s",), "learn": ("s", "a", "r", "s2", "done"), "end_episode": ()}


@dataclass(frozen=True)
class Keyword(Option):
    """A keyword of the constructor. Only its class knows what it allows, so a value from a program
    passes as it is, and typed text is read as the kind of the default."""

    default: Any
    required: bool = False

    @staticmethod
    def of(parameter: inspect.Parameter) -> "Keyword":
        required = parameter.default is parameter.empty
        default = None if required else parameter.default
        kind: Literal["number", "flag", "word"] = "word"
        if isinstance(default, Real):
            # Never "integer": a default of 0 or 1 does not say that 0.5 is wrong.
            kind = "flag" if isinstance(default, bool) else "number"
        return Keyword(parameter.name, default, "from the class", kind=kind, required=required)

    @property
    def allowed(self) -> str:
        return {"flag": "true or false", "number": "a number"}.get(self.kind, "any value")

    def parse(self, given: object) -> Any:
        if not isinstance(given, str):
            return given
        value = parse_value(given)
        if self.kind == "word":
            visitor.admit_setting(given, self.default)
        if isinstance(self.default, str):
            # With alpha="1/n" as the default, a number is still meant as a number.
            return value if self.name in ("alpha", "epsilon") else given
        if plain(given).lower() == "none":
            return None
        if self.kind == "word":
            return given if isinstance(value, str) else value
        if isinstance(value, str) or isinstance(value, bool) != (self.kind == "flag"):
            raise InputError(f"{self.name} must be {self.allowed}, not {given[:40]!r}.")
        if isinstance(self.default, Integral):
            return int(value) if isinstance(value, float) and value.is_integer() else value
        return float(value)


@dataclass(frozen=True)
class Signature:
    name: str
    supplied: tuple[str, ...]  # those of SUPPLIED that the constructor names
    options: tuple[Keyword, ...]  # its other keywords
    acts: bool  # if not, it is a prediction learner, and follows a given policy
    ends_episodes: bool

    @staticmethod
    def of(cls: type) -> "Signature":
        """Read a class, and refuse one that is not an agent."""
        if not isinstance(cls, type):
            raise InputError(f"Give the agent's class itself, not a {type(cls).__name__} object.")
        if not hasattr(cls, "learn"):
            raise InputError(f"{cls.__name__} needs a method learn(self, s, a, r, s2, done).")
        for method in METHODS:
            _check_method(cls, method)
        parameters = _constructor_parameters(cls)
        return Signature(
            name=cls.__name__,
            supplied=tuple(name for name in parameters if name in SUPPLIED),
            options=tuple(Keyword.of(p) for name, p in parameters.items() if name not in SUPPLIED),
            acts=hasattr(cls, "act"),
            ends_episodes=hasattr(cls, "end_episode"),
        )

    def keywords(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The options to pass. Those left at their defaults are left to the class."""
        options = {option.name: option for option in self.options}
        for name in given:
            if name in SUPPLIED:
                raise InputError(f"{name} is not an option of {self.name}: valuelab supplies it.")
            if name not in options:
                raise unknown(f"option of {self.name}:", name, options)
        if needed := [o.name for o in self.options if o.required and given.get(o.name) is None]:
            raise InputError(
                f"{self.name} needs a value for {listing(needed)}. Give one, as in "
                f"{self.name}:{needed[0]}=VALUE, or a default. The names that valuelab fills in "
                f"are {listing(SUPPLIED)}."
            )
        return {
            name: options[name].parse(value)
            for name, value in given.items()
            if value is not options[name].default
        }


def _constructor_parameters(cls: type) -> dict[str, inspect.Parameter]:
    """By name. A constructor with `**kwargs` is taken to pass them on to its base class."""
    found: dict[str, inspect.Parameter] = {}
    for base in cls.__mro__[:-1]:
        if not inspect.isfunction(init := vars(base).get("__init__")):
            continue
        parameters = list(inspect.signature(init).parameters.values())[1:]
        for p in parameters:
            if p.kind is p.POSITIONAL_ONLY:
                problem = f"{cls.__name__} must accept {p.name} by name. Remove the /."
                raise AgentError(problem, place_of(init))
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
                found.setdefault(p.name, p)
        if not any(p.kind is p.VAR_KEYWORD for p in parameters):
            break
    return found


def _check_method(cls: type, name: str) -> None:
    if not hasattr(cls, name):
        return
    method, arguments = inspect.getattr_static(cls, name), ("self", *METHODS[name])
    problem = f"{cls.__name__}.{name} must be a method {name}({', '.join(arguments)})"
    if inspect.isgeneratorfunction(method) or inspect.iscoroutinefunction(method):
        raise AgentError(f"{problem}, with no yield or async.", place_of(method))
    if inspect.isfunction(method):
        try:
            inspect.signature(method).bind(*arguments)
        except TypeError:
            raise AgentError(f"{problem}.", place_of(method)) from None
    elif not callable(getattr(cls, name)):
        raise AgentError(f"{problem}.")
