"""In-place sweeps for large worlds, written to be compiled."""

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import speed
from core.compiled.packing import Packed, Playable
from core.mdp import MDP
from core.parts import IntRow, constant, floats, indices, integers, row


class InPlace(Playable):
    """Changes V and the choice. Between two sweeps over all the states, the work goes to those
    that are still moving, and mostly to their chosen actions."""

    def __init__(
        self, mdp: MDP, reward: Floats, V: Floats, choice: Ints, tolerance: float, may_fall: bool
    ) -> None:
        self.first_pair, self.first_outcome = indices(mdp.first_pair), indices(mdp.first_outcome)
        self.next_state, self.reward = indices(mdp.next_state), constant(reward)
        self.weight = constant(mdp.gamma * mdp.probability)
        self.V, self.choice = row(V), row(choice)
        self.tolerance, self.may_fall = tolerance, may_fall
        n, size = mdp.n_states, len(mdp.next_state)
        self.moving, self.active = row(np.zeros(n, bool)), integers(n, np.uint32)
        self.states = integers(n, np.uint32)  # those to improve next
        # Room for the chosen rows
        self.ends, self.targets = integers(n + 1, np.uint32), integers(size, np.uint32)
        self.weights, self.chosen_reward = floats(size), floats(n)

    def settles(self, order: Ints, rounds: int, evaluates: bool = True) -> bool:
        """Whether a sweep in this order, or against it, moves no state by over the tolerance."""
        self.order: IntRow = indices(order)
        self.rounds, self.evaluates = rounds, evaluates
        packed = Packed(self)
        function = speed.compiled(packed.layout, checked=False)
        return self.play() if function is None else function(packed)

    def play(self) -> bool:
        n = len(self.order)
        for i in range(self.rounds):
            for j in range(n):
                self.states[j] = self.order[n - 1 - j if i % 2 else j]
            count = n
            for part in range(3):
                count = self.improve(count)
                if count == 0 and part == 0:
                    return True
                if count == 0 or not self.evaluates:
                    break
                self.evaluate(count, min(4 + 2 * i, 12))
                for j in range(count):
                    self.states[j] = self.active[count - 1 - j]
        return False

    def improve(self, n: int) -> int:
        """V(s) ← max Q(s, a), for the first n `states`. Returns 0 if none moved by more than the
        tolerance. Otherwise it lists in `active`, and counts, those that moved now or the time
        before."""
        V, count, settled = self.V, 0, True
        for i in range(n):
            s = self.states[i]
            best, best_pair = -1e308, self.first_pair[s]
            for a in range(self.first_pair[s], self.first_pair[s + 1]):
                q = self.reward[a]
                for o in range(self.first_outcome[a], self.first_outcome[a + 1]):
                    q += self.weight[o] * V[self.next_state[o]]
                if q > best:
                    best, best_pair = q, a
            change = abs(best - V[s]) if self.may_fall else best - V[s]
            limit = self.tolerance * (abs(best) + abs(self.reward[best_pair])) + 1e-300
            moves = False
            if self.may_fall or change > limit:
                V[s], self.choice[s] = best, best_pair
                moves = change > limit / 10
                settled &= change <= limit
            if moves or self.moving[s]:
                self.active[count] = s
                count += 1
            self.moving[s] = moves
        return 0 if settled else count

    def evaluate(self, n: int, sweeps: int) -> None:
        """V(s) ← Q(s, choice), to and fro over the first n of `active`."""
        V, size = self.V, 0
        for i in range(n):  # side by side, the rows fit the processor's cache
            a = self.choice[self.active[i]]
            for o in range(self.first_outcome[a], self.first_outcome[a + 1]):
                self.targets[size], self.weights[size] = self.next_state[o], self.weight[o]
                size += 1
            self.ends[i + 1], self.chosen_reward[i] = size, self.reward[a]
        for sweep in range(sweeps):
            for j in range(n):
                i = j if sweep % 2 else n - 1 - j
                q = self.chosen_reward[i]
                for o in range(self.ends[i], self.ends[i + 1]):
                    q += self.weights[o] * V[self.targets[o]]
                V[self.active[i]] = q
