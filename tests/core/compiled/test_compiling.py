"""Compiling in another process, and the cache, may change the time taken and nothing else."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

import core
from core.compiled import machine
from core.compiled.packing import Packed, Playable

ROOT = Path(core.__file__).parent.parent
HOMEWORK = """
    import os
    import helpers
    from core import compilable
    from core.learners.td.td import TD

    @compilable
    class MINE(TD):
        name = title = "td"

        def learn(self, s, a, r, s2, done):
            self.V[s] += 1 + helpers.bonus()
    """
PLAY = """
    import json, sys, core, hw
    run = core.Run(core.load_world("corridor"), hw.MINE, paths="2 1 goal")
    cached = run.compile(0)
    assert run.compile()
    run.advance()
    print(json.dumps([run.values["1"], cached, "numba" in sys.modules]))
    """


def python(script, folder, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, "-B", "-W", "error::RuntimeWarning", "-c", dedent(script)]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


@pytest.fixture
def homework(tmp_path):
    (tmp_path / "hw.py").write_text(dedent(HOMEWORK))
    helpers = "import os\nK = int(os.environ.get('K', 10))\ndef bonus(): return K"
    (tmp_path / "helpers.py").write_text(helpers)
    return tmp_path


def test_every_edit_takes_effect_and_the_rest_comes_from_the_cache(homework):
    def play(**variables):
        return python(PLAY, homework, NUMBA_CACHE_DIR=str(homework / "cache"), **variables)

    assert [play(), play()] == [[11, False, False], [11, True, False]]
    assert play(K="20") == [21, False, False]  # no file changes
    (homework / "hw.py").write_text(dedent(HOMEWORK).replace("+= 1", "+= 7"))
    assert play() == [17, False, False]


def test_it_needs_no_folder_that_it_may_write_to(homework):
    assert python(PLAY, homework, NUMBA_CACHE_DIR=str(homework / "hw.py"))[0] == 11


@pytest.mark.parametrize("command", [["play.py"], ["-c", "import play"]])
def test_the_compiler_runs_none_of_the_users_other_files(homework, command):
    (homework / "play.py").write_text(dedent(PLAY))
    for name in ("numba", "timeit"):
        (homework / f"{name}.py").write_text("raise SystemExit")
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(homework)}
    printed = subprocess.check_output([sys.executable, *command], cwd=homework, env=environment)
    assert json.loads(printed)[0] == 11


def test_a_program_that_ends_first_still_fills_the_cache(tmp_path):
    script = "import core, time; print(int(core.Run(core.load_world()).compile(0.2)))"
    assert not python(script, tmp_path, NUMBA_CACHE_DIR=str(tmp_path))
    deadline = time.monotonic() + 60
    while not list(tmp_path.glob("*/[0-9a-f]*")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert python(script, tmp_path, NUMBA_CACHE_DIR=str(tmp_path))


def test_a_forked_process_does_not_wait_for_its_parents_threads(tmp_path):
    script = """
        import core, os, signal
        run = core.Run(core.load_world())
        assert not run.compile(0)
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(run.compile())
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        """
    assert python(script, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)) == 1


def test_code_may_call_functions_that_only_numba_has(homework):
    (homework / "helpers.py").write_text("import math\ndef bonus(): return 0.0\n")
    text = dedent(HOMEWORK).replace("helpers.bonus()", "helpers.math.ldexp(3.0, 3 + s)")
    (homework / "hw.py").write_text(text)
    assert python(PLAY, homework)[0] == 1 + 3 * 2**3


def test_a_compiler_that_dies_is_reported(monkeypatch):
    class Never(Playable):
        def play(self):
            return False

    start = machine.start_process
    monkeypatch.setattr(machine, "start_process", lambda module: start("missing"))
    with pytest.raises(core.InputError, match=r"The compiler failed.*NUMBA_DISABLE_JIT"):
        machine.Order(Packed(Never()).layout, False).from_compiler()


WITHOUT_JIT = """
    import json, core
    from core.dp.exact import sweeps
    from tui.controller import Controller

    world = core.load_world("frozen-lake")
    run = core.Run(world, "dyna-q")
    run.compile()
    run.advance(steps=300)
    compared = core.compare(core.load_world("corridor"), ["mc", "td"], seeds=2, steps=200)
    screen = Controller(core.Setup.of(world, ["td"]))
    [run.compile() for run in screen.room.runs]
    screen.run_episodes(20)
    while screen.running:
        screen.tick()
    large, sweeps.LARGE = sweeps.LARGE, 0  # so that the compiled sweeps are used
    try:
        solved = core.solve(core.load_world("frozen-lake", gamma=0.93))
    finally:
        sweeps.LARGE = large
    errors = [list(map(float, own.curves["rms_error"].mean)) for own in compared.learners]
    result = [run.values, errors, screen.room.runs[0].values, solved.values]
"""


def test_all_gives_the_same_numbers_with_numba_disable_jit(tmp_path):
    script = dedent(WITHOUT_JIT) + "import sys; assert 'llvmlite' not in sys.modules\n"
    plain = python(script + "print(json.dumps(result))", tmp_path, NUMBA_DISABLE_JIT="1")
    assert plain == python(dedent(WITHOUT_JIT) + "print(json.dumps(result))", tmp_path)
