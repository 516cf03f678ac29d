"""Policies. A policy is an array over pairs: π(a | s), summing to 1 over each state's actions."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from core.arrays import Bools, Floats
from core.errors import InputError, unknown
from core.language import tr
from core.mdp import MDP, WRITTEN_TOLERANCE
from core.options import parse_number
from core.policy_arrays import from_array, normalised, rows_of
from core.policy_text import EQUALS, HOW, Names, fold, shares, split
from core.text import setting

PolicyLike = str | Mapping[Any, Any] | Sequence[Any] | np.ndarray | Callable[[str], Any]


def even_policy(mdp: MDP, allowed: Bools) -> Floats:
    """Choose evenly among the allowed pairs. Leading dimensions are kept."""
    counts: Floats = mdp.per_state(np.add, allowed.astype(np.float64))
    return allowed / counts.repeat(mdp.n_actions, axis=-1)


def random_policy(mdp: MDP) -> Floats:
    return 1.0 / mdp.n_actions[mdp.pair_state]


def greedy_policy(mdp: MDP, Q: Floats) -> Floats:
    """The greedy policy with exact ties split evenly. Q may have leading dimensions."""
    Q = np.fmax(Q, -np.inf)  # NaN ranks last
    return even_policy(mdp, mdp.per_state(np.maximum, Q).repeat(mdp.n_actions, axis=-1) == Q)


def parse_policy(mdp: MDP, policy: PolicyLike) -> Floats:
    """Read a policy in any of the forms in docs/exact-values.md.

    States that are left out, or that lack the action, act at random. `core.dp.read_policy` reads
    `optimal` as well.
    """
    if isinstance(policy, Mapping):
        return _from_entries(mdp, policy.items())
    if callable(policy):
        live = (mdp.states[s] for s in np.flatnonzero(~mdp.terminal).tolist())
        return _from_entries(mdp, [(state, policy(state)) for state in live])
    if not isinstance(policy, str):
        named = isinstance(policy, list | tuple | np.ndarray) and np.iterable(policy)
        numbers = isinstance(policy, np.ndarray) and policy.dtype.kind in "biuf"  # no need to look
        if named and not numbers and any(isinstance(choice, str | Mapping) for choice in policy):
            if (rows := rows_of(mdp, len(policy))) is None:
                raise InputError(
                    f"The policy needs an entry for each of the {mdp.n_states:,} states."
                )
            return _from_entries(mdp, zip(mdp.states, (policy[i] for i in rows), strict=True))
        return from_array(mdp, policy)
    if fold(policy) == "random":
        return random_policy(mdp)
    if is_optimal(policy):
        raise ValueError("The optimal policy needs the solver: use core.dp.read_policy.")
    for name, taken in mdp.policies.items():
        if fold(policy).replace("-", "") == name.replace("-", ""):
            return even_policy(mdp, taken)
    actions = Names("policy", mdp.actions)
    if not actions.matches(policy):
        if (written := _json(policy)) is not None:
            return parse_policy(mdp, written)
        chances = shares(policy, actions)
        if EQUALS.search(policy) and not (chances and all(actions.matches(a) for a, _ in chances)):
            return _from_entries(mdp, split(policy, _states(mdp), actions))
        if chances:
            return _everywhere(
                mdp, _chances(chances, actions, range(len(mdp.actions)), tr("every state"))
            )
        if not policy.strip():
            raise InputError(tr("The policy is empty. {how}", how=tr(HOW)))
        raise unknown("policy", policy.strip(), ("random", "optimal", *mdp.policies, *mdp.actions))
    return _everywhere(mdp, {actions.find(policy)[0]: 1.0})


def is_optimal(policy: PolicyLike | None) -> bool:
    """Whether this asks for the optimum."""
    return policy is None or (isinstance(policy, str) and fold(policy) == "optimal")


def policy_text(mdp: MDP, policy: PolicyLike) -> str:
    """Text that reads back as this very policy, so that it can be shown, logged and saved."""
    if isinstance(policy, str):
        return policy
    pi = parse_policy(mdp, policy)
    entries: dict[str, Any] = {}
    pairs = np.flatnonzero(pi).tolist()
    for a, s, p in zip(pairs, mdp.pair_state[pairs].tolist(), pi[pairs].tolist(), strict=True):
        entries.setdefault(mdp.states[s], {})[mdp.action_name(a)] = p
    return json.dumps(entries, ensure_ascii=False)


@lru_cache(maxsize=4)  # a header is drawn many times a second
def briefly(policy: str, most: int = 40) -> str:
    """A policy's text for a header or a title."""

    def spelt(choice: object) -> str:
        if not isinstance(choice, dict):
            return str(choice)
        return "+".join(a if p == 1 else f"{a}:{setting(p)}" for a, p in choice.items())

    if isinstance(written := _json(policy), dict):
        policy = " ".join(f"{s}={spelt(choice)}" for s, choice in islice(written.items(), most))
    if len(policy := " ".join(policy.split())) <= most:
        return policy
    return f"{policy[:most].rpartition(' ')[0] or policy[:most]} …"


