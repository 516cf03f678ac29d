import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import core
from core.metrics.catalogue import METRICS
from core.metrics.chart import Chart
from tui.cli import main
from tui.view.draw.canvas import Canvas
from tui.view.panels.comparison import draw_comparison

LOOPING = "--policy", "1=right 2=left", "--cutoff", "10"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, name="compare"):
        with pytest.raises(SystemExit) as stopped:
            main([name, *arguments])
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return out if status == 0 else err

    return run


def test_json_has_the_documented_shape_and_the_numbers_of_run(command):
    shared = "--learner", "td:alpha=0.1", "--episodes", "40", "--json"
    result = json.loads(command(*shared, "--seeds", "2", "--seed", "5", "--checkpoints", "4"))
    runs = [json.loads(command(*shared, "--seed", s, name="run"))["learners"][0] for s in "56"]
    (own,) = result["learners"]
    assert (result["seeds"], own["learner"], own["episodes"]) == (2, shared[1], [10, 20, 30, 40])
    assert own["samples"][-1] == sum(run["steps"] for run in runs) / 2
    curve = own["curves"]["max_error"]
    assert list(curve) == ["mean", "median", "low", "high", "infinite_share", "stderr"]
    assert [curve["low"][-1], curve["high"][-1]] == sorted(run["max_error"] for run in runs)
    assert list(own["curves"]) == list(METRICS)
    assert own["curves"]["q_error"] is own["complexity"]["q_error"] is None
    assert {"samples", "first_hit"} <= own["complexity"]["max_error"].keys()
    assert {"kind", "exponent"} <= own["rate"].keys()


def test_infinity_in_json_and_csv(command):
    result = json.loads(command(*LOOPING, "--episodes=1", "--seeds=2", "--json", "--csv=a.csv"))
    assert result["learners"][0]["curves"]["start_gap"]["median"] == ["inf"]
    assert "mc,start_gap,1,10,1,inf,inf,inf,inf,1.0\n" in Path("a.csv").read_text()


def test_csv_is_tidy(command):
    learners = "--learner=td:alpha=0.1,initial=1", "--learner=q-learning"
    size = "--seeds=3", "--steps=60", "--checkpoints=2"
    result = json.loads(command(*learners, *size, "--csv=a.csv", "--json"))
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    keyed = {(row["learner"], row["metric"], row["samples"]): row for row in rows}
    assert len(rows) == len(keyed) == (11 + 12) * 2
    mean = result["learners"][0]["curves"]["regret"]["mean"][1]
    assert float(keyed["td:alpha=0.1,initial=1", "regret", "60"]["mean"]) == mean


def test_the_table_and_the_chart(command):
    lines = [
        " ".join(line.split())
        for line in command("cliff", "--seeds=10", "--checkpoints=50").splitlines()
    ]
    gap = lines.index("start_gap, median")
    assert lines[gap + 1].startswith("sarsa:alpha=0.5 4.000")
    assert lines[gap + 1].endswith("not reached not reached")
    assert lines[gap + 2] == "q-learning:alpha=0.5 0.000 0.000 0.000 4,000 4,000"
    text = "\n".join(lines)
    assert "Return: mean of 10 seeds" in text
    assert "Start gap: Q-learning ends with a smaller gap than SARSA in 10 of 10 seeds." in text
    assert [line for line in lines if line.endswith((", mean", ", median"))] == [
        "return, mean",
        "start_gap, median",
        "optimal_action, mean",  # Q-learning earns less, though it acts optimally more often
    ]
    assert lines[-1].startswith("--metric all also prints rms_error")
    assert "observed share" in text


def test_every_metric_is_printed_when_asked_for(command):
    text = command("cliff", "--seeds=2", "--steps=2000", "--metric=all")
    assert all(f"  {name}, me" in text for name in METRICS)
    assert text.count("shaded") == 1
    assert "also prints" not in text


@pytest.mark.parametrize("world", ["windy", "cliff"])
def test_policy_iteration_has_settled(command, world):
    sweeps = core.iterate(core.load_world(world), "policy-iteration").sweeps
    text = command(world, "--learner=policy-iteration")
    assert f"settled in {sweeps} sweeps" in text
    assert not [word for word in ("stalled", "not reached", "1/ε") if word in text]
    (own,) = json.loads(command(world, "--learner=policy-iteration", "--json"))["learners"]
    assert (own["settled"], own["rate"]["kind"], own["rate"]["sure"]) == (sweeps, "settled", True)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_learner_that_diverges_says_so(command):
    learner = "--learner=td-lambda:alpha=1,lam=0.95"
    text = command("random-walk", "--set=states=19", learner, "--seeds=3", "--plot=a.svg")
    assert text.splitlines()[3].endswith("diverged")
    assert "has diverged in 3 of 3 seeds" in text
    assert "has diverged in 100% of seeds" in Path("a.svg").read_text()


