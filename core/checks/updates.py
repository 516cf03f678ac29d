"""Are an agent's updates right? If not, which is the first wrong one, and why?"""

import math
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from core.checks import rules
from core.checks.mistakes import wrong_targets
from core.checks.mistakes.steps import WRONG_STEPS
from core.checks.recording import ABSENT, Recording
from core.checks.rules import Outcome, Rule, fits, outcomes, right_rules
from core.checks.styles import Batches
from core.language import tr
from core.text import setting


class Right(NamedTuple):
    rule: Rule
    updates: int  # that were large enough to tell


class Wrong(NamedTuple):
    right: Rule
    outcome: Outcome  # the first that differs
    cause: str
    mistaken: tuple[Rule, Outcome] | None = None  # a rule that gives the agent's number there
    certain: bool = False  # the cause accounts for every update


class Unchecked(NamedTuple):
    reason: str


def check_updates(recording: Recording, like: str) -> tuple[Right | Wrong | Unchecked, Recording]:
    """The finding, and the recording with its absent entries as they were taken to be."""
    assumed = recording.filled(recording.default)
    finding = _judge(Batches(assumed, like))
    lacks_entries = (recording.tables[0] == ABSENT).any()
    settled = isinstance(finding, Right) or (isinstance(finding, Wrong) and finding.certain)
    if settled or not lacks_entries:
        return finding, assumed
    # A dict may hide its first estimates, as in Q.get(key, 1.0). Judge by what it does hold.
    unknown = recording.filled(math.nan)
    return _judge(Batches(unknown, like)), unknown


def _judge(batches: Batches) -> Right | Wrong | Unchecked:
    candidates = []
    for rule in right_rules(batches):
        if fits(batches, rule):
            return Right(rule, sum(map(rules.telling, outcomes(batches, rule))))
        candidates.append(rule)
    candidates.sort(key=lambda rule: _misses(batches, rule))
    if structural := _wrong_entry(batches, candidates[0]):
        return structural
    for mistaken in _mistaken_rules(batches, candidates):
        if fits(batches, mistaken):
            miscounts = mistaken.step and mistaken.step.counts and not mistaken.target
            if miscounts and batches.like != "mc":
                break  # only Monte Carlo promises the mean. For the others it is one more schedule
            return _blaming(batches, mistaken)._replace(certain=True)
    return _other_settings(batches, candidates) or _best_guess(batches, candidates[0])


def _misses(batches: Batches, rule: Rule) -> int:
    return sum(len(outcome.wrong) for outcome in islice(outcomes(batches, rule), 100))


def _first_wrong(batches: Batches, rule: Rule) -> tuple[int, Outcome]:
    return next((i, outcome) for i, outcome in enumerate(outcomes(batches, rule)) if outcome.wrong)


def _mistaken_rules(batches: Batches, right: list[Rule]) -> Iterator[Rule]:
    """Rules with one mistake, and then with two."""
    targets = wrong_targets(batches.like)
    yield from (rule._replace(target=target) for target, rule in product(targets, right))
    yield from (rule._replace(step=step) for step, rule in product(WRONG_STEPS, right))
    for target, step, rule in product(targets, WRONG_STEPS, right[:2]):
        yield rule._replace(target=target, step=step)


def _blaming(batches: Batches, mistaken: Rule) -> Wrong:
    right = mistaken._replace(target=None, step=None)
    if mistaken.step and mistaken.step.counts:
        right = right._replace(alpha=None)
    if mistaken.target and mistaken.target.first_visit:
        right = right._replace(style=right.style._replace(first_visit=True))
    i, outcome = _first_wrong(batches, right)
    cause = tr(" Also: ").join(tr(m.cause) for m in (mistaken.target, mistaken.step) if m)
    return Wrong(
        right, outcome, cause, (mistaken, next(islice(outcomes(batches, mistaken), i, None)))
    )


