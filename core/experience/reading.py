"""Experience from a CSV file. Every row is checked against the world."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from os import PathLike

from core.errors import InputError, listing
from core.experience.cells import Cells
from core.experience.transitions import COLUMNS, Experience, from_outcomes
from core.files import read_text
from core.options import plain
from core.worlds.world import World

_TITLE_LINES = 100  # the header is looked for among the first so many lines


def read_experience(world: World, path: str | PathLike[str]) -> Experience:
    """Read the columns episode, state, action, reward and next_state, one transition a row."""
    lines = chain.from_iterable(map(io.StringIO, _blocks(read_text(path))))
    header_line, separator, header = _find_header(path, lines)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        experience = _read_rows(world, header, rows)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {header_line + rows.line_num}: {error}") from None
    if not len(experience.pair):
        raise InputError(f"{path} has no transitions below its header.")
    return experience


def _blocks(text: str) -> Iterator[str]:
    """Whole lines, some thousands at a time: a list of them all would be ten times the file."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + 2**16) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _heading(cell: str) -> str:
    """The column that a header cell names: "Next State" is next_state."""
    return re.sub(r"[\W_]", "", plain(cell).casefold()).replace("nextstate", "next_state")


def _find_header(path: str | PathLike[str], lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Read up to the line that names every column. Returns its number, separator and headings."""
    missing = list(COLUMNS)
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            header = [_heading(cell) for cell in cells]
            lacks = [column for column in COLUMNS if column not in header]
            if not lacks:
                if twice := [column for column in COLUMNS if header.count(column) > 1]:
                    raise InputError(f"{path}, line {number}: two columns are named {twice[0]}.")
                return number, separator, header
            missing = min(missing, lacks, key=len)
    lack = "no header" if len(missing) == len(COLUMNS) else f"no column for {listing(missing)}"
    raise InputError(f"{path} has {lack}. The header must be {','.join(COLUMNS)}.")


def _read_rows(world: World, header: list[str], rows: Iterator[list[str]]) -> Experience:
    mdp, cells, width = world.mdp, Cells(world), len(header)
    episode_column, *others = (header.index(column) for column in COLUMNS)
    move_of = itemgetter(*others)
    # A long file says the same few things many times, so each is worked out only once.
    known: dict[tuple[object, int], tuple[int, int, int, int]] = {}
    outcomes, ends = array("q"), array("q")
    seen: set[object] = set()
    label = episode = None  # the current episode, as it was written and as it was meant
    here, t = -1, 0
    for row in rows:
        if len(row) != width:
            row = _fit(row, width)
        move = move_of(row)
        if (written := row[episode_column]) != label or (move, t) not in known:
            if not "".join((written, *move)).strip():
                continue
            if move[0] and not written.isdecimal() and [_heading(c) for c in row] == header:
                seen, label, episode = set(), None, None  # two files, joined end to end
                continue
            if written != label and (meant := _episode(written, episode)) != episode:
                if meant in seen:
                    raise InputError(
                        f"Episode {written[:40]!r} goes on after another has begun. "
                        "Keep the rows of an episode together, in order."
                    )
                seen.add(meant)
                if outcomes:
                    ends.append(len(outcomes))
                episode, here, t = meant, -1, 0
            label = written
            if here >= 0 and mdp.terminal[here]:
                raise _broken(world, here)
            if (move, t) not in known:
                o = cells.outcome(move, t)
                s, s2 = int(mdp.pair_state[mdp.outcome_pair[o]]), int(mdp.next_state[o])
                known[move, t] = o, s, s2, int(world.time[s2])
        o, s, s2, t = known[move, t]
        if s != here >= 0:
            raise _broken(world, here, s)
        outcomes.append(o)
        here = s2
    if outcomes:
        ends.append(len(outcomes))
    return from_outcomes(mdp, outcomes, ends)


def _fit(row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise InputError(
            f"There are {len(row)} cells under a header of {width}. "
            'Put a name or number that holds the separator in quotes: "0,1".'
        )
    return (row + [""] * width)[:width]


def _episode(cell: str, current: object) -> object:
    """Which episode a cell names. An empty cell, as under a merged one, names the one above."""
    text = cell.strip()
    if not text and current is None:
        raise InputError("The column episode is empty.")
    if text.isdecimal():
        return text
    return re.sub(r"(?<=\d)[.,]00?$", "", text) or current  # 1.0 is 1


def _broken(world: World, here: int, s: int | None = None) -> InputError:
    names = world.mdp.states
    if s is None or world.mdp.terminal[here]:
        cause = f"The episode has already ended in {names[here]!r}"
    else:
        cause = f"This move starts in {names[s]!r}, but the one before ended in {names[here]!r}"
    return InputError(f"{cause}. A new episode needs a new number.")
