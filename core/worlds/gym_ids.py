"""The worlds named gym:ID, whose parameters are the arguments of the environment's constructor."""

import importlib
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import lru_cache
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator
from gymnasium.envs.toy_text import FrozenLakeEnv

from core.errors import InputError, unknown
from core.language import tr
from core.options import Value
from core.worlds.common import Built, Demo
from core.worlds.gym import failures_of, read_env
from core.worlds.gym.arguments import NONE, UNSET, Argument, arguments, as_typed, options_of
from core.worlds.gym.model import Model, model_of
from core.worlds.gym.toy_text import MAP_SEED, check_lake, lake_arguments, refuse_idle, switched_on
from core.worlds.gym.trial import TOY_TEXT
from core.worlds.world import Blueprint, World


def gym_world(name: str, settings: Mapping[str, Any]) -> World:
    """`name` is an ID or, as in Gymnasium, MODULE:ID for one that a module registers."""
    blueprint = _blueprint(name, settings)
    # Elsewhere None asks for the default, but to a constructor it is a value: map_name=None.
    free = {option.name for option in blueprint.parameters if isinstance(option, Argument)}
    return blueprint.make(**{k: as_typed(v) if k in free else v for k, v in settings.items()})


def _blueprint(name: str, settings: Mapping[str, Any]) -> Blueprint:
    module, _, env_id = name.rpartition(":")
    if not name.isprintable():
        raise unknown("Gymnasium environment", name, gymnasium.registry)
    with failures_of(name):
        if module:
            importlib.import_module(module)
        if env_id not in gymnasium.registry:
            raise unknown("Gymnasium environment", env_id, gymnasium.registry)
        spec = gymnasium.spec(env_id)
        entry: Any = spec.entry_point
        creator: Any = entry if callable(entry) else load_env_creator(entry)
        lake = isinstance(creator, type) and issubclass(creator, FrozenLakeEnv)
        options = options_of(
            creator, spec.kwargs, [s for s in settings if s != "map_seed" or not lake]
        )
    defaults = {option.name: option.default for option in options}
    if lake := lake and "map_name" in defaults:
        options += (MAP_SEED,)

    def make(given: Mapping[str, Any]) -> closing[Any]:
        if lake:
            drawn = defaults["map_name"] == NONE and defaults.get("desc", NONE) in (NONE, UNSET)
            given = lake_arguments(given, random_by_default=drawn)
        if creator is FrozenLakeEnv:
            check_lake(given)
        # -1 leaves out the registered time limit.
        return closing(gymnasium.make(env_id, -1, disable_env_checker=True, **given))

    def claimed(given: Mapping[str, Any]) -> Model:
        with make(given) as env:
            return model_of(env)

    @lru_cache(maxsize=1, typed=True)  # a new γ or start then needs no new trial
    def load(**values: Value) -> Built:
        with failures_of(name):
            given = arguments(options, values)
            with make(given) as env:
                built = read_env(env)
            if creator not in TOY_TEXT:
                _check_arguments(claimed, given, built)
            return built

    def build(**values: Value) -> Built:
        hashable = all(isinstance(value, Value) for value in values.values())
        return (load if hashable else load.__wrapped__)(**values)

    limit = spec.max_episode_steps
    return Blueprint(
        f"gym:{name}",
        tr("Gymnasium's {name}.", name=env_id)
        + (tr(" A horizon of {limit} is its time limit.", limit=limit) if limit else ""),
        build,
        options,
        Demo(("q-learning",)),
        from_python=bool(module),
        implied=lambda settings: switched_on(options, settings),
        refuse_idle=lambda settings: refuse_idle(options, settings),
    )


def _check_arguments(
    claimed: Callable[[Mapping[str, Any]], Model], given: Mapping[str, Any], built: Built
) -> None:
    """The arguments must settle the world, and each number or switch must bear on it."""
    model = claimed(given)
    if claimed(given) != model:
        raise InputError(
            "It draws another table each time it is made, so a run could not be changed or "
            "replayed. Give it a fixed map or a seed."
        )
    starts = {built.mdp.states[s] for s in built.mdp.start.nonzero()[0]}
    if (built.horizon, starts) != (model.horizon, set(map(str, model.start))):
        return  # an argument may have set what only play shows

    def changes_it(others: Mapping[str, Any]) -> bool:
        try:
            return claimed(others) != model
        except Exception:  # to object to a value, it must have read it
            return True

    for name, value in given.items():
        if isinstance(value, int | float):
            without = {other: v for other, v in given.items() if other != name}
            another = not value if isinstance(value, bool) else value + 1
            if not changes_it(without) and not changes_it({**given, name: another}):
                raise InputError(f"{name} changes nothing in this environment.")
