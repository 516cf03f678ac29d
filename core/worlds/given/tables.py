"""An MDP from rows: a table of transitions, or the model counted from a log."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.language import later, tr
from core.mdp import MDP
from core.worlds.given.nested import in_order, mdp_from_table
from core.worlds.given.records import REST, Record, Records
from core.worlds.names import remark
from core.worlds.nested_table import Table, merged
from core.worlds.outcomes import check_rests, rest_of

COUNTED = later("The model counted from a log. Its values are estimates.")


class Found(NamedTuple):
    mdp: MDP
    notes: list[str]
    left_out: frozenset[str] = frozenset()  # states of a log whose value it cannot tell


def stated_model(records: Records) -> Found:
    """Rows that are alike add up. A state with no rows of its own is terminal."""
    times = np.bincount(records.rows).tolist()
    stated, rests = defaultdict(list), []
    for row, n in zip(records.distinct, times, strict=True):
        if row.probability == REST:
            rests += [row[:2]] * n
        else:
            stated[row[:2]].append(row.probability * n)
    check_rests(rests)
    rows = [
        row._replace(
            probability=rest_of(stated[row[:2]]) if row.probability == REST else row.probability * n
        )
        for row, n in zip(records.distinct, times, strict=True)
    ]
    ends = _never_left(rows)
    _refuse_misspellings(ends, rows)
    notes = remark(tr("Taken as terminal, having no rows of their own"), ends)
    return Found(mdp_from_table(_table(rows), None), [*records.notes, *notes])


def counted_model(records: Records) -> Found:
    """p(s′, r | s, a) is the share of the tries of a in s that led to s′ and paid r.

    The log says nothing of what follows a state that it enters but never leaves. If the column
    `done` says that play went on there, to call it terminal would invent a way out, so the moves
    into it are left out. Without that column it is taken to be where the episode ended.
    """
    if records.is_table:
        raise InputError(
            "These rows have probabilities, so they are a table and not a log. "
            "Open a table's CSV file with load_world."
        )
    rows, notes, unknown = records.distinct, list(records.notes), set[str]()
    times = np.bincount(records.rows).tolist()
    # Some logs go on in an absorbing state after the episode is over.
    active = {row.state for row in rows if row.next_state != row.state or row.reward}
    resting = {row.state for row in rows} - active
    if "done" in records.columns:
        unknown = _unknown(rows)
        lost = sum(n for row, n in zip(rows, times, strict=True) if _enters(row, unknown))
        fault = tr("Left out, with {n:# move} into them, since the log stops there", n=lost)
        notes += remark(fault, in_order(sorted(unknown)))
    else:
        notes += remark(tr("Taken as terminal, since the log never leaves them"), _never_left(rows))
    kept = [
        (row, n)
        for row, n in zip(rows, times, strict=True)
        if row.state not in resting and not _enters(row, unknown)
    ]
    if not kept:
        raise InputError(
            tr(
                "No move of the log can be counted: each only loops and pays nothing, or "
                "leads to where the log stops before done is true."
            )
        )
    tries = Counter[tuple[str, str]]()
    for row, n in kept:
        tries[row[:2]] += n
    table = _table([row._replace(probability=n / tries[row[:2]]) for row, n in kept])
    start: dict[Hashable, float] = {s: n for s, n in _starts(records).items() if table.get(s)}
    mdp = mdp_from_table(table, start or None)
    if untried := int((~mdp.terminal).sum()) * len(mdp.actions) - mdp.n_pairs:
        notes.append(tr("Left out, as never tried: {n:# state-action pair}.", n=untried))
    return Found(replace(mdp, counted=sum(tries.values())), notes, frozenset(unknown))


def _table(rows: list[Record]) -> Table:
    states = dict.fromkeys([*(row.state for row in rows), *(row.next_state for row in rows)])
    outcomes = defaultdict(list)
    for row in rows:
        outcomes[row[:2]].append((row.probability, row.next_state, row.reward, row.done))
    table: Table = {state: {} for state in in_order(states)}
    for (state, action), listed in outcomes.items():
        # Programs list every combination, with zeros for the actions that a state does not offer.
        if possible := merged(listed):
            table[state][action] = possible
    return table


def _never_left(rows: list[Record]) -> list[str]:
    left = {row.state for row in rows}
    entered = dict.fromkeys(row.next_state for row in rows if not row.done)
    return in_order(state for state in entered if state not in left)


def _refuse_misspellings(ends: list[str], rows: list[Record]) -> None:
    """A misspelt next state would be a new way out. Numbered names are alike by design."""
    words = [s for s in dict.fromkeys(row.state for row in rows) if not re.search(r"\d", s)]
    for end in ends[:50]:  # in a larger world, a program wrote the names
        if alike := get_close_matches(end, words[:500], n=1, cutoff=0.66):
            raise InputError(
                tr(
                    "The state {state!r} has no rows of its own. Did you mean {alike!r}? If it "
                    "is terminal, give it a row that stays there and pays 0.",
                    state=end,
                    alike=alike[0],
                )
            )


def _enters(row: Record, states: set[str]) -> bool:
    return row.next_state in states and not row.done


def _unknown(rows: list[Record]) -> set[str]:
    """The live states that are never left, and those whose every move leads to such a state."""
    ended_in = {row.next_state for row in rows if row.done}
    ways_out, ways_in = Counter(row.state for row in rows), defaultdict(list)
    for row in rows:
        if not row.done:
            ways_in[row.next_state].append(row.state)
    found = [state for state in _never_left(rows) if state not in ended_in]
    for state in found:  # it grows as the search goes on
        for before in ways_in[state]:
            ways_out[before] -= 1
            if not ways_out[before]:
                found.append(before)
    return set(found)


def _starts(records: Records) -> Counter[str]:
    """With no episode column, one begins after `done`, and wherever the chain of states breaks."""
    rows = records.distinct
    firsts: Iterable[int] = records.firsts
    if "episode" not in records.columns:
        moves = [rows[i] for i in records.rows]
        firsts = (
            i
            for i, move in enumerate(moves)
            if not i or moves[i - 1].done or moves[i - 1].next_state != move.state
        )
    return Counter(rows[records.rows[i]].state for i in firsts)