def _json(text: str) -> dict[str, Any] | list[Any] | None:
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):  # or else a state's name begins so
            written: dict[str, Any] | list[Any] = json.loads(text)
            return written
    return None


def _states(mdp: MDP) -> Names:
    return Names("state", mdp.states, timed=True)


def _from_entries(mdp: MDP, entries: Iterable[tuple[Any, Any]]) -> Floats:
    states, actions = _states(mdp), Names("action", mdp.actions)
    first, pair_action = mdp.first_pair.tolist(), mdp.pair_action.tolist()
    weights = [0.0] * mdp.n_pairs
    given: dict[tuple[int, int], dict[int, float]] = {}
    found = [(states.find(str(s)), str(s).strip(), choice) for s, choice in entries]
    for where, state, choice in sorted(found, key=lambda entry: -len(entry[0])):  # STATE@T wins
        if not (pairs := [a for s in where for a in range(first[s], first[s + 1])]):
            continue  # nothing is chosen in a terminal state
        place = tr("state {state}", state=state)
        chances = _chances(
            _shares(choice, actions, place), actions, {pair_action[a] for a in pairs}, place
        )
        if given.setdefault((where[0], len(where)), chances) != chances:
            raise InputError(
                tr("The policy gives the state {state!r} two different actions.", state=state)
            )
        for a in pairs:
            weights[a] = chances.get(pair_action[a], 0.0)
    return normalised(mdp, np.array(weights))


def _shares(choice: Any, actions: Names, place: str) -> Iterable[tuple[Any, Any]]:
    """What a policy says for one state, as actions with their probabilities."""
    if isinstance(choice, str):
        return shares(choice, actions) or [(choice, 1)]
    if isinstance(choice, Mapping):
        return choice.items()
    if not isinstance(choice, list | tuple | np.ndarray) or actions.matches(str(choice)):
        return [(choice, 1)]
    if np.shape(np.array(choice, dtype=object)) != (len(actions.names),):
        raise InputError(
            f"In {place}, a list of probabilities needs one for each of the world's "
            f"{len(actions.names)} actions."
        )
    return zip(actions.names, choice, strict=True)


def _chances(
    given: Iterable[tuple[Any, Any]], actions: Names, offered: Iterable[int], place: str
) -> dict[int, float]:
    """The checked probability of each action, by its number."""
    names = {actions.names[a]: a for a in sorted(offered)}
    chances: dict[int, float] = {}
    for action, p in given:
        p = parse_number(p) if isinstance(p, str) else p
        if not (isinstance(p, Real) and 0 <= float(p) <= 1 + WRITTEN_TOLERANCE):
            raise InputError(
                tr(
                    "In {place}, the probability of {action} must be from 0 to 1.",
                    place=place,
                    action=action,
                )
            )
        matches = actions.matches(str(action))
        numbered = isinstance(action, Integral) and 0 <= int(action) < len(actions.names)
        if numbered and not matches and not any(a.lstrip("-").isdecimal() for a in actions.names):
            matches = [actions.names[action]]  # by its number, since no name is a number
        if matches and p == 0:
            continue
        if len(fitting := [name for name in matches if name in names]) != 1:
            raise unknown(tr("action in {place}:", place=place), str(action).strip(), names)
        if names[fitting[0]] in chances:
            raise InputError(
                tr(
                    "In {place}, the policy gives {action} two probabilities.",
                    place=place,
                    action=fitting[0],
                )
            )
        chances[names[fitting[0]]] = float(p)
    if abs((total := sum(chances.values())) - 1) > WRITTEN_TOLERANCE:
        raise InputError(
            tr(
                "In {place}, the policy's probabilities sum to {total:.6g}, not 1.",
                place=place,
                total=total,
            )
        )
    return chances


def _everywhere(mdp: MDP, chances: Mapping[int, float]) -> Floats:
    return normalised(
        mdp, np.array([chances.get(a, 0.0) for a in range(len(mdp.actions))])[mdp.pair_action]
    )
