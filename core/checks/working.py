"""A wrong update, written out beside the right one."""

import re

from core.checks.mistakes.steps import RIGHT_STEP
from core.checks.recording import Recording
from core.checks.results import Fault, conditions
from core.checks.rules import Operands, Outcome, Rule
from core.checks.styles import Entry
from core.checks.updates import Wrong
from core.language import later, tr
from core.text import total

TITLES = {
    "td": "TD(0)",
    "mc": later("Monte Carlo"),
    "sarsa": "SARSA",
    "expected-sarsa": later("Expected SARSA"),
    "q-learning": "Q-learning",
}
NEXT = {
    "td": "V(s′)",
    "sarsa": "Q(s′, a′)",
    "expected-sarsa": "Σ π Q(s′, ·)",
    "q-learning": "max Q(s′, ·)",
}


def fault_of(wrong: Wrong, like: str, agent: str) -> Fault:
    outcome, batch = wrong.outcome, wrong.outcome.batch
    recording, entry = batch.recording, outcome.wrong[0]
    updates = outcome.updates.get(entry, [])
    t = updates[0].t if updates else max(batch.times.stop - 1, 0)
    name, old, got = _name(recording, entry), batch.before.item(entry), batch.after.item(entry)
    expected = outcome.expected.get(entry, old)

    lines = _episode(outcome) if like == "mc" else _move(outcome, t, like)
    lines += [
        "",
        tr(
            "{right} gives {name} = {expected}",
            right=_title(wrong.right, like),
            name=name,
            expected=_number(expected),
        ),
    ]
    lines += _calculation(wrong.right, outcome, entry, like)
    if like == "expected-sarsa" and updates and not recording.steps[t].done:
        row, e = recording.row(batch.before, recording.steps[t].s2), wrong.right.epsilon or 0.0
        mixed = f"{1 - e:g} × {_term(max(row))} + {e:g} × {_term(sum(row) / len(row))}"
        lines += [tr("  where Σ π Q(s′, ·) = (1 − ε) max + ε mean = {mixed}", mixed=mixed)]
    lines += [tr("{agent} gives {name} = {got}", agent=agent, name=name, got=_number(got))]
    if wrong.mistaken is not None:
        lines += _calculation(*wrong.mistaken, entry, like)
    elif got == old:
        lines += [tr("  no update")]
    elif len(updates) == 1 and updates[0].alpha:
        u = updates[0]._replace(target=old + (got - old) / updates[0].alpha)
        lines += [
            tr("  as if its target were {target}", target=_number(u.target)),
            _step(wrong.right, u),
        ]
    if stray := [e for e in outcome.wrong if e != entry and e not in outcome.expected]:
        changes = [
            tr("{entry} to {new}", entry=_name(recording, e), new=_number(batch.after.item(e)))
            for e in stray[:3]
        ]
        lines += [
            tr("  it also changes {changes}", changes=", ".join(changes) + ", …" * (len(stray) > 3))
        ]

    mdp, (s, a) = recording.mdp, entry
    a = a if recording.table == "Q" else recording.steps[t].a if recording.steps[t].s == s else -1
    return Fault(
        kind="update",
        world=recording.trial.world.name,
        step=t + 1,
        state=mdp.states[s],
        action=None if a < 0 else mdp.action_name(mdp.pairs(s)[a]),
        expected=expected,
        got=got,
        cause=wrong.cause,
        working=(conditions(recording), *lines),
    )


def _title(rule: Rule, like: str) -> str:
    if like != "mc":
        return tr(TITLES[like])
    return tr("First-visit Monte Carlo" if rule.style.first_visit else "Every-visit Monte Carlo")


def _number(x: float) -> str:
    return f"{x:z.6g}".replace("nan", "?")


def _term(x: float) -> str:
    return f"({_number(x)})" if x < 0 else _number(x)


def _name(recording: Recording, entry: Entry) -> str:
    mdp, (s, a) = recording.mdp, entry
    if recording.table == "V":
        return f"V({mdp.states[s]})"
    return f"Q({mdp.states[s]}, {mdp.action_name(mdp.pairs(s)[a])})"


