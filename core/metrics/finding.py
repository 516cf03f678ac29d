"""What a comparison shows about one metric, in a sentence that claims no more than that."""

from core.language import later, listed, tr
from core.metrics.catalogue import METRICS, SHARE
from core.metrics.differences import Difference
from core.metrics.performance import Performance, Performances, comparable
from core.text import setting

_BETTER = {
    "error": later("{best} ends with less error than {others}"),
    "start_value": later("{best} ends with a lower estimate than {others}"),
    "updates": later("{best} makes fewer updates than {others}"),
    "gap": later("{best} ends with a smaller gap than {others}"),
    "regret": later("{best} ends with less regret than {others}"),
    "return": later("{best} ends with a higher return than {others}"),
    "reward": later("{best} ends with more reward a step than {others}"),
    "total_reward": later("{best} earns more in all than {others}"),
    "episode_steps": later("{best} ends with shorter episodes than {others}"),
    "optimal_action": later("{best} ends up acting optimally more often than {others}"),
}


def finding(result: Performances, metric: str) -> str:
    shown = [x for x in result.learners if x.curves.get(metric)]
    if len(shown) < 2:
        return _of_one(result, shown[0], metric) if shown else ""
    if not comparable(shown, metric):
        return tr("These errors are against different targets, so they do not rank the learners.")
    found = [x for x in result.differences if x.metric == metric]
    if found:
        # Speak of the learner that beats the most others.
        winners = [x.better for x in found]
        best = max(winners, key=winners.count)
        return _of_a_winner(result, [x for x in found if x.better == best])
    seeds = max(x.seeds for x in shown)
    if all(x.knows_model for x in shown):
        return tr("This metric does not tell these methods apart.")
    if seeds == 1:
        return tr("1 seed shows no clear difference between these learners.")
    return tr("{n:,} seeds show no clear difference between these learners.", n=seeds)


def _of_a_winner(result: Performances, found: list[Difference]) -> str:
    closest = min(found, key=lambda x: x.wins / x.seeds)
    does = _BETTER.get(closest.metric) or _BETTER[METRICS[closest.metric].kind]
    if closest.metric.startswith(SHARE):
        does = later("{best} ends with a smaller share than {others}")
    if closest.basis == "sooner":
        does = later("{best} stays within the tolerance sooner than {others}")
    others = listed([result.learners[x.worse].title for x in found])
    if 2 < len(found) == len(result.learners) - 1:
        others = tr("the others")
    said = {
        "claim": tr(does, best=result.learners[closest.better].title, others=others),
        "wins": closest.wins,
        "seeds": closest.seeds,
    }
    if closest.seeds == 1:
        return tr("{claim}.", **said)
    if len(found) > 1:
        return tr("{claim}, each in at least {wins:,} of {seeds:,} seeds.", **said)
    losses = closest.seeds - closest.wins - closest.ties
    if closest.ties > max(losses, closest.seeds / 10):
        return tr(
            "{claim} in {wins:,} of {seeds:,} seeds ({ties:# tie}).", **said, ties=closest.ties
        )
    return tr("{claim} in {wins:,} of {seeds:,} seeds.", **said)


def _of_one(result: Performances, own: Performance, metric: str) -> str:
    about, complexity = METRICS[metric], own.complexity.get(metric)
    if complexity is not None and complexity.samples is not None:
        said = later(
            "{name} stays within the tolerance after {n:# sample} in at least {share}% of seeds."
            if own.seeds > 1
            else "{name} stays within the tolerance after {n:# sample}."
        )
        share = setting(100 * (1 - result.delta))
        return tr(said, name=own.title, n=round(complexity.samples), share=share)
    last = getattr(own.curves[metric], about.centre)[-1]
    said = later(
        "{name} ends at {last:short}, the {centre} of {n:,} seeds."
        if own.seeds > 1
        else "{name} ends at {last:short}."
    )
    return tr(said, name=own.title, last=last, centre=tr(about.centre), n=own.seeds)
