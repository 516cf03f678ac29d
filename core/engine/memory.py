"""Whole-memory operations: copy, grow, carry over, and pack for compiled code.

A memory is a tree of NamedTuples. Its leaves are settings (numbers and read-only arrays) and
things learnt (writable arrays and dataclasses of numbers).
"""

import copy
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

Tree = TypeVar("Tree")


def _learnt(leaf: Any) -> bool:
    return leaf.flags.writeable if isinstance(leaf, np.ndarray) else is_dataclass(leaf)


def _rebuilt(tree: Any, parts: list[Any]) -> Any:
    return tuple.__new__(type(tree), parts)


def _map_learnt(function: Callable[[Any], Any], tree: Any) -> Any:
    if isinstance(tree, tuple):
        return _rebuilt(tree, [_map_learnt(function, part) for part in tree])
    return function(tree) if _learnt(tree) else tree


def learnt_leaves(tree: Any) -> Iterator[Any]:
    if isinstance(tree, tuple):
        for part in tree:
            yield from learnt_leaves(part)
    elif _learnt(tree):
        yield tree


def duplicate(tree: Tree) -> Tree:
    """A copy that shares only the settings."""
    twin: Tree = _map_learnt(copy.copy, tree)
    return twin


def grow(tree: Any) -> Any:
    """The same memory with twice the room in the part that `grows`: an episode, or a model."""
    if getattr(tree, "grows", False):
        return _rebuilt(tree, [np.pad(column, (0, len(column))) for column in tree])
    return _rebuilt(tree, [grow(part) for part in tree]) if isinstance(tree, tuple) else tree


def carry_over(old: Any, new: Any, world_changed: bool) -> Any:
    """What `old` has learnt, under the settings of `new`.

    When the world has changed, a part that says `starts_over` is taken whole from `new`.
    """
    if world_changed and getattr(new, "starts_over", False):
        return new
    if isinstance(new, tuple):
        return _rebuilt(
            new, [carry_over(*parts, world_changed) for parts in zip(old, new, strict=True)]
        )
    return old if _learnt(new) else new


@cache
def record_type(kind: type) -> tuple[np.dtype[np.void], Callable[[Any], Any]]:
    """The NumPy record with a dataclass's fields, and a function that reads them as a tuple."""
    columns = [(f.name, getattr(f.type, "__metadata__", [f.type])[0]) for f in fields(kind)]
    read = attrgetter(*(name for name, _ in columns))
    return np.dtype(columns, align=True), read if len(columns) > 1 else lambda x: (read(x),)


def pack(tree: Tree) -> tuple[Tree, list[tuple[Any, Any]]]:
    """The tree with a NumPy record for each dataclass, as compiled code needs it.

    Also returns each dataclass beside the one-element array behind its record, for `unpack`.
    """
    records = []

    def as_record(leaf: Any) -> Any:
        if isinstance(leaf, np.ndarray):
            return leaf
        dtype, read = record_type(leaf.__class__)
        array = np.array([read(leaf)], dtype=dtype)
        records.append((leaf, array))
        return array[0]

    return _map_learnt(as_record, tree), records


def unpack(records: list[tuple[Any, Any]]) -> None:
    """Copy what compiled code wrote in the records back into their dataclasses."""
    for leaf, array in records:
        leaf.__init__(*array.item(0))
