"""The rows of a table or a log, read with no world to check them against."""

import difflib
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter
from os import PathLike
from typing import Any, NamedTuple

from core import limits
from core.csv_files import (
    HEADINGS,
    Episodes,
    Numbers,
    Sheet,
    find_columns,
    heading,
    is_done,
    lack_of,
    line_of,
    missing_columns,
    numbers,
)
from core.errors import InputError
from core.language import tr
from core.options import plain
from core.spreadsheet import from_cell
from core.worlds.layouts import STEP
from core.worlds.names import remark

REST = -1.0  # stands for the probability "rest"
_FIELDS = ("state", "action", "next_state", "reward", "probability", "done")
_BYTES_A_RECORD = 1500  # at the peak, as Python objects


class Record(NamedTuple):
    state: str
    action: str
    next_state: str
    reward: float
    probability: float
    done: bool


class Records(NamedTuple):
    """A log says the same few things many times, so each different row is kept once."""

    distinct: list[Record]
    rows: Sequence[int]  # for each row, its place in `distinct`
    firsts: list[int]  # the rows at which the episode column changes
    columns: set[str]
    notes: list[str]

    @property
    def is_table(self) -> bool:
        return "probability" in self.columns


def read_records(source: Any) -> Records:
    """From a CSV file, a DataFrame, or a list of dicts or of (s, a, r, s′[, done])."""
    if isinstance(source, str | PathLike):
        sheet = Sheet(source)
        reader = _Reader(sheet.header, partial(line_of, source), f"{source}")
        with sheet.naming_the_line():
            reader.gather(sheet, lambda: sheet.line)
        return reader.records(points=sheet.points)
    header, rows = _in_memory(source)
    if missing := missing_columns(header):
        raise lack_of("The log", missing)
    reader = _Reader(header, "Row {}".format, "The log")
    try:
        reader.gather(rows, lambda: len(reader.rows) + 1)
    except InputError as error:
        raise InputError(f"Row {len(reader.rows) + 1}: {error}") from None
    return reader.records(points=True)


def _in_memory(source: Any) -> tuple[list[str], Iterator[list[str]]]:
    if hasattr(source, "itertuples"):
        present = source.astype(object).where(source.notna(), None)
        names, rows = list(source.columns), list(present.itertuples(index=False, name=None))
    else:
        rows = list(source) if isinstance(source, Iterable) else []
        names = ["state", "action", "reward", "next_state", "done"]
        if rows and all(isinstance(row, Mapping) for row in rows):
            names = list(rows[0])
            rows = [[row.get(name) for name in names] for row in rows]
        elif not all(hasattr(row, "__len__") and not isinstance(row, str) for row in rows) or (
            set(map(len, rows)) not in ({4}, {5})
        ):
            raise InputError(
                "A log is a CSV file, a DataFrame, or a list of (s, a, r, s′[, done])."
            )
        else:
            del names[len(rows[0]) :]
    cells = (["" if x is None else str(x) for x in row] for row in rows)
    return [heading(str(name)) for name in names], cells


