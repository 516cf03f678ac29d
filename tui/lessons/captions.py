"""Captions with live numbers: "{p}", "{V(1)}", "{td error(2):1}". Nothing here is evaluated."""

import re
from typing import NamedTuple

from core import InputError, Setup, World
from core.errors import unknown
from core.options import plain
from core.text import fixed, setting, short
from core.toml_files import at
from tui.draw.canvas import Span
from tui.frame import Frame
from tui.lessons.quantities import QUANTITIES, START

LIVE = "accent bold"  # the style of a number from the run

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")
_SLOT = re.compile(r"(?:([\w-]+)\s+)?([^\s():]+)\s*(?:\((.*)\))?\s*(?::\s*([0-9]))?")


class Slot(NamedTuple):
    """A placeholder, with its names looked up."""

    name: str
    learner: int | None = None  # None for a parameter of the world
    where: int = START  # of a state or a pair
    places: int | None = None

    def filled(self, frame: Frame) -> str:
        if self.learner is None:
            value = frame.world.parameters[self.name]
            if self.places is None:
                return setting(value)
        else:
            found = QUANTITIES[self.name].read(frame.learners[self.learner], self.where)
            if found is None:
                return short(None)
            value = found
        if isinstance(value, str):
            return value
        if self.places is not None:
            return fixed(value, self.places)
        return f"{value:,}" if isinstance(value, int) else short(value)


Caption = tuple[str | Slot, ...]


def filled(caption: Caption, frame: Frame) -> list[Span]:
    return [(x, "") if isinstance(x, str) else (x.filled(frame), LIVE) for x in caption]


def parse_caption(text: str, setup: Setup, focus: int) -> Caption:
    """A placeholder that names no learner is about the one in focus."""
    pieces: list[str | Slot] = []
    end = 0
    for match in _PIECE.finditer(text):
        found = match[0]
        if len(found) == 1:
            raise InputError(f"A {found} has no partner. For the sign itself, write {found * 2}.")
        with at(found[:80]):
            piece = found[0] if found in ("{{", "}}") else _slot(plain(found[1:-1]), setup, focus)
        pieces += [text[end : match.start()], piece]
        end = match.end()
    return tuple(filter(None, [*pieces, text[end:]]))


def learner_index(setup: Setup, name: str) -> int:
    """The learner with this name, or with this number from 1."""
    names = [spec.learner.name for spec in setup.learners]
    numbers = [str(i + 1) for i in range(len(names))]
    word = plain(name).casefold()
    if names.count(word) > 1:
        raise InputError(f"Several learners are {word}. Give the number of one, from 1.")
    if word not in names + numbers:
        raise unknown("learner in this scene:", name, names + numbers)
    return (names + numbers).index(word) % len(names)


def _slot(text: str, setup: Setup, focus: int) -> Slot:
    match = _SLOT.fullmatch(text)
    if match is None:
        raise InputError("Write a placeholder as {p}, {V(1)} or {td V(1):2}.")
    who, name, argument, digits = match.groups()
    world, places = setup.world, None if digits is None else int(digits)
    if who is None and argument is None and name in world.parameters:
        return Slot(name, places=places)
    if name.lower() not in QUANTITIES:
        raise unknown("placeholder", name, [*world.parameters, *QUANTITIES])
    index = _index(world, name, argument)
    return Slot(name.lower(), focus if who is None else learner_index(setup, who), index, places)


def _index(world: World, name: str, argument: str | None) -> int:
    takes = QUANTITIES[name.lower()].takes
    if argument is None:
        if takes in ("state", "pair"):
            raise InputError(f"Write {name}({'STATE:ACTION' if takes == 'pair' else 'STATE'}).")
        return START
    if takes == "nothing":
        raise InputError(f"Write {name} without brackets.")
    if takes != "pair":
        return world.state_at(argument.strip())
    state, colon, action = argument.rpartition(":")
    if not colon:
        raise InputError(f"Write {name}(STATE:ACTION), with a colon.")
    return world.mdp.pair_index(world.state_at(state.strip()), action.strip())
