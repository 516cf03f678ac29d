"""Each learner's update against hand arithmetic."""

import math

import numpy as np
import pytest

from core import Backup, Classroom, Move, Run, Setup, Update, Wait, World, load_world
from core.experience import Experience, parse_paths

CORRIDOR = load_world("corridor")
DISCOUNTED = load_world("corridor", gamma=0.5)


def told(learner, *paths, world=DISCOUNTED, **options):
    run = Run(world, learner, paths=paths, **options)
    list(run.events())
    return run


def updates(run, **limits):
    return [event for event in run.events(**limits) if isinstance(event, Update | Backup)]


def details(run, state):
    mdp = run.world.mdp
    rows = run.agent.inspect(mdp, mdp.state_index(state))
    return {row.label: row.numbers for row in rows}


def test_n_step_td():
    run = Run(DISCOUNTED, "n-step-td:n=2", paths="1 2 3 goal", alpha=0.5, initial=4)
    first, second, third = updates(run)
    # −1 − 0.5 + 0.25 × 4;  −1 + 0.5 × 10;  10
    assert [(u.state, u.target) for u in (first, second, third)] == [
        ("1", -0.5),
        ("2", 4),
        ("3", 10),
    ]
    assert first.remarks[0] == "G = -1 + 0.5 × (-1) + 0.5^2 × 4 = -0.5"
    assert (run.values["1"], third.place) == (1.75, "1 of 1")


@pytest.mark.parametrize(
    ("general", "special"),
    [
        ("n-step-td:n=1", "td"),
        ("td-lambda:lam=0", "td"),
        ("n-step-td:n=1000", "mc"),
        ("dyna-q:planning=0", "q-learning"),
    ],
)
def test_a_general_rule_has_the_simpler_one_as_a_special_case(general, special):
    one, other = (Run(CORRIDOR, name, alpha=0.1) for name in (general, special))
    one.advance(episodes=50)
    other.advance(episodes=50)
    assert one.values == other.values


def test_td_lambda():
    # γλ = 1/4. δ = −1, then −1 + 0.5 × (−0.25) + 0.25, then 10 − V(1), with z = 1, 1.25, 1.3125.
    run = told("td-lambda:lam=0.5", "1 1 1 goal", alpha=0.25)
    V = -0.25 + 0.25 * 1.25 * -0.875
    assert run.values["1"] == V + 0.25 * 1.3125 * (10 - V)
    assert details(run, "1") == {"trace": (1.3125,)}

    run = told("td-lambda:lam=0.5,traces=replacing", "1 1 goal", "2 3 goal", alpha=0.5)
    assert run.agent.z.entries.tolist() == [0, 0.25, 1, 0]
    assert run.values == {"1": 4.75, "2": -0.5 + 0.5 * 0.25 * 10, "3": 5, "goal": 0}


def test_a_trace_carries_a_value_past_its_target_as_in_the_book():
    run = told("td-lambda:lam=1", "1 1 goal", world=CORRIDOR, alpha=0.8)
    assert run.values["1"] == pytest.approx(-0.8 + 1.6 * 10.8)
    assert run.update.numbers == "-0.8 + 0.8 × 2 × [10 + 1 × 0 − (-0.8)]"


def test_auto_takes_a_step_of_at_most_1_over_z_and_says_so():
    run = told("td-lambda:lam=1", "1 1 goal", world=CORRIDOR)
    assert (run.values["1"], run.report().step_size) == (10, "min(10/(n+9), 1/z)")
    assert run.update.numbers.startswith("-1 + 1/2 × 2 × [")


def test_only_live_traces_are_kept():
    run = Run(load_world("cliff"), "td-lambda:lam=0.1", policy="random")
    run.advance(steps=500)
    assert 0 < len(run.agent.z) == np.count_nonzero(run.agent.z.entries) <= 7


# After "3 goal" with α = 1/2, Q(3, ·) = (0, 5). Then from 2 to 3, and from there left.
@pytest.mark.parametrize(
    ("learner", "ahead"),
    [("q-learning", 5), ("sarsa", 0), ("expected-sarsa", 0.8 * 5 + 0.2 * 2.5)],
)
def test_the_one_step_rules_differ_in_what_they_expect_next(learner, ahead):
    run = told(learner, "3 goal", "2 3 2", alpha=0.5, epsilon=0.2)
    assert run.report().q["2"]["right"] == 0.5 * (-1 + 0.5 * ahead)


