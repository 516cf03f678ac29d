"""A bandit's arms: bars for the true and the estimated value of each, and the latest pull."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.language import tr
from core.text import tick_label
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.chart import BLOCKS
from tui.view.frame import Frame, RunView
from tui.view.pictures import choices, tokens
from tui.view.pictures.base import Picture, window
from tui.view.pictures.heat import brief, draw_key

LEAST = 15  # rows
MARGIN = 7  # columns for the axis, and for the names of the rows under it


class Series(NamedTuple):
    """One bar for each arm. A learner that keeps no Q has none."""

    name: str
    style: str
    Q: Floats | None
    seen: RunView | None = None  # None for the true values


class ArmsPicture(Picture):
    layers = ("arms",)

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        return (max(height - 4 * (not large and not frame.display.zoom), LEAST),) * 2

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        world = frame.world
        s = choices.copy_at(world, 0, tokens.time_of(world, frame.subject))
        pairs = world.mdp.pairs(s)
        learners = frame.in_view(max(min(canvas.height // 5, 4), 1))
        shown = [Series(x.title, x.style, x.run.estimates.Q, x) for x in learners]
        if frame.shows("exact"):
            shown.insert(0, Series(tr("true value"), "exact", frame.optimum.Q))
        draw_key(canvas.part(height=1), [_entry(frame, series) for series in shown])

        room = max(canvas.width - MARGIN, 1)
        pulled = _pulled(frame.focus)
        shift = window(
            len(pairs), room // max(len(shown) + 1, 6), max((pulled or 0) - pairs.start, 0)
        )
        arms = pairs[shift.start : shift.stop]
        each = max(room // len(arms), 1)
        wide = max((each - 1 - each // 10) // len(shown), 1)
        lines = _lines(canvas, frame, shown, arms, each - 1)
        plot = canvas.part(0, 1, height=canvas.height - 1 - len(lines))
        above, unit = _draw_axis(plot, [x.Q[pairs] for x in shown if x.Q is not None])
        if len(arms) < len(pairs):
            plot.right(
                plot.width, 0, tr("{n} of {total} arms", n=len(arms), total=len(pairs)), "dim"
            )
        for i, a in enumerate(arms):
            column = canvas.part(MARGIN + i * each, 1, each - 1)
            left = max(column.width - wide * len(shown), 0) // 2
            for j, series in enumerate(shown):
                if series.Q is not None and not math.isnan(series.Q[a]):
                    bar = column.part(left + j * wide, 0, wide, plot.height)
                    _draw_bar(bar, above, series.Q.item(a) / unit, series.style)
            for y, (_, cells) in enumerate(lines, plot.height):
                column.centre(y, *cells[i])
        for y, (name, _) in enumerate(lines, 1 + plot.height):
            canvas.right(MARGIN - 1, y, *name)


def _pulled(seen: RunView) -> int | None:
    return int(seen.path.pair[-1]) if len(seen.path.pair) else None


def _entry(frame: Frame, series: Series) -> list[Span]:
    """A bar's colour and name, and what its learner's latest pull paid."""
    entry = [("█ ", series.style), (series.name, f"{series.style} bold")]
    if series.seen is None or _pulled(series.seen) is None:
        return entry
    paid = round(series.seen.path.reward[-1], 2)
    return [*entry, (tr(" got {reward:signed}", reward=paid), "")]


def _lines(
    canvas: Canvas, frame: Frame, shown: list[Series], arms: range, room: int
) -> list[tuple[Span, list[Span]]]:
    """The rows under the bars: each one's name, and its text for each arm."""
    best = frame.optimum.best & frame.shows("exact")
    names = [(frame.world.mdp.action_name(a), best[a]) for a in arms]
    lines = [
        (
            (tr("arm"), "bold"),
            [
                (f"{x}★"[: max(room, len(x))], "exact bold") if top else (x, "bold")
                for x, top in names
            ],
        )
    ]
    for _, style, Q, seen in shown if room >= 3 else []:
        if Q is not None:
            name = "Q" if seen else "q*"
            numbers = [brief(canvas, Q.item(a), room, 2 if room > 4 else 1) for a in arms]
        else:
            assert seen is not None
            name, numbers = "π", [choices.percent(seen.policy[a]) for a in arms]
        lines.append(((name, f"{style} bold"), [(x, f"{style} bold") for x in numbers]))
        if seen is not None and Q is not None:
            lines += _scores(canvas, seen, arms, room)
        if seen is not None and not seen.run.learner.knows_model:
            pulls = []
            for a in arms:
                count = brief(canvas, seen.run.visits.item(a), room - 1, 0)
                pulls.append(
                    (tokens.AGENT[0] + count, f"ground bold on-{style}")
                    if a == _pulled(seen)
                    else (count, style)
                )
            lines.append(((tr("pulls"), style), pulls))
    return lines


def _scores(canvas: Canvas, seen: RunView, arms: range, room: int) -> list[tuple[Span, list[Span]]]:
    """What a learner chooses by, where that is not Q itself: UCB's bound, or Thompson's draw."""
    mdp, rows = seen.frame.world.mdp, []
    s = int(mdp.pair_state[arms[0]])
    for detail in seen.run.agent.inspect(mdp, s):
        if detail.decides:
            scores = (detail.numbers[a - mdp.first_pair[s]] for a in arms)
            cells = [(brief(canvas, x, room, 2 if room > 4 else 1), seen.style) for x in scores]
            rows.append(((tr(detail.label), seen.style), cells))
    return rows


def _draw_axis(canvas: Canvas, values: list[Floats]) -> tuple[int, float]:
    """Returns the rows above 0, and the value of one row. Whole numbers keep the scale still."""
    data = np.concatenate([[0], *values])
    data = data[np.isfinite(data)]
    low, high = math.floor(data.min()), max(math.ceil(data.max()), 1)
    rows = max(canvas.height, 2)
    above = min(max(round(rows * high / (high - low)), 1), rows - (low < 0))
    unit = max(high / above, -low / max(rows - above, 1))
    canvas.upright(MARGIN - 1, "│", "faint")
    canvas.put(MARGIN, above - 1, "▁" * canvas.width, "faint")
    for value in (low, high, 0):
        y = min(max(above - math.ceil(value / unit), 0), rows - 1) - (value == 0)
        canvas.right(MARGIN - 1, y, tick_label(value), "dim")
    return above, unit


def _draw_bar(canvas: Canvas, above: int, rows: float, style: str) -> None:
    """Up from 0, or down. A downward bar's last cell is a lower block in reverse."""
    eighths = round(8 * min(abs(rows), canvas.height))
    for i in range(math.ceil(eighths / 8)):
        filled = min(eighths - 8 * i, 8)
        if rows > 0 or filled == 8:
            y = above - 1 - i if rows > 0 else above + i
            canvas.put(0, y, BLOCKS[filled] * canvas.width, style)
        else:
            canvas.put(0, above + i, BLOCKS[8 - filled] * canvas.width, f"{style} reverse")
