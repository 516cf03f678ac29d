"""Files that version 0.1.0 saved still open, and give the numbers that it saved beside them."""

import csv
from pathlib import Path

import pytest

from core.experience import read_experience
from core.spreadsheet import from_cell
from tui.exports.run_files import write_run_files
from tui.lessons.reading import read_lesson
from tui.lessons.rehearsal import perform
from tui.view.frame import Frame

FOLDERS = sorted((Path(__file__).parent / "fixtures" / "0.1.0").iterdir())
CORRECTED = {"gymnasium", "td-lambda-and-ucbvi"}  # 0.1.0 had these numbers wrong


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def replayed(folder):
    lesson = read_lesson(str(folder / "replay.toml"))
    *_, last = perform(lesson, "en")
    return lesson, last


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_replay_gives_the_saved_values(folder, tmp_path):
    lesson, last = replayed(folder)
    assert all(run.steps for run in last.moment.runs)
    if folder.name in CORRECTED:
        return
    list(write_run_files(Frame(last.moment), lesson.setup, last.log, tmp_path))
    for now, then in zip(rows(tmp_path / "values.csv"), rows(folder / "values.csv"), strict=True):
        for name in ("learner", "state", "action", "visits"):
            assert now[name] == then[name]
        for name in ("estimate", "exact"):
            got, saved = (float(from_cell(row[name])) for row in (now, then))
            assert got == pytest.approx(saved, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_experience_opens_whole_in_the_first_world_and_in_the_last(folder):
    lesson, last = replayed(folder)
    for path in folder.glob("experience*.csv"):
        for world in (lesson.setup.world, last.moment.setup.world):
            read = read_experience(world, path)
            moves = zip(read.reward.tolist(), read.next_state.tolist(), strict=True)
            assert [(r, world.mdp.states[s2]) for r, s2 in moves] == [
                (float(row["reward"]), row["next_state"]) for row in rows(path)
            ]


def test_a_lesson_written_by_hand_plays_to_its_end():
    lesson = read_lesson(str(FOLDERS[0].parents[1] / "lesson-0.1.0.toml"))
    assert [scene.title["ja"] for scene in lesson.scenes] == [
        "One episode",
        "近道が当てにならないと",
        "Was that luck?",
    ]
    *_, last = perform(lesson, "en")
    assert last.moment.runs[0].episodes == 2000