def test_sarsa_holds_a_told_update_until_the_next_action_is_known():
    run = Run(DISCOUNTED, "sarsa", paths="2 3 goal", alpha=0.5, initial=4)
    seen = []
    for _ in range(3):
        run.step()
        seen.append(run.update)
    assert isinstance(seen[0], Wait)
    assert [(u.entry, u.new) for u in seen[1:]] == [("Q(2, right)", 2.5), ("Q(3, right)", 7)]


@pytest.mark.parametrize("seed", range(8))
def test_sarsa_uses_the_actions_really_taken_however_driving_and_sampling_alternate(seed):
    room = Classroom(Setup.of(CORRIDOR, ["sarsa"], alpha=0.5, epsilon=0.5, seed=seed), trail=256)
    for act in np.random.default_rng(seed).choice(["left", "right", "", ""], 60):
        room.drive(str(act)) if act else room.play(steps=1)
    room.play(episodes=1)
    run, Q = room.runs[0], np.zeros(6)
    pair, reward, _, last = run.recent(run.steps)
    for t, a in enumerate(pair):
        Q[a] += 0.5 * (reward[t] + (0 if last[t] else Q[pair[t + 1]]) - Q[a])
    assert run.estimates.Q.tolist() == Q.tolist()


def test_sarsa_makes_a_held_update_when_the_episode_is_broken_off():
    run = Run(CORRIDOR, "sarsa", alpha=1, initial=4)
    run.feed(parse_paths(CORRIDOR, ["2 3"])._replace(last=np.array([False])))
    run.step()
    run.interrupt()
    assert run.report().q["2"]["right"] == 3


def test_double_q_picks_with_one_table_and_values_with_the_other():
    targets = {}
    for seed in range(8):
        run = Run(DISCOUNTED, "double-q", paths="2 3", alpha=0.5, seed=seed)
        run.agent.Q1.array[4:], run.agent.Q2.array[4:] = (8, 2), (4, 6)  # of state 3
        (update,) = updates(run)
        targets[update.table] = update.target
        assert details(run, "2")[update.table] == (0, update.target / 2)
        assert run.report().q["2"]["right"] == update.target / 4
    assert targets == {"Q1": -1 + 0.5 * 4, "Q2": -1 + 0.5 * 2}


def test_monte_carlo_control_counts_first_visits_by_state_and_action():
    path = "1 1 2 1 goal"  # left, right, left, left: the returns are 7, 8, 9, 10
    for visits, left in (("every", 8.5), ("first", 7)):
        run = told(f"mc-control:visits={visits}", path, world=CORRIDOR, alpha="1/n")
        assert run.report().q["1"] == {"left": left, "right": 8}


def test_dyna_q_replays_what_it_has_seen():
    run = Run(CORRIDOR, "dyna-q:planning=2", paths="3 goal", alpha=0.5)
    assert [(u.new, u.place) for u in updates(run)] == [(5, ""), (7.5, "1 of 2"), (8.75, "2 of 2")]
    assert run.steps == 1


def test_dyna_q_replays_each_outcome_as_often_as_it_came():
    run = Run(CORRIDOR, "dyna-q:planning=1000", paths="1 1 1 1 goal")
    replays = updates(run)[-1000:]
    assert run.agent.model.counted(0) == [(0, -1, 0.75), (3, 10, 0.25)]
    assert np.mean(["goal" in u.remarks[0] for u in replays]) == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize("learner", ["dyna-q", "ucbvi"])
def test_a_model_keeps_every_reward_of_one_next_state_however_many(learner):
    same = np.ones(50, int)
    moves = Experience(5 * same, np.arange(50.0), 3 * same, same > 0)
    run = Run(CORRIDOR, learner, experience=moves)
    run.advance()
    assert run.agent.model.counted(5) == [(3, r, 0.02) for r in range(50)]


