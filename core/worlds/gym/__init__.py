"""Any Gymnasium environment that publishes its transition table, as the toy-text ones do."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium

from core.errors import InputError
from core.worlds.common import Built
from core.worlds.gym.grids import layout_of
from core.worlds.gym.model import model_of
from core.worlds.gym.trial import checked
from core.worlds.layouts import Layout
from core.worlds.nested_table import mdp_of

GAMMA = 0.99


def read_env(env: Any) -> Built:
    """An environment object as it really behaves. It is reset and played, but not closed."""
    model = checked(env, model_of(env))
    mdp = mdp_of(model.table, model.start, GAMMA)
    return Built(
        mdp, Layout() if model.renumbered else layout_of(env.unwrapped, mdp), model.horizon
    )


def read_given_env(env: Any) -> tuple[str, Built]:
    """`read_env` for an object that a user passed, with its name."""
    if not isinstance(env, gymnasium.Env):
        raise InputError(
            f"A Gymnasium environment is needed, not {type(env).__name__}. "
            'For an ID, use load_world("gym:ID"), and for a table P, World.from_dict.'
        )
    name = env.spec.id if env.spec else type(env.unwrapped).__name__
    with failures_of(name):
        return name, read_env(env)


@contextmanager
def failures_of(name: str) -> Iterator[None]:
    """An environment is other people's code: it may raise anything, or warn across the screen."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError as error:
        raise InputError(f"gym:{name}: {error}") from None
    except Exception as error:
        said = " ".join(str(error).split())[:300]
        raise InputError(f"gym:{name}: It raised {type(error).__name__}: {said}") from None
