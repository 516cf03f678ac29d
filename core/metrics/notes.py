"""What a reader of a comparison's numbers should know."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from core.engine.report import cutoff_effect
from core.language import later, listed, tr
from core.metrics.catalogue import ERRORS, GAPS, METRICS, REWARDS
from core.metrics.measurements import Measurements
from core.metrics.meter import Benchmark
from core.metrics.performance import Performance
from core.metrics.results import Comparison
from core.text import setting

Note = tuple[Collection[str], str]  # the metrics that it bears on, and its text


def notes(
    result: Comparison,
    measurements: Sequence[Measurements],
    benchmark: Benchmark,
    checkpoints: int | None,
) -> dict[str, Collection[str]]:
    """Each note, with the metrics that it bears on. `checkpoints` is the number asked for."""
    said = list(_on_the_whole(result, benchmark))
    for own, measured in zip(result.learners, measurements, strict=True):
        said += _on_one(own, measured, benchmark)
        if len(own.samples) < (checkpoints or 0):
            text = later("{name} made {n:# sweep}, so it has that many checkpoints, not {asked:,}.")
            said.append(
                (METRICS, tr(text, name=own.learner, n=len(own.samples), asked=checkpoints))
            )
    # What is said of every metric of a kind also holds for those that are measured on request.
    kinds = {"error": set(ERRORS), "gap": set(GAPS), "reward": set(REWARDS)}
    asked = result.learners[0].curves
    return {
        text: {*metrics, *(name for name in asked if kinds[METRICS[name].kind] <= {*metrics})}
        for metrics, text in said
    }


def _on_the_whole(result: Comparison, benchmark: Benchmark) -> Iterator[Note]:
    def those(test: Callable[[Performance], bool]) -> str:
        return listed([x.learner for x in result.learners if test(x)])

    if any(map(result.is_blind, result.metrics)):
        text = tr(
            "{names} follow one fixed policy, so gaps, regret and return cannot tell them "
            "apart. For those, compare control learners such as sarsa and q-learning.",
            names=those(lambda x: x.fixed_policy),
        )
        yield GAPS + REWARDS, text
    if (asked := result.learners[0].curves).keys() != METRICS.keys():
        absent = (name for name in asked if name not in result.metrics)
        yield from (
            ((), tr("{name} applies to none of these learners here.", name=name)) for name in absent
        )
    sampled = those(lambda x: not x.knows_model and any(x.complexity.values()))
    if sampled and result.seeds * result.delta < 1 - 1e-9:
        text = tr(
            "Sample complexity is an observed share, not a confidence bound: with "
            "{seeds:# seed}, fewer than 1/δ, it cannot show a chance of failure as small "
            "as δ = {delta}.",
            seeds=result.seeds,
            delta=setting(result.delta),
        )
        yield ERRORS + GAPS, text
    if any(x.curves.get(m) and not x.complexity[m] for x in result.learners for m in GAPS):
        text = tr(
            "The gaps have no sample complexity: the goal is so far off that finding it "
            "changes V*(start) by less than round-off. Try a γ nearer to 1."
        )
        yield GAPS, text
    if names := those(lambda x: x.knows_model):
        text = tr(
            "DP ({names}) runs once. Its samples are backups, its episodes sweeps.",
            names=names,
        )
        yield METRICS, text
    if names := those(lambda x: not (x.walks or x.knows_model)):
        text = tr(
            "Simulator learners ({names}) have no regret or return. Their episodes are rounds.",
            names=names,
        )
        yield REWARDS, text
    walkers = [x for x in result.learners if x.walks]
    if any(x.curves.get("regret", True) is None for x in walkers):
        text = tr(
            "There is no regret, because an optimal value is not finite."
            if benchmark.episodic
            else "There is no regret, because this task never ends."
        )
        yield REWARDS, text


def _on_one(own: Performance, measured: Measurements, benchmark: Benchmark) -> Iterator[Note]:
    run, target = measured.run, measured.meter.target
    yield from ((METRICS, note) for note in run.agent.caveats())
    if target is not None and run.truth.target != "v_pi":
        yield from ((METRICS, note) for note in target.notes)
    elif target is not None and own.fixed_policy:
        yield from (
            (METRICS, tr("Under the given policy: {note}", note=note)) for note in target.notes
        )
    if measured.sweeps is not None and measured.sweeps.warning:
        yield METRICS, measured.sweeps.warning
    if own.settled:
        in_the_table = {"rms_error"} if own.rate and own.rate.kind == "settled" else set()
        text = tr(
            "{name} reached its {exact} answer in {n:# sweep}.",
            name=own.learner,
            exact=tr(run.world.mdp.exact),
            n=own.settled,
        )
        yield METRICS.keys() - in_the_table, text
    if own.diverged:  # the charts of the errors say it themselves
        text = tr(
            "{learner} has diverged in {diverged:,} of {seeds:# seed}: its estimates blew "
            "up, so its errors count as infinite. Try a smaller α.",
            learner=own.learner,
            diverged=own.diverged,
            seeds=own.seeds,
        )
        yield GAPS + REWARDS, text
    if own.truncated and benchmark.episodic:
        text = tr(
            "{name}: {cut:,} of all the seeds' {n:# episode} did not finish (cut-off: "
            "{steps:,} steps), so its regret is a lower bound."
            if own.curves.get("regret")
            else "{name}: {cut:,} of all the seeds' {n:# episode} did not finish "
            "(cut-off: {steps:,} steps).",
            name=own.learner,
            cut=own.truncated,
            n=round(own.episodes[-1] * own.seeds),
            steps=run.cutoff.steps,
        )
        yield REWARDS, text
    # Where no episode can end, that a cut-off does no harm is not worth a line.
    if effect := cutoff_effect(run, own.truncated * benchmark.episodic):
        yield ERRORS + GAPS, effect
    gaps = {m: curve for m, curve in own.curves.items() if curve and m in GAPS}
    for name, curve in gaps.items():
        if share := curve.infinite_share[-1]:
            text = tr(
                "{name}: at the end, the {gap} is infinite in {n:,} of {seeds:,} seeds."
                if own.seeds > 1
                else "{name}: at the end, the {gap} is infinite.",
                name=own.learner,
                gap=tr(METRICS[name].title).lower(),
                n=round(share * own.seeds),
                seeds=own.seeds,
            )
            yield (), text  # charts say it
            break
    for name, values in measured.values.items():
        if name not in ("return", *GAPS):
            continue
        missing = np.isnan(values[: own.seeds])
        if name == "return" and missing.all():
            text = tr("{learner} ended no episode, so it has no return.", learner=own.learner)
            yield [name], text
        elif name == "return" and (missing.any(axis=0) & ~missing.all(axis=0)).any():
            text = tr(
                "A return covers only the seeds that ended an episode since the previous return."
            )
            yield [name], text
        elif name in GAPS and missing.any():
            text = tr(
                "A gap has no value where the policy has none, or the same infinite one "
                "as the optimum. Such a seed counts as the worst, and as outside the "
                "tolerance."
            )
            yield GAPS, text
