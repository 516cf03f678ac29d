"""What a chart of one metric shows, whether it is drawn in a terminal or for a slide."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.language import later, tr
from core.metrics.catalogue import METRICS, Metric
from core.metrics.performance import Performance, Performances
from core.options import Option
from core.plots import Curves, Level, Line, Mark
from core.text import setting, short

SCALE = Option(
    "scale", "auto", "which axes are logarithmic", kind="word", words=("linear", "log", "log-log")
)
UNITS = later("samples"), later("episodes"), later("sweeps")  # of x, marked for translation


class Series(NamedTuple):
    """One learner's curve. NaN is where no value exists."""

    place: int  # among all the learners, so that it keeps its colour from metric to metric
    learner: str  # its title
    x: Floats
    centre: Floats
    low: Floats
    high: Floats
    infinite_share: Floats
    reached: float | None  # the x of its sample complexity
    samples: float | None  # the sample complexity itself
    quantile: Floats | None  # the curve that stays under the tolerance from there
    diverged: float  # the share of its seeds


@dataclass(frozen=True)
class Chart:
    metric: Metric
    series: list[Series]
    unit: str  # of x
    caption: str  # what the lines and the bands are
    tolerance: float | None
    delta: float
    best: float | None  # the highest return that can be expected
    log_x: bool
    log_y: bool
    zoomed: bool  # whether a log x axis leaves out what comes long before the first mark

    @staticmethod
    def of(result: Performances, metric: str, scale: str | None = None) -> "Chart":
        """Without a `scale`, errors are on a log axis, and so is x if one learner needs a tenth
        of what another does, or if a sample complexity would be squeezed into the first fifth.
        Rewards may be negative, so they never are."""
        about = METRICS[metric]
        shown = [(i, x) for i, x in enumerate(result.learners) if x.curves.get(metric)]
        swept = not any(x.walks for _, x in shown)
        caption = tr(
            "{centre} of {n:# seed}, with 10% to 90% shaded",
            centre=tr(about.centre),
            n=result.seeds,
        )
        axis = "episodes" if about.per == "episodes" else result.axis
        series = [_series(i, x, metric, axis) for i, x in shown]
        if scale is None:
            ends = [s.x[-1] for s in series] or [0]
            log_x = bool(0 < 10 * min(ends) < max(ends))
            early = [s.reached is not None and 0.2 * s.x[-1] > s.reached > s.x[0] for s in series]
            log_x |= any(early) and not swept  # DP's linear rate is straight only against x itself
            finite = (s.centre[np.isfinite(s.centre)] for s in series)
            log_y = about.kind == "error" and any(curve.any() for curve in finite)
        else:
            log_x, log_y = SCALE.parse(scale) == "log-log", SCALE.parse(scale) != "linear"
        if log_x:  # a checkpoint at 0 has no place on it
            series = [_series(i, x, metric, axis, skip=x.samples[0] == 0) for i, x in shown]
        return Chart(
            metric=about,
            series=series,
            unit="sweeps" if swept and axis == "episodes" else axis,
            caption=caption if any(x.seeds > 1 for _, x in shown) else tr("one run"),
            tolerance=result.tolerance if about.has_complexity else None,
            delta=result.delta,
            best=result.best_return if metric == "return" else None,
            log_x=log_x,
            log_y=log_y and not about.signed,
            zoomed=scale is None,
        )

    def panel(self, title: str) -> Curves:
        lines, marks = [], []
        for s in self.series:
            lines.append(Line(s.learner, s.x, s.centre, (s.low, s.high), place=s.place))
            if s.quantile is not None:
                lines.append(Line("", s.x, s.quantile, style="dotted", place=s.place))
            if s.reached is not None:
                marks.append(Mark(self.mark(s), s.reached, self.tolerance or 0, s.place))
        levels = (
            (self.tolerance, later("tolerance {value}"), setting),
            (self.best, later("optimal {value}"), short),
        )
        return Curves(
            lines,
            [Level(tr(word, value=written(y)), y) for y, word, written in levels if y is not None],
            marks,
            self.log_x,
            self.log_y,
            self.span,
            self.heights,
            title=title,
            x_label=f"{tr(self.unit).capitalize()} ({self.caption})",
            y_label=tr(self.metric.title),
            notes=self.infinite[:4],
        )

    @property
    def span(self) -> tuple[float, float]:
        """The ends of the x axis."""
        first = min(s.x[np.isfinite(s.low).argmax()] for s in self.series)
        last = max(s.x[-1] for s in self.series)
        if not self.log_x:
            return 0, max(last, 1)
        mark = min((s.reached for s in self.series if s.reached is not None), default=0)
        start = 10 ** np.floor(np.log10(max(first, self.zoomed * mark / 10, 1e-3)))
        return start, max(last, 10 * start)

    @property
    def key(self) -> str:
        """What explains the marked sample complexities, if there are any."""
        if any(s.quantile is not None for s in self.series):
            return tr(
                "Dotted: {share}% of seeds are below it. From N samples on, it is within "
                "tolerance.",
                share=setting(100 * (1 - self.delta)),
            )
        if any(s.reached is not None for s in self.series):
            return tr("From N samples on, the curve is within tolerance.")
        return ""

    def mark(self, s: Series) -> str:
        """The label of a sample complexity."""
        return f"N = {s.samples:,.0f}" + tr(" samples") * (self.unit != "samples")

    @property
    def heights(self) -> tuple[float, float]:
        """The least and the most that the y axis should show.

        The first tenth may stretch the axis only so far, or it would flatten all the rest.
        """
        extra = [x for x in (self.tolerance, self.best) if x is not None]
        extra += [] if self.metric.signed else [0.0]

        def extent(curves: list[Floats]) -> tuple[float, float]:
            values = np.concatenate([extra, *curves])
            values = values[np.isfinite(values) & ((values > 0) | (not self.log_y))]
            return (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)

        start = self.span[0]

        def ceiling(s: Series) -> float:
            blows_up = s.diverged and self.metric.kind == "error"
            return 100 * max(s.centre[0], self.tolerance or 0) if blows_up else np.inf

        def after(share: float) -> list[Floats]:
            return [
                # An error that blows up runs off the top, or it would flatten the other curves.
                np.minimum(curve[s.x >= min(max(share * s.x[-1], start), s.x[-1])], ceiling(s))
                for s in self.series
                for curve in (s.centre, s.low, s.high)
            ]

        # On a linear x axis the first fiftieth is a sliver, which matters only if all else is flat.
        low, high = extent(after(0 if self.log_x else 0.02))
        if high <= (self.tolerance or 0):
            low, high = extent(after(0))
        if self.log_y:  # DP goes on down to round-off, far below any learner that samples
            sampled = [s for s in self.series if (s.low < s.high).any()]
            floor = extent([s.low for s in sampled])[0] / 10 if sampled else high * 1e-9
            return max(low, floor), high
        if any(np.isposinf(s.high[-1]) for s in self.series):
            high *= 1.25  # room to see the band run off the top
        if self.log_x:
            if self.tolerance and any(s.reached for s in self.series):  # keep the crossing in view
                ends = extent([s.centre[-1:] for s in self.series])[1]
                high = min(high, max(6 * self.tolerance, 2 * ends))
            return low, high
        late_low, late_high = extent(after(0.11))
        room = (late_high - late_low) * (0.5 if self.metric.per == "episodes" else 1)
        if room <= (self.tolerance or 0) * 1.5:  # the rest is flat, so show the start
            return low, high
        return max(low, late_low - room), min(high, late_high + room)

    @property
    def infinite(self) -> list[str]:
        """The share of infinite values that the curves cannot show, at their ends."""
        return [
            tr(
                "{name} has diverged in {share} of seeds",
                name=s.learner,
                share=percent(s.diverged),
            )
            if s.diverged and self.metric.kind == "error"
            else tr(
                "{name} ends at ∞ in {share} of seeds",
                name=s.learner,
                share=percent(s.infinite_share[-1]),
            )
            for s in self.series
            if s.infinite_share[-1]
        ]


def percent(share: float) -> str:
    """Never 0% or 100% unless it is just that."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _series(place: int, own: Performance, metric: str, axis: str, skip: bool = False) -> Series:
    band, complexity = own.curves[metric], own.complexity.get(metric)
    assert band is not None
    curves = getattr(own, axis), getattr(band, METRICS[metric].centre), band.low, band.high
    x, centre, low, high, share = np.array([*curves, band.infinite_share], dtype=np.float64)
    kept = ~np.isnan(centre) | (not METRICS[metric].per)  # join up returns across long episodes
    kept[0] &= not skip
    reached = None if complexity is None else getattr(complexity, axis)
    columns = x[kept], centre[kept], low[kept], high[kept], share[kept]
    samples, quantile = None if complexity is None else complexity.samples, None
    if reached is not None and own.seeds > 1:
        quantile = np.array(own.quantile[metric], dtype=np.float64)[kept]
    return Series(place, own.title, *columns, reached, samples, quantile, own.diverged / own.seeds)
