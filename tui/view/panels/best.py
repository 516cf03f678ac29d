"""A remark on the exact answer: the best play or, if some values are infinite, why they are."""

import numpy as np

from core import language
from core.language import tr
from core.text import short
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame
from tui.view.panels.base import Page, Panel, Room
from tui.view.panels.table import actions, listed


def _wants(canvas: Canvas, page: Page) -> Room:
    rows = len(_lines(canvas, page))
    if _why_infinite(page.frame):
        return Room(rows, rows, apart=False, rank=1, kept=rows)
    return Room(rows, rows, apart=page.large, kept=rows * page.large)


def _draw(canvas: Canvas, page: Page) -> None:
    canvas.write(_lines(canvas, page))


def _lines(canvas: Canvas, page: Page) -> list[list[Span]]:
    if why := _why_infinite(page.frame):
        return [[(line, "exact")] for line in canvas.wrap(why)[:3] if line]
    # On a small screen the optimal policy is shown only while paused.
    wanted = "table" in page.ranks and (page.large or not page.frame.playing)
    parts = _advice(page.frame) if wanted else []
    if parts[1:] and canvas.measure(line := [*parts[0], ("   ", ""), *parts[1]]) <= canvas.width:
        return [line]
    return parts


def _why_infinite(frame: Frame) -> str:
    exact = frame.focus.exact
    return " ".join(exact.notes) if exact is not None and frame.shows("exact") else ""


def _advice(frame: Frame) -> list[list[Span]]:
    """The optimal policy, by name: the values above it may be those of another policy."""
    world, optimum, states = frame.world, frame.optimum, listed(frame)
    if not (frame.shows("exact") and frame.has_choices):
        return []
    parts: list[list[Span]] = []
    if len(states) <= 4 and not any(seen.chooses for seen in frame.learners):
        moves = "  ".join(
            f"{world.base.states[world.place[s]]}: {actions(frame, optimum.best, s)}"
            for s in states
        )
        parts.append([(tr("optimal policy  "), "dim"), (moves, "exact")])
    if np.count_nonzero(world.mdp.start) > 1 and optimum.best_starts:
        worth = short(optimum.V[world.mdp.state_index(optimum.best_starts[0])])
        best = optimum.best_starts
        starts = language.listed(best, most=3).replace(" and ", " or ", len(best) <= 3)
        label = tr("its best start  " if parts else "the optimal policy's best start  ")
        said = tr("{starts}, worth {value}", starts=starts, value=worth)
        return [*parts, [(label, "dim"), (said, "exact")]]
    label = tr("it earns  " if parts else "the optimal policy earns  ")
    return [*parts, [(label, "dim"), (short(optimum.start_value), "exact")]]


BEST = Panel(_wants, _draw)
