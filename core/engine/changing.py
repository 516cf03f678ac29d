"""Changing a run's world or options while it keeps what it has learnt."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from core.arguments import checked
from core.engine.choices import refuse_unused
from core.engine.guard import guarded
from core.engine.loop import NEVER
from core.engine.relocation import Relocation
from core.engine.stepping import Stepping
from core.errors import InputError
from core.learners.parts.model import CountedModel
from core.worlds import World


class Changing(Stepping):
    def make_change(self) -> None:
        """Make the world's next change now, without telling the learner."""
        self.catch_up()
        self.change(self.world.following, tell=False)

    @checked
    def change(
        self, world: World | None = None, *, tell: bool = True, afresh: bool = False, **options: Any
    ) -> None:
        """Go on in another world, or with another `alpha` or `epsilon`.

        Estimates and visits stay. In another world `auto` step sizes, the decay of ε and counted
        models start over, so that the learner can follow. So does a new schedule for α. With
        `tell=False` they stay: the learner has to find out.

        States and their actions are matched by name, and new ones start at `initial`.

        A plain class of a user's is given γ and its options only when it is made. With `afresh`,
        a change of those puts a new agent in its place; without, it is refused.
        """
        old, world = self.world, (world or self.world).from_step(self.steps)
        if fixed := sorted(options.keys() - {"alpha", "epsilon"}):
            raise InputError(f"{fixed[0]} cannot change during a run. Start a new run.")
        refuse_unused([self.spec.without(options)], {**options, "behaviour": self.behaviour})
        changed = copy.copy(self)  # so that a bad value leaves this run as it was
        move = None if old.mdp.same_shape(world.mdp) else Relocation(self, world.mdp)
        if move is not None:
            changed._policy = move.policy(self._policy)
            changed.behaviour = None if self.behaviour is None else move.policy(self.behaviour)
        changed._configure(world, self.spec.without(options), {**self.options, **options})
        if not (goes_on := self.goes_on_with(world, changed.options)) and not afresh:
            raise InputError(
                f"{self.learner.name} was given γ and its options when it was made, so they cannot "
                "change during a run. Start a new run, or pass afresh=True."
            )
        new = self.learner(changed._task)
        # With another γ, the episode's return would mix two discounts.
        if world.mdp.gamma != old.mdp.gamma or (move is not None and move.ends_episode):
            self.interrupt()
        if move is not None:
            self.show(NEVER)
            move.carry(self.loop, new)
            self._latest = None
        # DP reads the world's own table, so nothing can be kept from it.
        world_changed = world is not old and (tell or self.learner.knows_model)
        latest, loop = self._latest, self.loop
        if not goes_on:
            new.rng, loop.agent, latest = loop.agent.rng, new, None  # the world's chance goes on
        elif latest is not None and latest.unshown and self.learner.compiles:
            # The counts that it was replaying are gone.
            ends_batch = world_changed and self.agent.part(CountedModel) is not None
            with guarded(loop, world.mdp):
                latest = latest.changing(loop, new, world_changed, ends_batch)
        else:
            loop.agent.adopt(new, world_changed)
        vars(self).update(vars(changed), _latest=latest, _kept=None)
        before, loop.env, loop.cursor.converged = loop.env, self._env.copy(), False
        loop.env.go_on_from(before)
        self._follow_drift()
        self._stale = self.steps, self.made
        same_start = move is None and np.array_equal(old.mdp.start, world.mdp.start)
        if not (self.in_episode or same_start):
            loop.draw_start()

    @property
    def can_relocate(self) -> bool:
        """Whether its agent can go on in a world with other states."""
        try:
            self.agent.check_renumbers()
        except InputError:
            return False
        return True

    def goes_on_with(self, world: World, options: Mapping[str, Any]) -> bool:
        """Whether its agent can take on this γ and these options."""
        same = all(repr(self.options.get(k, x)) == repr(x) for k, x in options.items())
        return self.learner.changes_settings or (same and world.mdp.gamma == self.world.mdp.gamma)
