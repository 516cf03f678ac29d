"""Does an agent explore as it should?

Its choices are random, so a fault needs evidence that an ε-greedy agent would give about once in a
billion tries. Any way of breaking ties is allowed, and so is an ε that decays.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.checks.recording import Recording
from core.checks.results import Fault, conditions
from core.checks.rules import fraction
from core.language import tr

BILLION = math.log(1e9)

Play = Callable[..., Recording]  # a new agent plays: (trial, seed, **options)


class Choice(NamedTuple):
    """A choice among n actions, of which one was clearly the best."""

    s: int
    a: int
    best: int
    n: int
    opens: bool  # an episode

    @property
    def explores(self) -> bool:
        return self.a != self.best


Trials = Sequence[tuple[Recording, list[Choice]]]


def _choices(recording: Recording) -> list[Choice]:
    found, steps = [], recording.steps
    for t, step in enumerate(steps[1:], 1):
        row = recording.row(recording.before_act(t), step.s)
        # SARSA chooses before the update of its last move, so that must not be about this state.
        # And a stored policy need not follow a state's estimates until they have first changed.
        if steps[t - 1].s == step.s or row == recording.row(recording.tables[0], step.s):
            continue
        if len(row) > 1 and all(map(math.isfinite, row)):
            second, top = sorted(row)[-2:]
            if top - second > 1e-4 * (1 + abs(top)):
                found.append(Choice(step.s, step.a, row.index(top), len(row), steps[t - 1].last))
    return found


def _share(choices: Sequence[Choice]) -> float:
    return sum(choice.explores for choice in choices) / max(len(choices), 1)


def _by_chance(choices: Sequence[Choice]) -> float:
    """The share of random choices that would miss the best action."""
    return sum(1 - 1 / choice.n for choice in choices) / max(len(choices), 1)


def _surprise(choices: Sequence[Choice], p: float) -> float:
    """−ln of Chernoff's bound on a share this far from p. It is negative for a share below p."""
    share, p = _share(choices), min(max(p, 1e-12), 1 - 1e-12)
    divergence = sum(x * math.log(x / y) for x, y in ((share, p), (1 - share, 1 - p)) if x)
    return math.copysign(len(choices) * divergence, share - p)


def _excess(pairs: Sequence[tuple[Sequence[Choice], Sequence[Choice]]]) -> float:
    """By how many standard errors the first group of each pair explores more than the second."""
    excess = variance = 0.0
    for one, other in pairs:
        if one and other:
            p = _share([*one, *other])
            excess += len(one) * (_share(one) - p)
            variance += p * (1 - p) * len(one) * len(other) / (len(one) + len(other))
    return excess / math.sqrt(variance) if variance else 0.0


def _fault(
    recording: Recording, expected: float | None, got: float, seen: str, cause: str
) -> Fault:
    name, working = recording.trial.world.name, (conditions(recording), *seen.splitlines())
    return Fault(
        kind="exploring", world=name, expected=expected, got=got, cause=cause, working=working
    )


