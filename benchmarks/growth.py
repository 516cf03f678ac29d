"""Each job at a usual size and at ten times that. Neither time nor memory should grow faster.

A job prepares its input, in a scratch folder, and returns the work to be measured.
"""

import contextlib
import tempfile
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import core
from benchmarks.maps import write_map
from benchmarks.rows import Row, timed
from core.experience import read_experience, write_experience
from tui.cli import main
from tui.controller import Controller
from tui.exports.run_files import write_run_files
from tui.lessons.reading import read_lesson
from tui.lessons.rehearsal import perform
from tui.view.draw.canvas import Canvas
from tui.view.frame import Frame
from tui.view.layout import draw_screen

SLACK = 0.5  # caches and sorting make a large job somewhat dearer for each item


def on_map(states, **kind):
    return core.load_world(write_map(".", states, **kind))


def load_map(states):
    return partial(core.load_world, write_map(".", states))


def load_table(rows):
    row = '{{ from = "s{}", action = "{}", to = "s{}", reward = 1 }},'
    lines = (row.format(i // 2, "ab"[i % 2], 7 * i % (rows // 2)) for i in range(rows))
    Path("table.toml").write_text("gamma = 0.9\ntransitions = [\n" + "\n".join(lines) + "]")
    return partial(core.load_world, "table.toml")


def load_dict(states):
    P = {
        s: {a: [(0.5, s // 2, 0), (0.5, (7 * s + a) % states, 1)] for a in (0, 1)}
        for s in range(states)
    }
    return partial(core.World.from_dict, P)


def load_log(rows):
    s, a, r = np.random.default_rng(0).integers([[500], [4], [3]], size=(3, rows + 1)).tolist()
    lines = (f"{s[t]},{a[t]},{r[t]},{s[t + 1]}\n" for t in range(rows))
    Path("log.csv").write_text("s,a,r,sp\n" + "".join(lines))
    return partial(core.load_world, "log.csv")


def dense_world(transitions):
    rng, states = np.random.default_rng(0), round((transitions / 4) ** 0.5)
    P = rng.dirichlet(np.ones(states), (4, states))
    return core.World.from_arrays(P, rng.normal(size=(states, 4)), gamma=0.95)


def sweep(values):
    over = {"alpha": np.linspace(0.1, 1, values).tolist()}
    return partial(core.sweep, core.load_world("cliff"), ["sarsa"], over=over, episodes=100)


def solve(world):
    return lambda: core.solve(replace(world.mdp))  # a copy, about which nothing is remembered


def run(world, learner, steps, **options):
    return lambda: core.Run(world, learner, **options).advance(steps=steps)


def long_episode(learner, steps):
    world, loop = core.load_world("corridor", gamma=0.9), "1=right 2=left"
    return run(world, learner, steps, policy=loop, cutoff=steps)


def compare(world="windy", **size):
    world = core.load_world(world) if isinstance(world, str) else world
    return partial(core.compare, world, ["sarsa"], **{"seeds": 50, "steps": 20_000, **size})


def write_moves(rows):
    walk = core.Run(core.load_world("windy"), "sarsa", trail=rows)
    walk.advance(steps=rows)

    def write():
        with Path("moves.csv").open("w", newline="") as file:
            write_experience(walk.world, [walk.recent(rows)], file)

    return write


def read_moves(rows):
    write_moves(rows)()
    return partial(read_experience, core.load_world("windy"), "moves.csv")


def command(*arguments):
    def work():
        with (
            Path("output").open("w", encoding="utf-8") as output,
            contextlib.redirect_stdout(output),
            contextlib.suppress(SystemExit),
        ):
            main([str(argument) for argument in arguments])

    return work


def frames(states):
    controller = Controller(core.Setup.of(on_map(states)))

    def work():
        for _ in range(20):
            controller.step()
            draw_screen(Canvas(80, 24), controller.frame(), [])

    return work


def export(world, steps):
    room = core.Classroom(core.Setup.of(world))
    room.play(steps=steps)
    return lambda: list(write_run_files(Frame(room.now), room.first, room.log, scratch()))


def scratch():
    return Path(tempfile.mkdtemp(dir="."))


def lesson(scenes):
    Path("lesson.toml").write_text('[[scene]]\ncaption = "{V(1)}"\nsteps = 20\n' * scenes)
    return lambda: list(perform(read_lesson("lesson.toml"), "en"))


JOBS = {  # what grows, the job, and the larger size
    "Load a map: states": (load_map, 90_000),
    "Load a table: rows": (load_table, 50_000),
    "Load a dict: states": (load_dict, 50_000),
    "Load a log: rows": (load_log, 200_000),
    "Solve a map: states": (lambda n: solve(on_map(n)), 90_000),
    "Solve a map at γ = 1: states": (lambda n: solve(on_map(n, gamma=1)), 90_000),
    "Solve the lake: horizon": (lambda n: solve(core.load_world("frozen-lake", horizon=n)), 10_000),
    "Risk on the lake: horizon": (
        lambda n: partial(core.return_distribution, core.load_world("frozen-lake", horizon=n)),
        1000,
    ),
    "mc: one episode's steps": (partial(long_episode, "mc"), 5_000_000),
    "td-lambda: one episode's steps": (partial(long_episode, "td-lambda"), 5_000_000),
    **{
        f"{name}: states, 100,000 steps": (lambda n, x=name: run(on_map(n), x, 100_000), 10_000)
        for name in (
            "td-lambda",
            "sarsa-lambda",
            "dyna-q",
            "dyna-q-plus",
            "prioritized-sweeping",
            "ucbvi",
            "simulator-model",
        )
    },
    "Compare: seeds": (lambda n: compare(seeds=n), 500),
    "Compare: steps": (lambda n: compare(steps=n), 200_000),
    "Compare: checkpoints": (lambda n: compare(checkpoints=n), 500),
    "Compare: states": (lambda n: compare(on_map(n), seeds=8, checkpoints=10), 10_000),
    "Compare: dense transitions": (lambda n: compare(dense_world(n), seeds=8), 400_000),
    "Sweep: values": (sweep, 50),
    "Write experience: rows": (write_moves, 500_000),
    "Read experience: rows": (read_moves, 500_000),
    "`solve`: states": (lambda n: command("solve", write_map(".", n)), 90_000),
    "`solve --json`: states": (lambda n: command("solve", write_map(".", n), "--json"), 90_000),
    "`run`: states": (lambda n: command("run", write_map(".", n), "--steps", 10**5), 90_000),
    "`run --trace`: steps": (lambda n: command("run", "--trace", "--steps", n), 5_000),
    "Twenty frames: states": (frames, 90_000),
    "Export: states": (lambda n: export(on_map(n), 1000), 40_000),
    "Export: steps": (lambda n: export(core.load_world("cliff"), n), 500_000),
    "A lesson: scenes": (lesson, 300),
}


def cost(work):
    """(seconds, peak megabytes), once compiled."""
    work()
    seconds = min(timed(work)[0] for _ in range(2))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def held_after_changes(changes):
    """The megabytes that the screen holds once a large map's parameter has changed so often."""
    file = Path(write_map(".", 90_000, gamma=0.9))
    file.write_text(file.read_text().replace("slip = 0.2", 'slip = "p"') + "[parameters]\np = 0.1")
    tracemalloc.start()
    room = core.Classroom(core.Setup.of(core.load_world(file)))
    for change in range(changes):
        room.change(settings={"p": 0.15 + change / 50})
        room.step()
        draw_screen(Canvas(80, 24), Frame(room.now), [])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / 2**20


def rows():
    memory = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, (job, size) in JOBS.items():
            (seconds, peak), (usual, usual_peak) = cost(job(size)), cost(job(size // 10))
            work, beside = f"{name}, {size:,}", "10 × a tenth"
            yield Row(work, seconds, beside, 10 * usual, "s", SLACK)
            memory.append(
                Row(f"Memory, at its worst. {work}", peak, beside, 10 * usual_peak, "MB", SLACK)
            )
        many, few = held_after_changes(20), held_after_changes(5)
    yield Row("Memory after 20 changes of a 90,000-state map", many, "after 5", few, "MB", 0.9)
    yield min(memory, key=lambda row: row.ratio)
