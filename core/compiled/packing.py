"""A tree of parts as one block of 8-byte slots, which is all that compiled code is handed.

A number takes a slot. A row takes its address and its length, so it is used in place, not copied.
"""

import struct
from functools import cache
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.parts import Part, per_class

MARGIN = 16  # slots. Threads that write within a cache line of each other slow each other down.
CODES = {"float64": "d", "int64": "q", "uint64": "Q", "bool": "?7x"}


class Row(NamedTuple):
    dtype: str
    readonly: bool


class Array(NamedTuple):
    """A NumPy array, which a user's own part may hold."""

    dtype: str
    ndim: int


class Layout(NamedTuple):
    """A part's class, and the kind of each field in order. A number's kind is one of CODES."""

    cls: type[Part]
    fields: tuple[tuple[str, "Kind"], ...]


Kind = str | Row | Array | Layout


def slots(kind: Kind) -> int:
    if isinstance(kind, Layout):
        return sum(slots(inner) for _, inner in kind.fields)
    return 2 if isinstance(kind, Row) else 1 + kind.ndim if isinstance(kind, Array) else 1


def new_block(size: int) -> Ints:
    """So many slots of zeros, with a margin on each side."""
    return np.zeros(size + 2 * MARGIN, np.int64)[MARGIN:-MARGIN]


class Raised(Exception):
    """Compiled code has raised an exception. Only Python could say which, and where."""


class Playable(Part):
    """The root of what is compiled."""

    def play(self) -> bool:
        raise NotImplementedError

    def again(self) -> bool:
        """Whether compiled code is to put back the numbers of its last part, and play once more."""
        return False


class Packed:
    def __init__(self, root: Part, again: bool = False) -> None:
        """For `again`, the block ends with a second copy of the slots of the root's last part."""
        self._codes: list[str] = []
        self._values: list[Any] = []
        self._numbers: list[tuple[dict[str, Any], str, int]] = []  # a part's fields, name and slot
        self._others: list[tuple[dict[str, Any], str, object]] = []
        self.layout = self._add(root)
        self._struct = struct.Struct("=" + "".join(self._codes))
        spare = slots(self.layout.fields[-1][1]) if again else 0
        self.block = new_block(len(self._values) + spare)
        self.address = self.block.ctypes.data
        self._struct.pack_into(self.block.data, 0, *self._values)
        if again:
            self.block[-spare:] = self.block[-2 * spare : -spare]

    def repack(self) -> bool:
        """Take up the parts' present numbers, which is much quicker than packing anew. False if
        that will not do, because a row or a part has been replaced."""
        values = self._values
        for fields, name, value in self._others:
            if fields[name] is not value:
                return False
        for fields, name, slot in self._numbers:
            if type(fields[name]) is not type(values[slot]):
                return False
            values[slot] = fields[name]
        self._struct.pack_into(self.block.data, 0, *values)
        return True

    def unpack(self) -> None:
        """Copy the numbers that compiled code may have changed back into their parts."""
        values = self._values = list(self._struct.unpack_from(self.block.data))
        for fields, name, slot in self._numbers:
            fields[name] = values[slot]

    def slot(self, part: Part, name: str) -> int:
        return next(slot for x, own, slot in self._numbers if x is vars(part) and own == name)

    def _add(self, part: Part) -> Layout:
        fields: list[tuple[str, Kind]] = []
        unsigned = _unsigned(type(part))
        for name, value in vars(part).items():
            kind: Kind | None = _number_kind(type(value))
            if isinstance(kind, str):
                kind = "uint64" if name in unsigned else kind
                self._numbers.append((vars(part), name, len(self._values)))
                self._codes.append(CODES[kind])
                self._values.append(value)
            else:
                self._others.append((vars(part), name, value))
                kind = self._add_other(value, f"{type(part).__name__}.{name}")
            if kind is not None:  # compiled code that reads anything else is refused at its line
                fields.append((name, kind))
        return Layout(type(part), tuple(fields))

    def _add_other(self, value: object, name: str) -> Kind | None:
        if isinstance(value, Part):
            return self._add(value)
        if isinstance(value, memoryview):
            self._add_address(np.asarray(value))
            return _row(value.format, value.readonly)
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            if not value.flags.c_contiguous:
                raise InputError(f"{name} must be a whole array.")
            self._add_address(value)
            return Array(value.dtype.name, value.ndim)
        return None

    def _add_address(self, array: Any) -> None:
        self._values += array.ctypes.data, *array.shape
        self._codes.append("Q" + "q" * array.ndim)


@per_class
def _number_kind(kind: type) -> str | None:
    if issubclass(kind, bool | np.bool_):
        return "bool"
    if issubclass(kind, int | np.integer):
        return "int64"
    return "float64" if issubclass(kind, float | np.floating) else None


@cache
def _row(code: str, readonly: bool) -> Row:
    return Row(np.dtype(code).name, readonly)


@per_class
def _unsigned(cls: type) -> set[str]:
    """The fields that are declared as Annotated[int, np.uint64]."""
    hints = get_type_hints(cls, include_extras=True)
    return {name for name, hint in hints.items() if hasattr(hint, "__metadata__")}
