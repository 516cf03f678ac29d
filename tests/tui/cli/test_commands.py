import json
import subprocess
import sys

import pytest

from core.learners import LEARNERS
from core.worlds import WORLDS


@pytest.fixture
def as_json(valuelab):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    def run(*arguments):
        status, out, err = valuelab(*arguments, "--json")
        assert status == 0, err
        return json.loads(out, parse_constant=refuse)

    return run


def test_solve_gives_the_optimum_with_its_ties(as_json):
    assert as_json("solve") == {
        "values": {"1": 9, "2": 9, "3": 10, "goal": 0},
        "q": {
            "1": {"left": 9, "right": 8},
            "2": {"left": 8, "right": 9},
            "3": {"left": 8, "right": 10},
        },
        "best_actions": {"1": ["left"], "2": ["right"], "3": ["right"]},
        "policy": {"1": "left", "2": "right", "3": "right"},
        "start_value": 9,
        "best_starts": ["1", "2"],
        "notes": [],
        "counted": 0,
    }
    assert as_json("solve", "--p", "1/3")["best_actions"]["1"] == ["left", "right"]
    assert as_json("solve", "--set", "p=0", "--policy", "left")["values"]["1"] == "-inf"
    assert as_json("solve", "--policy", "random")["policy"] is None


def test_sweep_24_is_the_often_quoted_answer(as_json, valuelab):
    arguments = "solve", "--method", "evaluation", "--sweeps", 24
    values = as_json(*arguments)["values"]
    assert [f"{values[cell]:.8f}" for cell in "123"] == ["6.17971198", "5.77839135", "7.38614297"]
    assert "6.179712   6.200000   -0.020288" in valuelab(*arguments)[1]
    assert as_json(*arguments, "--in-place")["values"]["1"] > values["1"]


def test_run_reports_each_learner_beside_the_exact_answer(as_json):
    mc, td = as_json("run", "--episodes", 500, "--learner", "mc", "--learner", "td:alpha=0.05")[
        "learners"
    ]
    assert (mc["learner"], td["learner"], td["step_size"]) == ("mc", "td:alpha=0.05", "0.05")
    assert (mc["episodes"], mc["truncated"], mc["target"]) == (500, 0, "v_pi")
    assert mc["q"] is mc["policy"] is None
    assert mc["steps"] == td["steps"] == sum(td["visits"].values())
    assert mc["start_gap"] == pytest.approx(3)
    errors = [
        abs(td["values"][cell] - exact) for cell, exact in zip("123", (6.2, 5.8, 7.4), strict=True)
    ]
    assert td["max_error"] == pytest.approx(max(errors))
    assert td["rms_error"] == pytest.approx((sum(e * e for e in errors) / 3) ** 0.5)


def test_a_learners_own_option_beats_the_shared_one_which_beats_the_demo(as_json):
    own = as_json(
        "run", "--steps", 1, "--alpha", 0.2, "--learner", "td:alpha=0.3", "--learner", "mc"
    )
    assert [learner["step_size"] for learner in own["learners"]] == ["0.3", "0.2"]
    demo = as_json("run", "cliff", "--steps", 1, "--alpha", 0.2)
    assert {learner["step_size"] for learner in demo["learners"]} == {"0.2"}


def test_paths_are_learnt_from_and_traced(valuelab, as_json):
    paths = "--path", "1 1 goal", "--path", "2 1 1 1 goal", "--learner", "mc"
    assert as_json("run", *paths, "--trace")["learners"][0]["values"]["1"] == pytest.approx(9.2)
    out = valuelab("run", *paths, "--trace")[1]
    assert "= 9 + 1/2 × [10 − 9] = 9.5" in out
    assert "not drawn from the policy" in out


@pytest.mark.parametrize("trace", [(), ("--trace",)])
def test_saved_experience_teaches_the_same_values(as_json, tmp_path, trace):
    file = tmp_path / "moves.csv"
    steps = 300 if trace else 150_001
    first = as_json("run", "--steps", steps, "--save-experience", file, *trace)["learners"]
    again = as_json("run", "--experience", file)["learners"]
    assert [x["values"] for x in again] == [x["values"] for x in first]
    assert again[0]["steps"] == steps


def test_a_file_is_replaced_only_on_request(valuelab, tmp_path):
    file = tmp_path / "moves.csv"
    file.write_text("mine")
    status, _, err = valuelab("run", "--episodes", 1, "--save-experience", file)
    assert (status, file.read_text()) == (2, "mine")
    assert "--force" in err
    valuelab("run", "--episodes", 1, "--save-experience", file, "--force")
    assert file.read_text().startswith("episode,state,action,reward,next_state\n")


