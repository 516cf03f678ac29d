"""Acting by a given policy, as the prediction learners do."""

from typing import Any, NamedTuple

from core.arrays import Floats, Indices, indices
from core.cursor import POLICY, Cursor
from core.dice import accumulate, draw
from core.kernel import kernel
from core.learners.base import Task


class GivenPolicy(NamedTuple):
    first_pair: Indices
    cumulative: Floats


def given_policy(task: Task) -> GivenPolicy:
    first = task.mdp.first_pair
    return GivenPolicy(indices(first), accumulate(task.policy, first))


@kernel
def follow_policy(m: Any, c: Cursor, s: int) -> int:
    # No other draw is made, so prediction learners with one seed see the same episodes.
    c.choice = POLICY
    return draw(c, m.policy.cumulative, m.policy.first_pair[s])
