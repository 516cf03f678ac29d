"""`valuelab run`"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from typer import Option

from core.errors import InputError
from core.language import later, tr
from tui.cli.choices import Episodes, Force, Json, Plot, RunChoices, Steps, text_option
from tui.wording import policies, world_heading

if TYPE_CHECKING:
    from core import Run, Setup
    from core.plots import Page

TRAIL = 1 << 16  # moves that are written at a time


def run(
    choices: RunChoices,
    episodes: Episodes = None,
    steps: Steps = None,
    trace: Annotated[bool, Option("--trace", help="Print each move and each update.")] = False,
    save: Annotated[
        str | None, text_option("--save-experience", "FILE", "Write the episodes as CSV.")
    ] = None,
    plot: Plot = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Run learners with no screen (by default for 1,000 episodes)."""
    from core.engine.run import UNCUT, budget
    from core.experience import write_experience
    from core.files import new_file
    from tui.cli.budget import run_budget, say_if_stopped_early
    from tui.cli.output import plot_file, print_json, say
    from tui.cli.reports import print_reports

    setup = choices.setup()
    limit = budget(steps, episodes)
    runs = setup.runs() if save is None else setup.runs(trail=TRAIL)
    if setup.cutoff is not None and setup.experience is not None:
        raise InputError(tr(UNCUT))
    setup.world.check_changes(limit.get("steps"))
    for run in runs:  # before the first of them prints anything
        run.check_supply(limit)
    mixed = setup.experience is not None and not setup.experience.is_possible_in(setup.world)
    if mixed:
        say(
            tr(
                "The world changed while these episodes were made. The exact values are for this "
                "one."
            )
        )
    walkers = [run for run in runs if run.learner.walks]
    stages = setup.world.stages
    if save is not None and not all(x.mdp.same_shape(setup.world.mdp) for x in stages):
        raise InputError(
            tr(
                "This world's states change during the run, so one file could not hold its moves. "
                "Add --change none, or leave out --save-experience."
            )
        )
    mixed |= len(stages) > 1
    if save is not None and not walkers:
        raise InputError(
            tr("{name} walks no episodes, so there are none to save.", name=runs[0].learner.name)
        )
    if save is not None and plot is not None and Path(save).resolve() == Path(plot).resolve():
        raise InputError(tr("--save-experience and --plot name the same file."))
    with ExitStack() as stack:
        draw = stack.enter_context(plot_file(plot, force))
        draft = None if save is None else stack.enter_context(new_file(save, replace=force))
        for run in runs:
            own = run_budget(run, limit)
            # With --json, standard output holds nothing else.
            going = (
                _tracing(run, own, sys.stderr if json else sys.stdout)
                if trace
                else _running(run, own)
            )
            if draft is not None and run is walkers[0]:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    write_experience(setup.world, run.recording(going), file, mixed)
            for _ in going:
                pass
            say_if_stopped_early(run, limit)
            if run.world.changes:
                said = later("{spec} stopped before the change after step {n:,}.")
                say(tr(said, spec=run.spec, n=run.world.next_change))
        if plot is not None:
            draw(_page(setup, runs))
    if plot is not None:
        say(tr("Saved {name}.", name=plot))
    if save is not None:
        say(
            tr(
                "Saved the {moves:# move} of {spec} in {save}.",
                moves=walkers[0].steps,
                spec=walkers[0].spec,
                save=save,
            )
        )
    if json:
        print_json({"learners": [run.report() for run in runs]})
    else:
        print_reports(setup, runs)


def _page(setup: "Setup", runs: list["Run"]) -> "Page":
    """Each learner's own panels, under its name."""
    from core.plots import Page

    panels = []
    for run in runs:
        own = run.report().page().panels
        title = tr("{spec}, after {steps:# step}", spec=run.spec, steps=run.steps)
        panels += [replace(own[0], title=title), *own[1:]]
    parts = policies(setup, any(run.learner.follows_policy for run in runs))
    return Page(", ".join([world_heading(setup.world), *parts]), panels)


def _running(run: "Run", limit: dict[str, Any]) -> Iterator[None]:
    from tui.cli.output import progress

    unit = "episodes" if "episodes" in limit else "steps"
    with progress(str(run.spec), limit.get(unit, run.given_left)) as update:
        for _ in run.advancing(**limit):
            update(getattr(run, unit))
            yield


def _tracing(run: "Run", limit: dict[str, Any], file: TextIO) -> Iterator[None]:
    from core import Move

    for event in run.events(**limit):
        if isinstance(event, Move):
            when = tr("episode {episode} step {step}", episode=event.episode, step=event.step)
            print(f"{run.spec}  {when}  {event}", file=file)
            yield
        else:
            print(f"{run.spec}    {event}", file=file)
    print(file=file)
