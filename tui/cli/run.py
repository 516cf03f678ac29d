"""`valuelab run`"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from typer import Option

from core.errors import InputError
from core.text import count, fixed, short
from tui.cli.choices import Episodes, Force, Json, RunChoices, Steps, text_option
from tui.wording import TARGETS, unscored, world_heading

if TYPE_CHECKING:
    from core import Report, Run, Setup

EPISODES = 1000
TRAIL = 1 << 16  # moves that are written at a time


def run(
    choices: RunChoices,
    episodes: Episodes = None,
    steps: Steps = None,
    trace: Annotated[bool, Option("--trace", help="Print each move and each update.")] = False,
    save: Annotated[
        str | None, text_option("--save-experience", "FILE", "Write the episodes as CSV.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Run learners with no screen (by default for 1,000 episodes)."""
    from core.engine.run import budget
    from core.experience import write_experience
    from core.files import new_file
    from tui.cli.output import print_json, say

    setup = choices.setup()
    limit = budget(steps, episodes)
    runs = setup.runs() if save is None else setup.runs(trail=TRAIL)
    walkers = [run for run in runs if run.learner.walks]
    if save is not None and not walkers:
        raise InputError(f"{runs[0].learner.name} walks no episodes, so there are none to save.")
    with ExitStack() as stack:
        draft = None if save is None else stack.enter_context(new_file(save, replace=force))
        for run in runs:
            own = limit or ({"episodes": EPISODES} if run.samples else {})
            # With --json, standard output holds nothing else.
            going = (
                _tracing(run, own, sys.stderr if json else sys.stdout)
                if trace
                else _running(run, own)
            )
            if draft is not None and run is walkers[0]:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    write_experience(setup.world, run.recording(going), file)
            for _ in going:
                pass
    if save is not None:
        say(f"Saved the {count(walkers[0].steps, 'move')} of {walkers[0].spec} in {save}.")
    if json:
        print_json({"learners": [run.report() for run in runs]})
    else:
        _print_reports(setup, runs)


def _running(run: "Run", limit: dict[str, Any]) -> Iterator[None]:
    from tui.cli.output import progress

    unit = "steps" if "steps" in limit or not limit else "episodes"
    with progress(str(run.spec), limit.get(unit, run.tape_left)) as update:
        for _ in run.advancing(**limit):
            update(getattr(run, unit))
            yield


def _tracing(run: "Run", limit: dict[str, Any], file: TextIO) -> Iterator[None]:
    from core import Move

    for event in run.events(**limit):
        if isinstance(event, Move):
            print(f"{run.spec}  episode {event.episode} step {event.step}  {event}", file=file)
            yield
        else:
            print(f"{run.spec}    {event}", file=file)
    print(file=file)


def _print_reports(setup: "Setup", runs: list["Run"]) -> None:
    from tui.cli.output import heading, print_table

    reports = [run.report() for run in runs]
    policy = f", policy {setup.policy}" if any(r.learner.follows_policy for r in runs) else ""
    print(heading(world_heading(setup.world), f"{policy}, seed {setup.seed}\n"))
    _print_values(setup, reports)
    print()
    header = "learner", "α", "steps", "episodes", "cut off", "max error", "rms error", "start gap"
    rows = [
        (
            r.learner,
            r.step_size or "",
            *(f"{n:,}" for n in (r.steps, r.episodes, r.truncated)),
            *("" if x is None else fixed(x) for x in (r.max_error, r.rms_error, r.start_gap)),
        )
        for r in reports
    ]
    print_table(header, rows, "<<>>>>>>")
    print()
    for target, meaning in TARGETS.items():
        if names := [r.learner for r in reports if r.target == target]:
            print(f"Errors of {', '.join(names)} are against {meaning}.")
    for r in reports:
        if r.optimal_error is not None:
            far = f"{short(r.optimal_error)} from V* and {short(r.optimal_q_error)} from Q*"
            print(f"{r.learner} is at most {far}.")
    for note in dict.fromkeys(note for r in reports for note in r.notes):
        print(note)


def _print_values(setup: "Setup", reports: list["Report"]) -> None:
    from tui.cli.output import print_table

    mdp = setup.world.mdp
    states = [name for name, end in zip(mdp.states, mdp.terminal.tolist(), strict=True) if not end]
    columns: list[tuple[str, list[str]]] = [(setup.world.layout.noun, states)]
    shown = None
    for i, r in enumerate(reports):
        if r.exact is not None and r.exact != shown:
            columns.append(("exact", [fixed(r.exact[s]) for s in states]))
            shown = r.exact
        if r.values is not None and r.exact is not None:
            values = [fixed(r.values[s]) for s in states]
            errors = {s: fixed(_minus(r.values[s], r.exact[s]), sign=True) for s in states}
            errors |= {s: unscored(r.visits and r.visits[s]) for s in r.unreachable}
            columns += [(r.learner, values), ("error", list(errors.values()))]
        if r.policy is not None:
            moves = [r.policy[s] if r.visits is None or r.visits[s] else "untried" for s in states]
            columns.append(("action" if r.values else r.learner, moves))
        same_episodes = i + 1 < len(reports) and reports[i + 1].visits == r.visits
        if r.visits is not None and not same_episodes:
            columns.append(("visits", [f"{r.visits[s]:,}" for s in states]))
    header, cells = zip(*columns, strict=True)
    print_table(header, zip(*cells, strict=True), "<" + ">" * (len(columns) - 1))


def _minus(x: float | None, y: float | None) -> float | None:
    return None if x is None or y is None else x - y
