"""How a world's states are arranged in space. Plain data: the screen does the drawing."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Layout:
    """No geometry: the states are shown as a list."""

    noun: str = "state"  # what the screen calls a state


@dataclass(frozen=True, eq=False)
class Chain(Layout):
    """States in a row, from left to right in the order of their numbers."""
