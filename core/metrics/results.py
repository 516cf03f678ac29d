"""A comparison as a result: its summary, its table and its plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arguments import checked
from core.errors import InputError
from core.language import tr
from core.metrics.catalogue import METRICS, choose_metrics
from core.metrics.chart import Chart
from core.metrics.finding import finding
from core.metrics.performance import Performances
from core.metrics.statistics import key_to_means
from core.plots import Curves, Line, Page
from core.result import Columns, Result, Summary, frame, plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Comparison(Performances, Result):
    def summary(self) -> Summary:
        shown = self.telling[:4]
        table = {"learner": [x.learner for x in self.learners]}
        table |= {m: [x.at_the_end(m) for x in self.learners] for m in shown}
        title = tr(
            "{world}: at the end, mean ± standard error of {seeds:# seed}",
            world=self.world,
            seeds=self.seeds,
        )
        found = [f"{tr(METRICS[m].title)}: {finding(self, m)}" for m in shown]
        return Summary(title, table, [*found, *self.notes])

    def columns(self, per_seed: bool = False) -> Columns:
        """A row for each learner, metric and checkpoint, or for each seed of those as well."""
        table: dict[str, list[Any]] = {}
        for own in self.learners:
            for metric, curve in own.curves.items():
                if curve is None:
                    continue
                n, times = len(own.samples), own.seeds if per_seed else 1
                part: dict[str, Any] = {
                    "learner": np.full(n * times, own.learner, dtype=object),
                    "metric": np.full(n * times, metric, dtype=object),
                    "checkpoint": np.tile(np.arange(1, n + 1), times),
                    "samples": np.tile(own.samples, times),
                    "episodes": np.tile(own.episodes, times),
                }
                if per_seed:
                    part["seed"] = np.repeat(self.seed + np.arange(times), n)
                    part["value"] = own.per_seed[metric].ravel()
                else:
                    part |= {name: np.array(x, np.float64) for name, x in vars(curve).items()}
                for name, column in part.items():
                    table.setdefault(name, []).append(column)
        return {name: np.concatenate(parts) for name, parts in table.items()}

    def csv_columns(self) -> Columns:
        """Programs read these by their place, so there are no more of them than documented."""
        return {name: column for name, column in self.columns().items() if name != "stderr"}

    @checked
    def to_frame(self, per_seed: bool = False) -> "DataFrame":
        return frame(self.columns(per_seed))

    @property
    def key(self) -> str:
        """What the lines and the bands of `panel` are."""
        return key_to_means(self.seeds)

    def panel(self, metric: str | None = None, names: Sequence[str] | None = None) -> Curves:
        """One metric's mean and standard error on plain axes, for a figure of your own."""
        chosen = [self.headline or ""] if metric is None else choose_metrics(metric)
        if len(chosen) != 1 or chosen[0] not in self.metrics:
            raise InputError(f"Choose one of the metrics measured: {', '.join(self.metrics)}.")
        lines = [
            Line.around(own.title, getattr(own, self.axis), band.mean, band.stderr)
            for own in self.learners
            if (band := own.curves[chosen[0]])
        ]
        unit = tr("Episodes") if self.axis == "episodes" else tr("Steps")
        panel = Curves(lines, x_label=unit, y_label=tr(METRICS[chosen[0]].title))
        return panel if names is None else panel.named(*names)

    def page(self, metrics: str | Sequence[str] | None = None, scale: str | None = None) -> Page:
        """A panel for each of these metrics, or for the headline."""
        wanted = [self.headline or ""] if metrics is None else choose_metrics(metrics or "all")
        charts = [Chart.of(self, metric, scale) for metric in wanted if metric in self.metrics]
        if not charts:
            raise InputError(
                tr("There is nothing to plot: no metric chosen applies to these learners.")
            )
        panels = [chart.panel(finding(self, chart.metric.name)) for chart in charts]
        return Page(self.world, panels, max((chart.key for chart in charts), key=len))

    @checked
    def plot(
        self, ax: Any = None, metrics: str | Sequence[str] | None = None, scale: str | None = None
    ) -> "Axes":
        return plot(self.page(metrics, scale), ax)

    @property
    def metrics(self) -> list[str]:
        """Those for which some learner has a curve."""
        return [m for m in self.learners[0].curves if any(x.curves[m] for x in self.learners)]

    @property
    def telling(self) -> list[str]:
        """The headline, and each metric that tells the learners apart in a way that no earlier
        one of its kind does. For a single learner, one of each kind."""
        shown: dict[object, str] = {}
        for name in sorted(self.metrics, key=lambda name: name != self.headline):
            order = frozenset((x.better, x.worse) for x in self.differences if x.metric == name)
            ranks = order and METRICS[name].better != "neither"
            if ranks or name == self.headline or len(self.learners) == 1:
                shown.setdefault((METRICS[name].kind, order), name)
        return list(shown.values())

    def is_blind(self, metric: str) -> bool:
        """Whether the metric cannot tell learners apart, because several follow one policy."""
        followers = [x for x in self.learners if x.fixed_policy and x.curves.get(metric)]
        return METRICS[metric].kind != "error" and len(followers) > 1
