"""The metrics: their names, and what each one means in a line."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from core.errors import InputError, unknown
from core.language import later, tr
from core.mdp import MDP
from core.options import Option, plain

SHARE = "share:"  # and then STATE:ACTION


class Metric(NamedTuple):
    name: str
    kind: Literal["error", "gap", "reward"]
    title: str
    about: str  # fits one line of an 80-column screen
    # A metric of what the agent did is a running total. With `per`, it is that total's gain since
    # the previous checkpoint over the gain of another.
    total: str = ""
    per: str = ""
    better: Literal["lower", "higher", "neither"] = "lower"
    signed: bool = False  # whether it can be negative, so that it has no logarithm

    @property
    def has_complexity(self) -> bool:
        """Whether it should fall to 0, so that a tolerance means something."""
        return self.kind != "reward" and self.name not in ON_REQUEST

    @property
    def centre(self) -> Literal["mean", "median"]:
        """What stands for all the seeds. One infinite gap would make their mean infinite."""
        return "median" if self.kind == "gap" else "mean"


CENTRES = later("mean"), later("median")  # marks them for the catalogue of translations

ON_REQUEST = {
    metric.name: metric
    for metric in (
        Metric("start_mse", "error", "Mean square error at the start",
               "The square of the error in the value of the start state."),
        Metric("start_value", "error", "Estimate at the start",
               "The learner's estimate of the value of the start state.",
               better="neither", signed=True),
        Metric("updates", "reward", "Updates",
               "How many updates the learner has made so far, those of planning included.",
               "updates", "", "neither"),
    )
}  # fmt: skip


class _Metrics(dict[str, Metric]):
    """It lists those that are measured by default, and also knows those that must be asked for."""

    def __missing__(self, name: str) -> Metric:
        if not name.startswith(SHARE):
            return ON_REQUEST[name]
        state, _, action = name.removeprefix(SHARE).rpartition(":")
        about = tr(
            "Of the moves from {state}, the share that took {action}.", state=state, action=action
        )
        title = tr("Share of {action} in {state}", action=action, state=state)
        return Metric(name, "reward", title, about, name, f"visits of {name}", "neither")


METRICS = _Metrics(
    (metric.name, metric)
    for metric in (
        Metric("rms_error", "error", "RMS error",
               "How far the value estimates are from their target, in a typical state."),
        Metric("max_error", "error", "Largest error",
               "How far the value estimates are from their target, in the worst state."),
        Metric("q_error", "error", "Largest Q error",
               "How far the action values are from their target, for the worst action."),
        Metric("start_gap", "gap", "Start gap",
               "What the learnt policy loses against the best one, from the start."),
        Metric("current_gap", "gap", "Current gap",
               "What the learnt policy loses against the best one, from where the agent is."),
        Metric("weighted_gap", "gap", "Weighted gap",
               "What the learnt policy loses: the root mean square over states, weighted by μ."),
        Metric("regret", "reward", "Regret",
               "All that the agent has lost so far by its actions, exploration included.",
               "regret"),
        Metric("return", "reward", "Return",
               "What an episode really earned, exploration included. Higher is better.",
               "returns", "episodes", "higher", signed=True),
        Metric("reward", "reward", "Reward",
               "What a step really earned, on average. Higher is better.",
               "rewards", "steps", "higher", signed=True),
        Metric("total_reward", "reward", "Total reward",
               "All that the agent has earned so far, not discounted. Higher is better.",
               "rewards", "", "higher", signed=True),
        Metric("episode_steps", "reward", "Steps per episode",
               "How many steps an episode took, on average.",
               "ended", "episodes", "neither"),
        Metric("optimal_action", "reward", "Optimal action",
               "The share of moves that took an optimal action. Higher is better.",
               "optimal", "steps", "higher"),
    )
)  # fmt: skip

ERRORS, GAPS, REWARDS = (
    [name for name, metric in METRICS.items() if metric.kind == kind]
    for kind in ("error", "gap", "reward")
)

WEIGHTS = Option(
    "weights",
    "start",
    "μ, the weight of each state in the weighted gap",
    kind="word",
    words=("start", "occupancy", "uniform"),
)


def choose_metrics(names: str | Sequence[str] | None) -> list[str]:
    """The metrics with these names, in the order given. None or "all" is all of them."""
    if names is None:
        return list(METRICS)
    typed = [names] if isinstance(names, str) else names
    chosen = [name for text in typed for name in _split(str(text))]
    if not chosen:
        raise InputError(tr("Choose at least one metric."))
    for name in chosen:
        if name not in (*METRICS, *ON_REQUEST, "all") and not name.startswith(SHARE):
            raise unknown("metric", name, [*METRICS, *ON_REQUEST, f"{SHARE}STATE:ACTION"])
    usual = METRICS if "all" in chosen else ()
    return [name for name in dict.fromkeys([*usual, *chosen]) if name != "all"]


def _split(text: str) -> list[str]:
    """At each comma, but for those inside a share: a cell's name holds one."""
    names: list[str] = []
    for part in re.split("[,，]", text):
        word = plain(part).lower().replace("-", "_")
        if word.startswith(SHARE):
            names.append(SHARE + part.replace("：", ":").strip()[len(SHARE) :])
        elif names and names[-1].startswith(SHARE) and names[-1].count(":") < 2:
            names[-1] += f",{part.replace('：', ':').strip()}"
        else:
            names.append(word)
    return names


def share_of(name: str, mdp: MDP) -> int:
    """The pair that a share counts."""
    state, colon, action = name.removeprefix(SHARE).rpartition(":")
    if not colon:
        raise InputError(
            tr("Write {name!r} as share:STATE:ACTION, like share:A:left.", name=name[:60])
        )
    return mdp.pair_index(mdp.state_index(state), action)
