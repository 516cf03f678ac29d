"""Wrong targets in TD, SARSA, Expected SARSA and Q-learning."""

from collections.abc import Callable
from typing import NamedTuple

from core.checks.rules import Rule, WrongTarget
from core.checks.styles import Batch, Due
from core.language import later


class Move(NamedTuple):
    """All that a one-step target might be made from, rightly or wrongly."""

    r: float
    gamma: float
    epsilon: float
    a: int
    old: float
    here: list[float]  # Q(s, ·) or V(s)
    ahead: list[float]  # Q(s′, ·) or V(s′), as the table has them even if s′ is terminal
    whole_row: list[float]  # with the actions that s′ does not offer
    done: bool
    cut_off: bool
    right: float  # the right target

    @property
    def future(self) -> float:
        """The right estimate of what follows."""
        return (self.right - self.r) / self.gamma if self.gamma else 0.0

    @property
    def mean(self) -> float:
        return sum(self.ahead) / len(self.ahead)

    @property
    def right_if_done(self) -> list[float]:
        """For a mistake that a separate branch for `done` would not share."""
        return [self.r] * self.done

    @property
    def best_here(self) -> int:
        return self.here.index(max(self.here))

    def next_value(self, a: int) -> float:
        return self.ahead[min(a, len(self.ahead) - 1)]

    def using(self, future: float) -> float:
        return self.r if self.done else self.r + self.gamma * future

    def expectation(self, greedy: float, other: float) -> float:
        """The sum over a′ with these weights, for one greedy action and for each other action."""
        return (greedy - other) * max(self.ahead) + other * sum(self.ahead)


def _one_step(
    formula: str, cause: str, target: Callable[[Move], float | list[float]]
) -> WrongTarget:
    """`target` gives a number, or several of which any may be used, or none for no update."""

    def due(batch: Batch, rule: Rule) -> list[Due]:
        recording, table, found = batch.recording, batch.before, []
        for t, entry, rights in batch.due:
            s, a, r, s2, done, last, _ = recording.steps[t]
            rows = recording.row(table, s), recording.row(table, s2), table[s2].tolist()
            known = r, recording.mdp.gamma, rule.epsilon or 0.0, a, table.item(entry), *rows
            made = [target(Move(*known, done, last and not done, right)) for right in rights]
            if flat := [x for one in made for x in (one if isinstance(one, list) else [one])]:
                found.append(Due(t, entry, tuple(flat)))
        return found

    return WrongTarget(formula, cause, due)