@pytest.mark.parametrize("world", WORLDS)
def test_every_world_solves_and_runs_with_its_defaults(valuelab, world):
    for command in (("solve", world), ("run", world, "--steps", 30)):
        status, out, _ = valuelab(*command)
        assert status == 0
        assert out.startswith(world)
        assert "nan" not in out.split()


def test_list_comes_from_the_registries(valuelab, as_json):
    listed = as_json("list")
    assert [world["name"] for world in listed["worlds"]] == list(WORLDS)
    assert [learner["name"] for learner in listed["learners"]] == list(LEARNERS)
    assert "p=0.5: the chance" in valuelab("list")[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve --p 1.5", "p must be a number from 0 to 1"),
        ("solve --p nan", "p must be"),
        ("solve --p 1/0", "p must be"),
        ("solve --p 1/inf", "p must be"),
        ("solve --gamma 1e999", "gamma must be"),
        ("solve --set p", "NAME=VALUE"),
        ("solve --p 0.1 --set p=0.2", "set twice"),
        ("solve --set q=1", "Unknown parameter"),
        ("solve coridor", "Did you mean 'corridor'"),
        ("solve --policy up", "Unknown policy 'up'"),
        ("solve --start goal", "terminal"),
        ("solve --horizon 1e9", "horizon must be"),
        ("solve --method evaluation --sweeps 1000000000000001", "sweeps must be a whole number"),
        ("solve --sweeps 3", "need a --method"),
        ("solve --method value_iteration", "Did you mean 'value-iteration'"),
        ("solve --method value-iteration --policy left", "takes no policy"),
        ("run --path 1,3", "no move from '1' to '3'"),
        ("run --path 1,goal --experience x.csv", "not both"),
        ("run --experience missing.csv", "Cannot read missing.csv"),
        ("run --episodes 1.5", "episodes must be a whole number"),
        ("run --steps 1e30", "steps must be"),
        ("run --epsilon 7", "epsilon must be"),
        ("run --learner evaluation --save-experience x.csv", "walks no episodes"),
        ("run --save-experience no/such/folder.csv", "Cannot write"),
        ("watch --speed 0", "speed must be"),
        ("serve --theme drak", "Did you mean 'dark'"),
        ("slove", "Did you mean 'solve'"),
        ("solve \x1b[2Jx.toml", "\\x1b[2Jx.toml"),
    ],
)
def test_bad_input_gets_status_2_and_names_the_cause(valuelab, command, message):
    status, out, err = valuelab(*command.split())
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("command", ["solve", "run --steps=1", "compare --steps=1 --seeds=1"])
def test_a_heading_shows_typed_control_characters(valuelab, command):
    out = valuelab(*command.split(), "--start", "1\r", "--policy", "left\x0c")[1]
    assert r"start 1\r)" in out
    assert "policy left" in out
    assert not {"\r", "\x0c"} & set(out)


def test_help_and_version_import_nothing_heavy(valuelab):
    assert valuelab("--version")[1].startswith("valuelab 0.")
    script = (
        "import sys; sys.modules.update(numpy=None, textual=None); import tui.cli as c; c.main()"
    )
    assert "solve" in subprocess.check_output([sys.executable, "-c", script, "--help"], text=True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("so", "solve"), ("solve cl", "cliff"), ("run --learner q", "q-learning")],
)
def test_the_shell_completes_commands_worlds_and_learners(valuelab, monkeypatch, typed, offered):
    monkeypatch.setenv("_VALUELAB_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"valuelab {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert valuelab()[1].split() == [offered]


def test_running_out_of_memory_is_a_message(valuelab, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr("core.Run.advancing", exhausted)
    assert "out of memory" in valuelab("run")[0]


def test_run_names_no_action_for_an_untried_state_and_no_visited_one_unreached(valuelab):
    out = valuelab("run", "--path", "1 1 goal", "--learner", "sarsa")[1]
    assert out.count("untried") == 2
    assert "not scored" in valuelab("run", "--policy", "left", "--path", "3 2 1 goal")[1]


def test_compare_counts_cut_offs_as_it_counts_episodes(valuelab):
    given = "--policy=left", "--p=0", "--cutoff=5", "--episodes=3", "--seeds=4", "--learner=td"
    row = next(line for line in valuelab("compare", *given)[1].splitlines() if "  td" in line)
    assert row.split()[1:4] == ["15", "3", "3"]


def test_text_options_need_no_pydantic():
    script = "import sys, tui.cli; sys.modules.update(pydantic=None); tui.cli.main()"
    command = [sys.executable, "-c", script, "run", "--learner", "td", "--episodes", "3", "--json"]
    assert json.loads(subprocess.check_output(command))["learners"][0]["episodes"] == 3
