from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import settings

from core.engine import compiler
from core.engine.memory import learnt_leaves

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def interpreted():
    """A context in which no compiled loop is used, even if one is ready."""

    @contextmanager
    def context():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiler, "ready", {})
            patch.setattr(compiler, "compiled", lambda learner, example: None)
            yield

    return context


@pytest.fixture(scope="session")
def bits():
    """Everything that a run holds, in a form that compares bit for bit."""

    def of(run):
        leaves = learnt_leaves((run.memory, run.cursor, run.tally))
        return [leaf.tobytes() if isinstance(leaf, np.ndarray) else leaf for leaf in leaves]

    return lambda run: of(run.copy())
