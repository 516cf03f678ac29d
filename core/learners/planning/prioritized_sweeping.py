"""Prioritized sweeping: plan with the pairs whose values would change most, and work backward.

A pair's priority is P = |r + γ max Q(s′, ·) − Q(s, a)|. Where the model has counted several
outcomes, the target is their mean. The letters are those of the box in Sutton and Barto,
section 8.4.
"""

from dataclasses import replace
from typing import Self

from core.agent import Agent, compilable, option
from core.events import Update
from core.explain.step import Step
from core.explain.words import say
from core.learners.parts.dyna_models import Model
from core.learners.parts.policies import EpsilonGreedy
from core.learners.parts.priorities import Predecessors, PriorityQueue
from core.learners.planning.dyna_q import PLANNING
from core.matching import Matching
from core.tables import ALPHA, INITIAL, ActionValues
from core.text import setting, short, term


class PlannedValues(ActionValues):
    """Their targets are means over the model, with no noise to average out. So α is 1."""

    options = (replace(ALPHA, default=1.0), INITIAL)


@compilable
class PrioritizedSweeping(Agent):
    name, title, family, target = "prioritized-sweeping", "Prio. sweep", "model-based", "optimal"
    about = "Plans first where values would change most."
    off_policy = True

    planning: int = option(replace(PLANNING, about="the most updates after each move", low=1))
    theta: float = option(1e-4, "the least priority that is queued", low=0, high=1e6, step=0.001)
    Q: PlannedValues
    policy: EpsilonGreedy
    model: Model
    queue: PriorityQueue
    into: Predecessors
    gamma: float

    def act(self, s: int) -> int:
        return self.policy.sample(self.Q, s, self.rng)  # (b)

    def learn(self, s: int, a: int, r: float, s2: int, done: bool) -> None:
        pair = self.Q.index(s, a)
        if not (done or self.model.has_seen(pair, r, s2)):
            self.into.add(pair, s2)
        self.model.remember(s, a, r, s2)  # (d)
        self.consider(pair)  # (e), (f)

    def plan(self) -> None:
        for _ in range(self.planning):  # (g)
            if len(self.queue) == 0:
                break
            pair = self.queue.pop()
            s = self.model.state[pair]
            self.Q.move_toward(s, pair - self.Q.first[s], self.backup(pair))
            link = self.into.head[s]
            while link:  # for all the pairs that lead to s
                self.consider(self.into.links.pair[link])
                link = self.into.links.following[link]

    def backup(self, pair: int) -> float:
        return self.model.expected_target(pair, self.gamma, self.Q)

    def priority(self, pair: int) -> float:
        return abs(self.backup(pair) - self.Q.entries[pair])

    def consider(self, pair: int) -> None:
        P = self.priority(pair)
        if self.theta < P:
            self.queue.push(pair, P)

    def renumber(self, new: Self, match: Matching) -> None:
        super().renumber(new, match)
        tried = self.model.tried[: self.model.pairs]
        self.queue.keep(set(tried))  # a move into a state that has gone is no longer known
        for pair in tried:
            for outcome in self.model.counted(pair):
                if self.into.links.full:
                    self.into.links.double()
                self.into.add(pair, outcome.next_state)

    def explain(self, step: Step) -> Update:
        write, mdp = step.writes[0], step.mdp
        s, pair = write.entry.s, self.Q.index(write.entry.s, write.entry.a or 0)
        # The pairs that lead to s join the queue just after this update, so we add them here.
        waiting, link = self.queue.waiting_pairs(), self.into.head[s]
        while link:
            other, link = self.into.links.pair[link], self.into.links.following[link]
            if (P := self.priority(other)) > self.theta:
                waiting[other] = max(P, waiting.get(other, 0.0))
        first = sorted(waiting, key=lambda i: -waiting[i])
        names = [f"{mdp.states[mdp.pair_state[i]]} {mdp.action_name(i)}" for i in first[:2]]
        shown = [f"{name} (P = {short(waiting[i])})" for name, i in zip(names, first, strict=False)]
        queue = say("queue", pairs=", ".join(shown + ["…"] * (len(first) > 2)), n=len(first))
        remarks = (queue if first else say("queue empty"),)
        outcomes = self.model.counted(pair)
        if len(outcomes) > 1:
            symbols, numbers = "Σ p̂ [r + γ max Q(s′, ·)]", short(write.target)
        else:
            symbols, ahead = "r + γ max Q(s′, ·)", float(write.reads[0])
            numbers = f"{short(outcomes[0].reward)} + {setting(self.gamma)} × {term(ahead)}"
        return step.update(symbols=symbols, numbers=numbers, remarks=remarks)

    def explain_wait(self, step: Step) -> str:
        pair = self.Q.index(*step.move[:2])
        P, aim, q = self.priority(pair), self.backup(pair), self.Q.entries[pair]
        return say("queued" if self.theta < P else "not queued", target=aim, q=q, P=P)