def test_ucbvi_plans_backward_with_its_bonus():
    world = load_world("corridor", horizon=2, start="2")
    run = told("ucbvi:bonus=2", *["2 3 goal"] * 4, world=world)
    q = run.report().q
    # Tried four times: a bonus of b. Never tried: the best reward and 2 b, at each step.
    b = 2 * np.sqrt(np.log(8) / 4)
    assert q["3@1"] == pytest.approx({"left": 10 + 2 * b, "right": 10 + b})
    assert q["2@0"] == pytest.approx({"left": 2 * (10 + 2 * b), "right": -1 + 10 + 2 * b + b})
    assert details(run, "2@0") == {"bonus": pytest.approx((2 * b, b)), "tried": (0, 4)}


def test_ucbvi_tries_every_action_once_and_calls_it_exploring():
    run = Run(load_world("max-bias", start="B"), "ucbvi")
    moves = [event for event in run.events(episodes=10) if isinstance(event, Move)]
    assert len({move.action for move in moves}) == 10
    assert {move.choice for move in moves} == {"explore"}


def test_reinforce():
    run = told("reinforce:beta=0.1,baseline=false", "2 3 goal")
    assert details(run, "2")["preference"] == pytest.approx((-0.2, 0.2))  # 0.1 × 4 × 1/2
    assert details(run, "3")["probability"][1] == pytest.approx(1 / (1 + math.exp(-1)))
    report = run.report()
    assert report.values is report.target is report.max_error is report.step_size is None

    run = told("reinforce:beta=0.1", "3 goal", alpha=0.5, initial=4)
    assert details(run, "3")["preference"] == pytest.approx((-0.3, 0.3))
    assert run.values["3"] == 7


def test_actor_critic():
    run = told("actor-critic:beta=0.1", "2 3", alpha=0.5, initial=4)  # δ = −1 + 2 − 4
    assert run.values["2"] == 2.5
    assert details(run, "2")["preference"] == pytest.approx((0.15, -0.15))


def test_the_automatic_policy_step_does_not_depend_on_the_unit_of_reward():
    small, large = (
        Run(load_world("execution", impact=unit, sigma=unit), "actor-critic") for unit in (1, 64)
    )
    small.advance(steps=200)
    large.advance(steps=200)
    assert small.estimates.H.any()
    assert small.estimates.H.tolist() == large.estimates.H.tolist()


def test_synchronous_q_learning_reads_only_the_last_round():
    run = Run(load_world("corridor", p=1, gamma=0.5), "simulator-q", alpha=1)
    moves = [event for event in run.events(episodes=1) if isinstance(event, Move)]
    assert [(move.episode, move.choice) for move in moves] == [(1, "query")] * 6
    assert run.estimates.Q.tolist() == [10, -1, -1, -1, -1, 10]
    run.advance(episodes=1)
    assert run.estimates.Q.tolist() == [10, -1.5, 4, 4, -1.5, 10]
    assert details(run, "1") == {"queries": (2, 2)}


def test_the_simulator_model_is_solved_exactly_for_the_counted_odds():
    run = Run(load_world("corridor", p=0.7), "simulator-model")
    run.advance(episodes=15)
    p = run.agent.model.counted(0)[-1].share
    assert 1 / 3 < p < 1
    assert run.values["1"] == pytest.approx(11 - 1 / p)


def test_epsilon_can_be_changed_and_decays_with_the_choices_in_a_state():
    run = Run(load_world("max-bias"), "q-learning", epsilon=0)

    def choices():
        return {event.choice for event in run.events(episodes=12) if isinstance(event, Move)}

    assert choices() == {"exploit"}
    run.change(epsilon=1)
    assert choices() == {"explore"}
    run.change(epsilon="decay")
    run.advance(episodes=99)
    assert run.agent.policy.epsilon(run.world.mdp.state_index("A")) == 0.1


def test_ucbvi_finishes_its_plan_with_the_bonus_of_a_changed_world():
    def loop(reward):
        return World.from_dict({0: {0: [(1, 0, reward)], 1: [(1, 0, 1)]}}, gamma=0.5)

    run = Run(loop(3), "ucbvi")
    run.seek(20, updates=5)  # five sweeps into its first plan
    run.change(loop(30), tell=False)
    before, tries = run.agent.V[0], run.visits[0]
    run.step()
    assert run.estimates.Q[0] == pytest.approx(
        3 + 0.5 * before + 10 * math.sqrt(math.log(20) / tries)
    )
