from contextlib import contextmanager

import pytest
from hypothesis import settings

from core import language
from core.compiled import speed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# `make test-slow` runs these. Most compile every learner, or play every screen of every lesson.
SLOW = (
    "core/checks/test_check.py::test_a_correct_agent_passes",
    "core/compiled/test_compiling.py",
    "core/dp/test_maps.py",
    "core/figures/",
    "core/learners/test_control.py",
    "core/learners/test_defaults.py",
    "core/learners/test_every_learner.py",
    "core/learners/test_textbook_curves.py",
    "core/metrics/test_study.py::test_seed_i_is_the_run_with_that_seed",
    "test_docs.py::test_commands",
    "test_docs.py::test_python_examples",
    "tui/test_random_use.py",
    "tui/lessons/test_authoring.py::test_no_built_in_lesson_has_a_warning",
    "tui/lessons/test_built_in.py",
    "tui/lessons/test_claims.py",
    "tui/lessons/test_later_claims.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Whatever the locale of this machine, and whatever the last test chose."""
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LC_MESSAGES", "C")
    language.use("en")


@pytest.fixture(scope="session")
def interpreted():
    """A context in which no compiled loop is used, even if one is ready."""

    @contextmanager
    def context():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(speed, "enabled", False)
            yield

    return context


@pytest.fixture(scope="session")
def bits():
    """Everything that a run holds, in a form that compares bit for bit."""

    def of(run):
        held = (x for part in run.loop.parts() for x in vars(part).values())
        numbers = [x for x in held if isinstance(x, int | float)]
        return [repr(numbers), run.pending, *(row.tobytes() for row in run.loop.learnt())]

    return lambda run: of(run.copy())
