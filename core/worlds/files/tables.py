"""A world file that lists its transitions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from math import fsum
from typing import Any, NamedTuple

from core import limits
from core.errors import InputError, unknown
from core.language import tr
from core.mdp import MDP, WRITTEN_TOLERANCE, Row
from core.options import Option, plain
from core.toml_files import at, entry
from core.worlds.files.parameters import REST, Parameters, value_of
from core.worlds.files.schema import Amount, Builder, Transition, WorldFile, checked_names, repeats
from core.worlds.layouts import STEP, Chain, Layout, Listed
from core.worlds.names import checked_name
from core.worlds.outcomes import added_up, check_rests, check_sum, rest_of

_COUNTED = Option("counted", 0, "logged moves", 0, limits.STEPS, "integer")


class Entry(NamedTuple):
    """A checked transition, whose amounts may still be parameters."""

    state: str
    action: str
    to: str
    probability: Amount
    reward: Amount


class States:
    """The states that a table defines. Letter case and width count only where they must."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._alike = defaultdict(list)
        for name in self._names:
            self._alike[plain(name).casefold()].append(name)

    def meant(self, name: str) -> str:
        alike = [name] if name in self._names else self._alike.get(plain(name).casefold(), [])
        if len(alike) != 1:
            raise unknown("state", name, self._names)
        return alike[0]

    def refuse_stray_twins(self, used: set[str]) -> None:
        """A slip such as from = "Good" would quietly take an action away from good."""
        for twins in self._alike.values():
            if len(twins) > 1 and not used.issuperset(twins):
                raise InputError(
                    tr(
                        "The states {names:list} look like one. Spell them alike, or list each "
                        "under states.",
                        names=[repr(name) for name in twins],
                    )
                )


def read_table(file: WorldFile, parameters: Parameters, gamma: float) -> tuple[Builder, list[str]]:
    with at("transitions"):
        entries = _entries(file.transitions or [], parameters)
    with at("terminal"):
        terminal = checked_names(file.terminal)
    known = States([*(e.state for e in entries), *terminal])
    for i, e in enumerate(entries):
        try:
            entries[i] = e._replace(to=known.meant(e.to))
        except InputError as error:
            raise InputError(
                f"transitions: {entry(i + 1)}: to: {error} "
                + tr("A state needs transitions of its own, or a place under terminal.")
            ) from None
    with at("start"):
        chances = _start_chances(file.start, known, parameters)
        start = list(chances) or [known.meant(name) for name in checked_names(file.start)]
    with at("states"):
        states = [known.meant(name) for name in checked_names(file.states)]
    known.refuse_stray_twins({*(e.to for e in entries), *start, *states})
    parameters.use(amount for e in entries for amount in (e.probability, e.reward))
    parameters.use(chances.values())
    counted = int(_COUNTED.parse(file.counted or 0))
    layout = {"chain": Chain, "list": Listed, None: Layout}[file.layout]()

    def build(values: Mapping[str, float]) -> tuple[MDP, Layout]:
        rows = _without_loops(added_up(_rows(entries, values)), terminal)
        with at("start"):
            first = _shares(chances, values) if chances else start
        mdp = MDP.from_rows(rows, terminal=terminal, start=first, gamma=gamma, states=states)
        return replace(mdp, counted=counted), layout

    return build, [*repeats("states", states), *repeats("terminal", terminal)]


def _probability(parameters: Parameters, given: Amount) -> Amount:
    if isinstance(given, str) and given.strip().casefold() == REST:
        return REST
    return parameters.amount(given, probability=True)


def _start_chances(start: object, known: States, parameters: Parameters) -> dict[str, Amount]:
    """The chances in `start = { a = 0.9, b = 0.1 }`. Empty if the start is not given so."""
    chances = {}
    for name, given in start.items() if isinstance(start, dict) else ():
        if (state := known.meant(checked_name(name))) in chances:
            raise InputError(tr("The state {state!r} is given twice.", state=state))
        with at(repr(state)):
            chances[state] = _probability(parameters, given)
    if list(chances.values()).count(REST) > 1:
        raise InputError(tr('It has "rest" more than once.'))
    return chances


def _shares(chances: Mapping[str, Amount], values: Mapping[str, float]) -> dict[str, float]:
    stated = {state: value_of(p, values) for state, p in chances.items() if p != REST}
    rest = rest_of(stated.values())
    shares = {state: stated.get(state, rest) for state in chances}
    check_sum(fsum(shares.values()))
    return shares


def _without_loops(rows: list[Row], terminal: Iterable[str]) -> list[Row]:
    """A terminal state may keep a loop that pays nothing, as textbooks draw it."""
    active = {r.state for r in rows if r.probability and (r.next_state != r.state or r.reward)}
    resting = set(terminal) - active
    return [row for row in rows if row.state not in resting]


def _entries(transitions: list[Transition], parameters: Parameters) -> list[Entry]:
    name, reward = cache(checked_name), cache(parameters.amount)
    probability = cache(partial(_probability, parameters))
    readers: dict[str, Callable[[Any], Amount]] = {
        "from": name,
        "action": name,
        "to": name,
        "probability": probability,
        "reward": reward,
    }
    entries = []
    for i, t in enumerate(transitions, 1):
        fields: list[Any] = []
        given = (t.state, STEP if t.action is None else t.action, t.to, t.probability, t.reward)
        for (key, read), value in zip(readers.items(), given, strict=True):
            try:
                fields.append(read(value))
            except InputError as error:
                where = tr(
                    " (state {state!r:.60}, action {action!r:.60})", state=t.state, action=t.action
                )
                raise InputError(f"{entry(i)}{where}: {key}: {error}") from None
        entries.append(Entry(*fields))
    # Among a state's named actions, a row without one is more likely a slip than a choice.
    named = {e.state for e, t in zip(entries, transitions, strict=True) if t.action is not None}
    for i, (e, t) in enumerate(zip(entries, transitions, strict=True), 1):
        if t.action is None and e.state in named:
            raise InputError(
                f"{entry(i)}: "
                + tr(
                    "The key 'action' is missing, though other rows from {state!r} have it.",
                    state=e.state,
                )
            )
    check_rests((e.state, e.action) for e in entries if e.probability == REST)
    return entries


def _rows(entries: list[Entry], values: Mapping[str, float]) -> Iterable[Row]:
    stated = defaultdict(list)
    for state, action, _, probability, _ in entries:
        if probability != REST:
            stated[state, action].append(value_of(probability, values))
    for state, action, to, probability, reward in entries:
        if probability == REST:
            if (total := fsum(stated[state, action])) > 1 + WRITTEN_TOLERANCE:
                raise InputError(
                    tr(
                        "In state {state!r}, action {action!r} has probabilities that sum to "
                        '{total:.12g}, which leaves nothing for "rest".',
                        state=state,
                        action=action,
                        total=total,
                    )
                )
            p = rest_of(stated[state, action])
        else:
            p = value_of(probability, values)
        yield Row(state, action, to, p, value_of(reward, values))
