"""Where a run stands. With the learner's memory, this is all there is to save and restore."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

# A place in a table. Stored unsigned, which spares compiled code a test for negative indices.
Index = Annotated[int, np.uint32]

# How the episode stands (Cursor.end)
RUNNING, TERMINATED, TRUNCATED = range(3)
# How the latest action was chosen (Cursor.choice), in the order of events.Choice
POLICY, EXPLOIT, EXPLORE, TOLD, QUERY = range(5)
# Why a learner asks the loop to return (Cursor.halt)
NEEDS_ROOM, CONVERGED = 1, 2


@dataclass(slots=True)
class Cursor:
    dice: Annotated[int, np.uint64]  # the state of this run's random generator
    steps: int = 0  # samples so far; for DP, backups
    episodes: int = 0  # ended so far; for DP and simulator learners, sweeps
    truncated: int = 0
    told: int = 0  # steps that came from a tape
    tape: int = 0  # the next row of the tape
    halt: int = 0

    # The episode. After its end these still describe it, while `state` is the next start.
    state: Index = 0
    t: Index = 0
    end: int = RUNNING
    choice: int = POLICY
    discount: float = 1.0  # γ^t
    G: float = 0.0  # its discounted return so far

    returns: float = 0.0  # the sum of G over the episodes that have ended
    regret: float = 0.0

    # Updates that the latest sample left to be made one at a time
    due: int = 0
    made: int = 0

    # The operands of the latest update, from which its event is built
    entry: Index = 0
    old: float = 0.0
    target: float = 0.0
    alpha: float = 0.0
    bootstrap: float = 0.0  # the estimate inside the target, which the update may overwrite
