import os
import signal
import subprocess
import sys
import time

import pytest

termios = pytest.importorskip("termios")

from benchmarks.terminal import VALUELAB, Terminal  # noqa: E402

LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def ends_with_the_terminal_restored(terminal):
    deadline = time.monotonic() + 30
    while terminal.process.poll() is None:
        assert time.monotonic() < deadline, "it is still running"
        terminal._read(0.02)
    terminal._read(0)
    assert LEAVE_ALTERNATE_SCREEN in terminal.output
    assert SHOW_CURSOR in terminal.output
    assert termios.tcgetattr(terminal.tty)[3] & termios.ECHO
    return terminal.process.returncode


@pytest.mark.parametrize("how", ["q", "\x03", signal.SIGTERM])
def test_it_restores_the_terminal_however_it_is_stopped(how):
    with Terminal(*VALUELAB) as terminal:
        terminal.wait_for("6.200")
        terminal.send("f")
        terminal.wait_for("fast  episode|compiling")
        if isinstance(how, str):
            terminal.send(how)
        else:
            terminal.process.send_signal(how)
        assert ends_with_the_terminal_restored(terminal) in (0, 130 * (how == signal.SIGTERM))
        assert "Traceback" not in terminal.text


def test_it_can_be_terminated_where_its_parent_ignores_ctrl_c():
    script = "import signal, tui.cli; signal.signal(signal.SIGINT, signal.SIG_IGN); tui.cli.main()"
    with Terminal(sys.executable, "-c", script, "--paused") as terminal:
        terminal.wait_for("6.200")
        terminal.process.terminate()
        assert ends_with_the_terminal_restored(terminal) in (0, 130)


def test_q_quits_while_a_step_hangs():
    hang = "core.Classroom.step = lambda _: any(False for _ in itertools.count())"
    script = f"import core, itertools, tui.cli; {hang}; tui.cli.main()"
    with Terminal(sys.executable, "-c", script, "--paused") as terminal:
        terminal.wait_for("6.200")
        terminal.send("n")
        terminal.wait_for("The agent is busy")
        terminal.send("q")
        assert ends_with_the_terminal_restored(terminal) == 0


def test_it_exits_when_its_terminal_goes_away():
    with Terminal(*VALUELAB, "--paused") as terminal:
        terminal.wait_for("6.200")
        terminal.hang_up()
        assert terminal.process.wait(20) == 1


def test_a_crash_exits_non_zero_with_the_command_and_the_seed():
    script = "import tui.cli, tui.controller as c; c.Controller.step = None; tui.cli.main()"
    with Terminal(sys.executable, "-c", script, "--paused", "--seed", "41") as terminal:
        terminal.wait_for("6.200")
        terminal.send("n")
        assert ends_with_the_terminal_restored(terminal) == 1
        assert "valuelab --paused --seed 41 (seed 41)" in terminal.text


def test_the_first_frame_needs_neither_numba_nor_scipy_nor_utf_8():
    script = "import sys, tui.cli; sys.modules.update(numba=None, scipy=None); tui.cli.main()"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Terminal(sys.executable, "-c", script, "--speed", "50", **locale) as terminal:
        terminal.wait_for("episode 2")
        assert terminal.output.isascii()


def test_the_learners_are_compiled_before_anyone_asks(tmp_path):
    command = sys.executable, "-m", "tui", "--paused", "--learner", "td"
    with Terminal(*command, NUMBA_CACHE_DIR=str(tmp_path)) as terminal:
        terminal.wait_for("6.200")
        for _ in range(300):
            if list(tmp_path.glob("*/[0-9a-f]*")):
                break
            terminal.watch(0.2)
        assert len(list(tmp_path.glob("*/[0-9a-f]*"))) == 1


def test_without_a_terminal_it_points_to_run():
    done = subprocess.run(VALUELAB, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 2
    assert "valuelab run" in done.stderr


def test_a_reader_that_leaves_early_causes_no_traceback():
    command = [*VALUELAB, "run", "--trace", "--episodes", "100000"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=ascii_only, **pipes) as process:
        assert b"s'=" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_long_run_shows_progress_and_ctrl_c_leaves_no_file(tmp_path):
    command = "run", "--steps", "1e12", "--save-experience", str(tmp_path / "moves.csv")
    with Terminal(*VALUELAB, *command) as terminal:
        terminal.wait_for("0%")
        terminal.process.send_signal(signal.SIGINT)
        while terminal.process.poll() is None:
            terminal._read(0.02)
        assert terminal.process.returncode == 130
        assert "Traceback" not in terminal.text
    assert list(tmp_path.iterdir()) == []
