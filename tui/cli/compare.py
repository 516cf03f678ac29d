"""`valuelab compare`"""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from core.errors import InputError
from core.language import counted, tr
from core.text import setting, short
from tui.cli.choices import (
    Episodes,
    Force,
    Json,
    LearnerChoices,
    Plot,
    Steps,
    Text,
    Threads,
    Weights,
    text_option,
)
from tui.wording import against, errors_against, policies, rate_in_words, world_heading

if TYPE_CHECKING:
    from core import Comparison, Setup, Study

LARGE = 1000  # states, from which the gaps would be nearly all of the wait
METRIC_HELP = (
    "Measure and draw only this (repeatable): rms_error, max_error, q_error, start_gap, "
    "current_gap, weighted_gap, regret, return, reward, total_reward, episode_steps, "
    "optimal_action, start_mse, start_value, updates or share:STATE:ACTION. "
    "With all, print the usual ones."
)


def compare(
    choices: LearnerChoices,
    seeds: Annotated[Text, text_option("--seeds", "N", "Runs of each learner (100).")] = None,
    episodes: Episodes = None,
    steps: Steps = None,
    checkpoints: Annotated[
        Text, text_option("--checkpoints", "N", "Measurements of each run, or times: 0,10,100.")
    ] = None,
    tolerance: Annotated[
        Text, text_option("--tolerance", "X", "The error or gap that is small enough.")
    ] = None,
    delta: Annotated[
        Text, text_option("--delta", "X", "δ: the share of seeds that may miss it (0.05).")
    ] = None,
    weights: Weights = None,
    metrics: Annotated[list[str] | None, text_option("--metric", "NAME", METRIC_HELP)] = None,
    scale: Annotated[Text, text_option("--scale", "NAME", "Axes: linear, log or log-log.")] = None,
    threads: Threads = None,
    csv: Annotated[Text, text_option("--csv", "FILE", "Write the curves as CSV.")] = None,
    plot: Plot = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Compare learners over many seeds: errors, gaps, regret, sample complexity and rates."""
    from core import Study
    from core.metrics.catalogue import METRICS
    from tui.cli.output import print_json, progress, result_files

    setup = choices.setup()
    left_out = [] if metrics or json or csv or weights else _slow_metrics(setup)
    study = Study(
        setup,
        seeds=seeds,
        steps=steps,
        episodes=episodes,
        checkpoints=checkpoints,
        tolerance=tolerance,
        delta=delta,
        weights=weights,
        metrics=metrics or [name for name in METRICS if name not in left_out],
        threads=threads,
    )
    if scale is not None:
        _check_scale(scale, study.metrics, drawn=plot is not None or not json)
    with result_files(csv, plot, force) as save:
        with (
            progress(counted(study.seeds, "seed"), 1000) as update,
            closing(study.running()) as work,
        ):
            for _ in work:
                update(int(1000 * study.progress))
        result = study.result()
        assert result is not None
        printed = result.metrics if metrics else result.telling
        chosen = metrics and study.metrics != list(METRICS)
        drawn = result.metrics if chosen else [m for m in [result.headline] if m]
        save(result, lambda: result.page(drawn, scale)._replace(title=_heading(setup, result)))
    if json:
        print_json(result)
    else:
        _print_comparison(study, result, printed, drawn, scale)
    if left_out:
        print(tr("The gaps are slow to measure in a world this large. --metric all adds them."))


def _slow_metrics(setup: "Setup") -> list[str]:
    """A gap takes a solve for each seed and checkpoint. A summary can do without, if the return
    tells how well the learners act."""
    from core.metrics.catalogue import GAPS

    mdp, learners = setup.world.mdp, [spec.learner for spec in setup.learners]
    has_return = mdp.terminal.any() and all(x.walks and not x.follows_policy for x in learners)
    return list(GAPS) if has_return and mdp.n_states > LARGE else []


def _check_scale(scale: str, metrics: list[str], drawn: bool) -> None:
    from core.metrics.catalogue import METRICS
    from core.metrics.chart import SCALE

    if SCALE.parse(scale) == "log" and all(METRICS[name].signed for name in metrics):
        raise InputError(
            tr(
                "--scale log has no effect on {metrics:list}, which may be negative.",
                metrics=metrics,
            )
        )
    if not drawn:
        raise InputError(tr("--scale has no effect with --json. Add --plot, or leave it out."))


def _heading(setup: "Setup", result: "Comparison") -> str:
    parts = policies(setup, any(own.fixed_policy for own in result.learners))
    shared = [f"{name} = {setting(value)}" for name, value in setup.options.items()]
    return ", ".join([world_heading(setup.world), *parts, *shared])


def _print_comparison(
    study: "Study", result: "Comparison", printed: list[str], drawn: list[str], scale: Text
) -> None:
    from core.metrics.catalogue import ERRORS, METRICS
    from core.metrics.finding import finding
    from tui.cli.output import heading, print_table

    setup = study.setup
    seeds = tr("seeds {first} to {last}", first=result.seed, last=result.seed + result.seeds - 1)
    sampled = any(own.seeds > 1 for own in result.learners)
    seeds = seeds if sampled else tr("seed {seed}", seed=result.seed)
    print(heading(_heading(setup, result), f", {seeds}\n"))
    header = (
        tr("learner"),
        tr("samples"),
        tr("episodes"),
        tr("cut off"),
        tr("rate of the rms error"),
    )
    rows = [
        (
            x.learner,
            *(f"{n:,.0f}" for n in (x.samples[-1], x.episodes[-1])),
            short(x.truncated / x.seeds, 1),
            rate_in_words(x, full=True),
        )
        for x in result.learners
    ]
    columns = len(header) if "rms_error" in printed else -1
    print_table(header[:columns], [row[:columns] for row in rows], "<>>><"[:columns])
    print()
    for metric in drawn:
        _print_chart(result, metric, scale)
    if printed:
        _print_metrics(result, printed)
    for metric in printed:
        print(f"{tr(METRICS[metric].title)}: {finding(result, metric)}")
    print()
    if any(own.complexity.get(metric) for own in result.learners for metric in printed):
        print(
            tr(
                "From N samples on, at least {share}% of the seeds are within the tolerance, "
                "{tolerance}.",
                share=setting(100 * (1 - result.delta)),
                tolerance=setting(result.tolerance),
            )
        )
    measured = (x for x in result.learners if any(x.curves[m] for m in printed if m in ERRORS))
    for sentence in errors_against([(x.learner, x.target) for x in measured]):
        print(sentence)
    rest = [metric for metric in result.metrics if metric not in printed]
    for note, metrics in study.notes(result).items():
        if not rest or not metrics or set(metrics) & set(printed):
            print(note)
    if rest:
        print(tr("--metric all also prints {rest:list}.", rest=rest))


def _print_metrics(result: "Comparison", metrics: list[str]) -> None:
    """Each metric at the last checkpoint, with its sample complexity."""
    from core.metrics.catalogue import METRICS
    from tui.cli.output import print_table

    rows = []
    for metric in metrics:
        centre = METRICS[metric].centre
        rows.append([f"{metric}, {tr(centre)}", *[""] * 5])
        for own in result.learners:
            if band := own.curves[metric]:
                ends = (curve[-1] for curve in (getattr(band, centre), band.low, band.high))
                times = ["", ""]
                if found := own.complexity.get(metric):
                    points = found.samples, found.first_hit
                    times = [tr("not reached") if n is None else f"{n:,.0f}" for n in points]
                rows.append(
                    [f"  {own.learner}", *(against(result.tolerance, x) for x in ends), *times]
                )
    header = "", tr("at the end"), "10%", "90%", tr("N: stays from"), tr("first hit")
    columns = len(header) if any(row[-1] for row in rows) else -2
    print_table(header[:columns], [row[:columns] for row in rows], "<>>>>>"[:columns])
    print()


def _print_chart(result: "Comparison", metric: str, scale: Text) -> None:
    from core.metrics.chart import Chart
    from tui.cli.pages import COLOURS, blank, print_canvases
    from tui.view.panels.comparison import draw_comparison

    canvas = blank(110, 18)
    draw_comparison(canvas, Chart.of(result, metric, scale), COLOURS)
    print_canvases([canvas])
