"""Acting by a given policy, as the prediction learners do."""

from typing import Any

from core.cursor import POLICY, Cursor
from core.dice import Odds, draw
from core.kernel import kernel
from core.learners.base import Task


def given_policy(task: Task) -> Odds:
    return Odds.of(task.policy, task.mdp.first_pair)


@kernel
def follow_policy(m: Any, c: Cursor, s: int) -> int:
    # No other draw is made, so prediction learners with one seed see the same episodes.
    c.choice = POLICY
    return draw(c, m.policy, s)
