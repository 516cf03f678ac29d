"""Experience from a CSV file. Every row is checked against the world."""

from array import array
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from os import PathLike
from pathlib import Path

import numpy as np

from core.csv_files import Episodes, Sheet
from core.errors import InputError
from core.experience.cells import Cells
from core.experience.changed_worlds import CHECK, ReplayWorlds
from core.experience.transitions import COLUMNS, Experience, from_moves
from core.language import later, tr
from core.worlds.world import World

_NEW_NUMBER = later("A new episode needs a new number.")


def read_experience(world: World, path: str | PathLike[str]) -> Experience:
    """Read the columns state, action, reward and next_state, one transition a row.

    With no column `episode`, one ends in a terminal state, at `done`, or where the chain breaks.
    """
    sheet = Sheet(path)
    with sheet.naming_the_line():
        experience = _read_rows(world, sheet, ReplayWorlds(world, Path(path)))
    if not len(experience.pair):
        raise InputError(tr("{file} has no transitions below its header.", file=path))
    return experience


def _read_rows(world: World, sheet: Sheet, other_worlds: Iterable[World]) -> Experience:
    places = {name: i for name, i in sheet.columns.items() if name in (*COLUMNS, "done")}
    if CHECK in sheet.header:
        places[CHECK] = sheet.header.index(CHECK)
    episode = places.pop("episode", None)
    move_of = itemgetter(*places.values())
    cells = Cells(world, list(places), other_worlds, sheet.numbers, numbered=episode is not None)
    # A long file says the same few things many times, so each is worked out only once.
    step_of = lru_cache(maxsize=2**14)(cells.step)
    moves, starts = array("d"), array("q")  # three numbers a move
    episodes, label = Episodes(), None  # the label is the episode cell of the row above
    here, t, ended = -1, 0, True
    for row in sheet:
        if not row:  # two files, joined end to end
            episodes, label, here, ended = Episodes(), None, -1, True
            continue
        move = move_of(row)
        if episode is None:
            begins = ended or (step := step_of(move, t)) is None or step.s != here
        else:
            begins = row[episode] != label and episodes.begins(label := row[episode])
        if begins:
            starts.append(len(moves) // 3)
            here, t, ended = -1, 0, False
        if ended and not cells.is_idle(move):
            raise InputError(
                tr("The episode has ended in {state!r}. ", state=world.mdp.states[here])
                + tr(_NEW_NUMBER)
            )
        if (step := step_of(move, t)) is None:
            continue
        made, s, s2, t, ended = step
        if here not in (s, -1):
            names = world.mdp.states
            raise InputError(
                tr(
                    "This move starts in {state!r}, but the one before ended in {before!r}. ",
                    state=names[s],
                    before=names[here],
                )
                + tr(_NEW_NUMBER)
            )
        moves.extend(made)
        here = s2
    starts.append(len(moves) // 3)
    pair, reward, next_state = np.reshape(moves, (-1, 3)).T
    return from_moves(pair, reward, next_state, [n for n in starts if n])
