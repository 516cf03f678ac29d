"""A world file that lists its transitions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from math import fsum
from typing import Any, NamedTuple

from core.errors import InputError, unknown
from core.mdp import MDP, SUM_TOLERANCE, Row
from core.toml_files import at
from core.worlds.files.parameters import REST, Parameters, value_of
from core.worlds.files.schema import (
    Amount,
    Builder,
    Transition,
    WorldFile,
    checked_name,
    checked_names,
)
from core.worlds.layouts import Chain, Layout
from core.worlds.outcomes import added_up

_ROUNDING = 1e-14  # what 1 − (0.7 + 0.2 + 0.1) may leave is no way out of a loop


class Entry(NamedTuple):
    """A checked transition, whose amounts may still be parameters."""

    state: str
    action: str
    to: str
    probability: Amount
    reward: Amount


def read_table(file: WorldFile, parameters: Parameters, gamma: float) -> Builder:
    with at("transitions"):
        entries = _entries(file.transitions or [], parameters)
    with at("terminal"):
        terminal = checked_names(file.terminal)
    known = dict.fromkeys([*(entry.state for entry in entries), *terminal])
    for i, entry in enumerate(entries, 1):
        if entry.to not in known:
            raise InputError(
                f"transitions: entry {i}: to: {unknown('state', entry.to, known)} "
                "A state needs transitions of its own, or a place under terminal."
            )
    with at("start"):
        start = _known_states(checked_names(file.start), known)
    with at("states"):
        states = _known_states(checked_names(file.states), known)
    layout = Chain() if file.layout == "chain" else Layout()

    def build(values: Mapping[str, float]) -> tuple[MDP, Layout]:
        rows = added_up(_rows(entries, values))
        return MDP.from_rows(
            rows, terminal=terminal, start=start, gamma=gamma, states=states
        ), layout

    return build


def _entries(transitions: list[Transition], parameters: Parameters) -> list[Entry]:
    def read_probability(given: Amount) -> Amount:
        if isinstance(given, str) and given.strip().casefold() == REST:
            return REST
        return parameters.amount(given, probability=True)

    name, probability, reward = map(cache, (checked_name, read_probability, parameters.amount))
    readers = {
        "from": name,
        "action": name,
        "to": name,
        "probability": probability,
        "reward": reward,
    }
    entries = []
    for i, t in enumerate(transitions, 1):
        fields: list[Any] = []
        given = (t.state, t.action, t.to, t.probability, t.reward)
        for (key, read), value in zip(readers.items(), given, strict=True):
            try:
                fields.append(read(value))
            except InputError as error:
                where = f" (state {t.state!r:.60}, action {t.action!r:.60})"
                raise InputError(f"entry {i}{where}: {key}: {error}") from None
        entries.append(Entry(*fields))
    rests = Counter((entry.state, entry.action) for entry in entries if entry.probability == REST)
    for (state, action), count in rests.items():
        if count > 1:
            raise InputError(f'In state {state!r}, action {action!r} has "rest" more than once.')
    return entries


def _known_states(names: list[str], known: Mapping[str, None]) -> list[str]:
    for name in names:
        if name not in known:
            raise unknown("state", name, known)
    return names


def _rows(entries: list[Entry], values: Mapping[str, float]) -> Iterable[Row]:
    stated = defaultdict(list)
    for state, action, _, probability, _ in entries:
        if probability != REST:
            stated[state, action].append(value_of(probability, values))
    for state, action, to, probability, reward in entries:
        if probability == REST:
            p = 1 - fsum(stated[state, action])
            if p < -SUM_TOLERANCE:
                raise InputError(
                    f"In state {state!r}, action {action!r} has probabilities that sum to "
                    f'{1 - p:.12g}, which leaves nothing for "rest".'
                )
            p = p if p > _ROUNDING else 0.0
        else:
            p = value_of(probability, values)
        yield Row(state, action, to, p, value_of(reward, values))
