"""CSV files as spreadsheets save them: the one reader for experience, logs and tables."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from operator import itemgetter
from os import PathLike
from typing import Any

from core.errors import InputError
from core.files import read_text
from core.language import later, tr
from core.options import parse_number, plain
from core.spreadsheet import from_cell

# Each column's other headings, without spaces and punctuation. A prime is written p.
HEADINGS = {
    "episode": ("エピソード",),
    "state": ("s", "from", "fromstate", "idstatefrom", "状態"),
    "action": ("a", "idaction", "行動"),
    "reward": ("r", "報酬"),
    "next_state": ("sp", "s2", "snext", "statep", "to", "tostate", "idstateto", "次の状態"),
    "probability": ("prob", "p", "確率"),
    "done": ("terminated", "terminal"),
}
NEEDED = ("state", "reward", "next_state")

_TITLE_LINES = 100  # the header is looked for among the first so many lines
_EVIDENCE = 10_000  # numbers, which are enough to show a file's decimal mark
_BAD_QUOTE = later(
    "A cell here or above is huge, or does not end with the quote that it began with."
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


@lru_cache(maxsize=2**14)
def heading(cell: str) -> str:
    """A header cell in one spelling: "Next State" is next_state, and s′ is sp."""
    primed = re.sub(r"(?<=\w)['′’]$", "p", plain(cell).casefold())
    return re.sub(r"[\W_]", "", primed).replace("nextstate", "next_state")


def find_columns(header: Sequence[str]) -> dict[str, int]:
    """The place of each column that these headings name. A full name wins over a short one."""
    places = {}
    for column, others in HEADINGS.items():
        found = [i for i, name in enumerate(header) if name == column]
        found = found or [i for i, name in enumerate(header) if name in others]
        if len(found) > 1 and column not in ("probability", "done"):
            raise InputError(tr("Two columns are named {column}.", column=column))
        if len(found) == 1:
            places[column] = found[0]
    return places


def missing_columns(header: Sequence[str]) -> list[str]:
    return [column for column in NEEDED if {column, *HEADINGS[column]}.isdisjoint(header)]


def lack_of(what: object, missing: Sequence[str]) -> InputError:
    said = tr("{file} has no column for {names:list}. ", file=what, names=missing)
    if len(missing) == len(NEEDED):
        said = tr("{file} has no header. ", file=what)
    return InputError(said + tr("Name the columns, as in state,action,reward,next_state."))


def line_of(path: object, line: int) -> str:
    return tr("{name}, line {line}", name=path, line=line)


class Sheet:
    """The rows of a file below its header."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path
        # macOS may store ゴ or é as two characters. As bytes, the text takes least memory.
        self._bytes = unicodedata.normalize("NFC", read_text(path)).encode()
        self._header_line, self._separator, self.header = _find_header(path, self._lines())
        self.points = self._separator != ";"  # semicolons go with a decimal comma
        # Strict, or a quote that is never closed would swallow the rows below it unnoticed.
        self._rows = self._read(strict=True)
        with self.naming_the_line():
            self.columns = find_columns(self.header)

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self._bytes), "utf-8")

    def _read(self, strict: bool = False) -> Any:
        lines = islice(self._lines(), self._header_line, None)
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=strict)

    @cached_property
    def numbers(self) -> "Numbers":
        """How this file writes its rewards and probabilities."""
        places = [i for name, i in self.columns.items() if name in ("reward", "probability")]
        cells = (row[i] for row in self._read() for i in places if i < len(row))
        return Numbers(cells, self.points)

    @property
    def line(self) -> int:
        return self._header_line + int(self._rows.line_num)

    @contextmanager
    def naming_the_line(self) -> Iterator[None]:
        """Put the file and the line that was last read in front of any error."""
        try:
            yield
        except (InputError, csv.Error) as error:
            cause = error if isinstance(error, InputError) else tr(_BAD_QUOTE)
            raise InputError(f"{line_of(self.path, self.line)}: {cause}") from None

    def __iter__(self) -> Iterator[list[str]]:
        """Each row that is not blank. The header again, as in two joined files, gives []."""
        header, width, state = self.header, len(self.header), self.columns["state"]
        known = itemgetter(*(i for name, i in self.columns.items() if name in (*NEEDED, "episode")))
        for row in self._rows:
            if len(row) != width:
                row = _fit(row, width)
            if heading(row[state]) == header[state] and [*map(heading, row)] == header:
                yield []
            elif row[state].strip() or "".join(known(row)).strip():
                yield row


