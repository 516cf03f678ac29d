"""The tables that `valuelab run` prints."""

from dataclasses import replace
from typing import TYPE_CHECKING

from core.engine.report import about
from core.language import later, tr
from core.text import fixed
from tui.cli.output import heading, print_table
from tui.wording import errors_against, policies, unscored, world_heading

if TYPE_CHECKING:
    from core import Report, Run, Setup


def print_reports(setup: "Setup", runs: list["Run"]) -> None:
    """Runs that end on either side of a change are in different worlds, so they are set apart."""
    for i, to_come in enumerate(dict.fromkeys(len(run.world.changes) for run in runs)):
        together = [run for run in runs if len(run.world.changes) == to_come]
        print(end="\n" * bool(i))
        _print_together(replace(setup, world=together[0].world), together)


def _print_together(setup: "Setup", runs: list["Run"]) -> None:
    reports = [run.report() for run in runs]
    parts = policies(setup, any(run.learner.follows_policy for run in runs))
    parts.append(tr("seed {seed}", seed=setup.seed))
    print(heading(world_heading(setup.world), f", {', '.join(parts)}\n"))
    _print_values(setup, reports)
    print()
    counts = tr("steps"), tr("episodes"), tr("mean length"), tr("cut off")
    header = tr("learner"), "α", *counts, tr("max error"), tr("rms error"), tr("start gap")
    rows = [
        (
            r.learner,
            r.step_size or "",
            f"{r.steps:,}",
            f"{r.episodes:,}",
            "" if r.episode_steps is None else about(r.episode_steps),
            f"{r.truncated:,}",
            *((tr("diverged"),) * 2 if r.diverged else map(_cell, (r.max_error, r.rms_error))),
            _cell(r.start_gap),
        )
        for r in reports
    ]
    print_table(header, rows, "<<>>>>>>>")
    print()
    for sentence in errors_against([(r.learner, r.target) for r in reports]):
        print(sentence)
    for r in reports:
        if r.optimal_error is not None:
            far = later("{name} is at most {v:short} from V* and {q:short} from Q*.")
            print(tr(far, name=r.learner, v=r.optimal_error, q=r.optimal_q_error))
    for note in dict.fromkeys(note for r in reports for note in r.notes):
        print(note)


def _print_values(setup: "Setup", reports: list["Report"]) -> None:
    mdp = setup.world.mdp
    states = [name for name, end in zip(mdp.states, mdp.terminal.tolist(), strict=True) if not end]
    columns: list[tuple[str, list[str]]] = [(tr(setup.world.layout.noun), states)]
    shown = None
    for i, r in enumerate(reports):
        if r.exact is not None and r.exact != shown:
            columns.append((tr(mdp.exact), [fixed(r.exact[s]) for s in states]))
            shown = r.exact
        if r.values is not None and r.exact is not None:
            values = [fixed(r.values[s]) for s in states]
            errors = {s: fixed(_minus(r.values[s], r.exact[s]), sign=True) for s in states}
            errors |= {s: unscored(r.visits and r.visits[s]) for s in r.unreachable}
            columns += [(r.learner, values), (tr("error"), list(errors.values()))]
        if r.policy is not None:
            moves = [
                r.policy[s] if r.visits is None or r.visits[s] else tr("untried") for s in states
            ]
            columns.append((tr("action") if r.values else r.learner, moves))
        same_episodes = i + 1 < len(reports) and reports[i + 1].visits == r.visits
        if r.visits is not None and not same_episodes:
            columns.append((tr("visits"), [f"{r.visits[s]:,}" for s in states]))
    header, cells = zip(*columns, strict=True)
    print_table(header, zip(*cells, strict=True), "<" + ">" * (len(columns) - 1))


def _cell(x: float | None) -> str:
    return "" if x is None else fixed(x)


def _minus(x: float | None, y: float | None) -> float | None:
    return None if x is None or y is None else x - y
