"""Querying a simulator: every pair in turn. One round of them counts as an episode."""

from typing import Any

from core.cursor import RUNNING, TERMINATED, Cursor
from core.kernel import kernel


@kernel
def next_query(m: Any, c: Cursor, s: int) -> int:
    return c.steps - 1 - c.episodes * len(m.Q)


@kernel
def ends_round(m: Any, c: Cursor, a: int) -> bool:
    last = a == len(m.Q) - 1
    c.end = TERMINATED if last else RUNNING
    c.episodes += last
    return last