class _Reader:
    def __init__(self, header: list[str], line: Callable[[int], str], whole: str) -> None:
        self._line, self._whole = line, whole
        self.columns = find_columns(header)
        if "episode" in self.columns:  # a log, whose probabilities are its policy's
            self.columns.pop("probability", None)
        self.unread = [x for i, x in enumerate(header) if x and i not in self.columns.values()]
        self._refuse_near_misses()
        self._fields = [name for name in _FIELDS if name in self.columns]
        self._places: dict[tuple[str, ...], int] = {}
        self._lines, self.rows, self._firsts = array("q"), array("q"), list[int]()

    def _refuse_near_misses(self) -> None:
        """Without its column of probabilities or actions, a file would mean another world."""
        absent = [name for name in ("action", "probability", "done") if name not in self.columns]
        for name in self.unread if "episode" not in self.columns else ():
            for column in absent:
                if name in (column, *HEADINGS[column]):
                    raise InputError(
                        f"{self._whole}: " + tr("Two columns are named {column}.", column=column)
                    )
                if column[:4] in name or difflib.get_close_matches(name, [column], cutoff=0.75):
                    raise InputError(
                        tr(
                            "{file} has a column {name!r}. If that is the {column}, name it "
                            "{column}. Otherwise give it a name less like it.",
                            file=self._whole,
                            name=name[:40],
                            column=column,
                        )
                    )

    def gather(self, rows: Iterable[list[str]], line: Callable[[], int]) -> None:
        cells_of = itemgetter(*(self.columns[name] for name in self._fields))
        episode, episodes, label = self.columns.get("episode"), Episodes(), None
        for row in rows:
            if not row:
                episodes, label = Episodes(), None
                continue
            if episode is not None and row[episode] != label:
                label = row[episode]
                if episodes.begins(label):
                    self._firsts.append(len(self.rows))
            place = self._places.setdefault(cells_of(row), len(self._places))
            if place == len(self._lines):
                self._lines.append(line())
                if place % 2**16 == 0:
                    limits.check_memory("so many different rows", place * _BYTES_A_RECORD)
            self.rows.append(place)

    def records(self, points: bool) -> Records:
        if not self.rows:
            raise InputError(tr("{file} has no transitions below its header.", file=self._whole))
        cells = dict(zip(self._fields, zip(*self._places, strict=True), strict=True))
        number = Numbers([*cells["reward"], *cells.get("probability", ())], points)
        state = _Names({*cells["state"], *cells["next_state"]})
        readers: dict[str, Callable[[str], Any]] = {
            "state": state.read,
            "action": _Names(cells.get("action", ())).read,
            "next_state": state.read,
            "reward": number.read,
            "probability": _probability,
            "done": is_done,
        }
        absent = {"action": STEP, "probability": 1.0, "done": False}
        columns = [
            self._column(name, cells[name], read)
            if name in cells
            else [absent[name]] * len(self._lines)
            for name, read in readers.items()
        ]
        distinct = [*map(Record._make, zip(*columns, strict=True))]
        notes = remark(tr("Columns that are not read"), self.unread)
        return Records(distinct, self.rows, self._firsts, set(self.columns), notes)

    def _column(self, name: str, cells: Sequence[str], read: Callable[[str], Any]) -> list[Any]:
        meaning = {}
        for cell in dict.fromkeys(cells):
            try:
                if name != "done" and not cell.strip():
                    raise InputError(tr("The column {name} is empty.", name=name))
                meaning[cell] = read(cell.strip())
            except InputError as error:
                line = self._lines[cells.index(cell)]
                raise InputError(f"{self._line(line)}: {error}") from None
        return [meaning[cell] for cell in cells]


class _Names:
    """A spreadsheet or a DataFrame may write the state 1 as 1.0, in one column or in all."""

    _WHOLE = re.compile(r"(-?\d+)(?:\.0+|,00)?")  # 3,0 is a cell of a grid
    _STOP = re.compile(r"(?<=\w\w)[.。]$")  # a full stop, typed after a word

    def __init__(self, cells: Iterable[str]) -> None:
        names = {from_cell(cell.strip()) for cell in cells}
        self._fractions = any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", name) for name in names)
        self._names, self._spelling = names, dict[str, str]()

    def read(self, cell: str) -> str:
        name = from_cell(cell)
        if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", name):
            raise InputError(tr("{name} is a spreadsheet's error, and not a name.", name=name))
        whole = self._WHOLE.fullmatch(plain(name))
        # Beside 1.001, 1.000 may be a thousand.
        twin = whole and whole[1] in self._names and not name.endswith(".000")
        if whole and (twin or not self._fractions):
            return whole[1]
        first = self._spelling.setdefault(self._STOP.sub("", plain(name).casefold()), name)
        if first != name:
            raise InputError(
                tr(
                    "{names:list} look like one name. Spell them alike, or rename one.",
                    names=[repr(first), repr(name)],
                )
            )
        return name


def _probability(cell: str) -> float:
    if (text := plain(cell)).casefold() == "rest":
        return REST
    readings = numbers(text.removesuffix("%"))
    p = min(readings, key=abs, default=-1.0) / (100 if text.endswith("%") else 1)
    if p < 0:
        raise InputError(tr("{cell!r} is not a probability.", cell=cell[:40]))
    return p