def _wrong_entry(batches: Batches, rule: Rule) -> Wrong | None:
    """Mistakes in which entries change, and not in the numbers."""
    recording, every = batches.recording, batches.of(rule.style, rule.epsilon)
    changing, name = [batch for batch in every if batch.changed], recording.table
    due = [(batch, recording.steps[batch.due[0].t]) for batch in changing if len(batch.due) == 1]
    live = ~recording.mdp.terminal
    if not changing:
        cause = tr(
            "self.{name} never changes. Is the new value stored in it, and not in a copy or a "
            "local variable? Does it hold floats, and not integers?",
            name=name,
        )
    elif live.sum() > 1 and all((b.after[live] == b.after[live][0]).all() for b in changing):
        cause = tr(
            "Every state changes at once. A table made as [row] * n_states holds the same row "
            "many times: make a new row for each state."
        )
    elif batches.like == "mc" or len(due) < 10:
        return None
    elif recording.default.shape[1] > 1 and all(
        len(set(recording.row(b.after, step.s))) == 1 for b, step in due
    ):
        cause = tr("Every action of the state changes at once. Is Q[s] written for Q[s][a]?")
    elif all(s == step.s2 for batch, step in due for s, _ in batch.changed):
        cause = tr(
            "It updates the next state's entry. The entry to update is that of the state just "
            "left, s."
        )
    else:
        return None
    return Wrong(rule, _first_wrong(batches, rule)[1], cause, certain=True)


def _other_settings(batches: Batches, right: list[Rule]) -> Wrong | Unchecked | None:
    """The right rule, but with an α or ε that is not the one given, or that is not constant."""
    for rule in right_rules(batches, infer=True):
        if fits(batches, rule):
            alpha, epsilon = (rules.keyword(batches, name) for name in ("alpha", "epsilon"))
            name, used, given = "epsilon", rule.epsilon, epsilon
            if alpha is not None and rule.alpha is not None and abs(rule.alpha - alpha) > 1e-5:
                name, used, given = "alpha", rule.alpha, alpha
            cause = tr(
                "It was given {name}={given}, but its updates use {used}. Is a number written "
                "into the code, or another variable used for {name}?",
                name=name,
                given=setting(given),
                used=setting(used),
            )
            told = rule._replace(
                alpha=rule.alpha and (alpha or rule.alpha),
                epsilon=rule.epsilon if rule.epsilon is None or epsilon is None else epsilon,
            )
            told = told if told in right else right[0]
            i, outcome = _first_wrong(batches, told)
            shown = next(islice(outcomes(batches, rule), i, None), None)
            return Wrong(told, outcome, cause, shown and (rule, shown), certain=True)
    for rule in right:
        if rules.falls(rules.implied_alphas(batches, rule.style, rule.epsilon)):
            return Unchecked(
                tr(
                    "Its step size falls over time, and is not 1/n. Check it with a constant step "
                    "or 1/n."
                )
            )
        if rule.epsilon is not None and rules.falls(rules.implied_epsilons(batches, rule.alpha)):
            return Unchecked(tr("The ε in its target falls over time. Check it with a constant ε."))
    if batches.recording.epsilon_changed and batches.like == "expected-sarsa":
        return Unchecked(tr("Its ε changes over time. Check it with a constant ε."))
    return None


def _best_guess(batches: Batches, rule: Rule) -> Wrong:
    """No known mistake accounts for everything. Say what can be seen in the wrong updates."""
    recording = batches.recording
    wrong = [outcome for outcome in outcomes(batches, rule) if outcome.wrong]
    first, misses = wrong[0], _misses(batches, rule)
    for mistaken in _mistaken_rules(batches, [rule]):
        if not (mistaken.target and mistaken.step) and _misses(batches, mistaken) < misses / 5:
            found = _blaming(batches, mistaken)
            if found.mistaken and not found.mistaken[1].wrong:
                return found._replace(
                    cause=tr(
                        "{cause} That does not explain every update, so there may be more.",
                        cause=found.cause,
                    )
                )
    moves = [[recording.steps[t] for t in outcome.batch.times] for outcome in wrong]
    ends = [steps[-1] for steps in moves if steps]
    if ends and all(step.last and not step.done for step in ends):
        cause = tr(
            "It goes wrong only at a cut-off. Look at end_episode, and at what is kept from one "
            "episode to the next."
        )
    elif any(
        step.last and not step.done for step in recording.steps[: first.batch.times.stop][-2:]
    ):
        cause = tr(
            "It first goes wrong at a cut-off. Does end_episode forget what was kept from the "
            "episode?"
        )
    elif batches.like != "mc" and all(step.done for step in ends):
        cause = tr("It goes wrong only when done is true. There the target is r alone.")
    elif first.wrong[0] not in first.expected:
        cause = tr(
            "It changes an entry that this move says nothing about. Check the indices, and what "
            "is kept from earlier moves."
        )
    elif batches.like != "mc" and not any(step.done for step in ends):
        cause = tr("It is right when done is true, so look at how the target uses the next state.")
    else:
        cause = tr(
            "This is none of the usual mistakes. Work through your update with these numbers."
        )
    return Wrong(rule, first, cause)
