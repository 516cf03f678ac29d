"""Tabular reinforcement learning beside the exact answer, with no screen. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.agent import Agent as Agent
    from core.agent import compilable as compilable
    from core.agent import option as option
    from core.checks import Fault as Fault
    from core.checks import Verdict as Verdict
    from core.checks import check as check
    from core.dp import Solution as Solution
    from core.dp import improvements as improvements
    from core.dp import solve as solve
    from core.engine.classroom import Classroom as Classroom
    from core.engine.iterate import iterate as iterate
    from core.engine.report import Report as Report
    from core.engine.run import Run as Run
    from core.engine.setup import Setup as Setup
    from core.errors import InputError as InputError
    from core.events import Backup as Backup
    from core.events import Move as Move
    from core.events import Update as Update
    from core.events import Wait as Wait
    from core.figures import figure as figure
    from core.figures.result import Figure as Figure
    from core.learners.parts.policies import EpsilonGreedy as EpsilonGreedy
    from core.learners.parts.policies import Policy as Policy
    from core.mdp import MDP as MDP
    from core.metrics.gaps import GapSummary as GapSummary
    from core.metrics.gaps import summarize_gaps as summarize_gaps
    from core.metrics.performance import Performance as Performance
    from core.metrics.results import Comparison as Comparison
    from core.metrics.scores import Sweep as Sweep
    from core.metrics.study import Study as Study
    from core.metrics.study import compare as compare
    from core.metrics.sweep import sweep as sweep
    from core.risk import ReturnDistribution as ReturnDistribution
    from core.risk import return_distribution as return_distribution
    from core.tables import ActionValues as ActionValues
    from core.tables import Values as Values
    from core.worlds import World as World
    from core.worlds import load_world as load_world

# Each name is imported when it is first used, so that a command loads only what it needs.
_HOMES = {
    "agent": ("Agent", "compilable", "option"),
    "checks": ("Fault", "Verdict", "check"),
    "dp": ("Solution", "improvements", "solve"),
    "engine.classroom": ("Classroom",),
    "engine.iterate": ("iterate",),
    "engine.report": ("Report",),
    "engine.run": ("Run",),
    "engine.setup": ("Setup",),
    "errors": ("InputError",),
    "events": ("Backup", "Move", "Update", "Wait"),
    "figures": ("figure",),
    "figures.result": ("Figure",),
    "learners.parts.policies": ("EpsilonGreedy", "Policy"),
    "mdp": ("MDP",),
    "metrics.gaps": ("GapSummary", "summarize_gaps"),
    "metrics.performance": ("Performance",),
    "metrics.results": ("Comparison",),
    "metrics.scores": ("Sweep",),
    "metrics.study": ("Study", "compare"),
    "metrics.sweep": ("sweep",),
    "risk": ("ReturnDistribution", "return_distribution"),
    "tables": ("ActionValues", "Values"),
    "worlds": ("World", "load_world"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"core.{module}"), name)
    raise AttributeError(f"module 'core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
