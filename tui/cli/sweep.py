"""`valuelab sweep`"""

from typing import Annotated

from core.errors import InputError
from core.language import tr
from tui.cli.choices import (
    Episodes,
    Force,
    Json,
    LearnerChoices,
    Plot,
    Steps,
    Text,
    Threads,
    Weights,
    text_option,
)

OVER_HELP = "A learner's option or a world's parameter: alpha=0.1,0.5, or p=0:1:21 for 21 values."


def sweep(
    choices: LearnerChoices,
    over: Annotated[Text, text_option("--over", "NAME=VALUES", OVER_HELP)] = None,
    metric: Annotated[Text, text_option("--metric", "NAME", "What to score.")] = None,
    at: Annotated[
        Text, text_option("--at", "WHEN", "mean (default) of the whole run, or its end.")
    ] = None,
    seeds: Annotated[Text, text_option("--seeds", "N", "Runs at each value (100).")] = None,
    episodes: Episodes = None,
    steps: Steps = None,
    checkpoints: Annotated[
        Text, text_option("--checkpoints", "N", "Evenly spaced measurements of each run.")
    ] = None,
    weights: Weights = None,
    threads: Threads = None,
    csv: Annotated[Text, text_option("--csv", "FILE", "Write the scores as CSV.")] = None,
    plot: Plot = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Plot a score against an option or a parameter. With no learner, the exact answer."""
    import core
    from core.options import plain
    from tui.cli.output import print_json, print_table, progress, result_files
    from tui.cli.pages import print_page
    from tui.wording import world_settings

    name, equals, values = (over or "").replace("＝", "=").partition("=")
    if not equals:
        raise InputError(tr("Say what to vary, as in --over alpha=0.1,0.5 or --over p=0:1:21."))
    world = choices.load()
    if plain(name).removeprefix("world.") in world.settings:
        raise InputError(tr("{name} is both set and swept. Give only one of the two.", name=name))
    with result_files(csv, plot, force) as save:
        with progress("sweep", 1000) as update:
            result = core.sweep(
                world,
                choices.learners or None,
                over={name: values},
                metric=metric,
                at=at,
                progress=lambda share: update(int(1000 * share)),
                seeds=seeds,
                episodes=episodes,
                steps=steps,
                checkpoints=checkpoints,
                weights=weights,
                threads=threads,
                **choices.keywords(),
            )
        fixed = ", ".join(world_settings(world, without=result.parameter))
        page = result.page()._replace(title=f"{world.name} ({fixed})" if fixed else world.name)
        save(result, lambda: page)
    if json:
        print_json(result)
        return
    print_page(page)
    table = result.summary().table
    print_table(list(table), zip(*table.values(), strict=True), ">" * len(table))
