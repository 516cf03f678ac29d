"""The whole screen of a comparison: the metrics as tabs, one metric's chart, and its figures."""

from collections.abc import Sequence
from functools import partial

from core import Comparison
from core.compiled import speed
from core.language import counted, current, later, tr
from core.metrics.catalogue import METRICS
from core.metrics.chart import Chart, percent
from core.text import setting, short
from tui.comparing import Comparing
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.columns import Column, draw_columns
from tui.view.draw.stack import Block, stack
from tui.view.panels.bars import Hint, between_bars
from tui.view.panels.base import ALL
from tui.view.panels.comparison import draw_metric
from tui.view.styles import LEARNER_STYLES, learner_style
from tui.wording import against, policies, rate_in_words, world_settings

TABS = {later("rms"), later("max"), later("start"), later("current"), later("weighted")}


def draw_findings(
    canvas: Canvas,
    comparing: Comparing,
    hints: Sequence[Hint],
    message: Span | None = None,
    secret: bool = False,
    caption: Block | None = None,
) -> None:
    """With `secret`, the world's parameters stay hidden. A caption takes the place of the tabs."""
    _header(canvas.part(height=1), comparing, secret)
    body = between_bars(canvas, hints, caption).inset()
    result, chart = comparing.result, comparing.chart
    if comparing.error is not None:
        message = str(comparing.error), "bad bold"
    if result is None or chart is None:
        _waiting(body, comparing, message)
        return
    about = [(tr(chart.metric.about), "dim")]
    said = [(text, "accent") for text in chart.infinite]
    said += [
        (text, "accent" if result.is_blind(comparing.metric) else "dim") for text in comparing.notes
    ]
    lines = [
        [(x, style)] for text, style in ([message] if message else said) for x in body.wrap(text)
    ]
    rows = 1 + len(chart.series)
    # A lesson leaves out the finding, since its caption may be asking the class for it.
    found = [] if caption else [[(line, "bold")] for line in body.wrap(comparing.finding)]
    blocks = [
        Block(partial(_tabs, result=result, shown=comparing.metric), 1, int(caption is None), 4),
        Block(lambda part: part.write([about]), 1, int(caption is None), 3, apart=False),
        Block(lambda part: part.write(found), len(found), len(found), 1, apart=False),
        Block(partial(draw_metric, chart=chart, styles=LEARNER_STYLES), 10, ALL, 0),
        Block(partial(_table, result=result, chart=chart), min(rows, 5), rows, 1),
        Block(lambda part: part.write(lines), min(len(lines), 3), len(lines), 2, apart=False),
    ]
    stack(body, blocks)


def _header(canvas: Canvas, comparing: Comparing, secret: bool) -> None:
    study, world = comparing.study, comparing.setup.world
    done = 0 if comparing.result is None else comparing.result.seeds
    status = tr("{done:,} of {seeds:,} seeds", done=done, seeds=study.seeds)
    if done == study.seeds:
        status = counted(done, "seed")
    if all(spec.learner.knows_model for spec in comparing.setup.learners):
        status = tr("one run")
    parts = [(tr("compare"), "dim"), (world.name, "bold")]
    parts += [(part, "") for part in world_settings(world, most=1) if not secret]
    followed = any(spec.learner.follows_policy for spec in comparing.setup.learners)
    parts += [(part, "") for part in policies(comparing.setup, followed)]
    canvas.fill("on-bar")
    style = "good bold" if done < study.seeds else "bold"
    end = canvas.right(canvas.width - 1, 0, status, f"{style} on-bar")
    canvas.part(width=end - 1).spans(
        1, 0, [(f"{text}  ", f"{look} on-bar") for text, look in parts]
    )


def _waiting(canvas: Canvas, comparing: Comparing, message: Span | None) -> None:
    compiled = not speed.is_compiling()
    doing = (
        tr("Running the first seed") if compiled else tr("Compiling the learners, just this once")
    )
    text, style = message or (f"{doing} …", "dim")
    for y, line in enumerate(canvas.wrap(text), canvas.height // 2 - 1):
        canvas.centre(y, line, style)


def _tabs(canvas: Canvas, result: Comparison, shown: str) -> None:
    """As many as fit, the one that is shown among them. Dots stand for the rest."""
    tabs, kind = list[tuple[str, str, str]](), ""
    for metric in map(METRICS.__getitem__, result.metrics):
        heading = ""
        if kind != (kind := metric.kind):
            heading = "  " * bool(tabs) + f"{tr(kind)}: " * metric.has_complexity
        label = "Q" if metric.name == "q_error" else metric.name.removesuffix(f"_{metric.kind}")
        if not metric.has_complexity:  # the name that users type, unless the title is translated
            label = metric.name if current() == "en" else tr(metric.title)
        tabs.append((metric.name, heading, f" {tr(label) if label in TABS else label} "))
    widths = [canvas.measure(heading + label) for _, heading, label in tabs]
    last = result.metrics.index(shown) if shown in result.metrics else 0
    first = next((i for i in range(last) if sum(widths[i : last + 1]) + 4 <= canvas.width), last)
    x = canvas.text(0, 0, "… " * bool(first), "dim")
    for i, (name, heading, label) in enumerate(tabs[first:], first):
        if i > last and x + widths[i] + 2 * (i + 1 < len(tabs)) > canvas.width:
            canvas.text(x, 0, " …", "dim")
            break
        x = canvas.text(x, 0, heading, "dim")
        canvas.part(x, 0, canvas.measure(label), 1).clickable(f"show({name!r})")
        x = canvas.text(x, 0, label, "accent bold reverse" if name == shown else "")


def _table(canvas: Canvas, result: Comparison, chart: Chart) -> None:
    """Each learner's last value and its sample complexity."""
    series, metric = chart.series, chart.metric
    learners = [result.learners[s.place] for s in series]

    def column(heading: str, cells: list[str], rank: int, left: bool = False) -> Column:
        return Column([(heading, "dim"), *((cell, "") for cell in cells)], rank, left)

    names = [(s.learner, f"{learner_style(s.place)} bold") for s in series]
    columns = [
        Column([("", ""), *names], left=True),
        column(tr("at the end"), [against(result.tolerance, s.centre[-1]) for s in series], 1),
        column(
            tr("10% to 90%"),
            [
                tr("{low} to {high}", low=short(s.low[-1], 2), high=short(s.high[-1], 2))
                for s in series
            ],
            4,
        ),
    ]
    if found := [x for own in learners if (x := own.complexity.get(metric.name))]:
        share, tolerance = percent(1 - result.delta), setting(result.tolerance)
        columns += [
            column(tr("first hit"), [_samples(x.first_hit) for x in found], 3),
            column(f"N: {share} ≤ {tolerance}", [_samples(x.samples) for x in found], 0),
        ]
    if metric.name == "rms_error":
        rates = [rate_in_words(own) for own in learners]
        whole = max(map(canvas.measure, rates), default=0)
        columns.append(column(tr("rate"), rates, 2, left=True)._replace(least=whole))
    if any(options := [own.learner.partition(":")[2] for own in learners]):
        columns.append(column(tr("options"), options, 5, left=True))
    draw_columns(canvas, columns, widest_gap=4)


def _samples(n: float | None) -> str:
    return tr("not reached") if n is None else f"{n:,.0f}"
