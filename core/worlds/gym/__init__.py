"""Any Gymnasium environment that publishes its transition table, as the toy-text ones do."""

import importlib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from core.errors import InputError, missing_extra, unknown
from core.mdp import MDP
from core.options import Value
from core.worlds.layouts import Layout
from core.worlds.world import Blueprint, Demo

try:
    import gymnasium
    from gymnasium.envs.registration import load_env_creator
except ImportError:
    raise missing_extra("A gym: world", "gym") from None

from core.worlds.gym.arguments import arguments, options_of
from core.worlds.gym.grids import layout_of
from core.worlds.gym.table import mdp_of


def gym_blueprint(name: str, settings: Iterable[str]) -> Blueprint:
    """`name` is an ID or, as in Gymnasium, MODULE:ID for one that a module registers."""
    module, _, env_id = name.rpartition(":")
    if not name.isprintable():
        raise unknown("Gymnasium environment", name, gymnasium.registry)
    with _failures_of(name):
        if module:
            importlib.import_module(module)
        if env_id not in gymnasium.registry:
            raise unknown("Gymnasium environment", env_id, gymnasium.registry)
        spec = gymnasium.spec(env_id)
        entry: Any = spec.entry_point
        options = options_of(
            entry if callable(entry) else load_env_creator(entry), spec.kwargs, settings
        )

    def build(**values: Value) -> tuple[MDP, Layout]:
        with _failures_of(name):
            given = arguments(options, values)
            with closing(gymnasium.make(env_id, disable_env_checker=True, **given)) as env:
                mdp = mdp_of(env)
                return mdp, layout_of(env.unwrapped, mdp)

    return Blueprint(
        f"gym:{name}",
        f"Gymnasium's {env_id}.",
        build,
        options,
        Demo(("q-learning",)),
        cutoff=spec.max_episode_steps,
    )


@contextmanager
def _failures_of(name: str) -> Iterator[None]:
    """An environment is other people's code: it may raise anything, or warn across the screen."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError as error:
        raise InputError(f"gym:{name}: {error}") from None
    except Exception as error:
        said = " ".join(str(error).split())[:300]
        raise InputError(f"gym:{name}: It raised {type(error).__name__}: {said}") from None
