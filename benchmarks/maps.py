"""Slippery square maps: one cell in twenty is a hole, and the goal is in the far corner."""

import tempfile
from pathlib import Path

import numpy as np

from core import load_world

KINDS = {  # a hole's reward, a step's reward, slip
    "cheap holes": (-1, -0.04, 0.2),
    "costly holes": (-100, -1, 0.2),
    "ice": (-1, -0.001, 2 / 3),
}
FILE = '''gamma = {gamma}
[grid]
slip = {slip}
step_reward = {step}
map = """
{rows}
"""
[grid.cells]
G = {{ reward = 1, terminal = true }}
H = {{ reward = {hole}, terminal = true }}
'''


def write_map(folder, states, kind="cheap holes", gamma=0.99):
    size, (hole, step, slip) = round(states**0.5), KINDS[kind]
    cells = np.where(np.random.default_rng(size).random((size, size)) < 0.05, "H", ".")
    cells[0, 0], cells[-1, -1] = "S", "G"
    path, rows = Path(folder, f"map-{size}.toml"), "\n".join(map("".join, cells))
    path.write_text(FILE.format(gamma=gamma, slip=slip, step=step, hole=hole, rows=rows))
    return str(path)


def lake(states, kind, gamma=0.99):
    with tempfile.TemporaryDirectory() as folder:
        return load_world(write_map(folder, states, kind, gamma)).mdp
