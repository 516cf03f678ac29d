"""The runs over time: sparklines and a chart of the errors, and charts of the estimates."""

import math

import numpy as np

from core.language import tr
from core.text import fixed, short
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import Line, Mark, chart, sparkline
from tui.view.draw.scale import Scale
from tui.view.frame import Frame, RunView
from tui.view.panels.base import ALL, Page, Panel, Room
from tui.view.panels.record import draw_record
from tui.view.pictures.base import window
from tui.wording import TARGETS, exact_name

FEWEST_POINTS = 20  # that fill the width of a sparkline


def _measured(learners: list[RunView]) -> list[RunView]:
    return [seen for seen in learners if seen.point.values]


def _sound(learners: list[RunView]) -> list[RunView]:
    """Those that set a scale. A learner that has diverged would flatten all the others."""
    return [seen for seen in learners if not seen.diverged] or learners


def _latest(seen: RunView, value: float) -> str:
    return tr("diverged") if seen.diverged else fixed(value)


def _time(learners: list[RunView], least: int = 10) -> Scale:
    return Scale(0, max(least, *(seen.run.steps for seen in learners)))


def _steps(seen: RunView) -> list[int]:
    return [point.steps for point in seen.points]


def _errors(seen: RunView) -> list[float]:
    return [point.error for point in seen.points]


def _unit(learners: list[RunView]) -> str:
    return tr("backups" if all(seen.run.learner.knows_model for seen in learners) else "steps")


def _gives_way(page: Page) -> bool:
    """Whether the sparklines yield their rows to a table of action values."""
    frame = page.frame
    return bool(frame.controllers) or (page.has("actions") and frame.display.selected is not None)


def _sparklines_want(canvas: Canvas, page: Page) -> Room:
    frame = page.frame
    # The error curve shows the same, so with it they are drawn only under a short table.
    crowded = "table" not in page.ranks or any(seen.chooses for seen in frame.learners)
    if crowded and page.has("curve") and frame.display.pointer != "error":
        return Room()
    learners = len(_measured(frame.learners)) if frame.shows("exact") else 0
    most = max(2, min(learners, 4)) * (1 + page.large)
    return Room(2, most, kept=0 if _gives_way(page) else 2) if learners else Room()


def _draw_sparklines(canvas: Canvas, page: Page) -> None:
    """One scale for all, so that the lines can be compared and a stalled one looks stalled."""
    frame = page.frame
    learners = _measured(frame.in_view(canvas.height)) or _measured(frame.learners)[: canvas.height]
    # Against an infinite value every error is infinite, so the estimate itself says more.
    endless = any(not math.isfinite(x.point.error) and not x.diverged for x in learners)
    histories = [(*seen.curve.log_spaced, seen.point) for seen in learners]
    if endless:
        mdp = frame.world.mdp
        which = int(np.isfinite(learners[0].point.exact).argmin())
        series = [[point.values[which] for point in points] for points in histories]
        scale = Scale.covering(*series)
        labels = (
            tr("V({state}) itself", state=mdp.states[learners[0].curve.watched[which]]),
            tr("{low} to {high}", low=short(scale.low, 0), high=short(scale.high, 0)),
        )
    else:
        series = [[point.error for point in points] for points in histories]
        # DP's error soon falls to round-off, so it must not set the scale for the others.
        sound = _sound(learners)
        sampled = [x for x in sound if x.run.learner.walks] or sound
        scale = _error_scale([own for own, x in zip(series, learners, strict=True) if x in sampled])
        labels = (tr("rms error to DP"), tr("log–log axes"))
    left = max(15, *map(canvas.measure, labels)) + 2 if canvas.width >= 50 else 0
    for y, label in enumerate(labels if left else ()):
        canvas.text(0, y, label, "dim")
    names = min(max(canvas.measure(seen.title) for seen in learners), 16) + 1
    width = canvas.width - left - names - 9
    if width < 1:
        return
    rows = canvas.height // len(learners)
    # The columns are spaced as the points are: time runs on a log scale, afresh from each change.
    times = max(([point.steps for point in points] for points in histories), key=max)
    places = np.linspace(0, max(len(times) - 1, FEWEST_POINTS), width)
    at = np.interp(places, range(len(times)), times, right=np.inf)
    for i, (seen, points, values) in enumerate(zip(learners, histories, series, strict=True)):
        steps, y = np.array([point.steps for point in points]), (i + 1) * rows - 1
        latest = np.searchsorted(steps, at, side="right") - 1
        finite = np.where(np.isfinite(values), values, scale.high if seen.diverged else np.nan)
        places = np.where(at <= steps[-1], scale.place(finite)[latest], np.nan)
        bars = canvas.part(left + names, i * rows, width, rows)
        bars.put(0, rows - 1, "·" * width, "faint")
        sparkline(bars.part(width=int(np.count_nonzero(at <= steps[-1]))), places, seen.style)
        for step in seen.curve.changes:
            bars.put(min(int(np.searchsorted(at, step)), width - 1), rows - 1, "┃", "accent bold")
        canvas.part(left, y, names - 1).text(0, 0, seen.title, f"{seen.style} bold")
        canvas.right(canvas.width, y, _latest(seen, values[-1]), f"{seen.style} bold")