def test_dp_is_charted_by_sweeps(command):
    text = command("--learner=value-iteration")
    assert "linear: 1/10 every 10 samples; settled in 47 sweeps" in text
    assert "RMS error: one run, log scale" in text


@pytest.mark.parametrize(
    ("name", "start", "more"),
    [
        ("a.png", b"\x89PNG", ["--learner=td", "--learner=value-iteration"]),
        ("a.SVG", b"<?xml", [*LOOPING, "--metric=rms_error,start_gap", "--scale=log-log"]),
        ("a.pdf", b"%PDF", ["--policy=optimal", "--metric=regret,return", "--checkpoints=1"]),
    ],
)
def test_plots(command, name, start, more):
    command("--seeds=3", "--steps=100", "--plot", name, *more)
    assert [path.name for path in Path().iterdir()] == [name]
    assert Path(name).read_bytes().startswith(start)


def test_a_file_is_replaced_only_by_force(command):
    Path("a.csv").write_text("mine")
    assert "--force" in command("--steps=1e14", "--csv=a.csv", status=2)
    assert Path("a.csv").read_text() == "mine"
    command("--steps=5", "--csv=a.csv", "--force")
    assert Path("a.csv").read_text().startswith("learner,metric")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--plot=a.gif"], ".png, .svg or .pdf"),
        (["--plot=no/a.png", "--csv=a.csv"], "Cannot write"),
        (["--plot=a.png", "--csv=./a.png"], "same file"),
        (["--scale=logg"], "Did you mean 'log'"),
        (["--seeds=many"], "seeds must be"),
        (["--metric=return", "--tolerance=1"], "tolerance has no effect on return"),
        (["--metric=return,regret", "--delta=0.1"], "delta has no effect on return and regret"),
        (["--metric=start_gap", "--weights=uniform"], "weights has no effect on start_gap"),
        (["--metric=return", "--scale=log"], "--scale log has no effect"),
        (["--json", "--scale=log"], "--scale has no effect"),
        (["--force"], "--force has no file"),
    ],
)
def test_bad_input_is_refused_before_the_work(command, arguments, cause):
    assert cause in command("--steps=1e14", *arguments, status=2)
    assert not list(Path().iterdir())


def test_a_missing_extra_gives_the_install_command(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert '".[plot]"' in command("--plot=a.png", status=2)


def test_a_metric_that_applies_to_no_learner(command):
    assert "q_error applies to none" in command("--steps=5", "--metric=q_error")
    assert "nothing to plot" in command("--steps=5", "--metric=q_error", "--plot=a.png", status=2)


@pytest.mark.skipif(os.name == "nt", reason="there Ctrl+C cannot be sent to one process")
def test_ctrl_c_stops_it_and_leaves_no_file(tmp_path):
    core.Run(core.load_world(), "td").compile()
    arguments = "compare", "--learner=td", "--steps=1e14", f"--csv={tmp_path / 'a.csv'}"
    with subprocess.Popen(
        [sys.executable, "-m", "tui", *arguments],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            while not list(tmp_path.iterdir()) and child.poll() is None:
                time.sleep(0.05)
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 130
            assert b"Traceback" not in child.stderr.read()
        finally:
            child.kill()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("size", [(1, 1), (13, 4), (80, 20)])
@pytest.mark.parametrize("policy", ["optimal", "1=right 2=left"])
def test_the_chart_draws_zeros_and_infinities_at_any_size(size, policy):
    result = core.compare(core.load_world(), policy=policy, seeds=2, steps=30, cutoff=10)
    for metric in METRICS:
        for scale in (None, "linear", "log-log"):
            canvas = Canvas(*size, ascii_only=True)
            draw_comparison(canvas, Chart.of(result, metric, scale), ["one", "two"])
            text = "\n".join(canvas.lines())
            assert text.isascii()
            if size == (80, 20) and metric == "start_gap":
                assert ("MC ends at inf in 100% of seeds" in text) == (policy != "optimal")


def test_in_a_large_world_only_the_summary_does_without_the_gaps(valuelab):
    short = "compare", "pole", "--learner", "q-learning", "--seeds", "1", "--steps", "200"
    short += "--checkpoints", "2"
    summary, whole = (valuelab(*short, *more)[1] for more in ((), ("--metric", "all")))
    assert "Steps per episode" in summary
    assert ("start_gap" in summary, "gaps are slow" in summary) == (False, True)
    assert ("start_gap, median" in whole, "gaps are slow" in whole) == (True, False)
    (learner,) = json.loads(valuelab(*short, "--json")[1])["learners"]
    assert learner["curves"]["start_gap"]["mean"][-1] > 0
