"""What an environment says that it does: its table, as seen through its wrappers."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium import ActionWrapper, ObservationWrapper, RewardWrapper, Wrapper
from gymnasium.spaces import Discrete
from gymnasium.wrappers import OrderEnforcing, TimeLimit

from core.errors import InputError
from core.worlds.nested_table import Start, Table, merged, table_of


@dataclass(frozen=True)
class Model:
    table: Table
    start: Start  # empty if the environment does not give the chances
    horizon: int | None = None
    # These say how it was made, so two models that differ only here are equal.
    inner_state: dict[Hashable, Hashable] = field(default_factory=dict, compare=False)
    renumbered: bool = field(default=False, compare=False)  # its states or its actions


def layers(env: Any) -> list[Any]:
    """The environment itself, and then its wrappers from the inside out."""
    return [*layers(env.env), env] if isinstance(env, Wrapper) else [env]


def time_limit(layer: Any) -> int | None:
    return int(layer._max_episode_steps) if isinstance(layer, TimeLimit) else None


def model_of(env: Any) -> Model:
    """Read the table, and apply the wrappers that state their rule. Nothing is checked by play."""
    stack = layers(env)
    if any(map(_discrete, stack)):
        env.reset(seed=0)  # some make their table here, and some wrappers their own state
    owners = [i for i, layer in enumerate(stack) if getattr(layer, "P", None) is not None]
    if not owners or not _discrete(stack[owners[-1]]):
        raise InputError("It has no transition table (P), so its exact values cannot be known.")
    table = table_of(stack[owners[-1]].P)
    model = Model(table, _start(stack[owners[-1]], table))
    for wrapper in stack[owners[-1] + 1 :]:
        model = _through(wrapper, model)
    limits = [steps for w in stack if (steps := time_limit(w)) and not _registered(w)]
    return replace(model, horizon=min(limits, default=None))


def _discrete(env: Any) -> bool:
    return isinstance(env.observation_space, Discrete) and isinstance(env.action_space, Discrete)


def _start(env: Any, table: Table) -> Start:
    try:
        chances = env.get_wrapper_attr("initial_state_distrib")
    except AttributeError:
        return {}
    if chances is None:
        return {}
    if not (total := float(np.sum(chances))) > 0:
        raise InputError("It has no state to start in.")
    return {s: float(p) / total for s, p in zip(table, chances, strict=True) if p}


def _registered(limit: Any) -> bool:
    """Whether `gymnasium.make` added this limit from the registry, where it is only a default."""
    kind = type(limit.unwrapped)
    return isinstance(limit.env, OrderEnforcing) and any(
        spec.entry_point in (kind, f"{kind.__module__}:{kind.__name__}")
        and spec.max_episode_steps == time_limit(limit)
        for spec in gymnasium.registry.values()
    )


def _through(wrapper: Any, model: Model) -> Model:
    """The model from outside one wrapper."""
    name, table = type(wrapper).__name__, model.table
    if not _discrete(wrapper):
        raise InputError(f"The wrapper {name} gives states or actions that are not Discrete.")
    if isinstance(wrapper, RewardWrapper):
        table = {
            s: {
                a: merged((p, s2, wrapper.reward(r), done) for p, s2, r, done in row)
                for a, row in actions.items()
            }
            for s, actions in table.items()
        }
        return replace(model, table=table)
    if isinstance(wrapper, ActionWrapper):
        first, n = int(wrapper.action_space.start), int(wrapper.action_space.n)  # type: ignore[attr-defined]
        meant = {a: int(wrapper.action(a)) for a in range(first, first + n)}
        table = {s: {a: row[b] for a, b in meant.items() if b in row} for s, row in table.items()}
        return replace(model, table=table, renumbered=model.renumbered or table != model.table)
    if isinstance(wrapper, ObservationWrapper):
        seen = {s: int(wrapper.observation(s)) for s in table}
        if len(set(seen.values())) < len(seen):
            raise InputError(f"The wrapper {name} shows several states as one, so it is no MDP.")
        table = {
            seen[s]: {
                a: [o._replace(next_state=seen[o.next_state]) for o in row]
                for a, row in table[s].items()
            }
            for s in sorted(table, key=seen.__getitem__)
        }
        return Model(
            table,
            {seen[s]: p for s, p in model.start.items()},
            inner_state={seen[s]: model.inner_state.get(s, s) for s in seen},
            renumbered=model.renumbered or table != model.table,
        )
    return model
