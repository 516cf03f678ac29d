"""Wrong returns, and wrong visits, in Monte Carlo."""

from collections.abc import Callable
from itertools import accumulate

from core.checks.rules import Rule, WrongTarget
from core.checks.styles import Batch, Due, visits
from core.language import later, tr


def _returns(rewards: list[float], gamma: float) -> list[float]:
    return list(accumulate(reversed(rewards), lambda G, r: r + gamma * G))[::-1]


def _returning(
    formula: str, cause: str, returns: Callable[[list[float], float], list[float]]
) -> WrongTarget:
    def due(batch: Batch, rule: Rule) -> list[Due]:
        recording = batch.recording
        targets = returns([recording.steps[t].r for t in batch.times], recording.mdp.gamma)
        return visits(recording, batch.times, targets, rule.style) if batch.due else []

    return WrongTarget(formula, cause, due)


def _over(times: Callable[[Batch], range]) -> Callable[[Batch, Rule], list[Due]]:
    """Learning from these steps as if they were one whole episode."""

    def due(batch: Batch, rule: Rule) -> list[Due]:
        recording, span = batch.recording, times(batch)
        targets = _returns([recording.steps[t].r for t in span], recording.mdp.gamma)
        return visits(recording, span, targets, rule.style)

    return due


def _since_done(batch: Batch) -> range:
    steps, first = batch.recording.steps, batch.times.start
    while first and not steps[first - 1].done:
        first -= 1
    return range(first, batch.times.stop) if steps[batch.times[-1]].done else range(0)


def _last_visits(batch: Batch, rule: Rule) -> list[Due]:
    return list({visit.entry: visit for visit in sorted(batch.due)}.values())


def _first_of_state(batch: Batch, rule: Rule) -> list[Due]:
    return list({visit.entry[0]: visit for visit in sorted(batch.due, reverse=True)}.values())


MONTE_CARLO = [
    _returning(
        later("the plain sum of the rewards"),
        later("The discount γ is missing from the return."),
        lambda R, g: _returns(R, 1),
    ),
    _returning(
        "r",
        later(
            "The target is the one reward, and not the return: all the rewards from there to the "
            "end."
        ),
        lambda R, g: R,
    ),
    _returning(
        later("the return from the episode's start"),
        later(
            "Every visit gets the return of the whole episode. It should get only the rewards "
            "that follow it."
        ),
        lambda R, g: _returns(R, g)[:1] * len(R),
    ),
    _returning(
        later("the rewards so far"),
        later(
            "The return is added up forward, so it holds the rewards before the visit. Go through "
            "the episode backward."
        ),
        lambda R, g: _returns(R[::-1], g)[::-1],
    ),
    _returning(
        "γ G",
        later("The first reward is discounted too. The step backward is G = r + γ G."),
        lambda R, g: [g * G for G in _returns(R, g)],
    ),
    _returning(
        later("γ × the plain sum of the rewards"),
        later("γ multiplies the reward and not the rest. The step backward is G = r + γ G."),
        lambda R, g: [g * G for G in _returns(R, 1)],
    ),
    _returning(
        "γ^t G",
        later("The discount counts from the start of the episode. It should count from the visit."),
        lambda R, g: [g**t * G for t, G in enumerate(_returns(R, g))],
    ),
    _returning(
        later("the rewards, the last discounted least"),
        later(
            "The discount counts back from the end of the episode. It should count forward from "
            "the visit."
        ),
        lambda R, g: _returns([r * g**k for k, r in enumerate(R[::-1])][::-1], 1),
    ),
    _returning(
        later("the next step's return"),
        later("The return leaves out the reward of the move itself. Add r to G before the update."),
        lambda R, g: [*_returns(R, g)[1:], 0.0],
    ),
    WrongTarget(
        later("the return after the last visit"),
        later(
            "It learns from the last visit, and not the first. Going backward, the first one that "
            "you meet is the last that happened."
        ),
        _last_visits,
        first_visit=True,
    ),
    WrongTarget(
        "G",
        later(
            "It counts the first visit to a state. For Q, it must count the first visit to each "
            "state and action."
        ),
        _first_of_state,
        first_visit=True,
    ),
    WrongTarget(
        "G",
        later("It leaves out the last move of the episode."),
        lambda batch, rule: [u for u in batch.due if u.t != batch.times[-1]],
    ),
    WrongTarget(
        "G",
        later("It leaves out the first move of the episode. Does a backward loop stop short of 0?"),
        lambda batch, rule: [u for u in batch.due if u.t != batch.times[0]],
    ),
    WrongTarget(
        later("the rewards up to the cut-off"),
        later(
            "It learns from an episode that was cut off, whose returns are incomplete and so "
            "biased. Learn only if the last move had done=True, and otherwise just forget the "
            "episode."
        ),
        _over(lambda batch: batch.times),
    ),
    WrongTarget(
        later("a return across episodes"),
        later(
            "The moves of an episode that was cut off are kept, and joined to the next one. "
            "Forget them in end_episode."
        ),
        _over(_since_done),
    ),
    WrongTarget(
        later("a return across episodes"),
        later("The list of moves is never emptied, so old episodes are learnt from again."),
        _over(lambda batch: range(batch.times.stop)),
    ),
]


def discounting_by(gamma: float, cause: str) -> WrongTarget:
    return _returning(tr("G with γ = {gamma}", gamma=gamma), cause, lambda R, _: _returns(R, gamma))
