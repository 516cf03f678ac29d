"""The entries of a classroom's log. Replaying them from the start gives the same state again."""

from dataclasses import dataclass

from core.engine.setup import Change


@dataclass(frozen=True)
class Play:
    """Every run makes `moves` moves, and then `updates` of the updates that are due.

    `until` holds, for each run, the count of episodes at which it stops moving early.
    """

    moves: int
    updates: int
    until: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Restart:
    """Clear the estimates; keep the settings and the seed."""


@dataclass(frozen=True)
class Tell:
    """Queue typed episodes, which the next steps then walk."""

    paths: tuple[str, ...]


@dataclass(frozen=True)
class Drive:
    """Take this action. The world decides what comes of it."""

    action: str


Entry = Play | Change | Restart | Tell | Drive
