"""`valuelab solve`"""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from core.errors import InputError
from core.language import later, tr
from core.text import fixed, short
from tui.cli.choices import Force, Json, Plot, WorldChoices, text_option
from tui.wording import world_heading

if TYPE_CHECKING:
    from core import Solution, World
    from core.result import Result

FIELDS = ("values", "q", "best_actions", "policy", "start_value", "best_starts", "notes")


def solve(
    choices: WorldChoices,
    method: Annotated[
        str | None,
        text_option(
            "--method", "NAME", "Iterate: evaluation, policy-iteration or value-iteration."
        ),
    ] = None,
    most: Annotated[str | None, text_option("--sweeps", "N", "Stop after N sweeps.")] = None,
    in_place: Annotated[bool, Option("--in-place", help="Sweep one array, not two.")] = False,
    seed: Annotated[str | None, text_option("--seed", "N", "The seed of a bandit's arms.")] = None,
    limit: Annotated[
        str | None, text_option("--limit", "X", "Add the exact chance of a return below X.")
    ] = None,
    plot: Plot = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Print the exact optimal values, or those of --policy."""
    import core
    from core import limits, options
    from core.engine.run import SEED
    from core.policy import briefly, is_optimal
    from core.risk import LIMIT
    from tui.cli.output import heading, plot_file, print_json, progress, say

    allowed = options.Option("sweeps", 0, "passes over the states", 0, limits.STEPS, "integer")
    sweeps = None if most is None else int(allowed.parse(most))
    if method is None and (sweeps is not None or in_place):
        raise InputError(
            tr("--sweeps and --in-place need a --method, such as --method evaluation.")
        )
    lowest = None if limit is None else float(LIMIT.parse(limit))
    if force and plot is None:
        raise InputError(tr("--force has no file to replace. Give --plot, or leave it out."))
    world, policy = choices.load(), choices.policy
    if world.changes and "change" in world.settings:
        raise InputError(tr("A change has no effect on solve. Give the later value with --set."))
    if seed is not None:
        if world.draw is None:
            raise InputError(
                tr("--seed has no effect: {name} is the same for every seed.", name=world.name)
            )
        world = world.drawn(int(SEED.parse(seed)))
    more: dict[str, Any] = {}
    exact = None
    with plot_file(plot, force) as draw:
        if method is None:
            solution = core.solve(world, policy)
            result: Result = solution
            optimal = is_optimal(policy)
            title = (
                tr("{exact} optimal values", exact=tr(world.mdp.exact).title())
                if optimal
                else tr(
                    "{exact} values of the policy {policy}",
                    exact=tr(world.mdp.exact).title(),
                    policy=briefly(policy or ""),
                )
            )
        else:
            with progress(method, sweeps) as update:
                done = core.iterate(
                    world, method, policy=policy, sweeps=sweeps, in_place=in_place, progress=update
                )
            result = done
            solution, exact, optimal = done.solution, done.exact, method != "evaluation"
            more = {"sweeps": done.sweeps, "converged": done.converged, "notes": done.notes}
            of = tr(
                "{method} of the policy {policy}", method=method, policy=briefly(policy or "random")
            )
            title = tr(
                "{method}, settled after {n:# sweep}"
                if done.converged
                else "{method}, after {n:# sweep}",
                method=method if optimal else of,
                n=done.sweeps,
            )
        if lowest is not None:
            more["breach"] = core.return_distribution(world, solution.pi).below(lowest)
        if plot is not None:
            draw(result.page()._replace(title=f"{world_heading(world)}: {title}"))
    if plot is not None:
        say(tr("Saved {name}.", name=plot))

    if json:
        found = {name: getattr(solution, name) for name in FIELDS} | more
        found["counted"] = world.mdp.counted
        print_json(found if exact is None else {**found, "exact": exact.values})
        return
    print(heading(world_heading(world), f"\n{title}\n"))
    _print_values(
        world, solution, exact, tr("best action") if optimal and not exact else tr("greedy action")
    )
    print("\n" + tr("Start value {value}", value=short(solution.start_value, 6)), end="")
    several = (world.mdp.start > 0).sum() > 1 and solution.best_starts
    print(
        tr("; best start: {best_starts:list}", best_starts=solution.best_starts) if several else ""
    )
    if lowest is not None:
        said = later("Chance of a return below {limit:.12g}: {chance:.6g}")
        print(tr(said, limit=lowest, chance=more["breach"]))
    for note in more.get("notes", solution.notes):
        print(note)


def _print_values(
    world: "World", solution: "Solution", exact: "Solution | None", best: str
) -> None:
    from tui.cli.output import print_table

    mdp, actions = world.mdp, solution.best_actions
    columns = {
        tr(world.layout.noun): list(mdp.states),
        tr("value"): [fixed(v, 6) for v in solution.V.tolist()],
    }
    if exact is not None:
        columns[tr(mdp.exact)] = [fixed(v, 6) for v in exact.V.tolist()]
        columns[tr("error")] = [fixed(e, 6, sign=True) for e in (solution.V - exact.V).tolist()]
    if len(mdp.actions) <= 4 and exact is None:
        for action in mdp.actions:
            q = (solution.q.get(state, {}) for state in mdp.states)
            columns[f"q({action})"] = [fixed(row[action], 6) if action in row else "" for row in q]
    columns[best] = [", ".join(actions.get(state, [tr("(terminal)")])) for state in mdp.states]
    print_table(list(columns), zip(*columns.values(), strict=True), f"<{'>' * (len(columns) - 2)}<")