def numbers(cell: str) -> set[float]:
    """What a cell may mean as a number: 0,5 is a half, and 1,000 is one or a thousand."""
    text = plain(from_cell(cell))
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    spellings = [text]
    if grouped := _GROUPED.fullmatch(text):
        spellings.append(text.replace(grouped[1], ""))
    found = set()
    for spelling in spellings:
        try:
            found.add(parse_number(spelling.replace(",", ".")))
        except InputError:
            continue
    return found


class Numbers:
    """1,250 has two readings. The other cells show which mark is the decimal one.

    If none does, `points` says whether 1.250 is a little over one.
    """

    def __init__(self, cells: Iterable[str], points: bool) -> None:
        self._cells, self._points = cells, points

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of the first numbers that can be read in one way only."""
        return set(islice(filter(None, map(_decimal_mark, self._cells)), _EVIDENCE))

    def read(self, cell: str) -> float:
        found = numbers(cell)
        if not found:
            raise InputError(tr("{cell!r} is not a finite number.", cell=cell[:40]))
        if len(found) == 1:
            return found.pop()
        mark = "," if "," in plain(cell) else "."
        if self._marks == {mark} or (not self._marks and self._points and mark == "."):
            return min(found, key=abs)
        if len(self._marks) == 1:
            return max(found, key=abs)
        raise InputError(
            tr("{cell!r} can be read in two ways. Write it as 1250 or 1.25 is written.", cell=cell)
        )


@lru_cache(maxsize=2**14)
def _decimal_mark(cell: str) -> str:
    last = re.search(r"([.,])\d+\D*$", cell)
    sure = last and cell.count(last[1]) == 1 and len(numbers(cell.rstrip("% "))) == 1
    return last[1] if last and sure else ""


@lru_cache(maxsize=64)
def is_done(cell: str) -> bool:
    word = re.sub(r"[.,]0+$", "", plain(cell).casefold())
    if word not in ("true", "1", "yes", "false", "0", "no", ""):
        raise InputError(
            tr("The column done holds {cell!r}. Write true or false, or 1 or 0.", cell=cell[:40])
        )
    return word in ("true", "1", "yes")


def _find_header(path: str | PathLike[str], lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Read up to the line that names the columns. Returns its number, separator and headings."""
    missing = list(NEEDED)
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            header = [heading(cell) for cell in cells]
            if not (lacks := missing_columns(header)):
                return number, separator, header
            missing = min(missing, lacks, key=len)
    raise lack_of(path, missing)


def _fit(row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise InputError(
            tr(
                "There are {cells} cells under a header of {width}. Put a name or number "
                'that holds the separator in quotes: "0,1".',
                cells=len(row),
                width=width,
            )
        )
    return (row + [""] * width)[:width]


class Episodes:
    """Follows the episode column. Numbers or words will do, if each episode keeps together."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._current = ""

    def begins(self, cell: str) -> bool:
        """An empty cell, as under a merged one, goes on with the episode above."""
        label = cell
        if not (cell.isascii() and cell.isdecimal()):
            label = re.sub(r"(?<=\d)[.,]00?$", "", plain(cell))  # 1.0 is 1
        if not (label or self._current):
            raise InputError(tr("The column {name} is empty.", name="episode"))
        if label in ("", self._current):
            return False
        if label in self._seen:
            raise InputError(
                tr(
                    "Episode {label!r} goes on after another has begun. Keep the rows of an "
                    "episode together, in order.",
                    label=label[:40],
                )
            )
        if self._current and label[0].isdecimal() != self._current[0].isdecimal():  # say, #REF!
            raise InputError(
                tr(
                    "Episode {label!r} follows episode {before!r}. Label them all with numbers, "
                    "or all with words.",
                    label=label[:40],
                    before=self._current[:40],
                )
            )
        self._seen.add(label)
        self._current = label
        return True
