"""The check from start to end: play each trial, judge the updates and the exploring, and report."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from core import limits
from core.agent import Agent
from core.arguments import checked
from core.checks.exploring import check_exploring
from core.checks.recording import Recording, record
from core.checks.results import Fault, Verdict, conditions
from core.checks.rules import fraction
from core.checks.updates import Right, Unchecked, Wrong, check_updates
from core.checks.working import TITLES, fault_of
from core.checks.worlds import Trial, default_trials
from core.errors import InputError, unknown
from core.language import later, tr
from core.options import Option, plain
from core.own import AgentError, OwnAgent, Signature, load_class, split_spec
from core.text import setting
from core.worlds import World, load_world

SEED = Option("seed", 0, "the seed of the random generator", 0, 2**53, "integer")
ENOUGH = 10  # updates, to call an agent right


@checked
def check(
    agent: type | str,
    /,
    like: str = "q-learning",
    world: World | str | PathLike[str] | None = None,
    *,
    seed: int = 0,
    **options: Any,
) -> Verdict:
    """Is this class, or "hw.py:MyQ", a right td, mc, sarsa, expected-sarsa or q-learning?

    It plays small worlds that expose mistakes, or else `world`. Further keywords are its options.
    """
    like, seed = plain(like).lower().replace("_", "-"), int(SEED.parse(seed))
    like = "mc" if like == "mc-control" else like
    if like not in TITLES:
        raise unknown("method to check against:", like, TITLES)
    if isinstance(agent, str):
        agent, options = _load(agent, options)
    if isinstance(agent, type) and issubclass(agent, Agent):
        raise InputError(
            tr(
                "check takes a plain class, and {name} derives from core.Agent. Its formulas show "
                "each update: see them with `valuelab run --trace`.",
                name=agent.__name__,
            )
        )
    checker = _Checker(agent, like, options, seed)
    return checker.verdict(default_trials() if world is None else [_trial_in(world, like)])


def _load(spec: str, options: dict[str, Any]) -> tuple[type, dict[str, Any]]:
    if (parts := split_spec(spec)) is None:
        raise InputError(
            tr("Name the agent as FILE.py:CLASS, like hw.py:MyQ, not {spec!r}.", spec=spec[:60])
        )
    file, name, own = parts
    for option in own.keys() & options.keys():
        raise InputError(tr("{option} is given twice.", option=option))
    return load_class(file, name), own | options


def _trial_in(world: World | str | PathLike[str], like: str) -> Trial:
    world = world if isinstance(world, World) else load_world(world)
    entries = world.mdp.n_states * int(world.mdp.n_actions.max())
    limits.check("states × actions to check an agent in", entries, limits.CHECKED_ENTRIES)
    # Monte Carlo learns only from episodes that end, and those may be long.
    cutoff, steps = (2000, 6000) if like == "mc" else (200, 3000)
    return Trial(world, {}, cutoff, steps, compared=steps)


class _Checker:
    def __init__(self, cls: type, like: str, given: Mapping[str, Any], seed: int) -> None:
        self.cls, self.like, self.given, self.seed = cls, like, given, seed
        self.signature = Signature.of(cls)
        self.name, self.title = self.signature.name, TITLES[like]
        if like not in ("td", "mc") and not self.signature.acts:
            raise InputError(
                tr(
                    "{title} chooses actions, so {name} needs act(self, s).",
                    title=tr(self.title),
                    name=self.name,
                )
            )

    def play(self, trial: Trial, seed: int, **forced: float) -> Recording:
        """A new agent's recording of one trial."""
        options = {}
        for option in self.signature.options:
            if option.name in trial.options and (option.required or option.kind == "number"):
                options[option.name] = trial.options[option.name]
            elif option.required and option.name in ("alpha", "epsilon"):
                options[option.name] = 0.1
        options |= {**self.given, **forced}
        agent = OwnAgent(self.cls, trial.world.mdp, options, seed, quiet=True)
        table = "V" if self.like == "td" or (self.like == "mc" and "Q" not in agent.tables) else "Q"
        if table not in agent.tables:
            raise InputError(
                tr(
                    "{title} learns {table}, but {name} has only self.{other}. Is it meant to be "
                    "like another method?",
                    title=tr(self.title),
                    table=table,
                    name=self.name,
                    other=agent.tables[0],
                )
            )
        return record(agent, table, trial, seed)

    def verdict(self, trials: list[Trial]) -> Verdict:
        findings: list[Right | Unchecked] = []
        recordings: list[Recording] = []
        for i, trial in enumerate(trials):
            try:
                recording = self.play(trial, self.seed * len(trials) + i)
            except AgentError as error:
                if not error.__cause__ or not error.place:
                    raise  # its shape is wrong, and no line of its code raised
                return self._failed([_error_fault(error, trial, None)])
            finding, recording = check_updates(recording, self.like)
            errors = [_error_fault(recording.error, trial, recording)] if recording.error else []
            if isinstance(finding, Wrong):
                return self._failed([fault_of(finding, self.like, self.name), *errors])
            if errors:
                return self._failed(errors)
            findings.append(finding)
            recordings.append(recording)

        checked, note = self._about_updates(findings, recordings)
        notes = [note]
        if self.signature.acts and recordings[0].table == "Q":
            found = check_exploring(recordings, self.like, self.play)
            if isinstance(found, Fault):
                return self._failed([found], note)
            notes.append(found)
        summary = tr("{name} passes as {title}.", name=self.name, title=tr(self.title))
        if len(trials) == 1:
            notes.append(tr("One world may hide a mistake that the check's own worlds would show."))
        if not checked:
            summary = tr(
                "{name} cannot be checked as {title}. No fault was found.",
                name=self.name,
                title=tr(self.title),
            )
        return Verdict(self.name, self.like, checked or None, summary, (), tuple(notes))

    def _failed(self, faults: list[Fault], *notes: str) -> Verdict:
        summary = tr("{name} fails as {title}.", name=self.name, title=tr(self.title))
        return Verdict(self.name, self.like, False, summary, tuple(faults), notes)

    def _about_updates(
        self, findings: list[Right | Unchecked], recordings: list[Recording]
    ) -> tuple[bool, str]:
        """Whether they were shown to be right, and a note that says how, or why not."""
        for finding in findings:
            if isinstance(finding, Unchecked):
                return False, finding.reason
        right = [finding for finding in findings if isinstance(finding, Right)]
        if (updates := sum(finding.updates for finding in right)) < ENOUGH:
            return False, tr(
                "Too few of its updates were large enough to tell. Try a larger α, or a world "
                "with more rewards and shorter episodes."
            )
        rule, options = right[0].rule, recordings[0].options
        ways = ["α = 1/n" if rule.alpha is None else f"α = {setting(rule.alpha)}"]
        if rule.alpha is not None and fraction(options.get("alpha")) is None:
            ways[0] += tr(" (inferred)")
        if rule.epsilon is not None and fraction(options.get("epsilon")) is None:
            ways.append(f"ε = {setting(rule.epsilon)}" + tr(" (inferred)"))
        if self.like == "mc":
            ways.append(tr("first visits") if rule.style.first_visit else tr("every visit"))
        agree = later(
            "{updates:,} updates in {n:# run} agree with the built-in learner's. It uses {ways}."
        )
        return True, tr(agree, updates=updates, n=len(right), ways=tr(" and ").join(ways))


def _error_fault(error: AgentError, trial: Trial, recording: Recording | None) -> Fault:
    mdp, move = trial.world.mdp, recording.failed_at if recording else None
    head = conditions(recording) if recording else tr("In its constructor")
    lines = [str(part) for part in (head, error.move, error.place) if part]
    return Fault(
        kind="error",
        world=trial.world.name,
        step=move.step if move else None,
        state=mdp.states[move.s] if move else None,
        action=mdp.action_name(mdp.pairs(move.s)[move.a]) if move and move.a is not None else None,
        cause=error.problem,
        working=tuple(lines),
    )
