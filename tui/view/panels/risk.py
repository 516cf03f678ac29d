"""The chance that an episode's return is below each level, against a limit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core import ReturnDistribution
from core.language import later, tr
from core.text import setting
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import Line, Mark, chart
from tui.view.draw.scale import Scale
from tui.view.draw.stack import Block
from tui.view.frame import Frame
from tui.view.panels.bars import Hint, between_bars, header
from tui.wording import exact_name

RARE = 1e-4  # returns that are together less likely than this do not widen the chart


class Spread(NamedTuple):
    """The returns of one learner's policy."""

    title: str
    style: str
    distribution: ReturnDistribution


def percent(chance: float) -> str:
    """To three figures, so that a small chance never reads as none."""
    return f"{100 * chance:.3g}%"


def draw_risk(
    canvas: Canvas,
    frame: Frame,
    spreads: Sequence[Spread],
    limit: float,
    hints: Sequence[Hint],
    caption: Block,
) -> None:
    """The whole screen."""
    header(canvas.part(height=1), frame)
    body = between_bars(canvas, hints, caption).inset()
    news = frame.display.message or ("", "")
    said = later("{exact} chance, in %, that an episode's return is below x")
    heading = tr(said, exact=exact_name(frame.world.mdp).capitalize()), "bold"
    body.text(0, 0, *(news if news[0] else heading))
    every = [own.distribution for own in spreads]
    low = min(limit, *(d.returns[d.chances.cumsum() > RARE][0] for d in every))
    high = max(limit, *(d.returns[-1] for d in every))
    x = Scale(float(low - 0.1 * (high - low or 1)), float(high))
    levels, lines, top = np.linspace(x.low, x.high, 8 * max(body.width, 1)), [], 1.0
    for title, style, d in spreads:
        below = 100 * np.r_[0, d.chances.cumsum()][np.searchsorted(d.returns, levels)]
        lines.append(Line(levels.tolist(), below.tolist(), style, title))
        top = max(top, float(below[-1]))
    rows = min(len(spreads), max(0, body.height - 8))
    mark = Mark(limit, tr("limit {limit}", limit=setting(limit)))
    plot = body.part(0, 1, height=body.height - 1 - rows)
    chart(plot, lines, x, Scale(0, 1.1 * top if top < 90 else 100), [mark], "x")
    for y, (title, style, d) in enumerate(spreads[:rows], body.height - rows):
        chance = percent(d.below(limit))
        said = tr("{learner} breaks the limit with chance {chance}", learner=title, chance=chance)
        body.text(0, y, said, f"{style} bold")
