"""The rules of the bandit, off-policy, batch, multi-step and planning learners, by hand."""

import math
import random

import pytest

from core import MDP, Classroom, InputError, Run, Setup, Update, load_world
from core.learners.parts.priorities import PriorityQueue
from core.mdp import Row
from core.worlds.layouts import Chain
from core.worlds.world import Blueprint

CORRIDOR = load_world("corridor")


def table(*rows, **settings):
    mdp = MDP.from_rows([Row(*row) for row in rows], terminal=["end"], **settings)
    return Blueprint("table", "", lambda: (mdp, Chain())).make()


ARMS = table(("s", "a", "end", 1, 1), ("s", "b", "end", 1, 3))
LINE = table(("x", "go", "y"), ("y", "go", "z"), ("z", "go", "end", 1, 8), gamma=0.5, start="x")


def told(world, learner, *paths, **options):
    run = Run(world, learner, paths=paths, **options)
    return run, "\n".join(map(str, run.events()))


def test_ucb_adds_its_bonus_and_pulls_the_highest_bound():
    run, said = told(ARMS, "ucb", "s:a end", "s:b end", "s:b end")
    bounds = 1 + 2 * math.sqrt(math.log(4)), 3 + 2 * math.sqrt(math.log(4) / 2)
    assert (run.agent.score(0, 0), run.agent.score(0, 1)) == pytest.approx(bounds)
    assert "3 + 2 √(ln 4 / 2) = 4.665" in said
    assert run.agent.act(0) == 1


def test_thompson_pulls_an_arm_as_often_as_it_may_be_best():
    run, _ = told(ARMS, "thompson:sigma=2", "s:a end", "s:b end", "s:b end")
    chance = (1 + math.erf(-2 / math.sqrt(4 + 4 / 2) / math.sqrt(2))) / 2
    share = sum(run.agent.act(0) == 0 for _ in range(4000)) / 4000
    assert share == pytest.approx(chance, abs=0.02)


def test_the_gradient_bandit_with_and_without_its_baseline():
    run, _ = told(ARMS, "gradient-bandit", "s:a end", "s:b end")
    assert run.estimates.H.tolist() == pytest.approx([-0.1, 0.1])  # 0.1 × (3 − 1) × (1 − 1/2)
    assert run.values["s"] == 2
    run, _ = told(ARMS, "gradient-bandit:baseline=false,alpha=0.2", "s:b end")
    assert run.estimates.H.tolist() == pytest.approx([-0.3, 0.3])


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ("sampling=ordinary,visits=first", (4 + 0 + 2) / 3),
        ("sampling=ordinary", (4 + 2 + 0 + 0 + 2) / 5),
        ("sampling=weighted", 1),
    ],
)
def test_importance_sampling(options, value):
    paths = "s s win", "s s end", "s win"
    run, said = told(load_world("infinite-variance"), f"off-policy-mc:{options}", *paths)
    assert run.values["s"] == pytest.approx(value)
    assert "ρ = Π π/b = 1/0.5 × 1/0.5 = 4" in said


def test_the_behaviour_must_cover_the_policy_and_sets_the_states_that_count():
    with pytest.raises(InputError, match="never takes left in state 1, and the policy does"):
        Run(CORRIDOR, "off-policy-mc", policy="left", behaviour="right")
    world = load_world("corridor", start="3")
    assert Run(world, "mc", policy="right").report().unreachable == ["1", "2"]
    assert Run(world, "off-policy-mc", policy="right").report().unreachable == []


@pytest.mark.parametrize(("learner", "A"), [("batch-mc", 0), ("batch-td", 0.75)])
def test_you_are_the_predictor(learner, A):
    world = table(("A", "go", "B"), ("B", "one", "end", 1, 1), ("B", "zero", "end"))
    run, _ = told(world, learner, "A B:zero end", *["B:one end"] * 6, "B:zero end")
    assert (run.values["A"], run.values["B"]) == pytest.approx((A, 0.75))


@pytest.mark.parametrize(
    ("learner", "values"),
    [
        ("lambda-return:lam=0.5,initial=4", [1.75, 3, 8]),  # 0.5 × [0.5 × 4 + 0.5 × the next]
        ("n-step-sarsa:n=2,initial=4", [1, 4, 8]),
        ("sarsa-lambda:lam=0.5", [0.5, 2, 8]),
        ("mc-es", [2, 4, 8]),
        ("prioritized-sweeping:planning=2", [0, 4, 8]),
        ("prioritized-sweeping:theta=3", [0, 4, 8]),
        ("prioritized-sweeping", [2, 4, 8]),
    ],
)
def test_one_walk_down_a_line(learner, values):
    run, _ = told(LINE, learner, "x y z end", alpha=1)
    assert [run.values[s] for s in "xyz"] == values


@pytest.mark.parametrize("learner", ["n-step-sarsa:n=1", "sarsa-lambda:lam=0"])
def test_looking_one_step_ahead_is_sarsa(learner):
    room, rng = Classroom(Setup.of(CORRIDOR, ["sarsa", learner])), random.Random(0)
    for _ in range(40):
        room.play(steps=rng.randint(1, 3))
        room.drive(rng.choice(["left", "right"]))  # which may overrule a′
    sarsa, other = (run.estimates.Q.tolist() for run in room.runs)
    assert other == pytest.approx(sarsa)


def test_exploring_starts_try_every_pair():
    run = Run(load_world("corridor", start="3"), "mc-es", cutoff=1)
    run.advance(steps=300)
    assert run.visits.min() > 30


@pytest.mark.parametrize(("model", "shares"), [("latest", [1]), ("auto", [2 / 3, 1 / 3])])
def test_the_model_keeps_the_latest_outcome_or_counts(model, shares):
    run, _ = told(CORRIDOR, f"dyna-q:model={model}", "1 1 1 goal")
    assert [x.share for x in run.agent.model.counted(0)] == shares
    assert CORRIDOR.mdp.states[run.agent.model.counted(0)[-1].next_state] == "goal"


def test_dyna_q_plus_pays_a_bonus_for_what_it_has_not_tried():
    run = Run(ARMS.changed(gamma=0), "dyna-q-plus:kappa=0.5,alpha=1", paths=["s:a end"] * 4)
    assert len([x for x in run.events() if isinstance(x, Update)]) == run.agent.updates == 44
    assert run.estimates.Q.tolist() == [1, 0.5 * math.sqrt(4)]


def test_the_queue_gives_the_highest_priority_first():
    queue, rng, waiting = PriorityQueue(Run(load_world("cliff"))._task), random.Random(1), {}
    for _ in range(2000):
        if waiting and rng.random() < 0.4:
            assert max(waiting.values()) == waiting.pop(queue.pop())
        else:
            pair, priority = rng.randrange(100), rng.random()
            waiting[pair] = max(priority, waiting.get(pair, 0))
            queue.push(pair, priority)
        assert len(queue) == len(waiting)


def test_prioritized_sweeping_does_not_plan_a_move_into_a_new_wall():
    world = load_world("four-by-three", slip=0)
    run = Run(world, "prioritized-sweeping", planning=1, initial=1)
    run.advance(steps=30)
    walled = run.agent.model.counted(next(iter(run.agent.queue.waiting_pairs())))[0].next_state
    run.change(world.with_cells({world.mdp.states[walled]: "#"}), tell=False)
    assert all(run.agent.model.counted(pair) for pair in run.agent.queue.waiting_pairs())
    assert list(run.events(steps=30))