# In a formula, {next} stands for the right estimate of what follows, such as max Q(s′, ·).
ANY_TD = [
    _one_step(
        "r + {next}", later("The discount γ is missing from the target."), lambda m: m.r + m.future
    ),
    _one_step("γ {next}", later("The reward is missing from the target."), lambda m: m.right - m.r),
    _one_step(
        "γ (r + {next})",
        later("The reward is discounted too. γ multiplies only the next state's estimate."),
        lambda m: [m.gamma * (m.r + m.future), *m.right_if_done],
    ),
    _one_step(
        "r − γ {next}",
        later("The next state's estimate is subtracted, and should be added."),
        lambda m: m.using(-m.future),
    ),
    _one_step(
        "r + γ² {next}",
        later("The discount γ is applied twice."),
        lambda m: m.using(m.gamma * m.future),
    ),
    _one_step(
        "r + γ ({next} − old) + old",
        later("A bracket is misplaced, so γ multiplies the old estimate too."),
        lambda m: [m.right + (1 - m.gamma) * m.old, *m.right_if_done],
    ),
    _one_step(
        "",
        later(
            "It learns nothing from the move that ends an episode. When done is true, update "
            "toward r alone."
        ),
        lambda m: [] if m.done else m.right,
    ),
    _one_step(
        "0",
        later(
            "The last reward of an episode is lost. When done is true, only the next state's "
            "estimate is 0, and the target is r."
        ),
        lambda m: 0.0 if m.done else m.right,
    ),
    _one_step(
        "r + γ {next}",
        later(
            "It uses its estimate of a terminal state, which is not 0. When done is true, the "
            "target is r alone."
        ),
        lambda m: (
            [
                m.r + m.gamma * x
                for x in (
                    *m.ahead,
                    m.mean,
                    m.expectation(1 - m.epsilon, 0) + m.epsilon * m.mean,
                )
            ]
            if m.done
            else m.right
        ),
    ),
    _one_step(
        "r",
        later(
            "It takes a cut-off for the end. The next state is not terminal, so its estimate "
            "still counts."
        ),
        lambda m: m.r if m.cut_off else m.right,
    ),
    _one_step(
        "r + γ × old",
        later(
            "The target uses the estimate that is being updated, and not the next state's. Is s "
            "written for s2?"
        ),
        lambda m: m.using(m.old),
    ),
    _one_step(
        "r + γ {next} − {next} + old",
        later(
            "It subtracts the next state's estimate. The error is the target minus the old value "
            "of the entry that is being updated."
        ),
        lambda m: m.right - m.future + m.old,
    ),
    _one_step(
        "r + γ × old − {next} + old",
        later(
            "The two states have changed places. The error is r + γ × (the next estimate) − (the "
            "old estimate)."
        ),
        lambda m: m.r + (1 + m.gamma) * m.old - m.future,
    ),
]
ANY_CONTROL = [
    _one_step(
        "r + γ max Q(s′, ·)",
        later("The target takes the best next action. That is Q-learning."),
        lambda m: m.using(max(m.ahead)),
    ),
    _one_step(
        "r + γ Q(s′, a)",
        later("The target uses the action just taken, a, in the next state as well."),
        lambda m: m.using(m.next_value(m.a)),
    ),
    _one_step(
        "r + γ max Q(s, ·)",
        later(
            "The target looks at the state just left, and not at the next one. Is s written for s2?"
        ),
        lambda m: m.using(max(m.here)),
    ),
    _one_step(
        "r + γ min Q(s′, ·)",
        later("The target takes the worst next action."),
        lambda m: m.using(min(m.ahead)),
    ),
    _one_step(
        "r + γ Q(s′, argmax Q(s, ·))",
        later(
            "The next action is the best one of the state just left, and not of the next state. "
            "Is s written for s2?"
        ),
        lambda m: m.using(m.next_value(m.best_here)),
    ),
    _one_step(
        later("r + γ × the last action's number"),
        later(
            "The target uses an action's number, and not its value. max() of a dict gives its "
            "largest key: use .values()."
        ),
        lambda m: m.using(len(m.ahead) - 1),
    ),
    _one_step(
        "r + γ argmax Q(s′, ·)",
        later("The target uses the number of the best action (argmax), and not its value (max)."),
        lambda m: m.using(m.ahead.index(max(m.ahead))),
    ),
    _one_step(
        "r + γ mean Q(s′, ·)",
        later(
            "The target takes the plain mean of the next actions' values, as if all were equally "
            "likely."
        ),
        lambda m: m.using(m.mean),
    ),
    _one_step(
        "r + γ Σ Q(s′, ·)",
        later("The target adds up the next actions' values."),
        lambda m: m.using(sum(m.ahead)),
    ),
    _one_step(
        "r + γ max(0, Q(s′, ·))",
        later(
            "The search for the maximum starts from 0, so it is wrong when all the values are "
            "negative."
        ),
        lambda m: m.using(max(0, *m.ahead)),
    ),
    _one_step(
        later("r + γ max Q(s′, tried)"),
        later(
            "The maximum leaves out the actions that have not been tried. Their first estimates "
            "count too."
        ),
        lambda m: m.using(max(filter(None, m.ahead), default=0)),
    ),
    _one_step(
        later("r + γ max Q(s′, all but the last)"),
        later("The maximum leaves out the last action."),
        lambda m: m.using(max(m.ahead[:-1] or m.ahead)),
    ),
    _one_step(
        later("r + γ max Q(s′, any)"),
        later(
            "The maximum includes actions that the next state does not offer. Name `actions` in "
            "the constructor to get each state's own list."
        ),
        lambda m: m.using(max(m.whole_row)),
    ),
]
REWARD_ALONE = _one_step(
    "r",
    later(
        "The target is the reward alone, with no estimate of the next state. Is the test of done "
        "the wrong way round?"
    ),
    lambda m: [m.r, *(m.r + m.gamma * x for x in m.ahead if m.done)],
)
SAMPLED = _one_step(
    "r + γ Q(s′, a′)",
    later(
        "The target uses the value of a single next action, which is not always the best. If that "
        "action is drawn as act draws it, this is SARSA."
    ),
    lambda m: [m.using(x) for x in m.ahead],
)
SARSA = [
    _one_step(
        "r + γ Q(s, a′)",
        later(
            "The target looks at the state just left, and not at the next one. Is s written for s2?"
        ),
        lambda m: [m.using(x) for x in m.here],
    ),
    _one_step(
        later("r + γ Q(s′, another action)"),
        later(
            "The a′ in the target is not the action that it then takes. Choose a′ once, keep it, "
            "and return it from the next act."
        ),
        lambda m: [m.using(x) for x in m.ahead],
    ),
]
EXPECTED_SARSA = [
    _one_step(
        "r + γ Σ π(· | s) Q(s′, ·)",
        later(
            "The chances are those of the state just left. They must be those of the next state."
        ),
        lambda m: m.using((1 - m.epsilon) * m.next_value(m.best_here) + m.epsilon * m.mean),
    ),
    _one_step(
        "r + γ mean π Q(s′, ·)",
        later("It takes the mean of π × Q. The chances already add up to 1, so take the sum."),
        lambda m: m.using(m.future / len(m.ahead)),
    ),
    _one_step(
        "r + γ Σ p Q(s′, ·)",
        later(
            "The greedy action's chance is taken as 1 − ε. Exploring can pick it too, so it is 1 "
            "− ε + ε/n."
        ),
        lambda m: m.using(m.expectation(1 - m.epsilon, m.epsilon / len(m.ahead))),
    ),
    _one_step(
        "r + γ Σ p Q(s′, ·)",
        later(
            "The chance ε is shared among the other actions only. ε-greedy shares it among all n, "
            "the greedy one included."
        ),
        lambda m: m.using(m.expectation(1 - m.epsilon, m.epsilon / max(len(m.ahead) - 1, 1))),
    ),
    _one_step(
        "r + γ Σ p Q(s′, ·)",
        later("Each action gets the chance ε, and should get ε/n."),
        lambda m: m.using(m.expectation(1, m.epsilon)),
    ),
    _one_step(
        "r + γ (1 − ε) max Q(s′, ·)",
        later("The exploring part of the sum, ε × mean Q(s′, ·), is missing."),
        lambda m: m.using(m.expectation(1 - m.epsilon, 0)),
    ),
    _one_step(
        "r + γ Σ p Q(s′, ·)",
        later("ε and 1 − ε have changed places in the sum."),
        lambda m: m.using(m.epsilon * max(m.ahead) + (1 - m.epsilon) * m.mean),
    ),
    _one_step(
        "r + γ Σ p Q(s′, ·)",
        later("When actions tie for the best, each gets the whole 1 − ε. They must share it."),
        lambda m: m.using(
            m.future + (1 - m.epsilon) * (m.ahead.count(max(m.ahead)) - 1) * max(m.ahead)
        ),
    ),
]


def discounting_by(gamma: float, cause: str) -> WrongTarget:
    return _one_step(f"r + {gamma} {{next}}", cause, lambda m: m.r + gamma * m.future)
