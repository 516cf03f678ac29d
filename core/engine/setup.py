"""Everything that a user chooses, from which runs are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core import limits
from core.engine.run import SEED, Run
from core.errors import InputError
from core.experience import Experience
from core.learners import Spec, check_shared
from core.options import Value
from core.worlds import World


@dataclass(frozen=True)
class Change:
    """What a user changes at one time. Whatever is left out stays as it is."""

    world: World | None = None  # another world, which brings its own learners and policy
    settings: Mapping[str, Any] = field(default_factory=dict)  # of the world: p, gamma, start
    options: Mapping[str, Any] = field(default_factory=dict)  # alpha, epsilon, initial, for all
    learners: Sequence[str] | None = None
    policy: str | None = None
    seed: int | None = None


@dataclass(frozen=True, eq=False)
class Setup:
    world: World
    learners: tuple[Spec, ...]
    policy: str
    options: Mapping[str, Value]  # for every learner that has them and has not chosen its own
    seed: int = 0
    cutoff: int | None = None
    experience: Experience | None = None  # episodes to begin with

    @staticmethod
    def of(
        world: World,
        learners: Sequence[str | Spec] | None = None,
        *,
        policy: str | None = None,
        seed: int = 0,
        cutoff: int | None = None,
        experience: Experience | None = None,
        **options: Any,
    ) -> "Setup":
        """The world's demo fills in what is left out. Options are alpha, epsilon and initial."""
        demo, shared = world.blueprint.demo, check_shared(options)
        specs = _parse(learners) if learners else [s.without(shared) for s in _parse(demo.learners)]
        policy = _default_policy(world, specs) if policy is None else policy
        return Setup(world, tuple(specs), policy, shared, int(SEED.parse(seed)), cutoff, experience)

    def run(self, spec: Spec, **extras: Any) -> Run:
        """A new run of one learner. Extras go to `Run`."""
        return Run(
            self.world,
            spec,
            **{
                "policy": self.policy,
                "seed": self.seed,
                "cutoff": self.cutoff,
                "experience": self.experience if spec.learner.walks else None,
                **self.options,
                **extras,
            },
        )

    def runs(self, **extras: Any) -> list[Run]:
        if self.experience is not None:
            self.need_a_walker()
        return [self.run(spec, **extras) for spec in self.learners]

    def need_a_walker(self) -> None:
        if not any(spec.learner.walks for spec in self.learners):
            name = self.learners[0].learner.name
            raise InputError(f"{name} does not learn from episodes. Choose a learner such as td.")

    def changed(self, change: Change) -> "Setup":
        new = self if change.world is None else Setup.of(change.world, seed=self.seed)
        if change.settings:
            world = new.world.changed(**change.settings)
            fits = new.world.mdp.same_shape(world.mdp)
            new = replace(new, world=world, experience=new.experience if fits else None)
        if change.options:
            shared = check_shared(change.options)
            learners = tuple(spec.without(shared) for spec in new.learners)
            new = replace(new, learners=learners, options={**new.options, **shared})
        if change.learners is not None:
            learners = tuple(_parse(change.learners))
            walks = any(spec.learner.walks for spec in learners)
            if new.policy == _default_policy(new.world, new.learners):
                new = replace(new, policy=_default_policy(new.world, learners))
            new = replace(new, learners=learners, experience=new.experience if walks else None)
        if change.policy is not None:
            new = replace(new, policy=change.policy)
        if change.seed is not None:
            new = replace(new, seed=int(SEED.parse(change.seed)))
        return new

    def keeps_estimates(self, change: Change, new: "Setup") -> bool:
        """Whether the runs can go on through this change, or must start again."""
        anew = change.world, change.learners, change.policy, change.seed
        unchanged = all(part is None for part in anew) and "initial" not in change.options
        return unchanged and self.world.mdp.same_shape(new.world.mdp)


def _default_policy(world: World, learners: Sequence[Spec]) -> str:
    policy = world.blueprint.demo.policy
    for spec in learners:
        policy = spec.learner.default_policy(policy)
    return policy


def _parse(learners: Sequence[str | Spec]) -> list[Spec]:
    learners = [learners] if isinstance(learners, str) else learners
    if not learners:
        raise InputError("Choose at least one learner.")
    limits.check("learners", len(learners), limits.LEARNERS)
    return [Spec.parse(text) for text in learners]