def check_exploring(recordings: Sequence[Recording], like: str, play: Play) -> Fault | str:
    """A fault, or else a note on what was seen."""
    every = [(recording, _choices(recording)) for recording in recordings]
    # An episode's first action may be random on purpose, as with exploring starts.
    trials = [(recording, [c for c in choices if not c.opens]) for recording, choices in every]
    pooled = [choice for _, choices in trials for choice in choices]
    if len(pooled) < 100:
        return tr("Its exploring was not checked: too few of its choices had one best action.")
    trend = _excess([(c[: len(c) // 4], c[len(c) // 2 :]) for _, c in trials])
    decays = trend > 3 or any(recording.epsilon_changed for recording in recordings)
    has_epsilon = all(
        fraction(recording.options.get("epsilon")) is not None for recording in recordings
    )

    for recording, choices in trials:
        if _surprise(choices, _by_chance(choices)) > BILLION:
            cause = tr(
                "It does worse than chance by its own estimates. Is argmin written for argmax, or "
                "the wrong row of Q read?"
            )
            return _rate_fault(recording, choices, cause)
    if like == "sarsa" and (stale := _stale_action(every)):
        return stale
    if not any(map(_ever_explores, recordings)):
        recording, choices = trials[0]
        optimistic = np.nan_to_num(recording.tables[0][~recording.mdp.terminal], nan=1).min() > 1
        if _ignores_epsilon(recording, play) if has_epsilon else not optimistic:
            cause = tr(
                "It never explores, so it can stay with a poor action for ever. With chance ε, "
                "act should return a random action."
            )
            return _rate_fault(recording, choices, cause)
        return tr("It always took an action with the highest estimate.")
    if (has_epsilon or not decays) and (neglected := _neglected_action(recordings, pooled)):
        return neglected
    if not has_epsilon:
        at_random = not decays and _surprise(pooled, _by_chance(pooled)) > -3
        if like != "q-learning" and at_random and not _settles(*trials[0], play):
            cause = tr(
                "It acts at random, whatever its estimates say, so its policy never improves."
            )
            return _rate_fault(*trials[0], cause)
        if decays:
            return tr("It explores less and less. It has no epsilon keyword to check that against.")
        return tr(
            "It explores as if ε were {epsilon:.2f}. It has no epsilon keyword to check that "
            "against.",
            epsilon=_share(pooled) / _by_chance(pooled),
        )
    if not decays and (wrong := _wrong_rate(trials, play)):
        return wrong
    if decays or any(_too_few(*trial) or _too_many(*trial) for trial in trials):
        return tr("It explores. Its ε seems to decay, so how often it does was not checked.")
    return tr("It explores as often as its ε says, over {choices:,} choices.", choices=len(pooled))


def _ever_explores(recording: Recording) -> bool:
    for t, step in enumerate(recording.steps):
        tables = (
            recording.before_act(t),
            recording.before_learn(t),
            recording.before_learn(max(t - 1, 0)),
        )
        if all(table[step.s, step.a] < max(recording.row(table, step.s)) for table in tables):
            return True
    return False


def _starts_higher(recording: Recording, choices: list[Choice], play: Play) -> bool:
    """Whether new agents explore more in their first moves, as under a quick decay of ε."""
    starts = (
        play(recording.trial._replace(steps=25), seed).filled(recording.default)
        for seed in range(100)
    )
    early = [choice for start in starts for choice in _choices(start) if not choice.opens]
    return _excess([(early, choices)]) > 3.5


def _has_schedule(recording: Recording) -> bool:
    """Whether it has settings such as eps_min or decay."""
    return len(recording.epsilons) > 1 or any(
        "decay" in name or "min" in name for name in recording.options
    )


def _ignores_epsilon(recording: Recording, play: Play) -> bool:
    """With the same random numbers, does it make the same moves at ε = 0.01 and at 0.99?"""
    short = recording.trial._replace(steps=30)
    return all(
        play(short, seed, epsilon=0.01).steps == play(short, seed, epsilon=0.99).steps
        for seed in range(10)
    )


def _settles(recording: Recording, choices: list[Choice], play: Play) -> bool:
    """Whether it explores less after many more moves, as under a slow schedule for ε."""
    # A schedule spreads its random choices evenly. An act that misreads Q does not.
    counts = Counter((c.s, c.best, c.a) for c in choices if c.explores)
    for (s, best, _), k in counts.items():
        group = [c for c in choices if c.explores and (c.s, c.best) == (s, best)]
        if k - len(group) / (group[0].n - 1) > 2.5 * math.sqrt(len(group)):
            return False
    later = play(recording.trial._replace(warm_up=20_000), 0).filled(recording.default)
    return _excess([(choices, [c for c in _choices(later) if not c.opens])]) > 3.5


def _too_many(recording: Recording, choices: list[Choice]) -> bool:
    """Exploring may pick among all the actions, or only among those that are not the best."""
    return _surprise(choices, recording.options["epsilon"]) > BILLION


def _too_few(recording: Recording, choices: list[Choice]) -> bool:
    return _surprise(choices, recording.options["epsilon"] * _by_chance(choices)) < -BILLION


def _wrong_rate(trials: Trials, play: Play) -> Fault | None:
    def always(rate: Callable[[float], float]) -> bool:
        """Whether, given ε, it could be exploring at this rate in every trial."""
        shares = (
            (c, rate(recording.options["epsilon"]) * _by_chance(c)) for recording, c in trials
        )
        return all(abs(_surprise(choices, p)) < 8 for choices, p in shares)

    for recording, choices in trials:
        epsilon = float(recording.options["epsilon"])
        too_many = _too_many(recording, choices)
        if not too_many and not _too_few(recording, choices):
            continue
        if (_settles if too_many else _starts_higher)(recording, choices, play):
            return None
        if always(lambda e: 1 - e) and not _ignores_epsilon(recording, play):
            cause = tr("It explores with chance 1 − ε. Is > written for < in the test of ε?")
        elif always(lambda e: 1):
            cause = tr(
                "It acts at random, whatever its estimates say. Does act ever reach its greedy "
                "branch, and does that read Q[s]?"
            )
        elif _ignores_epsilon(recording, play):
            cause = tr(
                "Its epsilon keyword has no effect. Is a number written into act, or another "
                "variable used for ε?"
            )
        elif too_many:
            cause = tr(
                "It explores too often. The number that is compared with ε must be uniform from 0 "
                "to 1 (rand, not randn), and otherwise act must take the best action of Q[s]."
            )
        elif _share(choices) > epsilon * _by_chance(choices) / 5 and not _has_schedule(recording):
            cause = tr(
                "It explores too seldom. With chance ε it should pick among all actions, each "
                "equally likely."
            )
        else:
            continue  # as after a decay that was over too soon to be seen
        return _rate_fault(recording, choices, cause)
    return None


def _rate_fault(recording: Recording, choices: list[Choice], cause: str) -> Fault:
    epsilon, share = fraction(recording.options.get("epsilon")), _share(choices)
    expected = None if epsilon is None else epsilon * _by_chance(choices)
    seen = tr(
        "It passed over its best action in {share:.0%} of {choices:,} choices.",
        share=share,
        choices=len(choices),
    )
    if expected is not None:
        seen += tr(
            "\nε-greedy with ε = {epsilon:g} would do so in about {expected:.0%}.",
            epsilon=epsilon,
            expected=expected,
        )
    return _fault(recording, expected, share, seen, cause)


def _neglected_action(recordings: Sequence[Recording], choices: list[Choice]) -> Fault | None:
    explored, recording = [choice for choice in choices if choice.explores], recordings[0]
    for a in range(max(choice.n for choice in choices)):
        chances = [1 / (c.n - 1) for c in explored if a != c.best and a < c.n]
        surprise = -sum(math.log(max(1 - p, 1e-3)) for p in chances)
        if surprise > BILLION and not any(choice.a == a for choice in explored):
            seen = tr(
                "It explored {explored:,} times, and never once with action {a}.",
                explored=len(explored),
                a=a,
            )
            cause = tr(
                "Exploring never picks action {a}. Check the range of the random action: "
                "np.random.randint(n) and random.randrange(n) give 0 to n − 1.",
                a=a,
            )
            return _fault(recording, sum(chances) / len(explored), 0.0, seen, cause)
    return None


def _stale_action(trials: Trials) -> Fault | None:
    """A SARSA agent that keeps its a′ into the next episode seems to explore more at the start."""
    for recording, choices in trials:
        groups: dict[int, tuple[list[Choice], list[Choice]]] = {}
        for choice in choices:
            groups.setdefault(choice.s, ([], []))[not choice.opens].append(choice)
        if _excess(list(groups.values())) > 6:
            first, later = (_share([c for c in choices if c.opens is x]) for x in (True, False))
            seen = tr(
                "It passed over its best action in {first:.0%} of episodes' first moves,\nbut in "
                "only {later:.0%} of other moves.",
                first=first,
                later=later,
            )
            cause = tr(
                "The a′ that it chose as one episode ended is played at the start of the next, in "
                "another state. Forget it in end_episode, which is called after a cut-off too."
            )
            return _fault(recording, later, first, seen, cause)
    return None
