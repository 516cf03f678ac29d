"""Errors in a user's code, reported by the user's own file and line."""

import linecache
import os
import sysconfig
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

from core.errors import InputError
from core.language import tr
from core.mdp import MDP

FAILURES = (Exception, SystemExit)  # what to catch round a user's code: all but Ctrl+C

_NOT_THE_USERS = (
    str(Path(os.__file__).parent),  # sysconfig and sys.base_prefix may name it by another path
    *(sysconfig.get_path(name) for name in ("purelib", "platlib")),
    *(str(Path(__file__).parents[2] / package / "_")[:-1] for package in ("core", "tui")),
    "<frozen",
    "numpy/",  # its compiled modules give relative paths
)


def is_users(file: str) -> bool:
    return not file.startswith(_NOT_THE_USERS)


class Place(NamedTuple):
    """A line of a user's file."""

    file: str
    line: int

    def __str__(self) -> str:
        linecache.checkcache(self.file)
        text = linecache.getline(self.file, self.line).strip()
        return tr("{name}, line {line}", name=Path(self.file).name, line=self.line) + (
            f": {text[:200]}" if text else ""
        )


class Attempt(NamedTuple):
    """A move, as far as it had got. The action is numbered within its state."""

    mdp: MDP
    s: int
    a: int | None = None
    r: float | None = None
    s2: int | None = None
    step: int | None = None

    def __str__(self) -> str:
        mdp, s = self.mdp, self.s
        parts = [tr("state {name} (s={s})", name=mdp.states[s], s=s)]
        if self.a is not None:
            parts.append(
                tr("action {name} (a={a})", name=mdp.action_name(mdp.pairs(s)[self.a]), a=self.a)
            )
        if self.r is not None:
            parts.append(tr("reward {r:short}", r=self.r))
        if self.s2 is not None:
            done = ", done=True" if mdp.terminal[self.s2] else ""
            parts.append(
                tr(
                    "next state {name} (s2={s2}{done})",
                    name=mdp.states[self.s2],
                    s2=self.s2,
                    done=done,
                )
            )
        return (
            tr("The move: ") if self.step is None else tr("Step {step:,}: ", step=self.step)
        ) + ", ".join(parts)


class AgentError(InputError):
    """A user's code raised an exception, or broke the rules. Each part is a line of the message."""

    def __init__(self, problem: str, place: Place | None = None, move: str = "") -> None:
        super().__init__(problem, place, move)  # so that it can be sent between processes
        self.problem, self.place, self.move = problem, place, move

    def __str__(self) -> str:
        return "\n  ".join(str(part) for part in (self.problem, self.place, self.move) if part)


def blame(error: BaseException, move: Attempt | None = None) -> AgentError:
    """Turn what a user's code raised into a short error that shows their line and the move.

    try:
        ...  # thousands of steps
    except FAILURES as error:
        raise blame(error, Attempt(mdp, s, a, r, s2, step)) from error
    """
    during = "" if move is None else str(move)
    if isinstance(error, AgentError):
        return AgentError(error.problem, error.place, during or error.move)
    frames = [Place(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append(Place(error.filename, error.lineno))
        text = error.msg
    own = [place for place in frames if is_users(place.file)]
    if isinstance(error, SystemExit):
        problem = "The code called exit()."
    else:
        problem = type(error).__name__ + (f": {' '.join(text.split())[:300]}" if text else "")
    return AgentError(problem, own[-1] if own else None, during)


def place_of(function: object) -> Place | None:
    """Where a function or a method is defined."""
    code = getattr(function, "__code__", None)
    if code is None or code.co_filename == "<string>":  # a dataclass writes its own __init__
        return None
    return Place(code.co_filename, code.co_firstlineno)