def _move(outcome: Outcome, t: int, like: str) -> list[str]:
    recording = outcome.batch.recording
    mdp, step, lines = recording.mdp, recording.steps[t], [str(recording.attempt(t))]
    if step.last and not step.done:
        lines.append(tr("The episode is cut off here."))
    elif like == "sarsa" and not step.done:
        a2 = mdp.action_name(mdp.pairs(step.s2)[recording.steps[t + 1].a])
        lines.append(tr("The action that it takes next is a′ = {a2}.", a2=a2))
    if not step.done:
        row = list(enumerate(recording.row(outcome.batch.before, step.s2)))
        values = [f"{_name(recording, (step.s2, a))} = {_number(x)}" for a, x in row[:8]]
        lines.append(tr("Before it: {values}", values=", ".join(values) + ", …" * (len(row) > 8)))
    return lines


def _episode(outcome: Outcome) -> list[str]:
    recording, times = outcome.batch.recording, outcome.batch.times
    last = recording.steps[times[-1]]
    shown = [f"  {recording.attempt(t)}" for t in times]
    if len(shown) > 9:
        shown[6:-2] = ["  …"]
    head = later("Episode {n}:" if last.done else "Episode {n}, which is cut off:")
    return [tr(head, n=last.episode), *shown]


def _calculation(rule: Rule, outcome: Outcome, entry: Entry, like: str) -> list[str]:
    updates, lines = outcome.updates.get(entry, []), []
    for u in updates[:3]:
        lines += [
            tr("  target = {working}", working=_target(rule, outcome, u, like)),
            _step(rule, u),
        ]
    if len(updates) > 3:
        lines.append(tr("  and so on, for {updates} visits in all", updates=len(updates)))
    return lines or [tr("  no update")]


def _target(rule: Rule, outcome: Outcome, u: Operands, like: str) -> str:
    recording = outcome.batch.recording
    step, gamma, result = recording.steps[u.t], recording.mdp.gamma, _number(u.target)
    if like == "mc":
        if rule.target is not None and rule.target.formula != "G":
            return f"{tr(rule.target.formula)} = {result}"
        times = range(u.t, outcome.batch.times.stop)
        weights = ["", f"{gamma:g} × ", *(f"{gamma:g}^{k} × " for k in range(2, len(times)))]
        terms = [w + _term(recording.steps[t].r) for w, t in zip(weights, times, strict=False)]
        terms += ["…"] * (not recording.steps[times[-1]].done)
        return (
            tr("G from step {t}", t=u.t + 1)
            + f" = {total(terms, 5)}" * (len(terms) > 1)
            + f" = {result}"
        )
    right = "r" if step.done else "r + γ {next}"
    same = any(u.target in due.targets for due in outcome.batch.due if due.t == u.t)
    formula = (right if rule.target is None or same else tr(rule.target.formula)).format(
        next=NEXT[like]
    )
    if formula.startswith("r + γ ") and not formula.endswith("+ old") and gamma:
        formula += f" = {_number(step.r)} + {gamma:g} × {_term((u.target - step.r) / gamma)}"
    formula = re.sub(r"\bold\b", tr("old"), formula)
    return result if formula == result else f"{formula} = {result}"


def _step(rule: Rule, u: Operands) -> str:
    formula = RIGHT_STEP if rule.step is None else rule.step.formula
    numbers = {name: _term(value) for name, value in u._asdict().items()}
    if rule.alpha is None:
        numbers["alpha"] = f"1/{u.n}"
    symbols = dict.fromkeys(numbers, "n") | {"old": tr("old"), "target": tr("target"), "alpha": "α"}
    filled = re.sub(r"(^|\()\((-[^()]*)\)", r"\1\2", formula.format(**numbers))  # not ((-2) − 1)
    parts = formula.format(**symbols), filled, _number(rule.new(u))
    return tr("  new    = {working}", working=" = ".join(dict.fromkeys(parts)))
