"""An MDP from `P[s][a]`, or from a function that gives the same lists of outcomes."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import Any

from core import limits
from core.errors import InputError
from core.mdp import MDP, check_size
from core.own.errors import FAILURES, blame
from core.worlds.given.states import finished, names_of, weights_of
from core.worlds.nested_table import NESTED_BYTES, Outcome, Table, mdp_of, merged

_FORM = "(probability, next state, reward), with or without done"


def mdp_from_dict(P: Any, start: Any = None, terminal: Any = None) -> MDP:
    table: Table = {}
    for s, actions in _items(P, "P"):
        rows = _items({} if actions is None else actions, f"P[{s!r:.60}]")
        table[s] = {a: found for a, row in rows if (found := _outcomes(s, a, row))}
    check_size(len(table), sum(len(row) for s in table for row in table[s].values()), NESTED_BYTES)
    lacking = {
        (o.next_state, o.done): (s, a)
        for s, actions in table.items()
        for a, row in actions.items()
        for o in row
        if o.next_state not in table
    }
    table |= {s2: {} for s2, _ in lacking}
    names = names_of(table, "states")
    ends = set() if terminal is None else _chosen(table, terminal, names, "terminal").keys()
    for (s2, done), (s, a) in lacking.items():
        if not done and s2 not in ends:
            raise InputError(
                f"{_where(s, a)} leads to {s2!r:.60}, which P lacks. "
                "If it ends the episode, list it under terminal."
            )
    table |= {s: {} for s in ends}
    return mdp_from_table(table, None if start is None else _chosen(table, start, names, "start"))


def mdp_from_function(outcomes: Any, start: Any, actions: Any) -> MDP:
    """Search from the start. `actions` is a function of the state, or one list for all."""
    if not callable(outcomes):
        raise InputError(f"outcomes must be a function of s and a, not {outcomes!r:.40}.")
    if isinstance(actions, str) or not (callable(actions) or isinstance(actions, Iterable)):
        raise InputError(f"actions must be a function of s, or a list, not {actions!r:.40}.")
    always = [] if callable(actions) else list(actions)
    offered = actions if callable(actions) else lambda s: always
    queue = list(start) if isinstance(start, Mapping | list) else [start]
    _check_hashable(queue, "start")
    table: Table = {s: {} for s in queue}
    queue, size = list(table), 0
    met = set(queue)
    for i, s in enumerate(queue):  # it grows as the search goes on
        choices = _called(offered, f"In state {str(s)!r:.60}, actions", s)
        _check_hashable(choices, f"In state {str(s)!r:.60}, actions")
        for a in choices:
            table[s][a] = row = _outcomes(s, a, _called(outcomes, _where(s, a), s, a))
            if not row:
                raise InputError(f"{_where(s, a)} has no outcomes.")
            size += len(row)
            for _, s2, _, done in row:
                table.setdefault(s2, {})
                if not done and s2 not in met:
                    met.add(s2)
                    queue.append(s2)
        if i % 4096 == 0:
            limits.check("states found from the start", len(table), limits.SEARCHED_STATES)
            check_size(len(table), size, NESTED_BYTES)
    table = {s: table[s] for s in in_order(table)}
    return mdp_from_table(table, _chosen(table, start, names_of(table, "states"), "start"))


def mdp_from_table(table: Table, start: Mapping[Hashable, float] | None) -> MDP:
    """Without `start`, an episode starts in any state that no episode ends in."""
    if start is None:
        ended_in = {o.next_state for s in table for row in table[s].values() for o in row if o.done}
        live = [s for s in table if table[s]]
        first = dict.fromkeys([s for s in live if s not in ended_in] or live, 1.0)
    else:
        first = dict(start)
    actions = in_order(dict.fromkeys(a for s in table for a in table[s]))
    mdp = mdp_of(table, first, 1.0, names_of(actions, "actions"))
    chances = {name: p for name, p in zip(mdp.states, mdp.start.tolist(), strict=True) if p}
    if start is None:  # not in the absorbing states, which are about to become terminal
        ends = finished(mdp).terminal
        return finished(mdp, [name for name in chances if not ends[mdp.state_index(name)]] or None)
    return finished(mdp, chances)


def in_order(keys: Iterable[Any]) -> list[Any]:
    """Whole numbers in rising order, and anything else as it came."""
    keys = list(keys)
    if all(isinstance(key, Integral) or str(key).removeprefix("-").isdecimal() for key in keys):
        return sorted(keys, key=float)
    return keys


def _where(s: object, a: object) -> str:
    return f"In state {str(s)[:60]!r}, action {str(a)[:60]!r}"


def _chosen(table: Table, given: Any, names: list[str], key: str) -> dict[Hashable, float]:
    weights = weights_of(given, names, key).tolist()
    return {s: weight for s, weight in zip(table, weights, strict=True) if weight}


def _items(rows: Any, name: str) -> Iterable[tuple[Any, Any]]:
    if isinstance(rows, Mapping):
        return [(key, rows[key]) for key in in_order(rows)]
    if not isinstance(rows, list | tuple):
        raise InputError(
            f"{name} must be a dict or a list, not {type(rows).__name__}: "
            f"P[s][a] is a list of {_FORM}."
        )
    return enumerate(rows)


def _outcomes(s: object, a: object, row: Any) -> list[Outcome]:
    """One action's outcomes. No list at all, or an empty one, means that it is not offered."""
    try:
        given = [] if row is None else [(*o, False) if len(o) == 3 else o for o in row]
        found = merged(given)
        flags = all(done in (True, False) for *_, done in given)
    except (TypeError, ValueError, OverflowError):
        flags = False
    if not flags:
        raise InputError(
            f"{_where(s, a)} gives {row!r:.80}. It must give a list of {_FORM}, "
            "and a state must be hashable, as a tuple is."
        )
    if given and not found:
        raise InputError(f"{_where(s, a)} has probabilities that sum to 0.")
    return found


def _called(function: Callable[..., Any], where: str, *arguments: object) -> list[Any]:
    """What a user's function returns or yields, with None for nothing."""
    try:
        result = function(*arguments)
        most = limits.SEARCHED_STATES
        found = [] if result is None else list(islice(result, most + 1))
    except FAILURES as error:
        raise InputError(f"{where}: {blame(error)}") from error
    if isinstance(result, str) or len(found) > most:
        raise InputError(f"{where} must give a list of at most {most:,}, not {result!r:.40}.")
    return found


def _check_hashable(things: list[Any], where: str) -> None:
    try:
        set(things)
    except TypeError:
        raise InputError(f"{where}: each must be hashable. Use a tuple for a list.") from None