def _error_scale(series: list[list[float]]) -> Scale:
    """From the least error to the greatest, so that a fall takes the whole height.

    It spans a factor of four at least, or mere noise would look like a fall.
    """
    errors = [error for own in series for error in own if 1e-300 < error < math.inf] or [1.0]
    high = max(errors)
    return Scale(min(max(min(errors), high / 1e6), high / 4), high, log=True)


def _marks(seen: RunView) -> list[Mark]:
    return [Mark(step) for step in seen.curve.changes]


def _curve_wants(canvas: Canvas, page: Page) -> Room:
    speaks = page.frame.shows("exact") and _measured(page.frame.learners)
    if page.has("chart") and (canvas.width < 58 or not speaks):  # its labels need the width
        return Room()
    return Room(9 if page.large else 12, ALL, kept=12)


def _draw_curve(canvas: Canvas, page: Page) -> None:
    frame = page.frame
    learners = _measured(frame.learners)
    if not learners or not frame.shows("exact"):
        canvas.centre(
            canvas.height // 2,
            tr("The errors are hidden.") if learners else tr("No learner here estimates values."),
            "dim",
        )
        return
    if not any(math.isfinite(seen.point.error) for seen in learners):
        _draw_sparklines(canvas.part(height=min(canvas.height, 3 * len(learners))), page)
        return
    targets = {TARGETS[seen.run.truth.target or "v_pi"] for seen in learners}
    against = tr(targets.pop()) if len(targets) == 1 else tr("each learner's own target")
    about = tr(" against {target}, log scale", target=against)
    canvas.spans(0, 0, [(tr("rms error"), "bold"), (about, "dim")])
    lines = [
        Line(
            _steps(seen),
            _errors(seen),
            seen.style,
            f"{seen.title} {_latest(seen, seen.point.error)}",
        )
        for seen in learners
    ]
    scale = Scale.covering(*map(_errors, _sound(learners)), log=True)
    rows = 1 + min(len(learners), 4) if canvas.height >= 12 and frame.shows("record") else 0
    plot = canvas.part(0, 1, height=canvas.height - 1 - rows)
    chart(plot, lines, _time(learners), scale, _marks(learners[0]), _unit(learners))
    draw_record(canvas.part(0, canvas.height - rows), frame, _measured(frame.in_view(4)))


def _chart_wants(canvas: Canvas, page: Page) -> Room:
    if page.has("curve") and not _measured(page.frame.learners):
        return Room()
    return Room(9 if page.large else 12, ALL, kept=12)


def _draw_chart(canvas: Canvas, page: Page) -> None:
    """A small chart for each state: the estimates, and the exact value as a dotted line."""
    frame, mdp = page.frame, page.frame.world.mdp
    states = frame.focus.curve.watched
    learners = _measured(frame.in_view(4))
    if not learners:
        canvas.centre(canvas.height // 2, tr("No learner here estimates values."), "dim")
        return
    wanted = frame.display.selected if frame.display.selected in states else mdp.start.argmax()
    middle = states.index(int(wanted)) if wanted in states else 0
    reached = [i for i, s in enumerate(states) if any(x.run.truth.scored[s] for x in learners)]
    reached = reached or list(range(len(states)))
    place = reached.index(middle) if middle in reached else 0
    shown = [reached[k] for k in window(len(reached), (canvas.width + 2) // 26, place)]
    for column, i in zip(canvas.columns(len(shown)), shown, strict=True):
        x = column.text(0, 0, f"V({mdp.states[states[i]]})", "bold")
        time, lines = _time(learners), []
        # Learners with targets of their own each get a dotted line, in their colour.
        targets = {seen.point.exact[i]: seen for seen in learners if frame.shows("exact")}
        for value, seen in targets.items():
            style = seen.style if len(targets) > 1 else "exact"
            steps, exact = _steps(seen), [point.exact[i] for point in seen.points]
            lines.append(Line([*steps, time.high], [*exact, value], style, dotted=True))
            if column.measure(label := f"  {exact_name(mdp)} {short(value)}") <= column.width - x:
                x = column.text(x, 0, label, style)
        for seen in learners:
            values = [point.values[i] for point in seen.points]
            lines.append(Line(_steps(seen), values, seen.style, seen.title))
        scale = _value_scale(frame, _sound(learners), i)
        chart(column.part(0, 1), lines, time, scale, _marks(learners[0]), _unit(learners))


def _value_scale(frame: Frame, learners: list[RunView], i: int) -> Scale:
    """One for all the learners. It leaves out the climb from zero, which would flatten the rest."""
    covered = [seen.point.values[i] for seen in learners]
    for seen in learners:
        late = seen.points[len(seen.points) // 8 :]
        values, outliers = sorted(point.values[i] for point in late), len(late) // 50
        covered += [values[outliers], values[-1 - outliers]]
        covered += {point.exact[i] for point in late} if frame.shows("exact") else []
    # Without some room round the value, noise that has all but died would fill the chart.
    covered += [covered[0] * 0.98, covered[0] * 1.02]
    return Scale.covering(covered, margin=0.15)


ERROR = Panel(_sparklines_want, _draw_sparklines)
CURVE = Panel(_curve_wants, _draw_curve)
CHART = Panel(_chart_wants, _draw_chart)
