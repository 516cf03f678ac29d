"""Uses an installed `valuelab` as a newcomer would: outside the checkout, in a terminal."""

import json
import os
import subprocess
import sys
import tempfile

from benchmarks.terminal import Terminal

valuelab = sys.argv[1]
os.environ.pop("PYTHONPATH", None)


def output(*arguments):
    return subprocess.run([valuelab, *arguments], check=True, stdout=subprocess.PIPE).stdout


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    assert output("--version").startswith(b"valuelab ")
    td = json.loads(output("run", "--episodes", "100000", "--json"))["learners"][1]
    assert abs(td["values"]["1"] - 6.2) < 0.1
    for lesson in json.loads(output("list", "--json"))["lessons"]:
        with Terminal(valuelab, "lesson", lesson["name"], "--lang", "en") as terminal:
            terminal.wait_for(r" 1/\d+ ")
    with Terminal(valuelab, "lesson", "monte-carlo", "--lang", "en") as terminal:
        terminal.wait_for(r" 1/\d+ ")
        terminal.send("\x1b[6~" * 20)  # PageDown
        terminal.wait_for(r"\(9 \+ 10 \+ 8")
    with Terminal(valuelab) as terminal:
        terminal.wait_for(r"6\.200")
        terminal.send("x")
        terminal.wait_for(r"replay\.toml")
        terminal.send("q")
        terminal.watch(0.5)
        assert terminal.process.wait(30) == 0
print("The installed valuelab works.")
