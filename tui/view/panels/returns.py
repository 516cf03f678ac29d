"""How well control learners do as they go: the return and the length of their episodes."""

import numpy as np

from core.arrays import Floats
from core.language import tr
from core.text import short
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import Line, Mark, chart
from tui.view.draw.scale import Scale
from tui.view.frame import Frame, RunView
from tui.view.panels.base import ALL, Page, Panel, Room

COLUMNS = 7  # of the panel, for each group of episodes. Single ones would be mostly noise.


def _wants(canvas: Canvas, page: Page) -> Room:
    return Room(6, ALL, kept=12 if page.large else 9) if page.frame.controllers else Room()


def episode_means(seen: RunView, most: int) -> tuple[Floats, Floats, Floats]:
    """For up to `most` groups of episodes: the last one's number, the mean return and length."""
    totals = np.reshape([x for point in seen.points for x in point.ended], (-1, 3))
    groups = np.ceil(totals[:, 0] * most / max(totals[-1, 0], 1))
    totals = totals[np.diff(groups, append=np.inf) > 0]
    episodes, returns, steps = np.diff(totals, axis=0).T
    return totals[1:, 0], returns / episodes, steps / episodes


def _draw(canvas: Canvas, page: Page) -> None:
    frame, groups = page.frame, max(10, canvas.width // COLUMNS)
    means = [(seen, *episode_means(seen, groups)) for seen in frame.controllers]
    returns = [Line(x, G, seen.style, seen.title) for seen, x, G, _ in means]
    lengths = [Line(x, steps, seen.style, seen.title) for seen, x, _, steps in means]
    time = Scale(0, max(10, *(seen.run.episodes for seen in frame.controllers)))
    marks = _changes(frame.controllers[0])

    # With a horizon, or in a world with no end, every episode is as long as the next.
    vary = len({n for *_, steps in means for n in steps.tolist()}) > 1
    parts, half = [canvas], canvas.height // 2
    if vary and canvas.width >= 70 and canvas.width >= 4 * canvas.height:
        parts = canvas.columns(2)
    elif vary and half >= 6:
        parts = [canvas.part(height=half), canvas.part(0, half)]
    _draw_returns(parts[0], frame, returns, time, marks)
    for part in parts[1:]:
        part.spans(0, 0, [(tr("steps per episode"), "bold"), (tr(", log scale"), "dim")])
        scale = Scale.covering(*(line.y for line in lengths), log=True)
        chart(part.part(0, 1), lengths, time, scale, marks, tr("episodes"))


def _changes(seen: RunView) -> list[Mark]:
    if not seen.curve.changes:
        return []
    steps, episodes = zip(*((p.steps, p.ended.episodes) for p in seen.points), strict=True)
    return [Mark(at) for at in np.interp(seen.curve.changes, steps, episodes).tolist()]


def _draw_returns(
    canvas: Canvas, frame: Frame, lines: list[Line], time: Scale, marks: list[Mark]
) -> None:
    x = canvas.text(0, 0, tr("return per episode"), "bold")
    # The first episodes can be so bad that they would flatten all the rest.
    covered = [np.asarray(line.y)[np.size(line.y) // 8 :] for line in lines]
    best = frame.optimum.start_value
    if frame.shows("exact") and best is not None and np.isfinite(best):
        canvas.text(x, 0, "  " + tr("optimal {value}", value=short(best)), "exact")
        lines = [Line([0, time.high], [best, best], "exact", dotted=True), *lines]
        covered.append(np.array([best]))
    chart(
        canvas.part(0, 1), lines, time, Scale.covering(*covered, margin=0.1), marks, tr("episodes")
    )


RETURNS = Panel(_wants, _draw)
